"""All that a reader sees of a game's own words, and how its `.po` files measure up to that."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from ruleplay.compiler.check import Checker, check
from ruleplay.compiler.compose import compose
from ruleplay.compiler.driver import seat_players
from ruleplay.compiler.lower.constants import Constants
from ruleplay.compiler.variants import variants_to_try
from ruleplay.diagnostics.languages import ENGLISH
from ruleplay.diagnostics.record import Diagnostic, RuleplayError, warning
from ruleplay.diagnostics.spans import Source, Span
from ruleplay.diagnostics.words import Phrase, has_wording
from ruleplay.model.checked import CheckedGame
from ruleplay.model.placements import Placements
from ruleplay.model.types import Kind
from ruleplay.sources.layers import Layer, Stack
from ruleplay.sources.translations import NAME, catalog_of, glossary_of, place_of
from ruleplay.syntax import tree as syntax

if TYPE_CHECKING:
    from babel.messages.catalog import Message

Key = tuple[str | None, str]
"""The `msgctxt` and the `msgid`."""

_SHOWN_SORTS = (
    *("ability", "attribute", "board", "die", "ending", "event", "kind", "measure", "option"),
    *("procedure", "setup", "team", "always", "define"),
)
_WITH_PROSE = (syntax.Game, syntax.Example, syntax.Calling, syntax.Tell, syntax.Perform)
_A_WORD = re.compile(r"[^\W\d_]{2}")
_MOST_MARKED, _LONGEST_QUOTED = 3, 40


class Wanted(NamedTuple):
    """Where something stands, and for a name what it names."""

    span: Span
    sort: str = ""


def key_of(entry: "Message") -> Key:
    """Of an entry of a `.po` file."""
    return entry.context, str(entry.id)


def all_words(stack: Stack) -> dict[Key, Wanted]:
    """Of these files, in all their variants."""
    found: dict[Key, Wanted] = {}
    for layer in stack:
        for text, span in sorted(_texts(layer), key=lambda pair: pair[1][1:]):
            found.setdefault((None, text), Wanted(span))
    called: set[str] = set()
    for variant in variants_to_try(stack, None):
        rules = compose(stack, variant)
        game = check(Checker(rules, seat_players(rules, None, None), Constants()), {})
        if game.errors:
            raise RuleplayError(*game.errors)
        called |= game.wording.names.keys()
        for key, wanted in _declared(game):
            found.setdefault(key, wanted)
    for layer in stack:
        for name, sort in _named_in_blocks(layer):
            found.setdefault((NAME, name.text), Wanted(name.span, sort))
    return {
        (context, text): wanted
        for (context, text), wanted in found.items()
        if (_A_WORD.search(text) or wanted.sort == "symbol")
        and not (context and (text in called or has_wording(f"name/{text}")))
    }


def _texts(layer: Layer) -> Iterator[tuple[str, Span]]:
    """Sentences that follow each other are one text, since a line may end anywhere in them."""
    for node in syntax.walk(layer.tree):
        for part in vars(node).values():
            lines = part if type(part) is tuple else (part,)
            for said, run in groupby(lines, lambda line: isinstance(line, syntax.Sentence)):
                if said and (sentences := list(run)):
                    yield " ".join(one.text for one in sentences), sentences[0].span
            if isinstance(node, _WITH_PROSE):
                yield from ((one.text, one.span) for one in lines if isinstance(one, syntax.Text))


def _named_in_blocks(layer: Layer) -> Iterator[tuple[syntax.Name, str]]:
    for node in syntax.walk(layer.tree):
        match node:
            case syntax.Phase() | syntax.AddPhase():
                yield node.name, "phase"
            case syntax.Variant():
                yield node.name, "variant"
            case syntax.Decision():
                yield node.name, "decision"
            case syntax.Part() | syntax.Several():
                yield node.variable, "part"
            case syntax.Parameter():
                yield node.name, "parameter"
            case syntax.WayOut():
                yield node.word, "part"


def _declared(game: CheckedGame) -> Iterator[tuple[Key, Wanted]]:
    top = game.files[-1].source.line_span()
    for (sort, name), declared in game.declarations.items():
        if sort in _SHOWN_SORTS and " " not in name:
            yield (
                (NAME, name.rpartition(".")[2]),
                Wanted(declared.head, sort.replace("define", "definition")),
            )
    for look in game.looks.values():
        for word in filter(str.isalpha, (look.symbol or "").split(" ")):
            yield (NAME, word), Wanted(top, "symbol")
    for column in game.columns:
        yield (NAME, column.name), Wanted(top, "attribute")
    for attribute in game.attributes:
        if attribute.span and attribute.owner is game.fields:
            yield (NAME, attribute.name), Wanted(attribute.head, "attribute")
    kinds = (*game.kinds, *(option.type for option in game.options.values()))
    for kind in dict.fromkeys((*kinds, game.fields, game.labels)):
        if not isinstance(kind, Kind) or isinstance(kind, Placements) or kind is game.players:
            continue
        of = game.declarations.get(("kind", kind.name))
        wanted = Wanted(of.head if of else top, "field" if kind is game.fields else "member")
        if kind in game.kinds:
            yield (NAME, kind.name), Wanted(wanted.span, "kind")
        for member in kind.members:
            if member in kind.titles:
                yield (None, kind.titles[member]), wanted
            elif isinstance(member, str) and member.isidentifier():
                yield (NAME, member), wanted
            if member in kind.sentences:
                yield (None, kind.sentences[member]), Wanted(wanted.span)


def to_translate(stack: Stack, code: str) -> dict[Key, Wanted]:
    """What belongs into the last file's `.po`: its own words, and those of files under it that
    have no translation of their own."""
    wanted: dict[Key, Wanted] = {}
    below: set[Key] = set()
    written_in = ENGLISH
    for at, layer in enumerate(stack):
        written_in = layer.language or written_in
        if layer is not stack[-1] and layer.translation(code):
            wanted = {}  # That file answers for those under it.
        words = all_words(stack[: at + 1])
        if written_in != code and (layer is stack[-1] or not layer.translation(code)):
            wanted |= {key: one for key, one in words.items() if key not in below}
        below |= words.keys()
    return wanted


def translation_faults(stack: Stack, code: str, source: Source) -> Iterator[Diagnostic]:
    """Of the last file's `.po`."""
    glossary_of(source)
    entries = {key_of(one): one for one in catalog_of(source) if one.id}
    done = {key for key, one in entries.items() if one.string}
    facts = {"file": source.name, "rules": stack[-1].source.name, "code": code}
    missing = [(key, one.span) for key, one in to_translate(stack, code).items() if key not in done]
    used = all_words(stack)
    placed = [(key, place_of(source, entries[key])) for key in entries if key in done]
    unused = [(key, span) for key, span in placed if key not in used]
    fuzzy = [(key, span) for key, span in placed if key in used and entries[key].fuzzy]
    for key, found in (
        ("untranslated", missing),
        ("stale-translation", unused),
        ("stale-translation.fuzzy", fuzzy),
    ):
        if found:
            quoted = [Phrase("translate/quoted", text=_short(text)) for (_, text), _ in found]
            one = warning(key, found[0][1], count=len(found), texts=quoted, **facts)
            for _, span in found[1:_MOST_MARKED]:
                one = one.also(span, Phrase("translate/this-too"))
            yield one


def _short(text: str) -> str:
    return text if len(text) <= _LONGEST_QUOTED else text[: _LONGEST_QUOTED - 3].rstrip() + "..."
