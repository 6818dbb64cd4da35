// The studio's page: says hello to the hub, and shows what the address asks for.

import "./theme.css";
import { type ComponentType, render } from "preact";
import { here } from "./address";
import { ask, connect, on } from "./connection";
import { Visit } from "./desk/asking";
import { Desk } from "./desk/desk";
import { Gallery } from "./desk/gallery";
import { Frame } from "./frame";
import { NewScreen, TableScreen } from "./play/screens";
import { ReplayScreen } from "./replay/screen";
import { speak, type Wordings } from "./words";

/** By the first part of the address's fragment. Each is given the other parts. */
const screens: Record<string, ComponentType<{ path: string[] }>> = {
  desk: Desk,
  new: NewScreen,
  table: TableScreen,
  replay: ReplayScreen,
};
let visit = 0;

function show(): void {
  const [name = "", ...path] = here();
  const Screen = screens[name] ?? Gallery;
  render(
    <Visit.Provider value={visit}>
      <Frame screen={name} path={path}>
        <Screen path={path} />
      </Frame>
    </Visit.Provider>,
    document.body,
  );
}

on("open", async () => {
  const key = new URLSearchParams(location.search).get("key") ?? "";
  const { language, wordings } = await ask<{ language: string; wordings: Wordings }>("hello", {
    key,
  });
  speak(language, wordings);
  visit++;
  show();
});
addEventListener("hashchange", show);
connect();
