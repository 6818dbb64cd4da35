// A value: a number, some chips, a fan or a pile of cards.

import { useContext } from "preact/hooks";
import { say } from "../words";
import { ItemView, isWorded } from "./items";
import type { Cell, Item } from "./scene";
import { TouchContext } from "./touching";

const MOST_OF_A_STACK = 6;

/** Cards side by side, large enough to read. */
export function Spread({ items }: { items: Item[] }) {
  return (
    <div class="t-spread">
      {items.map((item, at) => (
        <ItemView key={at} item={item} />
      ))}
    </div>
  );
}

/** How its items lie. Those of a pile that is chosen from are all in reach. */
function layoutOf(cell: Cell, items: Item[], isHand: boolean, isChosenFrom: boolean): string {
  if (isHand && items.some((item) => item.form !== "die")) return "fan";
  if (cell.size === undefined || cell.open || isChosenFrom) return "row";
  if (items.some((item) => item.by)) return "trick";
  return cell.stacked ? "stack" : "heap";
}

/** How many cards a pile has. If some can be seen, it opens them all. */
function Size({ cell, name }: { cell: Cell; name: string }) {
  const { inspect } = useContext(TouchContext);
  const { items, size } = cell;
  const shown = items.filter((item) => item.form === "card" || item.form === "tile");
  if (shown.length > 1 || shown.some(isWorded))
    return (
      <button
        type="button"
        class="t-size"
        title={say("table/whole-pile", { name })}
        aria-label={`${size ? say("table/size", { count: size }) : "?"}: ${say("table/whole-pile", { name })}`}
        onClick={() => inspect?.(name, items)}
      >
        {size ?? "?"}
      </button>
    );
  if (!size || (items.length === 1 && shown.length === 1)) return null;
  return (
    <span class="t-size" role="img" aria-label={say("table/size", { count: size })}>
      {size}
    </span>
  );
}

export function CellView({ cell, name, isHand }: { cell: Cell; name: string; isHand: boolean }) {
  const { prompt } = useContext(TouchContext);
  const isMeant = ({ thing = "" }: Item) =>
    !!prompt && (prompt.marks.includes(thing) || prompt.picks.includes(thing));
  const all = cell.taken ?? cell.items;
  const layout = layoutOf(cell, all, isHand, all.some(isMeant));
  const items = layout === "stack" ? all.slice(0, MOST_OF_A_STACK) : all;
  return (
    <span
      class="t-cell"
      style={{ "--count": items.length }}
      data-path={cell.path}
      data-layout={layout}
      data-taken={!!cell.taken || undefined}
      data-deep={(cell.size ?? 0) > 1 || undefined}
    >
      {cell.name && <small>{cell.name}</small>}
      <span class="t-places">
        {items.map((item, at) => (
          <span class="t-place" style={{ "--at": at }} key={item.thing ?? at}>
            <ItemView item={item} />
            {item.by && <bdi aria-hidden="true">{item.by}</bdi>}
          </span>
        ))}
        {!items.length && (
          <span
            class={cell.size === undefined ? "t-empty" : "t-empty t-slot"}
            role="img"
            aria-label={say("table/empty")}
          >
            –
          </span>
        )}
      </span>
      {cell.size !== undefined && <Size cell={cell} name={`${name} ${cell.name}`.trim()} />}
    </span>
  );
}
