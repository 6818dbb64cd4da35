"""Rolls, deals and the showing of secrets."""

from ruleplay.language import limits, syntax
from ruleplay.language.compiled import Domain, Site
from ruleplay.language.diagnostics import error
from ruleplay.language.lowering import bitsets
from ruleplay.language.lowering.changes import put_into, without_item
from ruleplay.language.lowering.collection_values import is_collection
from ruleplay.language.lowering.context import Context, Owned, Value, statement
from ruleplay.language.lowering.convert import (
    convert,
    counted,
    mismatch,
    number_of,
    stream,
    value_of,
)
from ruleplay.language.lowering.places import load, place_of, refuse_in_plan, store, type_of
from ruleplay.language.source import Span
from ruleplay.language.types import ListOf, SetOf, bounds, words_for
from ruleplay.machine.instructions import Op, Operand, split_words


def new_site(ctx: Context, site: Site) -> int:
    """Registers a place where the game waits."""
    ctx.sites.append(site)
    return len(ctx.sites) - 1


@statement(syntax.Roll)
def _roll(ctx: Context, node: syntax.Roll) -> None:
    refuse_in_plan(ctx, "a roll", node.span)
    for part in node.dice:
        dice = value_of(ctx, part, ctx.die_kind)

        def roll(die: Value, span: Span = part.span) -> None:
            if (
                die.type is not ctx.die_kind
                and getattr(die.type, "inner", None) is not ctx.die_kind
            ):
                raise mismatch(die.type, ctx.die_kind, span)
            which = ctx.code.snapshot(convert(ctx, die, ctx.die_kind, span).word)
            for index in [which] if isinstance(which, int) else range(len(ctx.dice)):
                with ctx.code.when(ctx.code.op(Op.EQ, which, index)):
                    _roll_one(ctx, index, node.span)

        if is_collection(dice):
            stream(ctx, dice, part.span).each(roll)
        else:
            roll(dice)
    ctx.written.add("dice")


def _roll_one(ctx: Context, index: int, span: Span) -> None:
    sort, faces, slot = ctx.dice[index]
    name, (low, high) = str(ctx.die_kind.members[index]), bounds(sort)
    site = new_site(ctx, Site("roll", name, span, ctx.scene.sentence, (Domain(name, sort),)))
    if len(set(faces)) == len(faces):
        mask = split_words(sum(1 << face - low for face in faces), words_for(high - low + 1))
        outcome = ctx.code.stop(Op.CHANCE, site, 0, *mask)
    else:
        outcome = ctx.code.stop(Op.WEIGHTED, site, 0, *map(faces.count, range(low, high + 1)))
    ctx.code.put(slot, ctx.code.op(Op.ADD, outcome, low))


@statement(syntax.Deal)
def _deal(ctx: Context, node: syntax.Deal) -> None:
    refuse_in_plan(ctx, "a deal", node.span)
    code, span = ctx.code, node.span
    stock, target = place_of(ctx, node.stock), place_of(ctx, node.place)
    of = type_of(stock)
    if not isinstance(of, SetOf | ListOf) or of.item is None:
        raise mismatch(of, "a set or a list", node.stock.span)
    item = of.item
    attribute, owner = target if isinstance(target, Owned) else (None, 0)
    secret = bool(attribute and attribute.secret)
    if secret and isinstance(stock, Owned) and not stock.attribute.secret:
        problem = error("leak.deal", node.stock.span, name=stock.attribute.name)
        raise problem.also(stock.attribute.node.name.span, "it is declared here")
    low, high = bounds(item)
    if high - low > limits.MEMBERS:
        raise error("limit.deal", node.stock.span, limit=f"{limits.MEMBERS:,}")
    name = attribute.name if attribute else node.place.span.text
    site = Site(
        "deal", name, span, ctx.scene.sentence, (Domain(name, item),), secret, None, attribute
    )

    def deal_one() -> None:
        held = load(ctx, stock, node.stock.span)
        filled = bitsets.occupied(code, held.words) if isinstance(of, SetOf) else held.word
        ctx.ensure(filled, "nothing-to-deal", span, text=node.stock.span.text)
        if isinstance(of, SetOf):
            choices = bitsets.shifted_down(code, held.words, low) if low else held.words
            outcome = code.stop(Op.CHANCE, new_site(ctx, site), owner, *choices)
        else:
            weights = code.copy([0] * (high - low + 1))

            def weigh(thing: Value) -> None:
                at = code.op(Op.SUB, thing.word, low)
                code.store(weights, at, code.op(Op.ADD, code.load(weights, at), 1))

            stream(ctx, held, span).each(weigh)
            outcome = code.stop(Op.WEIGHTED, new_site(ctx, site), owner, *weights)
        dealt: Operand = code.op(Op.ADD, outcome, low)
        left = load(ctx, stock, span).words
        if isinstance(of, SetOf):
            store(
                ctx,
                stock,
                bitsets.without(code, left, bitsets.single(code, len(left), dealt)),
                span,
            )
        else:
            store(ctx, stock, without_item(ctx, left, dealt), span)
        put_into(ctx, target, Value(item, (dealt,)), node.place.span, "dealt")

    if node.count is None:
        deal_one()
    else:
        times, known = number_of(ctx, node.count)
        bitsets.count_up(code, 1, times, lambda _round: counted(ctx, known.high, span, deal_one))


@statement(syntax.Reveal)
def _reveal(ctx: Context, node: syntax.Reveal) -> None:
    refuse_in_plan(ctx, "a secret", node.span)
    for part in node.places:
        local = ctx.scene.names.get(part.span.text, (None,))[0]
        if (
            local
            and (not isinstance(local, Value) or local.secret)
            and not isinstance(local, Owned)
        ):
            value = value_of(ctx, part)
            ctx.code.emit(
                ctx.note("reveal", node.span, part.span.text, type=value.type), 0, *value.words
            )
            continue
        place = None if isinstance(local, Value) else place_of(ctx, part)
        if not isinstance(place, Owned) or not place.attribute.secret:
            raise error("no-effect.reveal", part.span, text=part.span.text)
        value = load(ctx, place, part.span)
        note = ctx.note("reveal", node.span, attribute=place.attribute, type=value.type)
        ctx.code.emit(note, place.owner, *value.words)
