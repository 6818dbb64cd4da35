// Chooses the rules and the seats of a new table.

import { useEffect, useState } from "preact/hooks";
import { ask, type Refusal } from "../connection";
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
type Props = { game: string; switches?: Partial<Rules>; onOpen: (id: string) => void };

const WHO = ["human", "learned", "mcts", "random"];

export function NewTable({ game, switches = {}, onOpen }: Props) {
  const { variant, players, house_rules = [] } = switches;
  const [rules, setRules] = useState({ variant, players, house_rules });
  const [offer, setOffer] = useState<Offer>();
  const [names, setNames] = useState<Record<number, string>>({});
  const [who, setWho] = useState<Record<number, string>>({ 0: "human" });
  const [options, setOptions] = useState(switches.options ?? {});
  const [realDice, setRealDice] = useState(false);
  const [refusal, setRefusal] = useState("");
  const [isBusy, setBusy] = useState(false);
  const refuse = (why: Refusal) => setRefusal(why.message || say("play/offline"));
  useEffect(() => {
    setRefusal("");
    ask<Offer>("tables/offer", { game, ...rules }).then(setOffer, refuse);
  }, [rules]);
  if (!offer) return <p role="alert">{refusal}</p>;

  const seats = Array.from({ length: offer.players }, (_, seat) => ({
    name: names[seat] ?? say("play/names").split(", ")[seat] ?? "",
    who: who[seat] ?? "learned",
  }));
  const open = (event: Event) => {
    event.preventDefault();
    setBusy(true);
    const changed = offer.options.filter(({ name, text }) => (options[name] ?? text) !== text);
    ask<{ id: string }>("tables/new", {
      game,
      ...rules,
      options: Object.fromEntries(changed.map(({ name }) => [name, options[name]])),
      players: seats.map(({ name }) => name.trim()),
      seats: seats.map((seat) => seat.who),
      real_dice: realDice,
    })
      .then(({ id }) => onOpen(id), refuse)
      .finally(() => setBusy(false));
  };
  const toggle = (name: string, isOn: boolean) => {
    const others = rules.house_rules.filter((other) => other !== name);
    setRules({ ...rules, house_rules: isOn ? [...others, name] : others });
  };

  return (
    <form class="new-table" onSubmit={open}>
      <h1>{offer.title}</h1>
      <p class="about">{offer.about}</p>
      <fieldset>
        <legend>{say("play/seats")}</legend>
        {offer.counts.length > 1 && (
          <label class="row">
            {say("play/how-many")}
            <select
              value={rules.players ?? offer.players}
              onChange={(e) => setRules({ ...rules, players: Number(e.currentTarget.value) })}
            >
              {offer.counts.map((count) => (
                <option key={count}>{count}</option>
              ))}
            </select>
          </label>
        )}
        {seats.map((one, seat) => (
          <div class="seat" key={seat}>
            <input
              aria-label={say("play/name-of", { number: seat + 1 })}
              required
              value={one.name}
              onInput={(e) => setNames({ ...names, [seat]: e.currentTarget.value })}
            />
            <select
              aria-label={say("play/who-is", { number: seat + 1 })}
              value={one.who}
              onChange={(e) => setWho({ ...who, [seat]: e.currentTarget.value })}
            >
              {WHO.map((name) => (
                <option key={name} value={name}>
                  {say(`play/who-${name}`)}
                </option>
              ))}
              {offer.strategies.map(({ name, title }) => (
                <option key={name} value={name}>
                  {say("play/who-strategy", { name: title })}
                </option>
              ))}
            </select>
          </div>
        ))}
        <Switch
          title={say("play/real-dice")}
          about={say("play/real-dice-help")}
          isOn={realDice}
          onChange={setRealDice}
        />
      </fieldset>
      {offer.variants.length > 1 && (
        <fieldset>
          <legend>{say("play/variant")}</legend>
          {offer.variants.map(({ name, title, about }) => (
            <Switch
              key={name}
              group="variant"
              title={title}
              about={about}
              isOn={name === (rules.variant ?? offer.variant)}
              onChange={() => setRules({ ...rules, variant: name })}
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
              onChange={(text) => setOptions({ ...options, [option.name]: text })}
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
              title={title}
              about={about}
              isOn={rules.house_rules.includes(name)}
              onChange={(isOn) => toggle(name, isOn)}
            />
          ))}
        </fieldset>
      )}
      <footer>
        <p role="alert">{refusal}</p>
        <button type="submit" class="primary" disabled={isBusy}>
          {say("play/begin")}
        </button>
      </footer>
    </form>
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

export function OptionField({ option, text, onChange }: OptionProps) {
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
