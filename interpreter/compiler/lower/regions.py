"""Regions and distances: a set of fields spreads by one step at a time."""

from functools import partial
from itertools import accumulate, chain

from ruleplay.compiler.lower import bitsets
from ruleplay.compiler.lower.context import Emitter, Operands, Visit, emits
from ruleplay.compiler.lower.geometry import Walker
from ruleplay.machine.builder import Builder
from ruleplay.machine.instructions import Op, Operand
from ruleplay.model import regions, tree, values
from ruleplay.model.regions import Graph
from ruleplay.model.types import NONE, SetOf, words_for

_MOST_SHIFTS = 128
"""Of words, for one step. With more, it is quicker to follow the links of each field."""
_MOST_FIELDS_IN_A_TABLE_OF_PAIRS = 128


def _spread(code: Builder, graph: Graph, fields: Operands) -> Operands:
    """The fields that one step leads to."""
    if len(graph.shifts) * len(fields) > _MOST_SHIFTS:
        return _field_by_field(code, graph, fields)
    reached: Operands = (0,) * len(fields)
    for offset, among in graph.shifts.items():
        reached = bitsets.combine(code, Op.OR, reached, bitsets.moved(code, fields, among, offset))
    return reached


def _field_by_field(code: Builder, graph: Graph, fields: Operands) -> Operands:
    ends, firsts = tuple(chain(*graph.ends)), (0, *accumulate(map(len, graph.ends)))
    reached = code.copy([0] * len(fields))

    def follow(field: Operand) -> None:
        last = code.op(Op.SUB, code.lookup(firsts, code.op(Op.ADD, field, 1)), 1)
        bitsets.count_up(code, code.lookup(firsts, field), last, reach)

    def reach(link: Operand) -> None:
        bitsets.include(code, reached, code.lookup(ends, link))

    bitsets.each_bit(code, fields, follow)
    return reached


def _unreached(
    ctx: Emitter, node: regions.Connected | regions.Regions, start: Operands, within: Operands
) -> Operands:
    """What is left of a set without all that can be reached in it from `start`."""
    code = ctx.code
    front, left = code.copy(bitsets.combine(code, Op.AND, start, within)), code.copy(within)
    top, after = code.enter(code.label()), code.label()
    with ctx.counting(len(node.graph.ends), node.span):
        code.put_all(left, bitsets.combine(code, Op.XOR, left, front))
        code.put_all(front, bitsets.combine(code, Op.AND, _spread(code, node.graph, front), left))
    code.branch(bitsets.occupied(code, front), top, after, after)
    return left


@emits(regions.Connected)
def _connected(ctx: Emitter, node: regions.Connected) -> Operands:
    start, within = ctx.value(node.start), ctx.value(node.within)
    rest = _unreached(ctx, node, start, within)
    return bitsets.combine(ctx.code, Op.XOR, within, rest)


@emits(regions.Regions)
def _regions(ctx: Emitter, node: regions.Regions, visit: Visit) -> None:
    code = ctx.code
    left = code.copy(ctx.value(node.within))
    top, after = code.enter(code.label()), code.label()
    seed: list[Operand] = []
    earlier: Operand = 0
    for word in left:
        lowest = code.op(Op.XOR, word, code.op(Op.AND, word, code.op(Op.SUB, word, 1)))
        seed.append(code.select(earlier, 0, lowest))
        earlier = code.op(Op.OR, earlier, word)
    code.jump_unless(earlier, after)
    rest = _unreached(ctx, node, tuple(seed), left)
    region = tuple(map(code.snapshot, bitsets.combine(code, Op.XOR, left, rest)))
    code.put_all(left, rest)
    with ctx.counting(node.most, node.span):
        visit(region)
    code.jump(top, after)


def _settled(value: tree.Expr) -> list[int] | None:
    """The fields that a value stands for, if they are known before the game begins."""
    return None if value.constant is None else values.members(value.type, value.constant)


def _is_set(value: tree.Expr) -> bool:
    return isinstance(value.type, SetOf)


@emits(regions.Distance)
def _distance(ctx: Emitter, node: regions.Distance) -> Operands:
    """From a table, unless that would be large."""
    code, graph, size = ctx.code, node.graph, len(node.graph.ends)
    words = {end: ctx.value(end) for end in (node.start, node.end)}
    for fixed, other, way in (
        (node.end, node.start, graph.backwards),
        (node.start, node.end, graph),
    ):
        if (fields := _settled(fixed)) is not None and not _is_set(other):
            table = ctx.once((way, *fields), partial(way.distances, fields))
            return (code.lookup(table, words[other][0]),)
    if size <= _MOST_FIELDS_IN_A_TABLE_OF_PAIRS and not any(map(_is_set, words)):
        rows = (graph.distances([field]) for field in range(size))
        at = code.op(Op.ADD, code.op(Op.MUL, words[node.start][0], size), words[node.end][0])
        return (code.lookup(ctx.once(graph, lambda: tuple(chain(*rows))), at),)
    start, goal = (
        words[end] if _is_set(end) else bitsets.single(code, words_for(size), words[end][0])
        for end in (node.start, node.end)
    )
    return (_search(ctx, node, start, goal),)


def _search(ctx: Emitter, node: regions.Distance, start: Operands, goal: Operands) -> Operand:
    code = ctx.code
    front, seen, steps = code.copy(start), code.copy(start), code.variable(0)
    top, lost, after = code.enter(code.label()), code.label(), code.label()
    code.jump_if(bitsets.occupied(code, bitsets.combine(code, Op.AND, front, goal)), after)
    with ctx.counting(len(node.graph.ends), node.span):
        code.put_all(front, bitsets.without(code, _spread(code, node.graph, front), seen))
        code.put_all(seen, bitsets.combine(code, Op.OR, seen, front))
        code.put(steps, code.op(Op.ADD, steps, 1))
    code.branch(bitsets.occupied(code, front), top, lost, lost)
    code.put(steps, NONE)
    code.enter(after)
    return steps


@emits(regions.DistanceAlong)
def _distance_along(ctx: Emitter, node: regions.DistanceAlong) -> Operands:
    code, walker, goal = ctx.code, Walker(ctx, node.walk), ctx.value(node.end)
    size, result, after = walker.ways.fields, code.variable(NONE), code.label()

    def step(left: Operand) -> None:
        with code.when(bitsets.has(code, goal, walker.here)):
            code.put(result, code.op(Op.SUB, size - 1, left))
            code.jump(after)
        code.put(walker.here, walker.following(after))

    walker.steps(size, size, step)
    code.enter(after)
    return (result,)
