"""Joins the machine's steps for a wide decision into one move."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

import attrs

from ruleplay.machine.executor import Executor, Failure, Observer, Position
from ruleplay.machine.executor import Note as Told
from ruleplay.model import steps, values
from ruleplay.model.compiled import Compiled, NoteKind
from ruleplay.model.inputs import Domain, Site
from ruleplay.model.values import Data

Choose = Callable[[Position], int]
"""Gives one of the machine's options."""


@attrs.frozen
class Offer:
    """What may be chosen for one part of a decision. Without `counts` it is one of `among`. With
    them it is so many of `among`, where equal things stand as often as they may be named."""

    name: str
    among: Sequence[Data]
    counts: tuple[int, ...] | None = None


class Partial(NamedTuple):
    """A wide decision after some of its steps."""

    game: Compiled
    executor: Executor
    site: Site
    position: Position
    told: list[Told]
    """By the last step."""

    @property
    def offered(self) -> list[int]:
        """For the next step."""
        return self.executor.options(self.position.state)[0]

    def after(self, taken: Iterable[int]) -> "Partial":
        """Raises `Failure` if the rules break down."""
        for step in taken:
            told: list[Told] = []
            self = self._replace(
                position=self.executor.answer(self.position, step, told.append), told=told
            )
        return self

    def allows(self, taken: Sequence[int]) -> bool:
        """Whether each of some steps is offered. The last is not made."""
        for step in taken[:-1]:
            if step not in self.offered:
                return False
            self = self.after([step])
        return taken[-1] in self.offered

    def move(self, choose: Choose) -> int:
        """The option that some steps from the start of the decision come to."""
        pending: list[int] = []

        def ask() -> tuple[int, list[int]]:
            nonlocal self, pending
            self = self.after(pending)
            pending = [choose(self.position)]
            return pending[0], self.offered

        return steps.read(self.site, ask)

    def asked(self) -> list[int]:
        """The args of the OFFERED note, at the first step of a part that has one."""
        notes = self.game.notes
        return next([*t[1:]] for t in self.told[::-1] if notes[t[0]].kind is NoteKind.OFFERED)

    def offer(self, part: Domain) -> Offer:
        """At the first step of a part."""
        if part.most is not None:
            _, _, length, *pool = self.asked()
            among = tuple(values.decode(part.item, (thing,)) for thing in pool[:length])
            return Offer(part.name, among, tuple(self.offered))
        if steps.bases(part)[1:]:
            first, last = self.asked()
            return Offer(part.name, range(first, last + 1))
        return Offer(
            part.name, tuple(values.decode(part.type, part.words(c)) for c in self.offered)
        )


class Moves(list[int]):
    """The legal options of a wide decision. It lists one, and a second if there is any other;
    `in` knows them all."""

    def __init__(self, start: Partial) -> None:
        self.start, met = start, set[int]()

        def favouring(favourite: int | None) -> int:
            def choose(position: Position) -> int:
                offered = start.executor.options(position.state)[0]
                met.update(offered)
                return favourite if favourite in offered else offered[0]

            return start.move(choose)

        # Another move has more of something, and to take that whenever it is offered finds one.
        self.append(favouring(None))
        others = (move for step in sorted(met)[::-1] if (move := favouring(step)) != self[0])
        with suppress(StopIteration):
            self.append(next(others))

    def __contains__(self, option: object) -> bool:
        if not isinstance(option, int):
            return False
        try:
            return self.start.allows(steps.of_option(self.start.site, option))
        except Failure:
            return True  # To make the move shows the fault.


def answer(start: Partial, option: int, observer: Observer) -> Position:
    """Makes a legal move. What the rules said of the steps on the way is not passed on."""
    *early, last = steps.of_option(start.site, option)
    for step in early:
        start = start.after([step])
        for told in start.told:
            if start.game.notes[told[0]].kind is NoteKind.MARK:
                observer(told)
    return start.executor.answer(start.position, last, observer)
