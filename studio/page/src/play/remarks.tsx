// A remark stays in the browser from the first letter until the server has saved it.

import { useState } from "preact/hooks";
import { ask, type Refusal } from "../connection";
import type { Scene } from "../table/scene";
import { say } from "../words";
import { Dialog } from "./dialog";

export type Remark = { move: number | null; seat: number | null; text: string };
/** The move that a remark is pinned to, and how it was told. */
export type Draft = { move: number; about: string; text: string };

const place = (owner: string) => `remark ${owner}`;

export function storedDraft(owner: string): Draft | null {
  return JSON.parse(localStorage.getItem(place(owner)) ?? "null");
}

type Props = { id: string; owner: string; first: Draft; onClose: () => void };

export function RemarkForm({ id, owner, first, onClose }: Props) {
  const [text, setText] = useState(first.text);
  const [refusal, setRefusal] = useState("");
  const type = (text: string) => {
    setText(text);
    if (text) localStorage.setItem(place(owner), JSON.stringify({ ...first, text }));
    else localStorage.removeItem(place(owner));
  };
  const pin = (event: Event) => {
    event.preventDefault();
    ask("table/remark", { id, move: first.move, text }).then(
      () => {
        type("");
        onClose();
      },
      (why: Refusal) => setRefusal(why.message || say("play/remark-waits")),
    );
  };
  return (
    <Dialog title={say("play/remark")} onClose={onClose}>
      <form class="remark-form" onSubmit={pin}>
        {first.about && <blockquote>{first.about}</blockquote>}
        <textarea
          aria-label={say("play/remark")}
          placeholder={say("play/remark-help")}
          rows={4}
          maxLength={1000}
          required
          value={text}
          onInput={({ currentTarget }) => type(currentTarget.value)}
        />
        <p role="alert">{refusal}</p>
        <button type="submit" class="primary">
          {say("play/pin")}
        </button>
      </form>
    </Dialog>
  );
}

/** The sentence that tells a move, while it is among the latest. */
export function toldOf(told: Scene["told"], move: number | null): string {
  const own = Object.values(told).filter((one) => one.moment === move && one.kind !== "turn");
  return own[0]?.text ?? "";
}

type ListProps = { remarks: Remark[]; players: string[]; told: Scene["told"] };

export function Remarks({ remarks, players, told }: ListProps) {
  if (!remarks.length) return null;
  return (
    <details class="remarks">
      <summary>{say("play/remarks", { count: remarks.length })}</summary>
      {remarks.map(({ move, seat, text }) => (
        <p key={`${move} ${seat} ${text}`}>
          <small>{toldOf(told, move)}</small>
          {seat !== null && <b>{players[seat]} </b>}
          {text}
        </p>
      ))}
    </details>
  );
}
