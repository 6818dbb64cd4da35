"""Steps on rows that write down the notes which they emit."""

from collections.abc import Container
from ctypes import c_int64, c_void_p

from ruleplay.machine.instructions import Instruction, Program
from ruleplay.machine.native.jit import NativeFunction
from ruleplay.machine.native.kernels import Foreign
from ruleplay.machine.native.rows import STATE, RowKernel, sightings_at

_MOST_LOGGED = 1 << 22
"""Words. What one step emits beyond them is lost."""


class LoggingCode:
    """`step` is that of `RowCode`, with a log in place of the counts. The log's first word says
    where it goes on, and an entry is a note's number, how many args it has, and these."""

    def __init__(self, program: Program, notes: Container[int]) -> None:
        kernel = _Kernel(program, notes)
        self.args_at = STATE + program.state_size
        self.width = sightings_at(program)
        self.stack_size, self.log_size = kernel.frames.stack_size, _MOST_LOGGED + kernel.longest
        parameters = [c_void_p, c_int64, c_void_p, c_void_p]
        function = NativeFunction(kernel.code.text(), parameters, quick=True, keep=True)
        self.step = Foreign(function.run, function)


class _Kernel(RowKernel):
    def __init__(self, program: Program, notes: Container[int]) -> None:
        self._notes, self.longest = notes, 0
        super().__init__(program, {}, {})

    def write_note(self, note: Instruction) -> None:
        if note.data[0] not in self._notes:
            return
        code, words = self.code, [note.data[0], len(note.args), *map(self.read, note.args)]
        self.longest = max(self.longest, len(words))
        start = code.load("%counts")
        entry, end = code.at("%counts", start), code.op("add", start, len(words))
        for place, word in enumerate(words):
            code.store(word, entry, place)
        code.store(code.select(code.test("slt", end, _MOST_LOGGED), end, start), "%counts")
