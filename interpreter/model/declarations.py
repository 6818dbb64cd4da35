"""How a game's files and declarations present themselves to a reader."""

from typing import NamedTuple

from ruleplay.diagnostics.spans import Source, Span


class RuleFile(NamedTuple):
    """`title` and `doc` are those of its `game` line, if it has one."""

    source: Source
    title: str | None
    doc: str
    sheets: tuple[Source, ...] = ()
    """The card tables that it reads."""


class Declaration(NamedTuple):
    """`sort` is the word that `remove` uses, and `head` is where to point at it."""

    sort: str
    name: str
    span: Span
    head: Span
    doc: str
