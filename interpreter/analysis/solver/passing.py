"""Decides which states of a large game are not worth storing.

Between the rolls and choices of one turn, a game often has many times more states than between
turns. Where few ways meet in a state, to store it saves little work, so moves run on through it.
"""

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from ruleplay.analysis.solver.components import Flags
from ruleplay.analysis.solver.states import StateSpace
from ruleplay.machine.instructions import INPUTS, PC

ALLOWANCE = 16
"""What one stored move may spend on the states that it passes."""
_ONE_WAY, _FEW_WAYS, _MANY_WAYS = 1, ALLOWANCE // 2 + 1, ALLOWANCE + 1
"""The price of a state, by the ways into it. Work would multiply if ways met twice in a move."""
_MOST_WAYS = 2.5
_WATCHED_BITS = 8
_ENOUGH_WATCHED = 20
_STATES_A_BATCH = 1 << 14


class Passing:
    """Judges each input of the rules by the mean number of ways into the states that wait there."""

    def __init__(self, space: StateSpace) -> None:
        """`space` has the first states of the game, stored whole."""
        blocks, stops = space.executor.program.blocks, np.empty(len(space), np.intp)
        for first in range(0, len(space), _STATES_A_BATCH):
            part = slice(first, min(first + _STATES_A_BATCH, len(space)))
            stops[part] = space.columns(part)[PC]
        states = np.bincount(stops[len(space.weights) :], minlength=len(blocks))
        ways = np.bincount(stops[space.moves.targets], minlength=len(blocks))
        waits = np.array([bool(block) and block[-1].op in INPUTS for block in blocks])
        few = waits & (states > len(space) // 100) & (ways <= _MOST_WAYS * states)
        self._prices = np.select([few & (ways == states), few], [_ONE_WAY, _FEW_WAYS], _MANY_WAYS)
        size = space.steps.layout.width
        self._mixers = np.random.default_rng(0).integers(1 << 63, size=size) * 2 + 1
        self._mixers[space.steps.layout.state_size :] = 0
        self._turns = space.steps.layout.turns
        self._watched = defaultdict[int, list[int]](list)
        self.count = 0
        """How many states have been passed."""

    def left(self, rows: NDArray[np.int64], allowances: NDArray[np.int64]) -> NDArray[np.int64]:
        """What remains of each move's allowance if it passes its row; below 0 if it may not."""
        stops = rows[:, PC].copy()
        left = np.where(rows[:, self._turns] > 0, -1, allowances - self._prices[stops])
        self._watch(rows, stops, left >= 0)
        return left

    def _watch(self, rows: NDArray[np.int64], stops: NDArray[np.int64], passed: Flags) -> None:
        """More ways may meet later in a game than at first. A sample, chosen by hash, shows it."""
        self.count += int(passed.sum())
        if not passed.any():
            return
        hashes = rows @ self._mixers
        watched = passed & (hashes >> 64 - _WATCHED_BITS == 0)
        for stop in np.unique(stops[watched]).tolist():
            seen = self._watched[stop]
            before = len(seen)
            seen += hashes[watched & (stops == stop)].tolist()
            is_due = len(seen) >= _ENOUGH_WATCHED and len(seen).bit_length() > before.bit_length()
            if is_due and (ways := len(seen) / len(set(seen))) > 1:
                self._prices[stop] = _FEW_WAYS if ways <= _MOST_WAYS else _MANY_WAYS
