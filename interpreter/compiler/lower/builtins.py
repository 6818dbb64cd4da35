"""The built-in functions, by name. Many take either a stored collection or items."""

from collections.abc import Callable, Iterable
from typing import Any

from ruleplay.compiler.lower import bitsets
from ruleplay.compiler.lower.context import Emitter, Operands, emits
from ruleplay.compiler.lower.joined import each_joined, joined_in
from ruleplay.machine.instructions import Op, Operand
from ruleplay.model import tree
from ruleplay.model.tree import Builtin, Expr, Items
from ruleplay.model.types import NONE, TRUTH, Kind, SetOf, bounds


def _counts(items: Items, item: Operands) -> Operand:
    return item[0] if items.item is TRUTH else 1


def _search(ctx: Emitter, items: Items, test: Callable[[Operands], Operand], hit: int) -> Operand:
    code = ctx.code
    result, after = code.variable(hit), code.label()
    ctx.emit(items, lambda item: code.jump_if(test(item), after))
    code.put(result, 1 - hit)
    code.enter(after)
    return result


def _any(ctx: Emitter, _node: Builtin, things: Expr | Items) -> Operand:
    if isinstance(things, Items):
        return _search(ctx, things, lambda item: _counts(things, item), 1)
    words = ctx.value(things)
    filled = bitsets.occupied(ctx.code, words) if isinstance(things.type, SetOf) else words[0]
    return ctx.code.op(Op.LT, 0, filled)


def _all(ctx: Emitter, _node: Builtin, truths: Items) -> Operand:
    return _search(ctx, truths, lambda item: ctx.code.negate(item[0]), 0)


def _total(ctx: Emitter, items: Items, amount: Callable[[Operands], Operand]) -> Operand:
    code, total = ctx.code, ctx.code.variable(0)
    ctx.emit(items, lambda item: code.put(total, code.op(Op.ADD, total, amount(item))))
    return total


def _count(ctx: Emitter, _node: Builtin, things: Expr | Items) -> Operand:
    if isinstance(things, Items):
        return _total(ctx, things, lambda item: _counts(things, item))
    if joined_in(things):
        total = ctx.code.variable(0)
        each_joined(ctx, things, lambda _: ctx.code.put(total, ctx.code.op(Op.ADD, total, 1)))
        return total
    words = ctx.value(things)
    return bitsets.size(ctx.code, words) if isinstance(things.type, SetOf) else words[0]


def _sum(ctx: Emitter, _node: Builtin, numbers: Expr | Items) -> Operand:
    if isinstance(numbers, Items):
        return _total(ctx, numbers, lambda item: item[0])
    assert isinstance(numbers.type, SetOf) and numbers.type.item
    return bitsets.total(ctx.code, ctx.word(numbers), bounds(numbers.type.item).high + 1)


def _extreme(ctx: Emitter, node: Builtin, first: Expr | Items, *others: Expr) -> Operand:
    code = ctx.code
    better = code.least if node.name == "min" else code.most
    if isinstance(first, Expr):
        word = ctx.word(first)
        for other in others:
            word = better(word, ctx.word(other))
        return word
    best = code.variable(NONE)

    def compare(item: Operands) -> None:
        code.put(best, code.select(code.op(Op.EQ, best, NONE), item[0], better(item[0], best)))

    ctx.emit(first, compare)
    return best


def _end(ctx: Emitter, node: Builtin, things: Expr | Items) -> Operand:
    code = ctx.code
    if isinstance(things, Expr):
        word = ctx.word(things)
        return code.select(word, code.unary(Op.LOWEST, code.select(word, word, 1)), NONE)
    result, after = code.variable(NONE), code.label()

    def take(item: Operands) -> None:
        code.put(result, item[0])
        code.jump_if(int(node.name == "first"), after)

    ctx.emit(things, take)
    code.enter(after)
    return result


def _abs(ctx: Emitter, _node: Builtin, number: Expr) -> Operand:
    code, word = ctx.code, ctx.word(number)
    return code.select(code.op(Op.LT, word, 0), code.op(Op.SUB, 0, word), word)


