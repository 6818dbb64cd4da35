// `#/new/GAME`, which may be followed by switches in JSON, and `#/table/ID`.

import { link } from "../address";
import type { Rules } from "../rules";
import { LiveTable } from "./live_table";
import { NewTable } from "./new_table";

const open = (id: string) => location.assign(link("table", id));

function switchesIn(text = ""): Partial<Rules> | undefined {
  try {
    return text.startsWith("{") ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}

export function NewScreen({ path }: { path: string[] }) {
  const switches = switchesIn(path.at(-1));
  const game = (switches ? path.slice(0, -1) : path).join("/");
  return (
    <div class="sheet">
      <NewTable key={path.join("/")} {...{ game, switches }} onOpen={open} />
    </div>
  );
}

export function TableScreen({ path }: { path: string[] }) {
  return <LiveTable id={path[0] ?? ""} onAgain={open} />;
}
