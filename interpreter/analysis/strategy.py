"""Best play for two sides, of which seat 0 wants a high value and seat 1 a low one.

Endless play is worth 0. Where it is possible, the equations of best play have many solutions, and
repeating them can settle on a wrong one. So strategies are evaluated exactly and improved until
neither side gains by a single move, nor by holding the play in a cycle.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ruleplay.analysis.equations import Vector, solve_cycles
from ruleplay.analysis.stages import Matrix, cycles_of, into_stages, matrix_of, rows_of

Flags = NDArray[np.bool_]

TIE = 1e-12
"""Moves whose values differ by less than this are equally good."""

_WARM_UP_SWEEPS = 12
_HASTY_ROUNDS = 8
_MOST_ROUNDS = 10_000


class Strategy(NamedTuple):
    """Each player picks at random among the best moves, which also keeps a winner from stalling."""

    used: Flags
    """For each move, whether it is among the best. All moves of chance are."""
    regret: float
    """The most that a used move falls short of the best, plus any residual of the equations."""


def best_play(matrix: Matrix, movers: NDArray[np.int8], payoffs: Vector) -> Strategy:
    """`payoffs` has a value from -1 to 1 for each state without moves, and 0 for all others."""
    order, ordered, places, _, stages = into_stages(matrix)
    sides = _sides(movers[order])
    values = payoffs[order]
    for states, largest_cycle in stages:
        stage = _Stage(rows_of(ordered, states), sides[states], states, values)
        if largest_cycle:
            stage.settle(largest_cycle)
        else:
            stage.sweep()

    used, regret = np.ones(len(places), np.bool_), 0.0
    if stages:
        states = slice(stages[0].states.start, len(order))
        whole = _Stage(rows_of(ordered, states), sides[states], states, values)
        shortfalls = whole.shortfalls()
        used[places[ordered.indptr[states.start] :]] = best = shortfalls <= TIE
        regret = float(shortfalls[best].max() + np.abs(whole.backed_up() - values[states]).max())
    return Strategy(used, regret)


def can_last_for_ever(matrix: Matrix, movers: NDArray[np.int8]) -> bool:
    """Whether the players together can keep the game from ending, from any state."""
    _, ordered, _, final, stages = staged = into_stages(matrix)
    if ordered.indptr[final]:
        return True
    deciding, values = movers[staged.order] >= 0, np.empty(0)
    for states, largest_cycle in stages:
        if largest_cycle:
            stage = _Stage(
                rows_of(ordered, states), deciding[states].astype(np.int8), states, values
            )
            everywhere = np.ones(len(stage.sides), np.bool_)
            if stage.trap(1, everywhere, np.ones(len(stage.sources), np.bool_)).any():
                return True
    return False


def _sides(movers: NDArray[np.int8]) -> NDArray[np.int8]:
    return np.select([movers == 0, movers == 1], [1, -1]).astype(np.int8)


class _Stage:
    """States that all have moves. A side is 1 or -1, and chance is 0."""

    def __init__(
        self, rows: Matrix, sides: NDArray[np.int8], states: slice, values: Vector
    ) -> None:
        self.rows, self.sides, self.states, self.values = rows, sides, states, values
        self.firsts = rows.indptr[:-1]
        self.sources = np.repeat(np.arange(len(sides), dtype=np.int32), np.diff(rows.indptr))
        self.move_sides = sides[self.sources]
        self.inside = rows.indices >= states.start
        self.decisions = np.flatnonzero(self.move_sides)
        self.chosen = self.firsts.astype(np.int64)
        """The move taken in each state. It means nothing where chance moves."""

    def _gains(self) -> tuple[Vector, Vector]:
        """What each decision's move is worth to its side, and the most in each state."""
        gains = self.values[self.rows.indices[self.decisions]] * self.move_sides[self.decisions]
        most = np.full(len(self.sides), -np.inf)
        np.maximum.at(most, self.sources[self.decisions], gains)
        return gains, most

    def backed_up(self) -> Vector:
        """The value of each state, judged by those of the next."""
        most = self._gains()[1]
        return np.where(
            self.sides == 0, self.rows @ self.values, np.where(self.sides > 0, most, -most)
        )

    def shortfalls(self) -> Vector:
        """How much worse each move is than its state's best."""
        gains, most = self._gains()
        shortfalls = np.zeros(len(self.sources))
        shortfalls[self.decisions] = most[self.sources[self.decisions]] - gains
        return shortfalls

    def sweep(self) -> None:
        """Solves a stage without cycles, and brings any other nearer."""
        self.values[self.states] = self.backed_up()

    def settle(self, largest_cycle: int) -> None:
        """Solves a stage with cycles."""
        for _ in range(_WARM_UP_SWEEPS):
            self.sweep()
        self._choose(self.shortfalls() == 0)
        for round_number in range(_MOST_ROUNDS):
            self._evaluate(largest_cycle)
            shortfalls = self.shortfalls()
            lacking = (shortfalls[self.chosen] > TIE)[self.sources] & (shortfalls == 0)
            # Changing both sides at once is fast, but only one at a time is sure to end.
            if round_number < _HASTY_ROUNDS and self._choose(lacking):
                continue
            ties = shortfalls <= TIE
            if not (
                self._choose(lacking & (self.move_sides < 0))
                or self._hold(-1, (ties & (self.move_sides < 0)) | self._taken())
                or self._choose(lacking)
                or self._hold(1, ties)
            ):
                return
        raise ArithmeticError("The search for best play does not settle.")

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
        held = self.trap(side, side * self.values[self.states] < -TIE, possible)
        staying = possible & self._leads_into(held) & held[self.sources]
        return self._choose(staying & (self.move_sides == side))

    def _leads_into(self, states: Flags) -> Flags:
        local = np.where(self.inside, self.rows.indices - self.states.start, 0)
        leads: Flags = self.inside & states[local]
        return leads

    def trap(self, side: int, among: Flags, possible: Flags) -> Flags:
        """The most of some states within which a side can keep the play, by the possible moves."""
        moves = np.flatnonzero(possible & among[self.sources])
        held = np.append(among, False)  # The last entry stands for all other stages.
        sources, own = self.sources[moves], self.move_sides[moves] == side
        targets = np.where(self.inside[moves], self.rows.indices[moves] - self.states.start, -1)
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

    def _evaluate(self, largest_cycle: int) -> None:
        """Sets the values to those of the chosen moves."""
        taken, count = self._taken(), len(self.sides)
        chances = np.where(self.move_sides == 0, self.rows.data, 1.0)
        leaving, staying = np.flatnonzero(taken & ~self.inside), np.flatnonzero(taken & self.inside)
        worth = chances[leaving] * self.values[self.rows.indices[leaving]]
        known = np.bincount(self.sources[leaving], worth, count).astype(float)
        sources, targets = self.sources[staying], self.rows.indices[staying] - self.states.start
        offsets = np.concatenate([[0], np.cumsum(np.bincount(sources, minlength=count))])
        moves = matrix_of(offsets, targets, chances[staying], count)

        cycles, cycle = cycles_of(moves)
        is_left = np.zeros(cycles, np.bool_)
        is_left[cycle[self.sources[leaving]]] = True
        is_left[cycle[sources[cycle[sources] != cycle[targets]]]] = True
        moves.data[~is_left[cycle[sources]]] = 0
        guess = self.values[self.states]
        self.values[self.states] = solve_cycles(moves, known, largest_cycle, 1e-15, guess)
