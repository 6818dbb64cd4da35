"""Where play ends, and how long it takes, when every move has a fixed chance."""

from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ruleplay.analysis.solver.components import Matrix, Stage, into_stages, rows_of
from ruleplay.analysis.solver.equations import ALWAYS_FACTORED, EPSILON, Vector, solve_cycles

_PRECISE = 1e-13
_FEW_MOVES = 50
_ENOUGH_GAIN = 0.05
SUM_ERROR = 32 * EPSILON
"""Relative, for a sum by NumPy, which adds in pairs."""


class Flow(NamedTuple):
    """Play from the start. If it is too long for floats, the errors are large, infinite or NaN."""

    final: NDArray[np.intp]
    """The states that play never leaves: those without moves, and those of endless cycles."""
    arrivals: Vector
    """For each of them, the chance that it is the first of them to be reached."""
    cost: float
    """The expected cost until then."""
    error: float
    """No sum of arrivals is further than this from the truth."""
    cost_error: float


@np.errstate(all="ignore")
def flow(matrix: Matrix, costs: Vector, weights: Vector, roundings: int = 0) -> Flow:
    """`costs` has the expected cost of one move from each state, and `weights` the chance that
    play begins in each of the first. A chance in the matrix has been through so many `roundings`.

    One system of equations, for the expected visits to each state, serves all questions. Its
    residual is the chance that went astray, which bounds the error whatever the method was.
    """
    order, forward, final, stages = into_stages(matrix)
    forward.data[: forward.indptr[final]] = 0
    start, first = np.zeros(len(order)), np.flatnonzero(order < len(weights))
    start[first] = weights[order[first]]
    with ThreadPoolExecutor(1) as beside:  # SciPy's products release the GIL.
        bounding = beside.submit(_most_moves, forward, final, stages)
        visits = _visits(forward, start, stages)
    most_moves = bounding.result()
    reached = start + forward.T @ visits
    terms = np.full(len(order), _widest(forward) + roundings + len(weights) + 3)
    np.add.at(terms, forward.indices, 1)
    rounding = EPSILON / 2 * (terms @ reached) + SUM_ERROR
    error = float(np.abs(reached - visits)[final:].sum() + rounding)
    cost = float((visits * costs[order]).sum())
    cost_error = error * most_moves * float(costs.max()) + SUM_ERROR * cost
    return Flow(order[:final], reached[:final], cost, error, cost_error)


def _widest(matrix: Matrix) -> int:
    return int(np.diff(matrix.indptr).max())


def _visits(forward: Matrix, start: Vector, stages: list[Stage]) -> Vector:
    """Each stage passes its visits on to the next, so that the whole matrix is never transposed."""
    visits = start.copy()
    for states, largest_cycle in reversed(stages):
        rows, found = rows_of(forward, states), visits[states].copy()
        if largest_cycle:
            within = rows[:, states].T.tocsr()
            found = np.maximum(solve_cycles(within, found, largest_cycle, _PRECISE), 0)
        np.add.at(visits, rows.indices, rows.data * np.repeat(found, np.diff(rows.indptr)))
        visits[states] = found
    return visits


def _solve(matrix: Matrix, known: Vector, stages: list[Stage], tolerance: float) -> Vector:
    values = np.zeros(len(known))
    for states, largest_cycle in stages:
        rows = rows_of(matrix, states)
        found = known[states] + rows @ values
        if largest_cycle:
            found = solve_cycles(rows[:, states], found, largest_cycle, tolerance)
        values[states] = found
    return values


@np.errstate(all="ignore")
def _most_moves(forward: Matrix, final: int, stages: list[Stage]) -> float:
    """No state is more moves than this, on average, from a final one.

    A rough solution serves, if it is scaled up by what it lacks.
    """
    rounding = EPSILON * (_widest(forward) + 2)
    ones = np.ones(forward.shape[0])
    if any(stage.largest_cycle > ALWAYS_FACTORED for stage in stages):
        # If play is likely enough to end within a few moves, that is quicker to show.
        going_on = ones
        for count in range(1, _FEW_MOVES):
            going_on = forward @ going_on
            if (least_gain := 1 - float(going_on.max()) - count * rounding) > _ENOUGH_GAIN:
                return count / least_gain
    for tolerance in (1e-2, _PRECISE):
        moves = np.abs(_solve(forward, ones, stages, tolerance))
        least_gain = float((moves * (1 - rounding) - forward @ moves)[final:].min(initial=1))
        if least_gain > _ENOUGH_GAIN:
            return float(moves.max()) / least_gain
        if not moves.max() * rounding < 1:  # No precision can show a single move among so many.
            break
    return np.inf
