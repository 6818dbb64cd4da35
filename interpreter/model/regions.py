"""Which fields are a step apart, and the nodes of the checked tree that ask about it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

from ruleplay.model.tree import Expr, Items, Walk
from ruleplay.model.types import NONE


class Graph:
    """`ends` has for each field those that one step leads to. All are indices."""

    def __init__(self, ends: Iterable[Iterable[int]]) -> None:
        self.ends = [sorted(set(some)) for some in ends]

    @cached_property
    def backwards(self) -> "Graph":
        """With each step turned round."""
        starts: list[list[int]] = [[] for _ in self.ends]
        for start, ends in enumerate(self.ends):
            for end in ends:
                starts[end].append(start)
        return Graph(starts)

    @cached_property
    def both_ways(self) -> "Graph":
        """With each step in either direction."""
        return Graph(on + back for on, back in zip(self.ends, self.backwards.ends, strict=True))

    @cached_property
    def shifts(self) -> dict[int, int]:
        """By how far a step changes the index: the set of fields that have one. A grid has few."""
        found: dict[int, int] = defaultdict(int)
        for start, ends in enumerate(self.ends):
            for end in ends:
                found[end - start] |= 1 << start
        return found

    def distances(self, starts: Sequence[int]) -> tuple[int, ...]:
        """The fewest steps from any of some fields to each field, or NONE."""
        steps, waiting = dict.fromkeys(starts, 0), list(starts)
        for field in waiting:
            for end in self.ends[field]:
                if end not in steps:
                    steps[end] = steps[field] + 1
                    waiting.append(end)
        return tuple(steps.get(field, NONE) for field in range(len(self.ends)))


class Connected(Expr):
    """The fields of `within` that are joined to one of `start` without leaving it."""

    graph: Graph
    start: Expr
    within: Expr


class Regions(Items):
    """The parts that a set falls into, each a set."""

    graph: Graph
    within: Expr


class Distance(Expr):
    """By the shortest way. Each end is a field or a set."""

    graph: Graph
    start: Expr
    end: Expr


class DistanceAlong(Expr):
    """By the way that a move takes. The end is a set."""

    walk: Walk
    end: Expr
