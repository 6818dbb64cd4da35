"""What must be known before the game begins: types, sizes, starting values."""

from ruleplay.language import limits, syntax
from ruleplay.language.compiled import Words
from ruleplay.language.diagnostics import RuleplayError, error, unknown, within_limit
from ruleplay.language.lowering.context import Context, Value
from ruleplay.language.lowering.convert import mismatch, set_type, typed, value_of
from ruleplay.language.types import Kind, ListOf, Number, Optional, Plain, Type
from ruleplay.machine.assemble import assemble
from ruleplay.machine.builder import Builder
from ruleplay.machine.executor import Executor, Failure
from ruleplay.machine.instructions import Instruction, Op

_ROUNDS_A_STEP = 20


def constant(
    ctx: Context, node: syntax.Node, of: Type | None = None, hint: Type | None = None
) -> tuple[Type, Words]:
    """An expression's value. What does not fold is run on the machine, so it means the same."""
    game, ctx.code = ctx.code, Builder()
    faults, doubts = len(ctx.faults), len(ctx.doubts)
    try:
        with ctx.inside(static=node.span, repeats=1, plan=None):
            value = typed(ctx, node, of) if of else value_of(ctx, node, hint)
        return of or value.type, _evaluate(ctx, value, len(ctx.faults) > faults, node)
    finally:
        game.size += ctx.code.size
        ctx.code = game
        del ctx.doubts[doubts:]


def _evaluate(ctx: Context, value: Value, may_fail: bool, node: syntax.Node) -> Words:
    folded = tuple(word for word in value.words if isinstance(word, int))
    if len(folded) == len(value.words) and not may_fail:
        return folded
    ctx.code.close(Instruction(Op.END, args=value.words))
    executor = Executor(assemble(ctx.code))
    try:
        end = executor.start()
        ctx.work(end.work // _ROUNDS_A_STEP, node.span)
        return tuple(executor.args(end.state))
    except Failure as failure:
        ctx.work(limits.INSTRUCTIONS // _ROUNDS_A_STEP, node.span)
        raise RuleplayError(ctx.faults[failure.fault].explain(failure.values)) from None


def constant_number(ctx: Context, node: syntax.Node) -> int:
    """A number that is known before the game begins."""
    return constant(ctx, node, Number())[1][0]


def resolve_type(ctx: Context, node: syntax.Node) -> Type:
    """The type that a declaration writes."""
    if isinstance(node, syntax.Range):
        low, high = constant_number(ctx, node.first), constant_number(ctx, node.last)
        if low > high:
            raise error("empty.range", node.span, low=low, high=high)
        return Number(low, high)
    if isinstance(node, syntax.OptionalType):
        return Optional(_plain_type(ctx, node.inner))
    if isinstance(node, syntax.SetType):
        return set_type(_plain_type(ctx, node.item), node.item.span)
    if isinstance(node, syntax.ListType):
        capacity = constant_number(ctx, node.capacity)
        within_limit(capacity, limits.LIST_ITEMS, "The length of a list", node.capacity.span)
        if capacity < 1:
            raise error("empty.range", node.capacity.span, low=1, high=capacity)
        return ListOf(_plain_type(ctx, node.item), capacity)
    if not isinstance(node, syntax.Name):
        raise error("not-a-type", node.span, text=node.span.text)
    if node.text in ctx.types:
        return ctx.types[node.text]()
    if node.text == "Field":
        raise error("no-board", node.span)
    raise unknown("kind", node.text, node.span, ctx.types)


def _plain_type(ctx: Context, node: syntax.Node) -> Plain:
    found = resolve_type(ctx, node)
    if not isinstance(found, Number | Kind):
        raise mismatch(found, "a kind or a range of numbers", node.span)
    return found
