"""What the players of a game play for, and what its end is worth to each of them."""

from collections.abc import Sequence
from enum import StrEnum
from itertools import permutations
from operator import mul
from typing import Any, NamedTuple, TypeVar

from ruleplay.machine.instructions import Ending, bits
from ruleplay.model.types import NONE

_T = TypeVar("_T")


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


End = Sequence[int]
"""The args of an END: the `Ending`, the winners as bits, and then the rows of a `Scoring`."""


class Scoring(NamedTuple):
    """Reads how a game has ended, and says what that is worth to each seat.

    An END has a row, with a value for each seat, for the score and for each tie-break, then one of
    final places if players can leave, and one of teams if there are any.
    """

    seats: int
    aim: Aim = Aim()
    score_rows: int = 0
    has_leavers: bool = False
    team_names: tuple[str, ...] = ()
    teams_are_secret: bool = False
    score_is_shared: bool = False
    """Whether the rules give all players one and the same score."""

    @property
    def width(self) -> int:
        """How many args an END has."""
        return 2 + self.seats * (self.score_rows + self.has_leavers + bool(self.team_names))

    @property
    def is_for_score(self) -> bool:
        """Whether the score matters more than who wins."""
        return self.aim.goal in (Goal.HIGH_SCORE, Goal.LOW_SCORE)

    @property
    def tells_places(self) -> bool:
        """Whether the places can say more than who has won."""
        by_score = self.is_for_score or (self.score_rows > 0 and self.seats > 2)
        return self.seats > 1 and (by_score or self.has_leavers)

    @property
    def competing_teams(self) -> tuple[str, ...]:
        """Where each plays alone, a team lasts for a deal or so, and wins no game."""
        return () if self.aim.company is Company.ALONE else self.team_names

    def scores(self, end: Sequence[_T]) -> Sequence[_T]:
        """By seat; empty if the game keeps none."""
        return self._row(end, 0) if self.score_rows else ()

    def teams(self, end: Sequence[_T]) -> Sequence[_T]:
        """By seat, an index of `team_names`, or `NONE`; empty in a game without teams."""
        return end[-self.seats :] if self.team_names else ()

    def team_wins(self, end: Sequence[Any]) -> dict[str, Any]:
        """By team, whether one of its members has won. The args may be arrays, as in `places`."""
        teams = list(enumerate(self.teams(end)))
        return {
            name: sum((team == number) & end[1] >> seat for seat, team in teams) > 0
            for number, name in enumerate(self.competing_teams)
        }

    def payoffs(self, end: End) -> list[list[float]]:
        """What each seat wants as much of as it can get: one or two rows, by seat, of which the
        second only decides where the first is equal.

        One row is the share of the win or the worth of the place, from 0 to 1. A game with scores
        has another, the lead over the other sides, which comes first if `is_for_score`. With up to
        two seats, all values are exact multiples of a half.
        """
        sides = self._sides(end)
        rows = [self._worth(end, sides)]
        if self.score_rows:
            rows.insert(0 if self.is_for_score else 1, self._leads(end, sides))
        return rows

    def places(self, end: Sequence[Any]) -> list[Any]:
        """By seat, one more than the number of players who are ahead; 0 if all have lost.

        Each arg may also be an array, with an entry for each of many games.
        """
        ending, seats = end[0], range(self.seats)
        won = [end[1] >> seat & 1 for seat in seats]
        rows = [won]
        # Winners are level, unless they play for places. So is a draw, unless it is for scores.
        if self.has_leavers:
            ordered = [(one == 0) | (self.aim.goal is Goal.PLACE) for one in won]
            rows.append(list(map(mul, self._finishing_order(end), ordered)))
        counts = [(one == 0) & (self.is_for_score | (ending == Ending.WIN.value)) for one in won]
        for rank in range(self.score_rows):
            sign = -1 if rank == 0 and self.aim.goal is Goal.LOW_SCORE else 1
            rows.append([sign * self._row(end, rank)[seat] * counts[seat] for seat in seats])
        places = _ranked(rows)
        # Partners share the best of their places, unless that would tell who they are.
        if self.aim.company is Company.TOGETHER or (self.team_names and not self.teams_are_secret):
            sides, best = self._sides(end), [-place for place in places]
            for seat, mate in permutations(seats, 2):
                gain = -places[mate] - best[seat]
                best[seat] = best[seat] + gain * ((gain > 0) & (sides[seat] == sides[mate]))
            places = _ranked([best])
        return [place * (ending != Ending.LOSS.value) for place in places]

    def _row(self, end: Sequence[_T], number: int) -> Sequence[_T]:
        return end[2 + number * self.seats : 2 + (number + 1) * self.seats]

    def _sides(self, end: Sequence[Any]) -> Sequence[Any]:
        """By seat, a number that those have in common who share what comes of the game."""
        if self.aim.company is Company.TOGETHER:
            return [0] * self.seats
        if self.aim.company is Company.ALONE or not self.team_names:
            return range(self.seats)
        return [team + seat * (team == NONE) for seat, team in enumerate(self.teams(end))]

    def _finishing_order(self, end: Sequence[Any]) -> list[Any]:
        """The higher, the better. Those who are still in have the best place that is free."""
        taken, free = self._row(end, self.score_rows), 1
        for _ in taken:
            free = free + (sum(place == free for place in taken) > 0)
        return [-(place * (place != NONE) + free * (place == NONE)) for place in taken]

    def _worth(self, end: End, sides: Sequence[int]) -> list[float]:
        count = len(set(sides))
        if end[0] == Ending.LOSS.value:
            return [0.0] * self.seats
        if self.aim.goal is Goal.PLACE and count > 1:
            # The best of a side's places comes last, and so stands.
            places = dict(sorted(zip(sides, self.places(end), strict=True), reverse=True))
            # A side that is behind counts 1, and one that is level a half.
            beaten = {
                side: sum((own < place) + (own <= place) for place in places.values()) - 1
                for side, own in places.items()
            }
            return [beaten[side] / (2 * count - 2) for side in sides]
        if end[0] == Ending.DRAW.value:
            return [1 / max(2, count)] * self.seats
        winning = {sides[seat] for seat in bits(end[1])}
        # Winning together with everybody is a whole win, or a cooperative game would have no aim.
        share = 1 if len(winning) == count else 1 / len(winning)
        return [share * (side in winning) for side in sides]

    def _leads(self, end: End, sides: Sequence[int]) -> list[float]:
        """A side's score is the mean of its members'. With no other side, it is its own lead."""
        sign = -1 if self.aim.goal is Goal.LOW_SCORE else 1
        scores: dict[int, list[int]] = {}
        for side, score in zip(sides, self.scores(end), strict=True):
            scores.setdefault(side, []).append(sign * score)
        means = {side: sum(own) / len(own) for side, own in scores.items()}
        if self.score_is_shared or len(means) == 1:
            return [means[side] for side in sides]
        total = sum(means.values())
        return [means[side] - (total - means[side]) / (len(means) - 1) for side in sides]


def _ranked(rows: list[list[Any]]) -> list[Any]:
    """The places by the highest value in the first row, where that is equal in the next."""
    places = [1] * len(rows[0])
    for seat, other in permutations(range(len(places)), 2):
        ahead = False
        for row in reversed(rows):
            ahead = (row[other] > row[seat]) | (row[other] == row[seat]) & ahead
        places[seat] = places[seat] + ahead
    return places
