"""Hover texts, completions and the outline, in the editor's terms."""

import re

from lsprotocol import types
from lsprotocol.types import CompletionItemKind as Item
from lsprotocol.types import SymbolKind as Icon

from ruleplay.diagnostics.words import say
from ruleplay.editor.language_server.pages import Desk, Page
from ruleplay.editor.lookup import Offer
from ruleplay.editor.symbols import Entry, Symbol

_ICONS = {
    "game": (Item.Module, Icon.Module),
    "file": (Item.File, Icon.File),
    "variant": (Item.Module, Icon.Namespace),
    "kind": (Item.Enum, Icon.Enum),
    "member": (Item.EnumMember, Icon.EnumMember),
    "field": (Item.EnumMember, Icon.EnumMember),
    "option": (Item.Constant, Icon.Constant),
    "die": (Item.Variable, Icon.Variable),
    "local": (Item.Variable, Icon.Variable),
    "value": (Item.Variable, Icon.Variable),
    "attribute": (Item.Property, Icon.Property),
    "board": (Item.Struct, Icon.Struct),
    "event": (Item.Event, Icon.Event),
    "define": (Item.Function, Icon.Function),
    "function": (Item.Function, Icon.Function),
    "procedure": (Item.Method, Icon.Method),
    "phase": (Item.Method, Icon.Method),
    "ability": (Item.Event, Icon.Event),
    "team": (Item.EnumMember, Icon.EnumMember),
    "sight": (Item.Keyword, Icon.Key),
    "aim": (Item.Keyword, Icon.Key),
    "rule": (Item.Interface, Icon.Interface),
    "example": (Item.Text, Icon.String),
}
_PLAIN = (Item.Reference, Icon.Key)
_MOST_SHOWN = 5


def hover_text(
    symbols: list[Symbol], desk: Desk, page: Page, markdown: bool
) -> types.MarkupContent:
    """Each declaration's first line and sentence, and its file if that is another."""
    paragraphs = []
    for symbol in symbols[:_MOST_SHOWN]:
        prose = [symbol.sentence] if symbol.sentence else []
        if symbol.span and (home := desk.page_of(symbol.span.source)) is not page:
            prose.append(say("editor/from", file=home.file_name, line=symbol.span.line))
        if markdown:
            fence = "```" + "`" * symbol.heading.count("`")
            paragraphs += [f"{fence}ruleplay\n{symbol.heading}\n{fence}", *map(_as_text, prose)]
        else:
            paragraphs += [symbol.heading, *prose]
    kind = types.MarkupKind.Markdown if markdown else types.MarkupKind.PlainText
    return types.MarkupContent(kind, "\n\n".join(paragraphs))


def _as_text(sentence: str) -> str:
    """Escapes only what Markdown would act on, since some editors show the backslashes."""
    marks = r"[\\`*_\[\]<>&~#|$]|^[-+=]|(?<=[0-9])[.)](?= )|:(?=//)"
    return re.sub(marks, r"\\\g<0>", " ".join(sentence.split()))


def completions(offer: Offer, typed: types.Range) -> list[types.CompletionItem]:
    """The nearest names first, and keywords last."""
    items = [
        types.CompletionItem(
            symbol.name,
            kind=_ICONS.get(symbol.sort, _PLAIN)[0],
            detail=symbol.heading if symbol.heading != symbol.name else None,
            documentation=symbol.sentence or None,
        )
        for symbol in offer.symbols
    ]
    names = {symbol.name for symbol in offer.symbols}
    items += [types.CompletionItem(k, kind=Item.Keyword) for k in offer.keywords if k not in names]
    for rank, item in enumerate(items):
        item.sort_text, item.text_edit = f"{rank:05}", types.TextEdit(typed, item.label)
    return items


def document_symbols(entries: list[Entry], page: Page) -> list[types.DocumentSymbol]:
    """The outline."""
    return [
        types.DocumentSymbol(
            name=entry.title,
            detail=entry.sort,
            kind=_ICONS.get(entry.sort, _PLAIN)[1],
            range=page.range(entry.whole),
            selection_range=page.range(entry.head),
            children=document_symbols(entry.children, page),
        )
        for entry in entries
    ]
