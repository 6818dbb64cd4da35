"""What a change of rules does: the same games under each set of rules, compared game by game.

Game i has the same random stream under all of them. Where a change touches few games, the rest
cancel out, and a far smaller difference shows than between independent samples.
"""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from math import sqrt
from typing import Any, NamedTuple

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from ruleplay.analysis.batches import Crew
from ruleplay.analysis.estimates import Share, quantile
from ruleplay.analysis.matches import Match
from ruleplay.machine.instructions import Ending
from ruleplay.machine.results import ENDING, SCORED, SCORES, TURNS, UNFINISHED, WINNERS
from ruleplay.traces.play import GameFault

_RARE_ENDINGS = {"draws": Ending.DRAW.value, "losses": Ending.LOSS.value, "unfinished": UNFINISHED}
_ORDER = ("turns", "wins", *_RARE_ENDINGS, "score", "skill")


class Measure(NamedTuple):
    """`name` is turns, wins, draws, losses, unfinished, score or skill."""

    name: str
    seat: int | None = None

    @property
    def is_share(self) -> bool:
        """Whether its values lie from 0 to 1."""
        return self.name not in ("turns", "score")


@frozen
class Figure:
    """A measure under one set of rules, and its difference from the first set."""

    value: float
    difference: float | None = None
    interval: tuple[float, float] | None = None
    """All intervals of a comparison hold together, at 95 %. None if there are too few games."""

    @property
    def may_be_noise(self) -> bool:
        """Whether the games cannot tell the difference from none."""
        return self.interval is None or self.interval[0] <= 0 <= self.interval[1]


@frozen
class Comparison:
    """Lists have an entry for each set of rules."""

    figures: dict[Measure, list[Figure | None]]
    """None where a measure does not apply, such as a seat that a game lacks."""
    changed: list[Share]
    """The games that came out otherwise than under the first rules."""
    comparisons: int
    """How many differences the intervals allow for."""


class FaultInComparison(Exception):
    """The rules number `place` broke down in a game."""

    def __init__(self, place: int, fault: GameFault) -> None:
        super().__init__(place)
        self.place, self.fault = place, fault


Series = tuple[NDArray[Any], NDArray[Any]]
"""By game: a number, and whether the game counts. The measure is the ratio of their sums."""


class Sums:
    """Whole numbers, so that they do not depend on how the games were cut up."""

    def __init__(self) -> None:
        self.totals: dict[tuple[Measure, int], NDArray[Any]] = {}
        """By measure and rules: the sums of the series."""
        self.products: dict[tuple[Measure, int], NDArray[Any]] = {}
        """The sums of all products of the first rules' series and these rules' series."""
        self.changed = Counter[int]()
        self.broken: tuple[int, int] | None = None
        """The index of the first game with a run-time error, and its rules."""

    def add(self, other: "Sums") -> None:
        """Takes in more games, or more measures."""
        for mine, theirs in ((self.totals, other.totals), (self.products, other.products)):
            for key, sums in theirs.items():
                mine[key] = mine.get(key, 0) + sums
        self.changed.update(other.changed)

    def value(self, measure: Measure, place: int) -> Fraction | None:
        """A measure under one set of rules, if any game counts for it."""
        total, games = self.totals.get((measure, place), (0, 0))
        return Fraction(total, games) if games else None


def comparison_of(sums: Sums, count: int, games: int) -> Comparison:
    """Holds each of `count` sets of rules against the first."""
    changed = [Share(sums.changed[place], games) for place in range(count)]
    places, measures = range(count), _worth_showing(sums, count)
    comparisons = sum(
        sums.value(measure, 0) is not None and sums.value(measure, place) is not None
        for measure in measures
        for place in places[1:]
    )
    figures = {m: [_figure(sums, m, place, comparisons) for place in places] for m in measures}
    return Comparison(figures, changed, comparisons)


def sums_of(matches: Sequence[Match], games: int, crew: Crew, skill: bool = False) -> Sums:
    """Plays the games. With `skill`, the matches come from `Match.against_random`."""
    sums, place = Sums(), 0

    def take(batch: Sums) -> None:
        nonlocal place
        if batch.broken:
            index, place = batch.broken
            matches[place].fail(index)
        sums.add(batch)

    try:
        for place in range(len(matches)):
            matches[place].prepare()
        crew.run(partial(_batch, matches, skill), games, all(m.native for m in matches), take)
    except GameFault as fault:
        raise FaultInComparison(place, fault) from None
    return sums


