"""What must be known before the game begins: types, sizes, starting values."""

from ruleplay.compiler.check.context import Checker
from ruleplay.compiler.check.convert import mismatch, set_type, typed, value_of
from ruleplay.diagnostics import limits
from ruleplay.diagnostics.record import error, unknown, within_limit
from ruleplay.diagnostics.words import Phrase
from ruleplay.model.attributes import Words
from ruleplay.model.types import Kind, ListOf, Number, Optional, Plain, Type
from ruleplay.syntax import tree as syntax


def constant(
    ctx: Checker, node: syntax.Node, of: Type | None = None, hint: Type | None = None
) -> tuple[Type, Words]:
    """An expression's value."""
    with ctx.inside(static=node.span, plan=None):
        value = typed(ctx, node, of) if of else value_of(ctx, node, hint)
    ctx.loose[node] = (value,)
    return of or value.type, ctx.evaluator.evaluate(value, ctx.budget)


def constant_number(ctx: Checker, node: syntax.Node) -> int:
    """A number that is known before the game begins."""
    return constant(ctx, node, Number())[1][0]


def resolve_type(ctx: Checker, node: syntax.Node) -> Type:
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
        within_limit(
            capacity, limits.LIST_ITEMS, Phrase("size/length-of-a-list"), node.capacity.span
        )
        if capacity < 1:
            raise error("empty.range", node.capacity.span, low=1, high=capacity)
        return ListOf(_plain_type(ctx, node.item), capacity)
    if isinstance(node, syntax.PileType):
        raise error("misplaced.pile-type", node.span)
    if not isinstance(node, syntax.Name):
        raise error("not-a-type", node.span, text=node.span.text)
    if node.text in ctx.types:
        return ctx.types[node.text]()
    if node.text == "Field":
        raise error("no-board", node.span)
    raise unknown("kind", node.text, node.span, ctx.types)


def _plain_type(ctx: Checker, node: syntax.Node) -> Plain:
    found = resolve_type(ctx, node)
    if not isinstance(found, Number | Kind):
        raise mismatch(found, Phrase("wanted/kind-or-a-range-of-numbers"), node.span)
    return found
