"""Laying tiles, and questions about what has been laid."""

from collections.abc import Callable

from ruleplay.compiler.check.collections import as_set
from ruleplay.compiler.check.context import Checker, checks, read
from ruleplay.compiler.check.convert import convert, typed, value_of
from ruleplay.compiler.check.places import owned
from ruleplay.diagnostics.record import RuleplayError, error
from ruleplay.diagnostics.spans import Span
from ruleplay.diagnostics.suggestions import help_for
from ruleplay.model import card_nodes as cards
from ruleplay.model import tile_nodes as tiles
from ruleplay.model import tree
from ruleplay.model.tile_board import FACING, LAID_TILES, TILE, TileBoard
from ruleplay.model.tree import Expr
from ruleplay.model.types import TRUTH, Kind, Number, SetOf, Type, describe
from ruleplay.syntax import tree as syntax


def _board(ctx: Checker, span: Span) -> TileBoard:
    if ctx.board is None or ctx.board.tiles is None:
        raise error("no-board.tiles", span)
    return ctx.board.tiles


def _fields(ctx: Checker) -> Kind:
    assert ctx.fields
    return ctx.fields


def _land(ctx: Checker, span: Span) -> tiles.Land:
    board = _board(ctx, span)
    ctx.refuse_if_static(span)
    if not ctx.brought.keys() >= {TILE, FACING, LAID_TILES}:
        raise RuleplayError()  # The game has an attribute of that name, which is reported already.
    return tiles.Land(span, board, *(owned(ctx.brought[n], None, span) for n in (TILE, FACING)))


def free_places(ctx: Checker, span: Span) -> Expr:
    """Those without a tile beside one with a tile."""
    return tiles.FreePlaces(span, SetOf(ctx.fields), _land(ctx, span))


def turnings(ctx: Checker, node: syntax.Call, _wanted: Type | None) -> Expr:
    """The ways that a tile can face, without those that look like an earlier one."""
    board = _board(ctx, node.span)

    def rows() -> list[tuple[int, ...]]:
        return [(sum(1 << way for way in board.turnings(tile)),) for tile in range(len(board.kind))]

    tile = typed(ctx, node.arguments[0], board.kind)
    return ctx.fold(tree.Table(node.span, SetOf(board.directions), ctx.once(turnings, rows), tile))


def is_turnings(ctx: Checker, node: syntax.Node) -> bool:
    """Whether it is a use of that built-in."""
    name = node.name.text if isinstance(node, syntax.Call) else ""
    return name == "turnings" and name not in ctx.callables


def fits(ctx: Checker, node: syntax.Call, _wanted: Type | None) -> Expr:
    """Whether a place is empty, and a turned tile would match all tiles beside it."""
    land = _land(ctx, node.span)
    kinds = (land.board.kind, _fields(ctx), land.board.directions)
    arguments = (typed(ctx, one, kind) for one, kind in zip(node.arguments, kinds, strict=True))
    return tiles.Fits(node.span, TRUTH, land, *arguments)


def region_at(ctx: Checker, node: syntax.Call, _wanted: Type | None) -> Expr:
    """The region of one edge."""
    land = _land(ctx, node.span)
    place = typed(ctx, node.arguments[0], _fields(ctx))
    side = typed(ctx, node.arguments[1], land.board.directions)
    return tiles.RegionAt(node.span, land.board.regions, land, place, side)


def regions_at(ctx: Checker, node: syntax.Call, _wanted: Type | None) -> Expr:
    """The regions on a place, or on several."""
    land, wanted = _land(ctx, node.span), SetOf(ctx.fields)
    places = convert(ctx, as_set(ctx, value_of(ctx, node.arguments[0], wanted), wanted), wanted)
    return tiles.RegionsAt(node.span, SetOf(land.board.regions), land, places)


def is_region(ctx: Checker, kind: Kind) -> bool:
    """Whether a kind is that of the board's regions."""
    return bool(ctx.board and ctx.board.tiles and kind is ctx.board.tiles.regions)


def region_member(ctx: Checker, region: Expr, node: syntax.Member) -> Expr:
    """What follows the dot."""
    land, name = _land(ctx, node.span), node.name.text
    terrain = land.board.terrain
    members: dict[str, tuple[Callable[..., Expr], Type]] = {
        terrain.name.lower(): (tiles.RegionTerrain, terrain),
        "fields": (tiles.RegionFields, SetOf(ctx.fields)),
        "closed": (tiles.RegionClosed, TRUTH),
    }
    if name not in members:
        owner, hint = describe(region.type), help_for("", name, list(members))
        raise error("unknown-name.attribute", node.name.span, owner=owner, name=name, hint=hint)
    made, of = members[name]
    return made(node.span, of, land, region)


@checks(syntax.Lay)
def _lay(ctx: Checker, node: syntax.Lay) -> tiles.Lay:
    span, land = node.span, _land(ctx, node.span)
    if node.end != "on":
        raise error("misplaced.under-a-place", span)
    values = typed(ctx, node.place, _fields(ctx)), typed(ctx, node.facing, land.board.directions)
    place, facing = (tree.Let(v.span, tree.Local("", v.span, v.type), v) for v in values)
    # A message about the move quotes its target, so that is all that follows `on`.
    _, _, _, *end = node.facing.span
    laid = syntax.Name(Span(*node.place.span[:3], *end), LAID_TILES)
    put: cards.Put = ctx.check(syntax.Put(span, node.tile, node.source, node.end, laid, None))
    if put.cards is None or not (isinstance(put.cards, cards.CardAt) or put.cards.most == 1):
        raise error("type-mismatch.one-tile", node.tile.span, text=node.tile.span.text)
    top = cards.CardAt(span, land.board.kind, put.target, tree.Literal(span, Number(1, 1), (1,)))
    places = tuple(one.but(owner=read(place.local)) for one in (land.tile, land.facing))
    noting = tree.Assign(span, places, (convert(ctx, top, land.tile.type), read(facing.local)))
    return tiles.Lay(span, land, place, facing, put, noting)
