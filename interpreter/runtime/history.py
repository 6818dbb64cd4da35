"""What happened in a game: a chain of moments, one for each run of the machine."""

from collections.abc import Iterator, Sequence
from enum import StrEnum, auto
from typing import NamedTuple

from ruleplay.machine.executor import Note as Told
from ruleplay.machine.executor import Position
from ruleplay.machine.instructions import join_words
from ruleplay.model import piles
from ruleplay.model.attributes import Attribute, Sight, Words
from ruleplay.model.compiled import NoteKind
from ruleplay.model.inputs import Site
from ruleplay.model.types import ListOf, PileOf, SetOf, Type, width

BREAKS = frozenset({NoteKind.ROUND_END, NoteKind.RESTART})
UNSEEN = -1
"""Stands for the option of an input that a seat did not see, and for such a card."""
BY_NAME, BOTTOM = 0, -1
"""Stand for the position that a card leaves, if that is not told, and for that under a pile."""

Slot = tuple[Attribute, int]
"""One owner's value of an attribute."""


class MomentKind(StrEnum):
    """What set the machine running."""

    SETUP = auto()
    GIVEN = auto()
    TURN = auto()
    INPUT = auto()


class Resized(NamedTuple):
    """Stands for the note of a change, where a seat sees only the size of a set or a list."""

    note: int
    owner: int
    old: int
    new: int


def size(of: Type, words: Sequence[int]) -> int:
    """Of a set, a list or a pile."""
    return join_words(list(words)).bit_count() if isinstance(of, SetOf) else words[0]


def addresses_of(place: Slot) -> range:
    """Where its words lie in a state."""
    attribute, owner = place
    first, count = attribute.address or 0, attribute.count
    return range(first + owner, first + count * width(attribute.type), count)


class Glimpse(NamedTuple):
    """How a place looks to somebody who has not followed it."""

    place: Slot
    words: Words | None
    """If they see all of it."""
    size: int | None
    top: int = UNSEEN

    @classmethod
    def of(cls, place: Slot, words: Words, sees: bool) -> "Glimpse":
        """Whoever does not see a place may still see its size, or its top card."""
        attribute, of = place[0], place[0].type
        counts = isinstance(of, SetOf | ListOf | PileOf) and (sees or not attribute.size_hidden)
        top = UNSEEN
        if isinstance(of, PileOf):
            cards = [UNSEEN if card is None else card for card in piles.cells(of, words)]
            words = piles.pack(of, cards)  # without its bag
            top = cards[0] if cards and attribute.sight is Sight.TOP else UNSEEN
        return cls(place, words if sees else None, size(of, words) if counts else None, top)


class Moment(NamedTuple):
    """One run of the machine, from one stop to the next."""

    previous: "Moment | None"
    kind: MomentKind
    position: Position
    """Where the run ended."""
    told: list[Told]
    site: Site | None = None
    subject: int = 0
    """The seat that decides or whose turn begins, or the owner that is dealt to."""
    option: int = 0
    given: str = ""
    arranged: tuple[tuple[Slot, Words], ...] = ()
    """What a `given` line changed. That is no effect."""
    glimpses: tuple[Glimpse, ...] = ()
    """Only in an observed moment: how places look after it, if they have come into the seat's sight
    or left it with a change of teams, or if a `given` line may have changed them."""
    only_move: bool = False
    """Whether it is a wide decision that had no other."""
    has_gaps: bool = False
    """Whether its state has 0 for what a seat does not know, so that the machine cannot run it."""

    def __repr__(self) -> str:
        return f"Moment({self.kind})"


def backwards(last: Moment | None) -> Iterator[Moment]:
    """The chain from its end."""
    while last:
        yield last
        last = last.previous


def moments(last: Moment) -> list[Moment]:
    """The chain from its beginning."""
    return since(None, last)


def since(earlier: Moment | None, last: Moment) -> list[Moment]:
    """The chain from just after an earlier moment of it."""
    chain = []
    for moment in backwards(last):
        if moment is earlier:
            break
        chain.append(moment)
    return chain[::-1]


def turn_after(last: Moment, seat: int) -> Moment:
    """The beginning of the next turn, before anything has run in it."""
    begun = last.position._replace(turns=last.position.turns + 1)
    return Moment(last, MomentKind.TURN, begun, [], None, seat)


def last_shared(one: Moment | None, other: Moment | None) -> Moment | None:
    """Where two chains fork. It takes as long as they are apart."""
    passed = set()
    ends = [one, other] if one and other else []
    while ends:
        moment = ends.pop(0)
        if id(moment) in passed:
            return moment
        passed.add(id(moment))
        ends += [moment.previous] if moment.previous else []
    return None
