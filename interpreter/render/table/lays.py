"""Who has laid which card into the middle, as in a trick."""

from typing import NamedTuple

from ruleplay.model.compiled import Compiled
from ruleplay.runtime.effects import EffectKind, effects_of
from ruleplay.runtime.history import UNSEEN, Moment, Slot
from ruleplay.runtime.view import Standing


class Lay(NamedTuple):
    """A card, and the seat from which it came."""

    card: int
    seat: int


class Lays:
    """Of each common pile that holds nothing but one open card from each of some players."""

    def __init__(self, game: Compiled) -> None:
        self._game = game
        self.lying: dict[Slot, tuple[Lay, ...]] = {}
        """From the top down."""
        self.taken: dict[Slot, tuple[Lay, ...]] = {}
        """What the last move cleared away. Otherwise nobody would see a trick's last card."""

    def advance(self, seen: Moment, standing: Standing, begins_move: bool) -> None:
        """With an observed moment that the standing has taken in."""
        if begins_move:
            self.taken = {}
        for effect in effects_of(self._game, seen):
            if not (source := effect.note.attribute) or effect.kind is EffectKind.REVEAL:
                continue
            left = self.lying.pop((source, effect.owner), ())
            if left[1:] and standing.sizes.get((source, effect.owner)) == 0:
                self.taken[source, effect.owner] = left
            if effect.kind is EffectKind.MOVE and (pile := effect.note.target) and not pile.kinds:
                slot = pile, effect.receiver
                earlier = self.lying.pop(slot, ())
                seat = source.seats[effect.owner] if source.seats else None
                is_one_open_card = not effect.new[1:] and effect.new[0] != UNSEEN
                if seat is not None and is_one_open_card and all(o.seat != seat for o in earlier):
                    self.lying[slot] = Lay(effect.new[0], seat), *earlier
