// How a trace is looked at: by whom, under which rules, and where. The address holds all of it.

import { useEffect, useState } from "preact/hooks";
import { link } from "../address";
import { ask, on, type Refusal } from "../connection";
import { useVisit } from "../desk/asking";
import type { Block, FileBlock, Problem } from "../errands/blocks";
import type { Film } from "./film";

export type Changes = {
  rules: string | null;
  variant: string | null;
  house_rules: string[];
  options: Record<string, string>;
};
export type View = { viewer: string | null; changes: Changes };
/** Without a text it is a file of the folder. */
export type Viewing = View & { name: string; text: string | null };

export const UNCHANGED: Changes = { rules: null, variant: null, house_rules: [], options: {} };
const PLAIN: View = { viewer: null, changes: UNCHANGED };

export function viewingOf(name: string, text: string | null): Viewing {
  return { name, text, ...PLAIN };
}

export function linkTo(id: string, step: number | null = null, view = PLAIN): string {
  const written = JSON.stringify(view);
  const more = written === JSON.stringify(PLAIN) ? [] : [written];
  return link("replay", id, ...(step === null && !more[0] ? [] : [`${step ?? ""}`]), ...more);
}

export function viewIn(text = "{}"): View {
  try {
    const { viewer = null, changes } = JSON.parse(text);
    return { viewer, changes: { ...UNCHANGED, ...changes } };
  } catch {
    return PLAIN;
  }
}

export type Shot = {
  film: Film;
  /** For each course and step, how many have been made. */
  inputs: number[][];
  slips: Problem[];
  odds?: string[];
};
type News<Result> = { ticket: number; result?: Result; failure?: Block[] };

let tickets = 0;

/** Starts a job, which ends the one before. Gives the way to stop hearing of it. */
function make<Result>(kind: string, viewing: Viewing, hear: (news: News<Result>) => void) {
  const ticket = ++tickets;
  const stop = on<News<Result>>("replay", (news) => news.ticket === ticket && hear(news));
  let isWanted = true;
  ask("replay/make", { kind, ticket, viewing }).catch(({ message, code }: Refusal) => {
    if (isWanted && code !== "offline")
      hear({ ticket, failure: [{ kind: "verdict", text: message, good: false }] });
  });
  return () => {
    isWanted = false;
    stop();
  };
}

/** The last film stays, with what it was made of, until another has come. */
export function useShot(viewing: Viewing | null) {
  type State = { shot?: Shot; of?: Viewing; failure?: Block[]; failedFor?: View; isBusy: boolean };
  const [state, setState] = useState<State>({ isBusy: false });
  useEffect(() => {
    if (!viewing) return setState({ isBusy: false });
    setState((old) => ({ ...old, isBusy: true }));
    return make<Shot>("film", viewing, ({ result, failure }) =>
      setState((old) =>
        result
          ? { shot: result.film ? result : { ...old.shot, ...result }, of: viewing, isBusy: false }
          : { ...old, failure, failedFor: viewing, isBusy: false },
      ),
    );
  }, [JSON.stringify(viewing), useVisit()]);
  return state;
}

export function pageOf(viewing: Viewing): Promise<FileBlock> {
  return new Promise((resolve, reject) => {
    const stops = [
      on("closed", () => reject(new Error())),
      make<{ file: FileBlock }>("page", viewing, ({ result, failure }) => {
        for (const stop of stops) stop();
        if (result) resolve(result.file);
        else reject(new Error((failure as Problem[])[0]?.message));
      }),
    ];
  });
}
