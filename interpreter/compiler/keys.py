"""What a declaration goes by when a variant or a house rule replaces, removes or adds to it."""

from collections.abc import Iterator

from ruleplay.diagnostics.suggestions import sort_named
from ruleplay.diagnostics.words import Phrase
from ruleplay.model.declarations import Declaration
from ruleplay.syntax import tree as syntax

Key = tuple[str, str]
"""What sort of thing a declaration is, in the word that `remove` uses, and its name."""


_SORTS: dict[type, str] = {
    syntax.ProductKind: "kind",
    syntax.SheetKind: "kind",
    syntax.TableKind: "kind",
    syntax.OwnAbility: "ability",
    syntax.SharedAbility: "ability",
    syntax.RoundSetup: "setup",
    syntax.RoundEnding: "ending",
    syntax.SecretTeams: "teams",
    syntax.Dice: "die",
    syntax.ShapeOf: "shape",
    syntax.WordOption: "option",
    syntax.Definition: "define",
}


def target_of(node: syntax.Addition) -> Key:
    """What it adds to."""
    return node.sort.text, " of ".join(name.text for name in (node.target, node.card) if name)


def keyed(node: syntax.Node) -> Iterator[tuple[Key, syntax.Node]]:
    """A declaration with its key. Dice that share a line come one by one."""
    sort = _SORTS.get(type(node), type(node).__name__.lower())
    name = getattr(node, "name", None)
    if isinstance(node, syntax.Dice):
        for die in node.names:
            yield (sort, die.text), syntax.Dice(die.span, (die,), node.faces, node.doc)
    elif isinstance(node, syntax.Attribute | syntax.Pieces):
        yield ("attribute", f"{node.owner.name.text}.{node.name.text}"), node
    elif isinstance(node, syntax.OwnAbility):
        yield (sort, f"{node.name.text} of {node.card.text}"), node
    elif isinstance(node, syntax.SharedAbility):
        which = (
            f" where {' '.join(node.condition.span.whole_text.split())}" if node.condition else ""
        )
        yield (sort, f"{node.name.text} of each {node.variable.text}{which}"), node
    elif isinstance(node, syntax.Addition):
        yield (node.side, " ".join(target_of(node)).strip()), node
    elif isinstance(name, syntax.Integer):
        yield (sort, str(name.value)), node
    else:
        yield (sort, name.text if name else ""), node


def declaration(key: Key, node: syntax.Node) -> Declaration:
    """What the checked tree keeps of one."""
    return Declaration(*key, node.span, syntax.head_of(node), syntax.doc_of(node))


def called(key: Key) -> Phrase:
    """For a message."""
    sort = sort_named("definition" if key[0] == "define" else key[0])
    return Phrase("thing/quoted", sort=sort, name=key[1]) if key[1] else sort
