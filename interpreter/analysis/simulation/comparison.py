"""What a change of rules does: the same games under each set of rules, compared game by game.

Game i has the same random stream under all of them. Where a change touches few games, the rest
cancel out, and a far smaller difference shows than between independent samples.
"""

from collections import Counter
from collections.abc import Sequence
from enum import StrEnum, auto
from fractions import Fraction
from functools import partial
from typing import NamedTuple

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from ruleplay.analysis.simulation.batches import Crew
from ruleplay.analysis.simulation.estimates import Doubt, Moments, Share
from ruleplay.analysis.simulation.matches import Match
from ruleplay.machine.instructions import Ending
from ruleplay.machine.results import ENDING, TURNS, UNFINISHED, WINNERS, ends
from ruleplay.model.aims import Scoring
from ruleplay.runtime.play import GameFault


class Quantity(StrEnum):
    """What is compared, in the order of the report."""

    TURNS = auto()
    TEAM_WINS = auto()
    WINS = auto()
    SOLE_WINS = auto()
    DRAWS = auto()
    LOSSES = auto()
    UNFINISHED = auto()
    PLACE = auto()
    SCORE = auto()
    SKILL = auto()


_RARE_ENDINGS = {
    Quantity.DRAWS: Ending.DRAW.value,
    Quantity.LOSSES: Ending.LOSS.value,
    Quantity.UNFINISHED: UNFINISHED,
}
_ORDER = list(Quantity)
_NEGLIGIBLE = 1 / 20
"""A difference is stated if unfinished games can move it by at most this part of its interval."""


class Measure(NamedTuple):
    """Wins, places and scores are those of a seat or a team."""

    name: Quantity
    seat: int | None = None
    team: str | None = None

    @property
    def is_share(self) -> bool:
        """Whether its values lie from 0 to 1."""
        return self.name not in (Quantity.TURNS, Quantity.PLACE, Quantity.SCORE)


@frozen
class Figure:
    """A measure under one set of rules, and its difference from the first set."""

    value: float
    """Turns, places and scores are those of the finished games."""
    difference: float | None = None
    """None if there is nothing to compare with, or if it depends on unfinished games."""
    interval: tuple[float, float] | None = None
    """All intervals of a comparison hold together, at 95 %. That of a share holds however the
    unfinished games would have ended; turns and scores have none then."""
    doubt: Doubt | None = None
    """Unless it is the cut-off, the interval comes from the range that the rules allow."""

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
    is_cut_off: bool
    """Whether any game was unfinished."""


class FaultInComparison(Exception):
    """The rules number `place` broke down in a game."""

    def __init__(self, place: int, fault: GameFault) -> None:
        super().__init__(place)
        self.place, self.fault = place, fault


class Sums:
    """Whole numbers, so that they do not depend on how the games were cut up."""

    def __init__(self) -> None:
        self.values: dict[tuple[Measure, int], Moments] = {}
        """By measure and rules. An unfinished game has 0 turns and scores."""
        self.least: dict[tuple[Measure, int], Moments] = {}
        self.most: dict[tuple[Measure, int], Moments] = {}
        """The differences from the first rules, if each unfinished game went one way, or the
        other. Only shares have such bounds."""
        self.unfinished = Counter[tuple[Measure, int]]()
        """The games that were stopped before they gave a measure."""
        self.changed = Counter[int]()
        self.broken: tuple[int, int] | None = None
        """The index of the first game with a run-time error, and its rules."""

    def add(self, other: "Sums") -> None:
        """Takes in more games, or more measures."""
        pairs = (self.values, other.values), (self.least, other.least), (self.most, other.most)
        for mine, theirs in pairs:
            for key, sums in theirs.items():
                mine[key] = mine[key] + sums if key in mine else sums
        self.unfinished.update(other.unfinished)
        self.changed.update(other.changed)

    def value(self, measure: Measure, place: int) -> Fraction | None:
        """A measure under one set of rules, if any game counts for it."""
        if not (sums := self.values.get((measure, place))):
            return None
        games = sums.games - (0 if measure.is_share else self.unfinished[measure, place])
        return Fraction(sums.total, games) if games else None


def comparison_of(sums: Sums, matches: Sequence[Match], games: int) -> Comparison:
    """Holds each set of rules against the first."""
    places, measures = range(len(matches)), _worth_showing(sums, len(matches))
    changed = [Share(sums.changed[place], games) for place in places]
    count = sum(_is_compared(sums, measure, place) for measure in measures for place in places)
    figures = {m: [_figure(sums, matches, m, place, count) for place in places] for m in measures}
    return Comparison(figures, changed, count, any(sums.unfinished.values()))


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
    first: dict[Measure, NDArray[np.int64]] = {}
    for place, match in enumerate(matches):
        results = match.play(games).results
        if results.shape[1] < len(games):
            # Go on with the games before it, so that the lowest index is the one reported.
            sums.broken, games = (games[results.shape[1]], place), games[: results.shape[1]]
        if sums.broken:
            continue
        series = _series(results, match.game.compiled.scoring, games if skill else None)
        if not place:
            first_results, first = results, series
        elif not skill:
            differing = [own != first[one] for one, own in series.items() if one in first]
            sums.changed[place] = int(np.any(differing, axis=0).sum())
        stopped, first_stopped = (one[ENDING] == UNFINISHED for one in (results, first_results))
        unfinished = int(stopped.sum())
        is_open = unfinished or first_stopped.any()
        for measure, own in series.items():
            key, is_cut = (measure, place), measure.name != Quantity.UNFINISHED
            sums.values[key], sums.unfinished[key] = _moments(own), unfinished * is_cut
            if place and measure in first:
                gains = own - first[measure]
                if is_open and is_cut and measure.is_share:
                    sums.least[key] = _moments(gains - first_stopped)
                    sums.most[key] = _moments(gains + stopped)
                else:
                    sums.least[key] = sums.most[key] = _moments(gains)
    return sums


