"""What `call` and `tell` lines say. They never change how a game is played."""

import re
from collections.abc import Mapping
from enum import StrEnum, auto
from typing import NamedTuple

from ruleplay.diagnostics.spans import Span

PLACEHOLDER = re.compile(r"\{([^{}]*)\}")
SECRET = "secret"
"""In a condition, the value of a choice or a roll for those who do not see it."""
PLAYER, OWNER, OLD, NEW, GAINED, LOST = "player", "owner", "old", "new", "gained", "lost"
FIELD, CARD = "field", "card"


class Told(StrEnum):
    """What a `tell` line can be about. Of several things with one name, it is the first that it
    fits."""

    DECISION = auto()
    EVENT = auto()
    REVEALED = auto()
    ATTRIBUTE = auto()
    DIE = auto()
    ABILITY = auto()


OWN_FACTS = {
    Told.EVENT: (FIELD, OLD, NEW, GAINED, LOST),
    Told.ATTRIBUTE: (OWNER, OLD, NEW, GAINED, LOST),
    Told.ABILITY: (CARD,),
}
"""Every sentence also knows `player`, the turn's choices and rolls, and the table's attributes."""


class Condition(NamedTuple):
    """`right` is a number, or the name of a member, of a way out or of another fact."""

    left: str
    operator: str
    right: int | str


class Telling(NamedTuple):
    """A `tell` line. Without a text, the thing is passed over."""

    sort: Told
    name: str
    conditions: tuple[Condition, ...]
    text: str
    span: Span


class Calling(NamedTuple):
    """A `call` line. What is counted also has a word for one of them."""

    text: str
    one: str | None
    span: Span


class Wording(NamedTuple):
    """The tellings stand in the order in which they are tried."""

    names: Mapping[str, Calling] = {}
    tellings: tuple[Telling, ...] = ()
