"""The payoff that the bots and the solver go by, on the scale that research is used to.

A win is 1, a draw is 0, and among equal sides the payoffs add up to 0.
"""

from collections import Counter

from ruleplay.machine.instructions import Ending
from ruleplay.model import tree
from ruleplay.model.aims import Company, End, Goal
from ruleplay.model.compiled import Compiled
from ruleplay.model.types import NONE
from ruleplay.runtime.audiences import fixed_teams


class Payoffs:
    """For one game."""

    def __init__(self, game: Compiled) -> None:
        self._scoring = scoring = game.scoring
        self._for_score = scoring.is_for_score and bool(scoring.score_rows)
        sizes = _sizes_of_sides(game)
        self._sides = len(sizes) or max(2, len(scoring.competing_teams))
        self.are_identical = self._sides == 1 or (self._for_score and scoring.score_is_shared)
        are_rivals = not self.are_identical and (self._for_score or not _have_a_common_cause(game))
        self.are_zero_sum = are_rivals and len(set(sizes)) == 1
        self._scale = 1 if self.are_identical else 1 - 1 / self._sides
        """From the lead over the other sides to that over the mean of all."""
        self._parity = 1 / 2 if scoring.aim.goal is Goal.PLACE else 1 / max(2, self._sides)
        """What a draw is worth."""
        self.range = (self._centred(0), 1.0)
        if self._for_score:
            self.range = self._range_of_leads(game, may_be_one_side=not sizes)

    def at(self, end: End) -> tuple[float, ...]:
        """By seat."""
        wanted = self._scoring.payoffs(end)[0]
        if self._for_score:
            return tuple(lead * self._scale + 0.0 for lead in wanted)
        if self.are_zero_sum and min(wanted) == 1:
            return (0.0,) * len(wanted)  # Rivals who all win have only drawn.
        return tuple(map(self._centred, wanted))

    def _centred(self, worth: float) -> float:
        return (worth - self._parity) / (1 - self._parity)

    def _range_of_leads(self, game: Compiled, may_be_one_side: bool) -> tuple[float, float]:
        """It holds 0, which a game that is cut off gives."""
        low = min(one.low for one in game.score_ranges)
        high = max(one.high for one in game.score_ranges)
        ends = [] if self.are_identical else [low - high, high - low]
        if self.are_identical or may_be_one_side:
            ends += [-low, -high] if game.scoring.aim.goal is Goal.LOW_SCORE else [low, high]
        return float(min(0, *ends) * self._scale), float(max(0, *ends) * self._scale)


def _sizes_of_sides(game: Compiled) -> list[int]:
    """Empty if they can change."""
    scoring = game.scoring
    if scoring.aim.company is Company.TOGETHER or scoring.seats == 1:
        return [scoring.seats]
    if not scoring.competing_teams:
        return [1] * scoring.seats
    teams = Counter(fixed_teams(game))
    return [1] * teams.pop(NONE, 0) + [*teams.values()]


def _have_a_common_cause(game: Compiled) -> bool:
    """Whether a rule lets all lose, or names all as the winners."""
    everyone = ((1 << game.scoring.seats) - 1,)
    return any(
        one.ending is Ending.LOSS or (one.winners and one.winners.known == everyone)
        for one in game.tree.nodes()
        if isinstance(one, tree.EndGame)
    )
