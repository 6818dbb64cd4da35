"""What a game's declarations give it: attributes, options, and events on fields."""

from enum import StrEnum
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


class Sight(StrEnum):
    """Who sees a place, in the words of a rule file."""

    ALL = "seen by all"
    OWNER = "seen by owner"
    OTHERS = "seen by others"
    TEAM = "seen by team"
    NOBODY = "face down"
    TOP = "top face up"


class Pairs(Kind):
    """The owners of an attribute that has two: each member of one kind with each of another."""

    def __init__(self, first: Kind, second: Kind) -> None:
        names = [f"{a} {b}" for a in first.members for b in second.members]
        super().__init__(f"{first.name} {second.name}", names)
        self.first, self.second = first, second


class Attribute:
    """A declared attribute of the table, of the turn, or of each member of a kind or pair."""

    def __init__(self, node: syntax.Attribute, owner: Kind | None, of: Type) -> None:
        self.node = node
        self.name = node.name.text
        self.span, self.head, self.doc = node.span, node.name.span, syntax.doc_of(node)
        self.has_start = node.start is not None
        self.written_out = syntax.has_no_names(node.type)
        """Whether its range is the same under all options."""
        self.owner = owner
        self.kinds: tuple[Kind, ...] = (owner,) if owner else ()
        """Those of its owners: none, one or two."""
        if isinstance(owner, Pairs):
            self.kinds = (owner.first, owner.second)
        self.type = of
        self.sight = Sight.OWNER if node.secret else Sight.ALL
        self.size_hidden = bool(node.secret)
        """Whether those who do not see a set, a list or a pile cannot count it either."""
        self.shown_sorted = False
        """Whether pictures of a pile have its cards in the order of their kind."""
        self.out_of_sight = False
        """Whether it only serves the rules, so that no sentence and no picture shows it."""
        self.per_round = node.owner.article == "the" and node.owner.name.text == "round"
        self.refill: tuple[Attribute, int] | None = None
        """The pile that refills this one, and how many cards stay on top of that."""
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
        self.teams: Words | None = None
        """The same for what belongs to teams."""

    @property
    def secret(self) -> bool:
        """Whether anything of it is hidden from anybody."""
        return self.sight is not Sight.ALL

    def words(self, state: State, index: int = 0) -> Words:
        """One owner's value in a state."""
        if self.address is None:
            return self.start[index]
        return state[
            self.address + index : self.address + self.count * width(self.type) : self.count
        ]

    def owners(self, index: int) -> list[tuple[Kind, int]]:
        """The members that one value belongs to."""
        members = divmod(index, len(self.kinds[1])) if self.kinds[1:] else (index,)
        return list(zip(self.kinds, members, strict=False))

    def owners_on(self, side: int) -> Words:
        """For each value, its first owner, or with 1 its second."""
        return tuple(self.owners(index)[side][1] for index in range(self.count))

    def path(self, index: int = 0, quoted: bool = True) -> str:
        """How a trace names one value: `Ann.coins`, `field 3.colour`, `Ann.marker[7]`, `deck`."""
        if self.owner is None:
            return self.name
        (kind, at), *second = self.owners(index)
        member = kind.members[at]
        text = kind.texts[at] if quoted else member
        if isinstance(member, int):
            text = f"field {text}" if kind.name == "Field" else f"{kind.name.lower()}({text})"
        keys = (f"[{(of.texts if quoted else of.members)[key]}]" for of, key in second)
        return f"{text}.{self.name}{''.join(keys)}"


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
