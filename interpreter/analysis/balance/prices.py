"""What cards cost, as far as the rules of a decision tell."""

from ruleplay.model import tree
from ruleplay.model.compiled import Compiled
from ruleplay.model.summary import Summary
from ruleplay.model.types import Kind, Number, Plain, core

_Column = tuple[Plain | None, tuple[int, ...]]
"""A kind, and a number for each of its members."""


def prices_of(game: Compiled) -> dict[tuple[str, str], int]:
    """By decision and card. A price is a column that the decision holds below something else, as
    in `must card.cost <= purse`. Several are added up."""
    found = {}
    for node in game.tree.nodes():
        if isinstance(node, tree.Decision):
            limited = _limited(node)
            for kind in (part.domain.item for part in node.parts):
                own = [numbers for of, numbers in limited if of is kind]
                if own and isinstance(kind, Kind):
                    for card, prices in zip(kind.texts, zip(*own, strict=True), strict=True):
                        found[node.name, card] = sum(prices)
    return found


def _limited(decision: tree.Decision) -> set[_Column]:
    limits = decision.parts, decision.rules
    nodes = list(tree.walk((limits, tuple(body.lines for body in Summary(limits).runs))))
    negated = {node.operand for node in nodes if isinstance(node, tree.Not)}
    found = set[_Column]()
    for node in nodes:
        if isinstance(node, tree.Compare) and node.operator != "is":
            sides = _columns(node.left), _columns(node.right)
            lower, upper = sides if (node.operator == "<") != (node in negated) else sides[::-1]
            found |= lower - upper
    return found


def _columns(value: tree.Expr) -> set[_Column]:
    tables = (node for node in tree.walk(value) if isinstance(node, tree.Table))
    return {
        (core(table.index.type), tuple(row[0] for row in table.rows))
        for table in tables
        if isinstance(table.type, Number)
    }
