// The buttons, the slider and the keys that move through a film.

import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { say } from "../words";
import { type Film, longest, turnStart } from "./film";

const ICONS = {
  first: "M5 5h2v14H5zM19 5v14L8 12z",
  back: "M15.5 4.5l2 2L12 12l5.5 5.5-2 2L8 12z",
  play: "M8 5v14l11-7z",
  pause: "M7 5h4v14H7zM13 5h4v14h-4z",
  forward: "M8.5 4.5l-2 2L12 12l-5.5 5.5 2 2L16 12z",
  last: "M17 5h2v14h-2zM5 5v14l11-7z",
};
const SPEEDS = [1, 3, 0.5];
const STEP_MS = 1400;

/** They are the film's whatever was touched last. Only typing and dialogs keep them. */
function useKeys(actions: Record<string, () => void>): void {
  useLayoutEffect(() => {
    const take = (event: KeyboardEvent) => {
      const action = actions[event.key];
      const isKept = (event.target as Element).closest?.("textarea, dialog");
      if (!action || isKept || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      event.stopPropagation();
      if (event.type === "keydown") action();
    };
    // A button is pressed when Space comes up again.
    const types = ["keydown", "keyup"] as const;
    for (const type of types) addEventListener(type, take, true);
    return () => {
      for (const type of types) removeEventListener(type, take, true);
    };
  });
}

type Props = { film: Film; step: number; onStep: (step: number) => void };

export function Controls({ film, step, onStep }: Props) {
  const steps = longest(film);
  const last = steps.length - 1;
  const [isPlaying, setPlaying] = useState(false);
  const [speed, setSpeed] = useState(1);
  useEffect(() => {
    if (!isPlaying) return;
    if (step === last) return setPlaying(false);
    const timer = setTimeout(() => onStep(step + 1), STEP_MS / speed);
    return () => clearTimeout(timer);
  }, [isPlaying, step, speed, last]);

  const jump = (wanted: number) => {
    setPlaying(false);
    onStep(Math.max(0, Math.min(last, wanted)));
  };
  const toggle = () => {
    if (!isPlaying) onStep(step === last ? 0 : step + 1);
    setPlaying(!isPlaying);
  };
  useKeys({
    Home: () => jump(0),
    ArrowLeft: () => jump(step - 1),
    " ": toggle,
    ArrowRight: () => jump(step + 1),
    End: () => jump(last),
    ArrowUp: () => jump(turnStart(steps, step, -1)),
    ArrowDown: () => jump(turnStart(steps, step, 1)),
  });

  const button = (name: keyof typeof ICONS, act: () => void, isOff = false) => (
    <button
      type="button"
      class={name === "play" || name === "pause" ? "primary" : ""}
      data-control={name}
      title={say(`player/${name}`)}
      aria-label={say(`player/${name}`)}
      aria-disabled={isOff}
      onClick={act}
    >
      <svg viewBox="0 0 24 24" aria-hidden="true">
        <path d={ICONS[name]} />
      </svg>
    </button>
  );
  const turn = steps[step]?.turn;
  const when = turn ? say("player/turn", { turn }) : say("player/set-up");
  const counted = say("player/step", { step, last });
  const mark = (at: number, sign: string) => (
    <i key={at + sign} style={{ left: `${(100 * at) / (last || 1)}%` }}>
      {sign}
    </i>
  );
  return (
    <nav class="r-controls" aria-label={say("player/controls")}>
      <span class="r-buttons">
        {button("first", () => jump(0), !step)}
        {button("back", () => jump(step - 1), !step)}
        {button(isPlaying ? "pause" : "play", toggle)}
        {button("forward", () => jump(step + 1), step === last)}
        {button("last", () => jump(last), step === last)}
      </span>
      <span class="r-timeline">
        <span aria-hidden="true">
          {film.courses[0]?.steps.map((one, at) => one.remarks && mark(at, "✎"))}
          {film.parting !== null && mark(film.parting, "≠")}
        </span>
        <input
          type="range"
          min={0}
          max={last}
          value={step}
          aria-label={say("player/slider")}
          aria-valuetext={`${when}, ${counted}`}
          onInput={(event) => jump(event.currentTarget.valueAsNumber)}
        />
      </span>
      <span class="r-counter">
        <b>{when}</b> <span>{counted}</span>
      </span>
      <button
        type="button"
        class="r-speed"
        title={say("player/speed", { speed })}
        aria-label={say("player/speed", { speed })}
        onClick={() => setSpeed(SPEEDS[SPEEDS.indexOf(speed) + 1] ?? 1)}
      >
        {speed === 0.5 ? "½" : speed}×
      </button>
    </nav>
  );
}
