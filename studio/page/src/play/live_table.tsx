// A table that the server keeps: shows what it sends, and sends it the touches.

import { useEffect, useState } from "preact/hooks";
import { link } from "../address";
import { ask, on, type Refusal } from "../connection";
import { type Prompt, patched, type Scene } from "../table/scene";
import { Table } from "../table/table";
import { say } from "../words";
import { Invitations } from "./invitations";
import { LanguageSwitch } from "./language";
import { type Draft, type Remark, RemarkForm, Remarks, storedDraft } from "./remarks";

type State = {
  at: string;
  title: string;
  players: string[];
  seat: number | null;
  scene?: Scene;
  prompt: Prompt | null;
  curtain: number | null;
  hint: boolean;
  undo: boolean;
  move: number;
  remarks: Remark[];
  trouble: string | null;
  /** These two only at the desk. */
  phones?: number[];
  file?: string;
  /** On a phone: its key to the next game. */
  next?: string;
};
type Change = { id: string; whole?: State; patch?: Parameters<typeof patched>[1] };

function useTable(id: string, onRefusal: (why?: Refusal) => void) {
  const [state, setState] = useState<State>();
  const [isOnline, setOnline] = useState(true);
  useEffect(() => {
    const watch = () =>
      ask("table/watch", { id }).then(() => {
        setOnline(true);
        onRefusal();
      }, onRefusal);
    const stops = [
      on("table", ({ id: its, whole, patch }: Change) => {
        if (its === id) setState((old) => whole ?? (old && patch ? patched(old, patch) : old));
      }),
      on("open", watch),
      on("closed", () => setOnline(false)),
    ];
    watch();
    return () => {
      for (const stop of stops) stop();
      ask("table/unwatch", { id }).catch(() => {});
    };
  }, []);
  return { state, isOnline };
}

type Props = {
  id: string;
  onChange?: (at: string) => void;
  /** With it, a game that is over offers another one. */
  onAgain?: (id: string) => void;
};

/** Fills its parent, which must have a height. */
export function LiveTable(props: Props) {
  return <Watched key={props.id} {...props} />;
}

function Watched({ id, onChange, onAgain }: Props) {
  const [refusal, setRefusal] = useState("");
  const refuse = (why?: Refusal) => setRefusal(why?.message ?? "");
  const { state, isOnline } = useTable(id, refuse);
  const [hint, setHint] = useState<{ at: string; prompt?: Prompt }>();
  const [draft, setDraft] = useState<Draft>();
  const [inviting, setInviting] = useState(false);
  const at = state?.at ?? "";
  useEffect(() => {
    setRefusal("");
    if (at) onChange?.(at);
  }, [at]);

  const tell = (what: string) => ask(`table/${what}`, { id, at }).catch(refuse);
  const retry = () => ask("table/retry", { id }).catch(refuse);
  const notice = !isOnline ? say("play/offline") : refusal;
  const notices = (
    <div class="notices" role="alert">
      {notice && <p>{notice}</p>}
      {state?.trouble && (
        <div class="trouble">
          <pre>{state.trouble}</pre>
          {state.file && (
            <button type="button" onClick={retry}>
              {say("play/retry")}
            </button>
          )}
        </div>
      )}
    </div>
  );
  if (!state?.scene) return <div class="live">{notices}</div>;

  const { players, phones, curtain, scene } = state;
  const owner = `${id} ${state.seat}`;
  const remarkOn = (move: number, about: string) =>
    setDraft({ move, about, text: storedDraft(owner)?.text ?? "" });
  const remark = () => {
    const last = Object.values(scene.told)
      .filter(({ kind }) => kind === "input")
      .at(-1);
    const stored = storedDraft(owner);
    if (stored) setDraft(stored);
    else remarkOn(last?.moment ?? state.move, last?.text ?? "");
  };
  const advise = () => {
    setHint({ at });
    ask<Prompt>("table/hint", { id, at }).then(
      (prompt) => setHint({ at, prompt }),
      (why) => {
        setHint(undefined);
        refuse(why);
      },
    );
  };
  const touch = (picks: string[]) =>
    ask<Prompt | null>("table/touch", { id, at, picks }).catch((why) => {
      refuse(why);
      return state.prompt;
    });
  const again = () =>
    ask<{ id: string }>("table/again", { id }).then((next) => onAgain?.(next.id), refuse);
  const joinNext = () => location.assign(`?${new URLSearchParams({ key: state.next ?? "" })}`);
  const hinted = hint?.at === at && state.hint ? hint : undefined;

  const actions = (
    <>
      {curtain !== null && !phones?.includes(curtain) && (
        <button type="button" class="primary unveil" onClick={() => tell("unveil")}>
          {say("play/unveil", { player: players[curtain] ?? "" })}
        </button>
      )}
      {state.hint && (
        <button type="button" disabled={hinted && !hinted.prompt} onClick={advise}>
          {say("play/hint")}
        </button>
      )}
      {state.undo && (
        <button type="button" onClick={() => tell("undo")}>
          {say("play/undo")}
        </button>
      )}
      {scene.result && onAgain && (
        <button type="button" class="primary again" onClick={again}>
          {say("play/again")}
        </button>
      )}
      {state.next && (
        <button type="button" class="primary next" onClick={joinNext}>
          {say("play/next")}
        </button>
      )}
    </>
  );
  return (
    <div class="live" data-at={at}>
      <header>
        <h2>{state.title}</h2>
        {state.file && (
          <a class="saved" href={link("replay", state.file)}>
            {say("play/saved", { file: state.file })}
          </a>
        )}
        <button type="button" onClick={remark}>
          {say(storedDraft(owner) ? "play/remark-begun" : "play/remark")}
        </button>
        {phones ? (
          <button type="button" onClick={() => setInviting(true)}>
            {say("play/invite")}
          </button>
        ) : (
          <LanguageSwitch />
        )}
      </header>
      {notices}
      <div class="live-table">
        <Table
          scene={scene}
          prompt={hinted?.prompt ?? state.prompt}
          onTouch={touch}
          actions={actions}
          aside={<Remarks remarks={state.remarks} players={players} told={scene.told} />}
          onSentence={({ moment, text }) => remarkOn(moment, text)}
        />
      </div>
      {draft && (
        <RemarkForm id={id} owner={owner} first={draft} onClose={() => setDraft(undefined)} />
      )}
      {inviting && phones && (
        <Invitations id={id} players={players} phones={phones} onClose={() => setInviting(false)} />
      )}
    </div>
  );
}
