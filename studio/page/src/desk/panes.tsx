// The desk's furniture: its tabs, and the divider between its two sides.

import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { say } from "../words";

/** As in desk.css. */
const narrow = matchMedia("(width < 900px)");
const STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };
const [LEAST, MOST] = [30, 70];

/** Whether there is room for only one side. */
export function useIsNarrow(): boolean {
  const [isNarrow, setNarrow] = useState(narrow.matches);
  useEffect(() => {
    const look = () => setNarrow(narrow.matches);
    narrow.addEventListener("change", look);
    return () => narrow.removeEventListener("change", look);
  }, []);
  return isNarrow;
}

type TabsProps = {
  tabs: { name: string; count?: number }[];
  chosen: string;
  onChoose: (name: string) => void;
};

export function Tabs({ tabs, chosen, onChoose }: TabsProps) {
  const step = (event: KeyboardEvent, at: number) => {
    const next = event.key in STEPS && tabs.at((at + (STEPS[event.key] ?? 0)) % tabs.length);
    if (!next) return;
    onChoose(next.name);
    document.getElementById(`tab-${next.name}`)?.focus();
  };
  return (
    <div class="desk-tabs" role="tablist">
      {tabs.map(({ name, count }, at) => (
        <button
          key={name}
          id={`tab-${name}`}
          type="button"
          role="tab"
          aria-selected={name === chosen}
          aria-controls={`panel-${name}`}
          tabindex={name === chosen ? 0 : -1}
          onClick={() => onChoose(name)}
          onKeyDown={(event) => step(event, at)}
        >
          {say(`desk/tab-${name}`)} {count ? <span>{count}</span> : null}
        </button>
      ))}
    </div>
  );
}

/** Sets its parent's `--tools`, which is the share of the width that lies to its left. */
export function Divider() {
  const line = useRef<HTMLHRElement>(null);
  const [share, setShare] = useState(Number(localStorage.getItem("divider") ?? 42));
  useLayoutEffect(() => line.current?.parentElement?.style.setProperty("--tools", `${share}%`));
  const move = (to: number) => {
    const within = Math.round(Math.min(MOST, Math.max(LEAST, to)));
    localStorage.setItem("divider", `${within}`);
    setShare(within);
  };
  return (
    <hr
      ref={line}
      class="desk-divider"
      tabindex={0}
      aria-label={say("desk/divider")}
      aria-orientation="vertical"
      aria-valuemin={LEAST}
      aria-valuemax={MOST}
      aria-valuenow={share}
      onKeyDown={({ key }) => move(share + 4 * (STEPS[key] ?? 0))}
      onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
      onPointerMove={({ currentTarget, pointerId, clientX }) =>
        currentTarget.hasPointerCapture(pointerId) && move((100 * clientX) / innerWidth)
      }
    />
  );
}
