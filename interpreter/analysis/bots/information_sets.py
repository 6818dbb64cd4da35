"""What each player sees of a game. A bot gets this and nothing else."""

from collections.abc import Container, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from ruleplay.machine.executor import DEFAULT_MAX_TURNS, Executor, Failure, Note, Position
from ruleplay.machine.instructions import INPUTS, Op, State
from ruleplay.model.compiled import Compiled, NoteKind
from ruleplay.model.inputs import Site
from ruleplay.model.types import Type, width
from ruleplay.runtime.history import UNSEEN, Moment, MomentKind
from ruleplay.runtime.observation import among, observe, own_decision, place_audience


class Step(NamedTuple):
    """An input, or some `given` lines in a row, and everything up to the next of either."""

    before: State
    option: int
    notes: list[Note]
    after: State
    turns: int
    """How many begin on the way."""
    givens: Sequence[Moment] = ()


class Arrangement(NamedTuple):
    """What one player sees of `given` lines."""

    words: tuple[tuple[int, int], ...]
    """The addresses that they change, with the new words."""
    of_secrets: bool
    """Whether they name any secret. Which, the player is not told."""


class Prompt(NamedTuple):
    """What the game waits for, as one player sees it."""

    name: tuple[str, str]
    concerns: int
    options: tuple[int, ...] | None
    """Only of the player's own decisions."""


class Seen(NamedTuple):
    """A step as one player saw it."""

    option: int | None
    """None if it was a secret of somebody else, and for `given` lines."""
    effects: tuple[tuple[object, Note], ...]
    """What changed or was revealed, each with the args of its note."""
    then: Prompt | None
    """None at the end, and before `given` lines."""
    held: bool
    """Whether the next turn waits for `given` lines."""
    arrangement: Arrangement | None = None


def steps_of(moments: Sequence[Moment]) -> Iterator[Step]:
    """The steps among some moments that follow each other."""
    starts = [place for place, moment in enumerate(moments) if _begins_a_step(moment)]
    for start, stop in zip(starts, [*starts[1:], len(moments)], strict=False):
        run = moments[start:stop]
        assert run[0].previous
        before, after = run[0].previous.position, run[-1].position
        notes = [note for moment in run for note in moment.told]
        givens = [moment for moment in run if moment.kind is MomentKind.GIVEN]
        turns = after.turns - before.turns
        yield Step(before.state, run[0].option, notes, after.state, turns, givens)


def _begins_a_step(moment: Moment) -> bool:
    after_given = moment.previous and moment.previous.kind is MomentKind.GIVEN
    return moment.kind is MomentKind.INPUT or (moment.kind is MomentKind.GIVEN and not after_given)


def step_from(
    executor: Executor, state: State, option: int, legal: Container[int] | None, held: bool = False
) -> Step | None:
    """None if the option is illegal or the rules break down. Without `legal`, there is no input."""
    if legal is not None and option not in legal:
        return None
    position, notes = Position(state), list[Note]()
    try:
        if legal is not None:
            position = executor.answer(position, option, notes.append)
        position = executor.pass_turns(position, 0 if held else DEFAULT_MAX_TURNS, notes.append)
    except Failure:
        return None
    return Step(state, option, notes, position.state, position.turns)


class Sight:
    """What one seat sees."""

    def __init__(self, compiled: Compiled, executor: Executor, seat: int) -> None:
        self._compiled, self._executor, self._seat = compiled, executor, seat

    @cached_property
    def secrets(self) -> list[tuple[Type, range]]:
        """The type and the addresses of each value that can change and that the seat cannot see."""
        return [
            (
                one.type,
                range(one.address, one.address + one.count * width(one.type))[owner :: one.count],
            )
            for one in self._compiled.attributes
            for owner in range(one.count)
            if one.address is not None and not among(place_audience(one, owner), self._seat)
        ]

    def seen(self, step: Step) -> Seen:
        """What the seat observes of a step, in a form that is equal wherever that is."""
        if step.givens:
            return self.seen_after(self._arrangement(step), step)
        executor, before = self._executor, step.before
        site = self._compiled.sites[executor.stop(before).data[0]]
        return self._seen(step, site, executor.args(before)[0])

    def seen_after(self, arrangement: Arrangement, step: Step) -> Seen:
        """The same, where the step has no input."""
        return self._seen(step, None, 0)._replace(option=None, arrangement=arrangement)

    def _seen(self, step: Step, site: Site | None, subject: int) -> Seen:
        game = self._compiled
        whole = Moment(None, MomentKind.INPUT, Position(()), step.notes, site, subject, step.option)
        seen = observe(game, whole, self._seat)
        effects = tuple(
            ((note.attribute, note.name) if revealed else note.attribute, told[1:])
            for told in seen.told
            if (revealed := (note := game.notes[told[0]]).kind is NoteKind.REVEAL) or note.attribute
        )
        option = None if seen.option == UNSEEN else seen.option
        held = self._executor.stop(step.after).op is Op.TURN
        return Seen(option, effects, self._prompt(step.after), held)

    def _arrangement(self, step: Step) -> Arrangement:
        unseen = {address for _, addresses in self.secrets for address in addresses}
        pairs = enumerate(zip(step.before, step.givens[-1].position.state, strict=True))
        return Arrangement(
            tuple((at, new) for at, (old, new) in pairs if old != new and at not in unseen),
            any(observe(self._compiled, one, self._seat).given != one.given for one in step.givens),
        )

    def _prompt(self, state: State) -> Prompt | None:
        stop = self._executor.stop(state)
        if stop.op not in INPUTS:
            return None
        site, concerns = self._compiled.sites[stop.data[0]], self._executor.args(state)[0]
        own = own_decision(self._compiled, state, self._seat)
        options = tuple(self._executor.options(state)[0]) if own else None
        return Prompt((site.kind, site.name), concerns, options)
