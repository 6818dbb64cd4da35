"""Choosing several things. A pool is a sorted list of those that are still to be had."""

from collections.abc import Callable
from functools import partial

from ruleplay.compiler.lower import bitsets
from ruleplay.compiler.lower.context import Emitter, Operands, Visit
from ruleplay.compiler.lower.pile_storage import Pile, whole_pile
from ruleplay.machine.builder import Builder
from ruleplay.machine.instructions import Op, Operand, Slot
from ruleplay.model import tree
from ruleplay.model.compiled import Mark
from ruleplay.model.types import NONE, SetOf, blank

Slots = tuple[Slot, ...]


def fit(code: Builder, first: Operand, last: Operand) -> Operand:
    """Whether there is a number from the first to the last."""
    return code.negate(code.op(Op.LT, last, first))


def counts(ctx: Emitter, part: tree.Part) -> Operands:
    """The fewest and the most things that a part asks for."""
    first, last = (ctx.code.most(ctx.word(count), 0) for count in part.counts)
    return first, ctx.code.least(last, part.domain.most or 0)


def _insert(code: Builder, slots: Slots, thing: Operand) -> None:
    length, *items = slots
    at = code.variable(length)
    top, after = code.enter(code.label()), code.label()
    code.jump_unless(at, after)
    before = code.load(items, code.op(Op.SUB, at, 1))
    code.jump_unless(code.op(Op.LT, thing, before), after)
    code.store(items, at, before)
    code.put(at, code.op(Op.SUB, at, 1))
    code.jump(top, after)
    code.store(items, at, thing)
    code.put(length, code.op(Op.ADD, length, 1))


def _append(code: Builder, slots: Slots, thing: Operand) -> None:
    code.store(slots[1:], slots[0], thing)
    code.put(slots[0], code.op(Op.ADD, slots[0], 1))


def _flip(code: Builder, word: Slot, bit: Operand) -> None:
    code.put(word, code.op(Op.XOR, word, code.op(Op.SHL, 1, bit)))


def _each(code: Builder, slots: Slots, body: Callable[[Operand, Operand], object]) -> None:
    last = code.op(Op.SUB, slots[0], 1)
    bitsets.count_up(code, 0, last, lambda at: body(at, code.snapshot(code.load(slots[1:], at))))


def remove(code: Builder, pool: Slots, thing: Operand) -> None:
    """Takes one copy of a thing out of a pool that has it."""

    def close_up(at: Operand, item: Operand) -> None:
        with code.when(code.op(Op.LT, thing, item)):
            code.store(pool[1:], code.op(Op.SUB, at, 1), item)

    _each(code, pool, close_up)
    code.put(pool[0], code.op(Op.SUB, pool[0], 1))


def each_different(code: Builder, pool: Slots, body: Callable[[Operand], object]) -> None:
    """A loop over a pool that meets equal things once."""
    previous = code.variable(NONE)

    def visit(_at: Operand, item: Operand) -> None:
        with code.when(code.op(Op.LT, previous, item)):
            code.put(previous, item)
            body(item)

    _each(code, pool, visit)


def add(code: Builder, part: tree.Part, chosen: Slots, thing: Operand) -> None:
    """Adds a thing to what is chosen for a part."""
    (bitsets.include if isinstance(part.domain.type, SetOf) else _insert)(code, chosen, thing)


def pool(ctx: Emitter, part: tree.Part, taken: Slots | None = None) -> Slots:
    """What a part offers, less what is taken."""
    code, as_set = ctx.code, isinstance(part.domain.type, SetOf)
    slots = code.copy([0] * (1 + max(1, sum(offer.items.most for offer in part.offers))))
    pile = whole_pile(part.offers[0].items)
    if pile and not as_set and len(part.offers) == 1:
        left = code.variable(Pile.at(ctx, pile).as_set())
        if taken:
            _each(code, taken, lambda _at, card: _flip(code, left, card))
        bitsets.each_bit(code, [left], partial(_append, code, slots))
        return slots
    gathered = code.copy(blank(part.domain.type)) if as_set else slots

    def gather(offer: tree.Offer, item: Operands) -> None:
        with code.when(code.op(Op.LT, NONE, item[0])):
            if offer.allow:
                ctx.mark(offer.allow, Mark.ALLOW)
            add(code, part, gathered, item[0])

    for offer in part.offers:
        ctx.emit(offer.items, partial(gather, offer))
    if as_set:
        rest = bitsets.without(code, gathered, taken or ())
        bitsets.each_bit(code, rest, partial(_append, code, slots))
    elif taken:
        _each(code, taken, lambda _at, item: remove(code, slots, item))
    return slots


def each_filling(
    code: Builder,
    part: tree.Part,
    just_one: bool,
    pool: Slots,
    chosen: Operands,
    count: Operand,
    visit: Visit,
) -> None:
    """A loop over the different ways to add so many things of a pool to those chosen."""
    length, *things = pool
    places = code.copy([0] * (part.domain.most or 1))
    depth, at = code.variable(0), code.variable(0)
    top = code.enter(code.label())
    deeper, back, onward, after = (code.label() for _ in range(4))
    code.jump_if(code.op(Op.LT, depth, count), deeper)
    value = code.copy(chosen)

    def take(nth: Operand) -> None:
        add(code, part, value, code.load(things, code.load(places, nth)))

    bitsets.count_up(code, 0, code.op(Op.SUB, count, 1), take)
    visit(value)
    code.jump(after if just_one else back, deeper)

    code.jump_if(code.op(Op.LT, code.op(Op.SUB, length, at), code.op(Op.SUB, count, depth)), back)
    code.store(places, depth, at)
    code.put_all((depth, at), [code.op(Op.ADD, depth, 1), code.op(Op.ADD, at, 1)])
    code.jump(top, back)

    code.jump_unless(depth, after)
    code.put(depth, code.op(Op.SUB, depth, 1))
    code.put(at, code.load(places, depth))
    tried = code.snapshot(code.load(things, at))
    code.enter(onward)
    code.put(at, code.op(Op.ADD, at, 1))
    code.jump_unless(code.op(Op.LT, at, length), top)
    code.branch(code.op(Op.EQ, code.load(things, at), tried), onward, top, after)


def each_choice(ctx: Emitter, part: tree.Part, just_one: bool, visit: Visit) -> None:
    """A loop over all that a part could be, or just one of each size, the smallest first."""
    code, things, nothing = ctx.code, pool(ctx, part), blank(part.domain.type)
    first, last = counts(ctx, part)
    last = code.least(last, things[0])
    bitsets.count_up(
        code, first, last, lambda n: each_filling(code, part, just_one, things, nothing, n, visit)
    )
