// What `render/replay/film.py` sends, and the scene at each of its steps.

import { type Patch, patched, type Scene, type Sentence } from "../table/scene";

export interface Step {
  /** 0 is the set-up. */
  turn: number;
  /** Each with its place in `reasons`. */
  lines: [kind: Sentence["kind"], text: string, reason: number][];
  patch: Patch;
  remarks?: { seat: number | null; text: string }[];
}

export interface Course {
  rules: string[];
  steps: Step[];
}

export interface Film {
  title: string;
  players: string[];
  seat: number | null;
  /** As played, and then as re-judged. */
  courses: Course[];
  reasons: [sentence: string, place: string][];
  /** The first step that the two courses tell differently. */
  parting: number | null;
}

const MOST_STEPS_TOLD = 150;

/** They share whatever has not changed. */
export function scenesOf({ steps }: Course): Scene[] {
  const scenes: Scene[] = [];
  for (const { patch } of steps) scenes.push(patched(scenes.at(-1) as Scene, patch));
  return scenes;
}

/** The latest sentences up to a step, and none after it. `moment` is the step of each. */
export function toldUpTo({ reasons }: Film, { steps }: Course, last: number): Scene["told"] {
  const told: Scene["told"] = {};
  let number = 0;
  steps.slice(0, last + 1).forEach(({ turn, lines }, moment) => {
    for (const [kind, text, reason] of lines) {
      const [rule = "", place = ""] = reasons[reason] ?? [];
      if (last - moment < MOST_STEPS_TOLD)
        told[number] = { kind, text, turn, moment, seat: null, rule, place };
      number++;
    }
  });
  return told;
}

export function longest({ courses }: Film): Step[] {
  return courses.reduce<Step[]>((most, { steps }) => (steps[most.length] ? steps : most), []);
}

/** The first step of the next turn; or of this one, or of the one before if it has just begun. */
export function turnStart(steps: Step[], from: number, direction: 1 | -1): number {
  let at = from + direction;
  while (at > 0 && at < steps.length - 1 && steps[at]?.turn === steps[at - 1]?.turn)
    at += direction;
  return at;
}
