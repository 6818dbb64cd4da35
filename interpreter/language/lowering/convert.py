"""Makes a value fit a type, with a run-time check wherever the types alone do not settle it."""

from collections.abc import Callable

from ruleplay.language import limits, syntax
from ruleplay.language.diagnostics import RuleplayError, error
from ruleplay.language.lowering import bitsets
from ruleplay.language.lowering.context import STEP_WORK, Context, Stream, Value
from ruleplay.language.source import Span
from ruleplay.language.types import (
    NONE,
    TRUTH,
    ListOf,
    Number,
    Optional,
    Plain,
    SetOf,
    Type,
    blank,
    bounds,
    core,
    describe,
    join,
    width,
)
from ruleplay.machine.instructions import Op, Operand, Slot, split_words

_UNCOUNTED_REPEATS = 512


def mismatch(found: Type, wanted: Type | str, span: Span) -> RuleplayError:
    """The error for a value of the wrong type."""
    needed = wanted if isinstance(wanted, str) else describe(wanted)
    form = _way_to(found, wanted)
    hint = f'Did you mean "{form.format(span.text)}"?' if form and len(span.text) < 40 else ""
    return error(
        "type-mismatch", span, text=span.text, found=describe(found), wanted=needed, hint=hint
    )


def _way_to(found: Type, wanted: Type | str) -> str:
    """What makes the one sort of value out of the other, where something obvious does."""
    many, inner = isinstance(found, SetOf | ListOf), core(found)
    if isinstance(wanted, str) or inner is None:
        return ""
    if wanted is TRUTH:
        if many:
            return "any({})"
        return (
            "{} is not none"
            if isinstance(found, Optional)
            else "{} > 0" * isinstance(found, Number)
        )
    if isinstance(wanted, SetOf | ListOf):
        fits = not many and wanted.item and join(inner, wanted.item)
        return ("{{{}}}" if isinstance(wanted, SetOf) else "[{}]") if fits else ""
    if isinstance(wanted, Number):
        return "count({})" if many else "{}.number" * (repr(inner) == "Field")
    if many and join(inner, wanted):
        return "first({})"
    return "field({})" * (isinstance(found, Number) and repr(core(wanted)) == "Field")


def value_of(ctx: Context, node: syntax.Node, wanted: Type | None = None) -> Value:
    """An expression as a stored value. A die's name gives its face unless a die is wanted."""
    found = ctx.lower(node, wanted)
    if isinstance(found, Stream):
        return collect(ctx, found, wanted, node.span)
    if found.named_die and core(wanted) is not ctx.die_kind:
        return face(ctx, found, wanted, node.span)
    return Value(found.type, found.words)


def typed(ctx: Context, node: syntax.Node, wanted: Type) -> Value:
    """An expression that must have a type."""
    value = value_of(ctx, node, wanted)
    limit = core(wanted)
    literal = isinstance(node, syntax.Integer) and isinstance(value.type, Number)
    if literal and isinstance(limit, Number) and join(value.type, limit) != limit:
        raise error("out-of-range", node.span, value=node.span.text, **limit._asdict())
    return convert(ctx, value, wanted, node.span)


def condition(ctx: Context, node: syntax.Node) -> Operand:
    """An expression that must be yes or no."""
    return typed(ctx, node, TRUTH).word


def as_number(ctx: Context, value: Value, span: Span) -> tuple[Operand, Number]:
    """A value that must be a number, and the range in which it lies."""
    found = convert(ctx, value, Number(), span)
    assert isinstance(found.type, Number)
    return found.word, found.type


def number_of(ctx: Context, node: syntax.Node) -> tuple[Operand, Number]:
    """An expression that must be a number, and the range in which it lies."""
    return as_number(ctx, value_of(ctx, node, Number()), node.span)


def plain(ctx: Context, value: Value, span: Span) -> tuple[Operand, Plain]:
    """A value that must be one thing, and not none."""
    inner = core(value.type)
    if inner is None or isinstance(value.type, SetOf | ListOf):
        raise mismatch(value.type, "a single thing", span)
    return convert(ctx, value, inner, span).word, inner


