"""What the players of a game play for."""

from enum import StrEnum
from typing import NamedTuple


class Goal(StrEnum):
    """In the words of a rule file."""

    WIN = "to win"
    HIGH_SCORE = "for a high score"
    LOW_SCORE = "for a low score"
    PLACE = "for a good place"


class Company(StrEnum):
    """With whom a player shares what comes of the game."""

    ALONE = "alone"
    TEAMS = "in teams"
    TOGETHER = "together"


class Aim(NamedTuple):
    """What a `players play` line says. None is what it leaves open."""

    goal: Goal | None = None
    company: Company | None = None
