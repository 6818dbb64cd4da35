// Asks for the other rules of a re-judging, and for the seats of a game that goes on.

import { useState } from "preact/hooks";
import { link } from "../address";
import { ask } from "../connection";
import { useAnswer } from "../desk/asking";
import { useAttempt } from "../errands/blocks";
import { Dialog } from "../play/dialog";
import { type Offer, RuleSwitches } from "../play/switches";
import { say } from "../words";
import type { Film } from "./film";
import { type Changes, UNCHANGED, type Viewing } from "./viewing";

type RejudgeProps = { viewing: Viewing; onChoose: (changes: Changes) => void; onClose: () => void };

export function Rejudge({ viewing, onChoose, onClose }: RejudgeProps) {
  const [changes, setChanges] = useState(viewing.changes);
  const { answer: offer, refusal } = useAnswer<Offer & { files: string[] }>("replay/offer", {
    viewing: { ...viewing, changes: { ...changes, options: {} } },
  });
  const change = (some: Partial<Changes>) => setChanges({ ...changes, ...some });
  const choose = (event: Event) => {
    event.preventDefault();
    const differs = ([name, text]: [string, string]) =>
      offer?.options.some((one) => one.name === name && one.text !== text);
    const options = Object.fromEntries(Object.entries(changes.options).filter(differs));
    onChoose({ ...changes, options });
  };
  return (
    <Dialog title={say("replay/other-rules")} onClose={onClose}>
      <form class="new-table r-form" onSubmit={choose}>
        <p class="about">{say("replay/other-rules-about")}</p>
        {offer?.files[0] && (
          <label class="row">
            {say("replay/rule-file")}
            <select
              value={changes.rules ?? ""}
              onChange={(e) => setChanges({ ...UNCHANGED, rules: e.currentTarget.value || null })}
            >
              <option value="">{say("replay/own-rules")}</option>
              {offer.files.map((name) => (
                <option key={name}>{name}</option>
              ))}
            </select>
          </label>
        )}
        {offer && <RuleSwitches {...changes} offer={offer} onChange={change} />}
        <p role="alert">{refusal?.message}</p>
        <footer>
          <button type="button" onClick={() => onChoose(UNCHANGED)}>
            {say("replay/as-played")}
          </button>
          <button type="submit" class="primary" disabled={!offer}>
            {say("replay/side-by-side")}
          </button>
        </footer>
      </form>
    </Dialog>
  );
}

type PlayOnProps = { film: Film; viewing: Viewing; inputs: number; onClose: () => void };

export function PlayOn({ film, viewing, inputs, onClose }: PlayOnProps) {
  const { attempt, alert } = useAttempt();
  const begin = async (form: HTMLFormElement) => {
    const seats = new FormData(form).getAll("seat");
    const { id } = await ask<{ id: string }>("replay/play-on", { viewing, inputs, seats });
    location.assign(link("table", id));
  };
  return (
    <Dialog title={say("replay/play-on")} onClose={onClose}>
      <form
        class="new-table r-form"
        onSubmit={(event) => {
          event.preventDefault();
          attempt(() => begin(event.currentTarget));
        }}
      >
        <p class="about">{say("replay/play-on-about")}</p>
        <fieldset>
          <legend>{say("play/seats")}</legend>
          {film.players.map((name, seat) => (
            <label key={name} class="row">
              {name}
              <select name="seat">
                {["human", "learned", "mcts", "random"].map((who) => (
                  <option
                    key={who}
                    value={who}
                    selected={who === ((film.seat ?? seat) === seat ? "human" : "learned")}
                  >
                    {say(`play/who-${who}`)}
                  </option>
                ))}
              </select>
            </label>
          ))}
        </fieldset>
        {alert}
        <footer>
          <span />
          <button type="submit" class="primary">
            {say("play/begin")}
          </button>
        </footer>
      </form>
    </Dialog>
  );
}