def face(ctx: Context, die: Value, wanted: Type | None, span: Span) -> Value:
    """What a die shows. If it could be any of several dice, they must have faces of one sort."""
    index = convert(ctx, die, ctx.die_kind, span).word
    ctx.changing("dice", span)
    if ctx.broken.intersection(ctx.die_kind.texts):
        raise RuleplayError()
    if isinstance(index, int) and ctx.dice:
        ctx.faces_read.append((ctx.code.current, index, span))
        return Value(ctx.dice[index][0], (ctx.dice[index][2],))
    sorts = [core(wanted), *[sort for sort, _, _ in ctx.dice if isinstance(sort, Number)]]
    sorts += [sort for sort, _, _ in ctx.dice]
    sample = next((s for s in sorts if s and any(join(s, d[0]) for d in ctx.dice)), None)
    if sample is None:
        raise error("unknown-name", span, what="die", name=span.text, hint="")
    fits = tuple(int(join(sample, sort) is not None) for sort, _, _ in ctx.dice)
    if not all(fits):
        ctx.ensure(ctx.code.lookup(fits, index), "type-mismatch.die", span, wanted=describe(sample))
    shown: Type = next(sort for fit, (sort, _, _) in zip(fits, ctx.dice, strict=True) if fit)
    for sort, _, _ in ctx.dice:
        shown = join(shown, sort) or shown
    return Value(shown, (ctx.code.pick([slot for _, _, slot in ctx.dice], index),))


def in_range(ctx: Context, word: Operand, known: Number, low: Operand, high: Operand) -> Operand:
    """Whether a number lies between two others, asking only what its range leaves open."""
    code = ctx.code
    under = 0 if isinstance(low, int) and known.low >= low else code.op(Op.LT, word, low)
    over = 0 if isinstance(high, int) and known.high <= high else code.op(Op.LT, high, word)
    return code.negate(code.op(Op.OR, under, over))


def narrow(ctx: Context, word: Operand, known: Number, to: Number, span: Span) -> Value:
    """A number that stops the game if it is outside a range."""
    fits = in_range(ctx, word, known, to.low, to.high)
    ctx.ensure(fits, "out-of-range", span, word, low=to.low, high=to.high)
    if isinstance(word, int):
        word = min(max(word, to.low), to.high)
        return Value(Number(word, word), (word,))
    low, high = (min(max(end, to.low), to.high) for end in known)
    return Value(Number(low, high), (word,))


def convert(ctx: Context, value: Value, to: Type, span: Span) -> Value:
    """The value as one of a type. A number keeps its narrower range."""
    have, inner = value.type, core(value.type)
    if have == to:
        return Value(to, value.words)
    if isinstance(to, SetOf | ListOf):
        if not isinstance(have, SetOf | ListOf):
            raise mismatch(have, to, span)
        return _convert_collection(ctx, value, to, span)
    if isinstance(have, SetOf | ListOf):
        raise mismatch(have, to, span)
    if inner is ctx.die_kind and core(to) is not inner:
        return convert(ctx, face(ctx, value, to, span), to, span)
    if join(have, to) is None or (inner is None and not isinstance(to, Optional)):
        raise mismatch(have, to, span)
    code, word = ctx.code, value.word
    if isinstance(to, Optional):
        if isinstance(inner, Number) and isinstance(to.inner, Number):
            if not isinstance(have, Optional):
                return Value(to, narrow(ctx, word, inner, to.inner, span).words)
            with code.when(code.negate(code.op(Op.EQ, word, NONE))):
                narrow(ctx, word, inner, to.inner, span)
        return Value(to, (word,))
    if isinstance(have, Optional):
        ctx.ensure(code.negate(code.op(Op.EQ, word, NONE)), "none", span, text=span.text)
        word = blank(inner or to)[0] if word == NONE else word
    if isinstance(to, Number) and isinstance(inner, Number):
        return narrow(ctx, word, inner, to, span)
    return Value(to, (word,))


def _convert_collection(ctx: Context, value: Value, to: SetOf | ListOf, span: Span) -> Value:
    have, item = value.type, core(value.type)
    if item is None:
        return Value(to, blank(to))
    if to.item is None or (join(item, to.item) is None and item is not ctx.die_kind):
        raise mismatch(have, to, span)
    widens = join(item, to.item) == to.item
    if isinstance(have, SetOf) and isinstance(to, SetOf) and join(item, to.item):
        if not widens:
            low, high = bounds(to.item)
            room = split_words((2 << high) - (1 << low), width(to))
            stray = bitsets.occupied(ctx.code, bitsets.without(ctx.code, value.words, room))
            ctx.ensure(ctx.code.negate(stray), "out-of-range.set", span, low=low, high=high)
        return Value(to, bitsets.padded(value.words, width(to)))
    if (
        isinstance(have, ListOf)
        and isinstance(to, ListOf)
        and widens
        and have.capacity <= to.capacity
    ):
        return Value(to, bitsets.padded(value.words, width(to)))
    return collect(ctx, stream(ctx, value, span), to, span, exactly=True)


