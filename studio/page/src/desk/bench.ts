// What the browser remembers of a game on the desk: how its switches stand, and its table.

import { useState } from "preact/hooks";
import type { Rules } from "../rules";

export type Switches = Omit<Rules, "game">;
export type Bench = Switches & {
  /** Whether bots take the other seats. */
  bots: boolean;
  table: string | null;
  /** A table that an errand has found keeps its own variant and options. */
  borrowed: boolean;
};

export const AS_WRITTEN: Switches = { variant: null, players: null, options: {}, house_rules: [] };

const keyOf = (folder: string, game: string) => `bench ${JSON.stringify([folder, game])}`;

export function useBench(folder: string, game: string) {
  const [bench, setBench] = useState<Bench>(() => ({
    ...{ ...AS_WRITTEN, bots: true, table: null, borrowed: false },
    ...JSON.parse(localStorage.getItem(keyOf(folder, game)) ?? "{}"),
  }));
  const change = (changes: Partial<Bench>) =>
    setBench((old) => {
      localStorage.setItem(keyOf(folder, game), JSON.stringify({ ...old, ...changes }));
      return { ...old, ...changes };
    });
  return [bench, change] as const;
}

/** For when that game next comes onto the desk. */
export function prepareBench(folder: string, game: string, bench: Partial<Bench>): void {
  localStorage.setItem(keyOf(folder, game), JSON.stringify(bench));
}

/** How many switches stand otherwise than the files say. */
export function flipped({ variant, options, house_rules }: Switches): number {
  return Number(variant !== null) + Object.keys(options).length + house_rules.length;
}
