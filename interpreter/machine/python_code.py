"""Translates blocks into Python functions, each when it is first needed.

The generated text holds only numbers and fixed words: nothing from a rule file reaches it.
"""

from collections import Counter
from collections.abc import Callable
from typing import Any

from ruleplay.machine.instructions import (
    EFFECTS,
    MAX_WORK,
    NOWHERE,
    STOPS,
    Block,
    Op,
    Operand,
    Program,
    Slot,
)

Note = tuple[int, ...]
"""What an EMIT told: the note's number, then its args."""

Saved = tuple[list[int], int, int]
BlockFunction = Callable[[list[int], Callable[[Note], object], list[Saved]], int]
"""Runs on (memory, observer, saves). Gives the next block, or `~block` where it stopped."""

_MAX_INLINED = 24
_LONGEST_EXPRESSION = 200
_TESTS = {Op.EQ: "{0} == {1}", Op.LT: "{0} < {1}"}
_FORMS = {
    Op.COPY: "{0}",
    Op.ADD: "{0} + {1}",
    Op.SUB: "{0} - {1}",
    Op.MUL: "{0} * {1}",
    Op.DIV: "{0} // {1}",
    Op.MOD: "{0} % {1}",
    Op.AND: "{0} & {1}",
    Op.OR: "{0} | {1}",
    Op.XOR: "{0} ^ {1}",
    Op.SHL: "{0} << {1}",
    Op.SHR: "{0} >> {1}",
    Op.EQ: "1 if {0} == {1} else 0",
    Op.LT: "1 if {0} < {1} else 0",
    Op.COUNT: "({0}).bit_count()",
    Op.LOWEST: "((w := {0}) & -w).bit_length() - 1",
    Op.SELECT: "{1} if {0} else {2}",
}

_OTHER_STEPS = EFFECTS | {Op.LOAD, Op.LOOKUP}


class Failure(Exception):
    """The program ran into a FAIL, or spent too much."""

    def __init__(self, fault: int, *values: int) -> None:
        super().__init__(fault, *values)
        self.fault = fault
        self.values = values


def _overspent(fault: int) -> None:
    raise Failure(fault)


def _restore(memory: list[int], saves: list[Saved], value: int, oldest: int) -> int:
    if oldest:
        del saves[1:]
    saved, out, target = saves.pop()
    saved[-1], saved[out] = memory[-1], value
    memory[:] = saved
    return target


