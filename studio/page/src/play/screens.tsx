// `#/new/GAME` and `#/table/ID`.

import { link } from "../address";
import { LiveTable } from "./live_table";
import { NewTable } from "./new_table";

const open = (id: string) => location.assign(link("table", id));

export function NewScreen({ path }: { path: string[] }) {
  return (
    <div class="sheet">
      <NewTable game={path.join("/")} onOpen={open} />
    </div>
  );
}

export function TableScreen({ path }: { path: string[] }) {
  return <LiveTable id={path[0] ?? ""} onAgain={open} />;
}
