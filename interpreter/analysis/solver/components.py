"""Sorts a graph of states into stages that can be solved one after the other."""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse import csgraph

from ruleplay.analysis.solver.states import ranges

Matrix = Any
"""A `scipy.sparse.csr_array` with a row and a column for each state. Entries may repeat."""

Flags = NDArray[np.bool_]


class Stage(NamedTuple):
    """States that lead only to earlier stages, and, within their cycles, to each other."""

    states: slice
    largest_cycle: int
    """The most states that all lead to each other. With 0, no move stays within the stage."""


class Stages(NamedTuple):
    """A graph with its states renumbered."""

    order: NDArray[np.intp]
    """The old number of each state."""
    matrix: Matrix
    moves: NDArray[np.int64]
    """The old place of each entry of the matrix."""
    final: int
    """So many states come first: those that play never leaves, for it has ended or never will."""
    stages: list[Stage]


def matrix_of(
    offsets: NDArray[Any], targets: NDArray[Any], weights: NDArray[Any], width: int
) -> Matrix:
    """Rows of weights. Narrow indices make products faster."""
    kind = np.int32 if len(targets) < 2**31 else np.int64
    arrays = weights, targets.astype(kind, copy=False), offsets.astype(kind, copy=False)
    return sparse.csr_array(arrays, shape=(len(offsets) - 1, width))


def rows_of(matrix: Matrix, states: slice) -> Matrix:
    """Adjacent rows."""
    offsets = matrix.indptr[states.start : states.stop + 1]
    entries = slice(offsets[0], offsets[-1])
    return matrix_of(
        offsets - offsets[0], matrix.indices[entries], matrix.data[entries], matrix.shape[1]
    )


def only(matrix: Matrix, moves: Flags) -> Matrix:
    """The same states with some of their moves."""
    offsets = np.concatenate([[0], np.cumsum(moves)])[matrix.indptr]
    return matrix_of(offsets, matrix.indices[moves], matrix.data[moves], matrix.shape[1])


def cycles_of(matrix: Matrix) -> tuple[int, NDArray[np.int32]]:
    """How many strongly connected components there are, and that of each state."""
    # SciPy's search can run for ever on a matrix with repeated entries.
    simple = matrix.copy()
    simple.sum_duplicates()
    count, labels = csgraph.connected_components(simple, connection="strong")
    return count, labels


def into_stages(matrix: Matrix) -> Stages:
    """A state's stage is the longest chain of cycles and single states that follows it."""
    count, cycle = cycles_of(matrix)
    degrees = np.diff(matrix.indptr)
    sources, targets = np.repeat(cycle, degrees), cycle[matrix.indices]
    leaves = sources != targets
    sizes = np.zeros(count, np.int64)
    sizes[sources[~leaves]] = 1
    sizes *= np.bincount(cycle)
    heights = _heights(count, sources[leaves], targets[leaves])
    del sources, targets, leaves

    # Those in no cycle get a stage of their own, since they need no equations.
    ranks = np.where(heights == 0, 0, 2 * heights + (sizes > 0))[cycle]
    order = np.argsort(ranks, kind="stable")
    bounds = [*(np.flatnonzero(np.diff(ranks[order])) + 1).tolist(), len(order)]
    largest = np.maximum.reduceat(sizes[cycle[order]], [0, *bounds[:-1]])[1:].tolist()
    stages = [Stage(slice(*pair), n) for pair, n in zip(pairwise(bounds), largest, strict=True)]

    renumbered = np.empty(len(order), np.int32)
    renumbered[order] = np.arange(len(order))
    moves = ranges(matrix.indptr[order], degrees[order])
    offsets = np.concatenate([[0], np.cumsum(degrees[order])])
    ordered = matrix_of(offsets, renumbered[matrix.indices[moves]], matrix.data[moves], len(order))
    return Stages(order, ordered, moves, bounds[0], stages)


def _heights(count: int, sources: NDArray[Any], targets: NDArray[Any]) -> NDArray[np.int64]:
    """The longest path from each node of a graph without cycles."""
    arrivals = sparse.csr_array(
        (np.ones(len(sources), np.bool_), (targets, sources)), (count, count)
    )
    waiting = np.bincount(arrivals.indices, minlength=count)
    heights = np.zeros(count, np.int64)
    ready, height = np.flatnonzero(waiting == 0), 0
    while len(ready):
        heights[ready] = height
        firsts = arrivals.indptr[ready]
        before = arrivals.indices[ranges(firsts, arrivals.indptr[ready + 1] - firsts)]
        np.subtract.at(waiting, before, 1)
        ready, height = np.unique(before[waiting[before] == 0]), height + 1
    return heights
