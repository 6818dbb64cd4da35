"""Strategy iteration in one stage, for a side that wants a high value and one that wants a low.

Endless play is worth 0. Where it is possible, the equations of best play have many solutions, and
repeating them can settle on a wrong one. So strategies are evaluated exactly and improved until
neither side gains by a single move, nor by holding the play in a cycle.
"""

from fractions import Fraction
from itertools import count as count_up
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ruleplay.analysis.solver.components import Flags, Matrix, cycles_of, matrix_of
from ruleplay.analysis.solver.elimination import Budget, eliminate, rows_from
from ruleplay.analysis.solver.equations import Vector, solve_cycles

_WARM_UP_SWEEPS = 12
_HASTY_ROUNDS = 8
_MOST_ROUNDS = 10_000


class Contest:
    """States that all have moves. A side is 1 or -1, and chance is 0."""

    tie: float = 1e-12
    """A gain of less than this may be no more than rounding."""

    def __init__(
        self, rows: Matrix, sides: NDArray[np.int8], states: slice, values: Vector
    ) -> None:
        self.rows, self.sides, self.states, self.values = rows, sides, states, values
        self.firsts = rows.indptr[:-1]
        self.sources = np.repeat(np.arange(len(sides), dtype=np.int32), np.diff(rows.indptr))
        self.move_sides = sides[self.sources]
        self.inside = rows.indices >= states.start
        self.targets = np.where(self.inside, rows.indices - states.start, -1)
        """Counted within the stage, with -1 for all other stages."""
        self.decisions = np.flatnonzero(self.move_sides)
        self.chosen = self.firsts.astype(np.int64)
        """The move taken in each state. It means nothing where chance moves."""

    def _gains(self) -> tuple[Vector, Vector]:
        """What each decision's move is worth to its side, and the most in each state."""
        gains = self.values[self.rows.indices[self.decisions]] * self.move_sides[self.decisions]
        most = np.full(len(self.sides), -np.inf, gains.dtype)
        np.maximum.at(most, self.sources[self.decisions], gains)
        return gains, most

    def _expected(self) -> Any:
        return self.rows @ self.values

    def _backed_up(self) -> Vector:
        """The value of each state, judged by those of the next."""
        most = self._gains()[1]
        return np.where(self.sides == 0, self._expected(), np.where(self.sides > 0, most, -most))

    def shortfalls(self) -> Vector:
        """How much worse each move is than its state's best."""
        gains, most = self._gains()
        shortfalls = np.zeros(len(self.sources), gains.dtype)
        shortfalls[self.decisions] = most[self.sources[self.decisions]] - gains
        return shortfalls

    def sweep(self) -> None:
        """Solves a stage without cycles, and brings any other nearer."""
        self.values[self.states] = self._backed_up()

    def _warm_up(self) -> None:
        for _ in range(_WARM_UP_SWEEPS):
            self.sweep()

    def settle(self, largest_cycle: int) -> None:
        """Solves a stage with cycles. In floats that can fail, so the values must be checked."""
        self._warm_up()
        self._choose(self.shortfalls() == 0)
        tried: set[int] = set()
        for round_number in count_up():
            self._evaluate(largest_cycle)
            shortfalls = self.shortfalls()
            lacking = (shortfalls[self.chosen] > self.tie)[self.sources] & (shortfalls == 0)
            # Changing both sides at once is fast, but only one at a time is sure to end.
            if round_number < _HASTY_ROUNDS and self._choose(lacking):
                continue
            ties = shortfalls <= self.tie
            if not (
                self._choose(lacking & (self.move_sides < 0))
                or self._hold(-1, (ties & (self.move_sides < 0)) | self._taken())
                or self._choose(lacking)
                or self._hold(1, ties)
            ):
                return
            if self.tie:  # Only rounding can lead round in a circle, or on and on.
                if (choices := hash(self.chosen.tobytes())) in tried or len(tried) > _MOST_ROUNDS:
                    return
                tried.add(choices)

    def _taken(self) -> Flags:
        taken: Flags = self.move_sides == 0
        taken[self.chosen] = True
        return taken

    def _choose(self, moves: Flags) -> bool:
        found = np.flatnonzero(moves)
        self.chosen[self.sources[found]] = found
        return bool(len(found))

    def _hold(self, side: int, possible: Flags) -> bool:
        """Lets a side that is behind keep the play going for ever, wherever it can."""
        held = self.trap(side, side * self.values[self.states] < -self.tie, possible)
        staying = possible & np.append(held, False)[self.targets] & held[self.sources]
        return self._choose(staying & (self.move_sides == side))

    def trap(self, side: int, among: Flags, possible: Flags) -> Flags:
        """The most of some states within which a side can keep the play, by the possible moves."""
        moves = np.flatnonzero(possible & among[self.sources])
        held = np.append(among, False)  # The last entry stands for all other stages.
        sources, own = self.sources[moves], self.move_sides[moves] == side
        targets = self.targets[moves]
        others = np.append(self.sides != side, False)
        while True:
            stays = held[targets]
            kept = others & held
            kept[sources[stays & own]] = True
            kept[sources[~stays & ~own]] = False
            if np.array_equal(kept, held):
                return held[:-1]
            held, still = kept, kept[sources]
            sources, targets, own = sources[still], targets[still], own[still]

    def among(self, moves: Flags, weights: NDArray[Any]) -> Matrix:
        """Those of the moves that stay within the stage."""
        staying, count = np.flatnonzero(moves & self.inside), len(self.sides)
        degrees = np.bincount(self.sources[staying], minlength=count)
        offsets = np.concatenate([[0], np.cumsum(degrees)])
        return matrix_of(offsets, self.targets[staying], weights[staying], count)

    def _endless(self, taken: Flags) -> Flags:
        """The states of the cycles that these moves never leave."""
        cycles, cycle = cycles_of(self.among(taken, self.rows.data))
        sources, targets = cycle[self.sources[taken]], np.append(cycle, -1)[self.targets[taken]]
        is_left = np.zeros(cycles, np.bool_)
        is_left[sources[sources != targets]] = True
        return ~is_left[cycle]

    def _evaluate(self, largest_cycle: int) -> None:
        """Sets the values to those of the chosen moves."""
        taken = self._taken()
        taken &= ~self._endless(taken)[self.sources]
        chances = np.where(self.move_sides == 0, self.rows.data, 1.0)
        leaving = np.flatnonzero(taken & ~self.inside)
        worth = chances[leaving] * self.values[self.rows.indices[leaving]]
        known = np.bincount(self.sources[leaving], worth, len(self.sides)).astype(float)
        guess = self.values[self.states]
        found = solve_cycles(self.among(taken, chances), known, largest_cycle, 1e-15, guess)
        self.values[self.states] = np.clip(np.nan_to_num(found), -1, 1)


