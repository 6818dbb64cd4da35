"""A pile as every picture shows it: from the top down, with a back for each unknown card."""

from itertools import groupby
from typing import NamedTuple

from ruleplay.model import piles
from ruleplay.model.attributes import Attribute, Sight
from ruleplay.model.types import PileOf
from ruleplay.runtime.history import Slot
from ruleplay.runtime.view import Standing

_MOST_ALIKE = 5
"""More equal cards in a row are drawn as one, with their number."""
_MOST_RUNS = 16


class Run(NamedTuple):
    """Equal cards in a row. None is a back."""

    card: int | None
    times: int = 1
    covered: bool = False
    """Whether it is known, but lies face down."""


class Spread(NamedTuple):
    """`size` is None if the onlooker cannot count it."""

    runs: list[Run]
    size: int | None
    goes_on: bool
    """Whether there may be more cards under these."""


def spread(standing: Standing, slot: Slot) -> Spread | None:
    """Of a pile, or of a hidden set or list that can be counted. None for anything else."""
    attribute, words, size = slot[0], standing.values[slot], standing.sizes.get(slot)
    if words is not None and isinstance(attribute.type, PileOf):
        cards = piles.cells(attribute.type, words)
    elif words is None and size is not None:
        cards = [None] * size
    else:
        return None
    if attribute.shown_sorted:
        top = int(attribute.sight is Sight.TOP)
        cards[top:] = sorted(cards[top:], key=lambda card: (card is None, card))
    runs: list[Run] = []
    each = (Run(card, 1, _is_covered(attribute, at, card)) for at, card in enumerate(cards))
    for run, alike in groupby(each):
        count = len(list(alike))
        runs += [run._replace(times=count)] if count > _MOST_ALIKE else [run] * count
    in_hand = attribute.sight in (Sight.OWNER, Sight.OTHERS, Sight.TEAM)
    shown = runs if in_hand else runs[:_MOST_RUNS]
    return Spread(shown, size, size is None or len(shown) < len(runs))


def _is_covered(pile: Attribute, at: int, card: int | None) -> bool:
    return card is not None and (pile.sight is Sight.NOBODY or (pile.sight is Sight.TOP and at > 0))
