"""Solves x = Ax + b, where A holds the chances of moves that sooner or later lead elsewhere."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse import csgraph, linalg

from ruleplay.analysis.solver.components import Matrix, only

Vector = NDArray[np.float64]

EPSILON = float(np.finfo(float).eps)
GOOD_ERROR = 1e-9
"""With a larger error, slower arithmetic is tried."""
WORST_ERROR = 1e-6
"""With a larger error, a figure is not given."""

ALWAYS_FACTORED = 5_000
_EVER_FACTORED = 300_000
"""Sizes of cycles. Factoring is exact, but in a large cycle it can fill all memory."""
_ROUNDS = 40
_PATIENCE = 4
"""So many rounds without progress end the attempt."""
_STEPS_A_ROUND = 250
_MOST_GROUPS = 24


def solve_cycles(
    moves: Matrix, known: Vector, largest_cycle: int, tolerance: float, guess: Vector | None = None
) -> Vector:
    """Aims at a residual of `tolerance`, relative to b. The caller measures what is left.

    Where rounding hides the way out of a cycle, the result is anything, even NaN.
    """
    if largest_cycle <= ALWAYS_FACTORED:
        return _factored(moves, known)
    sweeps = _Sweeps(moves)
    best = np.zeros(len(known)) if guess is None else guess
    wanted = tolerance * _size(known)
    residual = known + moves @ best - best
    sizes: list[float] = []
    for _ in range(_ROUNDS):
        sizes.append(size := _size(residual))
        if len(sizes) > _PATIENCE and size > 0.99 * sizes[-1 - _PATIENCE]:
            break
        if not size > max(wanted, 4 * EPSILON * _size(best)):  # Only rounding is left, or NaN.
            break
        attempt = best + size * sweeps.accelerated(residual / size, wanted / size)
        if not _size(known + moves @ attempt - attempt) < size / 2:
            if largest_cycle <= _EVER_FACTORED:
                return _factored(moves, known)
            attempt = best + sweeps.repeated(residual)
        best, residual = attempt, known + moves @ attempt - attempt
    return best


class _Sweeps:
    """Gauss-Seidel by groups of states.

    Games go round: roll, choose, next player. If the groups follow that round, a single sweep
    carries values through all of it, at the cost of one product. And only the states that a
    sweep reads before it writes them are unknowns, which is often a single group.
    """

    def __init__(self, moves: Matrix) -> None:
        depths = _depths(moves)
        sample = np.arange(0, moves.nnz, max(1, moves.nnz // 20_000))
        sources = depths[np.searchsorted(moves.indptr, sample, side="right") - 1]
        targets = depths[moves.indices[sample]]
        count = max(range(1, _MOST_GROUPS), key=lambda n: int((targets % n > sources % n).sum()))
        groups = (count - 1 - depths % count).astype(np.int8)
        self._order = np.argsort(groups, kind="stable")
        places = np.empty(len(groups), np.int32)
        places[self._order] = np.arange(len(groups))
        self._groups = []
        unknown = np.zeros(len(groups), np.bool_)
        for first, end in pairwise([0, *np.cumsum(np.bincount(groups)).tolist()]):
            rows = moves[self._order[first:end]]
            rows.indices = places[rows.indices]
            unknown[rows.indices[rows.indices >= first]] = True
            self._groups.append((slice(first, end), rows))
        self._unknowns = np.flatnonzero(unknown)
        self._values = np.zeros(len(groups))

    def _sweep(self, unknowns: Vector, known: Vector | None = None) -> Vector:
        values = self._values
        values[self._unknowns] = unknowns
        for members, rows in self._groups:
            found = rows @ values
            values[members] = found if known is None else found + known[members]
        return values[self._unknowns]

    def _completed(self, unknowns: Vector, known: Vector) -> Vector:
        self._sweep(unknowns, known)
        values = np.empty(len(known))
        values[self._order] = self._values
        return values

    def repeated(self, known: Vector) -> Vector:
        """Some sweeps from zero. That is slow, but it cannot diverge."""
        known, unknowns = known[self._order], np.zeros(len(self._unknowns))
        for _ in range(_STEPS_A_ROUND):
            unknowns = self._sweep(unknowns, known)
        return self._completed(unknowns, known)

    def accelerated(self, known: Vector, tolerance: float) -> Vector:
        """The limit of the sweeps, by BiCGSTAB, which may fail to find it."""
        known, size = known[self._order], len(self._unknowns)
        system = linalg.LinearOperator((size, size), lambda x: x - self._sweep(x), dtype=float)
        # It breaks down on a residual with few entries, so it starts a little off zero.
        start = np.random.default_rng(0).random(size) / size
        swept = self._sweep(np.zeros(size), known)
        limits = {"rtol": 0, "atol": max(tolerance / 2, 1e-15), "maxiter": _STEPS_A_ROUND}
        with np.errstate(all="ignore"):
            return self._completed(linalg.bicgstab(system, swept, start, **limits)[0], known)


def _depths(moves: Matrix) -> NDArray[np.int64]:
    """How many moves each state is from the first that has many; 0 where there is no way."""
    order, parents = csgraph.breadth_first_order(moves, int(np.diff(moves.indptr).argmax()))
    place = np.zeros(len(parents), np.int64)
    place[order] = np.arange(len(order))
    parent_places = place[parents[order[1:]]]
    depths = np.zeros(len(parents), np.int64)
    end = depth = 1
    while end < len(order):
        first, end = end, 1 + int(np.searchsorted(parent_places, end))
        depths[order[first:end]] = depth
        depth += 1
    return depths


def _size(vector: Vector) -> float:
    return float(np.linalg.norm(vector))


def _factored(moves: Matrix, known: Vector) -> Vector:
    # States that only pass the play on, as decisions do under a strategy, need no equation.
    degrees = np.diff(moves.indptr)
    kept = degrees > 1
    single = np.flatnonzero(degrees == 1)
    kept[single] = ~kept[moves.indices[moves.indptr[single]]]
    passing = only(moves, np.repeat(~kept, degrees))
    spread = (passing + sparse.diags_array(kept.astype(float), format="csr"))[:, kept]
    rows, passed = moves[kept], np.where(kept, 0, known)
    system = sparse.eye_array(rows.shape[0], format="csr") - rows @ spread
    # The diagonal dominates, so no pivoting is needed. The transpose is the format SuperLU wants.
    try:
        factors = linalg.splu(system.T, "MMD_AT_PLUS_A", diag_pivot_thresh=0, relax=1, panel_size=1)
    except RuntimeError:  # It is singular after rounding.
        return np.full(len(known), np.nan)
    solution: Vector = passed + spread @ factors.solve(known[kept] + rows @ passed, trans="T")
    return solution
