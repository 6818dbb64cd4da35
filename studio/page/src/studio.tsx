// The studio's page: shows what the address asks for.

import "./theme.css";
import { type ComponentType, render } from "preact";
import { here } from "./address";
import { Visit } from "./desk/asking";
import { Desk } from "./desk/desk";
import { Gallery } from "./desk/gallery";
import { Frame } from "./frame";
import { arrive } from "./play/arrival";
import { NewScreen, TableScreen } from "./play/screens";
import { ReplayScreen } from "./replay/screen";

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

arrive(() => {
  visit++;
  show();
  addEventListener("hashchange", show);
});
