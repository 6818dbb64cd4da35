"""Questions about the board: ways, rows, columns and lines."""

from collections.abc import Callable
from itertools import product

from ruleplay.language import syntax
from ruleplay.language.board import DIRECTIONS, Board
from ruleplay.language.compiled import Words
from ruleplay.language.diagnostics import error, listing
from ruleplay.language.lowering import bitsets
from ruleplay.language.lowering.collection_values import constant_set, everything
from ruleplay.language.lowering.constants import constant_number
from ruleplay.language.lowering.context import Context, Stream, Value, truth
from ruleplay.language.lowering.convert import (
    convert,
    counted,
    in_range,
    mismatch,
    number_of,
    typed,
    value_of,
)
from ruleplay.language.lowering.landmarks import Landmarks
from ruleplay.language.lowering.places import from_table
from ruleplay.language.source import Span
from ruleplay.language.types import NONE, Kind, Number, Optional, SetOf, Type, core, width
from ruleplay.machine.instructions import Op, Operand, split_words

VALUES = ("fields", "columns", "rows")
_LONGEST_NUMBERING = 100_000
_MOST_LEAPS = 10_000


def board_of(ctx: Context, span: Span) -> tuple[Board, Kind]:
    """The board and its fields."""
    if ctx.board is None or ctx.fields is None:
        raise error("no-board", span)
    return ctx.board, ctx.fields


def _lines(ctx: Context, axis: int, span: Span) -> list[Words]:
    """The set of fields in each column (axis 0) or row (axis 1)."""
    board, fields = board_of(ctx, span)
    if ("lines", axis) not in ctx.tables:
        masks: dict[int, int] = {}
        for index, field in enumerate(board.fields.values()):
            if field.cell:
                masks[field.cell[axis]] = masks.get(field.cell[axis], 0) | 1 << index
        if not masks:
            raise error("no-board.grid", span)
        count = width(SetOf(fields))
        ctx.tables["lines", axis] = [
            split_words(masks.get(n + 1, 0), count) for n in range(max(masks))
        ]
    lines: list[Words] = ctx.tables["lines", axis]
    return lines


def named_value(ctx: Context, node: syntax.Name) -> Value | None:
    """`fields`, or the numbers of the `columns` or `rows`."""
    if node.text == "fields":
        return everything(board_of(ctx, node.span)[1])
    if node.text in VALUES:
        return everything(Number(1, len(_lines(ctx, int(node.text == "rows"), node.span))))
    return None


def line(ctx: Context, node: syntax.Call, _wanted: Type | None) -> Value:
    """`column(n)` or `row(n)`."""
    lines = _lines(ctx, int(node.name.text == "row"), node.span)
    which = typed(ctx, node.arguments[0], Number(1, len(lines))).word
    return Value(SetOf(ctx.fields), from_table(ctx, lines, ctx.code.op(Op.SUB, which, 1)))


def numbered_field(ctx: Context, node: syntax.Call, _wanted: Type | None) -> Value:
    """`field(n)`."""
    code, (_, fields) = ctx.code, board_of(ctx, node.span)
    numbers = [name for name in fields.members if isinstance(name, int)] or [0]
    low, high = min(numbers), min(max(numbers), min(numbers) + _LONGEST_NUMBERING)
    table = tuple(fields.index.get(name, NONE) for name in range(low, high + 1))
    word, known = number_of(ctx, node.arguments[0])
    inside = in_range(ctx, word, known, low, high)
    ctx.ensure(inside, "out-of-range.field", node.span, word)
    offset = code.op(Op.SUB, word, low) if inside != 0 else 0
    if table == tuple(range(table[0], table[0] + len(table))) and NONE not in table:
        return Value(fields, (code.op(Op.ADD, offset, table[0]),))
    index = code.lookup(table, offset)
    if NONE in table:
        ctx.ensure(code.negate(code.op(Op.EQ, index, NONE)), "out-of-range.field", node.span, word)
    return Value(fields, (0 if index == NONE else index,))


