"""How a pile lies in slots: its length, its cells from the bottom up, and its bag.

A cell holds a card plus 1, or 0 while it is undecided, and several cells share a word. Shuffling
empties the cells into the bag and draws no number; a cell is decided when its card is first drawn
or seen. The undecided cells always lie together. Only a pile that is ever shuffled has a bag: a
set if no two cards are alike, and else a count for each card.
"""

from collections.abc import Sequence

from ruleplay.machine.instructions import bits, join_words
from ruleplay.model.types import PileOf, width


def pack(of: PileOf, cards: Sequence[int]) -> tuple[int, ...]:
    """The words of a pile with these cards, the top one first; -1 leaves a cell undecided."""
    words = [len(cards), *[0] * (width(of) - 1)]
    a_word, cell_bits = of.cells_a_word, of.cell_bits
    for at, card in enumerate(reversed(cards)):
        word, place = divmod(at, a_word)
        words[1 + word] |= card + 1 << place * cell_bits
    return tuple(words)


def cells(of: PileOf, words: Sequence[int]) -> list[int | None]:
    """The cards from the top down; None where it is undecided."""
    a_word, cell_bits, mask = of.cells_a_word, of.cell_bits, of.cell_mask
    places = (divmod(at, a_word) for at in reversed(range(words[0])))
    found = (words[1 + word] >> place * cell_bits & mask for word, place in places)
    return [cell - 1 if cell else None for cell in found]


def bag(of: PileOf, words: Sequence[int]) -> list[int]:
    """The cards of the undecided cells, in the order of their kind."""
    rest = list(words[1 + of.cell_words :])
    if of.all_different:
        return bits(join_words(rest))
    return [card for card, count in enumerate(rest) for _ in range(count)]
