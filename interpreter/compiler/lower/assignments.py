"""Statements that change attributes and variables."""

from ruleplay.compiler.lower.collections import append
from ruleplay.compiler.lower.context import Emitter, Operands, emits
from ruleplay.compiler.lower.places import load, place_of, store
from ruleplay.machine.instructions import Op, Operand
from ruleplay.model import tree


@emits(tree.Assign)
def _assign(ctx: Emitter, node: tree.Assign) -> None:
    places = [place_of(ctx, place) for place in node.places]
    if node.before:
        ctx.locals[node.before] = load(ctx, places[0])
    results = []
    for value in node.values:
        words = ctx.value(value)
        results.append(tuple(map(ctx.code.snapshot, words)) if len(places) > 1 else words)
    for place, words in zip(places, results, strict=True):
        store(ctx, place, words, node.span)


@emits(tree.ChangeList)
def _change_list(ctx: Emitter, node: tree.ChangeList) -> None:
    place = place_of(ctx, node.place)
    slots = ctx.code.copy(load(ctx, place))

    def change(item: Operands) -> None:
        if node.adding:
            append(ctx, slots, item[0], node.span)
        else:
            ctx.code.put_all(slots, without_item(ctx, slots, item[0]))

    ctx.emit(node.items, change)
    store(ctx, place, slots, node.span)


def without_item(ctx: Emitter, words: Operands, unwanted: Operand) -> Operands:
    """A list without the first item of that value, if it has one."""
    code = ctx.code
    length, *items = words
    found: Operand = 0
    kept = []
    for place, (item, following) in enumerate(zip(items, [*items[1:], 0], strict=True)):
        hit = code.op(Op.AND, code.op(Op.LT, place, length), code.op(Op.EQ, item, unwanted))
        found = code.op(Op.OR, found, hit)
        kept.append(code.select(found, following, item))
    return (code.op(Op.SUB, length, found), *kept)
