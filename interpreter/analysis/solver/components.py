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

_MOVES_A_BATCH = 1 << 20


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
    if not matrix.has_canonical_format:
        matrix = matrix.copy()
        matrix.sum_duplicates()
    count, labels = csgraph.connected_components(matrix, connection="strong")
    return count, labels


def into_stages(matrix: Matrix) -> Stages:
    """A state's stage is the longest chain of cycles and single states that follows it."""
    count, cycle = cycles_of(matrix)
    heights, sizes = _heights_and_sizes(matrix, count, cycle)

    # Those in no cycle get a stage of their own, since they need no equations.
    ranks = np.where(heights == 0, 0, 2 * heights + (sizes > 0))[cycle]
    order = np.argsort(ranks, kind="stable")
    bounds = [*(np.flatnonzero(np.diff(ranks[order])) + 1).tolist(), len(order)]
    largest = np.maximum.reduceat(sizes[cycle[order]], [0, *bounds[:-1]])[1:].tolist()
    stages = [Stage(slice(*pair), n) for pair, n in zip(pairwise(bounds), largest, strict=True)]

    del cycle, heights, sizes, ranks

    renumbered = np.empty(len(order), np.int32)
    renumbered[order] = np.arange(len(order))
    rows = matrix[order]
    ordered = matrix_of(rows.indptr, _renumber(rows.indices, renumbered), rows.data, len(order))
    return Stages(order, ordered, bounds[0], stages)


def moves_in_order(matrix: Matrix, order: NDArray[np.intp]) -> NDArray[np.int64]:
    """The old place of each entry, once the states are in a new order."""
    return ranges(matrix.indptr[order], np.diff(matrix.indptr)[order])


def _renumber(numbers: NDArray[Any], new: NDArray[np.int32]) -> NDArray[Any]:
    """In place, and in parts, so that it takes little memory."""
    for first in range(0, len(numbers), _MOVES_A_BATCH):
        part = numbers[first : first + _MOVES_A_BATCH]
        part[:] = new[part]
    return numbers


def _heights_and_sizes(
    matrix: Matrix, count: int, cycle: NDArray[np.int32]
) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
    """The longest path from each component, and its size, or 0 if no move stays within it."""
    degrees, targets = np.diff(matrix.indptr), _renumber(matrix.indices.copy(), cycle)
    leaving = matrix_of(matrix.indptr.copy(), targets, np.repeat(cycle, degrees) != targets, count)
    leaving.eliminate_zeros()
    exits = np.diff(leaving.indptr)
    waiting = np.bincount(cycle, exits, count).astype(np.int64)
    arrivals = leaving.tocsc()
    del leaving, targets
    sizes = np.bincount(cycle) * (np.bincount(cycle, degrees - exits, count) > 0)

    heights = np.zeros(count, np.int32)
    ready, height = np.flatnonzero(waiting == 0), 0
    while len(ready):
        heights[ready] = height
        firsts = arrivals.indptr[ready]
        before = cycle[arrivals.indices[ranges(firsts, arrivals.indptr[ready + 1] - firsts)]]
        np.subtract.at(waiting, before, 1)
        ready, height = np.unique(before[waiting[before] == 0]), height + 1
    return heights, sizes
