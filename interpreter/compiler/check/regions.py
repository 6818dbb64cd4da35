"""Connected regions of the board, and distances on it."""

from ruleplay.compiler.check.collections import as_set
from ruleplay.compiler.check.context import Checker
from ruleplay.compiler.check.convert import convert, is_collection, value_of
from ruleplay.compiler.check.geometry import board_of, route_of, walk_from
from ruleplay.diagnostics.spans import Span
from ruleplay.model import regions
from ruleplay.model.tree import Expr, Items
from ruleplay.model.types import Number, Optional, SetOf, Type
from ruleplay.syntax import tree as syntax


def graph_of(ctx: Checker, span: Span) -> regions.Graph:
    """From each field to its neighbours."""
    board, fields = board_of(ctx, span)
    ends = (map(fields.index.__getitem__, board.neighbours(f)) for f in board.fields.values())
    return ctx.once(regions.Graph, lambda: regions.Graph(ends))


def _one_or_several(ctx: Checker, node: syntax.Node) -> Expr:
    """A field, or a set of fields."""
    _, fields = board_of(ctx, node.span)
    value = value_of(ctx, node, SetOf(fields))
    return convert(ctx, value, SetOf(fields) if is_collection(value) else fields)


def _several(ctx: Checker, node: syntax.Node) -> Expr:
    return as_set(ctx, _one_or_several(ctx, node), None)


def connected(ctx: Checker, node: syntax.Call, _wanted: Type | None) -> Expr:
    """The region of a set in which a field lies, or the regions of several."""
    graph = graph_of(ctx, node.span).both_ways
    start, within = (_several(ctx, argument) for argument in node.arguments)
    return regions.Connected(node.span, within.type, graph, start, within)


def regions_of(ctx: Checker, node: syntax.Call, _wanted: Type | None) -> Items:
    """All regions of a set, in the order of their first fields."""
    graph, within = graph_of(ctx, node.span).both_ways, _several(ctx, node.arguments[0])
    return regions.Regions(node.span, within.type, len(graph.ends), False, graph, within)


def distance(ctx: Checker, node: syntax.Call, _wanted: Type | None) -> Expr:
    """The steps from one field to another, or none if no way leads there."""
    _, fields = board_of(ctx, span := node.span)
    start, end = (_one_or_several(ctx, argument) for argument in node.arguments[:2])
    steps = Optional(Number(0, len(fields) - 1))
    if not node.arguments[2:]:
        return regions.Distance(span, steps, graph_of(ctx, span), start, end)
    walk = walk_from(ctx, convert(ctx, start, fields), route_of(ctx, node.arguments[2], span), span)
    return regions.DistanceAlong(span, steps, walk, as_set(ctx, end, None))
