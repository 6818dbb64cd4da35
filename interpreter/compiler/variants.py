"""The variants that some rule files offer."""

from ruleplay.diagnostics import limits
from ruleplay.diagnostics.record import error, unknown, within_limit
from ruleplay.diagnostics.suggestions import named
from ruleplay.diagnostics.words import Phrase
from ruleplay.sources.layers import Stack
from ruleplay.syntax import tree as syntax


def _count(nodes: syntax.Nodes) -> None:
    for node in nodes[limits.DECLARATIONS :]:
        within_limit(len(nodes), limits.DECLARATIONS, Phrase("size/declarations"), node.span)


def variants_of(stack: Stack) -> dict[str, syntax.Variant]:
    """The variants that can be played with these files. The first is the default."""
    found: dict[str, syntax.Variant] = {}
    narrowed: syntax.Name | None = None
    for layer in stack:
        _count(layer.tree.declarations)
        only = layer.extends.variant if layer.extends else None
        if only:
            if only.text not in found:
                problem = unknown("variant", only.text, only.span, found)
                raise problem.also(
                    narrowed.span if narrowed else None, Phrase("label/this-asks-for-another")
                )
            found, narrowed = {only.text: found[only.text]}, only
        for node in layer.tree.declarations:
            if isinstance(node, syntax.Variant):
                first = found.setdefault(node.name.text, node)
                within_limit(len(found), limits.VARIANTS, Phrase("size/variants"), node.span)
                _count(node.changes)
                if first is not node:
                    problem = error(
                        "duplicate", node.name.span, what=named("variant", node.name.text)
                    )
                    raise problem.also(first.name.span, Phrase("label/first-one"))
    return found


def variants_to_try(stack: Stack, chosen: str | None) -> list[str | None]:
    """The chosen variant, or else each in turn. A game without variants has the one, None."""
    variants: list[str | None] = [] if chosen else [*variants_of(stack)]
    return variants or [chosen]
