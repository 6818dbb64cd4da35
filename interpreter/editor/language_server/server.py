"""The language server: one handler a message."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import AbstractContextManager
from importlib.metadata import version
from typing import Any

from lsprotocol import types
from pygls.capabilities import get_capability
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from ruleplay.diagnostics.languages import LOCALES, speaking
from ruleplay.diagnostics.record import RuleplayError
from ruleplay.editor import lookup, renaming
from ruleplay.editor.formatter import format_checked
from ruleplay.editor.language_server import answers, colours
from ruleplay.editor.language_server.findings import findings, refuse_oversize
from ruleplay.editor.language_server.pages import Desk, MakeLoader, Page
from ruleplay.editor.symbols import outline
from ruleplay.sources.layers import language_named_in
from ruleplay.sources.loader import UnsavedLoader
from ruleplay.sources.sheet_files import WORKBOOK_SUFFIXES

_Answer = Callable[[Desk, Page, Any], object]
_CHANGES = (
    types.TEXT_DOCUMENT_DID_OPEN,
    types.TEXT_DOCUMENT_DID_CHANGE,
    types.TEXT_DOCUMENT_DID_SAVE,
    types.TEXT_DOCUMENT_DID_CLOSE,
)


class Server(LanguageServer):
    """Checks run one at a time beside the requests, and always on the newest text."""

    def __init__(
        self, language: str | None = None, make_loader: MakeLoader = UnsavedLoader
    ) -> None:
        # Whole texts: pygls applies partial changes to lines that it also splits at form feeds.
        super().__init__("ruleplay", version("ruleplay"), types.TextDocumentSyncKind.Full)
        logging.getLogger("pygls.protocol.json_rpc").addFilter(_is_no_refusal)
        self._language, self._make_loader = language, make_loader
        self.feature(types.INITIALIZE)(lambda params: self._set_up(params.initialization_options))
        self._due: list[str] = []
        self._checking: asyncio.Task[None] | None = None
        for method in _CHANGES:
            self.feature(method)(lambda params: self.check_soon(params.text_document.uri))
        self.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)(lambda _params: self.check_soon())
        after_dots = types.CompletionOptions(trigger_characters=["."])
        self._answer(types.TEXT_DOCUMENT_HOVER, self._hover)
        self._answer(types.TEXT_DOCUMENT_DEFINITION, _definition)
        self._answer(types.TEXT_DOCUMENT_COMPLETION, _completion, after_dots)
        self._answer(types.TEXT_DOCUMENT_PREPARE_RENAME, _renamable)
        self._answer(types.TEXT_DOCUMENT_RENAME, _rename)
        self._answer(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL, _outline)
        self._answer(types.TEXT_DOCUMENT_FORMATTING, _formatting)
        self._answer(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, _colours, colours.LEGEND)

    def _set_up(self, options: object) -> None:
        asked = options.get("language") if isinstance(options, dict) else None
        if isinstance(asked, str) and asked in LOCALES:
            self._language = asked

    def _speaking_of(self, page: Page | None) -> AbstractContextManager[None]:
        return speaking(self._language or (language_named_in(page.text) if page else None))

    def check_soon(self, first: str | None = None) -> None:
        """Any open file may build on the one that changed, so the others follow it."""
        opened = [document.uri for document in self.workspace.text_documents.values()]
        self._due = list(dict.fromkeys(filter(None, [first, *self._due, *opened])))
        if not self._checking or self._checking.done():
            self._checking = asyncio.create_task(self._check_all())

    async def _check_all(self) -> None:
        while self._due:
            desk, uri = Desk(self.workspace, self._make_loader), self._due.pop(0)
            page = desk.pages.get(uri)
            try:
                with self._speaking_of(page):
                    found = await asyncio.to_thread(findings, desk, page) if page else []
            except Exception:
                logging.exception("%s could not be checked", uri)
                found = []
            now = Desk(self.workspace, self._make_loader).pages.get(uri)
            if (now and now.text) == (page and page.text):
                self.text_document_publish_diagnostics(
                    types.PublishDiagnosticsParams(uri, found, now.version if now else None)
                )

    def _answer(self, method: str, answer: _Answer, options: object = None) -> None:
        """Registers the answer to a question about one open file."""

        def handle(params: Any) -> object:
            desk = Desk(self.workspace, self._make_loader)
            page = desk.pages.get(params.text_document.uri)
            if page is None:
                return None
            with self._speaking_of(page):
                try:
                    refuse_oversize(page)
                    return answer(desk, page, params)
                except RuleplayError:
                    return None  # The diagnostics say why.
                except renaming.NotRenamed as refusal:
                    failed = types.LSPErrorCodes.RequestFailed
                    raise JsonRpcException(str(refusal), failed) from None

        self.feature(method, options)(handle)

    def _hover(self, desk: Desk, page: Page, params: types.HoverParams) -> types.Hover | None:
        meaning = lookup.meaning_at(page.source, *page.place(params.position), desk.loader)
        if meaning is None:
            return None
        formats = get_capability(self.client_capabilities, "text_document.hover.content_format")
        markdown = types.MarkupKind.Markdown in (formats or ())
        text = answers.hover_text(meaning.symbols, desk, page, markdown)
        return types.Hover(text, page.range(meaning.span))


def _is_no_refusal(record: logging.LogRecord) -> bool:
    """pygls logs every error that it answers with as if the server had failed."""
    return not (record.exc_info and record.exc_info[0] is JsonRpcException)


def _definition(desk: Desk, page: Page, params: types.DefinitionParams) -> list[types.Location]:
    meaning = lookup.meaning_at(page.source, *page.place(params.position), desk.loader)
    spans = [one.span for one in meaning.symbols if one.span] if meaning else []
    for at, span in enumerate(spans):
        if span.source.name.lower().endswith(WORKBOOK_SUFFIXES):  # No editor could show the cell.
            trees = lookup.trees_of(page.source, desk.loader)
            spans[at] = lookup.line_that_reads(span.source, trees) or span
    return list(map(desk.location, spans))


def _completion(
    desk: Desk, page: Page, params: types.CompletionParams
) -> list[types.CompletionItem]:
    line, column = page.place(params.position)
    offer = lookup.offers_at(page.source, line, column, desk.loader)
    typed = types.Range(page.position(line, offer.column), page.position(line, column))
    return answers.completions(offer, typed)


def _renamable(desk: Desk, page: Page, params: types.PrepareRenameParams) -> types.Range:
    place = page.place(params.position)
    return page.range(renaming.renamable(page.source, *place, desk.loader).span)


def _rename(desk: Desk, page: Page, params: types.RenameParams) -> types.WorkspaceEdit:
    bases = [tree.span.source for tree in lookup.trees_of(page.source, desk.loader)]
    pages = {one.source: one for one in (page, *desk.pages.values(), *desk.pages_beside(bases))}
    changes: dict[str, list[types.TextEdit]] = {}
    for span, text in renaming.rename(list(pages), *page.place(params.position), params.new_name):
        home = pages[span.source]
        changes.setdefault(home.uri, []).append(types.TextEdit(home.range(span), text))
    return types.WorkspaceEdit(changes)


def _outline(_: Desk, page: Page, _params: object) -> list[types.DocumentSymbol]:
    return answers.document_symbols(outline(lookup.tree_of(page.source).declarations), page)


def _formatting(desk: Desk, page: Page, _params: object) -> list[types.TextEdit]:
    return page.edits_to(format_checked(page.source, desk.loader))


def _colours(_: Desk, page: Page, _params: object) -> types.SemanticTokens:
    return colours.semantic_tokens(page)
