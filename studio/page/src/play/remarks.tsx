// A remark stays in the browser from the first letter until the server has saved it.

import { useState } from "preact/hooks";
import { ask, type Refusal } from "../connection";
import { say } from "../words";
import { Dialog } from "./dialog";

export type Remark = { moment: number; seat: number | null; text: string };
/** The move that a remark is pinned to, and how it was told. */
export type Draft = { moment: number; about: string; text: string };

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
    ask("table/remark", { id, moment: first.moment, text }).then(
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

export function Remarks({ remarks, players }: { remarks: Remark[]; players: string[] }) {
  if (!remarks.length) return null;
  return (
    <details class="remarks">
      <summary>{say("play/remarks", { count: remarks.length })}</summary>
      {remarks.map(({ moment, seat, text }) => (
        <p key={`${moment} ${seat} ${text}`}>
          {seat !== null && <b>{players[seat]} </b>}
          {text}
        </p>
      ))}
    </details>
  );
}
