"""How a game stands for one onlooker, kept up from moment to moment with what that one sees."""

import copy
from collections.abc import Iterator

from ruleplay.model.attributes import Attribute, Words
from ruleplay.model.compiled import Compiled
from ruleplay.model.inputs import SiteKind
from ruleplay.model.types import ListOf, PileOf, SetOf, core
from ruleplay.runtime import knowledge
from ruleplay.runtime.audiences import places_counted, places_seen
from ruleplay.runtime.game import Game
from ruleplay.runtime.history import UNSEEN, Moment, MomentKind, Resized, Slot, moments, size
from ruleplay.runtime.observation import changes, observe
from ruleplay.runtime.play import Play

_MOST_ROLLS_SHOWN = 6
_SET_UPS_TRIED = 30
_MOST_SET_UP_INPUTS = 20_000


def varies(attribute: Attribute) -> bool:
    """Whether a picture shows its value. Whether a `given` line changes a secret must not tell."""
    return (attribute.address is not None or attribute.secret) and not attribute.out_of_sight


def is_on_board(game: Compiled, attribute: Attribute) -> bool:
    """Whether an attribute is shown on the fields that it holds."""
    holds_fields = game.fields is not None and core(attribute.type) is game.fields
    lasts = varies(attribute) and not attribute.per_turn
    return holds_fields and lasts and game.fields not in attribute.kinds


def marks_fields(game: Compiled, attribute: Attribute) -> bool:
    """Whether an attribute is a changing collection of fields, which is drawn as marks on them."""
    return isinstance(attribute.type, SetOf | ListOf) and is_on_board(game, attribute)


