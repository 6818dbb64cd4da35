"""Where each name is declared and where it is used, whatever the variant."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from ruleplay.language import syntax
from ruleplay.language.diagnostics import Diagnostic, nearest
from ruleplay.language.source import Span
from ruleplay.language.stack import Stack

_NAMED = (
    *(syntax.Kind, syntax.ProductKind, syntax.Option, syntax.WordOption, syntax.Attribute),
    *(syntax.Pieces, syntax.Board, syntax.Event, syntax.Definition, syntax.Procedure),
    *(syntax.Rule, syntax.Allow, syntax.Always, syntax.Require, syntax.Setup, syntax.Variant),
    *(syntax.Parameter, syntax.Let, syntax.Decision, syntax.Phase, syntax.AddPhase),
)
_DECLARING: dict[type, tuple[str, ...]] = {
    **dict.fromkeys(_NAMED, ("name",)),
    **dict.fromkeys((syntax.Part, syntax.ForEach, syntax.Mapping), ("variable",)),
    syntax.Kind: ("name", "members"),
    syntax.WordOption: ("name", "words"),
    syntax.Pieces: ("name", "kind"),
    syntax.Dice: ("names",),
    syntax.WayOut: ("word",),
    syntax.Seating: ("names",),
}
"""The parts of each node that give something its name."""
_NO_USE = (syntax.SetOption, syntax.Remove, syntax.Look)
_MOST_POINTED = 100


class Mentions(NamedTuple):
    """The names in one file."""

    nodes: dict[type, list[syntax.Node]]
    """All nodes by class."""
    declared: list[syntax.Name]
    uses: Counter[str]


@lru_cache(maxsize=64)
def mentions(tree: syntax.RuleFile) -> Mentions:
    """One pass over a file."""
    nodes: dict[type, list[syntax.Node]] = {}
    for node in syntax.walk(tree):
        nodes.setdefault(type(node), []).append(node)
    declared: list[syntax.Node] = []
    for sort, parts in _DECLARING.items():
        for node in nodes.get(sort, ()):
            for part in (getattr(node, name) for name in parts):
                declared += part if isinstance(part, tuple) else [part]
    for node in nodes.get(syntax.Run, ()):
        declared += syntax.walk(node)
    for node in nodes.get(syntax.Where, ()):
        declared.append(getattr(vars(node)["subject"], "left", node))
    passed = {*declared, *(vars(node)["name"] for sort in _NO_USE for node in nodes.get(sort, ()))}
    uses = Counter(vars(name)["text"] for name in nodes.get(syntax.Name, ()) if name not in passed)
    return Mentions(nodes, [name for name in declared if isinstance(name, syntax.Name)], uses)


def pointed(stack: Stack, found: Iterable[Diagnostic]) -> list[Diagnostic]:
    """The same findings. An unknown name also shows the declaration that may be at fault."""
    return [
        _point(stack, one) if one.span and one.code == "unknown-name" and n < _MOST_POINTED else one
        for n, one in enumerate(found)
    ]


def _point(stack: Stack, found: Diagnostic) -> Diagnostic:
    name, known = str(found.facts.get("name")), found.facts.get("known")
    files = [mentions(layer.tree) for layer in stack]
    declared = [node for file in files for node in file.declared]
    if not isinstance(known, list):
        known = [node.text for node in declared]
    meant = nearest(name, known)
    places = [node.span for node in declared if node.text == meant != name]
    if place := _closest(places, found.span):
        found = found.also(place, f'"{meant}" is declared here')
    # A slip in a declaration leaves a name that nothing uses.
    spare = [node for node in declared if not any(file.uses[node.text] for file in files)]
    others = [node.text for node in spare if node.text not in (name, meant)]
    meant = nearest(name, others)
    if place := _closest([node.span for node in spare if node.text == meant], found.span):
        return found.also(place, "nothing uses this name")
    same = _closest([node.span for node in declared if node.text == name], found.span)
    if same and not places:
        return found.also(same, f'this "{name}" cannot be used there')
    for file in files if known and not places else ():
        for sort in (syntax.Kind, syntax.WordOption):
            for node in file.nodes.get(sort, ()):
                if {getattr(part, "text", "") for part in syntax.walk(node)}.issuperset(known):
                    return found.also(syntax.head_of(node), "they are declared here")
    return found


def _closest(places: list[Span], to: Span | None) -> Span | None:
    """The last one above a place, or else the first."""
    above = [p for p in places if to and p.source is to.source and p.line <= to.line]
    return max(above, key=lambda place: place.line) if above else next(iter(places), None)
