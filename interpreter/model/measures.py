"""What an author wants to know of a game, and how fast people play it. Neither is a rule."""

from typing import NamedTuple

from ruleplay.model.tree import Expr


class Measure(NamedTuple):
    """A number or a truth at the end of a game."""

    name: str
    sentence: str
    values: tuple[Expr, ...]
    """One for each seat if it `is_of_players`, and else one."""
    is_of_players: bool
    is_truth: bool


class Pace(NamedTuple):
    """The seconds that people take for each of these."""

    decision: float = 0
    roll: float = 0
    turn: float = 0
    game: float = 0


GUESSED_PACE = Pace(decision=8, roll=4, turn=3)
LONGEST_DURATION = 24 * 60 * 60

DURATIONS = {
    f"{word} a {unit}": (unit, seconds)
    for word, seconds in (("seconds", 1), ("second", 1), ("minutes", 60), ("minute", 60))
    for unit in Pace._fields
}
"""The words after a number in a `pace` line."""
