"""The parts of a decision that are several things, and which decisions are wide."""

from collections.abc import Sequence
from math import prod

from ruleplay.compiler.check.collections import as_set
from ruleplay.compiler.check.context import Checker
from ruleplay.compiler.check.convert import members, number_of, set_type, value_of
from ruleplay.compiler.check.operators import number
from ruleplay.diagnostics import limits
from ruleplay.diagnostics.record import error
from ruleplay.model import tree
from ruleplay.model.inputs import Domain
from ruleplay.model.types import ListOf, Plain, SetOf, bounds, width
from ruleplay.syntax import tree as syntax


def _counts(ctx: Checker, node: syntax.Node, there: int) -> tuple[tree.Expr, tree.Expr]:
    if isinstance(node, syntax.Range):
        up_to = node.first.span.text == "up"
        first = number(0, node.span) if up_to else number_of(ctx, node.first)
        return first, number_of(ctx, node.last)
    if node.span.text == "any":
        return number(0, node.span), number(there, node.span)
    return number_of(ctx, node), number_of(ctx, node)


def several(
    ctx: Checker,
    variable: syntax.Name,
    count: syntax.Node,
    item: Plain | None,
    offers: Sequence[tree.Offer],
) -> tuple[Domain, tuple[tree.Expr, ...]]:
    """What a part can be, and the fewest and the most things that it has."""
    assert item
    there, (low, high) = sum(offer.items.most for offer in offers), bounds(item)
    if max(there, high - low) > limits.CARDS:
        raise error("limit.several", variable.span, name=variable.text, limit=limits.CARDS)
    counts = _counts(ctx, count, there)
    most = max(0, min(there, tree.range_of(counts[1]).high))
    # An `allow` must not change the type that the rest of the game relies on.
    distinct = all(offer.items.distinct for offer in offers if not offer.allow)
    if distinct and low >= 0 and high <= limits.MEMBERS:
        return Domain(variable.text, set_type(item, variable.span), most), counts
    most = min(most, limits.LIST_ITEMS)
    return Domain(variable.text, ListOf(item, max(1, most)), most), counts


def subsets(ctx: Checker, node: syntax.Node) -> tree.Subsets | None:
    """`subsets(...)` as the options of a part, where the set may have any size."""
    if not isinstance(node, syntax.Call) or node.name.text != "subsets" or node.arguments[1:]:
        return None
    if "subsets" in ctx.symbols or "subsets" in ctx.scene.names:
        return None
    whole = as_set(ctx, value_of(ctx, node.arguments[0], SetOf(None)), None)
    return tree.Subsets(node.span, whole.type, 1 << members(whole).most, False, whole)


def is_wide(parts: Sequence[tree.Part]) -> bool:
    """Whether the options of a decision cannot be listed."""
    if any(part.counts or width(part.domain.type) > 1 for part in parts):
        return True
    return prod(part.domain.size for part in parts) > limits.OPTIONS


def one_by_one(part: tree.Part) -> tree.Part:
    """In a wide decision, `from subsets(S)` means `any ... from S`."""
    offer = part.offers[0]
    if part.offers[1:] or not isinstance(offer.items, tree.Subsets):
        return part
    things = members(offer.items.whole)
    return part.but(
        domain=part.domain._replace(most=things.most),
        offers=(offer.but(items=things),),
        counts=(number(0, part.span), number(things.most, part.span)),
    )
