"""The top cards of hidden piles that were shown and have not moved since, as a row keeps them."""

from typing import NamedTuple

from ruleplay.machine.native.rows import VIEWER_BITS, Sighting
from ruleplay.model.attributes import Attribute, Sight
from ruleplay.model.compiled import Compiled, NoteKind
from ruleplay.runtime import history
from ruleplay.runtime.history import Moment

EVERY_VIEWER = (1 << VIEWER_BITS) - 1


class Sightings(NamedTuple):
    """Word 0 is the latest that all saw. Each other is for one owner's pile."""

    firsts: dict[Attribute, int]
    notes: dict[int, Sighting]
    size: int

    @classmethod
    def of(cls, game: Compiled) -> "Sightings":
        """Where the size is hidden, forgetting a card would tell that it has moved."""
        firsts, size = dict[Attribute, int](), 1
        for note in game.notes:
            pile = note.attribute
            is_hidden = pile and pile.secret and pile.sight is not Sight.TOP
            if note.kind is NoteKind.SEEN and pile and is_hidden and not pile.size_hidden:
                size += pile.count * (firsts.setdefault(pile, size) == size)
        notes = {}
        for number, note in enumerate(game.notes):
            ends = [
                (firsts[p], arg)
                for p, arg in ((note.attribute, 0), (note.target, 2))
                if p in firsts
            ]
            if ends and note.kind in (
                NoteKind.SEEN,
                NoteKind.MOVED,
                NoteKind.SHUFFLED,
                NoteKind.RESET,
            ):
                notes[number] = Sighting(tuple(ends), shows=note.kind is NoteKind.SEEN)
        return cls(firsts, notes, size if firsts else 0)

    def after(self, last: Moment, seat: int | None) -> list[int]:
        """The words that native code would have; with a seat, only what that one saw."""
        words = [0] * self.size
        for moment in history.moments(last) if words else ():
            words = [0] * self.size if moment.given else words
            for number, *args in moment.told:
                if (sighting := self.notes.get(number)) and not sighting.shows:
                    for first, arg in sighting.places:
                        words[first + args[arg]] = 0
                elif sighting and args[1] == 1:
                    at, word = sighting.places[0][0] + args[0], args[2] + 1 << VIEWER_BITS
                    viewers = args[3] & (EVERY_VIEWER if seat is None or args[3] < 0 else 1 << seat)
                    words[at] |= word | viewers if viewers else 0
                    words[0] = word | viewers if args[3] < 0 else words[0]
        return words