class Standing:
    """A secret that the seat has not seen never gets in here, so nothing drawn can betray it."""

    def __init__(self, game: Compiled, seat: int | None) -> None:
        self.game, self.seat = game, seat
        self._seen = set(places_seen(game, seat))
        self.values: dict[Slot, Words | None] = {
            (attribute, index): words if (attribute, index) in self._seen else None
            for attribute in game.attributes
            for index, words in enumerate(attribute.start)
        }
        """None for what is hidden. In a pile, the cards unknown to the seat are undecided."""
        self.sizes = {(a, i): size(a.type, a.start[i]) for a, i in places_counted(game, seat)}
        """Of each set, list and pile that the seat can count. A pile that is not among them may go
        on below its value."""
        self._known = {} if seat is None else knowledge.at_first(game, seat)
        self.values |= self._piles(self._known, {})
        self.rolls: dict[str, tuple[int, ...]] = {}
        """The face of each die rolled in this turn; several, if it was rolled twice in a row."""
        self.active: int | None = None
        self._just_rolled = ""
        self._shown: list[Slot] = []

    def copy(self) -> "Standing":
        """One that later moments leave as it is."""
        other = copy.copy(self)
        other.values, other.rolls = dict(self.values), dict(self.rolls)
        other.sizes = dict(self.sizes)
        return other

    def on_board_of(self, seat: int | None) -> "Standing":
        """Without what belongs to other players, for one player's copy of the board."""
        if seat is None:
            return self
        other = copy.copy(self)
        other.values = {
            (one, index): None if one.seats and one.seats[index] != seat else words
            for (one, index), words in self.values.items()
        }
        other.sizes = {slot: n for slot, n in self.sizes.items() if other.values[slot]}
        return other

    def advance(self, moment: Moment) -> list[Slot]:
        """Takes in a moment, and gives what it changed."""
        moment = observe(self.game, moment, self.seat)
        sizes = dict(self.sizes)
        site, rolled = moment.site, ""
        if moment.kind is MomentKind.TURN:
            self.active, self.rolls = moment.subject, {}
        elif site and site.kind is SiteKind.ROLL and moment.option == UNSEEN:
            self.rolls.pop(site.name, None)
        elif site and site.kind is SiteKind.ROLL:
            rolled = site.name
            earlier = self.rolls[rolled] if rolled == self._just_rolled else ()
            face = site.parts[0].word(moment.option)
            self.rolls[rolled] = (*earlier, face)[-_MOST_ROLLS_SHOWN:]
        self._just_rolled = rolled
        changed = []
        for slot, words in self._changes(moment):
            if self.values[slot] != words:
                self.values[slot] = words
                changed.append(slot)
            if words and slot in self._seen and isinstance(slot[0].type, SetOf | ListOf | PileOf):
                self.sizes[slot] = size(slot[0].type, words)
        self._count(moment)
        resized = (slot for slot, count in self.sizes.items() if sizes.get(slot) != count)
        return changed + [slot for slot in resized if slot not in changed]

    def _count(self, seen: Moment) -> None:
        """The sizes of what the seat does not see."""
        for slot in self.sizes if seen.kind is MomentKind.TURN else ():
            if slot[0].per_turn and slot not in self._seen:
                self.sizes[slot] = size(slot[0].type, slot[0].start[0])
        for one in seen.told:
            if isinstance(one, Resized) and (attribute := self.game.notes[one.note].attribute):
                self.sizes[attribute, one.owner] = one.new
        for glimpse in seen.glimpses:
            if glimpse.size is None:
                self.sizes.pop(glimpse.place, None)
            else:
                self.sizes[glimpse.place] = glimpse.size
        self.sizes |= {slot: len(one.cards) for slot, one in self._known.items() if one.whole}

    @staticmethod
    def _piles(known: knowledge.Knowledge, before: knowledge.Knowledge) -> dict[Slot, Words | None]:
        return {slot: one.words(slot[0]) for slot, one in known.items() if one != before.get(slot)}

    def _changes(self, moment: Moment) -> Iterator[tuple[Slot, Words | None]]:
        for attribute in self.game.attributes if moment.kind is MomentKind.TURN else ():
            if attribute.per_turn:
                yield (attribute, 0), attribute.start[0] if (attribute, 0) in self._seen else None
        revealed = []
        for slot, words, is_reveal in changes(self.game, moment):
            revealed += [slot] * is_reveal
            yield slot, words
        for glimpse in moment.glimpses:
            self._seen = self._seen - {glimpse.place} | (
                {glimpse.place} if glimpse.words else set()
            )
            if glimpse.place not in self._known and glimpse.place not in revealed:
                yield glimpse.place, glimpse.words
        if self._known:
            before, self._known = self._known, knowledge.after(self.game, self._known, moment)
            yield from self._piles(self._known, before).items()
        for pile in self.game.attributes if (state := moment.position.state) else ():
            if isinstance(pile.type, PileOf):  # Only whoever sees everything has the state.
                yield from (((pile, i), pile.words(state, i)) for i in range(pile.count))
        # A secret is shown for the moment that reveals it. To show it until it changes would tell
        # when that is.
        yield from (
            (slot, None) for slot in self._shown if slot not in revealed and slot not in self._seen
        )
        self._shown = [slot for slot in revealed if slot not in self._seen]


def opening(game: Game, seat: int | None) -> tuple[Standing, bool]:
    """After the set-up, and whether an input may have changed what is seen there. It is the same
    every time."""
    standing, inputs_changed = _watched(game, seat, 0)
    others = (_watched(game, seat, index)[1] for index in range(1, _SET_UPS_TRIED))
    return standing, bool(inputs_changed) and (any(inputs_changed) or any(map(any, others)))


def set_up(game: Game, index: int = 0) -> Play:
    """A play that waits for its first turn."""
    play = Play(game, 0, index, 1, hold=True)
    for _ in range(_MOST_SET_UP_INPUTS):
        if play.site is None:
            break
        play.step()
    return play


def _watched(game: Game, seat: int | None, index: int) -> tuple[Standing, list[bool]]:
    """With whether each input changed something."""
    play = set_up(game, index)
    standing = Standing(game.compiled, seat)
    changed = [(moment.kind, bool(standing.advance(moment))) for moment in moments(play.last)]
    standing.rolls = {}
    return standing, [some for kind, some in changed if kind is MomentKind.INPUT]