def _neighbour(ctx: Emitter, node: Builtin, member: Expr) -> Operand:
    assert isinstance(member.type, Kind)
    moved = ctx.code.op(Op.ADD, ctx.word(member), 1 if node.name == "after" else -1)
    return ctx.code.op(Op.MOD, moved, len(member.type))


def _seats(ctx: Emitter, _node: Builtin, *truths: Expr) -> Operand:
    """The set of the seats whose truth holds."""
    return _set_of(ctx, map(ctx.word, truths))


def _set_of(ctx: Emitter, truths: Iterable[Operand]) -> Operand:
    return ctx.code.fold(Op.OR, [ctx.code.op(Op.SHL, one, at) for at, one in enumerate(truths)])


def _first_filled(ctx: Emitter, _node: Builtin, one: Expr, other: Expr) -> Operand:
    word = ctx.word(one)
    return ctx.code.select(word, word, ctx.word(other))


def _leaders(ctx: Emitter, _node: Builtin, among: Expr, *scores: Expr) -> Operand:
    code, seats = ctx.code, (ctx.word(among),)
    points = [
        code.select(bitsets.has(code, seats, at), ctx.word(score), NONE)
        for at, score in enumerate(scores)
    ]
    best = points[0]
    for score in points[1:]:
        best = code.most(best, score)
    return _set_of(ctx, (code.op(Op.EQ, score, best) for score in points))


def _free_place(ctx: Emitter, node: Builtin, own: Expr, *taken: Expr) -> Operand:
    """The best or the worst that nobody has, for a player who has none yet."""
    code, words, places = ctx.code, list(map(ctx.word, taken)), range(1, len(taken) + 1)
    found: Operand = NONE
    for place in reversed(places) if node.name == "best-place" else places:
        gone = code.fold(Op.OR, [code.op(Op.EQ, word, place) for word in words])
        found = code.select(gone, found, place)
    held = ctx.word(own)
    return code.select(code.op(Op.EQ, held, NONE), found, held)


_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "any": _any,
    "all": _all,
    "count": _count,
    "sum": _sum,
    "min": _extreme,
    "max": _extreme,
    "first": _end,
    "last": _end,
    "abs": _abs,
    "after": _neighbour,
    "before": _neighbour,
    "seats": _seats,
    "first-filled": _first_filled,
    "best-place": _free_place,
    "worst-place": _free_place,
    "leaders": _leaders,
}


@emits(Builtin)
def _builtin(ctx: Emitter, node: Builtin) -> Operands:
    with ctx.inside(only_reads=True):
        return (_FUNCTIONS[node.name](ctx, node, *node.arguments),)


@emits(tree.NextSeat)
def _next_seat(ctx: Emitter, node: tree.NextSeat) -> Operands:
    code, seat = ctx.code, ctx.word(node.seat)
    if node.among is None:
        return (_one_seat_on(ctx, node, seat),)
    among, at = (code.snapshot(ctx.word(node.among)),), code.variable(seat)
    with code.when(among[0]):
        top, found = code.enter(code.label()), code.label()
        code.put(at, _one_seat_on(ctx, node, at))
        code.branch(bitsets.has(code, among, at), found, top, found)
    return (at,)


def _one_seat_on(ctx: Emitter, node: tree.NextSeat, seat: Operand) -> Operand:
    assert isinstance(node.type, Kind)
    code, seats = ctx.code, len(node.type)
    if seats == 2:
        return code.op(Op.XOR, seat, 1)
    turned = ctx.word(node.play_reversed) if node.play_reversed else 0
    back = code.op(Op.XOR, turned, int(node.backwards))
    end, wrapped = code.select(back, 0, seats - 1), code.select(back, seats - 1, 0)
    moved = code.op(Op.ADD, seat, code.select(back, -1, 1))
    return code.select(code.op(Op.EQ, seat, end), wrapped, moved)


@emits(tree.TurnNumber)
def _turn_number(ctx: Emitter, _node: tree.TurnNumber) -> Operands:
    assert ctx.layout.turn_number
    return (ctx.layout.turn_number,)
