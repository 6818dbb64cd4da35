"""What `look` lines say about the things of a game. They never change how it is played."""

from typing import NamedTuple

from ruleplay.model.types import Member

COLOURS = {
    "red": "#d9433b",
    "orange": "#f28e2b",
    "yellow": "#f7d13d",
    "green": "#3f9b53",
    "blue": "#2f74c9",
    "violet": "#8b56bd",
    "purple": "#7a3b96",
    "pink": "#f08cb8",
    "magenta": "#c2287f",
    "brown": "#8d5f3b",
    "teal": "#12858a",
    "cyan": "#55c7e0",
    "navy": "#22335c",
    "gold": "#dcae35",
    "silver": "#c9cdd3",
    "grey": "#9a9ea5",
    "gray": "#9a9ea5",
    "black": "#26262b",
    "white": "#ffffff",
}
"""A member of a kind that has one of these names needs no `look` line to be drawn in it."""

EVENT, BOARD, MARKS = "an event", "a board", "a set of fields"
"""These stand where a kind's name would in the key of a look."""


class Look(NamedTuple):
    """None is what the picture chooses by itself."""

    colour: str | None = None
    """As `#rrggbb`."""
    symbol: str | None = None
    shape: str | None = None
    size: int | None = None


Looks = dict[tuple[str, Member], Look]
"""By the name of a kind and one of its members."""


def look_of(looks: Looks, kind: str, member: Member) -> Look:
    """A member's look, with the colour that its name stands for unless it was given another."""
    look = looks.get((kind, member), Look())
    named = COLOURS.get(str(member)) if kind not in ("Player", EVENT, BOARD) else None
    return look._replace(colour=look.colour or named)
