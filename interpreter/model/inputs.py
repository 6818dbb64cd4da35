"""The places where a game waits, and how their options are numbered."""

from enum import StrEnum, auto
from math import prod
from typing import NamedTuple

from ruleplay.diagnostics.spans import Span
from ruleplay.model import values
from ruleplay.model.attributes import Attribute, Words
from ruleplay.model.types import Plain, SetOf, Type, bounds


class Domain(NamedTuple):
    """All values that one part of an input could have, numbered from 0."""

    name: str
    type: Plain | SetOf

    @property
    def low(self) -> int:
        """The first value; for a set, the bit of the first possible member."""
        plain = self.type.item if isinstance(self.type, SetOf) else self.type
        return bounds(plain).low if plain else 0

    @property
    def size(self) -> int:
        """How many there are."""
        if isinstance(self.type, SetOf):
            return 1 << (bounds(self.type.item).high - self.low + 1 if self.type.item else 0)
        return bounds(self.type).high - self.low + 1

    def word(self, code: int) -> int:
        """The value with a number."""
        return code << self.low if isinstance(self.type, SetOf) else code + self.low

    def code(self, data: object) -> int | None:
        """The number of a value, if it is one."""
        words = values.encode(self.type, data)
        if words is None:
            return None
        return words[0] >> self.low if isinstance(self.type, SetOf) else words[0] - self.low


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

    @property
    def combinations(self) -> int:
        """The number of options besides the way out. The first part counts the most."""
        return prod(part.size for part in self.parts)

    def words(self, option: int) -> list[tuple[Type, Words]]:
        """The type and the value of each part of an option."""
        found: list[tuple[Type, Words]] = []
        for part in reversed(self.parts):
            option, code = divmod(option, part.size)
            found.insert(0, (part.type, (part.word(code),)))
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
