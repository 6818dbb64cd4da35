"""Writes instructions into blocks, and folds what is constant as it goes."""

import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

from ruleplay.machine.instructions import EFFECTS, NOWHERE, Instruction, Op, Operand, Slot

OPERATIONS: dict[Op, Callable[..., int]] = {
    Op.COPY: int,
    Op.ADD: operator.add,
    Op.SUB: operator.sub,
    Op.MUL: operator.mul,
    Op.DIV: operator.floordiv,
    Op.MOD: operator.mod,
    Op.AND: operator.and_,
    Op.OR: operator.or_,
    Op.XOR: operator.xor,
    Op.SHL: operator.lshift,
    Op.SHR: operator.rshift,
    Op.EQ: lambda a, b: int(a == b),
    Op.LT: lambda a, b: int(a < b),
    Op.COUNT: int.bit_count,
    Op.LOWEST: lambda a: (a & -a).bit_length() - 1,
    Op.SELECT: lambda a, b, c: b if a else c,
}
_NEUTRAL = {Op.ADD: 0, Op.SUB: 0, Op.OR: 0, Op.XOR: 0, Op.SHL: 0, Op.SHR: 0, Op.MUL: 1, Op.DIV: 1}
_COMMUTES = frozenset({Op.ADD, Op.MUL, Op.AND, Op.OR, Op.XOR})
_CHEAPER_THAN_A_BRANCH = 12


def folded(op: Op, args: Sequence[Operand]) -> Operand | None:
    """The result of arithmetic or of a SELECT, if it is known without an instruction."""
    a, b = args[0], args[-1]
    if op is Op.SELECT:
        return (args[1] if a else b) if isinstance(a, int) or args[1] == b else None
    if isinstance(a, int):
        if isinstance(b, int):
            return OPERATIONS[op](*args)
        if op in _COMMUTES:
            a, b = b, a
    if isinstance(b, int):
        if _NEUTRAL.get(op) == b:
            return a
        if b == 0 and op in (Op.AND, Op.MUL):
            return 0
    return None


def evaluated(
    block: Sequence[Instruction], columns: Mapping[Operand, list[int]], result: Operand
) -> list[int] | None:
    """What some instructions give in many cases, for each of which `columns` has all that they
    read. None unless they only compute."""
    known = dict(columns)
    size = len(next(iter(known.values())))

    def column(operand: Operand) -> list[int]:
        return [operand] * size if isinstance(operand, int) else known[operand]

    for op, out, args, data, _ in block:
        function = data.__getitem__ if op is Op.LOOKUP else OPERATIONS.get(op)
        if function is None:
            return None
        known[Slot(out)] = list(map(function, *map(column, args)))
    return column(result)


class Subroutine(NamedTuple):
    """Code that is written once, from the label `entry` on, and called from many places.

    It may call others but never itself, and is never called while a SAVE is open. A plain jump may
    leave it for good, to code that is in no subroutine.
    """

    entry: int
    return_address: Slot


