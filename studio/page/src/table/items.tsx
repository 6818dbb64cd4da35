// One card, die, chip or number.

import { useContext } from "preact/hooks";
import { say } from "../words";
import type { Item } from "./scene";
import { draw, Icon } from "./shapes";
import { TouchContext, touchable } from "./touching";

function nameOf(item: Item): string {
  let name = item.name;
  if (item.form === "back" && item.sign) name = say("table/covered", { name: item.sign });
  if (item.absent && item.form !== "die") name = say("table/absent", { name });
  if (item.covered) name = say("table/covered", { name });
  if (item.times) name = say("table/times", { name, count: item.times });
  if (item.by) name = say("table/laid-by", { name, player: item.by });
  return [name, item.about ?? item.text].filter(Boolean).join(". ");
}

function indexOf(item: Item): string[] {
  return (item.sign ?? item.name).split(" ");
}

/** Whether a card has a title, and not the index of a playing card. */
export function isWorded(item: Item): boolean {
  const index = indexOf(item);
  const isShort = index.length < 3 && index.every((part) => [...part].length < 3);
  return item.form === "card" && !(isShort && !item.text && !item.figures);
}

/** The index is in the corner, where a fan leaves it in view. */
function PlayingCard({ item }: { item: Item }) {
  const index = indexOf(item);
  return (
    <>
      <span class="t-index">
        {index.map((part) => (
          <span key={part}>{part}</span>
        ))}
      </span>
      <span class={item.suit ? "t-suit" : "t-pip"}>{item.suit ?? index.at(-1)}</span>
    </>
  );
}

function WordedCard({ item }: { item: Item }) {
  const letters = Math.max(...item.name.split(/[ -]/).map((word) => word.length));
  return (
    <>
      <b class="t-title" style={{ "--letters": letters }}>
        {item.name}
      </b>
      {item.sorts && <i class="t-sorts">{item.sorts}</i>}
      {item.sign && item.sign !== item.name && <span class="t-symbol">{item.sign}</span>}
      {item.figures && (
        <span class="t-figures">
          {item.figures.map((figure) => {
            const cut = figure.lastIndexOf(" ");
            return (
              <span key={figure}>
                {figure.slice(0, cut)} <b>{figure.slice(cut + 1)}</b>
              </span>
            );
          })}
        </span>
      )}
      {item.text && <span class="t-text">{item.text}</span>}
    </>
  );
}

function Face({ item }: { item: Item }) {
  if (isWorded(item)) return <WordedCard item={item} />;
  if (item.form === "card") return <PlayingCard item={item} />;
  if (item.form === "die") return <Icon shapes={item.shapes} size={44} />;
  if (item.form === "tile") return <Icon shapes={item.shapes} size={74} />;
  if (item.form === "track")
    return (
      <svg viewBox="-48 -5 96 10" aria-hidden="true">
        {draw(item.shapes)}
      </svg>
    );
  if (item.form === "back" || item.form === "dot") return <>{item.sign}</>;
  if (item.form === "secret" || item.form === "hidden") return <>?</>;
  return <>{item.colour ? item.name : item.sign || item.name}</>;
}

export function ItemView({ item, name = nameOf(item) }: { item: Item; name?: string }) {
  const touching = useContext(TouchContext);
  const classes = [
    `t-item t-${item.form}`,
    isWorded(item) && "t-worded",
    item.absent && "t-absent",
    item.covered && "t-covered",
  ];
  const enlarge =
    isWorded(item) && item.thing ? () => touching.inspect?.(item.name, [item]) : undefined;
  return (
    // biome-ignore lint/a11y: the key and each pile's button show the same cards
    <span
      class={classes.filter(Boolean).join(" ")}
      style={item.colour && { "--own": item.colour, "--on-own": item.ink }}
      title={item.form === "number" ? undefined : name}
      data-form={item.form}
      data-name={item.name}
      onClick={enlarge}
      {...touchable(touching, item.thing, name)}
    >
      <Face item={item} />
      {item.times && item.form !== "back" && <span class="t-times">×{item.times}</span>}
    </span>
  );
}
