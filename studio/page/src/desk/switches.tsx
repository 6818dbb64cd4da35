// Variants, options and house rules. The game beside them follows at once.

import { useEffect, useState } from "preact/hooks";
import { type Offer, RuleSwitches, Switch } from "../play/switches";
import { say } from "../words";
import { useAnswer } from "./asking";
import { AS_WRITTEN, type Bench, flipped } from "./bench";
import type { OnPlace } from "./editor";
import { Problem } from "./problem";

type Props = {
  game: string;
  bench: Bench;
  stamp?: string;
  isShown: boolean;
  onBench: (changes: Partial<Bench>) => void;
  onPlace: OnPlace;
};

const PAUSE_IN_TYPING = 350;

export function Switches({ game, bench, stamp, isShown, onBench, onPlace }: Props) {
  const { variant, players, options, house_rules } = bench;
  const chosen = isShown ? { game, variant, players, house_rules } : null;
  const { answer: offer, refusal } = useAnswer<Offer>("tables/offer", chosen, stamp);
  const [typed, setTyped] = useState(options);
  const flip = (changes: Partial<Bench>) => onBench({ ...changes, borrowed: false });
  useEffect(() => setTyped(options), [options]);
  // What the rules no longer ask, or answer so themselves, is no switch any more.
  useEffect(() => {
    const kept = Object.entries(typed).filter(([name, text]) =>
      offer?.options.some((one) => one.name === name && one.text !== text.trim()),
    );
    const now = Object.fromEntries(kept);
    if (!offer || JSON.stringify(now) === JSON.stringify(options)) return;
    if (kept.some(([, text]) => !text.trim())) return;
    const timer = setTimeout(() => flip({ options: now }), PAUSE_IN_TYPING);
    return () => clearTimeout(timer);
  }, [typed, offer]);

  const usual = offer?.variants[0]?.name;
  return (
    <div class="switches">
      <header>
        <p class="desk-about">{say("switches/about")}</p>
        <button
          type="button"
          disabled={!flipped(bench) && !(refusal && players)}
          onClick={() => flip({ ...AS_WRITTEN, players: refusal ? null : players })}
        >
          {say("switches/reset")}
        </button>
      </header>
      {refusal && (
        <div class="desk-notice" data-tone="error" role="alert">
          <Problem refusal={refusal} onPlace={onPlace} />
        </div>
      )}
      {offer && (
        <div class="new-table">
          <RuleSwitches
            {...{ offer, house_rules }}
            variant={variant ?? usual}
            options={typed}
            onChange={({ options, ...others }) => {
              if (options) setTyped(options);
              else flip(others.variant && others.variant === usual ? { variant: null } : others);
            }}
          />
          <fieldset>
            <legend>{say("play/seats")}</legend>
            {offer.counts.length > 1 && (
              <label class="row">
                {say("play/how-many")}
                <select
                  value={players ?? offer.players}
                  onChange={(e) => flip({ players: Number(e.currentTarget.value), table: null })}
                >
                  {offer.counts.map((count) => (
                    <option key={count}>{count}</option>
                  ))}
                </select>
              </label>
            )}
            <Switch
              title={say("switches/bots")}
              about={say("switches/bots-about")}
              isOn={bench.bots}
              onChange={(bots) => flip({ bots, table: null })}
            />
            <small>{say("switches/seats-about")}</small>
          </fieldset>
        </div>
      )}
    </div>
  );
}
