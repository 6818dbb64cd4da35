"""Rolls and deals."""

from ruleplay.compiler.lower import bitsets
from ruleplay.compiler.lower.assignments import without_item
from ruleplay.compiler.lower.collections import append, each_member
from ruleplay.compiler.lower.context import Emitter, Operands, emits
from ruleplay.compiler.lower.places import Place, load, place_of, store
from ruleplay.machine.instructions import Op, Operand, split_words
from ruleplay.model import tree
from ruleplay.model.compiled import NoteKind
from ruleplay.model.inputs import Domain, Site, SiteKind
from ruleplay.model.types import ListOf, SetOf, bounds, words_for


@emits(tree.Roll)
def _roll(ctx: Emitter, node: tree.Roll) -> None:
    def roll(die: Operands) -> None:
        which = ctx.code.snapshot(die[0])
        for index in [which] if isinstance(which, int) else range(len(ctx.layout.dice)):
            with ctx.code.when(ctx.code.op(Op.EQ, which, index)):
                _roll_one(ctx, index, node)

    for dice in node.dice:
        ctx.emit(dice, roll)


def _roll_one(ctx: Emitter, index: int, node: tree.Roll) -> None:
    (name, sort, faces, *_), slot = ctx.layout.dice[index]
    low, high = bounds(sort)
    into = ctx.layout.hidden_rolls.get(node)
    secret = bool(node.viewer) or node in ctx.layout.hidden_rolls
    viewer = into.owner if into else node.viewer
    subject = ctx.word(viewer) if viewer else -secret
    site = Site(SiteKind.ROLL, name, node.span, ctx.scene.sentence, (Domain(name, sort),), secret)
    number = ctx.site(site._replace(seen_like=into.attribute if into else None))
    if len(set(faces)) == len(faces):
        mask = split_words(sum(1 << face - low for face in faces), words_for(high - low + 1))
        outcome = ctx.code.stop(Op.CHANCE, number, subject, *mask)
    else:
        outcome = ctx.code.stop(
            Op.WEIGHTED, number, subject, *map(faces.count, range(low, high + 1))
        )
    ctx.code.put(slot, ctx.code.op(Op.ADD, outcome, low))


@emits(tree.Deal)
def _deal(ctx: Emitter, node: tree.Deal) -> None:
    stock, target = place_of(ctx, node.stock), place_of(ctx, node.place)

    def deal_one() -> None:
        ctx.locals[node.dealt] = (_take(ctx, node, stock, target.owner),)
        of, words = node.place.type, ctx.value(node.value)
        if isinstance(of, SetOf | ListOf):
            held = ctx.code.copy(load(ctx, target))
            if isinstance(of, SetOf):
                bitsets.include(ctx.code, held, words[0])
            else:
                append(ctx, held, words[0], node.place.span)
            words = held
        store(ctx, target, words, node.place.span, NoteKind.DEALT)

    def deal_counted(count: tree.Expr) -> None:
        with ctx.counting(tree.range_of(count).high, node.span):
            deal_one()

    if count := node.count:
        bitsets.count_up(ctx.code, 1, ctx.word(count), lambda _round: deal_counted(count))
    else:
        deal_one()


def _take(ctx: Emitter, node: tree.Deal, stock: Place, owner: Operand) -> Operand:
    """One thing out of the stock, at random."""
    code, span, of = ctx.code, node.span, node.stock.type
    assert isinstance(of, SetOf | ListOf) and of.item
    attribute = node.place.attribute if isinstance(node.place, tree.Get) else None
    name, secret = (
        (attribute.name, attribute.secret) if attribute else (node.place.span.text, False)
    )
    parts, (low, high) = (Domain(name, of.item),), bounds(of.item)
    site = ctx.site(
        Site(SiteKind.DEAL, name, span, ctx.scene.sentence, parts, secret, None, attribute)
    )
    held = load(ctx, stock)
    filled = bitsets.occupied(code, held) if isinstance(of, SetOf) else held[0]
    ctx.ensure(filled, "nothing-to-deal", span, text=node.stock.span.text)
    if isinstance(of, SetOf):
        choices = bitsets.shifted_down(code, held, low) if low else held
        dealt = code.op(Op.ADD, code.stop(Op.CHANCE, site, owner, *choices), low)
        left = load(ctx, stock)
        store(ctx, stock, bitsets.without(code, left, bitsets.single(code, len(left), dealt)), span)
        return dealt
    weights = code.copy([0] * (high - low + 1))

    def weigh(thing: Operands) -> None:
        at = code.op(Op.SUB, thing[0], low)
        code.store(weights, at, code.op(Op.ADD, code.load(weights, at), 1))

    each_member(ctx, tree.Members(span, of.item, of.capacity, False, node.stock), held, weigh)
    dealt = code.op(Op.ADD, code.stop(Op.WEIGHTED, site, owner, *weights), low)
    store(ctx, stock, without_item(ctx, load(ctx, stock), dealt), span)
    return dealt
