"""Where the cards that a player does not see may lie after `given` lines."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from random import Random

from ruleplay.analysis.bots.information_sets import addresses_of
from ruleplay.machine.instructions import State, split_words
from ruleplay.model import piles
from ruleplay.model.attributes import Attribute, Sight, Words
from ruleplay.model.types import PileOf
from ruleplay.runtime.history import UNSEEN, Glimpse

Swap = tuple[int, int, int]
"""Two cards that change places, and a seed that picks among their copies."""


def cards_in(pile: Attribute, owner: int, state: State) -> tuple[list[int], list[int]]:
    """Those that are decided, and those in its bag."""
    assert isinstance(pile.type, PileOf)
    words = pile.words(state, owner)
    decided = [card for card in piles.cells(pile.type, words) if card is not None]
    return decided, piles.bag(pile.type, words) if pile.type.shuffled else []


def dealt_anew(
    pack: Sequence[Attribute],
    before: State,
    after: State,
    glimpses: Sequence[Glimpse],
    seed: int,
    swaps: Sequence[Swap],
) -> State:
    """`pack` has the piles of one kind of card, and `after` is right for those that are seen."""
    hidden = {one.place: one for one in glimpses if one.place[0] in pack}
    left = Counter[int]()
    for pile in pack:
        for owner in range(pile.count):
            left.update(chain(*cards_in(pile, owner, before)))
            if (pile, owner) not in hidden:
                left.subtract(chain(*cards_in(pile, owner, after)))
    left.subtract(one.top for one in hidden.values())
    cards, state = sorted(left.elements()), [*after]
    Random(seed).shuffle(cards)
    for *pair, which in swaps:
        places = [[at for at, card in enumerate(cards) if card == one] for one in pair]
        if all(places):
            here, there = map(Random(which).choice, places)
            cards[here], cards[there] = cards[there], cards[here]
    # Piles that cannot be counted come last, and the largest of them takes what is left.
    sizes = {place: place[0].words(before, place[1])[0] for place in hidden}
    in_order = sorted(hidden.values(), key=lambda one: (one.size is None, sizes[one.place]))
    for glimpse in in_order:
        (pile, owner), of = glimpse.place, glimpse.place[0].type
        assert isinstance(of, PileOf)
        size, top = glimpse.size, [glimpse.top] * (glimpse.top != UNSEEN)
        if size is None:
            size = of.capacity if glimpse is in_order[-1] else max(sizes[glimpse.place], len(top))
        taken, cards = top + cards[: size - len(top)], cards[size - len(top) :]
        is_stock = pile.sight is Sight.NOBODY and cards_in(pile, owner, before)[1]
        words = _shuffled(of, taken) if is_stock else piles.pack(of, taken)
        for address, word in zip(addresses_of(glimpse.place), words, strict=True):
            state[address] = word
    return tuple(state)


def _shuffled(of: PileOf, cards: list[int]) -> Words:
    cells = (len(cards), *[0] * of.cell_words)
    size = len(piles.pack(of, ())) - len(cells)
    if of.all_different:
        return *cells, *split_words(sum(1 << card for card in cards), size)
    return *cells, *map(cards.count, range(size))
