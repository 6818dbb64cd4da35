"""Questions about the board: ways, rows, columns and lines."""

from ruleplay.compiler.check.collections import everything
from ruleplay.compiler.check.constants import constant_number
from ruleplay.compiler.check.context import Checker
from ruleplay.compiler.check.convert import convert, mismatch, number_of, typed, value_of
from ruleplay.compiler.check.operators import arithmetic, number
from ruleplay.diagnostics.record import error
from ruleplay.diagnostics.spans import Span
from ruleplay.diagnostics.words import Phrase
from ruleplay.machine.instructions import Op, split_words
from ruleplay.model import tree
from ruleplay.model.attributes import Words
from ruleplay.model.board import Board
from ruleplay.model.tree import Expr
from ruleplay.model.types import NONE, TRUTH, Kind, Number, Optional, SetOf, Type, core, width
from ruleplay.model.ways import Ways
from ruleplay.syntax import tree as syntax

VALUES = ("fields", "columns", "rows")
_LONGEST_NUMBERING = 100_000


def board_of(ctx: Checker, span: Span) -> tuple[Board, Kind]:
    """The board and its fields."""
    if ctx.board is None or ctx.fields is None:
        raise error("no-board", span)
    return ctx.board, ctx.fields


def _lines(ctx: Checker, axis: int, span: Span) -> list[Words]:
    """The set of fields in each column (axis 0) or row (axis 1)."""
    board, fields = board_of(ctx, span)

    def gather() -> list[Words]:
        masks: dict[int, int] = {}
        for index, field in enumerate(board.fields.values()):
            if field.cell:
                masks[field.cell[axis]] = masks.get(field.cell[axis], 0) | 1 << index
        if not masks:
            raise error("no-board.grid", span)
        return [split_words(masks.get(n + 1, 0), width(SetOf(fields))) for n in range(max(masks))]

    return ctx.once((_lines, axis), gather)


def named_value(ctx: Checker, node: syntax.Name) -> Expr | None:
    """`fields`, or the numbers of the `columns` or `rows`."""
    span = node.span
    if node.text == "fields":
        return everything(board_of(ctx, span)[1], span)
    if node.text in VALUES:
        return everything(Number(1, len(_lines(ctx, int(node.text == "rows"), span))), span)
    return None


def line(ctx: Checker, node: syntax.Call, _wanted: Type | None) -> Expr:
    """`column(n)` or `row(n)`."""
    lines, span = _lines(ctx, int(node.name.text == "row"), node.span), node.span
    which = typed(ctx, node.arguments[0], Number(1, len(lines)))
    index = arithmetic(ctx, span, Op.SUB, which, number(1, span))
    return ctx.fold(tree.Table(span, SetOf(ctx.fields), lines, index))


def numbered_field(ctx: Checker, node: syntax.Call, _wanted: Type | None) -> Expr:
    """`field(n)`."""
    _, fields = board_of(ctx, node.span)

    def numbering() -> tuple[int, Words]:
        numbers = [name for name in fields.members if isinstance(name, int)] or [0]
        low, high = min(numbers), min(max(numbers), min(numbers) + _LONGEST_NUMBERING)
        return low, tuple(fields.index.get(name, NONE) for name in range(low, high + 1))

    which = number_of(ctx, node.arguments[0])
    field = tree.NumberedField(node.span, fields, which, *ctx.once(numbered_field, numbering))
    return ctx.fold(field, which)


def in_a_row(ctx: Checker, node: syntax.Call, _wanted: Type | None) -> Expr:
    """Whether a set has so many fields in a line."""
    board, fields = board_of(ctx, node.span)
    longest = max(len(_lines(ctx, axis, node.span)) for axis in (0, 1))
    length = constant_number(ctx, node.arguments[0])
    if not 1 <= length <= longest:
        raise error("out-of-range.row", node.arguments[0].span, value=length, high=longest)
    held = typed(ctx, node.arguments[1], SetOf(fields))
    at = {field.cell: index for index, field in enumerate(board.fields.values()) if field.cell}
    starts: dict[Words, int] = {}
    for across, up in list(board.directions.values())[: len(board.directions) // 2]:
        for column, row in at:
            cells = [(column + step * across, row + step * up) for step in range(length)]
            if all(cell in at for cell in cells):
                first, *rest = sorted(at[cell] for cell in cells)
                gaps = tuple(index - first for index in rest)
                starts[gaps] = starts.get(gaps, 0) | 1 << first
    return ctx.fold(tree.InARow(node.span, TRUTH, held, starts), held)


def route_of(ctx: Checker, node: syntax.Node | None, span: Span) -> Expr:
    """The label that picks the way at a junction, or none."""
    if node is None:
        return tree.Literal(span, Optional(ctx.label_kind or ctx.die_kind), (NONE,))
    return label_in(ctx, value_of(ctx, node, ctx.label_kind or ctx.die_kind))


def label_in(ctx: Checker, value: Expr) -> Expr:
    """A value that must be a label, or none."""
    kind = ctx.label_kind or core(value.type) or ctx.die_kind
    if not isinstance(kind, Kind):
        raise mismatch(kind, Phrase("wanted/label-of-a-link"), value.span)
    return convert(ctx, value, Optional(kind))


def walk_from(ctx: Checker, start: Expr, route: Expr, span: Span) -> tree.Walk:
    """On a board where no way forks without a label."""
    board, fields = board_of(ctx, span)

    def ways() -> Ways:
        for field in board.fields.values():
            ends = [link.end for link in field.links if link.label is None]
            if len(ends) > 1:
                problem = error("junction.fork", field.links[-1].span, field=field.name, ends=ends)
                raise problem.also(span, Phrase("label/this-follows-the-links"))
        return Ways(board, fields, ctx.label_kind)

    return tree.Walk(span, ctx.once(Ways, ways), start, route)
