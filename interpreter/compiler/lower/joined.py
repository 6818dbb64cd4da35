"""Lists and piles that are joined with `+`. A loop can go over them without storing the whole."""

from ruleplay.compiler.lower.context import Emitter, Visit
from ruleplay.model import tree


def joined_in(value: tree.Expr) -> bool:
    """Whether a value is lists or piles that are joined, in place or by a definition."""
    if isinstance(value, tree.Use):
        cases = [line for line in value.body.lines if isinstance(line, tree.Case)]
        return len(cases) == 1 and joined_in(cases[0].value)
    return isinstance(value, tree.Collect) and isinstance(value.items, tree.Chained)


def each_joined(ctx: Emitter, value: tree.Expr, visit: Visit) -> None:
    """A loop over such a value that does not store it, since piles can be very long."""
    ctx.emit(value.items if isinstance(value, tree.Collect) else value, visit)
