"""The steps of a game on their way to becoming sentences."""

from collections import Counter
from collections.abc import Sequence
from enum import StrEnum, auto
from typing import NamedTuple

from ruleplay.diagnostics.words import Text
from ruleplay.model.types import Number, Plain, core
from ruleplay.model.values import members
from ruleplay.render.narration.causes import Cause
from ruleplay.runtime.effects import Effect, EffectKind
from ruleplay.runtime.history import Slot


class Role(StrEnum):
    """What a sentence tells."""

    TURN = auto()
    INPUT = auto()
    EFFECT = auto()
    CLOSING = auto()


CARDS = "\0"

Thing = tuple[Plain | None, int]
"""A member with its kind, or a number with None."""


def things_of(kind: Plain | None, held: Sequence[int]) -> frozenset[Thing]:
    """So that the same thing is equal wherever it is kept."""
    return frozenset((None if isinstance(kind, Number) else kind, word) for word in held)


class Said(NamedTuple):
    """What already has its words."""

    text: Text
    role: Role = Role.EFFECT
    seat: int | None = None
    names: frozenset[Thing] = frozenset()
    """What the seat does something with, so that choosing it need not be told as well."""


class Chosen(NamedTuple):
    """A decision in the usual words. What follows from it may say it better."""

    said: Said


class Rolled(NamedTuple):
    """`face` is None for those who do not see it."""

    die: str
    of: Plain
    face: int | None
    seat: int | None
    secret: bool


class Passed(NamedTuple):
    """Cards or pieces that move. A deal has no source."""

    source: Slot | None
    target: Slot
    of: Plain | None
    cards: tuple[int, ...]
    under: bool = False
    own_words: str = ""
    """The author's sentence. `CARDS` stands in it until those that come one by one are known."""


class Happening(NamedTuple):
    """`at` is the place of its moment among those that are told."""

    at: int
    what: Said | Chosen | Rolled | Passed | Effect
    cause: Cause = Cause()


def gained_and_lost(effect: Effect) -> tuple[list[int], list[int]]:
    """Of a set or a list."""
    old, new = (Counter(members(effect.type, words)) for words in (effect.old, effect.new))
    gained = [] if effect.kind is EffectKind.LOSES else [*(new - old).elements()]
    return gained, [] if effect.kind is EffectKind.GAINS else [*(old - new).elements()]


def seat_of(slot: Slot) -> int | None:
    """The player to whom a place belongs."""
    return slot[0].seats[slot[1]] if slot[0].seats else None


def slot_of(effect: Effect) -> Slot:
    """The place that it changes or shows."""
    assert effect.note.attribute
    return effect.note.attribute, effect.owner


def kind_of(effect: Effect) -> Plain | None:
    """That of its values."""
    return core(effect.type)
