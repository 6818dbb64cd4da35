// One rule file in CodeMirror, with what the language server finds in it.

import "./editor.css";
import { forEachDiagnostic, setDiagnosticsEffect } from "@codemirror/lint";
import { formatDocument } from "@codemirror/lsp-client";
import { Compartment, EditorSelection, Transaction } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import type { ComponentChildren } from "preact";
import { useEffect, useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { say } from "../words";
import { useVisit } from "./asking";
import { changeBetween, editing } from "./editing";
import { definition, type Heading, languageClient, outline } from "./language";
import type { OpenFile } from "./open_file";

/** With columns, the text between them is selected. */
export type Spot = { line: number; from?: number; to?: number };
export type OnPlace = (file: string, line: number) => void;
type Finding = Spot & { severity: string; message: string };
type Props = {
  file: OpenFile;
  spot?: Spot;
  onPlace: OnPlace;
  /** For the bar above, and for below that. */
  bar: ComponentChildren;
  children: ComponentChildren;
};

const server = new Compartment();

function show(view: EditorView, { line, from, to = from }: Spot): void {
  const row = view.state.doc.line(Math.max(1, Math.min(line, view.state.doc.lines)));
  const at = (column = row.text.search(/\S|$/)) => Math.min(row.from + column, row.to);
  const effects = EditorView.scrollIntoView(at(from), { y: "center" });
  view.dispatch({ selection: EditorSelection.single(at(from), at(to)), effects });
  view.focus();
}

function findingsIn({ state }: EditorView): Finding[] {
  const found: Finding[] = [];
  forEachDiagnostic(state, ({ severity, message }, at) => {
    const line = state.doc.lineAt(at);
    found.push({ severity, message, line: line.number, from: at - line.from });
  });
  return found;
}

export function Editor({ file, spot, onPlace, bar, children }: Props) {
  const [box, help, visit] = [useRef<HTMLDivElement>(null), useId(), useVisit()];
  const [view, setView] = useState<EditorView>();
  const [findings, setFindings] = useState<Finding[]>();
  const [headings, setHeadings] = useState<Heading[]>([]);
  const goTo = useRef(onPlace);
  goTo.current = onPlace;

  useLayoutEffect(() => {
    const toDefinition = (view: EditorView) => {
      definition(view).then((it) => it && goTo.current(it.uri, it.range.start.line + 1));
      return true;
    };
    const view = new EditorView({
      doc: file.text,
      parent: box.current ?? undefined,
      extensions: [
        editing(say("desk/text-of", { file: file.name }), help, file.isShipped),
        server.of([]),
        keymap.of([
          { key: "F12", run: toDefinition },
          { key: "Mod-s", run: () => !!file.settle() },
        ]),
        EditorView.updateListener.of(({ docChanged, state, transactions }) => {
          if (docChanged && `${state.doc}` !== file.text) file.change(`${state.doc}`);
          if (!transactions.some((one) => one.effects.some((it) => it.is(setDiagnosticsEffect))))
            return;
          setFindings(findingsIn(view));
          outline(view).then(setHeadings);
        }),
      ],
    });
    setView(view);
    const stop = file.watch((isFromDisk) => {
      const shown = `${view.state.doc}`;
      const annotations = Transaction.addToHistory.of(!isFromDisk);
      if (shown !== file.text)
        view.dispatch({ changes: changeBetween(shown, file.text), annotations });
    });
    return () => {
      stop();
      view.destroy();
    };
  }, []);
  useEffect(() => {
    view?.dispatch({
      effects: server.reconfigure(languageClient(visit).plugin(file.uri, "ruleplay")),
    });
  }, [view, visit]);
  useEffect(() => view && spot && show(view, spot), [view, spot]);

  const jump = (menu: HTMLSelectElement) => {
    if (view && menu.value) show(view, { line: Number(menu.value) });
    menu.value = "";
  };
  return (
    <>
      <div class="editor-bar">
        {bar}
        <select aria-label={say("desk/go-to")} onChange={(event) => jump(event.currentTarget)}>
          <option value="">{say("desk/go-to")}</option>
          {headings.map(({ name, selectionRange: { start } }) => (
            <option key={`${start.line} ${name}`} value={start.line + 1}>
              {name}
            </option>
          ))}
        </select>
        {!file.isShipped && (
          <button type="button" onClick={() => view && formatDocument(view)}>
            {say("desk/tidy")}
          </button>
        )}
      </div>
      {children}
      <div ref={box} class="editor" />
      <Findings findings={findings} onSpot={(spot) => view && show(view, spot)}>
        <small id={help}>{say(file.isShipped ? "desk/keys-reading" : "desk/keys")}</small>
      </Findings>
    </>
  );
}

type FindingsProps = {
  findings?: Finding[];
  onSpot: (spot: Spot) => void;
  children: ComponentChildren;
};

function Findings({ findings, onSpot, children }: FindingsProps) {
  const errors = findings?.filter((one) => one.severity === "error").length ?? 0;
  const warnings = (findings?.length ?? 0) - errors;
  const counts = [
    errors ? say("desk/errors", { count: errors }) : "",
    warnings ? say("desk/warnings", { count: warnings }) : "",
  ];
  const tone = errors ? "error" : warnings ? "warning" : findings && "fine";
  return (
    <div class="findings">
      <ul>
        {findings?.map((one) => {
          const [first, ...advice] = one.message.split("\n");
          return (
            <li key={`${one.line} ${one.from} ${first}`}>
              <button type="button" data-tone={one.severity} onClick={() => onSpot(one)}>
                <span>{say("desk/line", { line: `${one.line}` })}</span>
                <b>{first}</b>
                <small>{advice.join("\n")}</small>
              </button>
            </li>
          );
        })}
      </ul>
      <footer class="desk-status">
        <p role="status" data-tone={tone}>
          {counts.filter(Boolean).join(", ") || say(findings ? "desk/no-errors" : "desk/checking")}
        </p>
        {children}
      </footer>
    </div>
  );
}
