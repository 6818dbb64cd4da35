"""Sums over games. They are whole numbers, so they do not depend on how the games were cut up."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from attrs import Factory, define
from numpy.typing import NDArray

from ruleplay.analysis.simulation.estimates import Distribution, Moments
from ruleplay.machine.instructions import Ending
from ruleplay.machine.results import ENDING, SCORED, TURNS, UNFINISHED, WINNERS, Played, ends
from ruleplay.model.aims import Scoring

MOST_VALUES = 1 << 14
_WIDEST_COUNTED_RANGE = 1 << 16


@define
class Histogram:
    """Past `MOST_VALUES` different values it rounds them down, but its sums stay exact."""

    counts: Counter[int] = Factory(Counter)
    step: int = 1
    moments: Moments | None = None

    @classmethod
    def of(cls, values: NDArray[np.int64]) -> "Histogram":
        """Of one batch."""
        counts = _counted(values)
        if not counts:
            return cls()
        total, squares, cubes = (
            sum(v**power * n for v, n in counts.items()) for power in (1, 2, 3)
        )
        return cls(counts, 1, Moments(len(values), total, squares, cubes, min(counts), max(counts)))

    def add(self, batch: "Histogram") -> None:
        """Takes in one that `of` has made."""
        if batch.moments:
            self.moments = self.moments + batch.moments if self.moments else batch.moments
        self._count(batch.counts)
        while len(self.counts) > MOST_VALUES:
            finer, self.counts, self.step = self.counts, Counter(), 10 * self.step
            self._count(finer)

    def distribution(self, limits: tuple[int, int], cut_off: bool) -> Distribution | None:
        """Of a number that cannot leave the limits. None if there are no games."""
        if not (sums := self.moments):
            return None
        counts, interval = dict(sorted(self.counts.items())), sums.interval(limits)
        doubt = sums.doubt if limits[0] < limits[1] else None
        return Distribution(
            sums.mean, sums.sd, sums.min, sums.max, interval, doubt, cut_off, counts, self.step
        )

    def _count(self, counts: Counter[int]) -> None:
        for value, count in counts.items():
            self.counts[value - value % self.step] += count


@define
class Tally:
    """Its size does not follow the number of games."""

    games: int = 0
    endings: Counter[int] = Factory(Counter)
    winners: Counter[int] = Factory(Counter)
    """By the set of winners, as bits."""
    turns: Histogram = Factory(Histogram)
    """Of finished games."""
    scores: dict[int, Histogram] = Factory(dict)
    """By seat."""
    notes: Counter[int] = Factory(Counter)
    """By the counter's place."""
    places: Counter[tuple[int, int]] = Factory(Counter)
    """By seat and place."""
    team_wins: Counter[str] = Factory(Counter)
    bot_wins: Counter[str] = Factory(Counter)

    @classmethod
    def of(cls, played: Played, scoring: Scoring) -> "Tally":
        """The sums over one batch."""
        results = played.results
        endings = _counted(results[ENDING])
        turns = results[TURNS]
        if endings[UNFINISHED]:
            turns = turns[results[ENDING] != UNFINISHED]
        scores = {
            seat: Histogram.of(column[results[SCORED] != 0])
            for seat, column in enumerate(scoring.scores(ends(results)))
        }
        winners, notes = _counted(results[WINNERS]), Counter(_nonzero(played.counts))
        tally = cls(results.shape[1], endings, winners, Histogram.of(turns), scores, notes)
        if scoring.tells_places or scoring.team_names:
            end = ends(results[:, results[ENDING] != UNFINISHED])
            for seat, places in enumerate(scoring.places(end)):
                tally.places.update({(seat, at): n for at, n in _counted(places).items()})
            tally.team_wins.update({t: int(won.sum()) for t, won in scoring.team_wins(end).items()})
        else:  # The few sets of winners tell all, which spares a pass over the games.
            for won, games in winners.items():
                for seat in range(scoring.seats):
                    place = 1 if won >> seat & 1 else 1 + won.bit_count()
                    tally.places[seat, place] += games if won else endings[Ending.DRAW.value]
        return tally

    def count_bots(self, played: Played, lineups: Sequence[Sequence[str]], first: int) -> None:
        """The games that each bot won, in whichever of its seats. They begin at index `first`."""
        for number, bots in enumerate(lineups):
            winners = played.results[WINNERS, (number - first) % len(lineups) :: len(lineups)]
            for bot in set(bots):
                seats = sum(1 << seat for seat, name in enumerate(bots) if name == bot)
                self.bot_wins[bot] += int(np.count_nonzero(winners & seats))

    def add(self, batch: "Tally") -> None:
        """Takes in one that `of` has made."""
        self.games += batch.games
        self.endings.update(batch.endings)
        self.winners.update(batch.winners)
        self.turns.add(batch.turns)
        self.notes.update(batch.notes)
        self.places.update(batch.places)
        self.team_wins.update(batch.team_wins)
        self.bot_wins.update(batch.bot_wins)
        for seat, scores in batch.scores.items():
            self.scores.setdefault(seat, Histogram()).add(scores)

    def wins(self, seat: int) -> int:
        """The games that a seat won, alone or with others."""
        return sum(count for winners, count in self.winners.items() if winners >> seat & 1)


def _nonzero(counts: NDArray[Any], first: int = 0) -> dict[int, int]:
    places = np.flatnonzero(counts)
    return dict(zip((places + first).tolist(), counts[places].tolist(), strict=True))


def _counted(values: NDArray[np.int64]) -> Counter[int]:
    if not len(values):
        return Counter()
    low = int(values.min())
    if int(values.max()) - low < _WIDEST_COUNTED_RANGE:
        return Counter(_nonzero(np.bincount(values - low), low))
    found, counts = np.unique(values, return_counts=True)
    return Counter(dict(zip(found.tolist(), counts.tolist(), strict=True)))
