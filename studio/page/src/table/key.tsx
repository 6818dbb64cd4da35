// The key to the board, and the whole text of each card that is in view.

import { useRef } from "preact/hooks";
import { say } from "../words";
import { ItemView } from "./items";
import type { Prompt, Scene } from "./scene";
import { Icon } from "./shapes";

export function Key({ scene, prompt }: { scene: Scene; prompt: Prompt | null }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const { colours = [], key = [] } = scene.board ?? {};
  const cells = scene.panels.flatMap((panel) => panel.rows.flatMap((row) => row.cells));
  const offered = prompt?.buttons.flatMap((choice) => choice.item ?? []) ?? [];
  const items = [...offered, ...cells.flatMap((cell) => cell.items)];
  const texts = new Map(items.map((one) => [one.name, one.about ?? one.text]));
  const cards = [...texts].filter(([, text]) => text);
  if (!colours.length && !key.length && !cards.length) return null;
  return (
    <>
      <button
        type="button"
        class="t-tool"
        title={say("table/key")}
        aria-label={say("table/key")}
        onClick={() => dialog.current?.showModal()}
      >
        ?
      </button>
      <dialog ref={dialog} class="t-key" aria-label={say("table/key")}>
        <form method="dialog">
          <h2>{say("table/key")}</h2>
          <button type="submit">{say("table/close")}</button>
        </form>
        <p class="t-colours">
          {colours.map((item) => (
            <span key={item.name}>
              <ItemView item={item} /> {item.name}
            </span>
          ))}
        </p>
        {key.map(({ name, text, samples }) => (
          <p key={name}>
            {samples.map((shapes, at) => (
              <Icon key={at} shapes={shapes} size={80} />
            ))}
            <span>
              <b>{name}</b> {text}
            </span>
          </p>
        ))}
        {cards.sort().map(([name, text]) => (
          <p key={name}>
            <span>
              <b>{name}</b> {text}
            </span>
          </p>
        ))}
      </dialog>
    </>
  );
}
