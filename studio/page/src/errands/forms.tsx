// What each errand can be asked, and the order that its form gives.

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Offer } from "../play/switches";
import type { Rules } from "../rules";
import { say } from "../words";

export type ErrandOffer = Offer & {
  version: string;
  /** The options that are numbers. */
  numbers: string[];
  columns: { name: string; heading: string; cards: [name: string, title: string][] }[];
  kits: string[];
};
type Props = { offer: ErrandOffer; rules: Rules };
type Errand = {
  icon: string;
  /** Whether it cannot begin before something is ticked. */
  asks?: boolean;
  Fields?: (props: Props) => ComponentChildren;
  order: (form: FormData) => object;
};

const EFFORTS = { quick: 20, usual: 100, thorough: 400 };

function Choice(props: { name: string; among: [value: string, title: string][]; first?: string }) {
  return (
    <label class="e-choice">
      <span>{say(`errands/${props.name}`)}</span>
      <select name={props.name}>
        {props.among.map(([value, title]) => (
          <option key={value} value={value} selected={value === props.first}>
            {title}
          </option>
        ))}
      </select>
    </label>
  );
}

function Effort() {
  const efforts = Object.entries(EFFORTS);
  const among = efforts.map(([name, n]): [string, string] => [`${n}`, say(`errands/${name}`)]);
  return <Choice name="effort" among={among} first="100" />;
}

function Players({ offer }: { offer: Offer }) {
  const bots: [string, string][] = [
    ["learned", say("errands/learned")],
    ["random", say("errands/random")],
  ];
  for (const { name, title } of offer.strategies)
    bots.push([name, say("play/who-strategy", { name: title })]);
  return (
    <div class="e-row">
      <Choice name="bots" among={bots} />
      <Effort />
    </div>
  );
}

function Paper() {
  const sizes: [string, string][] = [
    ["a4", "A4"],
    ["letter", "Letter"],
  ];
  return (
    <Choice name="paper" among={sizes} first={navigator.language === "en-US" ? "letter" : "a4"} />
  );
}

type TickProps = {
  name: string;
  value?: string;
  title: string;
  about?: string;
  first?: boolean;
  /** Shown once it is ticked. */
  children?: ComponentChildren;
};

function Tick({ name, value, title, about, first = false, children }: TickProps) {
  const [isOn, setOn] = useState(first);
  return (
    <div class="e-tick">
      <label>
        <input type="checkbox" {...{ name, value }} checked={isOn} onChange={() => setOn(!isOn)} />
        <span>
          {title} {about && <small>{about}</small>}
        </span>
      </label>
      {isOn && children}
    </div>
  );
}

function Ends({ name, title, isWish }: { name: string; title: string; isWish?: boolean }) {
  return (
    <span class="e-ends">
      {["from", "to"].map((end) => (
        <input
          key={end}
          type="number"
          name={`ends ${name}`}
          placeholder={say(`errands/${end}`)}
          aria-label={`${title}: ${say(`errands/${end}`)}`}
          required={isWish}
          step={isWish ? "any" : 1}
          min={isWish ? 0 : undefined}
          onInput={({ currentTarget: { parentElement } }) => {
            const both = [...(parentElement?.querySelectorAll("input") ?? [])];
            for (const one of both) one.required = isWish || both.some(({ value }) => value);
          }}
        />
      ))}
    </span>
  );
}

function Group({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <fieldset>
      <legend>{say(`errands/${title}`)}</legend>
      {children}
      <p class="e-note">{say("errands/no-options")}</p>
    </fieldset>
  );
}

const now = ({ name, text }: Offer["options"][number]) => `${name} = ${text}`;

function CompareFields({ offer, rules }: Props) {
  const isSwitched = rules.house_rules.length > 0 || Object.keys(rules.options).length > 0;
  return (
    <>
      <Group title="compare-with">
        {isSwitched && <Tick name="plain" title={say("errands/plain")} first />}
        {offer.house_rules.map(({ name, title }) => (
          <Tick key={name} name="rule" value={name} title={title} about={say("errands/a-rule")} />
        ))}
        {offer.options.map((one) => (
          <Tick key={one.name} name="vary" value={one.name} title={one.question} about={now(one)}>
            {!one.members.length && typeof one.value !== "boolean" && (
              <input
                name={`values ${one.name}`}
                placeholder={say("errands/values")}
                aria-label={`${one.name}: ${say("errands/values")}`}
              />
            )}
          </Tick>
        ))}
        {offer.variants[1] && <Tick name="vary" value="variant" title={say("errands/variants")} />}
        {offer.counts[1] && <Tick name="vary" value="players" title={say("errands/counts")} />}
      </Group>
      <Players offer={offer} />
    </>
  );
}

