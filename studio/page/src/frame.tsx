// What is round every screen of the desk: the name, the navigation and the state of the line.

import "./frame.css";
import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { link } from "./address";
import { on } from "./connection";
import { LanguageSwitch } from "./play/language";
import { say } from "./words";

let lastDesk: string | undefined;

type Props = { screen: string; path: string[]; children: ComponentChildren };

export function Frame({ screen, path, children }: Props) {
  const [lost, setLost] = useState(false);
  useEffect(() => on("closed", () => setLost(true)), []);
  useEffect(() => on("open", () => setLost(false)), []);
  if (screen === "desk") lastDesk = path.join("/");
  const item = (name: string, words: string, ...rest: string[]) => (
    <a href={link(name, ...rest)} aria-current={name === screen ? "page" : undefined}>
      {words}
    </a>
  );
  return (
    <div class="frame">
      <header class="frame-bar">
        <a class="frame-name" href={link()}>
          <svg viewBox="0 0 24 24" aria-hidden="true">
            <rect x="2" y="2" width="20" height="20" rx="5" />
            <path d="M7.5 7.5h0M12 12h0M16.5 16.5h0" />
          </svg>
          <span>ruleplay</span>
        </a>
        <nav>
          {item("", say("frame/games"))}
          {lastDesk && item("desk", say("frame/desk"), lastDesk)}
          {item("replay", say("frame/replay"))}
        </nav>
        <p role="status" class="frame-lost">
          {lost && say("frame/lost")}
        </p>
        <LanguageSwitch />
      </header>
      <main class="frame-screen">{children}</main>
    </div>
  );
}
