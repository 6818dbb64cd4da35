"""The names and functions that every game has. A game's own declaration hides any of them."""

from collections.abc import Callable

from ruleplay.language import limits, syntax
from ruleplay.language.compiled import Attribute
from ruleplay.language.diagnostics import error, within_limit
from ruleplay.language.lowering import bitsets, geometry
from ruleplay.language.lowering.collection_values import as_set, everything, is_collection
from ruleplay.language.lowering.constants import constant_number
from ruleplay.language.lowering.context import Context, Owned, Stream, Value, truth
from ruleplay.language.lowering.convert import (
    as_number,
    convert,
    counted,
    items_of,
    mismatch,
    narrow,
    number_of,
    plain,
    stream,
    value_of,
)
from ruleplay.language.lowering.places import load
from ruleplay.language.source import Span
from ruleplay.language.types import (
    NONE,
    TRUTH,
    Kind,
    ListOf,
    Number,
    Optional,
    SetOf,
    Type,
    bounds,
    core,
)
from ruleplay.machine.instructions import WORD_BITS, Op, Operand, bits, join_words

VALUES = ("active", "players", "opponents", "leaders", "dice", "empty", *geometry.VALUES)
PLAY_REVERSED = "play_reversed"
_MOST_IN_SUBSETS = 16
_HIGHEST_SUMMED_BY_TABLE = 23


def named_value(ctx: Context, node: syntax.Name) -> Value | None:
    """A built-in name, or a kind's name, which stands for the set of all its members."""
    name, code = node.text, ctx.code
    if name in ("active", "opponents"):
        ctx.changing("active", node.span)
        if name == "active":
            return Value(ctx.players, (ctx.active,))
        others = code.op(Op.XOR, everything(ctx.players).word, code.op(Op.SHL, 1, ctx.active))
        return Value(SetOf(ctx.players), (others,))
    if name in ("players", "dice"):
        return everything(ctx.players if name == "players" else ctx.die_kind)
    if name == "empty":
        return Value(SetOf(None), (0,))
    if name == "leaders":
        return _leaders(ctx, node.span)
    of = ctx.types[name]() if name in ctx.types else None
    if isinstance(of, Kind | Number) and 0 <= bounds(of).low <= bounds(of).high <= limits.MEMBERS:
        return everything(of)
    return geometry.named_value(ctx, node)


def score_of(ctx: Context, seat: Operand, span: Span) -> Value:
    """One player's score."""
    declared = ctx.rules.all(syntax.Score)
    if not declared:
        raise error("incomplete.score", span)
    if "score" in ctx.scene.procedures:
        raise error("recursion", span, name="score")
    with ctx.elsewhere(span, procedures=(*ctx.scene.procedures, "score")):
        ctx.bind("player", Value(ctx.players, (seat,)), declared[0].span)
        word, known = number_of(ctx, declared[0].value)
    return Value(known, (word,))


def scores(ctx: Context, span: Span) -> list[Operand]:
    """Each seat's score, or nothing if the game has none."""
    seats = range(len(ctx.players)) if ctx.rules.all(syntax.Score) else ()
    return [score_of(ctx, seat, span).word for seat in seats]


def _leaders(ctx: Context, span: Span) -> Value:
    code = ctx.code
    points = [score_of(ctx, seat, span).word for seat in range(len(ctx.players))]
    best = points[0]
    for score in points[1:]:
        best = code.select(code.op(Op.LT, best, score), score, best)
    leading = [
        code.op(Op.SHL, code.op(Op.EQ, score, best), seat) for seat, score in enumerate(points)
    ]
    return Value(SetOf(ctx.players), (code.fold(Op.OR, leading),))


def direction(ctx: Context) -> Owned | None:
    """Where the game keeps whether play is reversed, if it ever can be."""
    meanings = (symbol for symbol, _ in ctx.symbols.get(PLAY_REVERSED, ()))
    return next((Owned(one, 0) for one in meanings if isinstance(one, Attribute)), None)


def seat_after(ctx: Context, seat: Operand, span: Span, backwards: bool = False) -> Operand:
    """The next seat in the direction of play, or against it."""
    code, seats = ctx.code, len(ctx.players)
    if seats == 2:
        return code.op(Op.XOR, seat, 1)
    turned = direction(ctx)
    back = code.op(Op.XOR, load(ctx, turned, span).word if turned else 0, int(backwards))
    end, wrapped = code.select(back, 0, seats - 1), code.select(back, seats - 1, 0)
    moved = code.op(Op.ADD, seat, code.select(back, -1, 1))
    return code.select(code.op(Op.EQ, seat, end), wrapped, moved)


