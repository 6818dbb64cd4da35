"""Which slots still matter where. Sets of slots are integers with one bit a slot."""

from collections.abc import Sequence

from ruleplay.machine.instructions import EFFECTS, NOWHERE, STOPS, Instruction, Op, Slot


def reads(instruction: Instruction) -> int:
    """The slots that an instruction may read."""
    slots = 0
    for arg in instruction.args:
        if isinstance(arg, Slot):
            slots |= 1 << arg.address
    if instruction.op is Op.LOAD:
        slots |= array_slots(instruction)
    return slots


def array_slots(instruction: Instruction) -> int:
    """The slots that a LOAD or STORE may touch."""
    base, size = instruction.data
    return ((1 << size) - 1) << base


def live_before_end(end: Instruction, live_in: Sequence[int], kept: int) -> int:
    """The slots that matter just before the last instruction of a block."""
    written = 0 if end.out == NOWHERE else 1 << end.out
    if end.op is Op.SAVE:
        return live_in[end.targets[0]] | (live_in[end.targets[1]] & ~written)
    live = 0
    for target in end.targets:
        live |= live_in[target]
    return (live & ~written) | reads(end) | (kept if end.op in STOPS else 0)


def sweep(block: Sequence[Instruction], live: int) -> tuple[list[Instruction], int]:
    """A block without its useless instructions, and the slots that matter at its start."""
    useful = [block[-1]]
    for instruction in block[-2::-1]:
        if instruction.op in EFFECTS:
            if instruction.op is Op.STORE and not live & array_slots(instruction):
                continue
        elif live >> instruction.out & 1:
            live ^= 1 << instruction.out
        else:
            continue
        live |= reads(instruction)
        useful.append(instruction)
    return useful[::-1], live


def live_at_starts(blocks: Sequence[Sequence[Instruction]], kept: int) -> list[int]:
    """For each block, the slots that matter when it begins."""
    sources: list[list[int]] = [[] for _ in blocks]
    for number, block in enumerate(blocks):
        for target in block[-1].targets:
            sources[target].append(number)
    live_in = [0] * len(blocks)
    stale = [True] * len(blocks)
    while any(stale):
        for number in reversed(range(len(blocks))):
            if stale[number]:
                stale[number] = False
                block = blocks[number]
                _, live = sweep(block, live_before_end(block[-1], live_in, kept))
                if live != live_in[number]:
                    live_in[number] = live
                    for source in sources[number]:
                        stale[source] = True
    return live_in