def _series(
    results: NDArray[np.int64], scoring: Scoring, skill: range | None
) -> dict[Measure, NDArray[np.int64]]:
    """Each measure, game by game."""
    seats = scoring.seats
    if skill is not None:
        bot_seats = np.arange(skill.start, skill.stop) % seats
        return {Measure(Quantity.SKILL): results[WINNERS] >> bot_seats & 1}
    finished = results[ENDING] != UNFINISHED
    found = {Measure(Quantity.TURNS): results[TURNS] * finished}
    for seat in range(seats):
        found[Measure(Quantity.WINS, seat)] = results[WINNERS] >> seat & 1
        found[Measure(Quantity.SOLE_WINS, seat)] = (results[WINNERS] == 1 << seat).astype(np.int64)
    for team, won in scoring.team_wins(ends(results)).items():
        found[Measure(Quantity.TEAM_WINS, team=team)] = won.astype(np.int64)
    for seat, places in enumerate(scoring.places(ends(results)) if scoring.tells_places else ()):
        # Where all have lost, each counts as the last.
        found[Measure(Quantity.PLACE, seat)] = np.where(places, places, seats) * finished
    for name, ending in _RARE_ENDINGS.items():
        found[Measure(name)] = (results[ENDING] == ending).astype(np.int64)
    for seat, scores in enumerate(scoring.scores(ends(results))):
        found[Measure(Quantity.SCORE, seat)] = scores * finished
    return found


def _moments(values: NDArray[np.int64]) -> Moments:
    low, high, games = int(values.min()), int(values.max()), len(values)
    if low == high:
        return Moments(games, games * low, games * low**2, games * low**3, low, high)
    exact = values if max(-low, high) ** 3 * games < 2**63 else values.astype(object)
    squares = exact * exact
    return Moments(games, int(exact.sum()), int(squares.sum()), int(squares @ exact), low, high)


def _worth_showing(sums: Sums, count: int) -> list[Measure]:
    """Leaves out what never happens, sole wins where none is shared, and a second seat that wins
    just when the first does not."""

    def values(measure: Measure) -> list[Fraction | None]:
        return [sums.value(measure, place) for place in range(count)]

    def says_something(measure: Measure) -> bool:
        if (
            measure == Measure(Quantity.WINS, 1)
            and (Measure(Quantity.WINS, 2), 0) not in sums.values
        ):
            pairs = zip(values(Measure(Quantity.WINS, 0)), values(measure), strict=True)
            return any(one is None or other != 1 - one for one, other in pairs)
        if measure.name is Quantity.SOLE_WINS:
            wins = values(Measure(Quantity.WINS, measure.seat))
            return any(values(measure)) and values(measure) != wins
        if measure.name in _RARE_ENDINGS:
            return any(values(measure))
        return any(value is not None for value in values(measure))

    measures = dict.fromkeys(measure for measure, _ in sums.values)
    return sorted(
        filter(says_something, measures), key=lambda m: (_ORDER.index(m.name), m.seat or 0)
    )


def _is_compared(sums: Sums, measure: Measure, place: int) -> bool:
    """Nothing bounds how long an unfinished game would have gone on, or what it would score."""
    is_cut = sums.unfinished[measure, 0] or sums.unfinished[measure, place]
    return (measure, place) in sums.least and (measure.is_share or not is_cut)


def _limits(match: Match, measure: Measure) -> tuple[int, int]:
    is_place = measure.name is Quantity.PLACE
    return (1, len(match.game.players)) if is_place else match.limits(measure.seat)


def _figure(
    sums: Sums, matches: Sequence[Match], measure: Measure, place: int, comparisons: int
) -> Figure | None:
    value, key = sums.value(measure, place), (measure, place)
    if value is None:
        return None
    if not _is_compared(sums, measure, place):
        is_cut = key in sums.least or (sums.unfinished[key] and not measure.is_share)
        return Figure(float(value), doubt=Doubt.CUT_OFF if is_cut else None)
    before, after = sums.values[measure, 0], sums.values[key]
    least, most = sums.least[key], sums.most[key]
    difference = (after.total - before.total) / after.games
    if measure.is_share:
        low, high = least.interval((-1, 1), comparisons)[0], most.interval((-1, 1), comparisons)[1]
        if most.mean - least.mean > _NEGLIGIBLE * (high - low):
            return Figure(float(value), None, (low, high), Doubt.CUT_OFF)
        return Figure(float(value), difference, (low, high))
    # A change that touches few games leaves skewed differences. But rules whose own sample is
    # beyond doubt have shown how far their values reach, which is far less than they allow.
    (low_before, high_before), (low_after, high_after) = (
        _limits(match, measure) if own.doubt else (own.min, own.max)
        for match, own in ((matches[0], before), (matches[place], after))
    )
    limits = low_after - high_before, high_after - low_before
    doubt = least.doubt if before.doubt or after.doubt else None
    return Figure(float(value), difference, least.interval(limits, comparisons), doubt)
