"""Points from an unknown name to the declaration that may be at fault, in whatever variant."""

from collections.abc import Iterable
from functools import lru_cache

from ruleplay.compiler.check.survey import survey
from ruleplay.diagnostics.record import Diagnostic
from ruleplay.diagnostics.spans import Span
from ruleplay.diagnostics.suggestions import nearest
from ruleplay.diagnostics.words import Phrase
from ruleplay.sources.layers import Stack
from ruleplay.syntax import tree as syntax

_NAMED = (
    *(syntax.Kind, syntax.ProductKind, syntax.Option, syntax.WordOption, syntax.Attribute),
    *(syntax.Pieces, syntax.Board, syntax.Event, syntax.Definition, syntax.Procedure),
    *(syntax.Rule, syntax.Allow, syntax.Always, syntax.Require, syntax.Setup, syntax.Variant),
    *(syntax.Parameter, syntax.Let, syntax.Decision, syntax.Phase, syntax.AddPhase),
    *(syntax.Ability, syntax.Team, syntax.RoundSetup, syntax.RoundEnding),
    syntax.Measure,
)
_DECLARING: dict[type, tuple[str, ...]] = {
    **dict.fromkeys(_NAMED, ("name",)),
    **dict.fromkeys((syntax.Part, syntax.Several, syntax.ForEach, syntax.Mapping), ("variable",)),
    syntax.Kind: ("name", "members"),
    syntax.WordOption: ("name", "words"),
    syntax.Pieces: ("name", "kind"),
    syntax.Dice: ("names",),
    syntax.WayOut: ("word",),
    syntax.Seating: ("names",),
}
"""The parts of each node that give something its name."""
_NO_USE = (
    syntax.SetOption,
    syntax.Remove,
    syntax.Look,
    syntax.OwnAbility,
    syntax.SharedAbility,
    syntax.Calling,
    syntax.Tell,
)
_MOST_POINTED = 100


@lru_cache(maxsize=64)
def _names_in(tree: syntax.RuleFile) -> tuple[list[syntax.Name], set[str]]:
    """The names that one file declares, and those that it uses."""
    found = survey(tree)
    declared: list[syntax.Node] = []
    for sort, parts in _DECLARING.items():
        nodes: list[syntax.Node] = found.all(sort)
        for node in nodes:
            for part in (getattr(node, name) for name in parts):
                declared += part if isinstance(part, tuple) else [part]
    declared += syntax.walk(tuple(found.all(syntax.Run)))
    declared += [getattr(node.subject, "left", node) for node in found.all(syntax.Where)]
    passed = {*declared, *(vars(node)["name"] for node in found.all(*_NO_USE))}
    used = {name.text for name in found.all(syntax.Name) if name not in passed}
    return [name for name in declared if isinstance(name, syntax.Name)], used


def used_names(stack: Stack) -> set[str]:
    """In any file, variant or example."""
    return {name for layer in stack for name in _names_in(layer.tree)[1]}


def pointed(stack: Stack, found: Iterable[Diagnostic]) -> list[Diagnostic]:
    """The same findings. An unknown name also shows the declaration that may be at fault."""
    return [
        _point(stack, one) if one.span and one.code == "unknown-name" and n < _MOST_POINTED else one
        for n, one in enumerate(found)
    ]


def _point(stack: Stack, found: Diagnostic) -> Diagnostic:
    name, known = str(found.facts.get("name")), found.facts.get("known")
    declared, used = (
        [node for layer in stack for node in _names_in(layer.tree)[0]],
        used_names(stack),
    )
    if not isinstance(known, list):
        known = [node.text for node in declared]
    meant = nearest(name, known)
    places = [node.span for node in declared if node.text == meant != name]
    if place := _closest(places, found.span):
        found = found.also(place, Phrase("label/meant", name=meant))
    # A slip in a declaration leaves a name that nothing uses.
    spare = [node for node in declared if node.text not in used]
    others = [node.text for node in spare if node.text not in (name, meant)]
    meant = nearest(name, others)
    if place := _closest([node.span for node in spare if node.text == meant], found.span):
        return found.also(place, Phrase("label/nothing-uses-this-name"))
    same = _closest([node.span for node in declared if node.text == name], found.span)
    if same and not places:
        return found.also(same, Phrase("label/out-of-reach", name=name))
    for layer in stack if known and not places else ():
        for node in survey(layer.tree).all(syntax.Kind, syntax.WordOption):
            if {getattr(part, "text", "") for part in syntax.walk(node)}.issuperset(known):
                return found.also(syntax.head_of(node), Phrase("label/they-are-declared-here"))
    return found


def _closest(places: list[Span], to: Span | None) -> Span | None:
    """The last one above a place, or else the first."""
    above = [p for p in places if to and p.source is to.source and p.line <= to.line]
    return max(above, key=lambda place: place.line) if above else next(iter(places), None)
