// What lies beside the board: the players, the table's things and the dice.

import { useContext } from "preact/hooks";
import { say } from "../words";
import { CellView } from "./cells";
import { ItemView } from "./items";
import type { Panel, Row, Scene } from "./scene";
import { Icon } from "./shapes";
import { TouchContext, touchable } from "./touching";

const SOLID = ["card", "back", "secret", "tile", "die"];

/** Whether it is something to take in the hand, and not a fact to note down. */
function isSolid({ cells }: Row): boolean {
  return cells.some(
    ({ size, items }) =>
      size !== undefined || items.some((item) => item.thing || SOLID.includes(item.form)),
  );
}

function RowView({ row }: { row: Row }) {
  const { name, cells, hand } = row;
  const first = cells[0]?.items[0];
  const isFlag = first?.form === "flag";
  if (isFlag && first.absent) return null;
  const isTaken = cells.every((cell) => cell.taken);
  return (
    <div data-empty={cells.every((cell) => !cell.items.length && !cell.taken)}>
      <dt hidden={isFlag}>{isTaken ? say("table/taken", { name }) : name}</dt>
      <dd>
        {cells.map((cell) => (
          <CellView key={cell.path} cell={cell} name={name} isHand={hand} />
        ))}
      </dd>
    </div>
  );
}

export function Rows({ rows, style = "" }: { rows: Row[]; style?: string }) {
  return (
    <dl class={`t-rows ${style}`}>
      {rows.map((row) => (
        <RowView key={row.cells[0]?.path} row={row} />
      ))}
    </dl>
  );
}

/** `own` is the seat whose hand is shown apart. */
export function Seat({ panel, scene, own }: { panel: Panel; scene: Scene; own: number | null }) {
  const { seat = 0, name } = panel;
  const won = scene.result?.winners.includes(seat);
  const toPlay = !scene.result && (scene.waiting ?? scene.active) === seat;
  const score = scene.result?.scores?.[seat];
  const touch = touchable(useContext(TouchContext), panel.thing, name);
  const rows = panel.rows.filter((row) => !row.hand || seat !== own);
  return (
    <section
      class="t-seat"
      style={{ "--seat": panel.colour }}
      data-seat={seat}
      data-to-play={toPlay}
      data-won={won}
    >
      <header>
        <span class="t-player" {...touch}>
          <Icon shapes={panel.token} size={60} />
          <bdi>{name}</bdi>
        </span>
        {seat === scene.seat && <small>{say("table/you")}</small>}
        {(toPlay || won) && (
          <span class="t-badge">
            <i aria-hidden="true">{won ? "★" : "◀"}</i>{" "}
            <span>{won ? say("table/winner") : say("table/to-play")}</span>
          </span>
        )}
        {score !== undefined && <b class="t-score">{score}</b>}
      </header>
      <Rows rows={[...rows.filter((row) => !isSolid(row)), ...rows.filter(isSolid)]} />
    </section>
  );
}

function Dice({ dice }: { dice: Scene["dice"] }) {
  return (
    <section class="t-dice" aria-label={say("table/dice")}>
      {dice.flatMap(({ name, current, items }) =>
        items.map((item) => (
          <span key={item.thing} data-current={current}>
            <ItemView
              item={item}
              name={say("table/die", { name, face: item.name || say("table/not-rolled") })}
            />
          </span>
        )),
      )}
    </section>
  );
}

/** What belongs to nobody. */
export function Middle({ scene }: { scene: Scene }) {
  const rows = scene.panels.flatMap((panel) => (panel.seat === undefined ? panel.rows : []));
  if (!rows.length && !scene.dice.length) return null;
  return (
    <div class="t-middle">
      {scene.dice.length > 0 && <Dice dice={scene.dice} />}
      <Rows rows={rows.filter(isSolid)} style="t-things" />
      <Rows rows={rows.filter((row) => !isSolid(row))} style="t-facts" />
    </div>
  );
}
