// The editor's line to the language server: errors, hover, completion, colours and the outline.

import {
  hoverTooltips,
  LSPClient,
  LSPPlugin,
  serverCompletion,
  serverDiagnostics,
} from "@codemirror/lsp-client";
import { RangeSetBuilder, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, ViewPlugin } from "@codemirror/view";
import { ask, on } from "../connection";

type Range = { start: { line: number; character: number } };
export type Heading = { name: string; detail: string; selectionRange: Range };

const PAUSE_BEFORE_COLOURING = 120;
let latest: { visit: number; client: LSPClient; stop: () => void } | undefined;

/** The hub forgets a page's language server with the connection, so each visit has its own. */
export function languageClient(visit: number): LSPClient {
  if (latest?.visit === visit) return latest.client;
  latest?.stop();
  const client = new LSPClient({
    timeout: 60_000,
    sanitizeHTML: onlyText,
    extensions: [serverCompletion(), hoverTooltips(), serverDiagnostics(), colours, colouring],
  });
  let hear = (_message: string) => {};
  latest = { visit, client, stop: on("desk/language", (message: string) => hear(message)) };
  return client.connect({
    send: (message) => {
      if (latest?.client !== client) return;
      ask("desk/language", { message: JSON.parse(message) }).catch(() => {});
    },
    subscribe: (handler) => {
      hear = handler;
    },
    unsubscribe: () => {},
  });
}

/** Markdown would make a link of an address in a rule's sentence. */
function onlyText(html: string): string {
  const { body } = new DOMParser().parseFromString(html, "text/html");
  const blocks = body.querySelector("p, pre") ? [...body.children] : [body];
  const plain = blocks.map((block) => {
    const element = document.createElement(block.tagName === "PRE" ? "pre" : "p");
    element.textContent = block.textContent;
    return element.outerHTML;
  });
  return plain.join("");
}

/** Asks about a view's file as it is now. Without a server there is no answer. */
async function askAbout<Answer>(view: EditorView, what: string, more: object = {}) {
  const plugin = LSPPlugin.get(view);
  plugin?.client.sync();
  const params = { textDocument: { uri: plugin?.uri }, ...more };
  return plugin?.client
    .request<object, Answer | null>(`textDocument/${what}`, params)
    .catch(() => null);
}

export async function outline(view: EditorView): Promise<Heading[]> {
  return (await askAbout<Heading[]>(view, "documentSymbol")) ?? [];
}

/** Of the name at the cursor. */
export async function definition(view: EditorView) {
  const position = LSPPlugin.get(view)?.toPosition(view.state.selection.main.head);
  return (await askAbout<{ uri: string; range: Range }[]>(view, "definition", { position }))?.[0];
}

const recoloured = StateEffect.define<DecorationSet>();

const colours = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (old, change) =>
    change.effects.find((one) => one.is(recoloured))?.value ?? old.map(change.changes),
  provide: (field) => EditorView.decorations.from(field),
});

/** From the server's semantic tokens, so that the grammar has no second copy here. */
const colouring = ViewPlugin.define((view) => {
  const colour = async () => {
    const { doc } = view.state;
    const data = (await askAbout<{ data: number[] }>(view, "semanticTokens/full"))?.data;
    if (!data || doc !== view.state.doc) return;
    const server = LSPPlugin.get(view)?.client.serverCapabilities;
    const sorts = server?.semanticTokensProvider?.legend.tokenTypes ?? [];
    const marks = new RangeSetBuilder<Decoration>();
    for (let at = 0, line = 1, column = 0; at < data.length; at += 5) {
      const [down = 0, right = 0, length = 0, sort = 0] = data.slice(at, at + 4);
      [line, column] = [line + down, (down ? 0 : column) + right];
      const from = doc.line(line).from + column;
      marks.add(from, from + length, Decoration.mark({ class: `colour-${sorts[sort]}` }));
    }
    view.dispatch({ effects: recoloured.of(marks.finish()) });
  };
  let timer = setTimeout(colour);
  return {
    update({ docChanged }) {
      if (!docChanged) return;
      clearTimeout(timer);
      timer = setTimeout(colour, PAUSE_BEFORE_COLOURING);
    },
    destroy: () => clearTimeout(timer),
  };
});
