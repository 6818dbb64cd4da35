"""What the name at a place stands for, and what could be written there."""

import os
import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from ruleplay.compiler.check.probe import Scope, scopes_at
from ruleplay.compiler.check.unfinished import Named, is_replacing, sort_of
from ruleplay.compiler.lower.constants import Constants
from ruleplay.diagnostics import limits
from ruleplay.diagnostics.record import RuleplayError
from ruleplay.diagnostics.spans import Source, Span
from ruleplay.editor.drafts import Draft
from ruleplay.editor.symbols import Symbol, built_in_symbols, symbol_of
from ruleplay.sources.layers import Layer, sheet_name
from ruleplay.sources.loader import DISK, Loader, shipped_games, shipped_house_rules, shipped_name
from ruleplay.syntax import paths
from ruleplay.syntax import tree as syntax

_CALLED = ("define", "procedure", "event", "function")
_VALUES = ("local", "value", "option", "die", "member", "kind", "field", *_CALLED)
_WANTED: dict[tuple[type, str], tuple[str, ...]] = {
    (syntax.Call, "name"): _CALLED,
    (syntax.Member, "name"): ("attribute",),
    (syntax.FieldValue, "name"): ("attribute",),
    (syntax.Parameter, "type"): ("kind",),
    (syntax.GoTo, "phase"): ("phase",),
    (syntax.Later, "phase"): ("phase",),
    (syntax.AddPhase, "neighbour"): ("phase",),
    (syntax.Rule, "decision"): ("decision",),
    (syntax.Advice, "decision"): ("decision",),
    (syntax.Strategy, "then"): ("strategy",),
    (syntax.Allow, "decision"): ("decision",),
    (syntax.DecisionLine, "decision"): ("decision",),
    (syntax.DecisionLine, "player"): ("local",),
    (syntax.ExpectDecision, "decision"): ("decision",),
    (syntax.Refuse, "rule"): ("rule",),
    (syntax.RollLine, "die"): ("die",),
    (syntax.SetOption, "name"): ("option",),
    (syntax.UseBoard, "name"): ("board",),
    (syntax.ChangeBoard, "name"): ("board",),
    (syntax.UseVariant, "name"): ("variant",),
    (syntax.Extends, "variant"): ("variant",),
    (syntax.Extends, "base"): ("file",),
    (syntax.UseHouseRule, "rule"): ("file",),
    (syntax.FieldRange, "first"): ("field",),
    (syntax.FieldRange, "last"): ("field",),
    (syntax.Arrow, "start"): ("field",),
    (syntax.Arrow, "end"): ("field",),
    (syntax.PileType, "item"): ("kind",),
    (syntax.Column, "type"): ("kind",),
    (syntax.ChangeType, "name"): ("attribute",),
    (syntax.ChangeKind, "name"): ("kind",),
    (syntax.SheetKind, "file"): (),
    (syntax.RemoveRows, "names"): ("member",),
    (syntax.SetCell, "row"): ("member",),
    (syntax.SetCell, "column"): ("attribute",),
    (syntax.ShapeOf, "name"): ("member",),
    (syntax.DrawCopies, "owner"): (),
    (syntax.Attribute, "second_owner"): ("kind",),
    (syntax.Ability, "kind"): ("kind",),
    (syntax.OwnAbility, "name"): ("ability",),
    (syntax.OwnAbility, "card"): ("member",),
    (syntax.SharedAbility, "name"): ("ability",),
    (syntax.Do, "call"): ("ability",),
    (syntax.AbilityLine, "name"): ("ability",),
    (syntax.Attribute, "phrases"): ("sight",),
    (syntax.Aim, "phrases"): ("aim",),
    (syntax.Duration, "words"): ("pace",),
    (syntax.Tell, "name"): ("decision", "event", "attribute", "die", "ability", "value"),
    (syntax.Calling, "name"): ("kind", "member", "event", "attribute", "die", "value"),
    (syntax.PileLine, "state"): (),
    (syntax.Owner, "name"): (),
    (syntax.Remove, "sort"): (),
    (syntax.Addition, "sort"): (),
    (syntax.Addition, "card"): ("member",),
    (syntax.SetUpAgain, "kept"): ("attribute", "value"),
}
"""The sorts of name that a field of a node takes. Any other takes a value."""
_COMPOUNDS: dict[str, list[tuple[str, ...]]] = {
    r"refilled\s+from\s+(\w*)": [("value", "attribute")],
    r"(\w+)\s+of\s+(\w*)": [("ability",), ("member",)],
    r"(\w+)\s*\.\s*(\w*)": [("member",), ("attribute",)],
}
"""The tree has each of these as one name. For each name in it, the sorts that it takes."""