def _batch(matches: Sequence[Match], skill: bool, games: range) -> Sums:
    sums = Sums()
    first_results = np.empty(0, np.int64)
    first: dict[Measure, Series] = {}
    for place, match in enumerate(matches):
        results = match.play(games).results
        if results.shape[1] < len(games):
            # Go on with the games before it, so that the lowest index is the one reported.
            sums.broken, games = (games[results.shape[1]], place), games[: results.shape[1]]
        if sums.broken:
            continue
        series = _series(results, len(match.game.players), games if skill else None)
        if not place:
            first_results, first = results, series
        elif not skill:
            shared = min(len(results), len(first_results))
            sums.changed[place] = int((results[:shared] != first_results[:shared]).any(0).sum())
        for measure, own in series.items():
            sums.totals[measure, place] = np.array([int(row.sum()) for row in own], object)
            if place and measure in first:
                sums.products[measure, place] = _products(np.array([*first[measure], *own]))
    return sums


def _series(results: NDArray[np.int64], seats: int, skill: range | None) -> dict[Measure, Series]:
    every = np.ones(results.shape[1], np.int64)
    if skill is not None:
        bot_seats = np.arange(skill.start, skill.stop) % seats
        return {Measure("skill"): (results[WINNERS] >> bot_seats & 1, every)}
    finished = results[ENDING] != UNFINISHED
    found: dict[Measure, Series] = {Measure("turns"): (results[TURNS] * finished, finished)}
    for seat in range(seats):
        found[Measure("wins", seat)] = results[WINNERS] >> seat & 1, every
    for name, ending in _RARE_ENDINGS.items():
        found[Measure(name)] = results[ENDING] == ending, every
    for seat, scores in enumerate(results[SCORES:]):
        found[Measure("score", seat)] = scores, results[SCORED]
    return found


def _products(rows: NDArray[np.int64]) -> NDArray[Any]:
    fits = int(np.abs(rows).max()) ** 2 * rows.shape[1] < 2**63
    exact = rows if fits else rows.astype(object)
    products: NDArray[Any] = (exact @ exact.T).astype(object)
    return products


def _worth_showing(sums: Sums, count: int) -> list[Measure]:
    """Leaves out what never happens, and a second seat that wins just when the first does not."""

    def values(measure: Measure) -> list[Fraction | None]:
        return [sums.value(measure, place) for place in range(count)]

    def says_something(measure: Measure) -> bool:
        if measure == Measure("wins", 1) and (Measure("wins", 2), 0) not in sums.totals:
            pairs = zip(values(Measure("wins", 0)), values(measure), strict=True)
            return any(one is None or other != 1 - one for one, other in pairs)
        if measure.name in _RARE_ENDINGS:
            return any(values(measure))
        return any(value is not None for value in values(measure))

    measures = {measure for measure, _ in sums.totals}
    return sorted(filter(says_something, measures), key=lambda m: (_ORDER.index(m.name), m.seat))


def _figure(sums: Sums, measure: Measure, place: int, comparisons: int) -> Figure | None:
    before, after = sums.value(measure, 0), sums.value(measure, place)
    if after is None:
        return None
    if before is None or not place:
        return Figure(float(after))
    games_before, games_after = sums.totals[measure, 0][1], sums.totals[measure, place][1]
    games, difference = min(games_before, games_after), float(after - before)
    if games < 2:
        return Figure(float(after), difference)
    # The delta method: how much each game moves the difference of the two ratios.
    per_before, per_after = Fraction(1, games_before), Fraction(1, games_after)
    slopes = np.array([-per_before, before * per_before, per_after, -after * per_after])
    variance = float(slopes @ sums.products[measure, place] @ slopes)
    # Two imagined games that differ a little keep a few real ones from seeming certain. For
    # shares this is close to Agresti and Min's interval.
    variance += (1 + 2 * difference**2) / games**2
    half = quantile(comparisons, games) * sqrt(variance)
    low, high = difference - half, difference + half
    interval = (max(low, -1.0), min(high, 1.0)) if measure.is_share else (low, high)
    return Figure(float(after), difference, interval)
