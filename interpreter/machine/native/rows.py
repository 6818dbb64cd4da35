"""A game's native code for kernels, which hold a position as a row of integers.

A row is these columns, the state from `STATE` on, the args of the stop, and sightings.
"""

from collections.abc import Mapping
from ctypes import c_int64, c_void_p
from typing import NamedTuple

from ruleplay.machine.instructions import PC, WORD_BITS, Instruction, Op, Program
from ruleplay.machine.native.code import Code
from ruleplay.machine.native.jit import NativeFunction
from ruleplay.machine.native.kernels import Foreign
from ruleplay.machine.native.translate import FAILED, Translator, block_label, stop_label
from ruleplay.machine.results import Counters, places

STOP, SITE, SUBJECT, ARG_COUNT, OPTION, TURNS, DRAWN, WORK, HAD_INPUT, NOTEPAD = range(10)
"""`SUBJECT` is the stop's first arg. The columns from `NOTEPAD` up to `STATE` are the kernels'."""
STATE = 29

DECIDE, CHANCE, WEIGHTED, TURN, END, BROKEN = range(6)
"""What `STOP` can be. After a run-time error, the rest of the row means nothing."""
STOP_OF = {
    Op.DECIDE: DECIDE,
    Op.CHANCE: CHANCE,
    Op.WEIGHTED: WEIGHTED,
    Op.TURN: TURN,
    Op.END: END,
}

VIEWER_BITS = 16


class Sighting(NamedTuple):
    """What a note does to the sightings. One is a card plus 1, above a bit for each who saw it."""

    places: tuple[tuple[int, int], ...]
    """Each is a first word, and the arg that is added to it."""
    shows: bool
    """Whether its args go on with a position, a card and the viewers. If not, it forgets."""


UNBEGUN = -1
"""The PC of a row from which a game begins. All else in it is 0."""

_PARAMETERS = "ptr noalias %row, i64 %max_turns, ptr noalias %frames, ptr noalias %counts"


def sightings_at(program: Program) -> int:
    """Where they begin in a row."""
    most_args = max(len(program.blocks[at][-1].args) for at in program.live_at_stop)
    return STATE + program.state_size + most_args


class RowCode:
    """`step(row, max_turns, frames, counts)` answers a waiting row with its `OPTION`, and passes
    TURNs up to `max_turns`. It gives the number of instructions that it ran, by which effort is
    measured alike on all machines. Any number of threads may share one."""

    def __init__(
        self, program: Program, counters: Counters, sightings: Mapping[int, Sighting], sighted: int
    ) -> None:
        """The sightings are by note, and take `sighted` words."""
        kernel = RowKernel(program, counters, sightings)
        self.args_at = STATE + program.state_size
        self.width = sightings_at(program) + sighted
        self.most_options = (self.width - self.args_at) * WORD_BITS
        self.stack_size, self.places = kernel.frames.stack_size, places(counters)
        parameters = [c_void_p, c_int64, c_void_p, c_void_p]
        function = NativeFunction(kernel.code.text(), parameters, quick=True, keep=True)
        self.step = Foreign(function.run, function)


class RowKernel(Translator):
    """Writes the function of `RowCode`."""

    def __init__(
        self, program: Program, counters: Counters, sightings: Mapping[int, Sighting]
    ) -> None:
        code = Code(_PARAMETERS)
        super().__init__(program, code)
        self._counters, self._effort = counters, code.local()
        self._sightings, self._sighted = sightings, code.at("%row", sightings_at(program))
        self._state = code.at("%row", STATE)
        self.place_state(self._state)
        self.set_work(code.load("%row", WORK))
        code.store(0, self._effort)
        code.switch(code.load(self._state, PC), [(UNBEGUN, "begin"), *self.resumptions()])
        code.begin("begin")
        self.clear(program.live_in[0])
        code.jump(block_label(0))
        self.write_blocks()
        code.begin(FAILED)
        code.store(BROKEN, "%row", STOP)
        code.enter("stopped")
        code.store(self.work(), "%row", WORK)
        code.give(code.load(self._effort))

    def begin_block(self, number: int) -> None:
        self.code.increase(self._effort, len(self.program.blocks[number]))

    def write_note(self, note: Instruction) -> None:
        self.count_note(note, self._counters)
        code, sighting = self.code, self._sightings.get(note.data[0])
        for first, arg in sighting.places if sighting else ():
            place = code.at(self._sighted, code.op("add", first, self.read(note.args[arg])))
            if not (sighting and sighting.shows):
                code.store(0, place)
                continue
            position, card, viewers = map(self.read, note.args[1:])
            word = code.op("shl", code.op("add", card, 1), VIEWER_BITS)
            word = code.op("or", word, code.op("and", viewers, (1 << VIEWER_BITS) - 1))
            word = code.select(code.test("eq", position, 1), word, 0)
            word = code.select(code.test("ne", viewers, 0), word, 0)
            code.store(code.op("or", code.load(place), word), place)
            is_public = code.test("eq", code.op("mul", position, viewers), -1)
            code.store(code.select(is_public, word, code.load(self._sighted)), self._sighted)

    def write_stop(self, number: int, stop: Instruction) -> None:
        code, resume, rest = self.code, stop_label(number), self.code.label()
        if stop.op is Op.TURN:
            self.enter_from_elsewhere(resume)
            code.leave_if(code.test("sge", code.load("%row", TURNS), "%max_turns"), rest)
            code.increase(code.at("%row", TURNS), 1)
            self.pass_turn(code.at("%row", HAD_INPUT))
            code.jump(block_label(stop.targets[0]))
            code.begin(rest)
        args = [self.read(arg) for arg in stop.args]
        site = stop.data[0] if stop.op not in (Op.TURN, Op.END) else -1
        for column, value in enumerate([STOP_OF[stop.op], site, args[0], len(args)]):
            code.store(value, "%row", column)
        for place, value in enumerate(args):
            code.store(value, self._state, self.program.state_size + place)
        self.stand_at(number, self._state)
        code.jump("stopped")
        if stop.op is not Op.TURN:
            code.begin(resume)
            if stop.op is Op.END:
                code.jump("stopped")
                return
            self.assign(stop.out, code.load("%row", OPTION))
            code.store(1, "%row", HAD_INPUT)
            code.jump(block_label(stop.targets[0]))
