"""How games go: how long they take, who leads on the way, and what the author measures."""

from typing import NamedTuple

import numpy as np

from ruleplay.analysis.balance.stakes import payoffs_of
from ruleplay.analysis.balance.watching import TENTHS, Watched
from ruleplay.analysis.simulation.estimates import Distribution, Share
from ruleplay.analysis.simulation.tally import Histogram
from ruleplay.machine.native.kernels import Floats, Ints
from ruleplay.model.aims import Scoring
from ruleplay.model.measures import Pace
from ruleplay.model.tree import range_of
from ruleplay.runtime.game import Game
from ruleplay.runtime.measuring import Measurer

_FEWEST_TURNS, _FEWEST_GAMES = 6, 100
_MOST_MEASURED = 2_000


class Minutes(NamedTuple):
    """Of the finished games."""

    mean: float
    short: float
    long: float
    """Four games in five lie between these two."""
    pace: Pace
    is_guess: bool
    """Whether neither the file nor the caller gave the pace."""


class Leaders(NamedTuple):
    """Over the games in which somebody ends ahead. Tuples go by tenths of a game's turns."""

    fair: float
    """How often any one seat ends ahead."""
    holds: tuple[Share, ...]
    """How often the leader of that moment does."""
    comes_back: tuple[Share, ...]
    """How often whoever is last does."""


class Measured(NamedTuple):
    """An author's measure, over finished games."""

    name: str
    sentence: str
    is_truth: bool
    """Then yes counts 1."""
    overall: Distribution
    """Of a measure for each player, the values of all seats."""
    by_seat: tuple[float, ...]
    of_winners: float | None
    of_others: float | None


def minutes_of(minutes: Floats, pace: Pace, is_guess: bool) -> Minutes | None:
    """None without any game."""
    if not len(minutes):
        return None
    short, long = np.quantile(minutes, [0.1, 0.9]).tolist()
    return Minutes(float(minutes.mean()), short, long, pace, is_guess)


def has_a_course(games: Watched) -> bool:
    """Whether they are long enough for anybody to lead."""
    return bool(games.turns.mean() >= _FEWEST_TURNS)


def leaders_of(games: Watched, scoring: Scoring) -> Leaders | None:
    """None if too few were judged and decided."""
    payoffs = payoffs_of(games, scoring)
    is_counted = (payoffs.max(0) > payoffs.min(0)) & (games.leaders >= 0).all(0)
    if (count := int(is_counted.sum())) < _FEWEST_GAMES:
        return None
    ahead = (payoffs == payoffs.max(0))[:, is_counted]

    def shares(seats: Ints) -> tuple[Share, ...]:
        won = np.take_along_axis(ahead, seats[:, is_counted], 0).sum(1)
        return tuple(Share(int(won[tenth]), count) for tenth in range(TENTHS))

    return Leaders(float(ahead.mean()), shares(games.leaders), shares(games.trailers))


def measures_of(game: Game, measurer: Measurer, games: Watched) -> tuple[Measured, ...]:
    """The Python executor works them out, so the first games stand for all."""
    indices = np.flatnonzero(games.finished)[:_MOST_MEASURED]
    ends = zip(games.states.T[indices].tolist(), games.turns[indices].tolist(), strict=True)
    rows = iter(np.array([measurer.values(*end) for end in ends], np.int64).T)
    won, found = games.won[:, indices] > 0, []
    for measure in game.compiled.tree.measures if len(indices) else ():
        values = np.array([next(rows) for _ in measure.values])
        lows, highs = zip(
            *((0, 1) if measure.is_truth else range_of(one) for one in measure.values), strict=True
        )
        overall = Histogram.of(values.reshape(-1)).distribution((min(lows), max(highs)), False)
        assert overall
        by_seat, parts = (), [None, None]
        if measure.is_of_players and len(values) > 1:
            by_seat = tuple(values.mean(1).tolist())
            if won.any() and not won.all():
                parts = [values[won].mean().item(), values[~won].mean().item()]
        found.append(
            Measured(measure.name, measure.sentence, measure.is_truth, overall, by_seat, *parts)
        )
    return tuple(found)