class Functions(dict[int, BlockFunction]):
    """The function for each block. Memory has at least `size` slots, and then one for the work."""

    def __init__(self, program: Program) -> None:
        self._blocks = program.blocks
        self._heads = _heads(program)
        self._in_memory = (1 << program.state_size) - 1
        for base, size in program.arrays:
            self._in_memory |= ((1 << size) - 1) << base
        for head in self._heads:
            self._in_memory |= program.live_in[head]
        self._carried = self._in_memory
        for live, block in zip(program.live_in, program.blocks, strict=True):
            self._carried |= live | (0 if block[-1].out == NOWHERE else 1 << block[-1].out)
        self.size = self._carried.bit_length()
        self._names: dict[str, Any] = {"Failure": Failure, "restore": _restore}
        self._names["overspent"] = _overspent

    def __missing__(self, head: int) -> BlockFunction:
        lines = ["def run(m, tell, saves):", " while True:"]
        self._write(head, head, "  ", lines)
        made: dict[str, BlockFunction] = {}  # Its own, since threads may share an executor.
        exec("\n".join(lines), self._names, made)
        function = made["run"]
        self[head] = function
        return function

    def _name(self, operand: Operand) -> str:
        if not isinstance(operand, Slot):
            return f"{operand:d}"
        address = operand.address
        return f"m[{address}]" if self._in_memory >> address & 1 else f"t{address}"

    def _write(self, number: int, head: int, indent: str, lines: list[str]) -> None:
        end = self._blocks[number][-1]
        statements, args = self._statements(self._blocks[number])
        lines += [indent + statement for statement in statements]

        def go(target: int, indent: str) -> None:
            if target not in self._heads:
                self._write(target, head, indent, lines)
            else:
                lines.append(indent + ("continue" if target == head else f"return {target}"))

        if end.op in STOPS:
            lines.append(f"{indent}return {~number}")
        elif end.op is Op.FAIL:
            lines.append(f"{indent}raise Failure({end.data[0]}, {', '.join(args)})")
        elif end.op is Op.RESTORE:
            lines.append(f"{indent}return restore(m, saves, {args[0]}, {end.data[0]})")
        elif end.op is Op.BRANCH:
            lines.append(f"{indent}if {args[0]}:")
            go(end.targets[0], indent + " ")
            go(end.targets[1], indent)
        elif end.op is Op.SWITCH:
            self._names[f"cases{number}"] = dict(zip(end.data, end.targets, strict=False))
            lines.append(f"{indent}return cases{number}.get({args[0]}, {end.targets[-1]})")
        else:
            if end.op is Op.SAVE:
                lines.append(f"{indent}saves.append((m[:], {end.out}, {end.targets[1]}))")
            go(end.targets[0], indent)

    def _statements(self, block: Block) -> tuple[list[str], list[str]]:
        """The body, and the args of the end. A result that is used once is written in its place."""
        uses = Counter(arg for instruction in block for arg in instruction.args)
        written = Counter(instruction.out for instruction in block)
        statements: list[str] = []
        waiting: dict[Operand, tuple[str, str]] = {}  # As a number, and as a condition.
        for op, out, operands, data, _ in block:
            args = [
                f"({waiting.pop(arg)[place == 0 and op in (Op.BRANCH, Op.SELECT)]})"
                if arg in waiting
                else self._name(arg)
                for place, arg in enumerate(operands)
            ]
            if op not in _FORMS and op not in _OTHER_STEPS:
                break
            text = self._text(op, args, data)
            changes = out != NOWHERE and (written[out] > 1 or self._carried >> out & 1)
            if not changes and uses[Slot(out)] == 1 and len(text) < _LONGEST_EXPRESSION:
                waiting[Slot(out)] = text, _TESTS[op].format(*args) if op in _TESTS else text
                continue
            if changes or op is Op.STORE:
                # What waits may read the slot that changes.
                statements += [f"{self._name(slot)} = {both[0]}" for slot, both in waiting.items()]
                waiting.clear()
            statements.append(text if out == NOWHERE else f"{self._name(Slot(out))} = {text}")
        return statements, args

    def _text(self, op: Op, args: list[str], data: tuple[int, ...]) -> str:
        if op is Op.STORE:
            return f"m[{data[0]} + {args[0]}] = {args[1]}"
        if op is Op.EMIT:
            return f"tell(({data[0]}, {', '.join(args)}))"
        if op is Op.SPEND:
            return f"m[-1] += {data[0]}; m[-1] > {MAX_WORK} and overspent({data[1]})"
        if op is Op.LOAD:
            return f"m[{data[0]} + {args[0]}]"
        if op is Op.LOOKUP:
            self._names[f"table{id(data)}"] = data
            return f"table{id(data)}[{args[0]}]"
        return _FORMS[op].format(*args)


def _heads(program: Program) -> set[int]:
    """The blocks that get a function. Every other is written into the one that leads to it."""
    ends = [block[-1] for block in program.blocks]
    arrivals = Counter(target for end in ends for target in end.targets)
    heads = {0, *program.routines, *(target for target, count in arrivals.items() if count > 1)}
    heads.update(e.targets[-1] for e in ends if e.targets and (e.op in STOPS or e.op is Op.SAVE))
    heads.update(target for end in ends if end.op is Op.SWITCH for target in end.targets)
    waiting = [(head, 0) for head in heads]
    while waiting:
        number, depth = waiting.pop()
        if depth > _MAX_INLINED:
            heads.add(number)
            depth = 0
        waiting += [(target, depth + 1) for target in ends[number].targets if target not in heads]
    return heads
