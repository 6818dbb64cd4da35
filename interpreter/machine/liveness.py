"""Which slots still matter where, and so which instructions do."""

from collections import defaultdict
from typing import NamedTuple

from ruleplay.machine.flow import Blocks
from ruleplay.machine.instructions import NOWHERE, STOPS, Instruction, Op, Slot
from ruleplay.machine.subroutines import Subroutines


class Live(NamedTuple):
    """Most kept slots matter almost everywhere, and of the many others only a few at a time."""

    kept: int = 0
    """One bit for each address."""
    others: frozenset[int] = frozenset()


class Liveness:
    """What is live in a subroutine leaves out whatever its callers only need back unchanged."""

    def __init__(self, blocks: Blocks, kept: dict[int, int]) -> None:
        """`kept` has the address of each kept slot. Copies of subroutines are added to `blocks`."""
        self.subroutines = Subroutines(blocks)
        self.at_start: dict[int, Live] = defaultdict(Live)
        self.at_stop: dict[int, Live] = {}
        self.useful: dict[int, list[Instruction]] = {}
        """Each block without its dead instructions."""
        self._blocks, self._kept = blocks, kept
        self._all_kept = ((1 << len(kept)) - 1) << 1
        self._sources: dict[int, set[int]] = defaultdict(set)
        self._stale = set(range(len(blocks))) - self.subroutines.originals
        while self._stale:
            for number in reversed(range(len(blocks))):
                if number in self._stale:
                    self._stale.remove(number)
                    self._update(number)

    def across(self, call: Instruction) -> frozenset[int]:
        """The slots that wait, untouched, for a call to return."""
        entry, after = call.targets
        return self.at_start[after].others - self.subroutines.results[entry]

    def _update(self, number: int) -> None:
        kept, others = self._after(number)
        *body, end = self._blocks[number]
        for target in end.targets:
            self._sources[target].add(number)
        kept = self._read(end, kept, others)
        if end.op in STOPS:
            self.at_stop[number] = Live(kept, frozenset(others))
        useful = [end]
        for instruction in reversed(body):
            op, out, _, data, _ = instruction
            if out in others:
                others.remove(out)
            elif out in self._kept and kept >> self._kept[out] & 1:
                kept ^= 1 << self._kept[out]
            elif out != NOWHERE or (op is Op.STORE and not self._any_live(data, kept, others)):
                continue
            kept = self._read(instruction, kept, others)
            useful.append(instruction)
        self.useful[number] = useful[::-1]
        known = self.at_start[number]
        if kept & ~known.kept or not others <= known.others:
            self.at_start[number] = Live(kept | known.kept, known.others | others)
            self._stale |= self._sources[number]

    def _after(self, number: int) -> tuple[int, set[int]]:
        """What matters once the last instruction of a block has read its args."""
        end = self._blocks[number][-1]
        if end.op is Op.LEAVE:
            return self._all_kept, set(self.subroutines.results[self.subroutines.owner[number]])
        if end.op is Op.CALL:
            end = self._redirected(number)
            kept, others = self.at_start[end.targets[0]]
            return kept, {*others, *self.across(end)} - {end.out}
        kept, live = self._all_kept if end.op in STOPS else 0, set[int]()
        for target in end.targets:
            kept |= self.at_start[target].kept
            live |= self.at_start[target].others
        if end.op is not Op.SAVE or end.out not in self.at_start[end.targets[0]].others:
            live.discard(end.out)
        return kept, live

    def _redirected(self, number: int) -> Instruction:
        """A block's call, led to the copy that gives back just what is needed after it."""
        call, first_new = self._blocks[number][-1], len(self._blocks)
        read, needed = (self.at_start[target].others for target in call.targets)
        entry = self.subroutines.copy_for(call, read, needed)
        if entry != call.targets[0]:  # It may read more, and then must give back more.
            self._stale.update([number, *range(first_new, len(self._blocks))])
            call = self._blocks[number][-1] = call._replace(targets=(entry, call.targets[1]))
        return call

    def _read(self, instruction: Instruction, kept: int, others: set[int]) -> int:
        for arg in instruction.args:
            if isinstance(arg, Slot):
                if arg.address in self._kept:
                    kept |= 1 << self._kept[arg.address]
                else:
                    others.add(arg.address)
        if instruction.op is Op.LOAD:
            base, size = instruction.data
            if base in self._kept:
                return kept | ((1 << size) - 1) << self._kept[base]
            others.update(range(base, base + size))
        return kept

    def _any_live(self, array: tuple[int, ...], kept: int, others: set[int]) -> bool:
        base, size = array
        if base in self._kept:
            return bool(kept >> self._kept[base] & ((1 << size) - 1))
        return not others.isdisjoint(range(base, base + size))
