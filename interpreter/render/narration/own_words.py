"""The author's sentences, filled in with what a seat has seen in the turn."""

import operator
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ruleplay.diagnostics.words import Text, listing, say
from ruleplay.machine.instructions import State
from ruleplay.model.attributes import Words
from ruleplay.model.compiled import Compiled
from ruleplay.model.types import Kind, ListOf, PileOf, Plain, SetOf, Type, core
from ruleplay.model.values import members
from ruleplay.model.wording import PLACEHOLDER, Condition, Telling, Told
from ruleplay.render.narration.names import Names

_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


class Fact(NamedTuple):
    """What a placeholder stands for."""

    kind: Plain | None = None
    held: Sequence[int] = ()
    several: bool = False
    """Whether it is a collection. In a condition that stands for its size."""
    word: str = ""
    """A way out, or `secret`. Only a condition can use it."""
    text: Text = ""
    """If it has words of its own, such as `2 coins`."""

    @classmethod
    def of(cls, of: Type, words: Words) -> "Fact":
        """A value."""
        return cls(core(of), members(of, words), isinstance(of, SetOf | ListOf))

    @property
    def compared(self) -> int | str:
        """As a condition writes it."""
        if self.word or self.several:
            return self.word or len(self.held)
        if not self.held:
            return "none"
        if not isinstance(self.kind, Kind):
            return self.held[0]
        member = self.kind.members[self.held[0]]
        return self.kind.texts[self.held[0]] if isinstance(member, bool) else member


class OwnWords:
    """Whoever tells a game keeps `seen`, `rolls` and `table` up."""

    def __init__(self, game: Compiled, names: Names) -> None:
        self._game, self._names = game, names
        self._lines: dict[tuple[Told, str], list[Telling]] = {}
        for line in game.tree.wording.tellings:
            self._lines.setdefault((line.sort, line.name), []).append(line)
        self._open = {
            one.name: one
            for one in game.attributes
            if not (one.owner or one.secret or isinstance(one.type, PileOf))
        }
        self.seen: dict[str, Fact] = {}
        """The turn's latest choices and rolls, and what it has revealed."""
        self.state: State = ()
        self.table: dict[str, Fact] = {}
        """The table's open attributes that have changed since `state`."""

    def has(self, sort: Told, name: str) -> bool:
        """Whether there is any line for a thing."""
        return (sort, name) in self._lines

    def sentence(
        self, sort: Told, name: str, own: Mapping[str, Fact], asking: str = ""
    ) -> str | None:
        """Of the first line whose conditions hold and whose facts are known. With `asking`, only
        the lines count that have a condition on that."""
        for line in self._lines.get((sort, name), ()):
            asks = not asking or any(one.left == asking for one in line.conditions)
            if asks and all(self._holds(one, own) for one in line.conditions):
                pieces = PLACEHOLDER.split(self._game.words.text(line.text))
                facts = [self._fact(wanted, own) for wanted in pieces[1::2]]
                if all(fact and not fact.word for fact in facts):
                    pieces[1::2] = (str(self.text(fact)) for fact in facts if fact)
                    return "".join(pieces)
        return None

    def _fact(self, name: str, own: Mapping[str, Fact]) -> Fact | None:
        found = own.get(name) or self.seen.get(name) or self.table.get(name)
        if found is None and (one := self._open.get(name)):
            return Fact.of(one.type, one.words(self.state) if self.state else one.start[0])
        return found

    def _holds(self, condition: Condition, own: Mapping[str, Fact]) -> bool:
        fact, right = self._fact(condition.left, own), condition.right
        if fact is None:
            return False
        left, kind = fact.compared, fact.kind
        if isinstance(right, str) and not (isinstance(kind, Kind) and right in kind.index):
            other = None if fact.word else self._fact(right, own)
            right = other.compared if other else right
        if condition.operator in _ORDERS:
            numbers = isinstance(left, int) and isinstance(right, int)
            return numbers and _ORDERS[condition.operator](left, right)
        return (left == right) == (condition.operator == "is")

    def text(self, fact: Fact) -> Text:
        """Fields come with their articles, since some have one and some have not."""
        if fact.text or not fact.held:
            return fact.text or say("narration/nothing")
        if self._names.is_field(fact.kind):
            return self._names.things(fact.kind, fact.held)
        return self.by_faces(fact) or self._names.several(fact.kind, fact.held)

    def by_faces(self, fact: Fact) -> str:
        """Dice that are all alike go by what they show."""
        kind, dice = fact.kind, self._game.dice
        if not isinstance(kind, Kind) or kind.name != "Die" or len({*dice.values()}) > 1:
            return ""
        faces = [self.seen.get(str(kind.members[die])) for die in fact.held]
        known = [self.text(face) for face in faces if face and not face.word]
        return listing(known, "all") if len(known) == len(faces) else ""
