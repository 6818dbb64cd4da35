// A sheet that lies over the table until it is closed.

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { say } from "../words";
import { TouchContext } from "./touching";

interface Props {
  title: string;
  onClose: () => void;
  children: ComponentChildren;
}

const ONLY_TO_READ = { prompt: null, touch: () => {} };

export function Sheet({ title, onClose, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog
      ref={dialog}
      class="t-sheet"
      aria-label={title}
      onClose={onClose}
      onClick={(event) => event.target === dialog.current && dialog.current?.close()}
      onKeyDown={(event) => event.stopPropagation()}
    >
      <form method="dialog">
        <h2 class="t-name">{title}</h2>
        <button type="submit">{say("table/close")}</button>
      </form>
      <div>
        <TouchContext.Provider value={ONLY_TO_READ}>{children}</TouchContext.Provider>
      </div>
    </dialog>
  );
}
