"""Finds the rolls whose faces go only into secrets. Nobody else sees such a roll."""

from collections.abc import Iterator

from ruleplay.compiler.check.context import Checker
from ruleplay.model import tree
from ruleplay.model.tree import Lines, Node


def hidden_rolls(ctx: Checker, watches: Lines) -> dict[tree.Roll, tree.Get | None]:
    """Each with the secret that the next line fills, if that is all that it fills."""
    if not (ctx.dice and any(attribute.secret for attribute in ctx.attributes)):
        return {}
    bodies = (watches, *(body.lines for body in ctx.instances.values()))
    nodes = list(tree.walk(bodies))
    kept = {face for node in nodes for _, face in _kept_in_secrets(node)}
    faces = [node for node in nodes if isinstance(node, tree.Face)]
    read_openly = {die for face in faces if face not in kept for die in _dice(ctx, face.die)}
    hidden = {die for face in kept for die in _dice(ctx, face.die)} - read_openly
    blocks = [*bodies, *(getattr(n, part, ()) for n in nodes for part in ("body", "otherwise"))]
    found: dict[tree.Roll, tree.Get | None] = {}
    for block in (block for block in blocks if hidden and isinstance(block, tuple)):
        lines = [line for line in block if not isinstance(line, tree.Sentence | tree.Settle)]
        for line, following in zip(lines, [*lines[1:], None], strict=False):
            if isinstance(line, tree.Roll) and not line.viewer:
                rolled = {die for dice in line.dice for die in _dice(ctx, dice)}
                places = {place for place, _ in _kept_in_secrets(following)}
                if rolled <= hidden:
                    found[line] = places.pop() if len(places) == 1 else None
    return found


def _dice(ctx: Checker, node: Node) -> list[int]:
    """Those that a value or some items could be."""
    if isinstance(node, tree.Only):
        node = node.value
    known = node.constant if isinstance(node, tree.Expr) else None
    return list(known or range(len(ctx.dice)))


def _kept_in_secrets(node: Node | None) -> Iterator[tuple[tree.Get, tree.Face]]:
    pairs: list[tuple[tree.Expr, Node]] = []
    if isinstance(node, tree.Assign):
        pairs += zip(node.places, node.values, strict=True)
    elif isinstance(node, tree.ChangeList):
        pairs.append((node.place, node.items))
    for place, value in pairs:
        whole = tree.whole(place)
        if isinstance(whole, tree.Get) and whole.attribute.secret:
            yield from ((whole, face) for face in tree.walk(value) if isinstance(face, tree.Face))
