"""Turns a builder's blocks into a program: drops what is dead, lays out memory, links calls."""

from collections.abc import Sequence
from functools import cache

from ruleplay.machine.addresses import Addresses
from ruleplay.machine.builder import Builder
from ruleplay.machine.calls import CallGraph
from ruleplay.machine.flow import reachable, tidied
from ruleplay.machine.instructions import NOWHERE, Instruction, Op, Program, Slot, bits
from ruleplay.machine.liveness import Live, Liveness


def assemble(builder: Builder, routines: Sequence[int] = ()) -> Program:
    """The finished program. Kept slots follow the PC in the order in which they were made."""
    entries, kept, liveness, graph, addresses = _laid_out(builder, routines)
    linker = _Linker(liveness, graph, addresses)
    return Program(
        blocks=tuple(map(tuple, linker.blocks)),
        state_size=addresses.state_size,
        kept=len(kept),
        arrays=addresses.arrays,
        live_in=tuple(linker.live_in),
        live_at_stop=linker.live_at_stop,
        routines=tuple(linker.numbers[entry] for entry in entries[1:]),
    )


def held_at_stops(
    builder: Builder, routines: Sequence[int]
) -> tuple[int, dict[int, dict[int, int]]]:
    """The size of that program's state, and for each decision's site the addresses of the
    builder's slots that are in it."""
    _, kept, liveness, graph, addresses = _laid_out(builder, routines)
    live: dict[int, frozenset[int]] = {}
    for number in graph.owner:
        if (end := liveness.useful[number][-1]).op is Op.DECIDE:
            here = liveness.at_stop[number].others - {end.out}
            live[end.data[0]] = live.get(end.data[0], here) & here
    held = {site: kept | {slot: addresses.of[slot] for slot in live[site]} for site in live}
    return addresses.state_size, held


def _laid_out(
    builder: Builder, routines: Sequence[int]
) -> tuple[Sequence[int], dict[int, int], Liveness, CallGraph, Addresses]:
    blocks, entries = tidied(builder.blocks, [0, *routines])
    kept = {slot: address for address, slot in enumerate(bits(builder.kept), 1)}
    liveness = Liveness(blocks, kept)
    graph = CallGraph(liveness, sorted(reachable(blocks, entries)))
    return entries, kept, liveness, graph, Addresses(liveness, graph, kept, entries[1:])


class _Linker:
    """Writes the blocks with their final numbers and addresses.

    A call notes where to go on, and jumps; the return is a SWITCH. A stop in a subroutine spares
    every address at which any caller has a value waiting, so a call zeroes those of the others.
    """

    def __init__(self, liveness: Liveness, graph: CallGraph, addresses: Addresses) -> None:
        self._addresses = addresses
        self.numbers = {old: new for new, old in enumerate(graph.owner)}
        mask = cache(lambda slots: sum(1 << addresses.of[slot] for slot in slots))
        waiting, own = {NOWHERE: 0}, {}
        for copy, calls in graph.calls.items():
            waiting[copy] = 0
            for call in calls:
                own[call] = mask(liveness.across(liveness.useful[call][-1]))
                own[call] |= waiting[graph.owner[call]]
                waiting[copy] |= own[call]

        def placed(live: Live, number: int) -> int:
            return live.kept | mask(live.others) | waiting[graph.owner[number]]

        self.blocks = [self._relocated(liveness.useful[number]) for number in self.numbers]
        self.live_in = [placed(liveness.at_start[number], number) for number in self.numbers]
        self.live_at_stop = {
            new: placed(liveness.at_stop[old], old)
            for old, new in self.numbers.items()
            if old in liveness.at_stop
        }

        self._entrances: dict[tuple[int, int], int] = {}
        returns: dict[int, dict[int, int]] = {copy: {} for copy in graph.calls}
        for copy, calls in graph.calls.items():
            for call in calls:
                stale = waiting[copy] & ~own[call] if copy in graph.stopping else 0
                self._link_call(self.blocks[self.numbers[call]], returns[copy], stale)
        for block, owner in zip(self.blocks, graph.owner.values(), strict=False):
            if block[-1].op is Op.LEAVE:
                cases, targets = tuple(range(len(returns[owner]) - 1)), tuple(returns[owner])
                op, args = (Op.SWITCH, block[-1].args) if cases else (Op.JUMP, ())
                block[-1] = Instruction(op, NOWHERE, args, cases, targets)

    def _link_call(self, block: list[Instruction], returns: dict[int, int], stale: int) -> None:
        """`returns` numbers the blocks at which the subroutine's callers go on."""
        call = block.pop()
        entry, after = call.targets
        if stale and (entry, stale) not in self._entrances:
            self._entrances[entry, stale] = len(self.blocks)
            zeroing = [Instruction(Op.COPY, address, (0,)) for address in bits(stale)]
            self.blocks.append([*zeroing, Instruction(Op.JUMP, targets=(entry,))])
            self.live_in.append(self.live_in[entry] & ~stale)
        block.append(Instruction(Op.COPY, call.out, (returns.setdefault(after, len(returns)),)))
        block.append(Instruction(Op.JUMP, targets=(self._entrances.get((entry, stale), entry),)))

    def _relocated(self, block: list[Instruction]) -> list[Instruction]:
        """What lasts only within the block comes last, where an executor needs no room for it."""
        lasting, first = self._addresses.of, self._addresses.size
        local: dict[int, int] = {}

        def address(slot: int) -> int:
            return lasting.get(slot) or local.setdefault(slot, first + len(local))

        return [
            Instruction(
                op,
                NOWHERE if out == NOWHERE else address(out),
                tuple([Slot(address(a.address)) if isinstance(a, Slot) else a for a in args]),
                (lasting[data[0]], data[1]) if op is Op.LOAD or op is Op.STORE else data,
                targets and tuple(self.numbers[target] for target in targets),
            )
            for op, out, args, data, targets in block
        ]