class Meaning(NamedTuple):
    """A word in a file, and its declarations. There are several if, say, two kinds share it."""

    span: Span
    symbols: list[Symbol]


class Offer(NamedTuple):
    """What may replace the word from a column up to the cursor."""

    column: int
    symbols: list[Symbol]
    keywords: list[str]


def tree_of(source: Source) -> syntax.RuleFile:
    """As much of a file as makes sense."""
    return _draft(source.name, source.text, source.path).tree


@lru_cache(maxsize=32)
def _draft(name: str, text: str, path: Path | None) -> Draft:
    return Draft(Source(name, text, path))


def trees_of(source: Source, loader: Loader = DISK) -> list[syntax.RuleFile]:
    """The trees of a file and of what it extends, the base first."""
    trees, seen = [], set()
    layer: Source | None = source
    while layer and (place := layer.path and os.path.realpath(layer.path)) not in seen:
        seen.add(place)
        trees.append(tree_of(layer))
        bases = [n.base for n in trees[-1].declarations if isinstance(n, syntax.Extends)]
        layer = (
            _file(loader, bases[0].text, layer) if bases and len(trees) <= limits.EXTENDS else None
        )
    return trees[::-1]


def line_that_reads(sheet: Source, trees: list[syntax.RuleFile]) -> Span | None:
    """Where one of these files names a sheet."""
    for node in syntax.walk(tuple(trees)):
        if isinstance(node, syntax.SheetKind) and sheet_name(node.file.text) == sheet_name(
            sheet.name
        ):
            return node.file.span
    return None


def _file(loader: Loader, reference: str, beside: Source, game: str | None = None) -> Source | None:
    try:
        return loader.find(reference, beside.path.parent if beside.path else Path(), game=game)
    except RuleplayError:
        return None


def meaning_at(source: Source, line: int, column: int, loader: Loader = DISK) -> Meaning | None:
    """None where there is no name, or one that nothing declares."""
    trees = trees_of(source, loader)
    path = paths.path_to(trees[-1], line, column)
    word = path[-1]
    if not isinstance(word, syntax.Name | syntax.Text):
        return None
    word, sorts = _word_at(path, word, column)
    if sorts == ("file",):
        found = _file_symbols(loader, word.text, source, _game_for(path, trees))
        return Meaning(word.span, found) if found else None
    if _is_new_name(path):
        sort = "local" if isinstance(path[-2], syntax.ForEach) else sort_of(path[-2])
        return Meaning(word.span, [symbol_of(Named(sort, word.text, word.span), trees)])
    trees += _house_rules(loader, path, trees)
    meant: list[Named] = []
    for scope in _scopes(path, trees, loader):
        nearby, declared = (
            [one for one in names if one.name == word.text and one.sort in sorts]
            for names in (scope.nearby, scope.declared)
        )
        meant += nearby or [one for one in declared if one.span == scope.reference] or declared
    found = [symbol_of(one, trees) for one in dict.fromkeys(meant)]
    found = found or [s for s in built_in_symbols() if s.name == word.text and s.sort in sorts]
    return Meaning(word.span, found) if found else None


def offers_at(source: Source, line: int, column: int, loader: Loader = DISK) -> Offer:
    """The names and keywords that fit where the cursor is."""
    rows = list(source.lines)
    before = rows[line - 1][: column - 1]
    # The mark makes a name of whatever is being typed, even of nothing or of a reserved word.
    rows[line - 1] = f"{before}_{rows[line - 1][column - 1 :]}"
    marked = Source(source.name, "\n".join(rows), source.path)
    trees = trees_of(marked, loader)
    path = paths.path_to(trees[-1], line, column)
    word, symbols = path[-1], {}
    start = column - len(re.split(r"\W", before)[-1])
    if before[start - 1 :][:1].isdigit():
        return Offer(start, [], [])
    if isinstance(word, syntax.Name):
        word, sorts = _word_at(path, word, column)
        start = word.span.column
        if sorts == ("file",):
            game = _game_for(path, trees)
            files = shipped_house_rules(game) if game else shipped_games()
            symbols = {name: Symbol("file", name, None, name) for name in files}
        elif not _is_new_name(path):
            trees += _house_rules(loader, path, trees)
            scopes = list(_scopes(path, trees, loader))
            names = [one for scope in scopes for one in scope.nearby]
            names += [one for scope in scopes for one in scope.declared]
            itself = (word.text, word.span)
            fitting = dict.fromkeys(one for one in names if one.sort in sorts and one[1:] != itself)
            for one in (*(symbol_of(named, trees) for named in fitting), *built_in_symbols()):
                if one.sort in sorts:
                    symbols.setdefault(one.name, one)
    keywords = _draft(marked.name, marked.text, marked.path).keywords_at(line, start)
    return Offer(start, list(symbols.values()), keywords)


