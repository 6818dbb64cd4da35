"""Deals a hidden pile anew, all at once, so that it has the cards that were seen to leave it.

One card at a time will not do where there are copies. Several may leave together, and nobody sees
which copy a name takes, though it matters when they were dealt from different shuffles.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from random import Random

from ruleplay.analysis.bots.card_trails import Trails, showing
from ruleplay.analysis.bots.information_sets import Effect
from ruleplay.runtime.history import BY_NAME, UNSEEN, Slot

_DRAFTS = 24


class Redeals:
    """For the pile of the first card that is not as it was seen."""

    def __init__(self, trails: Trails, pile: Slot, shown: set[int]) -> None:
        """`trails` include the input that does not fit, and `shown` is as before that."""
        self._trails, self._pile = trails, pile
        cards = [*trails.piles.get(pile, ()), *trails.left[pile]]
        self._free = [c.deal for c in cards if c.deal is not None and c.deal not in shown]
        self._named = [c.deal for c in trails.named[pile] if c.deal is not None]
        self._shown = shown - {*self._named}

    def drafts(
        self,
        expected: Sequence[Effect],
        bag: Callable[[int], Counter[int]],
        options: Sequence[int],
        draw: Random,
    ) -> Iterator[dict[int, int]]:
        """New cards by their deals, as far as the shuffled piles had them. `bag` gives the cards
        that a deal chose from."""
        trails, tried = self._trails, []
        deals = sorted({*self._free, *self._named})
        stocks = {}
        for shuffle in {trails.shuffle_of[deal] for deal in deals}:
            *earlier, last = (at for at, one in trails.shuffle_of.items() if one == shuffle)
            stocks[shuffle] = stock = bag(last) + Counter(options[at] for at in earlier)
            stock.subtract(options[at] for at in (*earlier, last) if at in self._shown)
        for attempt in range(_DRAFTS if self._free else 0):
            cards, moving, barred = self._needed(expected, options, draw)
            order = deals[:]
            for deal in draw.sample(moving, draw.randint(0, len(moving)) if attempt else 0):
                order.remove(deal)
                order.insert(draw.randint(0, len(order)), deal)
            row = [cards[deal] for deal in order]
            left = {shuffle: stock.copy() for shuffle, stock in stocks.items()}
            draft = {}
            for deal, card in sorted(zip(deals, row, strict=True), key=lambda x: x[1] == UNSEEN):
                stock = left[trails.shuffle_of[deal]]
                allowed = stock.keys() - barred if card == UNSEEN else {card}
                if not (fitting := [one for one in stock.elements() if one in allowed]):
                    break
                draft[deal] = draw.choice(fitting)
                stock[draft[deal]] -= 1
            else:
                changes = {at: card for at, card in draft.items() if card != options[at]}
                if changes and changes not in tried:
                    tried.append(changes)
                    yield changes

    def _needed(
        self, expected: Sequence[Effect], options: Sequence[int], draw: Random
    ) -> tuple[dict[int, int], list[int], set[int | None]]:
        """The card of each deal, or UNSEEN; the deals of those taken by name, which may have lain
        anywhere; and the cards of which no more may stay."""
        gone = self._trails.left[self._pile]
        cards = {deal: options[deal] for deal in (*self._free, *self._named)}
        leaving = [
            (effect[1][1], key[2])
            for effect in expected
            if (key := showing(effect)) and key[:2] == self._pile and effect[0].target
        ]
        if any(position != BY_NAME for position, _ in leaving):
            for card, (_, value) in zip(gone, leaving, strict=False):
                if card.deal is not None and card.deal in self._free and value != UNSEEN:
                    cards[card.deal] = value
            return cards, self._named, set()
        wanted, kept, spare = [value for _, value in leaving], [], []
        barred = {*wanted, *(card.value for card in gone)}
        for card in sorted(gone, key=lambda card: card.deal in self._free):
            if card.value in wanted:
                wanted.remove(card.value)
                kept.append(card.deal)
            elif card.deal is not None and card.deal in self._free:
                spare.append(card.deal)
        others = [deal for deal in self._free if deal not in (*kept, *spare)]
        cards |= dict.fromkeys(spare, UNSEEN)
        cards |= zip([*spare, *draw.sample(others, len(others))], wanted, strict=False)
        return cards, [*cards], barred
