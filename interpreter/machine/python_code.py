"""Translates blocks into Python functions, each when it is first needed.

The generated text holds only numbers and fixed words: nothing from a rule file reaches it.
"""

from collections import Counter
from collections.abc import Callable
from typing import Any

from ruleplay.machine.instructions import MAX_WORK, STOPS, Instruction, Op, Operand, Program, Slot

Note = tuple[int, ...]
"""What an EMIT told: the note's number, then its args."""

Saved = tuple[list[int], int, int]
Compiled = Callable[[list[int], Callable[[Note], object], list[Saved]], int]
"""Runs on (memory, observer, saves). Gives the next block, or `~block` where it stopped."""

_MAX_INLINED = 24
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
    Op.LOWEST: "({0} & -{0}).bit_length() - 1",
    Op.SELECT: "{1} if {0} else {2}",
}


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


class Functions(dict[int, Compiled]):
    """The function for each block. Memory has one slot more, its last, for the work done."""

    def __init__(self, program: Program) -> None:
        self._blocks = program.blocks
        self._heads = _heads(program)
        self._in_memory = (1 << program.state_size) - 1
        for base, size in program.arrays:
            self._in_memory |= ((1 << size) - 1) << base
        for head in self._heads:
            self._in_memory |= program.live_in[head]
        self._names: dict[str, Any] = {"Failure": Failure, "restore": _restore}
        self._names["overspent"] = _overspent

    def __missing__(self, head: int) -> Compiled:
        lines = ["def run(m, tell, saves):", " while True:"]
        self._write(head, head, "  ", lines)
        made: dict[str, Compiled] = {}  # Its own, since threads may share an executor.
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
        *body, end = self._blocks[number]
        lines += [indent + self._statement(instruction) for instruction in body]
        args = [self._name(arg) for arg in end.args]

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
        else:
            if end.op is Op.SAVE:
                lines.append(f"{indent}saves.append((m[:], {end.out}, {end.targets[1]}))")
            go(end.targets[0], indent)

    def _statement(self, instruction: Instruction) -> str:
        op, data = instruction.op, instruction.data
        args = [self._name(arg) for arg in instruction.args]
        if op is Op.STORE:
            return f"m[{data[0]} + {args[0]}] = {args[1]}"
        if op is Op.EMIT:
            return f"tell(({data[0]}, {', '.join(args)}))"
        if op is Op.SPEND:
            return f"m[-1] += {data[0]}; m[-1] > {MAX_WORK} and overspent({data[1]})"
        if op is Op.LOAD:
            value = f"m[{data[0]} + {args[0]}]"
        elif op is Op.LOOKUP:
            self._names[f"table{id(data)}"] = data
            value = f"table{id(data)}[{args[0]}]"
        else:
            value = _FORMS[op].format(*args)
        return f"{self._name(Slot(instruction.out))} = {value}"


def _heads(program: Program) -> set[int]:
    """The blocks that get a function. Every other is written into the one that leads to it."""
    ends = [block[-1] for block in program.blocks]
    arrivals = Counter(target for end in ends for target in end.targets)
    heads = {0, *program.routines, *(target for target, count in arrivals.items() if count > 1)}
    heads.update(e.targets[-1] for e in ends if e.targets and (e.op in STOPS or e.op is Op.SAVE))
    waiting = [(head, 0) for head in heads]
    while waiting:
        number, depth = waiting.pop()
        if depth > _MAX_INLINED:
            heads.add(number)
            depth = 0
        waiting += [(target, depth + 1) for target in ends[number].targets if target not in heads]
    return heads
