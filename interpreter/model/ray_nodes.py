"""The part of the checked tree that looks along straight lines of the board."""

from ruleplay.model.tree import Expr, Items, Walk
from ruleplay.model.ways import Ways


class Ray(Items):
    """The fields in one direction, nearest first, for as long as they are in `over`."""

    walk: Walk
    over: Expr | None


class Beyond(Expr):
    """The first field in one direction that is not in `over`."""

    walk: Walk
    over: Expr


class Line(Items):
    """The fields between two, on the shortest ray from the one that meets the other."""

    ways: Ways
    start: Expr
    end: Expr


class Perhaps(Expr):
    """The set of an optional thing, which is empty for none."""

    item: Expr
