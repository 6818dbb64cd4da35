"""Follows each card of a guessed game from the deal that decided it."""

from collections import defaultdict
from typing import NamedTuple

from ruleplay.analysis.bots.information_sets import Effect, Seen
from ruleplay.machine.executor import Note
from ruleplay.machine.instructions import State
from ruleplay.model import piles
from ruleplay.model.attributes import Attribute
from ruleplay.model.compiled import Compiled, NoteKind
from ruleplay.model.types import PileOf
from ruleplay.runtime.history import BOTTOM, Slot

Showing = tuple[Attribute | None, int, int]
"""A pile, its owner, and a card that leaves it or is looked at there."""


class Card(NamedTuple):
    """`deal` is the number of an input, if the card is from one that was followed."""

    value: int | None
    deal: int | None = None


def showing(effect: Effect) -> Showing | None:
    """If the effect is about a card in a pile."""
    sort, args = effect
    if sort.kind is NoteKind.MOVED or sort.kind is NoteKind.SEEN:
        return sort.attribute, args[0], args[-1 if sort.kind is NoteKind.MOVED else 2]
    return None


class Trails:
    """From some state on."""

    def __init__(self, game: Compiled, first: State) -> None:
        self._game, self._first = game, first
        self.piles: dict[Slot, list[Card]] = {}
        """Those that were touched, from the top down."""
        self.shown: set[int] = set()
        """The deals whose cards the seat has seen since."""
        self.named_by: dict[Card, int] = {}
        """The last secret input after which a card was taken by its name."""

    def follow(self, at: int, notes: list[Note], seen: Seen | None) -> dict[Showing, list[Card]]:
        """One input. Gives the cards that it moves or shows."""
        touched = defaultdict[Showing, list[Card]](list)
        for number, *args in notes:
            note = self._game.notes[number]
            if not note.attribute or not isinstance(of := note.attribute.type, PileOf):
                continue
            pile = self._pile(note.attribute, args[0])
            if note.kind is NoteKind.SHUFFLED:
                pile[:] = [Card(None)] * len(pile)
            elif note.kind is NoteKind.RESET:
                pile[:] = map(Card, piles.cells(of, note.attribute.start[args[0]]))
            elif note.kind is NoteKind.SEEN or note.kind is NoteKind.MOVED:
                value, values = args[-1 if note.target else 2], [card.value for card in pile]
                if not args[1] and value not in values and None not in values:
                    continue  # A `given` line has changed the pile.
                place = args[1] - 1 if args[1] else values.index(value if value in values else None)
                if place >= len(pile):
                    continue
                if pile[place].value is None:
                    pile[place] = Card(value, at if args[1] else None)
                touched[note.attribute, args[0], value].append(card := pile[place])
                if not args[1] and seen and seen.option is None:
                    self.named_by[card] = at
                if note.target:
                    target = self._pile(note.target, args[2])
                    del pile[place]
                    target.insert(len(target) if args[3] == BOTTOM else 0, card)
        for effect in seen.effects if seen and touched else ():
            if (key := showing(effect)) in touched and key:
                self.shown.update(card.deal for card in touched[key] if card.deal is not None)
        return touched

    def _pile(self, attribute: Attribute, owner: int) -> list[Card]:
        if (attribute, owner) not in self.piles:
            assert isinstance(attribute.type, PileOf)
            cells = piles.cells(attribute.type, attribute.words(self._first, owner))
            self.piles[attribute, owner] = [*map(Card, cells)]
        return self.piles[attribute, owner]
