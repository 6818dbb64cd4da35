"""What each player sees of a game. A bot gets this and nothing else."""

from collections.abc import Container, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from ruleplay.machine.executor import DEFAULT_MAX_TURNS, Executor, Failure, Note, Position
from ruleplay.machine.instructions import INPUTS, WORD_BITS, Op, State
from ruleplay.model.attributes import Attribute
from ruleplay.model.compiled import Compiled, NoteKind
from ruleplay.model.inputs import Site
from ruleplay.model.types import SetOf, width
from ruleplay.runtime import knowledge
from ruleplay.runtime.audiences import places_seen
from ruleplay.runtime.history import UNSEEN, Glimpse, Moment, MomentKind, Resized, Slot
from ruleplay.runtime.knowledge import Knowledge
from ruleplay.runtime.observation import observe, own_decision

_NO_EFFECTS = {NoteKind.VIA, NoteKind.END, NoteKind.REFUSAL, NoteKind.OUTRANKED, NoteKind.DEAD_END}
_NO_EFFECTS |= {NoteKind.ROUND_END, NoteKind.RESTART}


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
    glimpses: tuple[Glimpse, ...] = ()
    """The sizes and top cards of the secret places afterwards."""
    known: tuple[tuple[Slot, tuple[int, ...]], ...] = ()
    """Where it stands for all that came before: the cards that the player knows in each pile."""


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
    """None if it was a secret of somebody else, and for `given` lines."""
    effects: tuple[Effect, ...]
    """What changed or was revealed, each with the args of its note."""
    then: Prompt | None
    """None at the end, and before `given` lines."""
    held: bool
    """Whether the next turn waits for `given` lines."""
    arrangement: Arrangement | None = None
    glimpses: tuple[Glimpse, ...] = ()
    """What has come into sight with a change of teams."""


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


def addresses_of(place: Slot) -> range:
    """Where its words lie in a state."""
    attribute, owner = place
    first, count = attribute.address or 0, attribute.count
    return range(first + owner, first + count * width(attribute.type), count)


class Sight:
    """What one seat sees."""

    def __init__(self, compiled: Compiled, executor: Executor, seat: int) -> None:
        self._compiled, self._executor, self._seat = compiled, executor, seat
        self._sort = cache(self._sort_of)

    def secrets(self, state: State) -> list[Slot]:
        """Each value that can change and that the seat cannot see."""
        seen = {*places_seen(self._compiled, self._seat, state)}
        every = places_seen(self._compiled, None)
        return [place for place in every if place[0].address is not None and place not in seen]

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

    def recalled(self, known: Knowledge | None, notes: list[Note], after: State) -> Knowledge:
        """What the seat knows of the piles after some more notes; with None, from the beginning."""
        game, moment = self._compiled, Moment(None, MomentKind.INPUT, Position(after), notes)
        known = knowledge.at_first(game, self._seat) if known is None else known
        return knowledge.after(game, known, observe(game, moment, self._seat))

    def _seen(self, step: Step, site: Site | None, subject: int) -> Seen:
        game = self._compiled
        after = Position(step.after if game.tree.team else ())
        whole = Moment(None, MomentKind.INPUT, after, step.notes, site, subject, step.option)
        seen = observe(game, whole, self._seat)
        effects = tuple(
            (sort, told[1:])
            for told in seen.told
            if (sort := self._sort(told[0], isinstance(told, Resized)))
        )
        option = None if seen.option == UNSEEN else seen.option
        held = self._executor.stop(step.after).op is Op.TURN
        return Seen(option, effects, self._prompt(step.after), held, None, seen.glimpses)

    def _sort_of(self, number: int, resized: bool) -> Sort | None:
        note = self._compiled.notes[number]
        if note.kind in _NO_EFFECTS:
            return None
        of = note.attribute.type if note.attribute else note.type
        set_bits = width(of) * WORD_BITS if isinstance(of, SetOf) and not resized else 0
        kind = NoteKind.CHANGE if note.kind is NoteKind.DEALT else note.kind
        return Sort(kind, note.attribute, note.target, note.name, set_bits)

    def _arrangement(self, step: Step) -> Arrangement:
        state = step.givens[-1].position.state
        secrets = self.secrets(state)
        unseen = {address for place in secrets for address in addresses_of(place)}
        pairs = enumerate(zip(step.before, state, strict=True))
        seen = [observe(self._compiled, one, self._seat) for one in step.givens]
        glimpses = {glimpse.place: glimpse for one in seen for glimpse in one.glimpses}
        return Arrangement(
            tuple((at, new) for at, (old, new) in pairs if old != new and at not in unseen),
            any(one.given != whole.given for one, whole in zip(seen, step.givens, strict=True)),
            tuple(glimpses[place] for place in secrets if place in glimpses),
        )

    def _prompt(self, state: State) -> Prompt | None:
        stop = self._executor.stop(state)
        if stop.op not in INPUTS:
            return None
        site, concerns = self._compiled.sites[stop.data[0]], self._executor.args(state)[0]
        own = own_decision(self._compiled, state, self._seat)
        options = tuple(self._executor.options(state)[0]) if own else None
        return Prompt((site.kind, site.name), concerns, options)
