// Makes anything on the table a button, for fingers, keys and screen readers.

import { createContext } from "preact";
import type { Item, Prompt } from "./scene";

export interface Touching {
  prompt: Prompt | null;
  touch: (thing: string) => void;
  /** Shows some cards large. */
  inspect?: (name: string, items: Item[]) => void;
}

export const TouchContext = createContext<Touching>({ prompt: null, touch: () => {} });

/** The attributes of a thing. One that is not legal can be touched too, to learn why. */
export function touchable({ prompt, touch }: Touching, thing: string | undefined, name: string) {
  if (!prompt || !thing) return { role: "img" as const, "aria-label": name, "data-thing": thing };
  const picked = prompt.picks.includes(thing);
  const marked = prompt.marks.includes(thing);
  return {
    role: "button" as const,
    tabindex: picked || thing === prompt.marks[0] ? 0 : -1,
    "aria-label": name,
    "aria-pressed": picked || undefined,
    "aria-disabled": !marked && !picked,
    "data-thing": thing,
    "data-marked": marked || undefined,
    "data-hinted": prompt.hint?.things.includes(thing) || undefined,
    onClick: () => touch(thing),
  };
}

const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
const CHOICES = "[data-marked], [data-thing][aria-pressed], .t-choice:enabled";

function middle(element: Element): [number, number] {
  const { x, y, width, height } = element.getBoundingClientRect();
  return [x + width / 2, y + height / 2];
}

/** Arrows go to the nearest legal thing that way, and with Shift to anything that can be touched. */
export function onKey(event: KeyboardEvent): void {
  const from = event.target as HTMLElement;
  const arrow = ARROWS[event.key];
  if (!from.matches("[data-thing][role=button], .t-choice")) return;
  if (arrow) {
    const table = event.currentTarget as Element;
    const among = table.querySelectorAll<HTMLElement>(event.shiftKey ? "[data-thing]" : CHOICES);
    neighbour([...among], from, arrow, event.shiftKey)?.focus();
  } else if ((event.key === "Enter" || event.key === " ") && from.tagName !== "BUTTON") {
    from.dispatchEvent(new MouseEvent("click", { bubbles: true }));
  } else return;
  event.preventDefault();
  event.stopPropagation();
}

/** Left and right go in the order of the page, so that they reach everything. */
function neighbour(among: HTMLElement[], from: HTMLElement, way: number[], strictly: boolean) {
  const [across = 0, down = 0] = way;
  const [x, y] = middle(from);
  if (across && !strictly) {
    const read = (one: Element) => middle(one)[0] + 1e4 * Math.round(middle(one)[1] / 24);
    const row = among.sort((one, other) => read(one) - read(other));
    return row.at((row.indexOf(from) + across) % row.length);
  }
  const distance = (one: Element) => {
    const [toX, toY] = middle(one);
    const ahead = (toX - x) * across + (toY - y) * down;
    return ahead < 4 ? Infinity : ahead + 2 * Math.abs((toX - x) * down + (toY - y) * across);
  };
  const ahead = among.filter((one) => distance(one) < Infinity);
  return ahead.sort((one, other) => distance(one) - distance(other))[0];
}

export function focusChoice(table: Element): void {
  if (document.activeElement?.matches(CHOICES)) return;
  table.querySelector<HTMLElement>(`${CHOICES}, .t-number-choice :is(input, select)`)?.focus();
}
