"""Which members a value could be or hold, as far as its text shows. It tells whose a place is."""

from collections.abc import Iterable
from itertools import product

from ruleplay.model import tree, values
from ruleplay.model.attributes import Attribute, Pairs, Words
from ruleplay.model.strategies import After
from ruleplay.model.types import Kind, Type, core

Possible = frozenset[int] | None
"""None if it could be anything."""
Givens = dict[tree.Local | Attribute | type[tree.Active], Possible]


def possible(node: tree.Node, given: Givens) -> Possible:
    """None itself is never among them."""
    match node:
        case tree.Literal():
            return _members(node.type, node.words)
        case tree.Read():
            return given.get(node.local)
        case tree.Active():
            return given.get(tree.Active)
        case tree.Get() if node.attribute.address is None:
            return _in_rows(node.type, node.attribute.start, possible(node.owner, given))
        case tree.Get():
            return given.get(node.attribute)
        case tree.Table():
            return _in_rows(node.type, node.rows, possible(node.index, given))
        case tree.Convert() if isinstance(core(node.type), Kind):
            alike = core(node.type) is core(node.value.type)
            return possible(node.value, given) if alike else None
        case tree.Only() | After():
            return possible(node.value, given)
        case tree.Single(item=inner) | tree.Members(collection=inner):
            return possible(inner, given)
        case tree.Collect(items=items) | tree.Index(items=items):
            return possible(items, given)
        case tree.Comprehension():
            return possible(node.value, given | {node.local: possible(node.source, given)})
        case tree.Without():
            left, right = possible(node.left, given), _surely(node.right, given)
            return None if left is None else left - right
        case tree.Union(sets=parts) | tree.Listed(items=parts):
            return _united(possible(part, given) for part in parts)
        case tree.Pair(type=Pairs(first=first, second=second)):
            sides = possible(node.first, given), possible(node.second, given)
            pairs = product(sides[0] or range(len(first)), sides[1] or range(len(second)))
            return frozenset(one * len(second) + other for one, other in pairs)
        case tree.NextSeat(type=Kind() as players, among=None, play_reversed=None):
            seats, step = possible(node.seat, given), -1 if node.backwards else 1
            return seats and frozenset((seat + step) % len(players) for seat in seats)
        case tree.Use():
            inner_given = inside(node, given)
            cases = (line for line in node.body.lines if isinstance(line, tree.Case))
            return _united(possible(case.value, inner_given) for case in cases)
    return None


def inside(use: tree.Use, given: Givens) -> Givens:
    """With the parameters and the `let`s of a definition."""
    pairs = zip(use.body.parameters, use.arguments, strict=True)
    found = given | {parameter: possible(value, given) for parameter, value in pairs}
    for line in use.body.lines:
        if isinstance(line, tree.Let):
            found[line.local] = possible(line.value, found)
    return found


def _surely(node: tree.Expr, given: Givens) -> frozenset[int]:
    """What a set is sure to hold."""
    node = tree.bare(node)
    if isinstance(node, tree.Single) and isinstance(node.item.type, Kind):
        found = possible(node.item, given)
        return found if found and len(found) == 1 else frozenset()
    return _members(node.type, node.constant) if node.constant else frozenset()


def _members(of: Type, words: Words) -> frozenset[int]:
    return frozenset(values.members(of, words))


def _in_rows(of: Type, rows: list[Words], indices: Possible) -> Possible:
    chosen = (row for at, row in enumerate(rows) if indices is None or at in indices)
    return _united(_members(of, row) for row in chosen)


def _united(parts: Iterable[Possible]) -> Possible:
    found = frozenset[int]()
    for part in parts:
        if part is None:
            return None
        found |= part
    return found
