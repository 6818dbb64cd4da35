"""Random play in a large game, as a matrix without the states that `passing.py` leaves out."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ruleplay.analysis.solver.components import Matrix, matrix_of
from ruleplay.analysis.solver.equations import Vector
from ruleplay.analysis.solver.passing import ALLOWANCE, Passing
from ruleplay.analysis.solver.refusals import unsolvable
from ruleplay.analysis.solver.states import UNEXPLORED, StateSpace, batches_for, memory_for
from ruleplay.machine.instructions import PC
from ruleplay.machine.steps import BROKEN

FEW_STATES = 500_000
"""So many are stored whole. A game with more is too large for slow arithmetic, which needs that."""
_PASSED_A_STATE = 5
"""For each allowed state, so many may be passed through."""
_MOVES_A_BATCH = 1 << 17


class BreaksDown(Exception):
    """Some move runs into a run-time error. The arg is how many states were passed through."""


class _Growing:
    """An array that grows in place, where joining pieces would hold it twice."""

    def __init__(self, kind: type) -> None:
        self.array: NDArray[Any] = np.empty(0, kind)

    def extend(self, more: NDArray[Any]) -> None:
        count = len(self.array)
        self.array.resize(count + len(more), refcheck=False)
        self.array[count:] = more


class LargeChain:
    """Goes on where the search of a `StateSpace` has stopped, and adds to its table."""

    def __init__(
        self, space: StateSpace, max_states: int, progress: Callable[[int], object]
    ) -> None:
        self.space, self._max_states = space, max_states
        self._passing = Passing(space)
        self.roundings = 0
        """The most that have gone into one chance of the matrix, beyond the first."""
        self._targets, self._chances = _Growing(np.int32), _Growing(float)
        self._degrees, self._costs = _Growing(int), _Growing(float)

        done, moves = int((space.movers != UNEXPLORED).sum()), space.moves
        sources = np.repeat(np.arange(done), np.diff(space.offsets[: done + 1]))
        self._add(done, [(sources, moves.targets, moves.chances, moves.turns)])
        del space.moves, sources, moves
        size, batches, whole = 1, space.batches, done
        while done < len(space):
            if (batches := batches + 1) > batches_for(max_states):
                raise unsolvable("depth", depth=batches - 1)
            count = min(size, len(space) - done)
            made = self._expand(space.columns(slice(done, done + count)))
            size = max(1, min(4 * size, space.batch_size, count * _MOVES_A_BATCH // (made + 1)))
            done += count
            progress(count)
            # The states that wait will take about as much work as those that are done.
            foreseen = self._passing.count * (len(space) - whole) / (done - whole)
            if self._passing.count > max_states and foreseen > 2 * _PASSED_A_STATE * max_states:
                raise unsolvable("states", limit=max_states)
        space.table.drop_index()

        offsets = np.concatenate([[0], np.cumsum(self._degrees.array)])
        self.matrix: Matrix = matrix_of(offsets, self._targets.array, self._chances.array, done)
        self.costs: Vector = self._costs.array
        """How many turns a move from each state begins on average."""
        del self._degrees

    def _expand(self, columns: NDArray[np.int64]) -> int:
        """Adds the rows of some states, and gives how many moves they have."""
        count, found, made = columns.shape[1], [], 0
        fresh = np.arange(count), np.ones(count), np.full(count, ALLOWANCE)
        for part in self._moves(columns, *fresh):
            found.append(part)
            made += len(part[0])
            taken = self._chances.array.nbytes + self._targets.array.nbytes + 64 * made
            passed = self._passing.count / _PASSED_A_STATE
            if max(len(self.space), passed) > self._max_states:
                raise unsolvable("states", limit=self._max_states)
            if taken + self.space.table.bytes_used > memory_for(self._max_states):
                raise unsolvable("memory", limit=self._max_states)
        self._add(count, found)
        return made

    def _moves(
        self,
        columns: NDArray[np.int64],
        origins: NDArray[np.intp],
        reach: Vector,
        allowances: NDArray[np.int64],
    ) -> Iterator[tuple[NDArray[Any], ...]]:
        """Origins, targets, chances and turns, of the moves from states that are reached so."""
        space, layout = self.space, self.space.steps.layout
        _, degrees, options, chances = space.options_of(columns)
        sources = np.repeat(np.arange(len(degrees)), degrees)
        chances *= reach[sources]
        for part, rows in space.advanced(columns, sources, options):
            if (rows[:, PC] == BROKEN).any():
                raise BreaksDown(self._passing.count)
            turns, owners = rows[:, layout.turns], origins[sources[part]]
            left = self._passing.left(rows, allowances[sources[part]])
            passes, stays = left >= 0, left < 0
            if stays.any():
                targets = space.table.number(layout.states(rows, stays))
                yield owners[stays], targets, chances[part][stays], turns[stays]
            if passes.any():
                onward = layout.states(rows, passes), owners[passes], chances[part][passes]
                yield from self._moves(*onward, left[passes])

    def _add(self, count: int, found: list[tuple[NDArray[Any], ...]]) -> None:
        none = (np.empty(0, np.int32),) * 4
        sources, targets, chances, turns = map(np.concatenate, zip(none, *found, strict=True))
        rows = sparse.csr_array((chances, (sources, targets)), (count, len(self.space)), float)
        summed = int((np.bincount(sources, minlength=count) - np.diff(rows.indptr)).max())
        self.roundings = max(self.roundings, summed + 2 * ALLOWANCE * bool(self._passing.count))
        self._targets.extend(rows.indices)
        self._chances.extend(rows.data)
        self._degrees.extend(np.diff(rows.indptr))
        self._costs.extend(np.bincount(sources, chances * turns, count))
