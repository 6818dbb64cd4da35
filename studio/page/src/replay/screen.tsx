// `#/replay` and `#/replay/TRACE/STEP/VIEW`. A trace can be dropped on either.

import "./screen.css";
import { useMemo, useState } from "preact/hooks";
import { ask } from "../connection";
import { useAnswer } from "../desk/asking";
import { useAttempt } from "../errands/blocks";
import { say } from "../words";
import { drafts, forget, keepText, textOf } from "./texts";
import { Viewer } from "./viewer";
import { linkTo } from "./viewing";

/** In base 64 it must fit into a message. */
const MOST_BYTES = 3_000_000;

/** The hub reads it, so that it means the same as to the commands. */
async function open(file?: File): Promise<void> {
  if (!file) return;
  if (file.size > MOST_BYTES) throw new Error(say("replay/too-large", { file: file.name }));
  const bytes = new Uint8Array(await file.arrayBuffer());
  const content = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  const text = await ask<string>("replay/decode", { name: file.name, content });
  location.assign(linkTo(keepText({ name: file.name.replace(/^\.+/, ""), text })));
}

export function ReplayScreen({ path }: { path: string[] }) {
  const [isOver, setOver] = useState(false);
  const { attempt, alert } = useAttempt();
  // The viewer changes the address itself, unheard. Any other change begins anew.
  const arrival = useMemo(() => ({}), [path]);
  const hover = (event: DragEvent) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    setOver(event.type === "dragover");
    if (event.type === "drop") attempt(() => open(event.dataTransfer?.files[0]));
  };
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: there is a button for the same
    <div
      class="r-screen"
      data-dropping={isOver}
      onDragOver={hover}
      onDragLeave={hover}
      onDrop={hover}
    >
      {alert}
      {path[0] ? (
        <Viewer key={arrival} path={path} />
      ) : (
        <Start onFile={(file) => attempt(() => open(file))} />
      )}
    </div>
  );
}

function Start({ onFile }: { onFile: (file?: File) => void }) {
  const { answer: files } = useAnswer<{ name: string; changed: number }[]>("replay/list", {});
  const [typed, setTyped] = useState(drafts);
  const [doomed, setDoomed] = useState("");
  const clock = new Intl.DateTimeFormat(document.documentElement.lang, {
    dateStyle: "medium",
    timeStyle: "short",
  });
  const type = () => location.assign(linkTo(keepText({ name: say("replay/new-name"), text: "" })));
  const remove = (id: string) => {
    if (doomed === id) forget(id);
    setDoomed(id);
    setTyped(drafts());
  };
  return (
    <div class="r-start">
      <h1>{say("replay/title")}</h1>
      <p>{say("replay/about")}</p>
      <div class="r-ways">
        <label>
          <input type="file" onChange={(event) => onFile(event.currentTarget.files?.[0])} />
          <b>{say("replay/open")}</b> {say("replay/open-about")}
        </label>
        <button type="button" onClick={type}>
          <b>{say("replay/type")}</b> {say("replay/type-about")}
        </button>
      </div>
      {typed[0] && <h2>{say("replay/drafts")}</h2>}
      <ul>
        {typed.map((id) => (
          <li key={id}>
            <a href={linkTo(id)}>
              <b>{textOf(id)?.name}</b>
              <small>{textOf(id)?.text.split("\n", 2).join(" · ").slice(0, 80)}</small>
            </a>
            <button type="button" onClick={() => remove(id)}>
              {say(doomed === id ? "replay/really" : "replay/forget")}
            </button>
          </li>
        ))}
      </ul>
      <h2>{say("replay/in-folder")}</h2>
      {files?.length === 0 && <p>{say("replay/none")}</p>}
      <ul>
        {files?.map(({ name, changed }) => (
          <li key={name}>
            <a href={linkTo(name)}>
              <b>{name}</b> <small>{clock.format(1000 * changed)}</small>
            </a>
          </li>
        ))}
      </ul>
    </div>
  );
}
