"""The headed pieces that a book is made of."""

from enum import StrEnum, auto
from typing import NamedTuple

import attrs

from ruleplay.diagnostics.spans import Span
from ruleplay.render.book.prose import Paragraph, Style
from ruleplay.render.palette import spoken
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
    """How an entry compares with the base, and its class in book.css."""

    NONE = ""
    NEW = auto()
    CHANGED = auto()


class CardTable(NamedTuple):
    """Each row begins with a card's title."""

    headings: list[str]
    rows: list[tuple[str, ...]]
    pictures: list[list[Shape]]
    """For each row, if the cards are tiles."""


@attrs.define
class Entry:
    """A headed piece of the book."""

    sort: Sort
    name: str
    paragraphs: list[Paragraph] = attrs.Factory(list)
    items: list[Item] = attrs.Factory(list)
    terms: list["Entry"] = attrs.Factory(list)
    settings: list[Setting] = attrs.Factory(list)
    places: set[Span] = attrs.Factory(set)
    """Of the declarations behind it: a replaced rule is a change even if it reads the same."""
    mark: Difference = Difference.NONE
    fresh: set[object] = attrs.Factory(set)
    """Those of its paragraphs and settings that the base lacks."""
    dropped: list[Paragraph] = attrs.Factory(list)
    heading: str = ""
    """A card's title, which stays as it is printed."""
    table: "CardTable | None" = None

    @property
    def title(self) -> str:
        """Its name as a heading."""
        words = self.heading or spoken(self.name)
        return words[:1].upper() + words[1:]

    def said(self) -> list[Paragraph]:
        """Its paragraphs and those of its terms."""
        return [*self.paragraphs, *(one for term in self.terms for one in term.paragraphs)]

    def news(self) -> list[str]:
        """Its sentences that the base lacks."""
        new = self.mark is Difference.NEW
        said = self.paragraphs if new else filter(self.fresh.__contains__, self.said())
        return [one.text for one in said if one.kind in (Style.TEXT, Style.RULE, Style.WHERE)]
