"""A plan's search uses its definitions very often. One that depends only on a few small arguments,
and on who is active, is worked out beforehand for them all."""

from collections.abc import Callable
from itertools import product
from math import prod

from ruleplay.compiler.lower.context import Emitter, Operands
from ruleplay.machine.builder import OPERATIONS, Builder
from ruleplay.machine.instructions import Op, Operand, Slot
from ruleplay.model import tree
from ruleplay.model.attributes import Attribute
from ruleplay.model.summary import summary_of
from ruleplay.model.types import Kind, Number, Type, bounds, width

_MOST_CASES = 1_000
_MOST_STEPS = 100
_UNKNOWN = -(2**31) + 1
"""In a table, where the definition fails or needs more than its arguments. No value is that low."""

WorkOut = Callable[[list[Operands]], Operands]


def by_table(
    ctx: Emitter, node: tree.Use, arguments: list[Operands], work_out: WorkOut
) -> Operands:
    """The value that `work_out` gives for the arguments, from a table if there can be one."""
    code = ctx.code
    found = ctx.once((by_table, node.body), lambda: _table(ctx, node, work_out))
    if found is None or node.constant:
        return work_out(arguments)
    table, ranges = found
    index: Operand = 0
    inputs = [ctx.scene.active or ctx.layout.active, *(words[0] for words in arguments)]
    for word, values in zip(inputs, ranges, strict=True):
        offset = code.op(Op.SUB, word, values.start) if values[1:] else 0
        index = code.op(Op.ADD, code.op(Op.MUL, index, len(values)), offset)
    if _UNKNOWN not in table:
        return (code.lookup(table, index),)
    result = code.variable(code.lookup(table, index))
    with code.when(code.op(Op.EQ, result, _UNKNOWN)):
        code.put(result, work_out(arguments)[0])
    return (code.snapshot(result),)


def _table(
    ctx: Emitter, node: tree.Use, work_out: WorkOut
) -> tuple[tuple[int, ...], list[range]] | None:
    """With the values of the active player and of each argument."""
    code, body = ctx.code, node.body
    actives = (line.type for used in (body, *summary_of(body).runs) for line in _actives(used))
    types: list[Type] = [next(actives, Number(0, 0)), *(one.type for one in body.parameters)]
    plain = [bounds(of) for of in types if isinstance(of, Kind | Number)]
    ranges = [range(low, high + 1) for low, high in plain]
    changing = any(
        isinstance(a, Attribute) and a.address is not None for a in summary_of(body).reads
    )
    if changing or len(plain) < len(types) or width(node.type) > 1:
        return None
    if prod(map(len, ranges)) > _MOST_CASES:
        return None
    start, (active, *slots) = code.label(), (code.temporary() for _ in ranges)
    with code.aside(start), ctx.inside(active=active):
        (result,) = work_out([(slot,) for slot in slots])
        last = code.current
        code.jump(last)
    if last == start:  # Without a branch it is as quick as a table.
        return None
    cases = (dict(zip((active, *slots), case, strict=True)) for case in product(*ranges))
    table = tuple(_run(code, start, last, known, result) for known in cases)
    return (table, ranges) if set(table) != {_UNKNOWN} else None


def _actives(body: tree.Body) -> list[tree.Active]:
    return [node for node in tree.walk(body.lines) if isinstance(node, tree.Active)]


def _run(code: Builder, label: int, last: int, known: dict[Slot, int], result: Operand) -> int:
    """Follows blocks that only compute."""
    for _ in range(_MOST_STEPS):
        for op, out, operands, data, targets in code.blocks[label]:
            if any(isinstance(one, Slot) and one not in known for one in operands):
                return _UNKNOWN
            args = [known[one] if isinstance(one, Slot) else one for one in operands]
            if op in OPERATIONS or op is Op.LOOKUP:
                known[Slot(out)] = data[args[0]] if op is Op.LOOKUP else OPERATIONS[op](*args)
            elif label == last and op is Op.JUMP:
                return known.get(result, _UNKNOWN) if isinstance(result, Slot) else result
            elif op is Op.JUMP or op is Op.BRANCH:
                label = targets[0 if op is Op.JUMP or args[0] else 1]
            elif op is Op.SWITCH:
                label = targets[data.index(args[0]) if args[0] in data else -1]
            else:
                return _UNKNOWN
    return _UNKNOWN
