"""Copies of subroutines: one for each set of their slots that callers need afterwards.

Nearly always one copy serves all callers. But if one reads a die that the subroutine rolled and
another does not, the face must be in the state for the first and must not be for the second.
"""

from collections import defaultdict

from ruleplay.machine.flow import Blocks
from ruleplay.machine.instructions import Instruction, Op, written

_MOST_COPIES = 64
"""Further ones give back all that any caller needs, so their number cannot explode."""


class Subroutines:
    """A subroutine is known by the slot of its return address, and a copy by its first block.

    Its body is the blocks from which it can still return. Any other is ordinary code.
    """

    def __init__(self, blocks: Blocks) -> None:
        self._blocks = blocks
        self._entries: dict[int, int] = {}
        self._bodies: dict[int, set[int]] = defaultdict(set)
        sources = defaultdict(list)
        for number, block in enumerate(blocks):
            end = block[-1]
            if end.op is Op.CALL:
                self._entries[end.out] = end.targets[0]
            elif end.op is Op.LEAVE:
                self._bodies[end.data[0]].add(number)
            for target in end.targets[end.op is Op.CALL :]:
                sources[target].append(number)
        for body in self._bodies.values():
            waiting = list(body)
            while waiting:
                new = set(sources[waiting.pop()]) - body
                body |= new
                waiting += new
        self.originals = set[int]().union(*self._bodies.values())
        assert len(self.originals) == sum(map(len, self._bodies.values())), "A jump into a body."
        self.owner: dict[int, int] = {}
        """For each block of a copy, that copy."""
        self.results: dict[int, frozenset[int]] = {}
        """For each copy, the slots that it uses and that matter after it."""
        self._copies: dict[int, dict[frozenset[int], int]] = defaultdict(dict)
        self._writes: dict[int, set[int]] = {}

    def copy_for(self, call: Instruction, read: frozenset[int], needed: frozenset[int]) -> int:
        """The copy for a call whose present copy reads some slots, and after which some matter."""
        copies = self._copies[call.out]
        results = needed & read | needed & self.written(call.out)
        results |= self.results.get(call.targets[0], frozenset())
        if results not in copies and len(copies) >= _MOST_COPIES:
            results = results.union(*copies)
        if results not in copies:
            copies[results] = self._copy(call.out)
            self.results[copies[results]] = results
        return copies[results]

    def _copy(self, routine: int) -> int:
        body = sorted(self._bodies[routine])
        moved = {old: new for new, old in enumerate(body, len(self._blocks))}
        for number in body:
            *steps, end = self._blocks[number]
            targets = tuple(moved.get(target, target) for target in end.targets)
            self._blocks.append([*steps, end._replace(targets=targets)])
        entry = moved[self._entries[routine]]
        self.owner.update(dict.fromkeys(moved.values(), entry))
        return entry

    def written(self, routine: int) -> set[int]:
        """The slots that a call may have changed when it returns."""
        if routine not in self._writes:
            steps = [step for number in self._bodies[routine] for step in self._blocks[number]]
            slots = {slot for step in steps for slot in written(step)}
            called = {step.out for step in steps if step.op is Op.CALL}
            self._writes[routine] = slots.union(*map(self.written, called))
        return self._writes[routine]
