"""Statements that can have no effect, as far as their text shows it."""

import re
from collections.abc import Iterator
from itertools import pairwise

from ruleplay.language import syntax
from ruleplay.language.diagnostics import Diagnostic, warning
from ruleplay.language.mentions import mentions
from ruleplay.language.scan import scan

_LEAVING = (syntax.End, syntax.GoTo, syntax.Win, syntax.NoWinner)
_WITH_BLOCKS = (
    *(syntax.Turn, syntax.Phase, syntax.AddPhase, syntax.Setup, syntax.Procedure, syntax.Rule),
    *(syntax.OnMove, syntax.When, syntax.Conditional, syntax.ForEach, syntax.Repeat),
    *(syntax.WhileLoop, syntax.Plan, syntax.Later, syntax.DecisionOtherwise),
    *(syntax.Definition, syntax.Event),
)


def idle_statements(tree: syntax.RuleFile) -> Iterator[Diagnostic]:
    """In every variant of one file."""
    nodes = mentions(tree).nodes
    for node in (node for sort in _WITH_BLOCKS for node in nodes.get(sort, ())):
        for block in (getattr(node, "body", None), getattr(node, "otherwise", None)):
            yield from _block([line for line in block or () if type(line) is not syntax.Sentence])
        if isinstance(node, syntax.Rule) and not scan(node).classes & {syntax.Must, syntax.Prefer}:
            yield warning("no-effect.rule", node.name.span)
    for node in nodes.get(syntax.Compare, ()):
        assert isinstance(node, syntax.Compare)
        if _same(node.left, node.right):
            yield warning("no-effect.same-sides", node.span)
    for node in nodes.get(syntax.Arithmetic, ()):
        ends = re.fullmatch("([0-9]+)-([0-9]+)", node.span.text)
        if ends and int(ends[1]) < int(ends[2]):
            yield warning("no-effect.dash", node.span, low=ends[1], high=ends[2])
    for node in nodes.get(syntax.NegationOf, ()):
        if isinstance(vars(node)["operand"], syntax.NegationOf):
            yield warning("no-effect.not-not", node.span)


def _block(lines: list[syntax.Node]) -> Iterator[Diagnostic]:
    for line in lines:
        if isinstance(line, syntax.Assign) and _same(line.places, line.values):
            yield warning("no-effect.same-value", line.span)
    for above, line in pairwise(lines):
        if _leaves(above) and not isinstance(line, syntax.Phase):
            found = warning("no-effect.unreached", line.span)
            yield found.also(above.span, "the game always goes on elsewhere after this")
            return
        if _same(above, line):
            yield warning("duplicate.line", line.span).also(above.span, "the first one")


def _leaves(line: syntax.Node) -> bool:
    if isinstance(line, syntax.Conditional) and line.otherwise:
        return all(any(map(_leaves, block)) for block in (line.body, line.otherwise))
    return isinstance(line, _LEAVING)


def _same(one: object, other: object) -> bool:
    """Whether two pieces of the tree say the same."""
    if type(one) is not type(other):
        return False
    if isinstance(one, syntax.Node):
        return all(name == "span" or _same(a, vars(other)[name]) for name, a in vars(one).items())
    if isinstance(one, tuple) and isinstance(other, tuple):
        return len(one) == len(other) and all(map(_same, one, other))
    return one == other
