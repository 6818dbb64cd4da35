"""The places where a game waits, and how their options are numbered."""

from enum import StrEnum, auto
from math import prod
from typing import NamedTuple

from ruleplay.diagnostics.spans import Span
from ruleplay.machine.instructions import bits, join_words, split_words
from ruleplay.model import values
from ruleplay.model.attributes import Attribute, Words
from ruleplay.model.types import ListOf, Number, Plain, SetOf, Type, bounds, core, width


class Domain(NamedTuple):
    """All values that one part of an input could have, numbered from 0."""

    name: str
    type: Plain | SetOf | ListOf
    most: int | None = None
    """How many things it can be, if they are chosen one by one. A list of them is sorted."""
    of_turnings: bool = False
    """Whether its options are a tile's turnings, each of which stands for all that look alike."""

    @property
    def item(self) -> Plain:
        """What a value is, or is made of."""
        return core(self.type) or Number(0, -1)

    @property
    def low(self) -> int:
        """The first value; for a set, the bit of the first possible member."""
        return bounds(self.item).low

    @property
    def size(self) -> int:
        """How many there are."""
        if isinstance(self.type, ListOf):
            return 1 << self._bits_a_thing * self.type.capacity
        count = bounds(self.item).high - self.low + 1
        return 1 << count if isinstance(self.type, SetOf) else count

    @property
    def _bits_a_thing(self) -> int:
        return (bounds(self.item).high - self.low + 1).bit_length()

    def word(self, code: int) -> int:
        """The value with a number, if it takes one word."""
        return code << self.low if isinstance(self.type, SetOf) else code + self.low

    def words(self, code: int) -> Words:
        """The value with a number."""
        if isinstance(self.type, ListOf):
            things = [thing + self.low for thing in self.things(code)]
            return (len(things), *things, *[0] * (self.type.capacity - len(things)))
        word = self.word(code)
        return split_words(word, width(self.type)) if isinstance(self.type, SetOf) else (word,)

    def code(self, data: object) -> int | None:
        """The number of a value, if it is one."""
        words = values.encode(self.type, data)
        if words is None:
            return None
        if isinstance(self.type, ListOf):
            return self.code_of_things([word - self.low for word in words[1 : words[0] + 1]])
        return (
            join_words(words) >> self.low if isinstance(self.type, SetOf) else words[0] - self.low
        )

    def things(self, code: int) -> list[int]:
        """Those of the set or the list with a number, each counted from `low`."""
        if isinstance(self.type, SetOf):
            return bits(code)
        each = self._bits_a_thing
        return [(code >> at) % (1 << each) - 1 for at in range(0, code.bit_length(), each)]

    def code_of_things(self, things: list[int]) -> int:
        """The inverse of `things`, in whatever order they come."""
        if isinstance(self.type, SetOf):
            return sum(1 << thing for thing in things)
        return sum(thing + 1 << self._bits_a_thing * at for at, thing in enumerate(sorted(things)))


class SiteKind(StrEnum):
    """What sort of input the game waits for."""

    ROLL = auto()
    DEAL = auto()
    DECISION = auto()


class Site(NamedTuple):
    """A place where the game waits for an input."""

    kind: SiteKind
    name: str
    span: Span
    sentence: str
    parts: tuple[Domain, ...]
    secret: bool = False
    way_out: str | None = None
    """The word for choosing nothing; it is the last option."""
    attribute: Attribute | None = None
    """Where a deal goes; the machine's first arg is the index of its owner."""
    seen_like: Attribute | None = None
    """The secret that a roll goes into, with its owner as the first arg. Any other secret roll is
    seen by the seat that is the first arg, and by nobody if that is -1."""
    wide: bool = False
    """Whether the machine asks for an option in the small steps of `steps.py`."""

    @property
    def combinations(self) -> int:
        """The number of options besides the way out. The first part counts the most."""
        return prod(part.size for part in self.parts)

    def words(self, option: int) -> list[tuple[Type, Words]]:
        """The type and the value of each part of an option."""
        pairs = zip(self.parts, self.codes(option), strict=True)
        return [(part.type, part.words(code)) for part, code in pairs]

    def codes(self, option: int) -> list[int]:
        """The number of each part's value."""
        found: list[int] = []
        for part in reversed(self.parts):
            option, code = divmod(option, part.size)
            found.insert(0, code)
        return found

    def data(self, option: int) -> values.Data:
        """An option as Python data: a tuple, if it has several parts."""
        if option == self.combinations:
            return self.way_out
        parts = tuple(values.decode(*part) for part in self.words(option))
        return parts[0] if len(parts) == 1 else parts

    def text(self, option: int) -> str:
        """An option as a trace writes it."""
        if option == self.combinations:
            return str(self.way_out)
        return ", ".join(values.show(*part) for part in self.words(option))

    def option(self, data: object) -> int | None:
        """The inverse of `data`; None for what this site could never offer."""
        if self.way_out and data == self.way_out:
            return self.combinations
        given = (data,) if len(self.parts) == 1 else data
        if not isinstance(given, tuple | list) or len(given) != len(self.parts):
            return None
        option = 0
        for part, value in zip(self.parts, given, strict=True):
            code = part.code(value)
            if code is None:
                return None
            option = option * part.size + code
        return option
