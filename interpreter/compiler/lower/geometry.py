"""Questions about the board: ways, rows, columns and lines."""

from collections.abc import Callable
from itertools import product

from ruleplay.compiler.lower import bitsets
from ruleplay.compiler.lower.context import Emitter, Operands, Visit, emits
from ruleplay.compiler.lower.operators import in_range
from ruleplay.compiler.lower.skip_tables import Landmarks
from ruleplay.machine.instructions import Op, Operand, split_words
from ruleplay.model import tree
from ruleplay.model.attributes import Words
from ruleplay.model.types import NONE, Optional

_MOST_LEAPS = 10_000


@emits(tree.NumberedField)
def _numbered_field(ctx: Emitter, node: tree.NumberedField) -> Operands:
    code, table, low, word = ctx.code, node.fields, node.lowest, ctx.word(node.number)
    inside = in_range(ctx, word, tree.range_of(node.number), low, low + len(table) - 1)
    ctx.ensure(inside, "out-of-range.field", node.span, word)
    offset = code.op(Op.SUB, word, low) if inside != 0 else 0
    if table == tuple(range(table[0], table[0] + len(table))) and NONE not in table:
        return (code.op(Op.ADD, offset, table[0]),)
    index = code.lookup(table, offset)
    if NONE in table:
        ctx.ensure(code.negate(code.op(Op.EQ, index, NONE)), "out-of-range.field", node.span, word)
    return (0 if index == NONE else index,)


@emits(tree.InARow)
def _in_a_row(ctx: Emitter, node: tree.InARow) -> Operands:
    """All lines of one slope are tested at once."""
    code, held = ctx.code, ctx.value(node.held)
    found: Operand = 0
    for gaps, mask in node.starts.items():
        run = bitsets.combine(code, Op.AND, held, split_words(mask, len(held)))
        for gap in gaps:
            run = bitsets.combine(code, Op.AND, run, bitsets.shifted_down(code, held, gap))
        found = code.fold(Op.OR, run, found)
    return (code.op(Op.LT, 0, found),)


def row_of(ctx: Emitter, walk: tree.Walk) -> Operand:
    """Where the steps of its route begin in the table of ways."""
    code, route, rows = ctx.code, ctx.word(walk.route), walk.ways.rows
    if not rows:
        return 0
    absent = code.op(Op.EQ, route, NONE) if isinstance(tree.bare(walk.route).type, Optional) else 0
    return code.lookup((*rows, 0), code.select(absent, len(rows), route))


class Walker:
    """Writes the steps of a walk along links. `here` is the field that it has reached."""

    def __init__(self, ctx: Emitter, walk: tree.Walk) -> None:
        start = ctx.word(walk.start)
        self._row = row_of(ctx, walk)
        self._ctx, self._span, self.ways = ctx, walk.span, walk.ways
        self._table, self._fields = walk.ways.table, walk.ways.fields
        self.here = ctx.code.variable(start)
        self._rows_end = len(self._table) // 2

    def next_field(self) -> Operand:
        """Or none."""
        code = self._ctx.code
        return code.lookup(self._table, code.op(Op.ADD, self._row, self.here))

    def following(self, dead_end: int) -> Operand:
        """The next field. Jumps to a label if there is none."""
        code, found = self._ctx.code, self.next_field()
        code.jump_if(code.op(Op.LT, found, 0), dead_end)
        return found

    def count(self, node: tree.Expr) -> tuple[Operand, int]:
        """A number of steps, and the most that it can be. Below 0, the walker turns round."""
        code = self._ctx.code
        count, known = self._ctx.word(node), tree.range_of(node)
        if known.low < 0:
            back = code.op(Op.LT, count, 0)
            self._row = code.op(Op.ADD, self._row, code.select(back, len(self._table) // 2, 0))
            count = code.select(back, code.op(Op.SUB, 0, count), count)
            self._rows_end = len(self._table)
        return count, max(-known.low, known.high, 0)

    def steps(self, count: Operand, most: int, step: Callable[[Operand], None]) -> None:
        """Calls for a step so many times, telling how many are left."""
        ctx, code = self._ctx, self._ctx.code
        most = most if self.ways.goes_round else min(most, len(self._table))
        left = code.variable(count)
        top, after = code.enter(code.label()), code.label()
        code.jump_unless(left, after)
        code.put(left, code.op(Op.SUB, left, 1))
        with ctx.counting(most, self._span):
            step(left)
        code.jump(top, after)

    def leap(self, count: Operand, most: int) -> tuple[Operand, Operand] | None:
        """From a table, unless that would be large: where so many steps end, and how many of them
        can be made before the way does."""
        size, fields = self._rows_end, self._fields
        if size * (most + 1) > _MOST_LEAPS or not self._ctx.for_speed:
            return None

        def tables() -> tuple[Words, Words]:
            ends, made = [at % fields for at in range(size)], [0] * size
            for at in range(size * most):
                onward = self._table[at % size - at % fields + ends[at]]
                ends.append(ends[at] if onward == NONE else onward)
                made.append(made[at] + (onward != NONE))
            return tuple(ends), tuple(made)

        return self._look_up(count, *self._ctx.once((self.ways, size, most), tables))

    def leap_to(self, marks: Landmarks) -> tuple[Operand, Operand] | None:
        """The same for the steps to the next landmark, on a board where all ways end."""
        if self._rows_end * len(marks.cases) > _MOST_LEAPS:
            return None
        ends, made = [], []
        for is_landmark, at in product(marks.cases, range(self._rows_end)):
            field, steps = at % self._fields, 0
            row = at - field
            while self._table[row + field] != NONE and not (steps and is_landmark[field]):
                field, steps = self._table[row + field], steps + 1
            ends.append(field)
            made.append(steps)
        return self._look_up(marks.case, tuple(ends), tuple(made))

    def _look_up(self, case: Operand, ends: Words, made: Words) -> tuple[Operand, Operand]:
        code = self._ctx.code
        at = code.fold(Op.ADD, [code.op(Op.MUL, case, self._rows_end), self._row, self.here])
        return code.lookup(ends, at), code.lookup(made, at)

    def retrace(self, count: Operand, visit: Callable[[Operand], None]) -> None:
        """Visits the fields of so many steps, which can all be made, and stays where it is."""
        code = self._ctx.code
        at = code.variable(self.here)

        def step(_number: Operand) -> None:
            code.put(at, code.lookup(self._table, code.op(Op.ADD, self._row, at)))
            visit(at)

        bitsets.count_up(code, 1, count, step)


@emits(tree.Ahead)
def _ahead(ctx: Emitter, node: tree.Ahead) -> Operands:
    code, walker = ctx.code, Walker(ctx, node.walk)
    count, most = walker.count(node.steps)
    if count == 1:
        return (walker.next_field(),)
    if leap := walker.leap(count, most):
        end, possible = leap
        return (code.select(code.op(Op.EQ, possible, count), end, NONE),)
    result, after = code.variable(NONE), code.label()
    walker.steps(count, most, lambda _left: code.put(walker.here, walker.following(after)))
    code.put(result, walker.here)
    code.enter(after)
    return (result,)


@emits(tree.Between)
def _between(ctx: Emitter, node: tree.Between, visit: Visit) -> None:
    code, walker, after = ctx.code, Walker(ctx, node.walk), ctx.code.label()

    def step(left: Operand) -> None:
        code.jump_unless(left, after)
        code.put(walker.here, walker.following(after))
        visit((walker.here,))

    walker.steps(*walker.count(node.steps), step)
    code.enter(after)