def _neighbour(ctx: Context, node: syntax.Call, _wanted: Type | None) -> Value:
    word, kind = plain(ctx, value_of(ctx, node.arguments[0]), node.arguments[0].span)
    if not isinstance(kind, Kind):
        raise mismatch(kind, "a player or a member of a kind", node.arguments[0].span)
    if kind is ctx.fields:
        steps = 1 if node.name.text == "after" else -1
        raise error("type-mismatch.after", node.span, text=node.arguments[0].span.text, steps=steps)
    if kind is ctx.players:
        return Value(kind, (seat_after(ctx, word, node.span, node.name.text == "before"),))
    moved = ctx.code.op(Op.ADD, word, 1 if node.name.text == "after" else -1)
    return Value(kind, (ctx.code.op(Op.MOD, moved, len(kind)),))


def _counts(item: Value) -> Operand:
    """`any` and `count` look for a yes among truths, and for anything at all among the rest."""
    return item.word if item.type is TRUTH else 1


def _any(ctx: Context, node: syntax.Call, _wanted: Type | None) -> Value:
    code, found = ctx.code, ctx.lower(node.arguments[0])
    if isinstance(found, Value) and is_collection(found) and core(found.type) is not TRUTH:
        filled = (
            bitsets.occupied(code, found.words) if isinstance(found.type, SetOf) else found.word
        )
        return truth(code.op(Op.LT, 0, filled))
    return _search(ctx, stream(ctx, found, node.arguments[0].span), _counts, 1)


def _all(ctx: Context, node: syntax.Call, _wanted: Type | None) -> Value:
    span = node.arguments[0].span

    def fails(item: Value) -> Operand:
        if item.type is not TRUTH:
            raise error("type-mismatch.all", span)
        return ctx.code.negate(item.word)

    return _search(ctx, items_of(ctx, node.arguments[0]), fails, 0)


def _search(ctx: Context, items: Stream, test: Callable[[Value], Operand], hit: int) -> Value:
    code = ctx.code
    result, after = code.variable(hit), code.label()
    items.each(lambda item: code.jump_if(test(item), after))
    code.put(result, 1 - hit)
    code.enter(after)
    return truth(result)


def _count(ctx: Context, node: syntax.Call, _wanted: Type | None) -> Value:
    code, found, span = ctx.code, ctx.lower(node.arguments[0]), node.arguments[0].span
    if isinstance(found, Value) and is_collection(found) and core(found.type) is not TRUTH:
        size = bitsets.size(code, found.words) if isinstance(found.type, SetOf) else found.word
        known = (
            Number(size, size)
            if isinstance(size, int)
            else Number(0, stream(ctx, found, span).most)
        )
        return Value(known, (size,))
    items, total = stream(ctx, found, span), code.variable(0)
    items.each(lambda item: code.put(total, code.op(Op.ADD, total, _counts(item))))
    return narrow(ctx, total, Number(0, items.most), Number(), node.span)


def _sum(ctx: Context, node: syntax.Call, _wanted: Type | None) -> Value:
    code, found = ctx.code, ctx.lower(node.arguments[0])
    if isinstance(found, Value) and isinstance(found.type, SetOf):
        item = found.type.item
        if isinstance(item, Number) and item.high <= _HIGHEST_SUMMED_BY_TABLE:
            most = sum(range(item.low, item.high + 1))
            return Value(Number(0, most), (bitsets.total(code, found.word, item.high + 1),))
    items = stream(ctx, found, node.arguments[0].span)
    total, reach = code.variable(0), [0]

    def add(item: Value) -> None:
        word, known = as_number(ctx, item, node.arguments[0].span)
        code.put(total, code.op(Op.ADD, total, word))
        reach.extend(end * items.most for end in known)

    items.each(add)
    return narrow(ctx, total, Number(min(reach), max(reach)), Number(), node.span)


def _extreme(ctx: Context, node: syntax.Call, _wanted: Type | None) -> Value:
    """`min` or `max`: of several numbers, or of a collection, which gives none if it is empty."""
    code, best = ctx.code, min if node.name.text == "min" else max

    def better(a: Operand, b: Operand) -> Operand:
        return code.select(code.op(Op.LT, a, b), *((a, b) if best is min else (b, a)))

    if len(node.arguments) > 1:
        word, known = number_of(ctx, node.arguments[0])
        for argument in node.arguments[1:]:
            other, (low, high) = number_of(ctx, argument)
            word, known = better(word, other), Number(best(known.low, low), best(known.high, high))
        return Value(known, (word,))
    span, result, sorts = node.arguments[0].span, code.variable(NONE), []

    def compare(item: Value) -> None:
        item = convert(ctx, item, Number(), span) if item.type is ctx.die_kind else item
        word, sort = plain(ctx, item, span)
        sorts.append(sort)
        code.put(result, code.select(code.op(Op.EQ, result, NONE), word, better(word, result)))

    items_of(ctx, node.arguments[0]).each(compare)
    return Value(Optional(sorts[0]), (result,))


