"""A checked game in the order in which its files tell it, for those who read it aloud."""

from bisect import bisect_left
from collections.abc import Callable
from itertools import takewhile
from typing import NamedTuple, Protocol

from ruleplay.diagnostics.spans import Source, Span
from ruleplay.diagnostics.words import Text
from ruleplay.model import tree
from ruleplay.model.types import Plain


class Naming(Protocol):
    """What things are called where people read them."""

    def of(self, name: str) -> str: ...

    def member(self, kind: Plain | None, word: int) -> str: ...

    def field(self, word: int) -> Text: ...


class Paraphrases(Protocol):
    """The catalogue's words for what is written at a place, if it has any."""

    def condition(self, span: Span) -> Text | None: ...

    def claim(self, span: Span) -> Text | None: ...

    def step(self, span: Span) -> Text | None: ...


class Inert(tree.Node):
    """A line that never runs, such as one of a board. `body` has the sentences under it."""

    body: tree.Lines


class Passage(NamedTuple):
    """A declaration or a phase. One without a block has no `lines`."""

    name: str
    span: Span
    doc: str
    names: list[str]
    """Those that it uses outside its block."""
    lines: tree.Lines | None
    value: tree.Expr | None = None
    """Of a definition that only writes one down."""
    key: tuple[str, str] = ("", "")
    """Its sort and name, for `Outline.additions`."""

    @property
    def opening(self) -> list[str]:
        """The sentences above its first statement."""
        first = takewhile(lambda line: isinstance(line, tree.Sentence), self.lines or ())
        return [line.text for line in first if isinstance(line, tree.Sentence)]


class AbilityBlock(NamedTuple):
    """What one card does, or each that meets a condition."""

    passage: Passage
    card: str | None
    condition: str
    """As it is written, from `each` on. It only tells the blocks apart."""


class Outline(NamedTuple):
    """Names are those of declarations."""

    passages: dict[tuple[str, str], Passage]
    """By sort and name, like the declarations."""
    phases: list[Passage]
    """Statements outside any phase count as one without a name."""
    board: list[Passage]
    """The board in use, and each change to it."""
    limits: dict[str, list[Passage]]
    """The `rule`s and `allow`s for each decision."""
    pieces: list[tuple[Passage, str]]
    """Each with how many a player has, as it is written."""
    only_furnish: set[str]
    """The events that do nothing but give their fields attributes."""
    uses: dict[Source, list[tuple[int, int, str]]]
    """The line and the column of each use of a name, in order."""
    abilities: list[tuple[Passage, str, list[AbilityBlock]]]
    """Each with its kind and its blocks."""
    tables: dict[str, list[Passage]]
    """For each card table, its declaration and each change to it."""
    additions: dict[tuple[str, str], list[tuple[str, Passage]]]
    """By what they add to: each with its word, `before`, `after` or `change`."""
    paraphrases: Callable[[Naming], Paraphrases]

    def all(self, sort: str) -> list[Passage]:
        """The declarations of one sort."""
        return [passage for key, passage in self.passages.items() if key[0] == sort]

    def names_in(self, span: Span, before: Span | None = None) -> list[str]:
        """Those used in a stretch of a file, or in the part of it before another."""
        uses = self.uses.get(span.source, [])
        end = (before.line, before.column) if before else (span.end_line, span.end_column)
        first, last = bisect_left(uses, (span.line, span.column)), bisect_left(uses, end)
        return [name for _, _, name in uses[first:last]]


def blocks_of(line: tree.Node) -> list[tree.Lines]:
    """Its `body` and its `otherwise`, as far as they stand under it."""
    blocks = (vars(line).get(part) for part in ("body", "otherwise"))
    return [block for block in blocks if block and isinstance(block, tuple)]
