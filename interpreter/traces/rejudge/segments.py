"""Compares two courses of one trace, from each of its real inputs to the next.

Within such a stretch, each attribute must go through the same changes. The order among different
attributes does not count, nor does an attribute that only one of the two games has, so a house
rule's own bookkeeping is no difference.
"""

from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from ruleplay.diagnostics.words import Text
from ruleplay.model.attributes import Attribute
from ruleplay.model.compiled import Note
from ruleplay.runtime import history, notation
from ruleplay.runtime.effects import Effect, EffectKind, effects_of
from ruleplay.runtime.history import BY_NAME, Moment, MomentKind
from ruleplay.runtime.notation import ITSELF
from ruleplay.syntax import tree as syntax
from ruleplay.traces.follow import Follower

TURN, END = "a turn begins", "the game ends"
"""What happenings are about, beside the paths of attributes."""
_LATE = {END: 1, TURN: 2}
"""These follow from whatever else differs in a turn, so they come after it."""


class Happening(NamedTuple):
    """An effect, the beginning of a turn, or the end."""

    about: str
    text: Text
    """Equal on both sides if the same happened."""
    moment: Moment
    number: int = ITSELF
    effect: Effect | None = None

    @property
    def turn(self) -> int:
        """That a turn begins is the last thing to happen in the one before."""
        return self.moment.position.turns - (self.about == TURN)


Pair = tuple[Happening | None, Happening | None]


class Stretch:
    """One course from a real input up to the next."""

    def __init__(self, follower: Follower, moments: list[Moment], shared: set[str]) -> None:
        self.follower, self.moments, self._shared = follower, moments, shared
        self.game = follower.play.game.compiled
        self.play = follower.play.at(moments[-1])

    def happenings(self) -> Iterator[Happening]:
        """In order."""
        for moment in self.moments:
            if moment.kind is MomentKind.TURN:
                yield Happening(TURN, notation.heading(self.game, moment), moment)
            for number, effect in enumerate(effects_of(self.game, moment)):
                if (
                    effect.kind is EffectKind.REVEAL
                    or key_of(effect.note.attribute) in self._shared
                ):
                    for part in _card_by_card(effect):
                        text = part._replace(via=()).text(self.game)
                        yield Happening(effect.path(), text, moment, number, part)
        if self.play.result:
            yield Happening(END, self.play.standing, self.moments[-1])

    def notes(self, turn: int) -> Iterator[Note]:
        """All that the rules said, up to the end of a turn."""
        for moment in self.moments:
            if moment.position.turns <= turn:
                yield from (self.game.notes[told[0]] for told in moment.told)

    def line_near(self, moment: Moment, number: int = ITSELF) -> int | None:
        """The line that tells something, or else the last one before it that tells an input."""
        earlier = (one for one in history.backwards(moment) if one.kind is not MomentKind.TURN)
        lines = filter(None, map(self.follower.line_of, earlier))
        line = self.follower.line_of(moment, number) or next(lines, None)
        return line.span.line if line else None


def _card_by_card(effect: Effect) -> list[Effect]:
    """Two cards that one statement moves are the same as two that move one after the other."""
    if effect.kind is not EffectKind.MOVE:
        return [effect]
    return [effect._replace(new=(card,), position=BY_NAME) for card in effect.new]


def key_of(attribute: Attribute | None) -> str:
    """The same for an attribute in any game that has it."""
    return f"{attribute.owner}.{attribute.name}" if attribute else ""


def cut(follower: Follower, forced: set[syntax.Node | None]) -> list[list[Moment]]:
    """A course in stretches. `forced` has the lines that begin none."""
    stretches: list[list[Moment]] = [[]]
    for moment in history.moments(follower.play.last):
        if moment.kind is MomentKind.INPUT and follower.line_of(moment) not in forced:
            stretches.append([])
        stretches[-1].append(moment)
    return stretches


def up_to(head: str, follower: Follower, moments: list[Moment], own: list[Moment]) -> list[Moment]:
    """Where the trace stops before a choice, the other rules may force it. That is no difference
    yet, because the players might have chosen the same."""
    if moments[-1] is not follower.play.last:
        return moments
    game, forced = (
        follower.play.game.compiled,
        sum(moment.kind is MomentKind.INPUT for moment in own[1:]),
    )
    for index, moment in enumerate(moments):
        if index and moment.site:
            forced -= 1
            asked = notation.input_head(game, moment.site, moment.subject, quoted=False)
            if forced < 0 and asked == head and not follower.line_of(moment):
                return moments[:index]
    return moments


def first_difference(one: Stretch, two: Stretch) -> Pair | None:
    """Two happenings about one thing; None on the side where nothing more happens to it."""
    rows: dict[str, tuple[list[Happening], list[Happening]]] = {}
    places = {}
    for side, stretch in enumerate((one, two)):
        for place, found in enumerate(stretch.happenings()):
            rows.setdefault(found.about, ([], []))[side].append(found)
            places[id(found)] = (found.turn, _LATE.get(found.about, 0), place, side)
    pairs: list[Pair] = [pair for row in rows.values() for pair in zip_longest(*row)]
    differing = [(a, b) for a, b in pairs if not a or not b or a.text != b.text]
    return min(differing, key=lambda pair: min(places[id(h)] for h in pair if h), default=None)
