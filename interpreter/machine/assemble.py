"""Turns a builder's blocks into a program: drops what is dead and lays out memory."""

from collections import Counter
from collections.abc import Sequence

from ruleplay.machine.builder import Builder
from ruleplay.machine.instructions import NOWHERE, STOPS, Instruction, Op, Program, Slot, bits
from ruleplay.machine.liveness import array_slots, live_at_starts, live_before_end, reads, sweep

Blocks = list[list[Instruction]]


def assemble(builder: Builder, routines: Sequence[int] = ()) -> Program:
    """The finished program. Kept slots follow the PC in the order in which they were made."""
    blocks, entries = _tidy(builder.blocks, [0, *routines])
    live_in = live_at_starts(blocks, builder.kept)
    live_at_stop = {}
    for number, block in enumerate(blocks):
        live = live_before_end(block[-1], live_in, builder.kept)
        blocks[number], _ = sweep(block, live)
        if block[-1].op in STOPS:
            live_at_stop[number] = live

    arrays = _arrays(blocks)
    state, carried, used = builder.kept, 0, 0
    for live in live_at_stop.values():
        state |= live
    for block in blocks:
        for instruction in block:
            used |= reads(instruction) | (0 if instruction.out == NOWHERE else 1 << instruction.out)
    for array in arrays:
        used |= array
        state |= array if array & state else 0
        carried |= array
    for live, block in zip(live_in, blocks, strict=True):
        carried |= live | (0 if block[-1].out == NOWHERE else 1 << block[-1].out)
    # What lasts only within one block comes last, where an executor needs no room for it.
    groups = builder.kept, state & ~builder.kept, carried & ~state, used & ~carried & ~state
    order = [0, *(slot for group in groups for slot in bits(group))]
    address = {old: new for new, old in enumerate(order)}
    kept = builder.kept.bit_count()

    moved: dict[int, int] = {builder.kept: ((1 << kept) - 1) << 1}

    def move(slots: int) -> int:
        if kept and slots & builder.kept == builder.kept != slots:
            return moved[builder.kept] | move(slots & ~builder.kept)
        if slots not in moved:
            moved[slots] = sum(1 << address[slot] for slot in bits(slots))
        return moved[slots]

    return Program(
        blocks=tuple(tuple(_relocate(i, address) for i in block) for block in blocks),
        state_size=1 + state.bit_count(),
        kept=kept,
        arrays=tuple((address[bits(array)[0]], array.bit_count()) for array in arrays),
        live_in=tuple(map(move, live_in)),
        live_at_stop={number: move(live) for number, live in live_at_stop.items()},
        routines=tuple(entries[1:]),
    )


def reachable(blocks: Sequence[Sequence[Instruction]], entries: Sequence[int]) -> set[int]:
    """The blocks that some path from an entry leads to."""
    seen, waiting = set(entries), list(entries)
    while waiting:
        block = blocks[waiting.pop()]
        for target in block[-1].targets if block else ():
            if target not in seen:
                seen.add(target)
                waiting.append(target)
    return seen


def _tidy(blocks: Blocks, entries: list[int]) -> tuple[Blocks, list[int]]:
    """Skips bare jumps, joins chains of blocks, and numbers the rest in reverse postorder."""

    def landing(label: int) -> int:
        passed = set()
        while len(blocks[label]) == 1 and blocks[label][0].op is Op.JUMP and label not in passed:
            passed.add(label)
            label = blocks[label][0].targets[0]
        return label

    targets: dict[int, tuple[int, ...]] = {}
    postorder: list[int] = []
    stack = [(entry, False) for entry in entries]
    while stack:
        label, finished = stack.pop()
        if finished:
            postorder.append(label)
        elif label not in targets:
            targets[label] = tuple(map(landing, blocks[label][-1].targets))
            stack.append((label, True))
            stack += [(target, False) for target in targets[label]]
    arrivals = Counter(entries + [target for found in targets.values() for target in found])

    joined: dict[int, list[Instruction]] = {}
    absorbed = set()
    for first in [0, *reversed(postorder)]:
        if first in absorbed or first in joined:
            continue
        code, label = list(blocks[first]), first
        while code[-1].op is Op.JUMP and arrivals[targets[label][0]] == 1:
            label = targets[label][0]
            absorbed.add(label)
            code[-1:] = blocks[label]
        joined[first], targets[first] = code, targets[label]
    number = {label: new for new, label in enumerate(joined)}
    for label, code in joined.items():
        code[-1] = code[-1]._replace(targets=tuple(number[target] for target in targets[label]))
    return list(joined.values()), [number[entry] for entry in entries]


def _arrays(blocks: Blocks) -> list[int]:
    """The runs of slots that are indexed, with overlapping ones joined."""
    indexed = {array_slots(i) for block in blocks for i in block if i.op in (Op.LOAD, Op.STORE)}
    arrays: list[int] = []
    for array in sorted(indexed, key=lambda slots: (slots & -slots, slots)):
        if arrays and arrays[-1] & array:
            arrays[-1] |= array
        else:
            arrays.append(array)
    return arrays


def _relocate(instruction: Instruction, address: dict[int, int]) -> Instruction:
    op, out, args, data, targets = instruction
    return Instruction(
        op,
        NOWHERE if out == NOWHERE else address[out],
        tuple([Slot(address[arg.address]) if isinstance(arg, Slot) else arg for arg in args]),
        (address[data[0]], data[1]) if op is Op.LOAD or op is Op.STORE else data,
        targets,
    )
