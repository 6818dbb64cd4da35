// How CodeMirror behaves in a rule file.

import { acceptCompletion } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, indentService, indentUnit } from "@codemirror/language";
import { lintGutter, nextDiagnostic } from "@codemirror/lint";
import { formatKeymap } from "@codemirror/lsp-client";
import { highlightSelectionMatches, search, searchKeymap } from "@codemirror/search";
import { Annotation, type ChangeSpec, EditorState, type Extension } from "@codemirror/state";
import {
  activateHover,
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  showDialog,
} from "@codemirror/view";
import { say } from "../words";

/** CodeMirror's own, which the catalogues have under these words with hyphens. */
const PHRASES = [
  ...["Completions", "Control character", "Selection deleted", "Go to line", "go", "close"],
  ...["Find", "Replace", "next", "previous", "match case", "by word", "replace all"],
  ...["current match", "on line", "replaced $ matches", "replaced match on line $"],
];

/** They come up from below, and must not cover the line that is being typed. */
const ROOM_FOR_FINDINGS = 90;
/** As `RULE_FILE_BYTES` in limits.py. */
const MOST_CHARACTERS = 1_000_000;
const refused = Annotation.define<string>();

function phrases(): Record<string, string> {
  const said = (phrase: string) => say(`editor/${phrase.toLowerCase().replace(/\W+/g, "-")}`);
  const all = Object.fromEntries(PHRASES.map((phrase) => [phrase, said(phrase)]));
  return { ...all, replace: said("Replace") };
}

const deeperAfterColon = indentService.of((context, at) => {
  const { text } = context.lineAt(at, -1);
  return text.search(/\S|$/) + (/^[^#]*:\s*$/.test(text) ? context.unit : 0);
});

/** A text far past the limit would not even reach the hub, which refuses the others. */
const withinLimit = EditorState.transactionFilter.of((change) => {
  if (change.newDoc.length <= MOST_CHARACTERS) return change;
  const label = say("desk/too-long", { most: MOST_CHARACTERS });
  return { effects: EditorView.announce.of(label), annotations: refused.of(label) };
});
const tellingRefusals = EditorView.updateListener.of(({ view, transactions }) => {
  const label = transactions[0]?.annotation(refused);
  if (label) showDialog(view, { label, top: true });
});

function explain(view: EditorView): boolean {
  const { head } = view.state.selection.main;
  activateHover(view, view.state.wordAt(head)?.from ?? head, 1);
  return true;
}

export function editing(label: string, help: string, isReadOnly: boolean): Extension {
  return [
    lineNumbers(),
    lintGutter(),
    highlightActiveLine(),
    highlightActiveLineGutter(),
    highlightSpecialChars(),
    highlightSelectionMatches({ minSelectionLength: 3 }),
    history(),
    bracketMatching(),
    search({ top: true }),
    deeperAfterColon,
    withinLimit,
    tellingRefusals,
    indentUnit.of("  "),
    EditorView.lineWrapping,
    EditorView.scrollMargins.of(() => ({ bottom: ROOM_FOR_FINDINGS })),
    EditorState.readOnly.of(isReadOnly),
    EditorState.phrases.of(phrases()),
    EditorState.languageData.of(() => [{ commentTokens: { line: "#" } }]),
    EditorView.contentAttributes.of({ "aria-label": label, "aria-describedby": help }),
    keymap.of([
      { key: "Tab", run: acceptCompletion },
      { key: "F1", run: explain },
      { key: "F8", run: nextDiagnostic },
      ...(isReadOnly ? [] : [indentWithTab, ...formatKeymap]),
      ...defaultKeymap,
      ...historyKeymap,
      ...searchKeymap,
    ]),
  ];
}

/** Leaves alone what is the same at both ends, so that the cursor stays where it is. */
export function changeBetween(old: string, text: string): ChangeSpec {
  const most = Math.min(old.length, text.length);
  let [head, tail] = [0, 0];
  while (head < most && old[head] === text[head]) head++;
  while (head + tail < most && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  return { from: head, to: old.length - tail, insert: text.slice(head, text.length - tail) };
}
