"""Native code for a program that runs to its END at once, on memory that the caller holds."""

from collections.abc import Sequence
from ctypes import c_void_p

from ruleplay.machine.instructions import Instruction, Op, Program
from ruleplay.machine.native.code import Code
from ruleplay.machine.native.jit import NativeFunction
from ruleplay.machine.native.kernels import Foreign
from ruleplay.machine.native.translate import FAILED, Translator, block_label


def side_program(program: Program, first: int, sizes: Sequence[int]) -> Foreign:
    """It takes an array for each run of addresses from `first` on, and gives 0 if it ran out of
    work. The program has no SAVE."""
    code = Code(", ".join(f"ptr %run{number}" for number in range(len(sizes))))
    _Kernel(program, code, first, sizes)
    function = NativeFunction(code.text(), [c_void_p] * len(sizes), quick=True, keep=True)
    return Foreign(function.run, function)


class _Kernel(Translator):
    def __init__(self, program: Program, code: Code, first: int, sizes: Sequence[int]) -> None:
        super().__init__(program, code)
        for number, size in enumerate(sizes):
            self._homes.update({first + at: (f"%run{number}", at) for at in range(size)})
            first += size
        self.set_work(0)
        code.jump(block_label(0))
        self.write_blocks()
        code.begin(FAILED)
        code.give(0)

    def write_note(self, note: Instruction) -> None:
        pass

    def write_stop(self, _number: int, stop: Instruction) -> None:
        self.code.give(int(stop.op is Op.END))
