// What a player is asked, and the buttons for what has no place on the table.

import { useState } from "preact/hooks";
import { say } from "../words";
import { ItemView } from "./items";
import type { Choice, Prompt } from "./scene";

interface Props {
  prompt: Prompt;
  send: (picks: string[]) => void;
}

/** One of too many for buttons: typed if they are all in a row, and else from a list. */
function NumberChoice({ prompt, send }: Props) {
  const { sort = "", low = 0, high = 0, among } = prompt.number ?? {};
  const [typed, type] = useState(String(low));
  const label = say("table/number", { low, high });
  const step = (by: number) => {
    const next = among ? among[among.indexOf(Number(typed)) + by] : Number(typed) + by;
    if (next !== undefined) type(String(Math.min(high, Math.max(low, next))));
  };
  return (
    <form
      class="t-number-choice"
      onSubmit={(event) => {
        event.preventDefault();
        send([...prompt.picks, sort + Number(typed)]);
      }}
    >
      <button type="button" aria-label={say("table/less")} onClick={() => step(-1)}>
        −
      </button>
      {among ? (
        <select
          value={typed}
          aria-label={label}
          onInput={(event) => type(event.currentTarget.value)}
        >
          {among.map((number) => (
            <option key={number}>{number}</option>
          ))}
        </select>
      ) : (
        <input
          type="number"
          required
          min={low}
          max={high}
          value={typed}
          aria-label={label}
          onInput={(event) => type(event.currentTarget.value)}
        />
      )}
      <button type="button" aria-label={say("table/more")} onClick={() => step(1)}>
        +
      </button>
      <button type="submit" class="primary">
        {say("table/confirm")}
      </button>
    </form>
  );
}

function Button({ choice, prompt, send }: Props & { choice: Choice }) {
  const { thing, label, item, note } = choice;
  const speaksForItself = item && item.form !== "dot" && item.form !== "tile";
  return (
    <button
      type="button"
      class={choice.primary ? "t-choice primary" : "t-choice"}
      disabled={choice.off}
      aria-pressed={prompt.picks.includes(thing) && !prompt.chosen ? true : undefined}
      data-choice={thing}
      data-hinted={prompt.hint?.things.includes(thing) || undefined}
      onClick={() => send([...prompt.picks, thing])}
    >
      {item && <ItemView item={item} />}
      {!speaksForItself && <span class="t-label">{label}</span>}
      {note && <small>{note}</small>}
    </button>
  );
}

export function Question({ prompt, player, send }: Props & { player?: string }) {
  const { chosen, how, refusal, hint, item, picks } = prompt;
  return (
    <>
      <p class="t-question">
        {player && <bdi class="t-asked">{player}</bdi>} <b class="t-name">{prompt.title}</b>
      </p>
      <div class="t-advice">
        {item && <ItemView item={item} />}
        {refusal ? (
          <p class="t-refusal">{refusal}</p>
        ) : (
          <p class="t-rule">
            {chosen && <b>{say("table/chosen", { chosen })} </b>}
            {hint ? <b>{hint.text}</b> : <b>{how}</b>}{" "}
            {!hint && !(how && picks.length) && prompt.sentence}
          </p>
        )}
        {picks.length > 0 && (
          <button type="button" class="t-go-back" onClick={() => send(picks.slice(0, -1))}>
            <span aria-hidden="true">↩</span> {say("table/back")}
          </button>
        )}
      </div>
    </>
  );
}

export function Choices(props: Props) {
  const { prompt } = props;
  const { number } = prompt;
  return (
    <div class="t-buttons" data-many={prompt.buttons.length > 4}>
      {number && <NumberChoice key={`${prompt.title} ${number.low} ${number.high}`} {...props} />}
      {prompt.buttons.map((choice) => (
        <Button key={choice.thing} choice={choice} {...props} />
      ))}
    </div>
  );
}
