"""Numbers, comparisons, logic, and the checks that make a value fit a type."""

from ruleplay.compiler.lower import bitsets
from ruleplay.compiler.lower.context import Emitter, Operands, emits
from ruleplay.machine.instructions import Op, Operand, split_words
from ruleplay.model import tree
from ruleplay.model.tree import range_of
from ruleplay.model.types import (
    NONE,
    ListOf,
    Number,
    Optional,
    SetOf,
    blank,
    bounds,
    core,
    join,
    width,
)


@emits(tree.Literal, tree.NamedDie)
def _literal(ctx: Emitter, node: tree.Literal) -> Operands:
    for part in node.parts:
        ctx.value(part)
    return node.words


def in_range(ctx: Emitter, word: Operand, known: Number, low: Operand, high: Operand) -> Operand:
    """Whether a number lies between two others, asking only what its range leaves open."""
    code = ctx.code
    under = 0 if isinstance(low, int) and known.low >= low else code.op(Op.LT, word, low)
    over = 0 if isinstance(high, int) and known.high <= high else code.op(Op.LT, high, word)
    return code.negate(code.op(Op.OR, under, over))


@emits(tree.Convert)
def _convert(ctx: Emitter, node: tree.Convert) -> Operands:
    code, span, words = ctx.code, node.span, ctx.value(node.value)
    have, to = node.value.type, node.to
    inner, goal = core(have), core(to)
    widens = inner is None or goal is None or join(inner, goal) == goal
    if isinstance(to, SetOf | ListOf):
        if goal and not widens:
            low, high = bounds(goal)
            room = split_words((2 << high) - (1 << low), width(to))
            stray = bitsets.occupied(code, bitsets.without(code, words, room))
            ctx.ensure(code.negate(stray), "out-of-range.set", span, low=low, high=high)
        return bitsets.padded(words, width(to)) if inner else blank(to)
    word = words[0]
    present: Operand = 1
    if isinstance(have, Optional) and not (widens and isinstance(to, Optional)):
        present = code.negate(code.op(Op.EQ, word, NONE))
    if isinstance(have, Optional) and not isinstance(to, Optional):
        ctx.ensure(present, "none", span, text=span.text)
        word, present = blank(inner or to)[0] if word == NONE else word, 1
    if widens or word == NONE or not (isinstance(inner, Number) and isinstance(goal, Number)):
        return (word,)
    with code.when(present):
        fits = in_range(ctx, word, inner, *goal)
        key, facts = _range_fault(node, goal)
        ctx.ensure(fits, key, span, word, low=goal.low, high=goal.high, **facts)
    return (min(max(word, goal.low), goal.high) if isinstance(word, int) else word,)


def _range_fault(node: tree.Convert, goal: Number) -> tuple[str, dict[str, object]]:
    attribute = node.attribute
    if attribute is None or goal == Number() or attribute.head == attribute.span:
        return node.fault, {}
    head = " ".join(attribute.span.text.partition(":")[0].replace(" secret ", " ").split())
    facts = {"name": attribute.name, "head": head.removeprefix("change ")}
    return "out-of-range.attribute", {"declared": attribute.head, **facts}


@emits(tree.Arithmetic)
def _arithmetic(ctx: Emitter, node: tree.Arithmetic) -> Operands:
    code, a, b = ctx.code, ctx.word(node.left), ctx.word(node.right)
    low, high = range_of(node.right)
    if node.op in (Op.DIV, Op.MOD) and low <= 0 <= high:
        ctx.ensure(code.negate(code.op(Op.EQ, b, 0)), "division-by-zero", node.right.span)
        b = 1 if b == 0 else b
    return (code.op(node.op, a, b),)


@emits(tree.Not)
def _not(ctx: Emitter, node: tree.Not) -> Operands:
    return (ctx.code.negate(ctx.word(node.operand)),)


@emits(tree.Logic)
def _logic(ctx: Emitter, node: tree.Logic) -> Operands:
    return (ctx.code.short_circuit(node.op, ctx.word(node.left), lambda: ctx.word(node.right)),)


@emits(tree.Compare)
def _compare(ctx: Emitter, node: tree.Compare) -> Operands:
    code, left, right = ctx.code, ctx.value(node.left), ctx.value(node.right)
    if node.operator != "is":
        return (code.op(Op.LT, *((*left, *right) if node.operator == "<" else (*right, *left))),)
    first, *rest = (code.op(Op.EQ, a, b) for a, b in zip(left, right, strict=True))
    return (code.fold(Op.AND, rest, first),)


@emits(tree.Within)
def _within(ctx: Emitter, node: tree.Within) -> Operands:
    word, low, high = ctx.word(node.number), ctx.word(node.low), ctx.word(node.high)
    return (in_range(ctx, word, range_of(node.number), low, high),)
