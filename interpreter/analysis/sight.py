"""What each player sees of a game. A bot gets this and nothing else."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ruleplay.language.compiled import Compiled
from ruleplay.machine.executor import Executor, Note
from ruleplay.machine.instructions import INPUTS, Op, State
from ruleplay.traces.history import Moment, input_visible


class Step(NamedTuple):
    """An input, and everything up to the next."""

    before: State
    option: int
    notes: list[Note]
    givens: int
    """How many `given` lines arranged the position on the way."""
    after: State


class Prompt(NamedTuple):
    """What the game waits for, as one player sees it."""

    name: tuple[str, str]
    concerns: int
    options: tuple[int, ...] | None
    """Only of the player's own decisions."""


class Seen(NamedTuple):
    """A step as one player saw it."""

    option: int | None
    """None if it was a secret of somebody else."""
    effects: tuple[tuple[object, Note], ...]
    """What changed or was revealed, each with the args of its note."""
    givens: int
    then: Prompt | None
    """None at the end."""


def steps_of(moments: Sequence[Moment]) -> Iterator[Step]:
    """The steps among some moments that follow each other, from the first input on."""
    starts = [place for place, moment in enumerate(moments) if moment.kind == "input"]
    for start, stop in zip(starts, [*starts[1:], len(moments)], strict=False):
        run = moments[start:stop]
        assert run[0].previous
        yield Step(
            run[0].previous.position.state,
            run[0].option,
            [note for moment in run for note in moment.told],
            sum(moment.kind == "given" for moment in run),
            run[-1].position.state,
        )


class Sight:
    """What one seat sees."""

    def __init__(self, compiled: Compiled, executor: Executor, seat: int) -> None:
        self._compiled, self._executor, self._seat = compiled, executor, seat
        self.has_secrets = compiled.has_secret_inputs

    def sees_input(self, site: int, concerns: int) -> bool:
        """Whether the seat learns the answer at a site, given the stop's first arg."""
        return input_visible(self._compiled.sites[site], concerns, self._seat)

    def seen(self, step: Step) -> Seen:
        """A step, less what is hidden."""
        site, concerns = self._executor.stop(step.before).data[0], self._concerns(step.before)
        option = step.option if self.sees_input(site, concerns) else None
        return Seen(option, tuple(self._visible(step.notes)), step.givens, self._prompt(step.after))

    def _concerns(self, state: State) -> int:
        return self._executor.args(state)[0]

    def _visible(self, notes: list[Note]) -> Iterable[tuple[object, Note]]:
        for told in notes:
            note = self._compiled.notes[told[0]]
            if note.kind == "reveal":
                yield (note.attribute, note.name), told[1:]
            elif note.kind in ("change", "dealt") and note.attribute:
                middle = len(told) // 2 + 1
                changed = told[2:middle] != told[middle:]
                if changed and note.attribute.visible_to(self._seat, told[1]):
                    yield note.attribute, told[1:]

    def _prompt(self, state: State) -> Prompt | None:
        stop = self._executor.stop(state)
        if stop.op not in INPUTS:
            return None
        site, concerns = self._compiled.sites[stop.data[0]], self._concerns(state)
        own = stop.op is Op.DECIDE and concerns == self._seat
        options = tuple(self._executor.options(state)[0]) if own else None
        return Prompt((site.kind, site.name), concerns, options)
