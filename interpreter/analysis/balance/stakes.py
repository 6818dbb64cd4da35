"""What an edge or a gain is measured in, and how sure one is."""

from enum import StrEnum, auto
from math import sqrt
from typing import NamedTuple

import numpy as np

from ruleplay.analysis.balance.watching import Watched
from ruleplay.analysis.simulation.estimates import quantile
from ruleplay.machine.native.kernels import Floats
from ruleplay.model.aims import Company, Goal, Scoring

TOPICS = 5
"""Seats, choices, skill, leaders and endings share the chance of a false finding."""


class Stake(StrEnum):
    """What the players play for: a share of the win, the worth of a place, or a lead in points."""

    WINS = auto()
    PLACES = auto()
    SCORE = auto()


def stake_of(scoring: Scoring) -> Stake:
    """By the `players play` line."""
    if scoring.is_for_score:
        return Stake.SCORE
    return Stake.PLACES if scoring.aim.goal is Goal.PLACE and has_rivals(scoring) else Stake.WINS


def has_rivals(scoring: Scoring) -> bool:
    """Or else one plays alone, or all together."""
    shares_score = scoring.is_for_score and scoring.score_is_shared
    return scoring.seats > 1 and scoring.aim.company is not Company.TOGETHER and not shares_score


def payoffs_of(games: Watched, scoring: Scoring) -> Floats:
    """By seat and game, what was won of the stake."""
    if scoring.is_for_score:
        return games.leads
    # Among rivals, a win that all share is as good as a draw.
    is_shared = games.worths.min(0) * has_rivals(scoring) == 1
    return np.where(is_shared, 1 / scoring.seats, games.worths)


def unit_of(games: Watched, blind: Watched, scoring: Scoring) -> float:
    """What counts as much as a whole win. That lies two standard deviations above a loss, which are
    those of random play if the bots always get the same."""
    spread = float(np.std(games.leads) or np.std(blind.leads))
    return 2 * spread if scoring.is_for_score and spread else 1.0


class Estimate(NamedTuple):
    """A mean. Its interval is widened for all the means that are looked at with it."""

    value: float
    low: float
    high: float

    @property
    def sure(self) -> float:
        """The end of the interval that is nearest to 0; and 0 if it may be noise."""
        return max(self.low, 0.0) + min(self.high, 0.0)

    @property
    def margin(self) -> float:
        """Half the interval."""
        return (self.high - self.low) / 2


def from_sums(games: float, total: float, squares: float, looks: int, unit: float) -> Estimate:
    """One game more, a whole unit off, stands for those that are too rare for the sample."""
    count = max(games, 1)
    mean = total / count
    error = sqrt(max(0, squares - total * mean) + unit * unit) / count
    margin = quantile(looks * TOPICS) * error * (1 + 4 / count)  # about Student's, or wider
    return Estimate(mean, mean - margin, mean + margin)


def estimate(values: Floats, looks: int = 1, unit: float = 1.0) -> Estimate:
    """Of a number that each game had."""
    return from_sums(len(values), float(values.sum()), float((values**2).sum()), looks, unit)
