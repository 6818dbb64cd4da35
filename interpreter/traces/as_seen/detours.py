"""The code from a branch to where its ways meet again, if nothing can be seen on the way."""

from collections.abc import Callable, Hashable
from typing import NamedTuple

from ruleplay.machine.instructions import NOWHERE, STOPS, Op, Program, Slot, written

_BRANCH = -2
"""Stands for the block of the branch, of which only the last instruction counts."""


class Detour(NamedTuple):
    """Two with the same `code` make the same of the same values, in whatever programs."""

    code: str
    read: list[int]
    written: list[tuple[int, int]]
    """Each slot, and what the code calls it."""
    may_fail: bool
    end: int


def detour_from(program: Program, shows: Callable[[int], bool], branch: int) -> Detour | None:
    """`shows` says whether a note may be seen. A way that fails need not meet the others."""

    def up_to(end: int) -> tuple[dict[int, int], int]:
        """Each block with the one before it, until one is seen; and that one."""
        found: dict[int, int] = {}
        waiting = [(target, NOWHERE) for target in program.blocks[branch][-1].targets]
        for number, before in waiting:
            if number != end and number not in found:
                found[number], block = before, program.blocks[number]
                if block[-1].op in (*STOPS, Op.SAVE, Op.RESTORE) or any(
                    one.op is Op.EMIT and shows(one.data[0]) for one in block
                ):
                    return found, number
                waiting += [(target, number) for target in block[-1].targets]
        return found, NOWHERE

    (before, seen), way = up_to(NOWHERE), []
    while seen != NOWHERE:
        way.append(seen)
        seen = before[seen]
    for end in reversed(way):
        inside, seen = up_to(end)
        if seen == NOWHERE:
            return _detour(program, branch, [*inside], end)
    return None


def _detour(program: Program, branch: int, inside: list[int], end: int) -> Detour:
    """Another program has its blocks elsewhere, and shares its slots in another way. So the code
    names webs, each a set of writes and of the reads that they reach, in the order of their use."""
    blocks = {_BRANCH: program.blocks[branch][-1:], **{n: program.blocks[n] for n in inside}}
    places = {number: place for place, number in enumerate((end, *blocks))}
    joined: dict[Hashable, Hashable] = {}

    def web(value: Hashable) -> Hashable:
        while value in joined:
            value = joined[value]
        return value

    steps: list[tuple[object, list[Hashable]]] = []
    slots, changed = set[int](), []
    for block in blocks.values():
        for one in block:
            slots.update(written(one), (a.address for a in one.args if isinstance(a, Slot)))
            slots.update(range(one.data[0], sum(one.data)) if one.op is Op.LOAD else ())
    for number, block in blocks.items():
        held: dict[int, Hashable] = {slot: (number, slot) for slot in slots}
        for op, out, args, data, targets in block:
            cells = range(data[0], sum(data)) if op in (Op.LOAD, Op.STORE) else ()
            used = [held[a.address] for a in args if isinstance(a, Slot)]
            used += (held[cell] for cell in cells)
            changed += [held[cell] for cell in cells if op is Op.STORE]
            if out != NOWHERE:
                held[out] = (number, out, len(steps))
                used.append(held[out])
                changed.append(held[out])
            if op is not Op.EMIT:
                constants = [None if isinstance(a, Slot) else a for a in args]
                table = data if op in (Op.LOOKUP, Op.SWITCH) else ()
                steps.append(((op.value, constants, table, [places[t] for t in targets]), used))
        for target in block[-1].targets:
            for slot in slots:
                here, there = web(held[slot]), web((target, slot))
                if program.live_in[target] >> slot & 1 and here != there:
                    joined[here] = there
    names: dict[Hashable, int] = {}
    code = [(what, [names.setdefault(web(v), len(names)) for v in used]) for what, used in steps]
    read = sorted((names[web((_BRANCH, s))], s) for s in slots if web((_BRANCH, s)) in names)
    results = {*map(web, changed)}
    return Detour(
        repr((code, [name for name, _ in read])),
        [slot for _, slot in read],
        [(slot, names[web((end, slot))]) for slot in slots if web((end, slot)) in results],
        any(one.op in (Op.FAIL, Op.SPEND) for block in blocks.values() for one in block),
        end,
    )
