"""Statements that give a secret away, as far as their text shows it."""

from collections.abc import Iterable, Iterator

from ruleplay.diagnostics.record import Diagnostic, warning
from ruleplay.diagnostics.words import Phrase
from ruleplay.model import card_nodes as cards
from ruleplay.model import tree
from ruleplay.model.attributes import Sight


def open_choices(bodies: Iterable[tree.Lines]) -> Iterator[Diagnostic]:
    """Cards that are chosen in front of all, and then go from one hidden pile to another."""
    nodes = list(tree.walk(tuple(bodies)))
    decisions = (node for node in nodes if isinstance(node, tree.Decision) and not node.secret)
    chosen = {choice: decision for decision in decisions for choice in decision.choices}
    for show in nodes:
        for shown in show.shown if isinstance(show, cards.Show) else ():
            if isinstance(shown, tree.Read):
                chosen.pop(shown.local, None)
    for put in nodes:
        if isinstance(put, cards.Put) and _is_hidden(put.source) and _is_hidden(put.target):
            moved = () if isinstance(put.cards, cards.CardAt) else tree.walk(put.cards)
            for read in moved:
                if isinstance(read, tree.Read) and (decision := chosen.get(read.local)):
                    found = warning("leak.choice", decision.head, name=read.local.name)
                    yield found.also(put.span, Phrase("label/moved-unseen"))


def _is_hidden(pile: tree.Get) -> bool:
    return pile.attribute.sight not in (Sight.ALL, Sight.TOP)
