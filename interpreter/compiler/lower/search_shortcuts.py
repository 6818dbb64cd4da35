"""What the search of a plan, or for the legal moves of a wide decision, can spare itself."""

from collections.abc import Iterator
from typing import NamedTuple

from ruleplay.machine.instructions import Op
from ruleplay.model import tree
from ruleplay.model.types import Number


class Bound(NamedTuple):
    """What a `must` says of a number: that it is at least, or at most, `value` plus `offset`."""

    must: tree.Must
    lower: bool
    value: tree.Expr
    offset: int


def reads(root: object) -> set[tree.Local]:
    """The locals that a piece of the rules looks at."""
    return {node.local for node in tree.walk(root) if isinstance(node, tree.Read)}


def _is(node: tree.Node, local: tree.Local) -> bool:
    return isinstance(node, tree.Read) and node.local is local


def only_counts(root: object, local: tree.Local) -> bool:
    """Whether a piece of the rules asks nothing of some things but how many they are."""
    nodes = [*tree.walk(root)]
    counting = (n for n in nodes if isinstance(n, tree.Builtin) and n.name in ("count", "any"))
    counted = sum(_is(node.arguments[0], local) for node in counting)
    return counted == sum(_is(node, local) for node in nodes)


def alike_for_all_options(decision: tree.Decision) -> list[tree.Let]:
    """The `let`s of its rules that take a loop, and do not depend on the option."""

    def named_in(root: object) -> set[tree.Local]:
        return {n.local for n in tree.walk(root) if isinstance(n, tree.Let | tree.Comprehension)}

    varying = named_in(decision.rules) | {part.local for part in decision.parts}
    return [
        let
        for let in tree.walk(decision.rules)
        if isinstance(let, tree.Let)
        and any(isinstance(node, tree.Items) for node in tree.walk(let.value))
        and varying.isdisjoint(reads(let.value) - named_in(let.value))
    ]


def bounds_on(local: tree.Local, rule: tree.Rule) -> Iterator[Bound]:
    """From the comparisons that a rule begins with. A later one may rely on what precedes it."""
    for line in (line for line in rule.body if not isinstance(line, tree.Sentence)):
        if not isinstance(line, tree.Must):
            return
        for condition in _conjuncts(line.condition):
            found = _bounds(line, condition, local)
            if not found:
                return
            yield from found


def _conjuncts(condition: tree.Expr) -> list[tree.Expr]:
    if isinstance(condition, tree.Logic) and condition.op is Op.AND:
        return _conjuncts(condition.left) + _conjuncts(condition.right)
    return [condition]


def _bounds(must: tree.Must, condition: tree.Expr, local: tree.Local) -> list[Bound]:
    negated = isinstance(condition, tree.Not)
    test = condition.operand if isinstance(condition, tree.Not) else condition
    if not isinstance(test, tree.Compare):
        return []
    flipped = _is(test.right, local)
    own, other = (test.right, test.left) if flipped else (test.left, test.right)
    if not _is(own, local) or local in reads(other) or not isinstance(other.type, Number):
        return []
    if test.operator == "is":
        return [] if negated else [Bound(must, lower, other, 0) for lower in (True, False)]
    above = (test.operator == ">") != flipped
    return [Bound(must, above != negated, other, 0 if negated else 1 if above else -1)]
