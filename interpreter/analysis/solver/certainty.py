"""What a side can make certain. The graph alone decides that, however small the chances are."""

import numpy as np
from numpy.typing import NDArray

from ruleplay.analysis.solver.components import Flags, Matrix, matrix_of
from ruleplay.analysis.solver.states import ranges


def certain_winners(
    matrix: Matrix, sides: NDArray[np.int8], goals: NDArray[np.int8]
) -> NDArray[np.int8]:
    """For each state, the side that can reach one of its goals with chance 1, or else 0.

    `sides` says who moves, and `goals` whose goal an end is: 1, -1, or 0 for neither.
    """
    degrees = np.diff(matrix.indptr)
    marks = np.ones(len(matrix.indices), np.bool_)
    arrivals = matrix_of(matrix.indptr, matrix.indices, marks, len(sides)).tocsc()
    winners = np.zeros(len(sides), np.int8)
    for side in (1, -1):
        goal = goals == side
        at_risk = (degrees == 0) & ~goal
        while goal.any():
            at_risk = _attractor(arrivals, at_risk, np.where(sides == side, degrees, 1))
            needed = np.where(sides == -side, degrees, 1)
            hopeful = _attractor(arrivals, goal, np.where(at_risk, degrees + 1, needed))
            if (hopeful | at_risk).all():
                winners[hopeful] = side
                break
            at_risk = ~hopeful
    return winners


def _attractor(arrivals: Matrix, seeds: Flags, needed: NDArray[np.int32]) -> Flags:
    """Grows a set by each state that has the needed number of moves into it."""
    found, new = seeds.copy(), np.flatnonzero(seeds)
    while len(new):
        firsts = arrivals.indptr[new]
        before = arrivals.indices[ranges(firsts, arrivals.indptr[new + 1] - firsts)]
        before, counts = np.unique(before[~found[before]], return_counts=True)
        needed[before] -= counts
        new = before[needed[before] <= 0]
        found[new] = True
    return found
