"""Lays out memory. Slots that never matter in the same block share an address.

After the PC come the kept slots, the rest of the state, and what else passes from block to block.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from ruleplay.machine.calls import CallGraph
from ruleplay.machine.instructions import NOWHERE, Op
from ruleplay.machine.liveness import Liveness

_Place = int | tuple[int, bool]
"""A block; or a copy of a subroutine, and whether the slot is used in it or only waits for it."""


class Addresses:
    """An array shares only with arrays of its size, so that single slots can be registers."""

    def __init__(
        self, liveness: Liveness, graph: CallGraph, kept: dict[int, int], routines: Sequence[int]
    ) -> None:
        self._liveness, self._graph = liveness, graph
        steps = (step for number in graph.owner for step in liveness.useful[number])
        arrays = _joined({step.data for step in steps if step.op is Op.LOAD or step.op is Op.STORE})
        self._sizes = {base: size for base, size in arrays.items() if base not in kept}
        self._bases = {b + i: b for b, size in self._sizes.items() for i in range(size)}

        state = {
            s for n in graph.owner if n in liveness.at_stop for s in liveness.at_stop[n].others
        }
        for call in (call for copy in graph.stopping for call in graph.calls[copy]):
            state |= liveness.across(liveness.useful[call][-1])
        # A side program may begin at any stop.
        alone = self._units(s for entry in routines for s in liveness.at_start[entry].others)
        places, in_state = self._places(state), self._units(state)

        self.of = dict(kept)
        """The address of each slot that lasts beyond one block."""
        self.size = 1 + len(kept)
        self._allocate({unit: places[unit] for unit in sorted(in_state)}, alone)
        self.state_size = self.size
        self._allocate({unit: places[unit] for unit in sorted(places.keys() - in_state)}, alone)
        self.arrays = tuple(sorted({(self.of[base], size) for base, size in arrays.items()}))

    def _units(self, slots: Iterable[int]) -> set[int]:
        """An array is placed as a whole, and known by its first slot."""
        return {self._bases.get(slot, slot) for slot in slots}

    def _places(self, state: set[int]) -> dict[int, set[_Place]]:
        liveness, graph = self._liveness, self._graph
        lasting = state.union(self._bases, *(liveness.at_start[n].others for n in graph.owner))
        lasting |= {liveness.useful[number][-1].out for number in graph.owner} - {NOWHERE}
        places: dict[int, set[_Place]] = defaultdict(set)
        for number, owner in graph.owner.items():
            block = liveness.useful[number]
            changed = {step.data[0] if step.op is Op.STORE else step.out for step in block}
            here = (number,) if owner == NOWHERE else (number, (owner, True))
            for unit in self._units(changed & lasting | liveness.at_start[number].others):
                places[unit].update(here)
            if block[-1].op is Op.CALL:
                waits = [(copy, False) for copy in graph.within[block[-1].targets[0]]]
                for unit in self._units(liveness.across(block[-1])):
                    places[unit].update(waits)
        return places

    def _allocate(self, places: dict[int, set[_Place]], alone: set[int]) -> None:
        """Gives each the lowest address that is free in all its places. Sets of them are bits."""
        taken: dict[_Place, int] = defaultdict(int)
        by_size: dict[int, int] = defaultdict(int)
        first = self.size
        for unit, its_places in places.items():
            size = self._sizes.get(unit, 1)
            free = 0 if unit in alone else by_size[size]
            for place in its_places:
                # What waits for one call does not meet what waits for another.
                free &= ~taken[place if isinstance(place, int) else (place[0], not place[1])]
            bit = free & -free
            if not bit:
                bit = 1 << (self.size - first)
                by_size[size] |= 0 if unit in alone else bit
                self.size += size
            for place in its_places:
                taken[place] |= bit
            for offset in range(size):
                self.of[unit + offset] = first + bit.bit_length() - 1 + offset


def _joined(arrays: set[tuple[int, ...]]) -> dict[int, int]:
    """The size of each array by its base, with overlapping ones joined."""
    sizes: dict[int, int] = {}
    first = end = 0
    for base, size in sorted(arrays):
        first, end = first if base < end else base, max(end, base + size)
        sizes[first] = end - first
    return sizes
