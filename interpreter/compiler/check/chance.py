"""Rolls and deals."""

from ruleplay.compiler.check.context import Checker, checks, read
from ruleplay.compiler.check.convert import (
    convert,
    mapped,
    mismatch,
    number_of,
    one_or_many,
    typed,
    value_of,
)
from ruleplay.compiler.check.piles import draw
from ruleplay.compiler.check.places import any_place, place_of, refuse_to_store
from ruleplay.diagnostics import limits
from ruleplay.diagnostics.record import error
from ruleplay.diagnostics.words import Phrase
from ruleplay.model import tree
from ruleplay.model.types import ListOf, PileOf, SetOf, bounds, core
from ruleplay.syntax import tree as syntax


@checks(syntax.Roll, syntax.SecretRoll)
def _roll(ctx: Checker, node: syntax.Roll | syntax.SecretRoll) -> tree.Roll:
    ctx.refuse_in_plan(Phrase("unplannable/roll"), node.span)
    dice = []
    for part in node.dice:
        found = one_or_many(value_of(ctx, part, ctx.die_kind))
        if core(found.item) is not ctx.die_kind:
            raise mismatch(found.item, ctx.die_kind, part.span)
        dice.append(mapped(found, lambda die: convert(ctx, die, ctx.die_kind)))
    viewer = typed(ctx, node.player, ctx.players) if isinstance(node, syntax.SecretRoll) else None
    return tree.Roll(node.span, tuple(dice), viewer)


@checks(syntax.Deal)
def _deal(ctx: Checker, node: syntax.Deal) -> tree.Node:
    ctx.refuse_in_plan(Phrase("unplannable/deal"), node.span)
    if isinstance(any_place(ctx, node.stock).type, PileOf):
        return draw(ctx, node)
    stock, place = place_of(ctx, node.stock), place_of(ctx, node.place)
    of = stock.type
    if not isinstance(of, SetOf | ListOf) or of.item is None:
        raise mismatch(of, Phrase("wanted/set-or-a-list"), stock.span)
    secret = isinstance(place, tree.Get) and place.attribute.secret
    if secret and isinstance(stock, tree.Get) and not stock.attribute.secret:
        problem = error("leak.deal", stock.span, name=stock.attribute.name)
        raise problem.also(stock.attribute.head, Phrase("label/it-is-declared-here"))
    if bounds(of.item).high - bounds(of.item).low > limits.MEMBERS:
        raise error("limit.deal", stock.span, limit=limits.MEMBERS)
    count = number_of(ctx, node.count) if node.count else None
    dealt, to = tree.Local("", place.span, of.item), place.type
    value = convert(ctx, read(dealt), (to.item or to) if isinstance(to, SetOf | ListOf) else to)
    refuse_to_store(ctx, place, place.span)
    return tree.Deal(node.span, count, stock, place, dealt, value)
