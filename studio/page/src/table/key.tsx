// What the marks, the keys and the signs of the board mean, and each card that is in view.

import { say } from "../words";
import { Spread } from "./cells";
import { ItemView } from "./items";
import type { Prompt, Scene } from "./scene";
import { Icon } from "./shapes";

export function Key({ scene, prompt }: { scene: Scene; prompt: Prompt | null }) {
  const { colours = [], key = [] } = scene.board ?? {};
  const cells = scene.panels.flatMap((panel) => panel.rows.flatMap((row) => row.cells));
  const offered = prompt?.buttons.flatMap((choice) => choice.item ?? []) ?? [];
  const items = [...offered, ...cells.flatMap((cell) => cell.items)];
  const worded = items.filter((one) => one.about ?? one.text);
  const cards = new Map(worded.map(({ times, covered, by, ...card }) => [card.name, card]));
  const marks = {
    legal: say("table/mark-legal"),
    picked: say("table/mark-picked"),
    hinted: say("table/mark-hinted"),
    fresh: scene.board && say("table/mark-fresh"),
    covered: items.some((one) => one.covered) && say("table/mark-covered"),
  };
  return (
    <>
      {prompt?.sentence && <p>{prompt.sentence}</p>}
      {cards.size > 0 && <Spread items={[...cards.values()]} />}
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
      {Object.entries(marks).map(
        ([mark, meaning]) =>
          meaning && (
            <p key={mark}>
              <span class="t-sample" data-mark={mark} aria-hidden="true" /> {meaning}
            </p>
          ),
      )}
      <p class="t-rule">{say("table/keys")}</p>
    </>
  );
}
