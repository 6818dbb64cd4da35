"""Builds the board in use: its fields, their links, and what they have by nature."""

from collections.abc import Callable, Iterable, Iterator

from ruleplay.compiler.check import tile_board
from ruleplay.compiler.check.constants import constant_number
from ruleplay.compiler.check.context import Checker
from ruleplay.compiler.check.symbols import declare_kind, declare_members, give
from ruleplay.diagnostics.record import RuleplayError, error, unknown
from ruleplay.diagnostics.spans import Span
from ruleplay.machine.instructions import split_words
from ruleplay.model import tree
from ruleplay.model.attributes import Words
from ruleplay.model.board import Board, Field, FieldName
from ruleplay.model.field_names import names_in
from ruleplay.model.types import NONE, Kind, Number, Optional, SetOf, width
from ruleplay.syntax import tree as syntax

_FIELDS_A_STEP = 2
_MAKING_FIELDS = (syntax.Run, syntax.Grid, syntax.Hexagons, syntax.Sides, syntax.Triangles)


def board_lines(ctx: Checker) -> Iterator[tuple[syntax.Node, bool]]:
    """Each line of the board in use, and whether it belongs to a `change board`."""
    declared = ctx.rules.board
    if declared:
        yield from ((line, False) for line in declared.body)
        for change in ctx.rules.board_changes.get(declared.name.text, ()):
            yield from ((line, True) for line in change.body)


def _count_work(ctx: Checker, line: syntax.Node, fields: int) -> None:
    """A short line can name thousands of fields."""
    each = 1 + (fields // 10 if isinstance(line, syntax.RemoveFields) else 0)
    if isinstance(line, syntax.Placement) and not line.in_order:
        each = len(line.items)
    for entry in getattr(line, "fields", ()):
        ctx.budget.spend(each * sum(1 for _ in names_in([entry])) // _FIELDS_A_STEP, entry.span)


def declare_board(ctx: Checker) -> None:
    """The fields and links."""
    declared = ctx.rules.board
    if declared is None:
        return
    board = Board(lambda node: constant_number(ctx, node), ctx.rules.refuse_rivals)
    lines = [line for line, _ in board_lines(ctx)]
    if tiled := next((line for line in lines if isinstance(line, syntax.Tiles)), None):
        tile_board.make_places(ctx, board, tiled, lines)
    for line, changing in board_lines(ctx):
        known = len(ctx.findings.found)
        with ctx.findings.gathering():
            _count_work(ctx, line, len(board.fields))
            board.apply(line, changing)
        if len(ctx.findings.found) > known and isinstance(line, _MAKING_FIELDS):
            raise RuleplayError()
    if not board.fields:
        raise error("empty.board", declared.name.span)
    ctx.board, ctx.fields = board, Kind("Field", list(board.fields))
    declare_kind(ctx, ctx.fields, declared.name.span)
    declare_members(ctx, ctx.fields, [field.span for field in board.fields.values()])
    _natural_attributes(ctx, board, ctx.fields)
    if any(field.cell for field in board.fields.values()):
        ctx.label_kind = Kind("Direction", list(board.directions))
        ctx.types.setdefault("Direction", lambda: ctx.label_kind or Number())
        for index, name in enumerate(board.directions):
            ctx.symbols.setdefault(
                name, [(tree.Literal(declared.span, ctx.label_kind, (index,)), declared.name.span)]
            )
    if board.tiles:
        tile_board.declare_directions(ctx, board, board.tiles)
    for label, span in board.labels.items():
        with ctx.findings.gathering():
            _label(ctx, label, span)


def _label(ctx: Checker, label: str, span: Span) -> None:
    if ctx.label_kind and label in ctx.label_kind.index:
        return
    kinds = [kind for kind in ctx.kinds if kind not in (ctx.fields, ctx.players)]
    fitting = [kind for kind in kinds if label in kind.index]
    if ctx.label_kind or not fitting:
        known = (
            ctx.label_kind.texts if ctx.label_kind else [text for k in kinds for text in k.texts]
        )
        raise unknown("label", label, span, known)
    ctx.label_kind = fitting[0]


def _natural_attributes(ctx: Checker, board: Board, fields: Kind) -> None:
    def numbers(name: str, of: Callable[[Field], int | None]) -> None:
        found = [of(field) for field in board.fields.values()]
        known = [number for number in found if number is not None]
        if known:
            sort = Number(min(known), max(known))
            rows: list[Words] = [(NONE if number is None else number,) for number in found]
            give(ctx, fields, name, Optional(sort) if None in found else sort, lambda: rows)

    def sets(groups: Iterable[Iterable[FieldName]]) -> list[Words]:
        masks = (sum({1 << fields.index[name] for name in group}) for group in groups)
        return [split_words(mask, width(SetOf(fields))) for mask in masks]

    numbers("number", lambda field: field.name if isinstance(field.name, int) else None)
    numbers("column", lambda field: field.cell[0] if field.cell else None)
    numbers("row", lambda field: field.cell[1] if field.cell else None)
    give(
        ctx,
        fields,
        "neighbours",
        SetOf(fields),
        lambda: sets(map(board.neighbours, board.fields.values())),
    )
    give(ctx, fields, "touching", SetOf(fields), lambda: sets(board.touching().values()))
    if board.sides:
        sides = Kind("Side", [side.name for side in board.sides])
        declare_kind(ctx, sides, board.sides[0].span)
        declare_members(ctx, sides, [side.span for side in board.sides])
        give(ctx, sides, "fields", SetOf(fields), lambda: sets(s.fields for s in board.sides))
