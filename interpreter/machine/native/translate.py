"""Translates blocks into LLVM. What happens at a stop is left to each kernel."""

from abc import ABC, abstractmethod
from collections.abc import Iterator

from ruleplay.machine.flow import reachable
from ruleplay.machine.instructions import (
    MAX_WORK,
    NOWHERE,
    PC,
    STOPS,
    Instruction,
    Op,
    Operand,
    Program,
    Slot,
    bits,
)
from ruleplay.machine.native.code import Code, Value
from ruleplay.machine.native.frames import Frames
from ruleplay.machine.results import Counters

_ARITHMETIC = {
    Op.ADD: "add",
    Op.SUB: "sub",
    Op.MUL: "mul",
    Op.AND: "and",
    Op.OR: "or",
    Op.XOR: "xor",
    Op.SHL: "shl",
    Op.SHR: "lshr",
}
_RELATIONS = {Op.EQ: "eq", Op.LT: "slt"}

FAILED = "failed"
"""The label that each kernel defines for a run-time error."""


def block_label(number: int) -> str:
    """The label of a block of the program."""
    return f"b{number}"


def stop_label(number: int) -> str:
    """The label at which a kernel goes on from the stop that ends a block."""
    return f"stop{number}"


class Translator(ABC):
    """Writes a program into a function that has a parameter `%frames`, the stack for SAVE."""

    def __init__(self, program: Program, code: Code) -> None:
        """Slots that are indexed lie in memory, and all others become registers."""
        self.program = program
        self.code = code
        self.frames = Frames(program)
        self._work_left = code.local()
        self._top = code.local()
        self._homes: dict[int, tuple[str, int]] = {}
        for base, size in program.arrays:
            pointer = code.local(size)
            self._homes.update({base + offset: (pointer, offset) for offset in range(size)})
        self._shared = (1 << program.state_size) - 1
        for live in program.live_in:
            self._shared |= live
        self._known: dict[int, Value] = {}
        self._numbers = sorted(reachable(program.blocks, [0]))
        self._stops = [number for number in self._numbers if number in program.live_at_stop]
        self.drop_saves()

    @abstractmethod
    def write_stop(self, number: int, stop: Instruction) -> None:
        """Ends a block at which the machine stands still."""

    @abstractmethod
    def write_note(self, note: Instruction) -> None:
        """Translates an EMIT."""

    def begin_block(self, number: int) -> None:  # noqa: B027 (few kernels have anything to add)
        """Comes before a block's instructions."""

    def count_note(self, note: Instruction, counters: Counters) -> None:
        """For a function with a parameter `%counts`."""
        code = self.code
        if note.data[0] not in counters:
            return
        first, size = counters[note.data[0]]
        if size is None:
            code.increase(code.at("%counts", first), 1)
        elif size:
            index = self.read(note.args[0])
            inside = code.test("ult", index, size)
            place = code.op("add", first, code.select(inside, index, 0))
            code.increase(code.at("%counts", place), code.widen(inside))

    def write_blocks(self) -> None:
        """Translates every block that the game can reach."""
        for number in self._numbers:
            self.code.begin(block_label(number))
            self._known = {}
            self.begin_block(number)
            *body, end = self.program.blocks[number]
            for instruction in body:
                self._write_instruction(instruction)
            self._write_end(number, end)

    def pointer(self, address: int) -> str:
        """Where a slot lives."""
        if address not in self._homes:
            self._homes[address] = self.code.local(), 0
        return self.code.at(*self._homes[address])

    def place_state(self, pointer: str) -> None:
        """Makes the state live in given memory."""
        self._homes.update({slot: (pointer, slot) for slot in range(self.program.state_size)})

    def drop_saves(self) -> None:
        """Empties the stack, which an error may have left with SAVEs open."""
        self.code.store(0, self._top)

    def runs(self, slots: int) -> Iterator[tuple[int, int]]:
        """The slots as (address, size) of runs that lie side by side in memory."""
        first = size = 0
        for address in bits(slots):
            if size and address == first + size and self._homes.get(address, ("", 0))[1]:
                size += 1
                continue
            if size:
                yield first, size
            first, size = address, 1
        if size:
            yield first, size

    def clear(self, slots: int) -> None:
        """Zeroes some slots, given as bits."""
        for address, size in self.runs(slots):
            self.code.clear(self.pointer(address), size)

    def stand_at(self, number: int, state: str) -> None:
        """Leaves a state that lives in given memory as it must be at a stop."""
        self.code.store(number, state, PC)
        self.clear(((1 << self.program.state_size) - 2) & ~self.program.live_at_stop[number])

    def resumptions(self) -> list[tuple[int, str]]:
        """For a switch on the PC."""
        return [(stop, stop_label(stop)) for stop in self._stops]

    def read(self, operand: Operand) -> Value:
        """An operand's value."""
        if not isinstance(operand, Slot):
            return int(operand)
        if operand.address not in self._known:
            self._known[operand.address] = self.code.load(self.pointer(operand.address))
        return self._known[operand.address]

    def assign(self, address: int, value: Value) -> None:
        """Gives a slot a value. A slot that no other block reads is never stored."""
        self._known[address] = value
        if self._shared >> address & 1 or address in self._homes:
            self.code.store(value, self.pointer(address))

    def enter_from_elsewhere(self, label: str) -> None:
        """Runs on into a block that other code jumps to as well."""
        self.code.enter(label)
        self._known = {}

    def pass_turn(self, had_input: str) -> None:
        """Resets the work, as `Executor.begin_turn` does."""
        code = self.code
        idle = code.test("eq", code.load(had_input), 0)
        code.store(code.select(idle, code.load(self._work_left), MAX_WORK), self._work_left)
        code.store(0, had_input)

    def set_work(self, work: Value) -> None:
        """What is left is counted down, because that needs no comparison."""
        self.code.store(self.code.op("sub", MAX_WORK, work), self._work_left)

    def work(self) -> Value:
        """What has been spent."""
        return self.code.op("sub", MAX_WORK, self.code.load(self._work_left))

    def _write_instruction(self, instruction: Instruction) -> None:
        op, out, args, data, _ = instruction
        code = self.code
        if op is Op.EMIT:
            self.write_note(instruction)
        elif op is Op.SPEND:
            code.leave_if(code.test("slt", code.increase(self._work_left, -data[0]), 0), FAILED)
        elif op is Op.STORE:
            code.store(self.read(args[1]), self.pointer(data[0]), self.read(args[0]))
            array = range(data[0], sum(data))
            self._known = {slot: known for slot, known in self._known.items() if slot not in array}
        else:
            self.assign(out, self._compute(op, [self.read(arg) for arg in args], data))

    def _compute(self, op: Op, args: list[Value], data: tuple[int, ...]) -> Value:
        code = self.code
        if op in _ARITHMETIC:
            return code.op(_ARITHMETIC[op], *args)
        if op in _RELATIONS:
            return code.widen(code.test(_RELATIONS[op], *args))
        match op:
            case Op.DIV | Op.MOD:
                return self._divide(op, *args)
            case Op.COUNT:
                return code.count_bits(args[0])
            case Op.LOWEST:
                return code.lowest_bit(args[0])
            case Op.SELECT:
                return code.select(code.test("ne", args[0], 0), args[1], args[2])
            case Op.LOOKUP:
                return code.lookup(data, args[0])
            case Op.LOAD:
                return code.load(self.pointer(data[0]), args[0])
        assert op is Op.COPY
        return args[0]

    def _divide(self, op: Op, a: Value, b: Value) -> Value:
        """The processor rounds towards zero, and the machine rounds down."""
        code = self.code
        if isinstance(b, int) and b > 0 and b.bit_count() == 1:
            if op is Op.MOD:
                return code.op("and", a, b - 1)
            return code.op("ashr", a, b.bit_length() - 1)
        rest = code.op("srem", a, b)
        if isinstance(b, int) and b > 0:
            too_high = code.test("slt", rest, 0)
        else:
            opposed = code.test("slt", code.op("xor", rest, b), 0)
            too_high = code.value(f"and i1 {opposed}, {code.test('ne', rest, 0)}")
        if op is Op.MOD:
            return code.op("add", rest, code.select(too_high, b, 0))
        return code.op("sub", code.op("sdiv", a, b), code.widen(too_high))

    def _write_end(self, number: int, end: Instruction) -> None:
        code = self.code
        if end.op in STOPS:
            self.write_stop(number, end)
        elif end.op is Op.JUMP:
            code.jump(block_label(end.targets[0]))
        elif end.op is Op.BRANCH:
            yes, no = map(block_label, end.targets)
            failing = [t for t in end.targets if self.program.blocks[t][-1].op is Op.FAIL]
            rare = block_label(failing[0]) if failing else None
            code.branch(code.test("ne", self.read(end.args[0]), 0), yes, no, rare)
        elif end.op is Op.SWITCH:
            *labels, otherwise = map(block_label, end.targets)
            cases = zip(end.data, labels, strict=True)
            code.switch(self.read(end.args[0]), [(0, otherwise), *cases])
        elif end.op is Op.SAVE:
            self._write_save(number, end)
        elif end.op is Op.RESTORE:
            self._write_restore(number, end)
        else:
            code.jump(FAILED)

    def _frame_layout(self, save: int) -> Iterator[tuple[int, int, int]]:
        offset = 1
        for address, size in self.runs(self.frames.slots[save]):
            yield address, offset, size
            offset += size

    def _write_save(self, number: int, save: Instruction) -> None:
        code = self.code
        frame = code.at("%frames", code.load(self._top))
        code.increase(self._top, self.frames.size)
        code.store(number, frame)
        for address, offset, size in self._frame_layout(number):
            code.copy(self.pointer(address), code.at(frame, offset), size)
        code.jump(block_label(save.targets[0]))

        code.begin(f"restore{number}")
        frame = code.at("%frames", code.load(self._top))
        for address, offset, size in self._frame_layout(number):
            code.copy(code.at(frame, offset), self.pointer(address), size)
        code.jump(block_label(save.targets[1]))

    def _write_restore(self, number: int, restore: Instruction) -> None:
        code = self.code
        value = self.read(restore.args[0])
        top: Value = (
            0 if restore.data[0] else code.op("sub", code.load(self._top), self.frames.size)
        )
        code.store(top, self._top)
        cases = [(save, code.label()) for save in self.frames.returns[number]]
        code.switch(code.load("%frames", top), cases)
        for save, label in cases:
            code.begin(label)
            out = self.program.blocks[save][-1].out
            if out != NOWHERE:
                code.store(value, self.pointer(out))
            code.jump(f"restore{save}")
