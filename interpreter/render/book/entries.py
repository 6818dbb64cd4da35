"""The headed pieces that a book is made of."""

from enum import StrEnum, auto
from typing import NamedTuple

import attrs

from ruleplay.diagnostics.spans import Span
from ruleplay.model.types import Kind
from ruleplay.render.book.blocks import Paragraph, Style
from ruleplay.render.panels import Item
from ruleplay.render.picture.shapes import Shape


class Setting(NamedTuple):
    """An option in force."""

    name: str
    value: str
    question: str
    others: str
    """What else it could be."""


class Sort(StrEnum):
    """What an entry is about."""

    COMPONENT = auto()
    BOARD = auto()
    SETUP = auto()
    PHASE = auto()
    ROUND = auto()
    TABLE = auto()
    ABILITY = auto()
    EVENT = auto()
    RULE = auto()
    TERM = auto()


class Difference(StrEnum):
    """How an entry compares with the base."""

    NONE = ""
    NEW = auto()
    CHANGED = auto()


class CardTable(NamedTuple):
    """A row for each member of the kind, which begins with its title."""

    headings: list[str]
    rows: list[tuple[str, ...]]
    pictures: list[list[Shape]]
    """For each row, if the cards are tiles."""


@attrs.define
class Entry:
    """A headed piece of the book. `name` tells it from others of its sort."""

    sort: Sort
    name: str
    title: str
    anchor: str = ""
    paragraphs: list[Paragraph] = attrs.Factory(list)
    items: list[Item] = attrs.Factory(list)
    terms: list["Entry"] = attrs.Factory(list)
    see: list["Entry"] = attrs.Factory(list)
    """The terms that it uses, and an earlier entry explains."""
    settings: list[Setting] = attrs.Factory(list)
    places: set[Span] = attrs.Factory(set)
    """Of the declarations behind it: a replaced rule is a change even if it reads the same."""
    mark: Difference = Difference.NONE
    fresh: set[object] = attrs.Factory(set)
    """Those of its paragraphs, settings and rows that the base lacks."""
    dropped: list[Paragraph] = attrs.Factory(list)
    table: CardTable | None = None
    kind: Kind | None = None
    """Of a table, or of the card whose ability this is."""
    card: int | None = None

    def said(self) -> list[Paragraph]:
        """Its paragraphs and those of its terms."""
        return [*self.paragraphs, *(one for term in self.terms for one in term.paragraphs)]

    def news(self) -> list[Paragraph]:
        """Its sentences that the base lacks, each under its conditions."""
        if self.mark is Difference.NEW:
            return self.paragraphs
        return with_leads(self.said(), self.fresh)


def with_leads(paragraphs: list[Paragraph], wanted: set[object]) -> list[Paragraph]:
    """Some paragraphs, and the conditions above them."""
    found: list[Paragraph] = []
    depth = 0
    for one in reversed(paragraphs):
        if one.depth < depth if one.style is Style.LEAD else one in wanted:
            found.insert(0, one)
            depth = one.depth
    return found
