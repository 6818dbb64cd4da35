"""`shape` lines, which make the kind `Placement`, and the placements of a shape."""

from ruleplay.compiler.check.constants import constant_number
from ruleplay.compiler.check.context import Checker
from ruleplay.compiler.check.convert import plain, value_of
from ruleplay.compiler.check.declarations import declare_kind, declare_members, give
from ruleplay.diagnostics import limits
from ruleplay.diagnostics.record import RuleplayError, error, unknown, within_limit
from ruleplay.diagnostics.words import Phrase
from ruleplay.machine.instructions import split_words
from ruleplay.model import tree
from ruleplay.model.attributes import Words
from ruleplay.model.board import Board, cell_named, names_in
from ruleplay.model.placements import Cover, Placements, Shape, covers_of, is_in_one_piece
from ruleplay.model.types import Kind, SetOf, Type, width
from ruleplay.syntax import tree as syntax


def declare_shapes(ctx: Checker) -> None:
    """After the board, and before the attributes that hold placements."""
    nodes, board, fields = ctx.rules.all(syntax.ShapeOf), ctx.board, ctx.fields
    if not nodes:
        return
    if not (board and board.tiling and fields):
        raise error("no-board.grid", nodes[0].name.span)
    shapes: dict[str, tuple[Shape, bool]] = {}
    fitting, every = ctx.once(declare_shapes, dict[str, set[Cover]]), set[Cover]()
    for node in nodes:
        with ctx.findings.gathering():
            name = node.name
            if not any(name.text in kind.index for kind in _kinds(ctx)):
                known = [text for kind in _kinds(ctx) for text in kind.texts]
                raise unknown("member-with-a-shape", name.text, name.span, known)
            mirrored = isinstance(node.form, syntax.Layout) and bool(node.form.mirrored)
            shape = shapes[name.text] = _shape(ctx, node, board), mirrored
            ctx.budget.spend(len(fields) * len(shape[0]) // 10, name.span)
            if not (covers := set(covers_of(*shape, board))):
                raise error("empty.shape", name.span, name=name.text)
            fitting[name.text] = covers
            every |= covers
        within_limit(len(every), limits.MEMBERS, Phrase("size/placements"), node.name.span)
    if len(fitting) < len(nodes):
        raise RuleplayError()
    kind, span = Placements(every, board), nodes[0].name.span
    kind.shapes = shapes
    declare_kind(ctx, kind, span)
    declare_members(ctx, kind, [span] * len(kind))
    give(ctx, kind, "fields", SetOf(fields), lambda: [_set(fields, one) for one in kind.covers])


def _kinds(ctx: Checker) -> list[Kind]:
    """Those whose members can have a shape."""
    return [kind for kind in ctx.kinds if ("kind", kind.name) in ctx.rules.declarations]


def _set(kind: Kind, members: Cover) -> Words:
    return split_words(sum(1 << member for member in members), width(SetOf(kind)))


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


def placements(ctx: Checker, node: syntax.Call, _wanted: Type | None) -> tree.Expr:
    """`placements(ship)`. A member without a shape has none."""
    fitting = ctx.once(declare_shapes, dict[str, set[Cover]])
    shaped = [kind for kind in _kinds(ctx) if not fitting.keys().isdisjoint(kind.texts)]
    thing, kind = plain(ctx, value_of(ctx, node.arguments[0], next(iter(shaped), None)))
    if not (isinstance(kind, Kind) and kind in shaped):
        raise error("type-mismatch.no-shape", thing.span, text=thing.span.text)
    every = next(one for one in ctx.kinds if isinstance(one, Placements))

    def rows() -> list[Words]:
        index = {cover: at for at, cover in enumerate(every.covers)}
        return [_set(every, tuple(map(index.__getitem__, fitting.get(t, ())))) for t in kind.texts]

    return ctx.fold(tree.Table(node.span, SetOf(every), ctx.once((placements, kind), rows), thing))
