// Shows a film at a step, on one table for each course. It needs no connection.

import "./player.css";
import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import { Table } from "../table/table";
import { say } from "../words";
import { Controls } from "./controls";
import { type Course, type Film, longest, scenesOf, toldUpTo } from "./film";

type Props = {
  film: Film;
  /** Null is where the film opens: at the parting, or else at the beginning. */
  step: number | null;
  onStep: (step: number) => void;
  /** In the heading. */
  tools?: ComponentChildren;
  /** At each table, given the place of its course and the step that it shows. */
  actions?: (course: number, step: number) => ComponentChildren;
  /** Under the name of each course. */
  notes?: string[];
};

export function Player({ film, step: wanted, onStep, tools, actions, notes }: Props) {
  const { title, players, seat, courses, parting } = film;
  const steps = longest(film);
  const step = Math.min(wanted ?? parting ?? 0, steps.length - 1);
  const isTwo = courses.length > 1;
  const turn = parting === null ? null : steps[parting]?.turn;
  const remarked = courses[0]?.steps.flatMap((one, at) => (one.remarks ? [at] : [])) ?? [];
  const nextRemark = remarked.find((at) => at > step) ?? remarked[0];
  return (
    <div class="r-player">
      <header class="r-heading">
        <h1>{title}</h1>
        <p>
          {[players.join(", "), ...(isTwo ? [] : (courses[0]?.rules ?? []))].join(" · ")}
          {seat !== null && <b> · {say("player/seen-by", { player: players[seat] ?? "" })}</b>}
        </p>
        {parting !== null && (
          <button type="button" class="r-parting" onClick={() => onStep(parting)}>
            {say(turn ? "player/part-in-turn" : "player/part-in-set-up", { turn: turn ?? 0 })}
          </button>
        )}
        {isTwo && parting === null && <b>{say("player/same")}</b>}
        {nextRemark !== undefined && (
          <button type="button" onClick={() => onStep(nextRemark)}>
            {say("player/next-remark")}
          </button>
        )}
        {tools}
      </header>
      <div class="r-courses">
        {courses.map((course, at) => {
          const own = Math.min(step, course.steps.length - 1);
          const name = say(at ? "player/rejudged" : "player/played");
          return (
            <section key={at} class="r-course" aria-label={name}>
              {isTwo && (
                <header>
                  <h2>{name}</h2> {course.rules.join(" · ")}
                  {notes?.[at] && <small>{notes[at]}</small>}
                </header>
              )}
              <CourseTable {...{ film, course, step: own, onStep }} actions={actions?.(at, own)} />
            </section>
          );
        })}
      </div>
      <Controls film={film} step={step} onStep={onStep} />
    </div>
  );
}

type CourseProps = { film: Film; course: Course; step: number };
type TableProps = CourseProps & { onStep: Props["onStep"]; actions: ComponentChildren };

function CourseTable({ film, course, step, onStep, actions }: TableProps) {
  const scenes = useMemo(() => scenesOf(course), [course]);
  const scene = useMemo(
    () => scenes[step] && { ...scenes[step], told: toldUpTo(film, course, step) },
    [scenes, step],
  );
  return scene ? (
    <Table
      scene={scene}
      status={<b>{turnOf(course, step)}</b>}
      onSentence={({ moment }) => onStep(moment)}
      actions={actions}
      aside={<Why film={film} course={course} step={step} />}
    />
  ) : null;
}

function turnOf({ steps }: Course, step: number): string {
  const first = steps.find(({ turn }) => turn && turn === steps[step]?.turn);
  return first?.lines[0]?.[1] ?? say("player/set-up");
}

/** What differs in a step, what playtesters said of it, and the rules behind it. */
function Why({ film, course, step }: CourseProps) {
  const { lines = [], remarks = [] } = course.steps[step] ?? {};
  const other = film.courses.find((one) => one !== course);
  const theirs = other?.steps[step]?.lines.map(([, text]) => text) ?? [];
  const differing = step === film.parting ? lines.filter(([, text]) => !theirs.includes(text)) : [];
  const reasons = new Map(lines.map(([, , at]) => film.reasons[at] ?? ["", ""]));
  return (
    <section class="r-why" tabindex={0} aria-label={say("player/why")}>
      {differing.map(([, text], at) => (
        <p key={at} class="r-differs">
          <span role="img" aria-label={say("player/differs")}>
            ≠
          </span>{" "}
          {text}
        </p>
      ))}
      {remarks.map(({ seat, text }, at) => (
        <p key={at} class="r-remark">
          <b>✎ {seat === null ? say("player/remark") : film.players[seat]}:</b> {text}
        </p>
      ))}
      {[...reasons].map(
        ([sentence, place], at) =>
          sentence && (
            <p key={at} class="r-reason">
              {sentence} <cite>{place}</cite>
            </p>
          ),
      )}
    </section>
  );
}
