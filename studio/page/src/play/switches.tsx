// The fields for a game's variant, house rules and options.

import type { Rules } from "../rules";
import { say } from "../words";

type Named = { name: string; title: string; about?: string };
type Option = {
  name: string;
  question: string;
  value: unknown;
  text: string;
  allowed: string;
  members: { text: string; title: string }[];
};
export type Offer = {
  title: string;
  about: string;
  counts: number[];
  players: number;
  variant: string | null;
  variants: Named[];
  options: Option[];
  house_rules: Named[];
  strategies: Named[];
};

type Props = Pick<Rules, "house_rules" | "options"> & {
  offer: Offer;
  variant?: string | null;
  onChange: (changes: Partial<Pick<Rules, "variant" | "house_rules" | "options">>) => void;
};

export function RuleSwitches({ offer, variant, house_rules, options, onChange }: Props) {
  const toggle = (name: string, isOn: boolean) => {
    const others = house_rules.filter((other) => other !== name);
    onChange({ house_rules: isOn ? [...others, name] : others });
  };
  return (
    <>
      {offer.variants.length > 1 && (
        <fieldset>
          <legend>{say("play/variant")}</legend>
          {offer.variants.map(({ name, title, about }) => (
            <Switch
              key={name}
              group="variant"
              {...{ title, about }}
              isOn={name === (variant ?? offer.variant)}
              onChange={() => onChange({ variant: name })}
            />
          ))}
        </fieldset>
      )}
      {offer.house_rules.length > 0 && (
        <fieldset>
          <legend>{say("play/house-rules")}</legend>
          {offer.house_rules.map(({ name, title, about }) => (
            <Switch
              key={name}
              {...{ title, about }}
              isOn={house_rules.includes(name)}
              onChange={(isOn) => toggle(name, isOn)}
            />
          ))}
        </fieldset>
      )}
      {offer.options.length > 0 && (
        <fieldset>
          <legend>{say("play/options")}</legend>
          {offer.options.map((option) => (
            <OptionField
              key={option.name}
              option={option}
              text={options[option.name] ?? option.text}
              onChange={(text) => onChange({ options: { ...options, [option.name]: text } })}
            />
          ))}
        </fieldset>
      )}
    </>
  );
}

type SwitchProps = {
  title: string;
  about?: string;
  /** Of which only one is on. */
  group?: string;
  isOn: boolean;
  onChange: (isOn: boolean) => void;
};

export function Switch({ title, about, group, isOn, onChange }: SwitchProps) {
  const kind = group ? ({ type: "radio", name: group } as const) : ({ type: "checkbox" } as const);
  return (
    <label class="choice">
      <input {...kind} checked={isOn} onChange={(e) => onChange(e.currentTarget.checked)} />
      <span>
        {title}
        {about && <small>{about}</small>}
      </span>
    </label>
  );
}

type OptionProps = { option: Option; text: string; onChange: (text: string) => void };

function OptionField({ option, text, onChange }: OptionProps) {
  const { question, value, members, allowed } = option;
  if (typeof value === "boolean") {
    const turn = (isOn: boolean) => onChange(isOn ? "yes" : "no");
    return <Switch title={question} isOn={text === "yes"} onChange={turn} />;
  }
  return members.length ? (
    <label class="row">
      {question}
      <select value={text} onChange={(e) => onChange(e.currentTarget.value)}>
        {members.map((member) => (
          <option key={member.text} value={member.text}>
            {member.title}
          </option>
        ))}
      </select>
    </label>
  ) : (
    <label class="row">
      <span>
        {question}
        <small>{allowed}</small>
      </span>
      <input required value={text} onInput={(e) => onChange(e.currentTarget.value)} />
    </label>
  );
}