class ExactContest(Contest):
    """The same in fractions, where only equal moves tie. It starts from the values it is given."""

    tie = 0

    def __init__(self, *stage: Any, weights: NDArray[Any], budget: Budget) -> None:
        super().__init__(*stage)
        self._weights, self._budget = weights, budget

    def _expected(self) -> Any:
        worth = np.add.reduceat(self.values[self.rows.indices] * self._weights, self.firsts)
        return worth * Fraction(1) / np.add.reduceat(self._weights, self.firsts)

    def _gains(self) -> tuple[Vector, Vector]:
        self._budget.spend(len(self.sources), self.values[self.rows.indices[0]])
        return super()._gains()

    def _warm_up(self) -> None:
        pass

    def _evaluate(self, _largest_cycle: int) -> None:
        taken, count = self._taken(), len(self.sides)
        endless = self._endless(taken)
        taken &= ~endless[self.sources]
        leaving, staying = taken & ~self.inside, taken & self.inside
        weights, targets = self._weights * Fraction(1), self.rows.indices
        exits, known = endless.astype(object) * Fraction(1), np.zeros(count, object)
        np.add.at(exits, self.sources[leaving], weights[leaving])
        np.add.at(known, self.sources[leaving], weights[leaving] * self.values[targets[leaving]])
        rows = rows_from(count, self.sources[staying], self.targets[staying], weights[staying])
        self.values[self.states] = eliminate(rows, exits.tolist(), known.tolist(), self._budget)
