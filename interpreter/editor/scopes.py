"""The local names that can be seen from a place in a syntax tree."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from ruleplay.editor.symbols import Symbol, symbol
from ruleplay.syntax import tree as syntax

Path = Sequence[syntax.Node]
"""A node with all that are around it, the file first."""


def path_to(tree: syntax.Node, line: int, column: int) -> Path:
    """The nodes at a place. A word that ends there counts, unless another begins there."""
    path = [tree]
    while around := [
        child
        for child in _children(path[-1])
        if child.span[1:3] <= (line, column) <= child.span[3:]
    ]:
        path.append(next((n for n in around if (line, column) < n.span[3:]), around[0]))
    return path


def _children(node: syntax.Node) -> Iterator[syntax.Node]:
    for part in vars(node).values():
        for child in part if type(part) is tuple else [part]:
            if isinstance(child, syntax.Node):
                yield child


def locals_at(path: Path, trees: Sequence[syntax.RuleFile]) -> list[Symbol]:
    """The outermost first. `trees` are all files of the game, where a rule finds its decision."""
    found: list[Symbol] = []
    for node, child in pairwise(path):
        found += _from_elsewhere(node, child, trees)
        found += _bound_by(node)
        for row in vars(node).values():
            if type(row) is tuple and child in row:
                for earlier in row[: row.index(child)]:
                    found += _left_behind(earlier)
        if isinstance(node, syntax.Seating) or (
            isinstance(node, syntax.Let) and child is node.name
        ):
            found += _left_behind(node)
    return [one for one in found if one.name]


def _bound_by(node: syntax.Node) -> Iterator[Symbol]:
    """The names that last while a node does."""
    for parameter in getattr(node, "parameters", None) or ():
        yield symbol("local", parameter.name, parameter)._replace(heading=parameter.span.text)
    variable = getattr(node, "variable", None)
    if isinstance(node, syntax.Where) and isinstance(node.subject, syntax.Compare):
        variable = node.subject.left
    if isinstance(variable, syntax.Name):
        yield symbol("local", variable, node)._replace(sentence="")


def _left_behind(node: syntax.Node) -> Iterator[Symbol]:
    """The names that last for the rest of the block in which a node stands."""
    if isinstance(node, syntax.Let):
        yield symbol("local", node.name, node)
    elif isinstance(node, syntax.Part):
        yield from _bound_by(node)
    elif isinstance(node, syntax.Seating):
        yield from (symbol("local", name, node) for name in node.names)
    elif isinstance(
        node, syntax.Decision | syntax.DecisionOtherwise | syntax.Phase | syntax.AddPhase
    ):
        for child in _children(node):
            yield from _left_behind(child)


def _from_elsewhere(
    node: syntax.Node, child: syntax.Node, trees: Sequence[syntax.RuleFile]
) -> Iterator[Symbol]:
    """A rule sees what its decision sees, and a house rule's phase what the other phases leave."""
    if isinstance(node, syntax.Rule | syntax.Allow):
        for tree in trees:
            for other in syntax.walk(tree):
                if isinstance(other, syntax.Decision) and other.name.text == node.decision.text:
                    path = path_to(tree, other.name.span.line, other.name.span.column)
                    if not any(isinstance(outer, syntax.Rule | syntax.Allow) for outer in path):
                        yield from locals_at(path, trees)
                        yield from _left_behind(other)
    elif isinstance(node, syntax.AddPhase) or (
        isinstance(node, syntax.Replace) and isinstance(child, syntax.Phase)
    ):
        for other in syntax.walk(tuple(trees)):
            if isinstance(other, syntax.Phase | syntax.AddPhase) and other not in (node, child):
                yield from _left_behind(other)
