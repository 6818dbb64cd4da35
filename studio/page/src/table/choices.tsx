// What a player is asked, and the buttons for what has no place on the table.

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { say } from "../words";
import { ItemView } from "./items";
import type { Choice, Prompt } from "./scene";

interface Props {
  prompt: Prompt;
  player?: string;
  send: (picks: string[]) => void;
  actions?: ComponentChildren;
}

function NumberChoice({ prompt, send }: Props) {
  const { sort = "", low = 0, high = 0 } = prompt.number ?? {};
  const [typed, type] = useState(String(low));
  const step = (by: number) => type(String(Math.min(high, Math.max(low, Number(typed) + by))));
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
      <input
        type="number"
        required
        min={low}
        max={high}
        value={typed}
        aria-label={say("table/number", { low, high })}
        onInput={(event) => type(event.currentTarget.value)}
      />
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
      title={note}
      aria-pressed={prompt.picks.includes(thing) && !prompt.chosen ? true : undefined}
      data-choice={thing}
      data-hinted={prompt.hint?.things.includes(thing) || undefined}
      onClick={() => send([...prompt.picks, thing])}
    >
      {item && <ItemView item={item} />}
      {!speaksForItself && <span>{label}</span>}
      {note && <small>{note}</small>}
    </button>
  );
}

export function Choices(props: Props) {
  const { prompt, player, send, actions } = props;
  const { chosen, picks } = prompt;
  return (
    <section class="t-choices" aria-label={say("table/choices")}>
      <div class="t-question">
        <p aria-live="polite" aria-atomic="true">
          {player && <bdi class="t-asked">{player}</bdi>} <b class="t-name">{prompt.title}</b>{" "}
          {chosen && <span>{say("table/chosen", { chosen })} · </span>}
          <span>{prompt.how}</span>
        </p>
        {actions}
      </div>
      <p class={prompt.refusal ? "t-refusal" : "t-rule"} role="status">
        {prompt.refusal ?? prompt.hint?.text ?? prompt.sentence}
      </p>
      <div class="t-buttons">
        {prompt.number && <NumberChoice key={prompt.title} {...props} />}
        {prompt.buttons.map((choice) => (
          <Button key={choice.thing} choice={choice} {...props} />
        ))}
        {picks.length > 0 && (
          <button type="button" class="t-go-back" onClick={() => send(picks.slice(0, -1))}>
            ↩ {say("table/back")}
          </button>
        )}
      </div>
    </section>
  );
}
