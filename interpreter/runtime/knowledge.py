"""What a seat knows of each pile. It is worked out from what that seat observes, and from nothing
else, so it cannot tell whether the machine has decided a card already."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from ruleplay.model import piles
from ruleplay.model.attributes import Attribute, Sight, Words
from ruleplay.model.compiled import Compiled, NoteKind
from ruleplay.model.types import PileOf
from ruleplay.runtime import history
from ruleplay.runtime.audiences import teams_in
from ruleplay.runtime.history import BOTTOM, BY_NAME, UNSEEN, Glimpse, Moment, MomentKind, Slot
from ruleplay.runtime.observation import glimpse, observe


class Known(NamedTuple):
    """A pile from the top down, with UNSEEN for each unknown card."""

    cards: tuple[int, ...]
    whole: bool = True
    """If not, the seat cannot count the pile, and any number of cards may follow."""

    def words(self, pile: Attribute) -> Words | None:
        """As a value in which the unknown cards are undecided; None if nothing is known."""
        assert isinstance(pile.type, PileOf)
        return piles.pack(pile.type, self.cards) if self.whole or self.cards else None

    def without(self, position: int, card: int, all_different: bool) -> tuple["Known", int]:
        """After a card has left, and that card if the seat saw it or can follow it."""
        cards, whole = self
        if position != BY_NAME:
            followed = cards[position - 1] if card == UNSEEN and position <= len(cards) else card
            return _known(cards[: position - 1] + cards[position:], whole), followed
        if card == UNSEEN or not whole:
            followed = cards[0] if card == UNSEEN and whole and len({*cards}) == 1 else card
            return _known((UNSEEN,) * (len(cards) - 1), whole), followed
        # The highest of its sort is taken. That is a known one, or an unknown one above it.
        places = [at for at, one in enumerate(cards) if one in (card, UNSEEN)]
        if card in cards:
            highest = cards.index(card)
            places = [highest] if all_different else [at for at in places if at <= highest]
        first, last = places[0], places[-1]
        pairs = zip(cards[first:last], cards[first + 1 :], strict=False)
        between = (one if one == below else UNSEEN for one, below in pairs)
        return Known((*cards[:first], *between, *cards[last + 1 :])), card

    def added(self, position: int, card: int) -> "Known":
        """After a card has been put on it or under it."""
        if position == BOTTOM:
            return Known((*self.cards, card)) if self.whole else self
        return _known((card, *self.cards), self.whole)

    def shown(self, position: int, card: int) -> "Known":
        """After a look at one card."""
        cards = self.cards + (UNSEEN,) * (position - len(self.cards))
        return _known((*cards[: position - 1], card, *cards[position:]), self.whole)


def _known(cards: tuple[int, ...], whole: bool) -> Known:
    while not whole and cards[-1:] == (UNSEEN,):
        cards = cards[:-1]
    return Known(cards, whole)


Knowledge = Mapping[Slot, Known]


def at_first(game: Compiled, seat: int) -> Knowledge:
    """Before the set-up."""
    teams = teams_in(game, ())
    return {
        (pile, owner): _at_a_glance(glimpse((pile, owner), words, seat, teams))
        for pile in game.attributes
        if isinstance(pile.type, PileOf)
        for owner, words in enumerate(pile.start)
    }


def _at_a_glance(seen: Glimpse) -> Known:
    of = seen.place[0].type
    assert isinstance(of, PileOf)
    if seen.words:
        return Known(tuple(UNSEEN if one is None else one for one in piles.cells(of, seen.words)))
    hidden = Known((UNSEEN,) * (seen.size or 0), seen.size is not None)
    return hidden if seen.top == UNSEEN else hidden.shown(1, seen.top)


@lru_cache(maxsize=16)
def _changing_unseen(game: Compiled) -> frozenset[Attribute]:
    """The piles in which cards may move without a sign for those who cannot count them."""
    moves = ((one.attribute, one.target) for one in game.notes if one.kind is NoteKind.MOVED)
    quiet = (m for m in moves if all(p and p.size_hidden and p.sight is not Sight.TOP for p in m))
    return frozenset(pile for move in quiet for pile in move if pile)


def after(game: Compiled, before: Knowledge, seen: Moment) -> Knowledge:
    """With one more moment, as the seat observed it."""
    known = dict(before)
    for number, *args in seen.told if known else ():
        note = game.notes[number]
        if not note.attribute or not isinstance(of := note.attribute.type, PileOf):
            continue
        pile = note.attribute, args[0]
        cards, whole = known[pile]
        if note.kind is NoteKind.MOVED and note.target:
            known[pile], card = known[pile].without(args[1], args[4], of.all_different)
            known[note.target, args[2]] = known[note.target, args[2]].added(args[3], card)
        elif note.kind is NoteKind.SEEN:
            if whole or note.attribute not in _changing_unseen(game):
                known[pile] = known[pile].shown(args[1], args[2])
        elif note.kind is NoteKind.SHUFFLED:
            known[pile] = _known((UNSEEN,) * len(cards), whole)
        elif note.kind is NoteKind.RESET:
            sees, start = args[1], note.attribute.start[args[0]]
            known[pile] = _at_a_glance(Glimpse.of(pile, start, bool(sees)))
        if note.target in _changing_unseen(game) and not known[note.target, args[2]].whole:
            known[note.target, args[2]] = Known((), False)
    for one in seen.glimpses:
        # Whoever leaves a team remembers its cards, as long as they can follow them.
        if one.place in known and (one.words or one.size is None or seen.kind is MomentKind.GIVEN):
            known[one.place] = _at_a_glance(one)
    return before if known == before else known  # Most moments share it, which saves memory.


class _Recalled(NamedTuple):
    earlier: "_Recalled | None"
    moment: Moment | None
    known: Knowledge


class Memories(dict[int, _Recalled]):
    """For each seat, what it knew after each moment, so that none is gone through twice."""

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return Memories, ()

    def up_to(self, game: Compiled, last: Moment, seat: int) -> "Memories":
        """With one seat's knowledge taken on, or back, to another moment."""
        recalled = self.get(seat) or _Recalled(None, None, at_first(game, seat))
        fork = history.last_shared(recalled.moment, last)
        while recalled.moment is not fork and recalled.earlier:
            recalled = recalled.earlier
        for moment in history.since(fork, last) if recalled.known else ():
            known = after(game, recalled.known, observe(game, moment, seat))
            recalled = _Recalled(recalled, moment, known)
        return Memories({**self, seat: recalled})
