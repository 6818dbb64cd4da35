"""What a designer wishes for, and how near some games come to it."""

from math import sqrt
from statistics import fmean
from typing import NamedTuple

from attrs import frozen

from ruleplay.analysis.simulation.estimates import Moments, Share, quantile
from ruleplay.analysis.simulation.tally import Tally
from ruleplay.machine.results import UNFINISHED
from ruleplay.model.measures import Pace
from ruleplay.runtime.game import Game

MOST_UNFINISHED = 0.01
"""With more, the figures of the finished games say too little."""
TICKS_A_MINUTE = 600
"""Times are summed as whole numbers, so that the sums do not depend on the batches."""


class Wishes(NamedTuple):
    """None is what is not wished for."""

    fair_within: float | None
    """As a share of the games."""
    turns: tuple[float, float] | None
    minutes: tuple[float, float] | None
    pace: Pace | None


@frozen
class Figure:
    """Something that was measured, and the range in which it is wished to lie."""

    measure: str
    """`wins`, `team_wins`, `turns`, `minutes` or `unfinished`."""
    name: str | None
    """The player or the team."""
    value: float
    error: float
    """The standard error."""
    wish: tuple[float, float] | None

    @property
    def is_share(self) -> bool:
        """Whether it is a share of the games."""
        return self.measure not in ("turns", "minutes")

    @property
    def interval(self) -> tuple[float, float]:
        """At 95 %, by the normal distribution."""
        low, high = (self.value + sign * quantile() * self.error for sign in (-1, 1))
        return max(0, low), min(1, high) if self.is_share else high

    @property
    def met(self) -> bool:
        """Whether the value lies in the range, if there is one."""
        return self.excess() <= 0

    def excess(self, errors: float = 0) -> float:
        """How far outside the range it lies, if so many errors worse; below 0 inside. A length
        counts relative to the range, and a share as it is, but four times: so a point of the wins
        weighs as much as 4 % of the length."""
        if self.wish is None:
            return -1
        low, high = self.wish
        below = low - self.value if low > 0 else self.value - high
        outside = max(below, self.value - high) + errors * self.error
        return 4 * outside if self.is_share else outside / (fmean(self.wish) or 1)


@frozen
class Reading:
    """The figures of some games."""

    games: int
    figures: tuple[Figure, ...]

    def miss(self, errors: float = 0) -> float:
        """The sum of what is missed; or if nothing is, below 0 by the least room to spare."""
        each = [figure.excess(errors) for figure in self.figures]
        return sum(excess for excess in each if excess > 0) or max(each)

    @property
    def met(self) -> bool:
        """Whether all values lie in their ranges."""
        return self.miss() <= 0

    @property
    def is_clearly_met(self) -> bool:
        """Whether all intervals do."""
        return self.miss(quantile()) <= 0

    @property
    def is_clearly_missed(self) -> bool:
        """Whether an interval lies outside."""
        return self.miss(-quantile()) > 0

    @property
    def seldom_ends(self) -> bool:
        """Whether more games would mostly run to the limit of turns."""
        return any(one.measure == "unfinished" and one.value > 0.5 for one in self.figures)


def reading_of(game: Game, wishes: Wishes, tally: Tally, ticks: Moments | None) -> Reading:
    """A fair share is the mean of all seats' wins, which allows for draws and shared wins."""
    games, figures = tally.games, []
    seats = {name: tally.wins(seat) for seat, name in enumerate(game.players)}
    teams = {name: tally.team_wins[name] for name in game.compiled.scoring.competing_teams}
    for measure, wins in (("wins", seats), ("team_wins", teams)):
        wish = None
        if wishes.fair_within is not None and len(wins) > 1:
            fair = fmean(wins.values()) / games
            wish = max(0.0, fair - wishes.fair_within), min(1.0, fair + wishes.fair_within)
        figures += [_share(measure, name, Share(won, games), wish) for name, won in wins.items()]
    for measure, sums, unit, wish in (
        ("turns", tally.turns.moments, 1, wishes.turns),
        ("minutes", ticks, TICKS_A_MINUTE, wishes.minutes),
    ):
        if sums:
            error = sums.sd / sqrt(sums.games) / unit
            figures.append(Figure(measure, None, sums.mean / unit, error, wish))
    if unfinished := tally.endings[UNFINISHED]:
        figures.append(_share("unfinished", None, Share(unfinished, games), (0, MOST_UNFINISHED)))
    return Reading(games, tuple(figures))


def _share(
    measure: str, name: str | None, share: Share, wish: tuple[float, float] | None
) -> Figure:
    low, high = share.interval
    return Figure(measure, name, share.value, (high - low) / 2 / quantile(), wish)
