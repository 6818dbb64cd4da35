"""The way from the root of a syntax tree to a place in it."""

from collections.abc import Iterator, Sequence

from ruleplay.syntax.node import Node

Path = Sequence[Node]
"""A node with all that are around it, the outermost first."""


def path_to(root: Node, line: int, column: int) -> Path:
    """The nodes at a place. A word that ends there counts, unless another begins there."""
    path = [root]
    while around := [
        child
        for _, child in children(path[-1])
        if child.span[1:3] <= (line, column) <= child.span[3:]
    ]:
        path.append(next((n for n in around if (line, column) < n.span[3:]), around[0]))
    return path


def children(node: Node) -> Iterator[tuple[str, Node]]:
    """Each with the field that holds it."""
    for field, part in vars(node).items():
        for child in part if type(part) is tuple else [part]:
            if isinstance(child, Node):
                yield field, child


def field_of(parent: Node, child: Node) -> str:
    """Which part of its parent a node is, if any."""
    return next((field for field, other in children(parent) if other is child), "")
