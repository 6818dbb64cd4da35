// Cards, dice, chips and numbers, alone and as values.

import { useContext, useState } from "preact/hooks";
import { say } from "../words";
import type { Cell, Item } from "./scene";
import { draw, Icon } from "./shapes";
import { TouchContext, touchable } from "./touching";

const MOST_OF_A_PILE = 4;

function nameOf(item: Item): string {
  let name = item.name;
  if (item.absent && item.form !== "die") name = say("table/absent", { name });
  if (item.covered) name = say("table/covered", { name });
  if (item.times) name = say("table/times", { name, count: item.times });
  return [name, item.about ?? item.text].filter(Boolean).join(". ");
}

/** A playing card has its index in the corner, where a fan leaves it in view. */
function CardFace({ item }: { item: Item }) {
  const sign = (item.sign ?? item.name).split(" ");
  const isIndex = sign.length < 3 && sign.every((part) => [...part].length < 3);
  if (isIndex && !item.text && !item.figures)
    return (
      <>
        <span class="t-index">
          {sign.map((part) => (
            <span key={part}>{part}</span>
          ))}
        </span>
        <span class={item.suit ? "t-suit" : "t-pip"}>{item.suit ?? sign.at(-1)}</span>
      </>
    );
  return (
    <>
      <b class="t-title">{item.name}</b>
      {item.sign !== item.name && <span class="t-symbol">{item.sign}</span>}
      {item.figures && (
        <span class="t-figures">
          {item.figures.map((one) => (
            <span key={one}>{one}</span>
          ))}
        </span>
      )}
      {item.text && <span class="t-text">{item.text}</span>}
    </>
  );
}

function Face({ item }: { item: Item }) {
  if (item.form === "card") return <CardFace item={item} />;
  if (item.form === "die") return <Icon shapes={item.shapes} size={44} />;
  if (item.form === "tile") return <Icon shapes={item.shapes} size={74} />;
  if (item.form === "track")
    return (
      <svg viewBox="-48 -5 96 10" aria-hidden="true">
        {draw(item.shapes)}
      </svg>
    );
  if (item.form === "back") return null;
  if (item.form === "secret" || item.form === "hidden") return <>?</>;
  return <>{item.form === "dot" ? item.sign : item.colour ? item.name : item.sign || item.name}</>;
}

export function ItemView({ item, name = nameOf(item) }: { item: Item; name?: string }) {
  const touching = useContext(TouchContext);
  const classes = [`t-item t-${item.form}`, item.absent && "t-absent", item.covered && "t-covered"];
  return (
    <span
      class={classes.filter(Boolean).join(" ")}
      style={item.colour && { "--own": item.colour, "--on-own": item.ink }}
      title={item.form === "number" ? undefined : name}
      data-form={item.form}
      {...touchable(touching, item.thing, name)}
    >
      <Face item={item} />
      {item.times && item.form !== "back" && <span class="t-times">×{item.times}</span>}
    </span>
  );
}

/** A long pile that nobody chooses from just now shows its top, and unfolds. */
export function CellView({ cell, name, fan }: { cell: Cell; name: string; fan?: boolean }) {
  const { prompt } = useContext(TouchContext);
  const [unfolded, unfold] = useState(false);
  const isPile = cell.size !== undefined;
  const chosenFrom = cell.items.some((item) => prompt?.marks.includes(item.thing ?? ""));
  const folds =
    isPile && !fan && !cell.open && !chosenFrom && cell.items.length > MOST_OF_A_PILE + 1;
  const items = folds && !unfolded ? cell.items.slice(0, MOST_OF_A_PILE) : cell.items;
  const counted =
    items[0]?.form === "back" ? cell.size : !cell.open && items.length > 1 && cell.size;
  return (
    <span
      class={fan ? "t-cell t-fan" : "t-cell"}
      style={{ "--count": items.length }}
      data-path={cell.path}
    >
      {cell.name && <small>{cell.name}</small>}
      {items.map((item, at) => (
        <span class="t-place" style={{ "--at": at }} key={item.thing ?? at}>
          <ItemView item={item} name={numbered(item, at)} />
        </span>
      ))}
      {!items.length && (
        <span class="t-empty" role="img" aria-label={say("table/empty")}>
          –
        </span>
      )}
      {folds && (
        <button
          type="button"
          class="t-unfold"
          aria-label={say("table/whole-pile", { name })}
          aria-expanded={unfolded}
          onClick={() => unfold(!unfolded)}
        >
          {unfolded ? "‹" : "…"}
        </button>
      )}
      {!!counted && (
        <span class="t-size" role="img" aria-label={say("table/size", { count: cell.size ?? 0 })}>
          {cell.size}
        </span>
      )}
    </span>
  );
}

/** Backs that can be chosen differ only in their places. */
function numbered(item: Item, at: number): string | undefined {
  return item.form === "back" && item.thing
    ? say("table/covered", { name: String(at + 1) })
    : undefined;
}
