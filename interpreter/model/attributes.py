"""What a game's declarations give it: attributes, options, and events on fields."""

from typing import NamedTuple

from ruleplay.diagnostics.spans import Span
from ruleplay.machine.instructions import State
from ruleplay.model import values
from ruleplay.model.declarations import Declaration
from ruleplay.model.types import Kind, Type, width
from ruleplay.syntax import tree as syntax

ACTIVE_ADDRESS = 1
"""The slot with the seat whose turn it is. Those of the attributes follow it."""

Words = tuple[int, ...]


class Attribute:
    """A declared attribute of the table, of the turn, or of each member of a kind."""

    def __init__(self, node: syntax.Attribute, owner: Kind | None, of: Type) -> None:
        self.node = node
        self.name = node.name.text
        self.span, self.head, self.doc = node.span, node.name.span, syntax.doc_of(node)
        self.has_start = node.start is not None
        self.written_out = syntax.has_no_names(node.type)
        """Whether its range is the same under all options."""
        self.owner = owner
        self.type = of
        self.secret = bool(node.secret)
        self.per_turn = node.owner.article == "the" and node.owner.name.text == "turn"
        self.count = len(owner) if owner else 1
        self.start: list[Words] = []
        """The first value for each owner."""
        self.address: int | None = None
        """Word w of owner i is at `address + w * count + i`. None if nothing ever changes it."""
        self.is_piece = False
        """Whether some `move` moves it."""
        self.seats: Words | None = None
        """The seat to which each owner belongs, if it is a player or one of their pieces."""

    def words(self, state: State, index: int = 0) -> Words:
        """One owner's value in a state."""
        if self.address is None:
            return self.start[index]
        return state[
            self.address + index : self.address + self.count * width(self.type) : self.count
        ]

    def path(self, index: int = 0, quoted: bool = True) -> str:
        """How a trace names one owner's value: `Ann.coins`, `field 3.colour`, `deck`."""
        if self.owner is None:
            return self.name
        member = self.owner.members[index]
        text = self.owner.texts[index] if quoted else member
        return f"{'field ' if isinstance(member, int) else ''}{text}.{self.name}"


class OptionValue(NamedTuple):
    """An option as it is set."""

    declared: Declaration
    of_words: bool
    """Whether it is a choice among words of its own."""
    type: Type
    words: Words
    default: Words
    """Its value in the rule files, whatever the caller sets."""

    @property
    def text(self) -> str:
        """Its value, as a trace writes it."""
        return values.show(self.type, self.words)


class Placed(NamedTuple):
    """An event on a field."""

    arguments: tuple[tuple[Type, Words], ...]
    span: Span
