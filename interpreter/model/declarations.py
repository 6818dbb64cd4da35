"""How a game's files and declarations present themselves to a reader."""

from collections.abc import Callable
from typing import NamedTuple

from ruleplay.diagnostics.spans import Source, Span


class Glossary(NamedTuple):
    """What one `.po` file says, or all those of a game."""

    texts: dict[str, str]
    names: dict[str, str]


class RuleFile(NamedTuple):
    """`title` and `doc` are those of its `game` line, if it has one."""

    source: Source
    title: str | None
    doc: str
    sheets: tuple[Source, ...] = ()
    """The card tables that it reads."""
    language: str | None = None
    glossary: Callable[[str], Glossary | None] = lambda _code: None
    """Reads its `.po` file for a language."""


class Declaration(NamedTuple):
    """`sort` is the word that `remove` uses, and `head` is where to point at it."""

    sort: str
    name: str
    span: Span
    head: Span
    doc: str
