// The studio's page: says hello to the hub, and shows what the address asks for.

import "./theme.css";
import { type ComponentType, render } from "preact";
import { ask, connect, on } from "./connection";
import { speak, type Wordings } from "./words";

/** By the first part of the address's fragment. Each is given the other parts. */
const screens: Record<string, ComponentType<{ path: string[] }>> = {};

function show(): void {
  const [name = "", ...path] = location.hash.slice(2).split("/").map(decodeURIComponent);
  const Screen = screens[name];
  render(Screen ? <Screen path={path} /> : null, document.body);
}

on("open", async () => {
  const key = new URLSearchParams(location.search).get("key") ?? "";
  const { language, wordings } = await ask<{ language: string; wordings: Wordings }>("hello", {
    key,
  });
  speak(language, wordings);
  show();
});
addEventListener("hashchange", show);
connect();
