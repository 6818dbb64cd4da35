// What lies beside the board: the players, the table's things and the dice.

import { useContext } from "preact/hooks";
import { say } from "../words";
import { CellView, ItemView } from "./items";
import type { Panel, Row, Scene } from "./scene";
import { Icon } from "./shapes";
import { TouchContext, touchable } from "./touching";

export function Rows({ rows }: { rows: Row[] }) {
  return (
    <dl class="t-rows">
      {rows.map((row) => (
        <div key={row.cells[0]?.path} data-empty={row.cells.every((cell) => !cell.items.length)}>
          <dt>{row.name}</dt>
          <dd>
            {row.cells.map((cell) => (
              <CellView key={cell.path} cell={cell} name={row.name} fan={isFanned(row)} />
            ))}
          </dd>
        </div>
      ))}
    </dl>
  );
}

function isFanned(row: Row): boolean {
  return row.hand && row.cells.some((cell) => cell.items.some((item) => item.form !== "die"));
}

/** `own` is the seat whose hand is shown apart. */
export function Seat({ panel, scene, own }: { panel: Panel; scene: Scene; own: number | null }) {
  const { seat = 0, name } = panel;
  const won = scene.result?.winners.includes(seat);
  const toPlay = !scene.result && (scene.waiting ?? scene.active) === seat;
  const score = scene.result?.scores?.[seat];
  const touch = touchable(useContext(TouchContext), panel.thing, name);
  return (
    <section class="t-seat" data-seat={seat} data-to-play={toPlay} data-won={won}>
      <header>
        <span class="t-player" {...touch}>
          <Icon shapes={panel.token} size={60} />
          <bdi>{name}</bdi>
        </span>
        {seat === scene.seat && <small>{say("table/you")}</small>}
        {toPlay && (
          <span class="t-flag">
            ◀ <span>{say("table/to-play")}</span>
          </span>
        )}
        {won && (
          <span class="t-flag">
            ★ <span>{say("table/winner")}</span>
          </span>
        )}
        {score !== undefined && <b class="t-score">{score}</b>}
      </header>
      <Rows rows={panel.rows.filter((row) => !row.hand || seat !== own)} />
    </section>
  );
}

export function Dice({ dice }: { dice: Scene["dice"] }) {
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