function Column({ name, heading, cards }: ErrandOffer["columns"][number]) {
  const [card, setCard] = useState("*");
  const [cell, title] = [`${card}.${name}`, say("errands/column", { name: heading })];
  return (
    <Tick name="vary" value={cell} title={title}>
      <select aria-label={title} value={card} onChange={(e) => setCard(e.currentTarget.value)}>
        {[["*", say("errands/every-card")], ...cards].map(([value, words]) => (
          <option key={value} value={value}>
            {words}
          </option>
        ))}
      </select>
      <Ends name={cell} title={title} />
    </Tick>
  );
}

function TuneFields({ offer }: Props) {
  return (
    <>
      <Group title="wishes">
        {offer.players > 1 && <Tick name="fair" title={say("errands/fair")} first />}
        {["turns", "minutes"].map((name) => (
          <Tick key={name} name={name} title={say(`errands/${name}`)}>
            <Ends name={`(${name})`} title={say(`errands/${name}`)} isWish />
          </Tick>
        ))}
      </Group>
      <Group title="may-change">
        {offer.options.map((one) => (
          <Tick key={one.name} name="vary" value={one.name} title={one.question} about={now(one)}>
            {offer.numbers.includes(one.name) && <Ends name={one.name} title={one.name} />}
          </Tick>
        ))}
        {offer.columns.map((column) => (
          <Column key={column.name} {...column} />
        ))}
      </Group>
      <Players offer={offer} />
    </>
  );
}

function BalanceFields({ offer }: Props) {
  return (
    <>
      <Players offer={offer} />
      <Tick name="playtests" title={say("errands/playtests")} />
    </>
  );
}

function KitFields({ offer: { kits } }: Props) {
  const since = kits.map((file): [string, string] => [file, say("errands/new-since", { file })]);
  return (
    <div class="e-row">
      <Paper />
      {kits[0] && <Choice name="since" among={[["", say("errands/everything")], ...since]} />}
    </div>
  );
}

const effort = (form: FormData) => ({ effort: Number(form.get("effort")) });
const played = (form: FormData) => ({ ...effort(form), bots: form.get("bots") });
const varied = (form: FormData, read: (name: string) => unknown) =>
  Object.fromEntries(form.getAll("vary").map((name) => [name, read(String(name))]));

function ends(form: FormData, name: string): number[] | null {
  const given = form.getAll(`ends ${name}`).filter(Boolean);
  return given.length ? given.map(Number) : null;
}

export const ERRANDS: Record<string, Errand> = {
  examples: { icon: "M4 7l2 2 3.5-4M4 16l2 2 3.5-4M13 7h7M13 16h7", order: () => ({}) },
  deep: {
    icon: "M10.5 4a6.5 6.5 0 100 13 6.5 6.5 0 000-13zM15.5 15.5L20 20",
    Fields: Effort,
    order: effort,
  },
  balance: {
    icon: "M12 4v16M8 20h8M5 7h14M5 7l-3 7a3.2 3.2 0 006 0zM19 7l-3 7a3.2 3.2 0 006 0z",
    Fields: BalanceFields,
    order: (form) => ({ ...played(form), playtests: form.has("playtests") }),
  },
  compare: {
    icon: "M3 20h18M6 20v-9h4v9M14 20V5h4v15",
    asks: true,
    Fields: CompareFields,
    order: (form) => ({
      ...played(form),
      vary: varied(form, (name) => form.get(`values ${name}`) ?? ""),
      house_rules: form.getAll("rule"),
      plain: form.has("plain"),
    }),
  },
  tune: {
    icon: "M4 7h16M4 17h16M9 4v6M15 14v6",
    asks: true,
    Fields: TuneFields,
    order: (form) => ({
      ...played(form),
      vary: varied(form, (name) => ends(form, name)),
      fair: form.has("fair"),
      turns: ends(form, "(turns)"),
      minutes: ends(form, "(minutes)"),
    }),
  },
  book: {
    icon: "M12 7v13M12 7c-2-2-6-2-9-2v13c3 0 7 0 9 2 2-2 6-2 9-2V5c-3 0-7 0-9 2",
    Fields: Paper,
    order: (form) => ({ paper: form.get("paper") }),
  },
  kit: {
    icon: "M7 9V4h10v5M7 17H4V9h16v8h-3M7 14h10v6H7z",
    Fields: KitFields,
    order: (form) => ({ paper: form.get("paper"), since: form.get("since") || null }),
  },
};
