"""Who calls whom, among the copies of subroutines that a program uses."""

from collections import defaultdict
from collections.abc import Iterable
from graphlib import TopologicalSorter

from ruleplay.machine.instructions import NOWHERE, Op
from ruleplay.machine.liveness import Liveness


class CallGraph:
    """A copy is known by its first block, and the code outside all of them as NOWHERE."""

    def __init__(self, liveness: Liveness, numbers: Iterable[int]) -> None:
        self.owner = {n: liveness.subroutines.owner.get(n, NOWHERE) for n in numbers}
        """For each block, the copy that it belongs to."""
        calls = defaultdict(list)
        for number in self.owner:
            if (end := liveness.useful[number][-1]).op is Op.CALL:
                calls[end.targets[0]].append(number)
        callers = {copy: {self.owner[call] for call in calls[copy]} for copy in calls}
        order = [copy for copy in TopologicalSorter(callers).static_order() if copy != NOWHERE]
        self.calls = {copy: calls[copy] for copy in order}
        """For each copy, the blocks that call it. Callers come first."""
        self.within = {copy: {copy} for copy in (NOWHERE, *order)}
        """For each copy, all that may run before it returns."""
        for copy in reversed(order):
            for caller in callers[copy]:
                self.within[caller] |= self.within[copy]
        stopping = {owner for number, owner in self.owner.items() if number in liveness.at_stop}
        self.stopping = {copy for copy in order if not stopping.isdisjoint(self.within[copy])}
        """The copies in which the machine may stand still."""
