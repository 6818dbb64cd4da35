"""What each choice does, from as many paired games as it takes to tell."""

from typing import NamedTuple

import numpy as np

from ruleplay.analysis.balance import trials
from ruleplay.analysis.balance.choices import Choice
from ruleplay.analysis.balance.stakes import Estimate, from_sums
from ruleplay.analysis.balance.venue import Lineups, Venue
from ruleplay.machine.native.kernels import Floats
from ruleplay.model.aims import Scoring

_BUDGET, _SIDE_BUDGET = 12 * 10**9, 10**9
_PILOT, _MOST_GAMES = 8, 20_000
_SPENT_AFTER = (0.1, 0.3, 0.6, 1.0)
"""The share of the budget that is used after each stage. A choice is looked at after each."""
_PRECISE = 0.015
_FEWEST_GAMES = 20
_BOTH_WAYS, _ONCE = 1 << trials.FORCED | 1 << trials.BANNED, 1 << trials.ONCE
STRONG, WEAK = 0.05, 0.02
"""In units: what doing without a choice must cost, and what insisting must, to be worth a word."""
MOSTLY, HARDLY = 0.75, 0.03
"""Shares of the offers that are taken."""


class Effect(NamedTuple):
    """The gains are those of one seat over playing as it likes, in the games in which it was
    offered the choice. Each is None after too few."""

    choice: Choice
    offered: float
    """How often in a game, beside other options, to all seats together."""
    taken: float
    """The share of those offers."""
    forced: Estimate | None
    banned: Estimate | None
    once: Estimate | None
    """Tried only for what is hardly ever taken."""
    gain: Estimate | None
    """Always taking it, against never."""
    breaks: int
    """The games in which a duty or a ban led to a run-time error."""
    apiece: Estimate | None
    """The `worth` of each time that it is taken. In a game with scores it is in points, which go
    on rising where the chance to win cannot."""

    @property
    def worth(self) -> Estimate | None:
        """What a player loses who does without it, against one who takes it at will or always."""
        return _worth(self.forced, self.banned, self.gain)


def _worth(
    forced: Estimate | None, banned: Estimate | None, gain: Estimate | None
) -> Estimate | None:
    if not (forced and banned):
        return None
    return gain if forced.value > 0 else Estimate(-banned.value, -banned.high, -banned.low)


def effects_of(
    venue: Venue, lineups: Lineups, unit: float, only: list[Choice] | None = None
) -> list[Effect]:
    """Of the choices that were on offer. Later stages go to those that may yet make a finding."""
    choices, scoring = trials.choices_of(venue.match.game).all, venue.match.game.compiled.scoring
    wanted = np.array([_BOTH_WAYS * (one in only) if only else -1 for one in choices], np.int64)
    tried, looks = wanted & _BOTH_WAYS, 3 * len(choices) * len(_SPENT_AFTER)
    budget = (_SIDE_BUDGET if only else _BUDGET) * venue.effort
    sums, spent = venue.try_choices(lineups, tried, range(_PILOT))
    played, a_game, found = _PILOT, spent / _PILOT, list[Effect]()
    for stage, share in enumerate(_SPENT_AFTER):
        most = _MOST_GAMES * venue.effort * share**2 - played
        count = max(_PILOT, int(min(most, (budget * share - spent) / max(1, a_game), 256 * played)))
        more, effort = venue.try_choices(lineups, tried, range(played, played + count))
        sums, spent, played, a_game = sums + more, spent + effort, played + count, effort / count
        found = [
            _effect(*pair, played, looks, unit, scoring) for pair in zip(choices, sums, strict=True)
        ]
        tried = wanted & [_open_ways(one, unit, stage > 0) for one in found]
        if not tried.any() or spent >= budget:
            break
    return [one for one, ways in zip(found, wanted, strict=True) if one.offered and ways]


def _effect(
    choice: Choice, sums: Floats, played: int, looks: int, unit: float, scoring: Scoring
) -> Effect:
    offers, takes, breaks, meetings, own_takes = sums[: trials.GAINS].tolist()
    worths, leads = (
        [
            from_sums(games, total, squares, looks, unit) if games >= _FEWEST_GAMES else None
            for games, total, squares in payoff
        ]
        for payoff in sums[trials.GAINS :].reshape(2, -1, 3).tolist()
    )
    forced, banned, _, gain = leads if scoring.score_rows else worths
    whole, times = _worth(forced, banned, gain), max(1, own_takes / max(1, meetings))
    apiece = whole and Estimate(*(end / times for end in whole))
    forced, banned, once, gain = leads if scoring.is_for_score else worths
    taken = takes / max(1, offers)
    return Effect(choice, offers / played, taken, forced, banned, once, gain, int(breaks), apiece)


def _open_ways(effect: Effect, unit: float, is_late: bool) -> int:
    """Those of which more games could still say something."""
    forced, worth, once = effect.forced, effect.worth, effect.once
    if not (forced and worth):
        return _BOTH_WAYS
    is_dead = effect.taken < HARDLY and forced.value < 0 and not effect.choice.is_way_out
    is_vague = max(forced.margin, worth.margin) > max(_PRECISE * unit, abs(forced.value) / 4)
    may_be_strong = worth.value > STRONG * unit / 2 and worth.margin > max(
        _PRECISE * unit, worth.value / 8
    )
    both = may_be_strong or (is_vague and (not is_late or (is_dead and not forced.sure)))
    is_once_open = not once or (not once.sure and once.margin > _PRECISE * unit / 2)
    return _BOTH_WAYS * both | _ONCE * (is_dead and forced.sure < 0 and is_once_open)
