// The narration, with the last move in view.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { say } from "../words";
import type { Scene, Sentence } from "./scene";

interface Props {
  told: Scene["told"];
  onSentence?: (sentence: Sentence) => void;
}

export function Story({ told, onSentence }: Props) {
  const log = useRef<HTMLDivElement>(null);
  const [whole, showWhole] = useState(false);
  const sentences = Object.entries(told);
  const lastMove = sentences.filter(([, one]) => one.kind === "input").at(-1)?.[0] ?? Infinity;
  useLayoutEffect(() => {
    const element = log.current;
    if (!element) return;
    const move = element.querySelector<HTMLElement>("[data-last=true]");
    const toEnd = () =>
      element.scrollTo(0, move ? move.offsetTop - element.offsetTop : element.scrollHeight);
    const watcher = new ResizeObserver(toEnd);
    watcher.observe(element);
    toEnd();
    return () => watcher.disconnect();
  }, [told]);
  return (
    <section class="t-story" data-whole={whole}>
      <div ref={log} role="log" tabindex={0} aria-label={say("table/story")}>
        {sentences.map(([number, one]) => (
          <p key={number} data-kind={one.kind} data-last={+number >= +lastMove} title={one.rule}>
            {onSentence ? (
              <button type="button" tabindex={-1} onClick={() => onSentence(one)}>
                {one.text}
              </button>
            ) : (
              one.text
            )}
          </p>
        ))}
      </div>
      <button
        type="button"
        class="t-tool"
        aria-label={say("table/whole-story")}
        aria-expanded={whole}
        onClick={() => showWhole(!whole)}
      >
        {whole ? "▾" : "▴"}
      </button>
    </section>
  );
}
