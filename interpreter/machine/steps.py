"""Single steps for many positions at once, as rows of integers, on the Python executor."""

import numpy as np
from numpy.typing import NDArray

from ruleplay.machine.executor import Executor, Failure, Position
from ruleplay.machine.instructions import INPUTS, PC, Program

BROKEN = -1
"""The PC of a row whose step ran into a run-time error. The rest of that row means nothing."""


class Layout:
    """A position as a row of integers: its state, then these columns."""

    def __init__(self, state_size: int) -> None:
        self.state_size = state_size
        self.width = state_size + 5
        self.turns, self.drawn, self.work, self.had_input, self.option = range(
            state_size, self.width
        )

    def row(self, position: Position) -> NDArray[np.int64]:
        """The row of a position."""
        return np.array([*position.state, *position[1:], 0], np.int64)

    def states(self, rows: NDArray[np.int64], which: NDArray[np.bool_]) -> NDArray[np.int64]:
        """Those of some rows, indexed by slot and then by row."""
        return (rows if which.all() else rows.compress(which, axis=0))[:, : self.state_size].T


class PythonSteps:
    """The slow twin of `native.steps.Steps`."""

    def __init__(self, program: Program) -> None:
        self.layout = Layout(program.state_size)
        self._executor = Executor(program)

    def advance(self, rows: NDArray[np.int64], max_turns: int) -> int:
        """Moves the rows on in place, and gives the number that broke."""
        executor, size, broken = self._executor, self.layout.state_size, 0
        for row in rows:
            *state, turns, drawn, work, had_input, option = row.tolist()
            position = Position(tuple(state), turns, drawn, work, bool(had_input))
            try:
                if executor.stop(position.state).op in INPUTS:
                    position = executor.answer(position, option)
                position = executor.pass_turns(position, max_turns)
            except Failure:
                row[PC], broken = BROKEN, broken + 1
            else:
                row[:size] = position.state
                row[size:-1] = position._replace(drawn=drawn)[1:]
        return broken
