"""How a game stands for one onlooker, kept up from moment to moment with what that one sees."""

import copy
from collections.abc import Iterator

from ruleplay.machine.instructions import bits, join_words
from ruleplay.model.attributes import Attribute, Words
from ruleplay.model.compiled import Compiled
from ruleplay.model.inputs import SiteKind
from ruleplay.model.types import NONE, ListOf, SetOf, Type, core
from ruleplay.runtime.game import Game
from ruleplay.runtime.history import Moment, MomentKind, Slot, moments
from ruleplay.runtime.observation import changes, observe, places_seen
from ruleplay.runtime.play import Play

_MOST_ROLLS_SHOWN = 6
_MOST_SET_UP_INPUTS = 20_000


def members(of: Type, words: Words) -> list[int]:
    """What a value holds: the items of a set or a list, nothing for `none`, or else itself."""
    if isinstance(of, SetOf):
        return bits(join_words(words))
    if isinstance(of, ListOf):
        return list(words[1 : words[0] + 1])
    return [] if words[0] == NONE else [words[0]]


def varies(attribute: Attribute) -> bool:
    """Whether a picture shows its value. Whether a `given` line changes a secret must not tell."""
    return attribute.address is not None or attribute.secret


def is_on_board(game: Compiled, attribute: Attribute) -> bool:
    """Whether an attribute is shown on the fields that it holds."""
    holds_fields = game.fields is not None and core(attribute.type) is game.fields
    lasts = varies(attribute) and not attribute.per_turn
    return holds_fields and lasts and attribute.owner is not game.fields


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
        """None for what is hidden."""
        self.rolls: dict[str, tuple[int, ...]] = {}
        """The face of each die rolled in this turn; several, if it was rolled twice in a row."""
        self.active: int | None = None
        self._just_rolled = ""
        self._shown: list[Slot] = []

    def copy(self) -> "Standing":
        """One that later moments leave as it is."""
        other = copy.copy(self)
        other.values, other.rolls = dict(self.values), dict(self.rolls)
        return other

    def advance(self, moment: Moment) -> list[Slot]:
        """Takes in a moment, and gives what it changed."""
        moment = observe(self.game, moment, self.seat)
        site, rolled = moment.site, ""
        if moment.kind is MomentKind.TURN:
            self.active, self.rolls = moment.subject, {}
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
        return changed

    def _changes(self, moment: Moment) -> Iterator[tuple[Slot, Words | None]]:
        for attribute in self.game.attributes if moment.kind is MomentKind.TURN else ():
            if attribute.per_turn:
                yield (attribute, 0), attribute.start[0] if (attribute, 0) in self._seen else None
        revealed = []
        for slot, words, is_reveal in changes(self.game, moment):
            revealed += [slot] * is_reveal
            yield slot, words
        # A secret is shown for the moment that reveals it. To show it until it changes would tell
        # when that is.
        yield from ((slot, None) for slot in self._shown if slot not in revealed)
        self._shown = [slot for slot in revealed if slot not in self._seen]


def opening(game: Game, seat: int | None) -> tuple[Standing, bool]:
    """After the set-up, and whether that needed any input. It is the same every time."""
    play = Play(game, 0, 0, 1, hold=True)
    for _ in range(_MOST_SET_UP_INPUTS):
        if play.site is None:
            break
        play.step()
    standing = Standing(game.compiled, seat)
    for moment in moments(play.last):
        standing.advance(moment)
    standing.rolls = {}
    return standing, play.last.kind is MomentKind.INPUT