def in_a_row(ctx: Context, node: syntax.Call, _wanted: Type | None) -> Value:
    """Whether a set has so many fields in a line. All lines of one slope are tested at once."""
    code, (board, fields) = ctx.code, board_of(ctx, node.span)
    longest = max(len(_lines(ctx, axis, node.span)) for axis in (0, 1))
    length = constant_number(ctx, node.arguments[0])
    if not 1 <= length <= longest:
        raise error("out-of-range.row", node.arguments[0].span, value=length, high=longest)
    held = typed(ctx, node.arguments[1], SetOf(fields)).words
    at = {field.cell: index for index, field in enumerate(board.fields.values()) if field.cell}
    starts: dict[tuple[int, ...], int] = {}
    for across, up in list(DIRECTIONS.values())[:4]:
        for column, row in at:
            cells = [(column + step * across, row + step * up) for step in range(length)]
            if all(cell in at for cell in cells):
                first, *rest = sorted(at[cell] for cell in cells)
                gaps = tuple(index - first for index in rest)
                starts[gaps] = starts.get(gaps, 0) | 1 << first
    found: Operand = 0
    for gaps, mask in starts.items():
        run = bitsets.combine(code, Op.AND, held, constant_set(fields, mask).words)
        for gap in gaps:
            run = bitsets.combine(code, Op.AND, run, bitsets.shifted_down(code, held, gap))
        found = code.fold(Op.OR, run, found)
    return truth(code.op(Op.LT, 0, found))


def route_of(ctx: Context, node: syntax.Node | None) -> Value:
    """The label that picks the way at a junction, or none."""
    if node is None:
        return Value(Optional(ctx.label_kind or ctx.die_kind), (NONE,))
    value = value_of(ctx, node, ctx.label_kind or ctx.die_kind)
    kind = ctx.label_kind or core(value.type) or ctx.die_kind
    if not isinstance(kind, Kind):
        raise mismatch(kind, "the label of a link", node.span)
    return Value(
        Optional(kind), (ctx.code.snapshot(convert(ctx, value, Optional(kind), node.span).word),)
    )


def _ways(ctx: Context, span: Span) -> tuple[tuple[int, ...], tuple[int, ...], bool]:
    """A table of steps with a row for no label and for each label, forwards and then backwards;
    where each member of the labels' kind has its row; and whether a way can go round."""
    board, fields = board_of(ctx, span)
    if "ways" not in ctx.tables:
        for field in board.fields.values():
            ends = [link.end for link in field.links if link.label is None]
            if len(ends) > 1:
                problem = error(
                    "junction.fork", field.links[-1].span, field=field.name, ends=listing(ends)
                )
                raise problem.also(span, "this follows the links")
        forwards: list[int] = []
        backwards: list[int] = []
        goes_round = False
        for label in (None, *board.labels):
            row = [fields.index.get(field.way_on(label), NONE) for field in board.fields.values()]  # type: ignore[arg-type]
            back = [NONE] * len(row)
            for start in reversed(range(len(row))):
                if row[start] != NONE:
                    back[row[start]] = start
            forwards, backwards = forwards + row, backwards + back
            goes_round = goes_round or _has_cycle(row)
        rows = {label: place * len(fields) for place, label in enumerate(board.labels, 1)}
        members = ctx.label_kind.members if ctx.label_kind else ()
        offsets = tuple(rows.get(str(member), 0) for member in members)
        ctx.tables["ways"] = (tuple(forwards + backwards), offsets, goes_round)
    ways: tuple[tuple[int, ...], tuple[int, ...], bool] = ctx.tables["ways"]
    return ways


def _has_cycle(following: list[int]) -> bool:
    reached_from: dict[int, int] = {}
    for start in range(len(following)):
        at = start
        while at != NONE and at not in reached_from:
            reached_from[at] = start
            at = following[at]
        if at != NONE and reached_from[at] == start:
            return True
    return False