class Builder:
    """A program under construction. Block 0 is its start."""

    def __init__(self) -> None:
        self.blocks: list[list[Instruction]] = [[]]
        self.current = 0
        self.slots = 1
        self.kept = 0
        self.size = 0
        self._variables: set[int] = set()

    def keep(self, count: int = 1) -> tuple[Slot, ...]:
        """Adjacent slots that belong to the state at every stop."""
        slots = self.variables(count)
        self.kept |= ((1 << count) - 1) << (self.slots - count)
        return slots

    def variables(self, count: int) -> tuple[Slot, ...]:
        """Adjacent slots that may be written more than once."""
        addresses = range(self.slots, self.slots + count)
        self.slots += count
        self._variables.update(addresses)
        return tuple(map(Slot, addresses))

    def variable(self, start: Operand) -> Slot:
        """One such slot, with its first value."""
        (slot,) = self.variables(1)
        self.put(slot, start)
        return slot

    def temporary(self) -> Slot:
        """A slot whose value stays as it is for as long as anything refers to it."""
        self.slots += 1
        return Slot(self.slots - 1)

    def snapshot(self, operand: Operand) -> Operand:
        """The operand's present value, safe from later assignments."""
        if isinstance(operand, Slot) and operand.address in self._variables:
            return self._result(Op.COPY, (operand,))
        return operand

    def add(self, instruction: Instruction) -> None:
        """Appends to the current block."""
        self.blocks[self.current].append(instruction)
        self.size += 1

    def _result(self, op: Op, args: tuple[Operand, ...], data: tuple[int, ...] = ()) -> Slot:
        out = self.temporary()
        self.add(Instruction(op, out.address, args, data))
        return out

    def _computed(self, op: Op, *args: Operand) -> Operand:
        known = folded(op, args)
        return self._result(op, args) if known is None else known

    def _unnegated(self, truth: Operand) -> tuple[Operand, bool]:
        """What a truth that was just negated was before, and whether it is now the opposite."""
        opposite = False
        for op, out, args, _, _ in reversed(self.blocks[self.current]):
            if op is not Op.EQ or args[1] != 0 or truth != (out,):
                break
            truth, opposite = args[0], not opposite
        return truth, opposite

    def op(self, op: Op, a: Operand, b: Operand) -> Operand:
        """Arithmetic on two operands."""
        return self._computed(op, a, b)

    def unary(self, op: Op, a: Operand) -> Operand:
        """COUNT or LOWEST."""
        return self._computed(op, a)

    def fold(self, op: Op, operands: Sequence[Operand], start: Operand = 0) -> Operand:
        """Combines any number of operands."""
        for operand in operands:
            start = self.op(op, start, operand)
        return start

    def negate(self, truth: Operand) -> Operand:
        """1 for 0, and 0 for anything else."""
        return self.op(Op.EQ, truth, 0)

    def select(self, truth: Operand, yes: Operand, no: Operand) -> Operand:
        """One of two operands, without a branch."""
        truth, opposite = self._unnegated(truth)
        return self._computed(Op.SELECT, truth, *((no, yes) if opposite else (yes, no)))

    def least(self, a: Operand, b: Operand) -> Operand:
        """The lower of two numbers."""
        return self.select(self.op(Op.LT, a, b), a, b)

    def most(self, a: Operand, b: Operand) -> Operand:
        """The higher of two numbers."""
        return self.select(self.op(Op.LT, a, b), b, a)

    def put(self, slot: Slot, value: Operand) -> None:
        """Assigns to a slot."""
        if slot != value:
            self.add(Instruction(Op.COPY, slot.address, (value,)))

    def put_all(self, slots: Sequence[Slot], values: Sequence[Operand]) -> None:
        """Assigns to several slots at once."""
        if len(slots) > 1:
            written = set(slots)
            values = [self.snapshot(value) if value in written else value for value in values]
        for slot, value in zip(slots, values, strict=True):
            self.put(slot, value)

    def lookup(self, table: tuple[int, ...], index: Operand) -> Operand:
        """An entry of a constant table."""
        return table[index] if isinstance(index, int) else self._result(Op.LOOKUP, (index,), table)

    def load(self, array: Sequence[Slot], index: Operand) -> Operand:
        """An entry of adjacent slots."""
        if isinstance(index, int) or len(array) == 1:
            return array[index if isinstance(index, int) else 0]
        return self._result(Op.LOAD, (index,), (array[0].address, len(array)))

    def store(self, array: Sequence[Slot], index: Operand, value: Operand) -> None:
        """Assigns to an entry of adjacent slots."""
        if isinstance(index, int) or len(array) == 1:
            self.put(array[index if isinstance(index, int) else 0], value)
        else:
            self.add(Instruction(Op.STORE, NOWHERE, (index, value), (array[0].address, len(array))))

    def pick(self, choices: Sequence[Operand], index: Operand) -> Operand:
        """An entry of any operands."""
        if isinstance(index, int) or len(choices) == 1:
            return choices[index if isinstance(index, int) else 0]
        if len(choices) == 2:
            return self.select(index, choices[1], choices[0])
        constants = tuple(choice for choice in choices if isinstance(choice, int))
        if len(constants) == len(choices):
            return self.lookup(constants, index)
        return self.load(self.copy(choices), index)

    def picker(self, choices: Sequence[Operand]) -> Callable[[Operand], Operand]:
        """`pick` for a loop: whatever it must copy is copied here, once."""
        if len(choices) > 2 and any(isinstance(choice, Slot) for choice in choices):
            return partial(self.load, self.copy(choices))
        return partial(self.pick, choices)

    def copy(self, operands: Sequence[Operand]) -> tuple[Slot, ...]:
        """New adjacent variables with these values."""
        slots = self.variables(len(operands))
        self.put_all(slots, operands)
        return slots

    def emit(self, note: int, *args: Operand) -> None:
        """Tells an observer something."""
        self.add(Instruction(Op.EMIT, NOWHERE, args, (note,)))

    def spend(self, work: int, fault: int) -> None:
        """Counts work, so that an endless loop stops."""
        self.add(Instruction(Op.SPEND, data=(work, fault)))

    def label(self) -> int:
        """A new, empty block."""
        self.blocks.append([])
        return len(self.blocks) - 1

    def close(self, instruction: Instruction, then: int | None = None) -> None:
        """Ends the current block, and goes on writing in `then` or where nothing leads."""
        self.add(instruction)
        self.current = self.label() if then is None else then

    def jump(self, target: int, then: int | None = None) -> None:
        """Ends the current block with a jump."""
        self.close(Instruction(Op.JUMP, targets=(target,)), then)

    def enter(self, label: int) -> int:
        """Runs on into a block, and goes on writing there."""
        self.jump(label, label)
        return label

    def branch(self, truth: Operand, yes: int, no: int, then: int) -> None:
        """Ends the current block with a choice of two."""
        if isinstance(truth, int):
            self.jump(yes if truth else no, then)
        else:
            truth, opposite = self._unnegated(truth)
            targets = (no, yes) if opposite else (yes, no)
            self.close(Instruction(Op.BRANCH, args=(truth,), targets=targets), then)

    def switch(self, value: Operand, cases: Mapping[int, int], otherwise: int) -> None:
        """Ends the current block with a jump to the label that a value has in a table."""
        if isinstance(value, Slot) and cases:
            targets = (*cases.values(), otherwise)
            self.close(Instruction(Op.SWITCH, NOWHERE, (value,), tuple(cases), targets))
        else:
            self.jump(cases.get(value, otherwise) if isinstance(value, int) else otherwise)

    def subroutine(self) -> Subroutine:
        """A new one, whose code is still to be written. Arguments go through variables."""
        return Subroutine(self.label(), self.temporary())

    def call(self, routine: Subroutine) -> None:
        """Runs a subroutine, and goes on in a new block."""
        after = self.label()
        targets = routine.entry, after
        self.close(Instruction(Op.CALL, routine.return_address.address, targets=targets), after)

    def leave(self, routine: Subroutine) -> None:
        """Ends the current block with the return from a subroutine."""
        slot = routine.return_address
        self.close(Instruction(Op.LEAVE, NOWHERE, (slot,), (slot.address,)))

    def jump_if(self, truth: Operand, target: int) -> None:
        """Jumps if the operand is not 0."""
        if truth != 0:
            rest = self.label()
            self.branch(truth, target, rest, rest)

    def jump_unless(self, truth: Operand, target: int) -> None:
        """Jumps if the operand is 0."""
        if truth == 0 or isinstance(truth, Slot):
            rest = self.label()
            self.branch(truth, rest, target, rest)

    def fail(self, fault: int, *args: Operand) -> None:
        """Ends the current block with an error."""
        self.close(Instruction(Op.FAIL, NOWHERE, args, (fault,)))

    def stop(self, op: Op, site: int, *args: Operand) -> Slot:
        """Waits for an input, and gives the slot that receives it."""
        out, rest = self.temporary(), self.label()
        self.close(Instruction(op, out.address, args, (site,), (rest,)), rest)
        return out

    @contextmanager
    def when(self, truth: Operand) -> Iterator[None]:
        """What is written inside runs only if the operand is not 0."""
        after = self.label()
        self.jump_unless(truth, after)
        yield
        self.enter(after)

    @contextmanager
    def aside(self, label: int) -> Iterator[None]:
        """Writes into another block for a while."""
        interrupted, self.current = self.current, label
        yield
        self.current = interrupted

    def gap(self) -> tuple[int, int]:
        """Leaves room for instructions that are known only later; see `filling`."""
        gap, rest = self.label(), self.label()
        self.jump(gap, rest)
        return gap, rest

    @contextmanager
    def filling(self, gap: tuple[int, int]) -> Iterator[None]:
        """Writes into a gap. Every gap must be filled once."""
        with self.aside(gap[0]):
            yield
            self.enter(gap[1])

    def short_circuit(self, op: Op, left: Operand, right: Callable[[], Operand]) -> Operand:
        """AND or OR of two truths, where the right one runs only if it must or does no harm."""
        before, start = self.current, self.label()
        self.current = start
        truth = right()
        code = self.blocks[start]
        cheap = len(code) <= _CHEAPER_THAN_A_BRANCH and not any(i.op in EFFECTS for i in code)
        settled = int(op is Op.OR)
        if left == settled:
            self.current = before
            return left
        if self.current == start and cheap:
            self.blocks[before] += code
            self.blocks[start], self.current = [], before
            if isinstance(left, int) or truth == settled:
                return truth
            return left if isinstance(truth, int) else self.op(op, left, truth)
        result, after = self.temporary(), self.label()
        self.put(result, truth)
        self.jump(after, before)
        self.put(result, settled)
        yes, no = (start, after) if op is Op.AND else (after, start)
        self.branch(left, yes, no, after)
        return result