def _end(ctx: Context, node: syntax.Call, wanted: Type | None) -> Value:
    """`first` or `last` of a collection; none if it is empty."""
    code, span = ctx.code, node.arguments[0].span
    hint = core(wanted)
    found = ctx.lower(node.arguments[0], SetOf(hint) if isinstance(hint, Kind) else None)
    first = node.name.text == "first"
    if (
        first
        and isinstance(found, Value)
        and isinstance(found.type, SetOf)
        and len(found.words) == 1
    ):
        lowest = code.unary(Op.LOWEST, code.select(found.word, found.word, 1))
        return Value(Optional(found.type.item), (code.select(found.word, lowest, NONE),))
    result, after, sorts = code.variable(NONE), code.label(), []

    def take(item: Value) -> None:
        word, sort = plain(ctx, item, span)
        sorts.append(sort)
        code.put(result, word)
        code.jump_if(int(first), after)

    stream(ctx, found, span).each(take)
    code.enter(after)
    return Value(Optional(sorts[0]), (result,))


def _abs(ctx: Context, node: syntax.Call, _wanted: Type | None) -> Value:
    code, (word, known) = ctx.code, number_of(ctx, node.arguments[0])
    size = code.select(code.op(Op.LT, word, 0), code.op(Op.SUB, 0, word), word)
    return Value(Number(0, max(-known.low, known.high)), (size,))


def _subsets(ctx: Context, node: syntax.Call, _wanted: Type | None) -> Stream:
    code, span = ctx.code, node.arguments[0].span
    whole = value_of(ctx, node.arguments[0], SetOf(None))
    whole = as_set(ctx, whole, None, span)
    size = stream(ctx, whole, span).most
    within_limit(size, _MOST_IN_SUBSETS, "The number of things in subsets", span)
    within_limit(bounds(core(whole.type) or TRUTH).high, WORD_BITS - 1, "A number in subsets", span)

    def each(body: Callable[[Value], None]) -> None:
        full, part = code.snapshot(whole.word), code.variable(0)
        top, after = code.enter(code.label()), code.label()
        counted(ctx, 1 << size, span, lambda: body(Value(whole.type, (part,))))
        code.put(part, code.op(Op.AND, code.op(Op.SUB, part, full), full))
        code.branch(part, top, after, after)

    return Stream(each, 1 << size, False)


def _copies(ctx: Context, node: syntax.Call, wanted: Type | None) -> Value:
    times, span = constant_number(ctx, node.arguments[0]), node.arguments[1].span
    things = value_of(ctx, node.arguments[1], SetOf(core(wanted)))
    of, words = things.type, [word for word in things.words if isinstance(word, int)]
    if len(words) < len(things.words):
        raise error("not-constant", span, text=span.text)
    if isinstance(of, SetOf):
        words = bits(join_words(words))
    elif isinstance(of, ListOf):
        words = words[1 : words[0] + 1]
    else:
        plain(ctx, things, span)
    within_limit(times * len(words), limits.LIST_ITEMS, "The length of a list", node.span)
    items = [word for word in words for _ in range(times)]
    return Value(ListOf(core(of) if items else None, len(items)), (len(items), *items))


Function = Callable[[Context, syntax.Call, Type | None], Value | Stream]

FUNCTIONS: dict[str, tuple[Function, tuple[str, ...]]] = {
    "any": (_any, ("things",)),
    "all": (_all, ("truths",)),
    "count": (_count, ("things",)),
    "sum": (_sum, ("numbers",)),
    "min": (_extreme, ("numbers", "...")),
    "max": (_extreme, ("numbers", "...")),
    "first": (_end, ("things",)),
    "last": (_end, ("things",)),
    "abs": (_abs, ("number",)),
    "after": (_neighbour, ("player",)),
    "before": (_neighbour, ("player",)),
    "subsets": (_subsets, ("things",)),
    "copies": (_copies, ("number", "things")),
    "field": (geometry.numbered_field, ("number",)),
    "ahead": (geometry.ahead, ("field", "steps", "[label]")),
    "between": (geometry.between, ("field", "steps", "[label]")),
    "column": (geometry.line, ("number",)),
    "row": (geometry.line, ("number",)),
    "in_a_row": (geometry.in_a_row, ("number", "fields")),
}


def call(ctx: Context, node: syntax.Call, wanted: Type | None) -> Value | Stream:
    """A use of a built-in function."""
    name, given = node.name.text, len(node.arguments)
    function, parameters = FUNCTIONS[name]
    needed = sum(parameter.isalpha() for parameter in parameters)
    if given < needed or (given > len(parameters) and "..." not in parameters):
        form = f"{name}({', '.join(parameters)})"
        amount = "few" if given < needed else "many"
        raise error("argument-count", node.span, name=name, amount=amount, form=form)
    return function(ctx, node, wanted)
