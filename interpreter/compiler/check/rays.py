"""Steps and lines in a direction: `ahead`, `ray`, `beyond` and `between`."""

from collections.abc import Callable

from ruleplay.compiler.check.context import Checker, read
from ruleplay.compiler.check.convert import (
    collect,
    convert,
    is_collection,
    members,
    mismatch,
    number_of,
    typed,
    value_of,
)
from ruleplay.compiler.check.geometry import board_of, label_in, route_of, walk_from
from ruleplay.diagnostics.record import error
from ruleplay.diagnostics.words import Phrase
from ruleplay.model import ray_nodes as rays
from ruleplay.model import tree
from ruleplay.model.tree import Expr, Items
from ruleplay.model.types import Kind, Number, Optional, SetOf, Type, core
from ruleplay.syntax import tree as syntax


def _in_each_direction(
    ctx: Checker, node: syntax.Call, place: int, look: Callable[[tree.Walk], Expr | Items]
) -> Expr | Items:
    """The direction is the argument at that place. Several give the set of all that is found."""
    span, (_, fields) = node.span, board_of(ctx, node.span)
    start = typed(ctx, node.arguments[0], fields)
    if not node.arguments[place:]:
        return look(walk_from(ctx, start, route_of(ctx, None, span), span))
    given = value_of(ctx, node.arguments[place], ctx.label_kind or ctx.die_kind)
    sort = core(given.type)
    if is_collection(given) or node.name.text != "ahead":
        labels = ctx.label_kind or (sort if isinstance(sort, Kind) and sort is not fields else None)
        if sort and sort is not labels:
            raise mismatch(given.type, labels or Phrase("wanted/label-of-a-link"), given.span)
    if not is_collection(given):
        return look(walk_from(ctx, start, label_in(ctx, given), span))
    of, directions = SetOf(fields), members(given)
    way = tree.Local("", given.span, directions.item)
    found = look(walk_from(ctx, start, label_in(ctx, read(way)), span))
    some = collect(ctx, found, of) if isinstance(found, Items) else rays.Perhaps(span, of, found)
    each = tree.Comprehension(span, of, directions.most, False, directions, way, None, some)
    return collect(ctx, each, of)


def ahead(ctx: Checker, node: syntax.Call, _wanted: Type | None) -> Expr | Items:
    """The field so many steps on, or none if the way ends before."""

    def look(walk: tree.Walk) -> Expr:
        return tree.Ahead(node.span, Optional(ctx.fields), walk, number_of(ctx, node.arguments[1]))

    return _in_each_direction(ctx, node, 2, look)


def ray(ctx: Checker, node: syntax.Call, _wanted: Type | None) -> Expr | Items:
    """The fields in a direction, perhaps only for as long as they are in a set."""
    _, fields = board_of(ctx, node.span)

    def look(walk: tree.Walk) -> Items:
        over = typed(ctx, node.arguments[2], SetOf(fields)) if node.arguments[2:] else None
        return rays.Ray(node.span, fields, max(1, walk.ways.longest), True, walk, over)

    return _in_each_direction(ctx, node, 1, look)


def beyond(ctx: Checker, node: syntax.Call, _wanted: Type | None) -> Expr | Items:
    """The field that stops such a ray, or none if the edge does."""
    _, fields = board_of(ctx, node.span)

    def look(walk: tree.Walk) -> Expr:
        over = typed(ctx, node.arguments[2], SetOf(fields))
        return rays.Beyond(node.span, Optional(fields), walk, over)

    return _in_each_direction(ctx, node, 1, look)


def between(ctx: Checker, node: syntax.Call, _wanted: Type | None) -> Items:
    """The fields that so many steps pass over, or that lie on the line to another field."""
    span, (_, fields) = node.span, board_of(ctx, node.span)
    start = typed(ctx, node.arguments[0], fields)
    label = node.arguments[2] if node.arguments[2:] else None
    walk = walk_from(ctx, start, route_of(ctx, label, span), span)
    end = value_of(ctx, node.arguments[1], Number())
    if core(end.type) is not fields:
        return tree.Between(span, fields, len(fields), True, walk, convert(ctx, end, Number()))
    if label:
        raise error("argument-count.line", label.span)
    most = max(1, walk.ways.longest)
    return rays.Line(span, fields, most, True, walk.ways, start, convert(ctx, end, fields))
