// The one drawing of a game. It fills its parent, and needs no connection.

import "./table.css";
import "./items.css";
import "./cells.css";
import "./marks.css";
import "./dock.css";
import "./fitting.css";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { say } from "../words";
import { BoardView } from "./board";
import { Spread } from "./cells";
import { Choices, Question } from "./choices";
import { useFitting } from "./fitting";
import { Key } from "./key";
import { useMotion } from "./motion";
import { Middle, Rows, Seat } from "./panels";
import type { Item, Prompt, Scene, Sentence } from "./scene";
import { Icon } from "./shapes";
import { Sheet } from "./sheet";
import { Story } from "./story";
import { focusChoice, onKey, TouchContext } from "./touching";

export interface TableProps {
  scene: Scene;
  prompt?: Prompt | null;
  /** Gives what to ask next, or null once the move is made. */
  onTouch?: (picks: string[]) => Promise<Prompt | null | undefined>;
  onSentence?: (sentence: Sentence) => void;
  /** In place of who is waited for. */
  status?: ComponentChildren;
  /** Beside the choices. */
  actions?: ComponentChildren;
  /** Above the narration. */
  aside?: ComponentChildren;
}

/** The prompt as far as it is answered. A touch is ignored while another is on its way. */
function useAnswering({ scene, prompt: first = null, onTouch }: TableProps) {
  const [step, setStep] = useState<{ scene: Scene; first: Prompt; now: Prompt } | null>(null);
  const [busy, setBusy] = useState(false);
  const prompt = step && step.first === first && step.scene === scene ? step.now : first;
  async function send(picks: string[]): Promise<void> {
    if (busy || !first || !prompt || !onTouch) return;
    setBusy(true);
    try {
      const now = await onTouch(picks);
      setStep(now ? { scene, first, now: { ...now, hint: first.hint } } : null);
    } catch (problem) {
      const refusal = (problem as Error).message || say("table/unsent");
      setStep({ scene, first, now: { ...prompt, refusal } });
    } finally {
      setBusy(false);
    }
  }
  return { prompt, send, busy };
}

function headline({ result, panels }: Scene): string {
  const names = (result?.winners ?? []).map((seat) => panels[seat]?.name ?? "");
  if (!names.length) return say("table/over");
  const facts = {
    names: new Intl.ListFormat(document.documentElement.lang || undefined).format(names),
  };
  return names.length > 1 ? say("table/win", facts) : say("table/wins", facts);
}

function Result({ scene }: { scene: Scene }) {
  const { winners = [], text, rule } = scene.result ?? {};
  return (
    <div class="t-result" data-won={winners.length > 0}>
      {winners.map((seat) => (
        <Icon key={seat} shapes={scene.panels[seat]?.token} size={60} />
      ))}
      <div>
        <h2>{headline(scene)}</h2>
        <p>{text}</p>
        {rule && <p class="t-rule">{rule}</p>}
      </div>
    </div>
  );
}

/** What a screen reader says unasked, beside the narration. */
function announced(scene: Scene, prompt: Prompt | null, player = ""): string {
  if (!prompt) return scene.result ? `${headline(scene)}. ${scene.result.text}` : "";
  const { refusal, hint, chosen, title, how } = prompt;
  const sofar = chosen && say("table/chosen", { chosen });
  return refusal ?? [player, title, sofar, hint?.text ?? how].filter(Boolean).join(", ");
}

