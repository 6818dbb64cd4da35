// Makes any game fit any screen: the table gives up room step by step until nothing must scroll.

import { useLayoutEffect, useRef } from "preact/hooks";
import type { Prompt, Scene } from "./scene";

/** The style sheets say what each step of `data-tight` gives up. */
const STEPS = ["1", "2", "3", "4", "5", "6", "7"];
const MUST_FIT = ".t-cloth, .t-seats, .t-felt, .t-middle, .t-ask, .t-buttons";
const ROOM_BESIDE_BOARD = 150;

function overflows(table: Element): boolean {
  return [...table.querySelectorAll(MUST_FIT)].some(
    (one) => one.scrollHeight > one.clientHeight + 2,
  );
}

/** Dice and piles lie beside a board that leaves room for them, and else below it. */
function placeMiddle(table: HTMLElement, scene: Scene): void {
  const felt = table.querySelector(".t-felt");
  const [, , width = 1, height = 1] = scene.board?.copies[0]?.box.split(" ").map(Number) ?? [];
  const ratio = (width / height) * (scene.board?.copies.length ?? 0);
  const spare = felt && ratio ? felt.clientWidth - felt.clientHeight * ratio : 0;
  table.style.setProperty("--ratio", String(ratio));
  table.dataset.beside = String(spare >= ROOM_BESIDE_BOARD && table.clientWidth > 560);
}

function fit(table: HTMLElement, scene: Scene, from: number): number {
  // The board takes whatever room it gets, and to lay it out at each step is slow.
  const board = table.querySelector<HTMLElement>(".t-boards")?.style;
  const log = table.querySelector("[role=log]");
  const read = log?.scrollTop ?? 0;
  let step = from;
  for (; ; step++) {
    const tight = STEPS.slice(0, step).join(" ");
    if (table.dataset.tight !== tight) board?.setProperty("content-visibility", "hidden");
    table.dataset.tight = tight;
    placeMiddle(table, scene);
    if (step === STEPS.length || !overflows(table)) break;
  }
  board?.removeProperty("content-visibility");
  log?.scrollTo(0, read);
  return step;
}

/** Nothing grows in the middle of a move or while others play, so that things stay in place. */
export function useFitting(
  root: { current: HTMLElement | null },
  scene: Scene,
  prompt: Prompt | null,
): void {
  const step = useRef(0);
  useLayoutEffect(() => {
    const table = root.current?.querySelector<HTMLElement>(".t-table");
    const ask = table?.querySelector<HTMLElement>(".t-ask");
    if (!table || !ask) return;
    const isNewQuestion = prompt && !prompt.picks.length && !prompt.refusal;
    const refit = () => {
      ask.style.removeProperty("--asked");
      step.current = fit(table, scene, 0);
      if (prompt) ask.style.setProperty("--asked", `${ask.offsetHeight}px`);
    };
    if (isNewQuestion || scene.result) refit();
    else step.current = fit(table, scene, step.current);
    const size = () => `${table.clientWidth} ${table.clientHeight}`;
    let fitted = size();
    const watcher = new ResizeObserver(() => {
      if (fitted !== size()) refit();
      fitted = size();
    });
    watcher.observe(table);
    return () => watcher.disconnect();
  }, [scene, prompt]);
}
