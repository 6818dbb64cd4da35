"""Single steps in native code, for one position or for many at once."""

from ctypes import c_int64, c_void_p

import numpy as np
from numpy.typing import NDArray

from ruleplay.machine.instructions import PC, Instruction, Op, Program
from ruleplay.machine.native.code import Code
from ruleplay.machine.native.jit import NativeFunction
from ruleplay.machine.native.translate import FAILED, Translator, block_label, stop_label
from ruleplay.machine.steps import BROKEN, Layout

__all__ = ["BROKEN", "Layout", "Steps"]

_PARAMETERS = "ptr noalias %rows, i64 %count, i64 %max_turns, ptr noalias %frames"


class Steps:
    """Moves rows on to their next input or END. Any number of threads may share one."""

    def __init__(self, program: Program) -> None:
        kernel = _Kernel(program)
        self.layout = kernel.layout
        self.stack_size = kernel.frames.stack_size
        self._function = NativeFunction(
            kernel.code.text(), [c_void_p, c_int64, c_int64, c_void_p], quick=True
        )
        self.run = self._function.run
        """The bare function, for callers that keep their own buffers; see `advance`."""

    def advance(self, rows: NDArray[np.int64], max_turns: int) -> int:
        """Answers each waiting row with its `option`, then passes TURNs up to `max_turns`.

        Works in place, and gives the number of rows that broke. `drawn` is left as it is.
        """
        assert rows.flags.c_contiguous and rows.shape[1] == self.layout.width
        frames = np.empty(self.stack_size, np.int64)
        broken: int = self.run(rows.ctypes.data, len(rows), max_turns, frames.ctypes.data)
        return broken


class _Kernel(Translator):
    """Keeps the state in memory, which compiles much faster than registers and costs little."""

    def __init__(self, program: Program) -> None:
        code, layout = Code(_PARAMETERS), Layout(program.state_size)
        super().__init__(program, code)
        self.layout = layout
        done, broken = code.local(), code.local()

        code.store(0, done)
        code.store(0, broken)
        code.enter("next")
        code.leave_if(code.test("sge", code.load(done), "%count"), "finished")
        self._row = code.at("%rows", code.op("mul", code.load(done), layout.width))
        self.place_state(self._row)
        self.set_work(code.load(self._row, layout.work))
        code.increase(done, 1)
        code.switch(code.load(self._row, PC), self.resumptions())
        self.write_blocks()
        code.begin("stopped")
        code.store(self.work(), self._row, layout.work)
        code.jump("next")
        code.begin(FAILED)
        code.store(BROKEN, self._row, PC)
        code.increase(broken, 1)
        self.drop_saves()
        code.jump("next")
        code.begin("finished")
        code.give(code.load(broken))

    def write_note(self, note: Instruction) -> None:
        """Nobody listens."""

    def write_stop(self, number: int, stop: Instruction) -> None:
        code, layout, row = self.code, self.layout, self._row
        resume, rest = stop_label(number), code.label()
        if stop.op is Op.TURN:
            self.enter_from_elsewhere(resume)
            code.leave_if(code.test("sge", code.load(row, layout.turns), "%max_turns"), rest)
            code.increase(code.at(row, layout.turns), 1)
            self.pass_turn(code.at(row, layout.had_input))
            code.jump(block_label(stop.targets[0]))
        else:
            code.jump(rest)
            code.begin(resume)
            if stop.op is Op.END:
                code.jump("next")
            else:
                self.assign(stop.out, code.load(row, layout.option))
                code.store(1, row, layout.had_input)
                code.jump(block_label(stop.targets[0]))
        code.begin(rest)
        self.stand_at(number, row)
        code.jump("stopped")