export function Table(props: TableProps) {
  const { scene, status, actions, aside, onSentence } = props;
  const { prompt, send, busy } = useAnswering(props);
  const root = useRef<HTMLDivElement>(null);
  const byKeys = useRef(false);
  const lastTouchedAs = useRef(scene.seat);
  const [enlarged, enlarge] = useState(false);
  const [sheet, setSheet] = useState<{ title: string; cards?: Item[] }>();
  useFitting(root, scene, prompt);
  useMotion(root, scene);
  useLayoutEffect(() => setSheet(undefined), [scene.seat]);
  useLayoutEffect(() => {
    if (!root.current || !prompt || prompt.refusal) return;
    root.current
      .querySelector(".t-cloth .t-item[data-marked]")
      ?.scrollIntoView({ block: "nearest" });
    const focused = document.activeElement;
    const isHere = focused === document.body || root.current.contains(focused);
    if (byKeys.current && isHere) focusChoice(root.current);
  }, [prompt]);
  useLayoutEffect(() => {
    const find = (what: string) => root.current?.querySelector(`.t-boards ${what}`);
    const focus = enlarged && (find("[data-marked]") ?? find("[data-mark]") ?? find(".t-piece"));
    if (focus) focus.scrollIntoView({ block: "center", inline: "center" });
  }, [enlarged]);

  const own = scene.seat ?? prompt?.seat ?? null;
  const hand = own === null ? [] : (scene.panels[own]?.rows.filter((row) => row.hand) ?? []);
  const held = hand.filter((row, at) => !at || row.cells.some((cell) => cell.items.length));
  const nameOf = (seat?: number | null) => (seat == null ? undefined : scene.panels[seat]?.name);
  const awaited = nameOf(scene.waiting ?? scene.active);
  const asked = nameOf(prompt?.seat ?? scene.active);
  const inspect = (title: string, cards?: Item[]) => setSheet({ title, cards });
  // A large board is drawn again only for another scene or prompt.
  const latest = useRef(send);
  latest.current = send;
  const touching = useMemo(() => {
    const touch = (thing: string) => prompt && latest.current([...prompt.picks, thing]);
    return { prompt, touch, inspect };
  }, [prompt]);
  const board = useMemo(
    () => scene.board && <BoardView board={scene.board} scene={scene} />,
    [scene],
  );
  return (
    <TouchContext.Provider value={touching}>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: the keys are those of the things in it */}
      <div
        ref={root}
        class="t-frame"
        data-busy={busy}
        onKeyDown={(event) => {
          byKeys.current = true;
          if (event.key === "Escape" && prompt?.picks.length) send(prompt.picks.slice(0, -1));
          else onKey(event);
        }}
        onClickCapture={(event) => {
          // A double tap that lifts the curtain must not play the card that appears under it.
          const isNewSeat = scene.seat !== null && lastTouchedAs.current !== scene.seat;
          if (event.detail > 1 && isNewSeat) event.stopPropagation();
          lastTouchedAs.current = scene.seat;
        }}
        onPointerDown={() => {
          byKeys.current = false;
        }}
      >
        <div class={scene.board ? "t-table t-with-board" : "t-table t-without-board"}>
          <div class="t-cloth">
            <section class="t-seats" aria-label={say("table/players")}>
              {scene.panels.map(
                (panel) =>
                  panel.seat !== undefined && (
                    <Seat key={panel.seat} panel={panel} scene={scene} own={own} />
                  ),
              )}
            </section>
            <div class="t-felt">
              {scene.board && (
                <div class="t-boards" data-enlarged={enlarged}>
                  {board}
                </div>
              )}
              <Middle scene={scene} />
            </div>
          </div>
          <div class="t-dock">
            <section
              class="t-ask"
              aria-label={say("table/choices")}
              data-state={prompt ? "asking" : scene.result ? "over" : "waiting"}
            >
              {prompt && <Question prompt={prompt} player={asked} send={send} />}
              {prompt && <Choices prompt={prompt} send={send} />}
              {!prompt && scene.result && <Result scene={scene} />}
              {!prompt && !scene.result && (
                <p class="t-question">
                  {status ?? (awaited ? say("table/waiting", { name: awaited }) : scene.title)}
                </p>
              )}
              <span class="t-actions">
                {actions}
                {scene.board && (
                  <button
                    type="button"
                    class="t-tool t-zoom"
                    aria-label={say("table/zoom")}
                    aria-expanded={enlarged}
                    onClick={() => enlarge(!enlarged)}
                  />
                )}
                <button
                  type="button"
                  class="t-tool t-help"
                  title={say("table/key")}
                  aria-label={say("table/key")}
                  onClick={() => inspect(say("table/key"))}
                >
                  ?
                </button>
              </span>
            </section>
            {held.length > 0 && (
              <section class="t-hand" aria-label={say("table/your-hand")}>
                <Rows rows={held} />
              </section>
            )}
          </div>
          <div class="t-side">
            {aside}
            <Story told={scene.told} onSentence={onSentence} />
          </div>
        </div>
        <p class="t-spoken" role="status">
          {busy ? "" : announced(scene, prompt, asked)}
        </p>
        {sheet && (
          <Sheet title={sheet.title} onClose={() => setSheet(undefined)}>
            {sheet.cards ? <Spread items={sheet.cards} /> : <Key scene={scene} prompt={prompt} />}
          </Sheet>
        )}
      </div>
    </TouchContext.Provider>
  );
}
