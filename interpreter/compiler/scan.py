"""Questions about a piece of the syntax tree that lowering asks ahead of time."""

from functools import lru_cache
from typing import NamedTuple

from ruleplay.syntax import tree as syntax

_DECLARING = (syntax.Definition, syntax.Procedure, syntax.Event, syntax.Option, syntax.WordOption)


class Scan(NamedTuple):
    """What occurs in a node."""

    names: frozenset[str]
    """Names that stand alone, neither after a dot nor called."""
    used: frozenset[str]
    """Those names and the ones that are called, except where they are declared."""
    assigned: frozenset[str]
    """Names of what is changed; those after a dot keep the dot."""
    moved: frozenset[str]
    decisions: frozenset[str]
    way_outs: tuple[syntax.Name, ...]
    classes: frozenset[type]


@lru_cache(maxsize=4096)
def scan(root: syntax.Node | syntax.Nodes) -> Scan:
    """One pass over a node."""
    names, after_dot, called, declared, classes = [], set(), set(), set(), set()
    places: list[syntax.Node] = []
    moved, decisions, way_outs = set(), set(), []
    for node in syntax.walk(root):
        classes.add(type(node))
        if isinstance(node, syntax.Name):
            names.append(node)
        elif isinstance(node, syntax.Member):
            after_dot.add(node.name)
        elif isinstance(node, syntax.Call):
            called.add(node.name)
        elif isinstance(node, _DECLARING):
            declared.add(node.name)
        elif isinstance(node, syntax.Assign):
            places += node.places
        elif isinstance(node, syntax.Adjust | syntax.Add | syntax.Take):
            places.append(node.place)
        elif isinstance(node, syntax.Deal):
            places += [node.stock, node.place]
        elif isinstance(node, syntax.MoveTo | syntax.MoveAlong):
            moved.add(_place_name(node.piece))
        elif isinstance(node, syntax.Decision):
            decisions.add(node.name.text)
        elif isinstance(node, syntax.WayOut):
            way_outs.append(node.word)
    names = [name for name in names if name not in after_dot and name not in declared]
    return Scan(
        frozenset(name.text for name in names if name not in called),
        frozenset(name.text for name in names),
        frozenset({*map(_place_name, places), *moved}),
        frozenset(moved),
        frozenset(decisions),
        tuple(way_outs),
        frozenset(classes),
    )


def _place_name(place: syntax.Node) -> str:
    while isinstance(place, syntax.Index):
        place = place.owner
    if isinstance(place, syntax.Member):
        return f".{place.name.text}"
    return place.text if isinstance(place, syntax.Name) else ""
