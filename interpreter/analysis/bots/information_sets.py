"""What each player sees of a game. A bot gets this and nothing else."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ruleplay.machine.executor import Executor, Note, Position
from ruleplay.machine.instructions import INPUTS, State
from ruleplay.model.compiled import Compiled
from ruleplay.runtime.history import UNSEEN, Moment, MomentKind
from ruleplay.runtime.observation import observe, own_decision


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

    def seen(self, step: Step) -> Seen:
        """What the seat observes of a step, in a form that is equal wherever that is."""
        game, executor, before = self._compiled, self._executor, step.before
        site, subject = game.sites[executor.stop(before).data[0]], executor.args(before)[0]
        whole = Moment(None, MomentKind.INPUT, Position(()), step.notes, site, subject, step.option)
        seen = observe(game, whole, self._seat)
        effects = tuple(
            ((note.attribute, note.name) if note.kind == "reveal" else note.attribute, told[1:])
            for told in seen.told
            if (note := game.notes[told[0]]).attribute or note.kind == "reveal"
        )
        option = None if seen.option == UNSEEN else seen.option
        return Seen(option, effects, step.givens, self._prompt(step.after))

    def _prompt(self, state: State) -> Prompt | None:
        stop = self._executor.stop(state)
        if stop.op not in INPUTS:
            return None
        site, concerns = self._compiled.sites[stop.data[0]], self._executor.args(state)[0]
        own = own_decision(self._compiled, state, self._seat)
        options = tuple(self._executor.options(state)[0]) if own else None
        return Prompt((site.kind, site.name), concerns, options)
