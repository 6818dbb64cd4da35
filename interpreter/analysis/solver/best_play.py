"""Best play for two sides, of which seat 0 wants a high value and seat 1 a low one.

The graph decides what is certain. The rest is solved in floats, with a proof of the error. Where
that leaves doubt about a move, fractions decide.
"""

from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ruleplay.analysis.solver.certainty import certain_winners
from ruleplay.analysis.solver.components import (
    Flags,
    Matrix,
    Stages,
    into_stages,
    moves_in_order,
    only,
    rows_of,
)
from ruleplay.analysis.solver.elimination import MOST_WORK, Budget, TooMuchWork
from ruleplay.analysis.solver.equations import EPSILON, GOOD_ERROR, WORST_ERROR, Vector
from ruleplay.analysis.solver.error_bounds import errors_in_cycles, errors_without_cycles
from ruleplay.analysis.solver.states import ENDED
from ruleplay.analysis.solver.strategy_iteration import Contest, ExactContest

_WORK_FOR_TIES = 1_000_000


class Value(NamedTuple):
    """What state 0 is worth to seat 0."""

    value: float
    error: float

    def distance(self, found: float) -> float:
        """How far from the truth a figure for it can be."""
        return float(abs(found - self.value) + self.error)


def best_play(
    matrix: Matrix,
    movers: NDArray[np.int8],
    payoffs: NDArray[Any],
    weights: Callable[[], NDArray[Any]],
) -> tuple[Flags, Value | None]:
    """The best moves, given a whole number for each end and, on demand, for each move's chance.

    The value comes with them if some may fall short by less than floats can show.
    Raises `TooMuchWork` if floats are too coarse and fractions too slow.
    """
    sides = np.select([movers == 0, movers == 1], [1, -1]).astype(np.int8)
    ended, degrees = movers == ENDED, np.diff(matrix.indptr)
    top = max(1, int(np.abs(payoffs).max(initial=0)))
    goals = np.zeros(len(sides), np.int8)
    goals[ended] = np.sign(payoffs) * (np.abs(payoffs) == top)
    winners = certain_winners(matrix, sides, goals)
    winner = np.repeat(winners, degrees)
    used, is_open = winner == winners[matrix.indices], winner == 0

    matrix = only(matrix, is_open)
    staged = into_stages(matrix)
    moves = moves_in_order(matrix, staged.order)
    del matrix
    order, sides = staged.order, sides[staged.order]
    values = winners.astype(float)
    values[ended] = payoffs / top
    values = values[order]
    errors = EPSILON * np.abs(values) * (winners[order] == 0)
    _solve_in_floats(staged, sides, values, errors)
    best, in_doubt = _perhaps_best(staged.matrix, sides, values, errors)
    value, worst = None, errors.max()
    if in_doubt:
        try:
            budget = Budget(_WORK_FOR_TIES if worst <= GOOD_ERROR else MOST_WORK)
            budget.spend(4 * len(best) + len(used) // 4)
            exact = winners.astype(object) * top
            exact[ended] = payoffs
            exact = exact[order]
            exact[staged.final :] = [Fraction(guess) * top for guess in values[staged.final :]]
            whole = weights()[is_open][moves]
            best = _best_in_fractions(staged, sides, exact, whole, budget)
        except TooMuchWork:
            if worst > WORST_ERROR:
                raise
            start = order.argmin()
            value = Value(values[start] * top, (errors[start] + EPSILON) * top)
    used[np.flatnonzero(is_open)[moves]] = best
    return used, value


@np.errstate(all="ignore")
def _solve_in_floats(
    staged: Stages, sides: NDArray[np.int8], values: Vector, errors: Vector
) -> None:
    for states, largest_cycle in staged.stages:
        contest = Contest(rows_of(staged.matrix, states), sides[states], states, values)
        if largest_cycle:
            contest.settle(largest_cycle)
            errors[states] = errors_in_cycles(contest, errors, largest_cycle)
        else:
            contest.sweep()
            errors[states] = errors_without_cycles(contest, errors)


def _perhaps_best(
    matrix: Matrix, sides: NDArray[np.int8], values: Vector, errors: Vector
) -> tuple[Flags, bool]:
    """The moves that are not proved worse than another, and whether some of them may be."""
    degrees = np.diff(matrix.indptr)
    decided = np.repeat(sides != 0, degrees)
    deciding = np.flatnonzero((sides != 0) & (degrees > 0))
    counts, targets = degrees[deciding], matrix.indices[decided]
    firsts = np.cumsum(counts) - counts
    gains, doubts = values[targets] * np.repeat(sides[deciding], counts), 2 * errors[targets]
    kept = gains + doubts >= np.repeat(np.maximum.reduceat(gains - doubts, firsts), counts)
    one_target = np.repeat(np.maximum.reduceat(np.where(kept, targets, 0), firsts), counts)
    unsure = kept & (targets != one_target) & (doubts + errors[one_target] > 0)
    best = ~decided
    best[decided] = kept
    return best, bool(unsure.any())


def _best_in_fractions(
    staged: Stages,
    sides: NDArray[np.int8],
    values: NDArray[Any],
    weights: NDArray[Any],
    budget: Budget,
) -> Flags:
    best = np.ones(len(weights), np.bool_)
    for states, largest_cycle in staged.stages:
        moves = slice(*staged.matrix.indptr[[states.start, states.stop]])
        stage = rows_of(staged.matrix, states), sides[states], states, values
        contest = ExactContest(*stage, weights=weights[moves], budget=budget)
        if largest_cycle:
            contest.settle(largest_cycle)
        else:
            contest.sweep()
        best[moves] = contest.shortfalls() == 0
    return best


def can_last_for_ever(matrix: Matrix, movers: NDArray[np.int8]) -> bool:
    """Whether the players together can keep the game from ending, from any state."""
    against_ending = -(movers >= 0).astype(np.int8)
    return not certain_winners(matrix, against_ending, (movers == ENDED).astype(np.int8)).all()
