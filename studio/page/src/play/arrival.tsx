// Shows the hub the key in the address, whenever the line opens.

import { render } from "preact";
import { ask, connect, on, Refusal } from "../connection";
import { say, speak, type Wordings } from "../words";
import { chosenLanguage } from "./language";
import { LiveTable } from "./live_table";
import "./play.css";

type Welcome = { language: string; wordings: Wordings; table?: string };

/** Calls `showDesk` for the desk's key. A seat's key gets its table and nothing else. */
export function arrive(showDesk: () => void): void {
  const key = new URLSearchParams(location.search).get("key") ?? "";
  on("open", async () => {
    const language = chosenLanguage(key);
    try {
      const welcome = await ask<Welcome>("hello", { key, language });
      speak(welcome.language, welcome.wordings);
      if (welcome.table) render(<Phone table={welcome.table} />, document.body);
      else showDesk();
    } catch (why) {
      if (!(why instanceof Refusal) || why.code === "offline") return;
      const words = await ask<Welcome>("words", { language });
      speak(words.language, words.wordings);
      render(<Shut />, document.body);
    }
  });
  connect();
}

function Phone({ table }: { table: string }) {
  return (
    <main class="phone">
      <LiveTable id={table} />
    </main>
  );
}

function Shut() {
  return (
    <main class="sheet">
      <h1>{say("play/shut")}</h1>
      <p>{say("play/shut-help")}</p>
    </main>
  );
}
