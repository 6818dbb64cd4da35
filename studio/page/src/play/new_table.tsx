// Chooses the rules and the seats of a new table.

import { useEffect, useState } from "preact/hooks";
import { ask, type Refusal } from "../connection";
import type { Rules } from "../rules";
import { say } from "../words";
import { type Offer, RuleSwitches, Switch } from "./switches";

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
      <RuleSwitches
        {...{ offer, options, ...rules }}
        onChange={({ options, ...others }) =>
          options ? setOptions(options) : setRules({ ...rules, ...others })
        }
      />
      <footer>
        <p role="alert">{refusal}</p>
        <button type="submit" class="primary" disabled={isBusy}>
          {say("play/begin")}
        </button>
      </footer>
    </form>
  );
}