class Walker:
    """Writes the steps of a walk along links. `here` is the field that it has reached."""

    def __init__(self, ctx: Context, start: Operand, route: Value, span: Span) -> None:
        code = ctx.code
        self._ctx, self._span = ctx, span
        self._table, offsets, self.goes_round = _ways(ctx, span)
        self.here = code.variable(start)
        self._row: Operand = 0
        self._fields = len(board_of(ctx, span)[1])
        self._rows_end = len(self._table) // 2
        if offsets:
            absent = code.op(Op.EQ, route.word, NONE)
            self._row = code.lookup((*offsets, 0), code.select(absent, len(offsets), route.word))

    def following(self, dead_end: int) -> Operand:
        """The next field. Jumps to a label if there is none."""
        code = self._ctx.code
        found = code.lookup(self._table, code.op(Op.ADD, self._row, self.here))
        code.jump_if(code.op(Op.LT, found, 0), dead_end)
        return found

    def count(self, node: syntax.Node) -> tuple[Operand, int]:
        """A number of steps, and the most that it can be. Below 0, the walker turns round."""
        code = self._ctx.code
        count, known = number_of(self._ctx, node)
        if known.low < 0:
            self._ctx.tables["backwards"] = True
            back = code.op(Op.LT, count, 0)
            self._row = code.op(Op.ADD, self._row, code.select(back, len(self._table) // 2, 0))
            count = code.select(back, code.op(Op.SUB, 0, count), count)
            self._rows_end = len(self._table)
        return count, max(-known.low, known.high, 0)

    def steps(self, count: Operand, most: int, step: Callable[[Operand], None]) -> None:
        """Calls for a step so many times, telling how many are left."""
        ctx, code = self._ctx, self._ctx.code
        most = most if self.goes_round else min(most, len(self._table))
        left = code.variable(count)
        top, after = code.enter(code.label()), code.label()
        code.jump_unless(left, after)
        code.put(left, code.op(Op.SUB, left, 1))
        counted(ctx, most, self._span, lambda: step(left))
        code.jump(top, after)

    def leap(self, count: Operand, most: int) -> tuple[Operand, Operand] | None:
        """From a table, unless that would be large: where so many steps end, and how many of them
        can be made before the way does."""
        size, fields, tables = self._rows_end, self._fields, self._ctx.tables
        if size * (most + 1) > _MOST_LEAPS or not self._ctx.for_speed:
            return None
        if ("leaps", size, most) not in tables:
            ends, made = [at % fields for at in range(size)], [0] * size
            for at in range(size * most):
                onward = self._table[at % size - at % fields + ends[at]]
                ends.append(ends[at] if onward == NONE else onward)
                made.append(made[at] + (onward != NONE))
            tables["leaps", size, most] = tuple(ends), tuple(made)
        return self._look_up(count, *tables["leaps", size, most])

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


def _walker(ctx: Context, node: syntax.Call) -> tuple[Walker, Kind]:
    _, fields = board_of(ctx, node.span)
    start = typed(ctx, node.arguments[0], fields).word
    route = route_of(ctx, node.arguments[2] if len(node.arguments) > 2 else None)
    return Walker(ctx, start, route, node.span), fields


def ahead(ctx: Context, node: syntax.Call, _wanted: Type | None) -> Value:
    """The field so many steps on, or none if the way ends before."""
    code, (walker, fields) = ctx.code, _walker(ctx, node)
    count, most = walker.count(node.arguments[1])
    if leap := walker.leap(count, most):
        end, possible = leap
        return Value(Optional(fields), (code.select(code.op(Op.EQ, possible, count), end, NONE),))
    result, after = code.variable(NONE), code.label()
    walker.steps(count, most, lambda _left: code.put(walker.here, walker.following(after)))
    code.put(result, walker.here)
    code.enter(after)
    return Value(Optional(fields), (result,))


def between(ctx: Context, node: syntax.Call, _wanted: Type | None) -> Stream:
    """The fields that so many steps pass over, without the first and the last."""
    code, (_, fields) = ctx.code, board_of(ctx, node.span)

    def each(body: Callable[[Value], None]) -> None:
        (walker, _), after = _walker(ctx, node), code.label()

        def step(left: Operand) -> None:
            code.jump_unless(left, after)
            code.put(walker.here, walker.following(after))
            body(Value(fields, (walker.here,)))

        walker.steps(*walker.count(node.arguments[1]), step)
        code.enter(after)

    return Stream(each, len(fields), True)
