"""Where the cards that a player does not see may lie, where no deal says so."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain
from random import Random

from ruleplay.analysis.bots.information_sets import addresses_of
from ruleplay.machine.instructions import State, split_words
from ruleplay.model import piles
from ruleplay.model.attributes import Attribute, Sight
from ruleplay.model.types import PileOf
from ruleplay.runtime.history import UNSEEN, Glimpse, Slot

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
    _swap(cards, swaps)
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
        _write(state, glimpse.place, *(([UNSEEN] * len(taken), taken) if is_stock else (taken, [])))
    return tuple(state)


def with_swaps(state: State, known: Mapping[Slot, Sequence[int]], swaps: Sequence[Swap]) -> State:
    """Among piles of one kind. `known` has for each the cards that must stay, or else UNSEEN."""
    found, cards, changed = {}, list[int](), [*state]
    for (pile, owner), fixed in known.items():
        assert isinstance(pile.type, PileOf)
        cells = piles.cells(pile.type, pile.words(state, owner))
        stay = {at for at, card in enumerate(fixed) if card != UNSEEN}
        free = [at for at, card in enumerate(cells) if card is not None and at not in stay]
        row, bag = [UNSEEN if c is None else c for c in cells], cards_in(pile, owner, state)[1]
        found[pile, owner] = row, free, bag
        cards += [*(row[at] for at in free), *bag]
    _swap(cards, swaps)
    rest = iter(cards)
    for place, (row, free, bag) in found.items():
        for at in free:
            row[at] = next(rest)
        _write(changed, place, row, [next(rest) for _ in bag])
    return tuple(changed)


def _swap(cards: list[int], swaps: Sequence[Swap]) -> None:
    for *pair, which in swaps:
        places = [[at for at, card in enumerate(cards) if card == one] for one in pair]
        if all(places):
            here, there = (
                places[0][which % len(places[0])],
                places[1][(which >> 15) % len(places[1])],
            )
            cards[here], cards[there] = cards[there], cards[here]


def _write(state: list[int], place: Slot, cells: list[int], bag: list[int]) -> None:
    of = place[0].type
    assert isinstance(of, PileOf)
    words = [*piles.pack(of, cells)]
    if size := len(words) - 1 - of.cell_words:
        as_set = split_words(sum(1 << card for card in bag), size)
        words[-size:] = as_set if of.all_different else map(bag.count, range(size))
    for address, word in zip(addresses_of(place), words, strict=True):
        state[address] = word
