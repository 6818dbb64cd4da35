// What `render/table/` sends: a scene, what a player is asked, and the difference of two scenes.

/** An SVG element: its tag, its attributes, and its text or its children. */
export type Shape = [string, Record<string, string>, string | Shape[]];
export type Point = [number, number];

export interface Item {
  form:
    | "number"
    | "dot"
    | "chip"
    | "card"
    | "die"
    | "tile"
    | "secret"
    | "hidden"
    | "back"
    | "flag"
    | "track";
  name: string;
  /** Its name in a prompt, if it could be touched. */
  thing?: string;
  sign?: string;
  colour?: string;
  ink?: string;
  /** A card's text, its numbers, and all that is known of it. */
  text?: string;
  sorts?: string;
  figures?: string[];
  about?: string;
  /** That of a playing card, if no symbol tells it. */
  suit?: string;
  times?: number;
  /** The player who laid it. */
  by?: string;
  absent?: boolean;
  covered?: boolean;
  shapes?: Shape[];
}

/** One value. A pile has a `size`, which is null if it cannot be counted. */
export interface Cell {
  name: string;
  path: string;
  items: Item[];
  size?: number | null;
  /** Whether players choose from it. */
  open?: boolean;
  /** Whether its order counts. The first is on top. */
  stacked?: boolean;
  /** What the last move took from a pile that is empty now. */
  taken?: Item[];
}

export interface Row {
  name: string;
  hand: boolean;
  cells: Cell[];
}

export interface Panel {
  name: string;
  rows: Row[];
  seat?: number;
  token?: Shape[];
  colour?: string;
  thing?: string;
}

export interface Field {
  name: string;
  seat: number | null;
  at: Point;
  shapes: Shape[];
  outline: Shape[];
}

export interface Piece {
  thing: string;
  name: string;
  field: string;
  at: Point;
  scale: number;
  way: Point[];
  shapes: Shape[];
}

export interface Board {
  copies: { box: string; seat: number | null }[];
  below: Shape[];
  above: Shape[];
  trails: Shape[];
  spaced: boolean;
  fields: Record<string, Field>;
  fresh: string[];
  pieces: Record<string, Piece>;
  colours: Item[];
  key: { name: string; text: string; samples: Shape[][] }[];
}

export interface Sentence {
  text: string;
  kind: "turn" | "input" | "effect" | "closing";
  turn: number;
  /** How many inputs had been made when it was true. */
  moment: number;
  seat: number | null;
  rule: string;
  place: string;
}

export interface Scene {
  title: string;
  seat: number | null;
  turn: number;
  active: number | null;
  /** The seat that has to decide. */
  waiting: number | null;
  board: Board | null;
  panels: Panel[];
  dice: { name: string; current: boolean; throws: number; items: Item[] }[];
  /** The latest sentences, by their numbers. */
  told: Record<string, Sentence>;
  result: { text: string; rule: string; winners: number[]; scores: number[] | null } | null;
}

export interface Choice {
  thing: string;
  label: string;
  item?: Item;
  note?: string;
  primary?: boolean;
  off?: boolean;
}

export interface Prompt {
  seat: number | null;
  title: string;
  sentence: string;
  how: string;
  chosen?: string;
  /** What is being placed. */
  item?: Item;
  /** What was touched so far. The next touch is sent after these. */
  picks: string[];
  marks: string[];
  buttons: Choice[];
  number?: { sort: string; low: number; high: number; among?: number[] };
  refusal?: string;
  hint?: { text: string; things: string[] };
}

export type Patch = null | [] | [unknown] | { [key: string]: Patch };

/** A copy with a patch applied. It shares whatever has not changed. */
export function patched<Value>(old: Value, patch: Patch): Value {
  if (patch === null) return old;
  if (Array.isArray(patch)) return patch[0] as Value;
  const copy = (Array.isArray(old) ? [...old] : { ...old }) as Record<string, unknown>;
  for (const [key, inner] of Object.entries(patch)) {
    if (Array.isArray(inner) && !inner.length) delete copy[key];
    else copy[key] = patched(copy[key], inner);
  }
  return copy as Value;
}
