"""Gives something a new name, wherever a set of rule files speaks of it."""

import os
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ruleplay.compiler.validate import validate
from ruleplay.diagnostics.record import Diagnostic, RuleplayError
from ruleplay.diagnostics.spans import Source, Span
from ruleplay.diagnostics.words import say
from ruleplay.editor.lookup import Meaning, meaning_at, tree_of, trees_of
from ruleplay.model.setup import Setup
from ruleplay.model.wording import PLACEHOLDER
from ruleplay.sources.layers import stack_of
from ruleplay.sources.loader import Loader, UnsavedLoader, shipped_name
from ruleplay.syntax import tree as syntax
from ruleplay.syntax.tables import is_usable_name

_Place = tuple[str, int, int]
"""A file is read anew for each that extends it, so spans of one word may differ in their source."""


class NotRenamed(Exception):
    """Its text says why."""


class Edit(NamedTuple):
    """A word, and what is to stand there."""

    span: Span
    text: str


def renamable(source: Source, line: int, column: int, loader: Loader) -> Meaning:
    """The word at a place, if it is declared in a rule file that its user can change."""
    meaning = meaning_at(source, line, column, loader)
    if not meaning or any(one.span is None or one.sort == "file" for one in meaning.symbols):
        raise NotRenamed(say("rename/no-name"))
    name = meaning.span.text
    if any(node.span.line == line for node in _wording(source)):
        raise NotRenamed(say("rename/from-words", name=name))
    for span in filter(None, (one.span for one in meaning.symbols)):
        home = span.source
        if _place(span)[0] != _place(source.line_span())[0] and (
            shipped_name(home) or not home.name.endswith(".rules")
        ):
            raise NotRenamed(say("rename/elsewhere", name=name, file=os.path.basename(home.name)))
        if span.text != name:
            raise NotRenamed(say("rename/made-up", name=name))
    return meaning


def rename(files: Sequence[Source], line: int, column: int, new: str) -> list[Edit]:
    """The place is in the first file. Raises `NotRenamed` unless the games stay what they are."""
    loader, texts = _loader(files), files
    meaning = renamable(files[0], line, column, loader)
    old = meaning.span.text
    if not is_usable_name(new):
        raise NotRenamed(say("rename/bad-name", name=new))
    homes = [one.span.source for one in meaning.symbols if one.span]
    files = [file for file in files if _builds_on(file, homes, loader)]
    uses = _uses(files, meaning.span, loader)
    edits = [Edit(span, new) for span in uses]
    if meaning.symbols[0].sort == "kind" and old != old.lower():
        # A kind's word, as in `each card has`, follows its name.
        edits += (Edit(span, new.lower()) for f in files for span in _words(f, old.lower()))
    after = [_edited(file, edits) for file in files]
    if _breakage(texts, files, after):
        # `call` and `tell` go by bare names, so they follow once nothing else has the old one.
        edits += (Edit(span, new) for file in files for span in _in_wording(file, old))
        after = [_edited(file, edits) for file in files]
        if breakage := _breakage(texts, files, after):
            raise NotRenamed(breakage)
    loader_after = _loader([*texts, *after])
    first = min((span for span in uses if span.source is files[0]), key=_place)
    moved = next(span for span in _words(after[0], new) if _place(span) >= _place(first))
    if len(_uses(after, moved, loader_after)) != len(uses):
        raise NotRenamed(say("rename/taken", name=new))
    return edits


def _breakage(texts: Sequence[Source], files: Sequence[Source], after: Sequence[Source]) -> str:
    """What goes wrong in the changed files, if anything."""
    loader, loader_after = _loader(texts), _loader([*texts, *after])
    for file, changed in zip(files, after, strict=True):
        errors = _errors(changed, loader_after)
        if errors and len(errors) > len(_errors(file, loader)):
            name = os.path.basename(file.name)
            return say("rename/breaks", file=name, message=errors[0].message)
    return ""


def _wording(file: Source) -> syntax.Nodes:
    lines = syntax.walk(tree_of(file))
    return tuple(line for line in lines if isinstance(line, syntax.Calling | syntax.Tell))


def _in_wording(file: Source, name: str) -> Iterator[Span]:
    """As a name, or as a placeholder."""
    for node in syntax.walk(_wording(file)):
        span = node.span
        if isinstance(node, syntax.Name) and node.text == name:
            yield span._replace(source=file)
        for found in PLACEHOLDER.finditer(span.text) if isinstance(node, syntax.Text) else ():
            if found[1] == name:
                first, end = (span.column + at for at in found.span(1))
                yield Span(file, span.line, first, span.line, end)


def _uses(files: Sequence[Source], word: Span, loader: Loader) -> list[Span]:
    """The words that are linked to one by their declarations. A `replace` links two of those."""
    links = {}
    for span in (span for file in files for span in _words(file, word.text)):
        meaning = meaning_at(span.source, span.line, span.column, loader)
        symbols = meaning.symbols if meaning and meaning.span.text == word.text else ()
        links[span] = {_place(span), *(_place(one.span) for one in symbols if one.span)}
    known = {_place(word)}
    while more := [places for places in links.values() if places & known and places - known]:
        known.update(*more)
    return [span for span in links if _place(span) in known]


def _words(file: Source, name: str) -> Iterator[Span]:
    """In the order of the file, and also inside a longer name such as `refilled from stock`."""
    spans = {node.span for node in syntax.walk(tree_of(file)) if isinstance(node, syntax.Name)}
    spans -= {node.span for node in syntax.walk(_wording(file))}
    for span in sorted(spans, key=lambda span: span[1:]):
        for found in re.finditer(rf"(?<![\w-]){re.escape(name)}(?![\w-])", span.text):
            first, end = (span.column + at for at in found.span())
            yield Span(file, span.line, first, span.line, end)


def _place(span: Span) -> _Place:
    path = span.source.path
    return os.path.realpath(path) if path else span.source.name, span.line, span.column


def _builds_on(file: Source, bases: Sequence[Source], loader: Loader) -> bool:
    homes = {_place(base.line_span()) for base in bases}
    return any(_place(t.span.source.line_span()) in homes for t in trees_of(file, loader))


def _loader(files: Sequence[Source]) -> Loader:
    return UnsavedLoader({str(file.path): file.text for file in files if file.path})


def _edited(file: Source, edits: list[Edit]) -> Source:
    rows = list(file.lines)
    for span, text in sorted(edits, key=lambda edit: edit.span[1:], reverse=True):
        if span.source is file:
            row = rows[span.line - 1]
            rows[span.line - 1] = row[: span.column - 1] + text + row[span.end_column - 1 :]
    return Source(file.name, "\n".join(rows), file.path)


def _errors(file: Source, loader: Loader) -> list[Diagnostic]:
    try:
        found = validate(stack_of(file, loader), Setup())
    except RuleplayError as problem:
        found = list(problem.diagnostics)
    return [one for one in found if one.severity == "error"]
