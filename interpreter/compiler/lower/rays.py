"""Rays and lines from one field. `whole_board.py` answers for all fields at once."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import product

from ruleplay.compiler.lower import bitsets
from ruleplay.compiler.lower.context import Emitter, Operands, Visit, emits
from ruleplay.compiler.lower.geometry import row_of
from ruleplay.diagnostics.spans import Span
from ruleplay.machine.instructions import Op, Operand, bits, split_words
from ruleplay.model import ray_nodes as rays
from ruleplay.model import tree
from ruleplay.model.attributes import Words
from ruleplay.model.types import NONE, SetOf, width, words_for
from ruleplay.model.ways import Ways

_MOST_FIELDS_IN_TABLES = 128
_MOST_DIRECTIONS_IN_TABLES = 12


def _follow(
    ctx: Emitter,
    ways: Ways,
    start: Operand,
    row: Operand,
    span: Span,
    visit: Callable[[Operand, int], object],
) -> None:
    """A loop over a ray. `visit` is given each field, and the label that leaves the loop."""
    code, here, after = ctx.code, ctx.code.variable(start), ctx.code.label()
    row = code.snapshot(row)
    met = code.copy([0] * words_for(ways.fields)) if ways.goes_round else ()
    top = code.enter(code.label())
    field = code.lookup(ways.table, code.op(Op.ADD, row, here))
    code.jump_if(code.op(Op.LT, field, 0), after)
    if met:
        bitsets.include(code, met, here)
        code.jump_if(bitsets.has(code, met, field), after)
    code.put(here, field)
    with ctx.counting(ways.longest, span):
        visit(field, after)
    code.jump(top, after)


@emits(rays.Ray)
def _ray(ctx: Emitter, node: rays.Ray, visit: Visit) -> None:
    code, walk = ctx.code, node.walk
    start, row = ctx.word(walk.start), row_of(ctx, walk)
    over = tuple(map(code.snapshot, ctx.value(node.over))) if node.over else ()

    def step(field: Operand, after: int) -> None:
        if over:
            code.jump_unless(bitsets.has(code, over, field), after)
        visit((field,))

    _follow(ctx, walk.ways, start, row, node.span, step)


@emits(rays.Beyond)
def _beyond(ctx: Emitter, node: rays.Beyond) -> Operands:
    code, walk = ctx.code, node.walk
    start, row, over = ctx.word(walk.start), row_of(ctx, walk), ctx.value(node.over)
    found = code.variable(NONE)

    def step(field: Operand, after: int) -> None:
        with code.when(code.negate(bitsets.has(code, over, field))):
            code.put(found, field)
            code.jump(after)

    _follow(ctx, walk.ways, start, row, node.span, step)
    return (found,)


@emits(rays.Line)
def _line(ctx: Emitter, node: rays.Line, visit: Visit) -> None:
    code, ways = ctx.code, node.ways
    start, end = code.snapshot(ctx.word(node.start)), code.snapshot(ctx.word(node.end))
    best_row, fewest = code.variable(NONE), code.variable(ways.fields)

    def try_direction(number: Operand) -> None:
        row, passed = code.op(Op.MUL, number, ways.fields), code.variable(0)

        def step(field: Operand, after: int) -> None:
            code.jump_unless(code.op(Op.LT, passed, fewest), after)
            with code.when(code.op(Op.EQ, field, end)):
                code.put_all((best_row, fewest), (row, passed))
            code.put(passed, code.op(Op.ADD, passed, 1))

        with ctx.counting(len(ways.forwards), node.span):
            _follow(ctx, ways, start, row, node.span, step)

    def passing(field: Operand, after: int) -> None:
        code.jump_if(code.op(Op.EQ, field, end), after)
        visit((field,))

    bitsets.count_up(code, 0, len(ways.forwards) - 1, try_direction)
    with code.when(code.op(Op.LT, NONE, best_row)):
        _follow(ctx, ways, start, best_row, node.span, passing)


def set_from_table(ctx: Emitter, items: tree.Items) -> Operands | None:
    """Without a loop, if the items are a line, or the same step in several directions."""
    match items:
        case rays.Line(ways=ways) if ways.fields <= _MOST_FIELDS_IN_TABLES:
            return _line_as_set(ctx, items)
        case tree.Comprehension(
            source=tree.Members(collection=tree.Expr(type=SetOf()) as directions),
            value=rays.Perhaps(item=tree.Ahead(steps=tree.Literal(words=(steps,))) as step),
        ) if _suits_tables(step.walk.ways) and isinstance(step.walk.start, tree.Read):
            return _steps_as_set(ctx, step.walk, steps, directions)
    return None


def _suits_tables(ways: Ways) -> bool:
    small = ways.fields <= _MOST_FIELDS_IN_TABLES and len(ways.rows) <= _MOST_DIRECTIONS_IN_TABLES
    return small and bool(ways.rows) and not ways.goes_round


def _looked_up(ctx: Emitter, columns: list[Words], index: Operand) -> Operands:
    return tuple(ctx.code.lookup(column, index) if any(column) else 0 for column in columns)


def _columns(masks: Iterable[int], members: int) -> list[Words]:
    return list(zip(*(split_words(mask, words_for(members)) for mask in masks), strict=True))


def _steps_as_set(ctx: Emitter, walk: tree.Walk, steps: int, directions: tree.Expr) -> Operands:
    """One table for every four directions has each choice of them from each field."""
    code, ways = ctx.code, walk.ways
    chosen, start = ctx.word(directions), ctx.word(walk.start)

    def table(first: int) -> list[Words]:
        ends = [ways.ends(row, steps) for row in ways.rows[first : first + 4]]
        cases = product(range(1 << len(ends)), range(ways.fields))
        reached = ({ends[n][at] for n in bits(some) if at in ends[n]} for some, at in cases)
        return _columns((sum(1 << end for end in some) for some in reached), ways.fields)

    found: Operands = ()
    for first in range(0, len(ways.rows), 4):
        some = code.op(Op.AND, code.op(Op.SHR, chosen, first), 15)
        case = code.op(Op.ADD, code.op(Op.MUL, some, ways.fields), start)
        columns = ctx.once((_steps_as_set, ways, steps, first), partial(table, first))
        found = bitsets.combine(code, Op.OR, found, _looked_up(ctx, columns, case))
    return found


def _line_as_set(ctx: Emitter, node: rays.Line) -> Operands:
    code, ways, size = ctx.code, node.ways, node.ways.fields

    def tables() -> list[Words]:
        shortest: dict[int, int] = {}
        for start in range(size):
            for row in ways.forwards:
                passed = 0
                for end in ways.ray(start, row):
                    known = shortest.get(start * size + end, passed)
                    shortest[start * size + end] = min(known, passed, key=int.bit_count)
                    passed |= 1 << end
        return _columns((shortest.get(pair, 0) for pair in range(size * size)), size)

    pair = code.op(Op.ADD, code.op(Op.MUL, ctx.word(node.start), size), ctx.word(node.end))
    return _looked_up(ctx, ctx.once((_line_as_set, ways), tables), pair)


@emits(rays.Perhaps)
def _perhaps(ctx: Emitter, node: rays.Perhaps) -> Operands:
    code, item = ctx.code, ctx.word(node.item)
    absent = code.op(Op.LT, item, 0)
    words = bitsets.single(code, width(node.type), code.select(absent, 0, item))
    return tuple(code.select(absent, 0, word) for word in words)
