"""Statements that change attributes and variables."""

from collections.abc import Callable

from ruleplay.compiler.check.collections import item_of
from ruleplay.compiler.check.context import Checker, checks, read
from ruleplay.compiler.check.convert import convert, mapped, mismatch, one_or_many, typed, value_of
from ruleplay.compiler.check.operators import calculate
from ruleplay.compiler.check.places import load, of_two_owners, place_of, refuse_to_store
from ruleplay.diagnostics.record import error
from ruleplay.diagnostics.spans import Span
from ruleplay.diagnostics.words import Phrase
from ruleplay.model import tree
from ruleplay.model.tree import Expr
from ruleplay.model.types import ListOf, Number, SetOf
from ruleplay.syntax import tree as syntax


def target_of(ctx: Checker, node: syntax.Node) -> Expr:
    """The left side of an assignment: a place, or one item of the list in a place."""
    if isinstance(node, syntax.Index):
        if of_two_owners(ctx, node):
            return place_of(ctx, node)
        return item_of(ctx, load(ctx, place_of(ctx, node.owner)), node)
    return place_of(ctx, node)


@checks(syntax.Assign)
def assign(
    ctx: Checker, node: syntax.Assign, target: Callable[[Checker, syntax.Node], Expr] = target_of
) -> tree.Assign:
    """Several values to as many places."""
    if len(node.places) != len(node.values):
        raise error(
            "argument-count.assign", node.span, places=len(node.places), values=len(node.values)
        )
    places = tuple(target(ctx, place) for place in node.places)
    pairs = zip(places, node.values, strict=True)
    values = tuple(_meant_for(place, typed(ctx, value, place.type)) for place, value in pairs)
    for place in places:
        refuse_to_store(ctx, place, node.span)
    return tree.Assign(node.span, places, values)


def _meant_for(place: Expr, value: Expr) -> Expr:
    """So that a number which does not fit can be told with the declaration."""
    if isinstance(value, tree.Convert) and isinstance(place, tree.Get) and value.to == place.type:
        return value.but(attribute=place.attribute)
    return value


def update(ctx: Checker, place: Expr, span: Span, change: Callable[[Expr], Expr]) -> tree.Assign:
    """Assigns what follows from a place's present value."""
    before = tree.Local("", load(ctx, place).span, place.type)
    value = _meant_for(place, convert(ctx, change(read(before)), place.type))
    refuse_to_store(ctx, place, span)
    return tree.Assign(span, (place,), (value,), before)


@checks(syntax.Adjust)
def _adjust(ctx: Checker, node: syntax.Adjust) -> tree.Assign:
    place, span = target_of(ctx, node.place), node.span
    if isinstance(place.type, SetOf | ListOf):
        raise error("type-mismatch.adjust", span, text=node.place.span.text)
    sign = node.operator[0]
    return update(ctx, place, span, lambda old: calculate(ctx, old, sign, node.amount, span))


@checks(syntax.Add, syntax.Take)
def _add_or_remove(ctx: Checker, node: syntax.Add | syntax.Take) -> tree.Node:
    place, adding, span = place_of(ctx, node.place), isinstance(node, syntax.Add), node.span
    of = place.type
    if isinstance(of, Number):
        raise error("type-mismatch.add", span, text=node.place.span.text)
    if not isinstance(of, SetOf | ListOf):
        raise mismatch(of, Phrase("wanted/set-or-a-list"), node.place.span)
    if isinstance(of, SetOf):
        sign = "+" if adding else "-"
        return update(ctx, place, span, lambda old: calculate(ctx, old, sign, node.item, span))
    things = one_or_many(value_of(ctx, node.item, of))
    items = mapped(things, lambda thing: convert(ctx, thing, of.item or of))
    return tree.ChangeList(span, load(ctx, place), items, adding)
