"""`shape` lines, which make the kind `Placement`."""

from ruleplay.compiler.check.constants import constant_number
from ruleplay.compiler.check.context import Checker
from ruleplay.compiler.check.placements import may_have_shapes
from ruleplay.compiler.check.symbols import declare_kind, declare_members, give
from ruleplay.diagnostics import limits
from ruleplay.diagnostics.record import RuleplayError, error, unknown, within_limit
from ruleplay.diagnostics.words import Phrase
from ruleplay.machine.instructions import split_words
from ruleplay.model.board import Board
from ruleplay.model.field_names import cell_named, names_in
from ruleplay.model.placements import Cover, Placements, Shape, Shaped, covers_of, is_in_one_piece
from ruleplay.model.types import SetOf, width
from ruleplay.syntax import tree as syntax


def declare_shapes(ctx: Checker) -> None:
    """After the board, and before the attributes that hold placements."""
    nodes, board, fields = ctx.rules.all(syntax.ShapeOf), ctx.board, ctx.fields
    if not nodes:
        return
    if not (board and board.tiling and fields):
        raise error("no-board.grid", nodes[0].name.span)
    shapes: dict[str, Shaped] = {}
    every: set[Cover] = set()
    known = [text for kind in may_have_shapes(ctx) for text in kind.texts]
    for node in nodes:
        name = node.name
        with ctx.findings.gathering():
            if name.text not in known:
                raise unknown("member-with-a-shape", name.text, name.span, known)
            cells = _shape(ctx, node, board)
            mirrored = isinstance(node.form, syntax.Layout) and bool(node.form.mirrored)
            ctx.budget.spend(len(fields) * len(cells) // 10, name.span)
            if not (covers := set(covers_of(cells, mirrored, board))):
                raise error("empty.shape", name.span, name=name.text)
            shapes[name.text] = Shaped(cells, mirrored, covers)
            every |= covers
        within_limit(len(every), limits.MEMBERS, Phrase("size/placements"), name.span)
    if len(shapes) < len(nodes):
        raise RuleplayError()
    kind, span, of = Placements(shapes, board), nodes[0].name.span, SetOf(fields)
    declare_kind(ctx, kind, span)
    declare_members(ctx, kind, [span] * len(kind))
    masks = (sum(1 << field for field in cover) for cover in kind.covers)
    give(ctx, kind, "fields", of, lambda: [split_words(mask, width(of)) for mask in masks])


def _shape(ctx: Checker, node: syntax.ShapeOf, board: Board) -> Shape:
    """Its fields only say how it is formed, so the board need not have them."""
    if isinstance(node.form, syntax.InARow):
        length = constant_number(ctx, node.form.length)
        if not 1 <= length <= limits.SHAPE_FIELDS:
            most = limits.SHAPE_FIELDS
            raise error("out-of-range", node.form.length.span, value=length, low=1, high=most)
        return frozenset((column + 1, 1) for column in range(length))
    cells = set()
    for name, span in names_in(node.form.fields):
        if (cell := cell_named(name)) is None:
            raise error("unknown-name.cell", span, name=name)
        if cell in cells:
            raise error("duplicate", span, what=Phrase("thing/field-in-line", name=name))
        cells.add(cell)
        within_limit(len(cells), limits.SHAPE_FIELDS, Phrase("size/fields-of-a-shape"), span)
    if not is_in_one_piece(frozenset(cells), board):
        raise error("incomplete.shape", node.name.span, name=node.name.text)
    return frozenset(cells)
