// One trace in the studio: its text, its film, and what can be done with them.

import { useEffect, useRef, useState } from "preact/hooks";
import { here } from "../address";
import { ask } from "../connection";
import { useAnswer } from "../desk/asking";
import { addressOf, Blocks, useAttempt, Ways } from "../errands/blocks";
import { say } from "../words";
import { PlayOn, Rejudge } from "./dialogs";
import { stepIn, useAddress } from "./place";
import { Player } from "./player";
import { forget, isText, keepText, store, textOf } from "./texts";
import { linkTo, pageOf, useShot, type Viewing, viewIn } from "./viewing";

const TYPING_PAUSE_MS = 700;
const THE_END = Number.MAX_SAFE_INTEGER;

export function Viewer({ path: [first = ""] }: { path: string[] }) {
  const [id, setId] = useState(first);
  const [step, setStep] = useState(() => stepIn(here()[2]));
  const [view, setView] = useState(() => viewIn(here()[3]));
  const kept = isText(id) ? (textOf(id) ?? { name: say("replay/new-name"), text: "" }) : null;
  const name = kept?.name ?? id;
  const [typed, setTyped] = useState(kept?.text ?? null);
  const [text, setText] = useState(typed);
  const [showsText, showText] = useState(typed === "" || id in localStorage);
  const [dialog, setDialog] = useState<"rejudge" | { inputs: number; of: Viewing } | null>(null);
  const [isUnkept, setUnkept] = useState(false);
  const { attempt, alert, isBusy: isSaving } = useAttempt();
  const area = useRef<HTMLTextAreaElement>(null);
  const viewing = { name, text, ...view };
  const { shot, of, isBusy, ...trouble } = useShot(text?.trim() === "" ? null : viewing);
  // What was made for another viewer may hold secrets, so it does not stay on the screen.
  const isShown = of?.viewer === view.viewer;
  const failure = trouble.failedFor?.viewer === view.viewer ? trouble.failure : undefined;
  const isOpen = showsText && view.viewer === null;
  const file = useAnswer<string>("replay/text", isOpen && typed === null ? { name } : null);
  useAddress(linkTo(id, step, view));
  useEffect(() => {
    if (typed === text) return;
    const timer = setTimeout(() => {
      setText(typed);
      setStep(THE_END);
    }, TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  useEffect(() => {
    if (typed === "") area.current?.focus();
  }, []);

  /** A file is never changed here: typing makes a copy. */
  const type = (now: string) => {
    const own = isText(id) ? id : keepText({ name, text: now });
    setUnkept(!store(own, { name, text: now }));
    setId(own);
    setTyped(now);
  };
  const save = async () => {
    const saved = await ask<string>("replay/save", { name, text: typed });
    forget(id);
    location.replace(linkTo(saved, step, view));
  };
  const download = async (shown: Viewing) => {
    const page = await pageOf(shown);
    Object.assign(document.createElement("a"), {
      href: addressOf(page),
      download: page.name,
    }).click();
  };
  const toPlace = (cited: string, line: number) =>
    cited === name && isOpen ? () => selectLine(area.current, line) : null;

  const problems = failure ?? (shot && isShown ? shot.slips : []);
  const hasChanges = linkTo("", 0, { ...view, viewer: null }) !== linkTo("", 0);
  const textButton = view.viewer === null && (
    <button type="button" aria-expanded={isOpen} onClick={() => showText(!showsText)}>
      {say("replay/text")}
    </button>
  );
  const tools = shot && of && (
    <div class="r-tools">
      <fieldset class="r-viewers" aria-label={say("replay/view")}>
        <span aria-hidden="true">{say("replay/view")}</span>
        {[null, ...shot.film.players].map((viewer) => (
          <button
            key={viewer}
            type="button"
            aria-pressed={viewer === view.viewer}
            onClick={() => setView({ ...view, viewer })}
          >
            {viewer ?? say("replay/everything")}
          </button>
        ))}
      </fieldset>
      <button type="button" onClick={() => setDialog("rejudge")}>
        {say("replay/rejudge")}
      </button>
      {textButton}
      <button type="button" aria-busy={isSaving} onClick={() => attempt(() => download(of))}>
        {say("replay/download")}
      </button>
    </div>
  );
  const playOn = (course: number, at: number) => {
    if (!shot || !of) return null;
    const isPlayed = !course && shot.film.courses.length > 1;
    const from = { ...of, changes: isPlayed ? viewIn().changes : of.changes };
    return (
      <button
        type="button"
        class="r-play-on"
        aria-label={say("replay/play-on")}
        onClick={() => setDialog({ inputs: shot.inputs[course]?.[at] ?? 0, of: from })}
      >
        {say("replay/go-on")}
      </button>
    );
  };
  const report = (
    <div class="r-problems" role="status" tabindex={problems[0] ? 0 : undefined}>
      {problems[0] && <Blocks blocks={problems} />}
      {problems[0] && !isOpen && (
        <p class="e-actions">
          {(failure || !shot) && textButton}
          {failure && (hasChanges || view.viewer !== null) && (
            <button type="button" onClick={() => setView(viewIn())}>
              {say("replay/as-played")}
            </button>
          )}
        </p>
      )}
    </div>
  );
  return (
    <Ways.Provider value={{ toPlace }}>
      <div class="r-viewer" aria-busy={isBusy || typed !== text}>
        {isOpen && (
          <section class="r-text" aria-label={say("replay/text")}>
            <header>
              <b>{name}</b>
              {typed !== null && (
                <button type="button" onClick={() => attempt(save)}>
                  {say("replay/save")}
                </button>
              )}
            </header>
            <textarea
              ref={area}
              aria-label={say("replay/text")}
              placeholder={say("replay/sample")}
              spellcheck={false}
              autocapitalize="off"
              wrap="off"
              readOnly={typed === null && file.answer === undefined}
              value={typed ?? file.answer ?? ""}
              onInput={(event) => type(event.currentTarget.value)}
            />
            {isUnkept && <p class="e-refusal">{say("replay/unkept")}</p>}
            {typed === null && (
              <p class="e-note">{file.refusal?.message ?? say("replay/a-copy")}</p>
            )}
            {report}
          </section>
        )}
        <div class="r-stage">
          {alert}
          {!isOpen && report}
          {(isBusy || isSaving) && <progress aria-label={say("replay/following")} />}
          {shot && (
            <div class="r-film" data-veiled={!isShown}>
              <Player
                film={shot.film}
                {...{ step, tools }}
                onStep={setStep}
                actions={playOn}
                notes={shot.odds}
              />
            </div>
          )}
          {!shot && (isBusy || !failure) && (
            <p class="r-empty">{say(isBusy ? "replay/following" : "replay/empty")}</p>
          )}
        </div>
      </div>
      {dialog === "rejudge" && (
        <Rejudge
          viewing={viewing}
          onClose={() => setDialog(null)}
          onChoose={(changes) => {
            setView({ ...view, changes });
            setStep(null);
            setDialog(null);
          }}
        />
      )}
      {dialog && dialog !== "rejudge" && shot && (
        <PlayOn
          film={shot.film}
          viewing={dialog.of}
          inputs={dialog.inputs}
          onClose={() => setDialog(null)}
        />
      )}
    </Ways.Provider>
  );
}

function selectLine(area: HTMLTextAreaElement | null, line: number): void {
  if (!area) return;
  const lines = area.value.split("\n");
  const start = lines.slice(0, line - 1).reduce((sum, one) => sum + one.length + 1, 0);
  area.focus();
  area.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
  area.scrollTop = (area.scrollHeight * line) / lines.length - area.clientHeight / 2;
}
