"""Turns a row of tests such as `if card is c1: ...  if card is c2: ...` into one SWITCH."""

from collections import Counter, defaultdict
from collections.abc import Container
from functools import cached_property
from typing import NamedTuple

from ruleplay.machine.flow import Blocks
from ruleplay.machine.instructions import NOWHERE, Instruction, Op, Operand, Slot, written
from ruleplay.machine.subroutines import Subroutines

_FEWEST_CASES = 8


class _Test(NamedTuple):
    slot: Slot
    value: int
    yes: int
    no: int
    alone: bool
    """Whether its block does nothing else."""


def with_jump_tables(blocks: Blocks, kept: Container[int]) -> Blocks | None:
    """Takes tidy blocks, and gives None if they have no such row. Kept slots do not count, since
    a side program may change them at any stop."""
    rows, changed = _Rows(blocks), dict[int, list[Instruction]]()
    for first, test in rows.tests.items():
        if first in changed or test.slot.address in kept:
            continue
        row = rows.starting_at(first)
        if len(row) >= _FEWEST_CASES:
            tests = [rows.tests[number] for number in row.values()]
            targets = (*(each.yes for each in tests), tests[-1].no)
            changed |= {n: [Instruction(Op.JUMP, targets=targets[-1:])] for n in row.values()}
            switch = Instruction(Op.SWITCH, NOWHERE, (test.slot,), tuple(row), targets)
            changed[first] = [*blocks[first][:-1], switch]
    return [changed.get(number, block) for number, block in enumerate(blocks)] if changed else None


def _test(block: list[Instruction]) -> _Test | None:
    """The comparison with a constant that ends a block."""
    end = block[-1]
    if end.op is not Op.BRANCH or not isinstance(truth := end.args[0], Slot):
        return None
    if len(block) > 1 and block[-2].op is Op.EQ and block[-2].out == truth.address:
        value, slot = sorted(block[-2].args, key=lambda arg: isinstance(arg, Slot))
        if isinstance(value, int) and isinstance(slot, Slot) and slot != truth:
            return _Test(slot, value, end.targets[0], end.targets[1], len(block) == 2)
    return _Test(truth, 0, end.targets[1], end.targets[0], len(block) == 1)


class _Rows:
    def __init__(self, blocks: Blocks) -> None:
        self._blocks = blocks
        self.tests = {n: test for n, block in enumerate(blocks) if (test := _test(block))}
        self._sources = defaultdict(list)
        for number, block in enumerate(blocks):
            for target in block[-1].targets:
                self._sources[target].append(number)

    def starting_at(self, number: int) -> dict[int, int]:
        """By value, the blocks of the tests of which at most one can hold."""
        test = self.tests[number]
        row = {test.value: number}
        while (
            (following := self.tests.get(test.no))
            and following.alone
            and following.slot == test.slot
            and following.value not in row
            and self._keeps_value(number, test)
            and all(self._reads[Slot(step.out)] == 1 for step in self._blocks[test.no][:-1])
        ):
            number, test = test.no, following
            row[test.value] = number
        return row

    def _keeps_value(self, start: int, test: _Test) -> bool:
        """Whether every way to the next test comes from this one, and leaves the slot alone."""
        seen, waiting = {start}, list(self._sources[test.no])
        while waiting:
            if (number := waiting.pop()) not in seen:
                block = self._blocks[number]
                if number < start or number == test.no or self._writes(block, test.slot.address):
                    return False
                seen.add(number)
                waiting += self._sources[number]
        return test.no > start

    def _writes(self, block: list[Instruction], slot: int) -> bool:
        called = block[-1].op is Op.CALL and slot in self._subroutines.written(block[-1].out)
        return called or any(slot in written(step) for step in block)

    @cached_property
    def _subroutines(self) -> Subroutines:
        return Subroutines(self._blocks)

    @cached_property
    def _reads(self) -> Counter[Operand]:
        return Counter(arg for block in self._blocks for step in block for arg in step.args)
