// The dialog that begins a game or a house rule.

import { useEffect, useRef, useState } from "preact/hooks";
import { link } from "../address";
import { ask, type Refusal } from "../connection";
import { Switch } from "../play/switches";
import { say } from "../words";

export type Beginning = {
  sort: "game" | "copy" | "house-rule" | "example";
  base?: string;
  title?: string;
  /** For a shipped game, whose file cannot take it. */
  example?: string;
};
type Props = Beginning & { onBegun?: (file: string) => void; onClose: () => void };

export function Begin({ sort, base, title = "", example, onBegun, onClose }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const [name, setName] = useState(say(`begin/${sort}/name`, { title }).slice(0, 60));
  const [cards, setCards] = useState(false);
  const [problem, setProblem] = useState("");
  const [busy, setBusy] = useState(false);
  useEffect(() => {
    dialog.current?.showModal();
    dialog.current?.querySelector("input")?.select();
  }, []);
  const submit = (event: Event) => {
    event.preventDefault();
    setBusy(true);
    ask<string>("desk/begin", { title: name, base, copy: sort === "copy", example, cards }).then(
      (file) => {
        onBegun?.(file);
        location.assign(link("desk", file));
      },
      (why: Refusal) => {
        setProblem(why.message || say("frame/lost"));
        setBusy(false);
      },
    );
  };
  return (
    <dialog ref={dialog} class="begin" onClose={onClose} aria-labelledby="begin-heading">
      <form onSubmit={submit}>
        <h2 id="begin-heading">{say(`begin/${sort}`, { title })}</h2>
        <p>{say(`begin/${sort}/about`, { title })}</p>
        <label>
          {say("begin/title")}
          <input
            required
            maxLength={60}
            value={name}
            onInput={(e) => setName(e.currentTarget.value)}
          />
        </label>
        {sort === "game" &&
          ["board", "cards"].map((start) => (
            <Switch
              key={start}
              group="start"
              title={say(`begin/${start}`)}
              about={say(`begin/${start}/about`)}
              isOn={cards === (start === "cards")}
              onChange={() => setCards(start === "cards")}
            />
          ))}
        <p role="alert">{problem}</p>
        <footer>
          <button type="button" onClick={() => dialog.current?.close()}>
            {say("begin/cancel")}
          </button>
          <button type="submit" class="primary" disabled={busy}>
            {say("begin/create")}
          </button>
        </footer>
      </form>
    </dialog>
  );
}
