// The one drawing of a game. It fills its parent, and needs no connection.

import "./table.css";
import "./items.css";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { say } from "../words";
import { BoardView } from "./board";
import { Choices } from "./choices";
import { Key } from "./key";
import { useMotion } from "./motion";
import { Dice, Rows, Seat } from "./panels";
import type { Prompt, Scene, Sentence } from "./scene";
import { Story } from "./story";
import { focusChoice, onKey, TouchContext } from "./touching";

export interface TableProps {
  scene: Scene;
  prompt?: Prompt | null;
  /** Gives what to ask next, or null once the move is made. */
  onTouch?: (picks: string[]) => Promise<Prompt | null | undefined>;
  onSentence?: (sentence: Sentence) => void;
  /** Beside the choices. */
  actions?: ComponentChildren;
  /** Above the narration. */
  aside?: ComponentChildren;
}

/** The prompt as far as it is answered. A touch is ignored while another is on its way. */
function useAnswering({ prompt: first = null, onTouch }: TableProps) {
  const [step, setStep] = useState<{ first: Prompt; now: Prompt } | null>(null);
  const [busy, setBusy] = useState(false);
  const prompt = step && step.first === first ? step.now : first;
  async function send(picks: string[]): Promise<void> {
    if (busy || !first || !prompt || !onTouch) return;
    setBusy(true);
    try {
      const now = await onTouch(picks);
      setStep(now ? { first, now } : null);
    } catch (problem) {
      const refusal = (problem as Error).message || say("table/unsent");
      setStep({ first, now: { ...prompt, refusal } });
    } finally {
      setBusy(false);
    }
  }
  return { prompt, send, busy };
}

function Result({ scene }: { scene: Scene }) {
  const { winners = [], text, rule } = scene.result ?? {};
  const names = new Intl.ListFormat(document.documentElement.lang || undefined).format(
    winners.map((seat) => scene.panels[seat]?.name ?? ""),
  );
  const key = winners.length > 1 ? "table/win" : winners.length ? "table/wins" : "table/over";
  return (
    <div class="t-result" role="alert">
      <h2>
        {winners.length > 0 && <span aria-hidden="true">★ </span>}
        {say(key, { names })}
      </h2>
      <p title={rule}>{text}</p>
    </div>
  );
}

export function Table(props: TableProps) {
  const { scene, actions, aside, onSentence } = props;
  const { prompt, send, busy } = useAnswering(props);
  const root = useRef<HTMLDivElement>(null);
  const byKeys = useRef(false);
  const [enlarged, enlarge] = useState(false);
  useMotion(root, scene);
  useLayoutEffect(() => {
    if (!root.current || !prompt || prompt.refusal) return;
    const marked = [...root.current.querySelectorAll(".t-cloth .t-item[data-marked]")];
    for (const one of [marked.at(-1), marked[0]]) one?.scrollIntoView({ block: "nearest" });
    const focused = document.activeElement;
    const isHere = focused === document.body || root.current.contains(focused);
    if (byKeys.current && isHere) focusChoice(root.current);
  }, [prompt]);

  const own = scene.seat ?? prompt?.seat ?? null;
  const hand = own === null ? [] : (scene.panels[own]?.rows.filter((row) => row.hand) ?? []);
  const held = hand.filter((row, at) => !at || row.cells.some((cell) => cell.items.length));
  const common = scene.panels.flatMap((panel) => (panel.seat === undefined ? panel.rows : []));
  const nameOf = (seat?: number | null) => (seat == null ? undefined : scene.panels[seat]?.name);
  const awaited = nameOf(scene.waiting ?? scene.active);
  const touch = (thing: string) => prompt && send([...prompt.picks, thing]);
  const tools = (
    <span class="t-actions">
      {actions}
      {scene.board && (
        <button
          type="button"
          class="t-tool t-zoom"
          aria-label={say("table/zoom")}
          aria-expanded={enlarged}
          onClick={() => enlarge(!enlarged)}
        >
          {enlarged ? "−" : "+"}
        </button>
      )}
      <Key scene={scene} prompt={prompt} />
    </span>
  );
  return (
    <TouchContext.Provider value={{ prompt, touch }}>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: the keys are those of the things in it */}
      <div
        ref={root}
        class="t-frame"
        aria-busy={busy}
        onKeyDown={(event) => {
          byKeys.current = true;
          if (event.key === "Escape" && prompt?.picks.length) send(prompt.picks.slice(0, -1));
          else onKey(event);
        }}
        onPointerDown={() => {
          byKeys.current = false;
        }}
      >
        <div class={scene.board ? "t-table t-with-board" : "t-table"}>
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
                  <BoardView board={scene.board} scene={scene} />
                </div>
              )}
              <div class="t-middle">
                {scene.dice.length > 0 && <Dice dice={scene.dice} />}
                {common.length > 0 && <Rows rows={common} />}
              </div>
            </div>
          </div>
          <div class="t-side">
            {aside}
            <Story told={scene.told} onSentence={onSentence} />
          </div>
          <div class="t-dock" data-asking={!!prompt}>
            {prompt ? (
              <Choices
                prompt={prompt}
                player={nameOf(prompt.seat ?? scene.active)}
                send={send}
                actions={tools}
              />
            ) : (
              <div class="t-question">
                {scene.result ? (
                  <Result scene={scene} />
                ) : (
                  <p>{awaited ? say("table/waiting", { name: awaited }) : scene.title}</p>
                )}
                {tools}
              </div>
            )}
            {held.length > 0 && (
              <section class="t-hand" aria-label={say("table/your-hand")}>
                <Rows rows={held} />
              </section>
            )}
          </div>
        </div>
      </div>
    </TouchContext.Provider>
  );
}
