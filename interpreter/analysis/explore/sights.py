"""What each player sees of a game."""

from collections.abc import Container
from functools import cache
from typing import NamedTuple

from ruleplay.machine.executor import DEFAULT_MAX_TURNS, Executor, Failure, Note, Position
from ruleplay.machine.instructions import INPUTS, WORD_BITS, State
from ruleplay.model.attributes import Attribute
from ruleplay.model.compiled import Compiled, NoteKind
from ruleplay.model.types import SetOf, width
from ruleplay.runtime.history import UNSEEN, Glimpse, Moment, MomentKind, Resized
from ruleplay.runtime.observation import observe, own_decision

_NO_EFFECTS = {NoteKind.VIA, NoteKind.END, NoteKind.REFUSAL, NoteKind.OUTRANKED, NoteKind.DEAD_END}
_NO_EFFECTS |= {NoteKind.ROUND_END, NoteKind.RESTART}


class Step(NamedTuple):
    """An input, and everything up to the next."""

    before: State
    option: int
    notes: list[Note]
    after: State
    turns: int
    """How many begin on the way."""


class Sort(NamedTuple):
    """What a player sees of a note besides its args. The line that it comes from is not seen."""

    kind: NoteKind
    attribute: Attribute | None
    target: Attribute | None
    name: str
    set_bits: int
    """How many members fit the words of its value, if that is a set."""


Effect = tuple[Sort, Note]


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
    effects: tuple[Effect, ...]
    """What changed or was revealed, each with the args of its note."""
    then: Prompt | None
    """None at the end."""
    glimpses: tuple[Glimpse, ...] = ()
    """What has come into sight with a change of teams."""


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
        self._sort = cache(self._sort_of)

    def seen(self, step: Step) -> Seen:
        """What the seat observes of a step, in a form that is equal wherever that is."""
        game, executor = self._compiled, self._executor
        site, subject = (
            game.sites[executor.stop(step.before).data[0]],
            executor.args(step.before)[0],
        )
        after = Position(step.after if game.tree.team else ())
        whole = Moment(None, MomentKind.INPUT, after, step.notes, site, subject, step.option)
        seen = observe(game, whole, self._seat)
        effects = tuple(
            (sort, told[1:])
            for told in seen.told
            if (sort := self._sort(told[0], isinstance(told, Resized)))
        )
        option = None if seen.option == UNSEEN else seen.option
        return Seen(option, effects, self._prompt(step.after), seen.glimpses)

    def _sort_of(self, number: int, resized: bool) -> Sort | None:
        note = self._compiled.notes[number]
        if note.kind in _NO_EFFECTS:
            return None
        of = note.attribute.type if note.attribute else note.type
        set_bits = width(of) * WORD_BITS if isinstance(of, SetOf) and not resized else 0
        kind = NoteKind.CHANGE if note.kind is NoteKind.DEALT else note.kind
        return Sort(kind, note.attribute, note.target, note.name, set_bits)

    def _prompt(self, state: State) -> Prompt | None:
        stop = self._executor.stop(state)
        if stop.op not in INPUTS:
            return None
        site, concerns = self._compiled.sites[stop.data[0]], self._executor.args(state)[0]
        own = own_decision(self._compiled, state, self._seat)
        options = tuple(self._executor.options(state)[0]) if own else None
        return Prompt((site.kind, site.name), concerns, options)
