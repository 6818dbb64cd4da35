"""The types of the language, and how their values lie in slots.

A member of a kind is its index. A set has one bit for each possible member, and for numbers that
bit is the number. A list is its length and then its items, with 0 in the unused places.
"""

from collections.abc import Sequence
from typing import NamedTuple

from ruleplay.diagnostics import limits
from ruleplay.diagnostics.spans import Source, Span
from ruleplay.diagnostics.words import Phrase
from ruleplay.machine.instructions import WORD_BITS

NONE = -(2**31)
"""An optional value that is absent: outside the range of numbers."""

Member = bool | int | str


class Number(NamedTuple):
    """Whole numbers from `low` to `high`."""

    low: int = -limits.NUMBER
    high: int = limits.NUMBER


class PictureCell(NamedTuple):
    """A cell of a card table that names a picture. Only printing and `check` open the file."""

    file: str
    span: Span
    place: Phrase
    within: Source
    """The rule file in or under whose folder the picture must lie."""


class Artwork(NamedTuple):
    """Such a picture, ready to print. The typesetter would hold a JPEG in memory unpacked."""

    checksum: str
    """Of the designer's file."""
    pdf: bytes


class Kind:
    """Named things in a fixed order: colours, players, fields, dice, pieces."""

    def __init__(
        self, name: str, members: Sequence[Member], texts: Sequence[str] | None = None
    ) -> None:
        self.name = name
        self.members = tuple(members)
        self.texts = tuple(texts or map(str, members))
        """How a trace writes each member."""
        self.titles: dict[Member, str] = {}
        self.sentences: dict[Member, str] = {}
        self.pictures: dict[Member, PictureCell] = {}
        """What is printed on the members of a card table."""
        self.rows: dict[Member, Span] = {}
        """Where such a table names them."""
        self.parts: tuple[tuple[str, Plain], ...] = ()
        """Of `every Rank of Suit`, those two kinds by name. The first runs fastest."""
        self.index = {member: place for place, member in enumerate(members)}

    def __repr__(self) -> str:
        return self.name

    def __len__(self) -> int:
        return len(self.members)

    def __bool__(self) -> bool:
        return True


Plain = Number | Kind


class Optional(NamedTuple):
    """A plain value or `none`. Without `inner` it is the type of `none` itself."""

    inner: Plain | None
    sort: str = "optional"  # tuples of different classes would otherwise be equal


class SetOf(NamedTuple):
    """Without `item` it is the type of `{}`."""

    item: Plain | None
    sort: str = "set"


class ListOf(NamedTuple):
    """Without `item` it is the type of `[]`."""

    item: Plain | None
    capacity: int


class PileOf(NamedTuple):
    """The type of an attribute only. `piles.py` says how it lies in slots."""

    item: Plain
    capacity: int
    all_different: bool
    shuffled: bool

    @property
    def cell_bits(self) -> int:
        """A cell holds a card plus 1."""
        return (bounds(self.item).high + 1).bit_length()

    @property
    def cell_mask(self) -> int:
        """The bits of the first cell in a word."""
        return (1 << self.cell_bits) - 1

    @property
    def cells_a_word(self) -> int:
        """How many cells share one."""
        return WORD_BITS // self.cell_bits

    @property
    def cell_words(self) -> int:
        """How many words the cells take."""
        return -(-self.capacity // self.cells_a_word)


Type = Plain | Optional | SetOf | ListOf | PileOf

TRUTH = Kind("Truth", (False, True), ("no", "yes"))


def bounds(plain: Plain) -> Number:
    """The integers that stand for a type's values."""
    return plain if isinstance(plain, Number) else Number(0, len(plain) - 1)


def words_for(bit_count: int) -> int:
    """How many slots hold that many bits."""
    return max(1, -(-bit_count // WORD_BITS))


def width(of: Type) -> int:
    """How many slots a value takes."""
    if isinstance(of, PileOf):
        cards = bounds(of.item).high + 1
        return 1 + of.cell_words + of.shuffled * (words_for(cards) if of.all_different else cards)
    if isinstance(of, SetOf):
        return words_for(bounds(of.item).high + 1) if of.item else 1
    return 1 + of.capacity if isinstance(of, ListOf) else 1


def blank(of: Type) -> tuple[int, ...]:
    """A harmless value: 0 or the number nearest to it, no, none, empty, or the first member."""
    if isinstance(of, Number):
        return (min(max(0, of.low), of.high),)
    return (NONE,) if isinstance(of, Optional) else (0,) * width(of)


def core(of: Type | None) -> Plain | None:
    """The plain type inside an optional value, a set, a list or a pile."""
    if isinstance(of, SetOf | ListOf | PileOf):
        return of.item
    return of.inner if isinstance(of, Optional) else of


def join(a: Type, b: Type) -> Type | None:
    """The narrowest type that holds both, if there is one."""
    first, second = core(a), core(b)
    if isinstance(first, Number) and isinstance(second, Number):
        plain: Plain | None = Number(min(first.low, second.low), max(first.high, second.high))
    elif first is None or second is None or first is second:
        plain = first or second
    else:
        return None
    if isinstance(a, ListOf) and isinstance(b, ListOf):
        return ListOf(plain, max(a.capacity, b.capacity))
    if isinstance(a, SetOf) and isinstance(b, SetOf):
        return SetOf(plain)
    if isinstance(a, SetOf | ListOf) or isinstance(b, SetOf | ListOf):
        return None
    return Optional(plain) if isinstance(a, Optional) or isinstance(b, Optional) else plain


def spell(of: Type | None) -> str:
    """As a rule file writes it."""
    if isinstance(of, Number):
        return "Number" if of == Number() else f"{of.low} to {of.high}"
    if isinstance(of, Optional):
        return f"optional {spell(of.inner)}"
    if isinstance(of, SetOf):
        return f"set of {spell(of.item)}"
    if isinstance(of, ListOf):
        return f"list of up to {of.capacity} {spell(of.item)}"
    if isinstance(of, PileOf):
        return f"pile of {spell(of.item)}"
    return of.name if of else "..."


def describe(of: Type) -> Phrase:
    """For a message: `a number`, `a set of Colour`."""
    inner = core(of)
    if inner is None:
        return Phrase("type/none" if isinstance(of, Optional) else "type/empty")
    if isinstance(of, SetOf | ListOf | PileOf):
        items = Phrase("type/numbers") if isinstance(inner, Number) else inner.name
        return Phrase(f"type/{spell(of).split()[0]}", items=items)
    if inner is TRUTH or isinstance(inner, Number):
        return Phrase("type/truth" if inner is TRUTH else "type/number")
    vowel = inner.name[0] in "AEIOUaeiou"
    return Phrase("type/member-with-vowel" if vowel else "type/member", kind=inner.name)
