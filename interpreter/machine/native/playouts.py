"""Whole random games in native code."""

from ctypes import c_int64, c_void_p

import numpy as np

from ruleplay.machine import stream
from ruleplay.machine.executor import Position
from ruleplay.machine.instructions import PC, Instruction, Op, Program
from ruleplay.machine.native.code import Code, Value
from ruleplay.machine.native.draws import Draws
from ruleplay.machine.native.jit import NativeFunction
from ruleplay.machine.native.translate import FAILED, Translator, block_label, stop_label
from ruleplay.machine.results import SCORES, UNFINISHED, Counters, Played, places, score_columns
from ruleplay.machine.steps import Layout

_PARAMETERS = (
    "i64 %seed, i64 %first, i64 %count, i64 %max_turns, ptr noalias %start, "
    "ptr noalias %results, ptr noalias %counts, ptr noalias %frames"
)


class Playouts:
    """Plays as `Executor.playout` does. Any number of threads may share one."""

    def __init__(
        self, program: Program, counters: Counters, resuming: bool = False, quick: bool = False
    ) -> None:
        """Games begin at the program's start, or if `resuming`, at a position given later.

        `quick` is for short runs, in which compiling takes most of the time.
        """
        kernel = _Kernel(program, counters, resuming)
        self.layout = Layout(program.state_size)
        self.columns = kernel.columns
        self.places = places(counters)
        self.stack_size = kernel.frames.stack_size
        self._resuming = resuming
        self._function = NativeFunction(kernel.code.text(), [c_int64] * 4 + [c_void_p] * 4, quick)
        self.run = self._function.run
        """The bare function, for callers that keep their own buffers; see `play`."""

    def play(
        self, seed: int, games: range, max_turns: int, start: Position | None = None
    ) -> Played:
        """Plays the games with these indices."""
        assert self._resuming == (start is not None)
        row = self.layout.row(start) if start else np.empty(0, np.int64)
        results = np.empty((self.columns, len(games)), np.int64)
        counts = np.zeros(self.places, np.int64)
        frames = np.empty(self.stack_size, np.int64)
        buffers = [array.ctypes.data for array in (row, results, counts, frames)]
        mixed_seed = stream.signed(stream.mix(seed + stream.GAMMA))
        played = self.run(mixed_seed, stream.signed(games.start), len(games), max_turns, *buffers)
        return Played(results[:, :played], counts)


class _Kernel(Translator):
    def __init__(self, program: Program, counters: Counters, resuming: bool) -> None:
        code = Code(_PARAMETERS)
        super().__init__(program, code)
        self.columns = SCORES + score_columns(program)
        self._counters = counters
        self._resuming = resuming
        self._draws = Draws(code)
        self._game, self._turns_left, self._had_input = code.local(), code.local(), code.local()

        code.store(0, self._game)
        code.enter("next")
        code.leave_if(code.test("sge", code.load(self._game), "%count"), FAILED)
        self._write_start()
        self.write_blocks()
        code.begin("unfinished")
        self._write_result(UNFINISHED, 0, [])
        code.begin(FAILED)
        code.give(code.load(self._game))

    def _write_start(self) -> None:
        code, layout = self.code, Layout(self.program.state_size)

        def counter(column: int) -> Value:
            return code.load("%start", column) if self._resuming else 0

        index = code.op("add", "%first", code.load(self._game))
        self._draws.open("%seed", index, counter(layout.drawn))
        code.store(code.op("sub", "%max_turns", counter(layout.turns)), self._turns_left)
        self.set_work(counter(layout.work))
        code.store(counter(layout.had_input), self._had_input)
        if not self._resuming:
            self.clear(self.program.live_in[0])
            code.jump(block_label(0))
            return
        for address, size in self.runs((1 << self.program.state_size) - 2):
            code.copy(code.at("%start", address), self.pointer(address), size)
        code.switch(code.load("%start", PC), self.resumptions())

    def write_note(self, note: Instruction) -> None:
        self.count_note(note, self._counters)

    def write_stop(self, number: int, stop: Instruction) -> None:
        code = self.code
        if self._resuming:
            self.enter_from_elsewhere(stop_label(number))
        args = [self.read(arg) for arg in stop.args]
        if stop.op is Op.END:
            self._write_result(args[0], args[1], args[2:])
            return
        if stop.op is Op.TURN:
            code.leave_if(code.test("sle", code.load(self._turns_left), 0), "unfinished")
            code.increase(self._turns_left, -1)
            self.pass_turn(self._had_input)
        else:
            draw = self._draws.weighted if stop.op is Op.WEIGHTED else self._draws.member
            self.assign(stop.out, draw(args[1:]))
            code.store(1, self._had_input)
        code.jump(block_label(stop.targets[0]))

    def _write_result(self, ending: Value, winners: Value, scores: list[Value]) -> None:
        code = self.code
        game = code.load(self._game)
        turns = code.op("sub", "%max_turns", code.load(self._turns_left))
        values = [ending, winners, turns, int(bool(scores)), *scores]
        values += [0] * (self.columns - len(values))
        for column, value in enumerate(values):
            code.store(value, "%results", code.op("add", code.op("mul", "%count", column), game))
        code.increase(self._game, 1)
        code.jump("next")
