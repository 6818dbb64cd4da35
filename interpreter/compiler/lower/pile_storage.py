"""Instructions for one owner's pile, in place in the state. `model/piles.py` has the layout."""

import copy
from collections.abc import Callable

from ruleplay.compiler.lower import bitsets
from ruleplay.compiler.lower.context import Emitter
from ruleplay.machine.instructions import WORD_BITS, Op, Operand, Slot
from ruleplay.model import tree
from ruleplay.model.attributes import Attribute
from ruleplay.model.card_nodes import Cards
from ruleplay.model.types import PileOf, bounds, width


def whole_pile(items: tree.Items) -> tree.Get | None:
    """The pile whose cards these are, if they are all different and fit into a word of bits."""
    if not isinstance(items, Cards) or not isinstance(of := items.pile.type, PileOf):
        return None
    return items.pile if of.all_different and bounds(of.item).high + 1 < WORD_BITS else None


class Pile:
    """A cell is counted from the bottom, from 0, and holds a card plus 1, or 0 if undecided."""

    def __init__(self, ctx: Emitter, attribute: Attribute, owner: Operand) -> None:
        assert isinstance(attribute.type, PileOf)
        self.attribute, self.of, self.owner = attribute, attribute.type, ctx.code.snapshot(owner)
        self._code, self._stride = ctx.code, attribute.count
        self._slots = [slot for column in ctx.layout.attributes[attribute] for slot in column]
        self._bag = 1 + self.of.cell_words

    @classmethod
    def at(cls, ctx: Emitter, place: tree.Get) -> "Pile":
        """Whose it is is settled now."""
        return cls(ctx, place.attribute, ctx.word(place.owner))

    def copied(self) -> "Pile":
        """As it is now, for a loop that may change it."""
        twin = copy.copy(self)
        twin._slots = list(self._code.copy([self._word(at) for at in range(width(self.of))]))
        twin._stride, twin.owner = 1, 0
        return twin

    def _index(self, word: Operand) -> Operand:
        return self._code.op(Op.ADD, self._code.op(Op.MUL, word, self._stride), self.owner)

    def _word(self, word: Operand) -> Operand:
        return self._code.snapshot(self._code.load(self._slots, self._index(word)))

    def _set_word(self, word: Operand, value: Operand) -> None:
        self._code.store(self._slots, self._index(word), value)

    def _locate(self, cell: Operand) -> tuple[Operand, Operand]:
        """Its word, and its first bit there."""
        code, of = self._code, self.of
        if of.cell_words == 1:
            return 1, code.op(Op.MUL, cell, of.cell_bits)
        # A division that rounds down costs the processor several times as much.
        word = code.op(Op.SHR, code.op(Op.MUL, cell, -(-(1 << 32) // of.cells_a_word)), 32)
        place = code.op(Op.SUB, cell, code.op(Op.MUL, word, of.cells_a_word))
        return code.op(Op.ADD, word, 1), code.op(Op.MUL, place, of.cell_bits)

    @property
    def length(self) -> Operand:
        """How many cards it has now."""
        return self._word(0)

    def cell(self, at: Operand) -> Operand:
        """What a cell holds."""
        word, bit = self._locate(at)
        return self._code.op(
            Op.AND, self._code.op(Op.SHR, self._word(word), bit), self.of.cell_mask
        )

    def holds(self, card: Operand) -> Operand:
        """Whether a pile of one word, without a bag, has a card."""
        return self._code.op(Op.LT, 0, self._hits(1, card))

    def _hits(self, word: Operand, card: Operand) -> Operand:
        """Asks all cells of a word at once. The lowest bit is in the lowest cell with the card."""
        code, of = self._code, self.of
        ones = sum(1 << at * of.cell_bits for at in range(min(of.capacity, of.cells_a_word)))
        everywhere = code.op(Op.MUL, code.op(Op.ADD, card, 1), ones)
        if bounds(of.item).high == 1:  # Of two sorts, each has a bit to itself.
            return code.op(Op.AND, self._word(word), everywhere)
        unlike = code.op(Op.XOR, self._word(word), everywhere)
        # Taking 1 from a cell sets its clear top bit only if the cell was 0.
        borrowed = code.op(Op.AND, code.op(Op.SUB, unlike, ones), code.op(Op.XOR, unlike, -1))
        return code.op(Op.AND, borrowed, ones << of.cell_bits - 1)

    def as_set(self) -> Operand:
        """Its cards as one word of bits; only for a `whole_pile`."""
        code, of = self._code, self.of
        cards = code.variable(self._word(self._bag) if of.shuffled else 0)

        def gather(word: Operand) -> None:
            cells, found = self._word(word), []
            for at in range(min(of.capacity, of.cells_a_word)):
                cell = code.op(Op.AND, code.op(Op.SHR, cells, at * of.cell_bits), of.cell_mask)
                found.append(code.op(Op.SHL, 1, cell))
            code.put(cards, code.op(Op.OR, cards, code.op(Op.SHR, code.fold(Op.OR, found), 1)))

        self._each_word(gather)
        return code.snapshot(cards)

    def _each_word(self, visit: Callable[[Operand], None]) -> None:
        """Those with cells that are in use."""
        code = self._code
        top = code.op(Op.SUB, self.length, code.op(Op.LT, 0, self.length))
        bitsets.count_up(code, 1, self._locate(top)[0], visit)

    def fill(self, at: Operand, card: Operand) -> None:
        """Writes a card into a cell that holds 0, or that card already."""
        code, (word, bit) = self._code, self._locate(at)
        held = code.op(Op.SHL, code.op(Op.ADD, card, 1), bit)
        self._set_word(word, code.op(Op.OR, self._word(word), held))

    def add(self, card: Operand, under: bool) -> None:
        """The caller has made sure that there is room."""
        code, of, length = self._code, self.of, self.length
        self._set_word(0, code.op(Op.ADD, length, 1))
        if not under:
            return self.fill(length, card)
        highest, carry = (
            (of.cells_a_word - 1) * of.cell_bits,
            code.variable(code.op(Op.ADD, card, 1)),
        )

        def shift(word: Operand) -> None:
            old = self._word(word)
            moved = code.op(Op.SHL, code.op(Op.AND, old, (1 << highest) - 1), of.cell_bits)
            self._set_word(word, code.op(Op.OR, moved, carry))
            code.put(carry, code.op(Op.SHR, old, highest))

        bitsets.count_up(code, 1, self._locate(length)[0], shift)

    def remove_top(self) -> None:
        """Quicker than `remove`, since nothing moves down."""
        code, last = self._code, self._code.op(Op.SUB, self.length, 1)
        word, bit = self._locate(last)
        below = code.op(Op.SUB, code.op(Op.SHL, 1, bit), 1)
        self._set_word(word, code.op(Op.AND, self._word(word), below))
        self._set_word(0, last)

    def remove(self, at: Operand) -> None:
        """Takes a cell out. Those above it move down."""
        code, of, last = self._code, self.of, self._code.op(Op.SUB, self.length, 1)
        first, bit = self._locate(at)
        old, below = self._word(first), code.op(Op.SUB, code.op(Op.SHL, 1, bit), 1)
        above = code.op(Op.SHL, code.op(Op.SHR, code.op(Op.SHR, old, bit), of.cell_bits), bit)
        self._set_word(first, code.op(Op.OR, code.op(Op.AND, old, below), above))
        self._set_word(0, last)

        def shift(word: Operand) -> None:
            old, lower = self._word(word), code.op(Op.SUB, word, 1)
            highest = (of.cells_a_word - 1) * of.cell_bits
            carry = code.op(Op.SHL, code.op(Op.AND, old, of.cell_mask), highest)
            self._set_word(lower, code.op(Op.OR, self._word(lower), carry))
            self._set_word(word, code.op(Op.SHR, old, of.cell_bits))

        if of.cell_words > 1:
            bitsets.count_up(code, code.op(Op.ADD, first, 1), self._locate(last)[0], shift)

    def clear(self, words: range) -> None:
        """Zeroes some of its words."""
        bitsets.count_up(self._code, words[0], words[-1], lambda word: self._set_word(word, 0))

    def shuffle(self) -> None:
        """Empties the cells into the bag."""
        code = self._code

        def empty(at: Operand) -> None:
            with code.when(cell := self.cell(at)):
                self.change_bag(code.op(Op.SUB, cell, 1), 1)

        bitsets.count_up(code, 0, code.op(Op.SUB, self.length, 1), empty)
        self.clear(range(1, self._bag))

    def _in_bag(self, card: Operand) -> tuple[Operand, Operand]:
        """The word that counts a card, and what one of them adds to it."""
        code = self._code
        if not self.of.all_different:
            return code.op(Op.ADD, card, self._bag), 1
        if width(self.of) == self._bag + 1:
            return self._bag, code.op(Op.SHL, 1, card)
        word, bit = (code.op(op, card, WORD_BITS) for op in (Op.DIV, Op.MOD))
        return code.op(Op.ADD, word, self._bag), code.op(Op.SHL, 1, bit)

    def change_bag(self, card: Operand, by: int) -> None:
        """Puts one in, or takes one out."""
        word, one = self._in_bag(card)
        self._set_word(word, self._code.op(Op.ADD if by > 0 else Op.SUB, self._word(word), one))

    def bag_has(self, card: Operand) -> Operand:
        """Not 0 if it does."""
        if not self.of.shuffled:
            return 0
        word, one = self._in_bag(card)
        return self._code.op(Op.AND, self._word(word), one if self.of.all_different else -1)

    def bag_words(self) -> list[Operand]:
        """A set, or a count for each card."""
        return [self._word(word) for word in range(self._bag, width(self.of))]

    def each_card(self, visit: Callable[[Operand], None]) -> None:
        """From the top down, with the bag's cards, which this uses up, for the undecided cells."""
        code, length, least = self._code, self.length, self._code.variable(0)

        def step(depth: Operand) -> None:
            card = code.variable(code.op(Op.SUB, self.cell(code.op(Op.SUB, length, depth)), 1))
            with code.when(code.op(Op.LT, card, 0) if self.of.shuffled else 0):
                top, found = code.enter(code.label()), code.label()
                code.jump_if(self.bag_has(least), found)
                code.put(least, code.op(Op.ADD, least, 1))
                code.jump(top, found)
                code.put(card, least)
                if self.of.shuffled:
                    self.change_bag(least, -1)
            visit(code.snapshot(card))

        bitsets.count_up(code, 1, length, step)

    def find(self, card: Operand) -> Slot:
        """The highest cell with a card; or else an undecided one, which gives it up from the bag;
        or else -1."""
        if self.of.all_different and not self.of.shuffled:
            return self._find_only(card)
        code, after = self._code, self._code.label()
        at = code.variable(self.length)
        wanted = code.variable(code.op(Op.ADD, card, 1))
        top, missing = code.enter(code.label()), code.label()
        code.put(at, code.op(Op.SUB, at, 1))
        code.jump_if(code.op(Op.LT, at, 0), missing)
        code.branch(code.op(Op.EQ, self.cell(at), wanted), after, top, missing)
        if self.of.shuffled:
            code.jump_unless(self.bag_has(card), after)
            self.change_bag(card, -1)
            code.put_all((at, wanted), (self.length, 0))
            code.jump(top)
        code.enter(after)
        return at

    def _find_only(self, card: Operand) -> Slot:
        code, of, at = self._code, self.of, self._code.variable(-1)

        def search(word: Operand) -> None:
            hits = self._hits(word, card)
            bit = code.unary(Op.LOWEST, code.select(hits, hits, 1))
            place = code.lookup(tuple(n // of.cell_bits for n in range(WORD_BITS)), bit)
            before = code.op(Op.MUL, code.op(Op.SUB, word, 1), of.cells_a_word)
            code.put(at, code.select(hits, code.op(Op.ADD, before, place), at))

        self._each_word(search)
        return at
