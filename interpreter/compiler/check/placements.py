"""The placements of a shape."""

from ruleplay.compiler.check.context import Checker
from ruleplay.compiler.check.convert import plain, value_of
from ruleplay.diagnostics.record import error
from ruleplay.machine.instructions import split_words
from ruleplay.model import tree
from ruleplay.model.attributes import Words
from ruleplay.model.placements import Placements
from ruleplay.model.types import Kind, SetOf, Type, width
from ruleplay.syntax import tree as syntax


def may_have_shapes(ctx: Checker) -> list[Kind]:
    """The kinds that the rules declare themselves."""
    return [kind for kind in ctx.kinds if ("kind", kind.name) in ctx.rules.declarations]


def placements(ctx: Checker, node: syntax.Call, _wanted: Type | None) -> tree.Expr:
    """`placements(ship)`. A member without a shape has none."""
    every = next((kind for kind in ctx.kinds if isinstance(kind, Placements)), None)
    shaped = [k for k in may_have_shapes(ctx) if every and every.shapes.keys() & k.texts]
    thing, kind = plain(ctx, value_of(ctx, node.arguments[0], next(iter(shaped), None)))
    if not (every and isinstance(kind, Kind) and kind in shaped):
        raise error("type-mismatch.no-shape", thing.span, text=thing.span.text)

    def rows() -> list[Words]:
        return [split_words(every.of_shape(name), width(SetOf(every))) for name in kind.texts]

    return ctx.fold(tree.Table(node.span, SetOf(every), ctx.once((placements, kind), rows), thing))
