"""Runs a program on values that are not known, in every way that they could make it go.

An unknown is a term: equal terms are equal numbers, in any program. So what one set of rules has
shown about a secret holds for another that works the same thing out. Where an unknown decides a
branch, both ways are taken, unless they meet again with nothing to see on the way. Then all that
they write becomes a term of their code and of what they read.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cache, partial
from typing import TypeVar

from ruleplay.machine.builder import OPERATIONS
from ruleplay.machine.executor import Failure
from ruleplay.machine.instructions import NOWHERE, PC, STOPS, Block, Instruction, Op, Program, Slot
from ruleplay.traces.as_seen.detours import detour_from

_T = TypeVar("_T")


class Unknown:
    """Made by `Knowledge.term`, so that equal ones are the same object."""

    def __init__(self, what: Hashable, args: "tuple[Value, ...]") -> None:
        self.what, self.args = what, args


Value = int | Unknown
Facts = dict[Unknown, int]
Case = Iterable[tuple[Value, int]]


class Undecided(Exception):
    """An answer needs a value that is not known."""


class TooHard(Exception):
    """The budget is spent."""


class Cases(Exception):
    """A step must be taken again for each of some cases. With none, it is impossible."""

    def __init__(self, cases: Iterable[Case] = ()) -> None:
        self.cases = list(cases)


class Knowledge:
    """The terms, and the facts about them in the case at hand. The budget counts instructions."""

    def __init__(self, budget: int) -> None:
        self.facts: Facts = {}
        self._budget = budget
        self._terms: dict[Hashable, Unknown] = {}

    def spend(self, work: int) -> None:
        """Raises `TooHard` at the end of the budget."""
        self._budget -= work
        if self._budget < 0:
            raise TooHard

    def search(
        self, facts: Facts, start: _T, step: Callable[[_T], _T | None]
    ) -> Iterator[tuple[Facts, _T]]:
        """Takes steps until one gives None, in every case."""
        waiting: list[tuple[Facts, Case, _T]] = [(facts, (), start)]
        while waiting:
            facts, case, at = waiting.pop()
            self.spend(20 + len(facts) // 50)
            self.facts = facts = dict(facts)
            try:
                for value, number in case:
                    self.learn(value, number)
                while (following := step(at)) is not None:
                    at = following
            except Cases as split:
                waiting += [(facts, case, at) for case in split.cases]
            else:
                yield facts, at

    def get(self, value: Value) -> Value:
        """A number, if it is known."""
        return value if isinstance(value, int) else self.facts.get(value, value)

    def numbers(self, values: Iterable[Value]) -> tuple[int, ...] | None:
        """If all are known."""
        found = [*map(self.get, values)]
        known = tuple(value for value in found if isinstance(value, int))
        return known if len(known) == len(found) else None

    def one_of(self, value: Value, possible: Iterable[int]) -> int:
        """A number; if it is not known, then in each case another."""
        if isinstance(value := self.get(value), int):
            return value
        raise Cases([(value, number)] for number in possible)

    def holds(self, value: Value) -> bool:
        """Whether it is not 0."""
        return not self.one_of(self.work_out(Op.EQ, value, 0), (0, 1))

    def term(self, what: Hashable, *args: Value) -> Value:
        """Some function of the args."""
        args = tuple(map(self.get, args))
        return self.get(self._terms.setdefault((what, args), Unknown(what, args)))

    def work_out(self, op: Op, *args: Value) -> Value:
        """One of the machine's sums."""
        first, *rest = args = tuple(map(self.get, args))
        if Unknown not in map(type, args):
            return OPERATIONS[op](*args)
        if op is Op.COPY:
            return first
        if op is Op.SELECT and (isinstance(first, int) or rest[0] == rest[1]):
            return rest[first == 0]
        return 0 if op in (Op.AND, Op.MUL) and 0 in args else self.term(op, *args)

    def learn(self, value: Value, number: int) -> None:
        """Notes a fact, and what plainly follows from it."""
        if isinstance(value := self.get(value), int):
            if value != number:
                raise Cases
            return
        self.facts[value] = number
        what, args = value.what, value.args
        for unknown, known in (args, args[::-1]) if what in (Op.ADD, Op.EQ) else ():
            if isinstance(known, int) and (what is Op.ADD or number):
                self.learn(unknown, number - known if what is Op.ADD else known)


