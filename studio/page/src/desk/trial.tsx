// The game beside the editor, and what an edit does to it.

import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { link } from "../address";
import { ask, type Refusal } from "../connection";
import { LiveTable } from "../play/live_table";
import type { Rules } from "../rules";
import { say } from "../words";
import { useVisit } from "./asking";
import { AS_WRITTEN, type Bench, flipped } from "./bench";
import type { OnPlace } from "./editor";
import { type Place, PlaceLink, Problem, placesOf } from "./problem";

type Side = Place & { text: string; told: string[]; sentence?: string };
type Difference = { turn: number; before?: Side; now: Side };
type Followed = { moves: number; kept: number; difference: Difference | null };
type Props = {
  rules: Rules;
  bench: Bench;
  stamp?: string;
  onBench: (changes: Partial<Bench>) => void;
  onPlace: OnPlace;
  onMove: (at: string) => void;
  onRefusal: (refusal?: Refusal) => void;
};

export function Trial({ rules, bench, stamp, onBench, onPlace, onMove, onRefusal }: Props) {
  const { table, borrowed, bots } = bench;
  const [state, setState] = useState<{ followed?: Followed; refusal?: Refusal }>({});
  const [known, setKnown] = useState<string | null>(null);
  const { followed, refusal } = state;
  const switches = JSON.stringify(rules);
  const anew = () => onBench({ table: null, borrowed: false });
  const refuse = (refusal: Refusal) => refusal.code !== "offline" && setState({ refusal });
  // Each table is a file, so one that is on its way is not asked for again.
  const starting = useMemo<{ table?: Promise<string> }>(() => ({}), [table, switches, bots]);
  const start = () => {
    starting.table ??= ask<string>("desk/start", { rules, bots });
    starting.table.catch(() => delete starting.table);
    return starting.table;
  };
  const follow = (anyway: boolean) =>
    ask<Followed | "gone" | null>("desk/follow", { id: table, rules, borrowed, anyway });
  const take = (answer: Followed | "gone" | null) => {
    if (answer === "gone") return anew();
    setKnown(table);
    setState((old) => ({
      followed: answer ?? (old.followed?.difference ? undefined : old.followed),
    }));
  };
  const pane = useRef<HTMLElement>(null);
  const goOn = () => {
    pane.current?.focus(); // The button is about to go.
    follow(true).then(take, refuse);
  };

  useEffect(() => {
    if (!stamp) return;
    let wanted = true;
    const asking = table
      ? follow(false).then((answer) => wanted && take(answer))
      : start().then((table) => wanted && onBench({ table, borrowed: false }));
    asking.catch((why) => {
      if (!wanted) return;
      setKnown(table);
      refuse(why);
    });
    return () => {
      wanted = false;
    };
  }, [table, switches, borrowed, bots, stamp, useVisit()]);
  useEffect(() => setState({}), [table]);
  useEffect(() => onRefusal(refusal), [refusal]);

  const difference = followed?.difference;
  const [first] = placesOf(refusal);
  // The editor tells of what has a place in the rules; the rest is told here.
  const isToldHere = refusal && (!table || !first?.line || flipped(rules) > 0);
  const [words, tone] = refusal
    ? [say(table ? "trial/last-working" : "trial/none"), "error"]
    : difference
      ? [say("trial/earlier-rules"), "warning"]
      : followed
        ? [carried(followed), "fine"]
        : [say(table ? "trial/follows" : "trial/starting"), table ? "fine" : undefined];
  return (
    <section ref={pane} tabindex={-1} class="trial" aria-label={say("desk/tab-game")}>
      <div class="trial-table">
        {table && known === table ? (
          <LiveTable id={table} onChange={onMove} onAgain={(table) => onBench({ table })} />
        ) : (
          <p class="desk-empty">{say(refusal ? "trial/when-mended" : "trial/starting")}</p>
        )}
      </div>
      {isToldHere && (
        <div class="desk-notice" data-tone="error">
          <Problem refusal={refusal} onPlace={onPlace} />
          {(flipped(rules) > 0 || rules.players !== null) && (
            <button type="button" onClick={() => onBench(AS_WRITTEN)}>
              {say("switches/reset")}
            </button>
          )}
        </div>
      )}
      {difference && (
        <div class="trial-difference">
          <h2>
            {difference.turn
              ? say("trial/differs", { turn: difference.turn })
              : say("trial/differs-in-set-up")}
          </h2>
          <div class="trial-sides">
            {difference.before && <Course title={say("trial/before")} {...difference.before} />}
            <Course title={say("trial/now")} {...difference.now} onPlace={onPlace} />
          </div>
          <footer>
            <p>{carried(followed, "trial/would")}</p>
            <button type="button" class="primary" onClick={goOn}>
              {say("trial/go-on")}
            </button>
          </footer>
        </div>
      )}
      <footer class="desk-status">
        <p role="status" data-tone={tone}>
          {words} {!isToldHere && <PlaceLink {...first} onPlace={onPlace} />}
        </p>
        {table && <a href={link("table", table)}>{say("trial/large")}</a>}
        <button type="button" disabled={!table} onClick={anew}>
          {say("trial/anew")}
        </button>
      </footer>
    </section>
  );
}

function carried({ moves, kept }: Followed, area = "trial/has"): string {
  if (!moves) return say("trial/new-rules");
  return kept < moves ? say(`${area}-kept`, { kept, moves }) : say(`${area}-all`, { count: moves });
}

function Course(side: Side & { title: string; onPlace?: OnPlace }) {
  const { title, text, told, sentence, onPlace } = side;
  return (
    <div>
      <h3>{title}</h3>
      <p>{told.join(" ") || text}</p>
      {told.length > 0 && <code>{text}</code>}
      <small>
        {sentence && <q>{sentence}</q>}{" "}
        {onPlace && <PlaceLink file={side.file} line={side.line} onPlace={onPlace} />}
      </small>
    </div>
  );
}