def set_type(item: Plain, span: Span) -> SetOf:
    """The type of sets of something, if there can be such sets."""
    if bounds(item).low < 0 or bounds(item).high > limits.MEMBERS:
        raise error("out-of-range.set-of-numbers", span, most=f"{limits.MEMBERS:,}")
    return SetOf(item)


def counted(ctx: Context, most: int, span: Span, body: Callable[[], None]) -> None:
    """The body of a bounded loop. Only loops that may be long pay for counting their work."""
    repeats = ctx.scene.repeats * max(most, 1)
    if repeats > _UNCOUNTED_REPEATS:
        ctx.spend(STEP_WORK, span)
        repeats = 1
    with ctx.inside(repeats=repeats):
        body()


def stream(ctx: Context, found: Value | Stream, span: Span) -> Stream:
    """The items of a set or a list, as they are when the loop begins."""
    if isinstance(found, Stream):
        return found
    of, code = found.type, ctx.code
    if not isinstance(of, SetOf | ListOf):
        raise mismatch(of, "a set or a list", span)
    item = of.item
    if item is None:
        raise error("empty.collection", span)
    most = of.capacity if isinstance(of, ListOf) else bounds(item).high - bounds(item).low + 1

    def each(body: Callable[[Value], None]) -> None:
        def visit(word: Operand) -> None:
            counted(ctx, most, span, lambda: body(Value(item, (word,))))

        if isinstance(of, SetOf):
            bitsets.each_bit(code, found.words, visit)
        else:
            length, *items = map(code.snapshot, found.words)
            entry = code.picker(items or [0])
            last = code.op(Op.SUB, length, 1)
            bitsets.count_up(code, 0, last, lambda at: visit(entry(at)))

    return Stream(each, most, isinstance(of, SetOf))


def items_of(ctx: Context, node: syntax.Node, wanted: Type | None = None) -> Stream:
    """An expression that must be a collection."""
    return stream(ctx, ctx.lower(node, wanted), node.span)


def append(ctx: Context, slots: tuple[Slot, ...], word: Operand, span: Span) -> None:
    """Adds an item to the end of a list in adjacent slots."""
    code = ctx.code
    length, *items = slots
    ctx.ensure(code.op(Op.LT, length, len(items)), "list-full", span, capacity=len(items))
    code.store(items, length, word)
    code.put(length, code.op(Op.ADD, length, 1))


def collect(
    ctx: Context, items: Stream, wanted: Type | None, span: Span, exactly: bool = False
) -> Value:
    """Stores a stream: as what is wanted, or else as a set if its items differ, or as a list."""
    code = ctx.code
    start = code.gap()
    made: list[tuple[Type, tuple[Slot, ...]]] = []

    def keep(value: Value) -> None:
        sort, goal = core(value.type), core(wanted)
        if sort is None or isinstance(value.type, ListOf):
            raise mismatch(value.type, "a single thing or a set", span)
        bounded = isinstance(wanted, SetOf) and isinstance(goal, Number) and goal != Number()
        if goal and (exactly or sort is ctx.die_kind or (bounded and bounds(sort).low < 0)):
            sort = goal
        as_set = isinstance(wanted, SetOf) or (items.distinct and not isinstance(wanted, ListOf))
        capacity = wanted.capacity if exactly and isinstance(wanted, ListOf) else items.most
        of: Type = ListOf(sort, max(1, min(capacity, limits.LIST_ITEMS)))
        if as_set or isinstance(value.type, SetOf):
            of = set_type(sort, span)
        slots = code.variables(width(of))
        made.append((of, slots))
        if isinstance(value.type, SetOf):
            more = convert(ctx, value, of, span).words
            code.put_all(slots, bitsets.combine(code, Op.OR, slots, more))
        elif isinstance(of, SetOf):
            bitsets.include(code, slots, convert(ctx, value, sort, span).word)
        else:
            append(ctx, slots, convert(ctx, value, sort, span).word, span)

    items.each(keep)
    of, slots = made[0]
    with code.filling(start):
        code.put_all(slots, blank(of))
    return Value(of, slots)
