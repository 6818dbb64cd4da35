"""Each seat's edge over a fair share."""

from math import sqrt
from statistics import fmean, stdev
from typing import NamedTuple

import numpy as np

from ruleplay.analysis.balance.stakes import Estimate, estimate, payoffs_of
from ruleplay.analysis.balance.venue import Lineups, Venue
from ruleplay.analysis.balance.watching import Watched
from ruleplay.analysis.bots.names import BotKind, parse_bot
from ruleplay.analysis.bots.quick_bots import has_to_learn
from ruleplay.analysis.simulation.estimates import quantile
from ruleplay.machine.native.kernels import Floats
from ruleplay.model.aims import Scoring

SLIGHT = 0.015
"""In units: between two seats, an edge below this is none that people would notice."""
_OPINIONS = (5, 9)
"""So many learners are asked, and the second number if that leaves a large edge in doubt."""
_EFFORT_DIVISOR = 8
_BUDGET, _MOST_GAMES = 5 * 10**8, 10_000


class Seats(NamedTuple):
    """Tuples go by seat."""

    fair: float
    """The mean of what the seats win of the stake."""
    edges: tuple[Estimate, ...]
    """Over that. With `opinions`, half-way between the first and the mean of the rest."""
    ahead: tuple[int, ...]
    behind: tuple[int, ...]
    """The seats whose edge is sure and not slight, the most marked first."""
    opinions: tuple[tuple[float, ...], ...] = ()
    """The edges between each set of learners, if several were asked. The first are the bots'."""

    @property
    def shows_any(self) -> bool:
        """Whether some edge is sure, however slight."""
        return any(edge.sure for edge in self.edges)


def _gains(games: Watched, scoring: Scoring) -> Floats:
    payoffs = payoffs_of(games, scoring)
    return np.asarray(payoffs - payoffs.mean(0))


def _looks(scoring: Scoring) -> int:
    return 1 if scoring.seats == 2 else scoring.seats


def _judged(fair: float, edges: tuple[Estimate, ...], unit: float) -> Seats:
    least = SLIGHT * unit * 2 / len(edges)
    marked = [at for at, one in enumerate(edges) if one.sure and abs(one.value) >= least]
    marked.sort(key=lambda seat: -abs(edges[seat].value))
    ahead, behind = (tuple(at for at in marked if edges[at].value * sign > 0) for sign in (1, -1))
    return Seats(fair, edges, ahead, behind)


def seats_of(games: Watched, scoring: Scoring, unit: float) -> Seats:
    """As these games have it."""
    edges = tuple(estimate(gains, _looks(scoring), unit) for gains in _gains(games, scoring))
    return _judged(float(payoffs_of(games, scoring).mean()), edges, unit)


def with_opinions(seats: Seats, blind: Seats, venue: Venue, lineups: Lineups, unit: float) -> Seats:
    """A learner may have learned one seat better than another. So more learn the game from nothing,
    more briefly, and an edge is sure only if they agree, or if random play shows it too."""
    game, opinions = venue.match.game, [tuple(edge.value for edge in seats.edges)]
    scoring = game.compiled.scoring
    if not any(has_to_learn(game, parse_bot(name)) for name in lineups[0]):
        return seats
    for count in _OPINIONS:
        while len(opinions) < count:
            others = [[_another(name, len(opinions)) for name in lineup] for lineup in lineups]
            games = venue.watch("opinions", others, _BUDGET, _MOST_GAMES)
            opinions.append(tuple(_gains(games, scoring).mean(1).tolist()))
        by_seat = zip(seats.edges, blind.edges, zip(*opinions, strict=True), strict=True)
        found = _judged(seats.fair, tuple(_pooled(*one, scoring) for one in by_seat), unit)
        if found.ahead or not any(
            pooled.value >= SLIGHT * unit and own.value > 0
            for pooled, own in zip(found.edges, seats.edges, strict=True)
        ):
            break
    return found._replace(opinions=tuple(opinions))


def _pooled(
    own: Estimate, blind: Estimate, opinions: tuple[float, ...], scoring: Scoring
) -> Estimate:
    """The others learned less, so together they count as much as the bots themselves."""
    count, mean = len(opinions), fmean(opinions)
    scatter = quantile(_looks(scoring) * len(_OPINIONS), count) * stdev(opinions) / sqrt(count)
    margin, value = max(own.margin, scatter), (own.value + fmean(opinions[1:])) / 2
    low, high = min(mean - margin, own.value, value), max(mean + margin, own.value, value)
    # Random players are alike in every seat, so what they show too is no accident of learning.
    if min(own.low, blind.low, value) > 0:
        low = max(low, min(own.low, blind.low, value))
    if max(own.high, blind.high, value) < 0:
        high = min(high, max(own.high, blind.high, value))
    return Estimate(value, low, high)


def _another(name: str, number: int) -> str:
    bot = parse_bot(name)
    if bot.kind is not BotKind.LEARNED:
        return name
    return f"{bot.kind}:{max(1, bot.strength // _EFFORT_DIVISOR)}:{(bot.seed + number) % 10**7}"