class SymbolicExecutor:
    """Runs one program. `shows` says whether a note may be seen."""

    def __init__(self, program: Program, known: Knowledge, shows: Callable[[int], bool]) -> None:
        self._program, self._known = program, known
        self._detour = cache(partial(detour_from, program, shows))
        self._block = cache(lambda number: self._with_folds(program.blocks[number]))
        outs = (one.out + 1 for block in program.blocks for one in block)
        self.size = max(program.state_size, *outs, *map(sum, program.arrays))
        """Of its memory."""

    def run(self, number: int, memory: list[Value], tell: Callable[..., None]) -> None:
        """From a block up to the next stop. Raises `Failure` as the other executors do."""
        known, saves = self._known, list[tuple[list[Value], Instruction]]()
        while True:
            block = self._block(number)
            known.spend(len(block))
            for fold, last in block:
                op, out, operands, data, targets = last
                args = [memory[a.address] if isinstance(a, Slot) else a for a in operands]
                if Unknown in map(type, args):
                    args, fold = [*map(known.get, args)], fold and partial(known.work_out, op)
                if fold:
                    memory[out] = fold(*args)
                elif op is Op.EMIT:
                    tell(data[0], *args)
                elif op in (Op.LOOKUP, Op.LOAD, Op.STORE):
                    self._index(last, args, memory)
            if op in STOPS:
                memory[PC] = number
                return
            if op is Op.FAIL:
                if (shown := known.numbers(args)) is None:
                    raise Undecided
                raise Failure(data[0], *shown)
            if op is Op.RESTORE:
                del saves[1 if data[0] else len(saves) :]
                memory[:], save = saves.pop()
                memory[save.out], number = args[0], save.targets[1]
            elif op is Op.BRANCH or op is Op.SWITCH:
                number = self._branch(number, args[0], memory)
            else:
                saves += [(memory[:], last)] if op is Op.SAVE else []
                number = targets[0]

    @staticmethod
    def _with_folds(block: Block) -> list[tuple[Callable[..., Value] | None, Instruction]]:
        return [(OPERATIONS.get(one.op), one) for one in block]

    def _index(self, instruction: Instruction, args: list[Value], memory: list[Value]) -> None:
        (op, out, _, data, _), known, at = instruction, self._known, args[0]
        if op is Op.LOOKUP:
            memory[out] = data[at] if isinstance(at, int) else known.term(data, at)
        elif op is Op.LOAD and isinstance(at, int):
            memory[out] = memory[data[0] + at]
        elif op is Op.LOAD:
            memory[out] = known.term(op, at, *memory[data[0] : sum(data)])
        elif isinstance(at, int):
            memory[data[0] + at] = args[1]
        else:
            for place in range(data[1]):
                here, old = known.work_out(Op.EQ, at, place), memory[data[0] + place]
                memory[data[0] + place] = known.work_out(Op.SELECT, here, args[1], old)

    def _branch(self, number: int, condition: Value, memory: list[Value]) -> int:
        known, (op, _, _, cases, targets) = self._known, self._program.blocks[number][-1]
        if op is Op.BRANCH:
            cases, targets = (0,), targets[::-1]
        if isinstance(condition, int):
            return targets[cases.index(condition) if condition in cases else -1]
        if (detour := self._detour(number)) is None:
            tests = (known.one_of(known.work_out(Op.EQ, condition, case), (0, 1)) for case in cases)
            return next((way for way, met in zip(targets, tests, strict=False) if met), targets[-1])
        whole = known.term(detour.code, *(memory[slot] for slot in detour.read))
        if detour.may_fail and known.one_of(known.term("fails", whole), (0, 1)):
            raise Failure(NOWHERE)
        for slot, name in detour.written:
            memory[slot] = known.term("writes", whole, name)
        return detour.end
