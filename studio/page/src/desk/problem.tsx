// A refusal of the hub, with the way to the line that it is about.

import type { Refusal } from "../connection";
import { say } from "../words";
import type { OnPlace } from "./editor";

export type Place = { file?: string | null; line?: number | null };

export function placesOf(refusal?: Refusal): (Place & { message: string; help?: string })[] {
  return (refusal?.diagnostics ?? []) as never;
}

export function PlaceLink({ file, line, onPlace }: Place & { onPlace: OnPlace }) {
  if (!file || !line) return null;
  return (
    <button type="button" class="desk-link" onClick={() => onPlace(file, line)}>
      {say("desk/place", { file: file.split("/").at(-1) ?? "", line: `${line}` })}
    </button>
  );
}

export function Problem({ refusal, onPlace }: { refusal: Refusal; onPlace: OnPlace }) {
  const [first] = placesOf(refusal);
  return (
    <p>
      {refusal.message || say("frame/lost")} {first?.help}{" "}
      <PlaceLink {...first} onPlace={onPlace} />
    </p>
  );
}
