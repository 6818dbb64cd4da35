// Shows how one scene became the next. All of it is decoration: the page is already as it will be.

import { useLayoutEffect, useRef } from "preact/hooks";
import type { Board, Field, Point, Scene, Shape } from "./scene";

const GLIDE = { duration: 380, easing: "ease-in-out" };
const STEP_MS = 130;
const LONGEST_WAY_MS = 1100;

/** Where each card lay, by its pile and its name. */
type Layout = Map<string, { element: Element; pile: string; name: string; box: DOMRect }>;

export function useMotion(table: { current: Element | null }, scene: Scene): void {
  const before = useRef<{ scene: Scene; cards: Layout }>(null);
  useLayoutEffect(() => {
    const root = table.current;
    if (!root || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    const old = before.current;
    before.current = { scene, cards: cardsIn(root) };
    if (!old || old.scene.seat !== scene.seat || old.scene.title !== scene.title) return;
    moveCards(old.cards, before.current.cards);
    rollDice(root, old.scene, scene);
    if (old.scene.board && scene.board) {
      movePieces(root, old.scene.board, scene.board);
      changeFields(root, old.scene.board, scene.board);
    }
  }, [scene]);
}

function cardsIn(root: Element): Layout {
  const found: Layout = new Map();
  for (const cell of root.querySelectorAll<HTMLElement>("[data-path]"))
    for (const element of cell.querySelectorAll<HTMLElement>(".t-item")) {
      const [pile = "", name] = [cell.dataset.path, element.dataset.name ?? ""];
      let key = `${pile} ${name}`;
      while (found.has(key)) key += "+";
      found.set(key, { element, pile, name, box: restingBox(element) });
    }
  return found;
}

function restingBox(element: Element): DOMRect {
  return (element.parentElement ?? element).getBoundingClientRect();
}

/** A new card comes from where one like it has left, or else from a face-down pile that shrank. */
function moveCards(old: Layout, now: Layout): void {
  const gone = [...old].filter(([key]) => !now.has(key)).map(([, one]) => one);
  for (const [key, { element, pile, name, box }] of now) {
    if (old.has(key)) continue;
    const others = element.matches(".t-card, .t-tile") ? gone.filter((o) => o.pile !== pile) : [];
    const from =
      others.find((one) => one.name === name) ??
      others.find((one) => one.element.matches(".t-back"));
    const start = from && `${from.box.x - box.x}px ${from.box.y - box.y}px`;
    element.animate(start ? { translate: [start, "0 0"] } : { scale: [1.35, 1] }, GLIDE);
  }
}

function rollDice(root: Element, old: Scene, scene: Scene): void {
  const isNew = scene.dice.flatMap(({ items, throws }, at) => {
    const since = throws - (old.dice[at]?.throws ?? 0);
    return items.map((_, place) => place >= items.length - since);
  });
  root.querySelectorAll(".t-dice .t-icon").forEach((die, at) => {
    if (isNew[at]) die.animate({ rotate: ["-200deg", "0deg"], scale: [0.6, 1] }, GLIDE);
  });
}

function movePieces(root: Element, old: Board, board: Board): void {
  for (const element of root.querySelectorAll<SVGElement>("[data-piece]")) {
    const path = element.dataset.piece ?? "";
    const [from, to] = [old.pieces[path], board.pieces[path]];
    if (!from || !to || String(from.at) === String(to.at)) continue;
    const way = [from.at, ...(from.field === to.field ? [] : to.way.slice(1, -1)), to.at];
    const transform = way.map(([x, y]) => `translate(${x}px, ${y}px) scale(${to.scale})`);
    const duration = Math.min(LONGEST_WAY_MS, Math.max(GLIDE.duration, STEP_MS * way.length));
    element.animate({ transform }, { ...GLIDE, duration });
  }
}

function layersOf(field?: Field): Shape[] {
  const inside = field?.shapes[0]?.[2];
  return Array.isArray(inside) ? inside : [];
}

function colourOf(shape?: Shape): string | undefined {
  const inside = shape?.[2];
  return shape?.[1].fill ?? (Array.isArray(inside) ? inside.map(colourOf).find(Boolean) : inside);
}

/** What lies on top of a field slides there from one that has lost its like, or else drops. */
function changeFields(root: Element, old: Board, board: Board): void {
  const growth = (thing: string) =>
    layersOf(board.fields[thing]).length - layersOf(old.fields[thing]).length;
  const top = (one: Board, thing: string) => colourOf(layersOf(one.fields[thing]).at(-1));
  const emptied = Object.keys(board.fields).filter((thing) => growth(thing) < 0);
  for (const face of root.querySelectorAll<SVGElement>("[data-face]")) {
    const thing = face.dataset.face ?? "";
    const [was, is] = [old.fields[thing], board.fields[thing]];
    if (!is || was === is || JSON.stringify(was?.shapes) === JSON.stringify(is.shapes)) continue;
    const source = emptied.find((other) => top(old, other) === top(board, thing));
    const from: Point | undefined = source ? old.fields[source]?.at : undefined;
    const layer = face.firstElementChild?.lastElementChild;
    if (growth(thing) > 0 && from)
      layer?.animate(
        { translate: [`${from[0] - is.at[0]}px ${from[1] - is.at[1]}px`, "0 0"] },
        GLIDE,
      );
    else if (growth(thing) > 0)
      layer?.animate({ translate: ["0 -24px", "0 0"], opacity: [0, 1] }, GLIDE);
    else face.animate({ opacity: [0.35, 1] }, GLIDE);
  }
}
