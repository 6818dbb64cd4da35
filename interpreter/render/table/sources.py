"""Where the options of each decision lie, as far as its `from` says."""

from typing import NamedTuple

from ruleplay.model import tree
from ruleplay.model.attributes import Attribute
from ruleplay.model.compiled import Compiled
from ruleplay.model.inputs import Site
from ruleplay.model.summary import Summary
from ruleplay.model.types import Number

_AXES = {"columns": 0, "rows": 1}


class Source(NamedTuple):
    """Of one part of a decision."""

    attributes: frozenset[Attribute] = frozenset()
    foreign: frozenset[Attribute] = frozenset()
    """Those among them that are some other player's than the chooser's."""
    axis: int | None = None
    """If it is a column or a row of the board, the coordinate that its fields share."""


class Sources:
    """Those of one game."""

    def __init__(self, game: Compiled) -> None:
        self._found = {
            node.head: [_source(node, part) for part in node.parts]
            for node in game.tree.nodes()
            if isinstance(node, tree.Decision)
        }
        every = [source for parts in self._found.values() for source in parts]
        self.all = {one for source in every for one in source.attributes}
        self.own = {one for source in every for one in source.attributes - source.foreign}

    def of(self, site: Site, part: int) -> Source:
        """A roll or a deal has none."""
        return self._found[site.span][part] if site.span in self._found else Source()


def _is_built_in(items: tree.Items) -> bool:
    return isinstance(items.item, Number) and not Summary(items).reads


def _source(decision: tree.Decision, part: tree.Part) -> Source:
    offered = tuple(offer.items for offer in part.offers)
    chooser = decision.chooser.value.span.text
    gets = (node for node in tree.walk(offered) if isinstance(node, tree.Get))
    return Source(
        frozenset(one for one in Summary(offered).reads if isinstance(one, Attribute)),
        frozenset(g.attribute for g in gets if g.attribute.seats and g.owner.span.text != chooser),
        _AXES.get(offered[0].span.text) if offered and _is_built_in(offered[0]) else None,
    )
