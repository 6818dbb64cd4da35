// A file's editor, and whether what is typed there is safe on the disk.

import type { ComponentChildren } from "preact";
import { useEffect, useReducer } from "preact/hooks";
import { say } from "../words";
import { useVisit } from "./asking";
import { Editor, type OnPlace, type Spot } from "./editor";
import type { OpenFile } from "./open_file";

type Props = {
  file: OpenFile;
  stamp?: string;
  spot?: Spot;
  onPlace: OnPlace;
  /** The ways to get a file of one's own. */
  beginnings: ComponentChildren;
};

function standing(file: OpenFile): [words: string, tone?: string] {
  if (file.isShipped) return [""];
  if (file.isSaved) return [say("desk/saved"), "fine"];
  if (file.theirs || file.problem) return [say("desk/not-saved"), "error"];
  if (!file.isOffline) return [say("desk/saving")];
  return file.isKeptByBrowser ? [say("desk/kept"), "warning"] : [say("desk/not-saved"), "error"];
}

export function RuleFile({ file, stamp, spot, onPlace, beginnings }: Props) {
  const [, redraw] = useReducer((count: number, _: boolean) => count + 1, 0);
  useEffect(() => file.watch(redraw), []);
  useEffect(() => void file.settle(), [stamp, useVisit()]);
  const problem = file.problem && (
    <div class="desk-notice" data-tone="error" role="alert">
      <p>{file.problem}</p>
      <button type="button" onClick={() => file.settle()}>
        {say("desk/retry")}
      </button>
    </div>
  );
  if (!file.uri) return <>{problem}</>;
  const [words, tone] = standing(file);
  const bar = (
    <>
      <span class="editor-name">{decodeURIComponent(file.uri.split("/").at(-1) ?? "")}</span>
      <span class="editor-saving" data-tone={tone}>
        {words}
      </span>
    </>
  );
  return (
    <Editor file={file} spot={spot} onPlace={onPlace} bar={bar}>
      {problem}
      {file.isShipped && (
        <div class="desk-notice">
          <p>{say("desk/shipped")}</p>
          {beginnings}
        </div>
      )}
      {file.theirs ? (
        <div class="desk-notice" data-tone="warning" role="alert">
          <p>{say("desk/conflict")}</p>
          <button type="button" onClick={() => file.decide(true)}>
            {say("desk/keep-mine")}
          </button>
          <button type="button" onClick={() => file.decide(false)}>
            {say("desk/take-theirs")}
          </button>
        </div>
      ) : (
        file.keptAs && (
          <div class="desk-notice" role="status">
            <p>{say("desk/kept-as", { file: file.keptAs })}</p>
            <button
              type="button"
              onClick={() => {
                file.keptAs = "";
                redraw(false);
              }}
            >
              {say("desk/ok")}
            </button>
          </div>
        )
      )}
    </Editor>
  );
}
