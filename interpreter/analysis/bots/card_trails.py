"""Follows each card of a guessed game from the deal that decided it."""

from collections import Counter, defaultdict
from typing import NamedTuple

from ruleplay.analysis.bots.information_sets import Effect, Seen
from ruleplay.machine.executor import Note
from ruleplay.machine.instructions import State
from ruleplay.model import piles
from ruleplay.model.attributes import Attribute
from ruleplay.model.compiled import Compiled, NoteKind
from ruleplay.model.types import PileOf
from ruleplay.runtime.history import BOTTOM, BY_NAME, Slot

_MOST_NAMED = 6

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
        self.shuffle_of: dict[int, tuple[Slot, int]] = {}
        """For each deal: the pile that its card is from, and how often that was shuffled."""
        self.named = defaultdict[Slot, list[Card]](list)
        """The cards first seen when taken by name, since the pile was last empty."""
        self.left = defaultdict[Slot, list[Card]](list)
        """The cards that the last input took from each pile."""
        self._shuffles = Counter[Slot]()

    def follow(self, at: int, notes: list[Note], seen: Seen | None) -> dict[Showing, list[Card]]:
        """One input. Gives the cards that it moves or shows."""
        touched = defaultdict[Showing, list[Card]](list)
        self.left.clear()
        for number, *args in notes:
            note = self._game.notes[number]
            if not note.attribute or not isinstance(of := note.attribute.type, PileOf):
                continue
            pile = self._pile(*(slot := (note.attribute, args[0])))
            if note.kind is NoteKind.SHUFFLED:
                self._shuffles[slot] += 1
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
                    if args[1]:
                        self.shuffle_of[at] = slot, self._shuffles[slot]
                touched[note.attribute, args[0], value].append(card := pile[place])
                if not args[1] and seen and seen.option is None:
                    self.named_by[card] = at
                if note.target:
                    target = self._pile(note.target, args[2])
                    self.left[slot].append(pile.pop(place))
                    target.insert(len(target) if args[3] == BOTTOM else 0, card)
        for effect in seen.effects if seen and touched else ():
            if (key := showing(effect)) in touched and key and key[0]:
                news = [c for c in touched[key] if c.deal is not None and c.deal not in self.shown]
                self.shown.update(card.deal for card in news if card.deal is not None)
                if effect[0].target and effect[1][1] == BY_NAME:
                    self.named[key[0], key[1]] += news
        for slot in self.left if seen and seen.effects else ():
            if not self.piles[slot]:
                self.named[slot].clear()
            del self.named[slot][:-_MOST_NAMED]
        return touched

    def _pile(self, attribute: Attribute, owner: int) -> list[Card]:
        if (attribute, owner) not in self.piles:
            assert isinstance(attribute.type, PileOf)
            cells = piles.cells(attribute.type, attribute.words(self._first, owner))
            self.piles[attribute, owner] = [*map(Card, cells)]
        return self.piles[attribute, owner]