def _scopes(path: paths.Path, trees: list[syntax.RuleFile], loader: Loader) -> Iterator[Scope]:
    sources = tuple(tree.span.source for tree in trees)
    stack = tuple(Layer(sources[n], tree, sources[:n], loader) for n, tree in enumerate(trees))
    return scopes_at(stack, path, Constants())


def _house_rules(
    loader: Loader, path: paths.Path, trees: list[syntax.RuleFile]
) -> Iterator[syntax.RuleFile]:
    """Those that the example around a place is played `with`."""
    game = shipped_name(trees[0].span.source)
    for line in (line for node in path if isinstance(node, syntax.Example) for line in node.lines):
        if isinstance(line, syntax.UseHouseRule) and (
            source := _file(loader, line.rule.text, line.span.source, game)
        ):
            yield tree_of(source)


def _word_at(
    path: paths.Path, word: syntax.Name | syntax.Text, column: int
) -> tuple[syntax.Name | syntax.Text, tuple[str, ...]]:
    """The name under the cursor, which may be a part of a longer one, and the sorts it takes."""
    for pattern, sorts in _COMPOUNDS.items() if isinstance(word, syntax.Name) else ():
        found = re.match(pattern, word.span.text)
        for group, wanted in enumerate(sorts, 1):
            first, end = (word.span.column + at for at in found.span(group)) if found else (0, 0)
            if found and first <= column <= end:
                span = word.span._replace(column=first, end_column=end)
                return syntax.Name(span, found[group]), wanted
    return word, _wanted(path)


def _wanted(path: paths.Path) -> tuple[str, ...]:
    parent, field = path[-2], paths.field_of(*path[-2:])
    if isinstance(path[-3], syntax.Do) and path[-3].call is parent and field == "name":
        return ("ability",)
    if isinstance(parent, syntax.Remove) and field == "name":
        return (parent.sort.text,)
    if isinstance(parent, syntax.Addition) and field == "target":
        return (parent.sort.text,)
    if isinstance(path[-3], syntax.Look) and field == "name":
        return ()
    if _names_a_heading(path):
        return ("attribute",)
    if is_replacing(path):
        return (sort_of(parent),)
    return _WANTED.get((type(parent), field), _VALUES)


def _is_new_name(path: paths.Path) -> bool:
    parent, field = path[-2], paths.field_of(*path[-2:])
    if (type(parent), field) in _WANTED or isinstance(parent, syntax.Remove | syntax.Look):
        return False
    if _names_a_heading(path):
        return False
    if isinstance(path[-3], syntax.Where) and path[-3].subject is parent:
        return field == "left"
    return field in ("name", "names", "variable", "members", "words") and not is_replacing(path)


def _names_a_heading(path: paths.Path) -> bool:
    """Whether it leads to a column of a sheet that the file gives a type."""
    return isinstance(path[-3], syntax.SheetKind) and paths.field_of(*path[-2:]) == "name"


def _game_for(path: paths.Path, trees: list[syntax.RuleFile]) -> str | None:
    """The shipped game whose house rules a `with` line can name."""
    wanted = isinstance(path[-2], syntax.UseHouseRule)
    return shipped_name(trees[0].span.source) if wanted else None


def _file_symbols(loader: Loader, reference: str, beside: Source, game: str | None) -> list[Symbol]:
    source = _file(loader, reference, beside, game)
    if source is None:
        return []
    for node in tree_of(source).declarations:
        if isinstance(node, syntax.Game):
            heading = source.line_span(node.span.line).text
            return [Symbol("file", reference, node.title.span, heading, syntax.doc_of(node))]
    return [Symbol("file", reference, source.line_span(), reference)]
