"""The words of a trace as a reader of the book would type them, in the language that is spoken."""

import re
from collections.abc import Iterable

from ruleplay.diagnostics.words import say
from ruleplay.model.compiled import Compiled
from ruleplay.model.inputs import Site, SiteKind
from ruleplay.model.types import Kind
from ruleplay.traces.typed.vocabulary import Names, Vocabulary

_WORDS = re.compile(r"[^\W\d]\w*(?:[ -][^\W\d]\w*)*")
"""What needs no quotes."""
_VALUE = re.compile(r'"[^"]*"|[\w.\[\]]+')
_HEADER_WORD = re.compile(r"^(?:game|with|set|players)\b|(?<=, )variant(?= \S+$)")


def _keyword(word: str) -> str:
    return say(f"trace-word/{word}").partition(",")[0]


def header_line(line: str) -> str:
    """The names of games, variants and options stay."""
    return _HEADER_WORD.sub(lambda found: _keyword(found[0]), line)


class TypedWords:
    """A translation is used only where `replay` would take it for that one name."""

    def __init__(self, game: Compiled) -> None:
        self._game, self._known = game, Vocabulary(game)

    def _name(self, name: str, among: Names) -> str:
        shown = self._game.words.shown(name)
        return shown if _WORDS.fullmatch(shown) and among.meant(shown) == [name] else name

    def head(self, site: Site, exact: str) -> str:
        """What stands before the colon."""
        known = self._known
        if site.kind is SiteKind.DECISION:
            return exact.removesuffix(site.name) + self._name(site.name, known.decisions)
        keyword, _, place = exact.partition(" ")
        if site.kind is SiteKind.ROLL:
            return f"{_keyword(keyword)} {self._name(place, known.dice)}"
        owner, dot, name = place.rpartition(".")
        owner = re.sub("^field(?= )", _keyword("field"), owner)
        name = self._name(name, known.owned if dot else known.of_table)
        return f"{_keyword(keyword)} {owner}{dot}{name}"

    def values(self, site: Site, exact: Iterable[str]) -> list[str]:
        """What may stand after it."""
        known, sites = self._known, self._known.sites(site.kind, site.name)
        kinds = [part.item for one in sites for part in one.parts if isinstance(part.item, Kind)]
        among = known.among("thing", kinds)
        among |= known.names("thing", filter(None, (one.way_out for one in sites)))

        def typed(found: re.Match[str]) -> str:
            if found[0] in self._game.players.index:
                return found[0]
            is_keyword = found[0] in ("yes", "no", "none")
            return _keyword(found[0]) if is_keyword else self._name(found[0], among)

        return [_VALUE.sub(typed, text) for text in exact]
