// `#/new/GAME` and `#/table/ID`.

import { LiveTable } from "./live_table";
import { NewTable } from "./new_table";

export function NewScreen({ path }: { path: string[] }) {
  const open = (id: string) => location.assign(`#/table/${encodeURIComponent(id)}`);
  return (
    <div class="sheet">
      <NewTable game={path.join("/")} onOpen={open} />
    </div>
  );
}

export function TableScreen({ path }: { path: string[] }) {
  return <LiveTable id={path[0] ?? ""} />;
}
