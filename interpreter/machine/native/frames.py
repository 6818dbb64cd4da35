"""What each SAVE must keep, and which SAVEs each RESTORE can return to."""

from collections import defaultdict
from collections.abc import Iterable

from ruleplay.machine.instructions import MAX_SAVES, NOWHERE, STOPS, Op, Program, written


class Frames:
    """SAVEs and RESTOREs are known by the numbers of their blocks."""

    def __init__(self, program: Program) -> None:
        self._blocks = program.blocks
        ends = {number: block[-1] for number, block in enumerate(program.blocks)}
        saves = {number: end for number, end in ends.items() if end.op is Op.SAVE}
        after_stops = [target for end in ends.values() if end.op in STOPS for target in end.targets]
        outside = self._region([0, *after_stops], nested=False)

        self.slots: dict[int, int] = {}
        """For each SAVE, the slots that matter after it and can change while it is open."""
        self.returns: dict[int, list[int]] = defaultdict(list)
        """For each RESTORE, the SAVEs that it may pop."""
        for number, save in saves.items():
            inside = self._region(save.targets[:1], nested=True)
            live = program.live_in[save.targets[1]] & ~(0 if save.out == NOWHERE else 1 << save.out)
            self.slots[number] = live & self._written(inside)
            newest = self._region(save.targets[:1], nested=False)
            for other in inside:
                if ends[other].op is Op.RESTORE and (
                    number in outside if ends[other].data[0] else other in newest
                ):
                    self.returns[other].append(number)

        self.size = 1 + max((slots.bit_count() for slots in self.slots.values()), default=0)
        """Slots a frame: the number of its SAVE, then what that keeps."""
        self.stack_size = self.size * (MAX_SAVES if saves else 1)

    def _region(self, entries: Iterable[int], nested: bool) -> set[int]:
        """The blocks that can run before a RESTORE or a stop, with or without further SAVEs."""
        seen = set(entries)
        waiting = list(seen)
        while waiting:
            end = self._blocks[waiting.pop()][-1]
            if end.op not in STOPS:
                targets = end.targets[1:] if end.op is Op.SAVE and not nested else end.targets
                waiting += set(targets) - seen
                seen.update(targets)
        return seen

    def _written(self, region: set[int]) -> int:
        slots = 0
        for number in region:
            for instruction in self._blocks[number]:
                if changed := written(instruction):
                    slots |= ((1 << len(changed)) - 1) << changed.start
        return slots
