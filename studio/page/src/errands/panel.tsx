// The errands of one game: each with its form, its progress and its result.

import "./panel.css";
import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { ask, on } from "../connection";
import { useAnswer, useVisit } from "../desk/asking";
import { saveAll } from "../desk/open_file";
import { keepText } from "../replay/texts";
import { linkTo, viewingOf } from "../replay/viewing";
import type { Rules } from "../rules";
import { say } from "../words";
import { type Block, Blocks, signOf, useAttempt, Ways } from "./blocks";
import { ERRANDS, type ErrandOffer } from "./forms";

type Props = {
  rules: Rules;
  /** Changes whenever a file of the game does. */
  stamp?: string;
  onOpen: (table: string) => void;
  onPlace: (file: string, line: number) => void;
};

type Errand = {
  game: string;
  kind: string;
  state: "running" | "done" | "failed" | "cancelled";
  /** Of the rules that it began with. */
  version: string;
  progress: { label: string; share: number | null } | null;
  result: Block[] | null;
  failure: Block[] | null;
};

function useErrands(game: string): Record<string, Errand> {
  const [errands, setErrands] = useState<Record<string, Errand>>({});
  useEffect(() => {
    setErrands({});
    const stop = on<Errand>("errand", (news) => {
      if (news.game === game)
        setErrands((old) => ({ ...old, [news.kind]: { ...old[news.kind], ...news } }));
    });
    ask("errands/watch", { game }).catch(() => {});
    return stop;
  }, [game, useVisit()]);
  return errands;
}

export function Errands({ rules, stamp, onOpen, onPlace }: Props) {
  const errands = useErrands(rules.game);
  const { answer, refusal } = useAnswer<ErrandOffer>(
    "errands/offer",
    { rules },
    stamp,
    errands.kit?.state,
  );
  const name = `${rules.game
    .split("/")
    .at(-1)
    ?.replace(/\.rules$/, "")}.trace`;
  const ways = {
    toPlace: (file: string, line: number) => () => onPlace(file, line),
    toTable: async (text: string) => {
      const position = { viewing: viewingOf(name, text), inputs: null, seats: null };
      onOpen((await ask<{ id: string }>("replay/play-on", position)).id);
    },
    toReplay: (text: string) =>
      location.assign(linkTo(keepText({ name, text }), Number.MAX_SAFE_INTEGER)),
  };
  return (
    <Ways.Provider value={ways}>
      <div class="e-panel">
        {refusal && (
          <p role="status" class="e-broken">
            {say("errands/broken")} {refusal.message}
          </p>
        )}
        {Object.entries(ERRANDS).map(([kind, { Fields }]) => {
          const errand = errands[kind];
          const isOld = !!errand && (!!refusal || (!!answer && errand.version !== answer.version));
          return (
            <Card key={rules.game + kind} {...{ kind, rules, errand, isOld }} isReady={!!answer}>
              {Fields && answer && <Fields offer={answer} rules={rules} />}
            </Card>
          );
        })}
      </div>
    </Ways.Provider>
  );
}

type CardProps = {
  kind: string;
  rules: Rules;
  errand?: Errand;
  isOld: boolean;
  isReady: boolean;
  children: ComponentChildren;
};

function Card({ kind, rules, errand, isOld, isReady, children }: CardProps) {
  const [isOpen, setOpen] = useState(false);
  const { attempt, alert } = useAttempt();
  const { icon, asks, order } = ERRANDS[kind] ?? {};
  const [title, isRunning] = [say(`errands/${kind}`), errand?.state === "running"];
  const onlyOpens = asks && !isOpen && !errand;
  const action = say(
    `errands/${isRunning ? "cancel" : onlyOpens ? "choose" : errand ? "again" : "start"}`,
  );
  const act = (form: HTMLFormElement) => {
    setOpen(true);
    if (isRunning) attempt(() => ask("errands/cancel", { game: rules.game, kind }));
    else if (!onlyOpens && form.reportValidity())
      attempt(async () => {
        await saveAll();
        await ask("errands/start", { kind, rules, order: order?.(new FormData(form)) });
      });
  };
  return (
    <section class="e-card" data-errand={kind} data-state={errand?.state} aria-label={title}>
      <form
        noValidate
        onSubmit={(event) => {
          event.preventDefault();
          act(event.currentTarget);
        }}
      >
        <header>
          <h3>
            <button type="button" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
              <svg viewBox="0 0 24 24" aria-hidden="true">
                <path d={icon} />
              </svg>
              <span>
                {title} <small>{say(`errands/${kind}-about`)}</small>
              </span>
            </button>
          </h3>
          <button
            type={isRunning ? "button" : "submit"}
            class={isRunning || errand || !isOpen ? "" : "primary"}
            disabled={!isReady && !isRunning}
            aria-label={`${title}: ${action}`}
            onClick={(event) => isRunning && act(event.currentTarget.form as HTMLFormElement)}
          >
            {action}
          </button>
        </header>
        <div class="e-fields" hidden={!isOpen}>
          {children}
          {alert}
        </div>
      </form>
      <Status errand={errand} isOld={isOld} isOpen={isOpen} />
      {isOpen && (errand?.result || errand?.failure) && (
        <div class="e-result">
          <Blocks blocks={[...(errand.failure ?? []), ...(errand.result ?? [])]} />
        </div>
      )}
    </section>
  );
}

/** A screen reader hears each part of the work and the verdict, but not the bar. */
function Status({ errand, isOld, isOpen }: { errand?: Errand; isOld: boolean; isOpen: boolean }) {
  const { state, progress, result } = errand ?? {};
  const verdict = result?.find((block) => block?.kind === "verdict");
  const label = progress?.label ?? say("errands/beginning");
  const share = progress?.share ?? undefined;
  const isOver = state === "done" || state === "failed";
  const good = state === "done" && verdict ? verdict.good : false;
  return (
    <div class="e-status">
      <div role="status">
        {state === "running" && <p>{label} …</p>}
        {state === "cancelled" && <p>{say("errands/cancelled")}</p>}
        {isOver && (
          <p class={isOpen ? "e-unseen" : ""} data-good={String(good)}>
            <span aria-hidden="true">{signOf(good)}</span>{" "}
            {state === "done" ? verdict?.text.replace(/\.[^.]*:$|:$/, ".") : say("errands/failed")}
          </p>
        )}
      </div>
      {state === "running" && (
        <progress key={share === undefined} aria-label={label} value={share} />
      )}
      {isOld && state !== "cancelled" && <p class="e-old">{say("errands/old")}</p>}
    </div>
  );
}
