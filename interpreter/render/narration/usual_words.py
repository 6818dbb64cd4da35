"""Sentences for what has none of the author's. Each function words the first few of some
happenings, and says how many those are."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

from ruleplay.diagnostics.words import Phrase
from ruleplay.model.compiled import Compiled
from ruleplay.render.narration.happenings import Happening, Role, Rolled, Said, Thing
from ruleplay.render.narration.names import Names

_T = TypeVar("_T")
Worded = tuple[int, list[Said]]


class Ahead(NamedTuple):
    """The happenings from one on."""

    happenings: Sequence[Happening]
    start: int

    @property
    def first(self) -> Happening:
        """The one to word."""
        return self.happenings[self.start]

    def peek(self, by: int, sort: type[_T]) -> _T | None:
        """A later or an earlier one, if it is of this sort."""
        at = self.start + by
        what = self.happenings[at].what if 0 <= at < len(self.happenings) else None
        return what if isinstance(what, sort) else None

    def run(self, sort: type[_T], goes_on: Callable[[list[_T], _T], object]) -> list[_T]:
        """The first one, and those after it that can join it."""
        found: list[_T] = []
        while (one := self.peek(len(found), sort)) is not None and (
            not found or goes_on(found, one)
        ):
            found.append(one)
        return found

    def shares_cause(self, by: int) -> bool:
        """Whether a later one comes of the same rule at the same moment."""
        other = self.happenings[self.start + by]
        return (other.at, other.cause.sentence) == (self.first.at, self.first.cause.sentence)


class Speaker:
    """What all the usual words share."""

    def __init__(self, game: Compiled, names: Names) -> None:
        self._game, self._names = game, names

    def _say(
        self,
        key: str,
        seat: int | None = None,
        about: frozenset[Thing] = frozenset(),
        /,
        **facts: object,
    ) -> Said:
        player = "" if seat is None else self._names.player(seat)
        return Said(Phrase(f"narration/{key}", player=player, **facts), Role.EFFECT, seat, about)


class DiceWords(Speaker):
    """Rolls in a row share a sentence."""

    def word(self, ahead: Ahead) -> Worded:
        """Dice are named only if the game's are not all alike."""

        def goes_on(run: list[Rolled], one: Rolled) -> bool:
            is_new_throw = run[0].die != run[-1].die and one.die in (it.die for it in run)
            return (one.seat, one.secret) == (run[0].seat, run[0].secret) and not is_new_throw

        rolls, names, event = ahead.run(Rolled, goes_on), self._names, ahead.first.cause.event
        differ, first = len({*self._game.dice.values()}) > 1, rolls[0]
        faces = [
            Phrase("narration/with-die", face=face, die=names.of(one.die)) if differ else face
            for one in rolls
            if one.face is not None and (face := names.member(one.of, one.face))
        ]
        key = (
            "rolls-unseen"
            if len(faces) < len(rolls)
            else "rolls-secretly"
            if first.secret
            else "rolls"
        )
        if first.seat is None:
            key = (
                "rolled-unseen" if len(faces) < len(rolls) else "rolled-for" if event else "rolled"
            )
        said = self._say(key, first.seat, faces=faces, count=len(rolls), event=names.of(event))
        return len(rolls), [said._replace(role=Role.INPUT)]
