// The turns of the game on the desk. A stretch of them becomes an example.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { ask, type Refusal } from "../connection";
import type { Rules } from "../rules";
import { say } from "../words";
import { useAnswer } from "./asking";
import { saveAll } from "./open_file";

type Turn = { turn: number; told: string[] };
type Props = { table: string | null; at: string; rules: Rules; onExample: (text: string) => void };

export function Turns({ table, at, rules, onExample }: Props) {
  const turns = useAnswer<Turn[]>("desk/turns", table ? { id: table } : null, at).answer;
  const [picked, setPicked] = useState<[number, number]>();
  const [problem, setProblem] = useState("");
  const [isBusy, setBusy] = useState(false);
  const list = useRef<HTMLOListElement>(null);
  const latest = turns?.at(-1)?.turn;
  useLayoutEffect(() => {
    if (!picked) list.current?.scrollTo(0, list.current.scrollHeight);
  }, [turns]);
  if (!latest) return <p class="desk-empty">{(turns || !table) && say("turns/none")}</p>;

  const [first, last] = picked && picked[1] <= latest ? picked : [latest, latest];
  // A turn outside the stretch lengthens it, and one inside begins it anew.
  const pick = (turn: number) => {
    const isAnew = !picked || (first <= turn && turn <= last);
    setPicked(isAnew ? [turn, turn] : [Math.min(first, turn), Math.max(last, turn)]);
    setProblem("");
  };
  const write = () => {
    setBusy(true);
    saveAll()
      .then(() => ask<string>("desk/example", { id: table, rules, first, last }))
      .then(onExample, (why: Refusal) => setProblem(why.message || say("frame/lost")))
      .finally(() => setBusy(false));
  };
  return (
    <div class="turns">
      <p class="desk-about">{say("turns/about")}</p>
      <ol ref={list}>
        {turns.map(({ turn, told }) => (
          <li key={turn}>
            <button
              type="button"
              aria-pressed={first <= turn && turn <= last}
              onClick={() => pick(turn)}
            >
              <b>{say("turns/turn", { turn })}</b>
              <span>{told.join(" ")}</span>
            </button>
          </li>
        ))}
      </ol>
      <footer>
        <p role="alert">{problem}</p>
        <button type="button" class="primary" disabled={isBusy} onClick={write}>
          {first < last ? say("turns/keep-many", { first, last }) : say("turns/keep", { first })}
        </button>
      </footer>
    </div>
  );
}
