"""Follows a game with nothing but what one seat observed of it, under its own rules or others.

A course stands for all games that go one way. Together they cover each game that the seat cannot
tell from the real one, and they are the same whichever of those that is.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from ruleplay.diagnostics.record import diagnostic
from ruleplay.machine.executor import Failure, Position
from ruleplay.machine.executor import Note as Told
from ruleplay.machine.instructions import (
    PC,
    WORD_BITS,
    Ending,
    Op,
    Slot,
    bits,
    join_words,
    split_words,
)
from ruleplay.model import steps, values
from ruleplay.model.attributes import Attribute, Sight, Words
from ruleplay.model.compiled import Compiled, NoteKind
from ruleplay.model.types import PileOf, SetOf, Type, core, width
from ruleplay.runtime import history, notation
from ruleplay.runtime.audiences import among, input_audience, places_counted, places_seen, teams_in
from ruleplay.runtime.effects import Effect, EffectKind, effects_of
from ruleplay.runtime.history import UNSEEN, Moment, MomentKind
from ruleplay.runtime.observation import is_idle
from ruleplay.runtime.play import Play
from ruleplay.runtime.result import Result
from ruleplay.syntax import tree as syntax
from ruleplay.traces.as_seen.card_notes import KINDS, CardNotes, Sighting, size_of
from ruleplay.traces.as_seen.symbolic import (
    Cases,
    Facts,
    Knowledge,
    SymbolicExecutor,
    Undecided,
    Value,
)
from ruleplay.traces.divergence import Divergence, DivergenceKind

NO_LINE = 0
"""A line's number would tell how many lines above it are hidden."""


def unseen(key: str = "hidden-value.answer") -> Divergence:
    """Where nothing more can be said without a secret."""
    return Divergence(DivergenceKind.UNSEEN, NO_LINE, diagnostic(key, None))


def last_waiting(play: Play, last: Moment) -> Moment:
    """An input is taken with the turns that begin after it, or not at all."""
    return next(m for m in history.backwards(last) if not m.position.turns or play.at(m).site)


def sight_can_change(game: Compiled) -> bool:
    """Whether what a seat sees depends on teams that are formed in play."""
    team = game.tree.team
    is_formed = team is not None and team.address is not None
    return is_formed and any(one.sight is Sight.TEAM for one in game.attributes)


class Given(NamedTuple):
    """What is known of a `given` line. It may have put anything in the places that it `hides`."""

    line: syntax.Given
    hides: frozenset[str]


class Seen(NamedTuple):
    """A moment as it was observed. Its notes mean nothing in another program, so it has effects."""

    moment: Moment
    effects: tuple[Effect, ...] = ()
    given: Given | None = None
    sightings: tuple[Sighting, ...] = ()
    """Those of its notes that are not among the effects."""
    piles: tuple[tuple[str, Words], ...] = ()
    """Afterwards: the words of each pile that is seen, and the length of each that is counted."""


class Input(NamedTuple):
    """An input under the game's own rules, and the options that there were."""

    moment: Moment
    option: Value
    offered: tuple[Value, ...]


class Course(NamedTuple):
    """A game so far. Its moments have 0 for what is not known, and no secret of another."""

    last: Moment
    memory: Sequence[Value] = ()
    at: int = 0
    """How much of the observed game it has used up."""
    inputs: tuple[Input | Given, ...] = ()
    taken: tuple[tuple[Moment, int], ...] = ()
    """Under other rules: each moment that came of one of the inputs, with its index."""
    stop: Divergence | None = None


def shape_of(of: Type) -> object:
    """Equal if the same numbers mean the same values."""
    return getattr(core(of), "members", core(of)), width(of), type(of)


class Blind:
    """One set of rules, which takes a course on by a moment."""

    def __init__(self, start: Play, seat: int, known: Knowledge) -> None:
        self._start, self._seat, self._known = start, seat, known
        self._game = start.game.compiled
        self._may_be_seen = cache(self._is_for_seat)
        self._executor = SymbolicExecutor(self._game.program, known, self._may_be_seen)
        self._seen = {*places_seen(self._game, seat)}
        self._counted = [p for p in places_counted(self._game, seat) if p not in self._seen]
        self._piles = {p[0].path(p[1]): p for p in (*self._seen, *self._counted)}
        self._teams = teams_in(self._game, ())
        self._cards = CardNotes(self._game, seat, known, None)
        self._told: list[Told] = []
        self._expected: list[Effect] | None = None

    def _is_for_seat(self, number: int) -> bool:
        note = self._game.notes[number]
        if note.kind in (NoteKind.CHANGE, NoteKind.DEALT) and (held := note.attribute):
            return any(place[0] is held for place in (*self._seen, *self._counted))
        return note.kind in (NoteKind.REVEAL, NoteKind.VIA, *KINDS)

    def _args(self, memory: Sequence[Value]) -> tuple[Value, ...]:
        block = memory[PC]
        assert isinstance(block, int)
        stop = self._game.program.blocks[block][-1]
        return tuple(memory[a.address] if isinstance(a, Slot) else a for a in stop.args)

    def _op(self, course: Course) -> Op:
        return self._start.game.executor.stop(course.last.position.state).op

    def _cells(self, attribute: Attribute, owner: int) -> range:
        return range(0) if attribute.address is None else history.addresses_of((attribute, owner))

    def _offers(self, op: Op, words: Sequence[Value], option: Value) -> Value:
        known = self._known
        if not isinstance(option := known.get(option), int):
            return known.term(("offers", op), option, *words)
        word, bit = (option, 0) if op is Op.WEIGHTED else divmod(option, WORD_BITS)
        held = words[word] if word < len(words) else 0
        held = held if op is Op.WEIGHTED else known.work_out(Op.AND, held, 1 << bit)
        return known.work_out(Op.LT, 0, held)

    def _options(self, op: Op, words: Sequence[Value]) -> list[int] | None:
        if (found := self._known.numbers(words)) is None:
            return None
        return (
            [i for i, n in enumerate(found) if n] if op is Op.WEIGHTED else bits(join_words(found))
        )

    def _begin(self, seen: Seen | None = None) -> Course:
        if sight_can_change(self._game):
            raise Undecided
        draft = Moment(None, MomentKind.SETUP, Position(()), [])
        return Course(*self._run(draft, 0, [0] * self._executor.size, seen))

    def _next(self, course: Course, option: Value = 0, seen: Seen | None = None) -> Course:
        """Begins the turn, or takes the input, that a course waits for."""
        play, memory = self._start.at(course.last), [*course.memory]
        position, stop = play.position, play.game.executor.stop(play.position.state)
        if site := play.site:
            memory[stop.out] = shown = self._known.get(option)
            if not among(input_audience(site, play.subject, self._teams), self._seat):
                shown = UNSEEN
            elif not isinstance(shown, int):
                raise Undecided
            forced = len(self._options(stop.op, self._args(course.memory)[1:]) or ()) == 1
            position = position._replace(drawn=position.drawn + (not forced))
            draft = Moment(course.last, MomentKind.INPUT, position, [], site, play.subject, shown)
        else:
            draft = history.turn_after(course.last, play.subject)
        last, memory = self._run(draft, stop.targets[0], memory, seen)
        return course._replace(last=last, memory=memory)

    def _next_wide(self, course: Course, option: Value, seen: Seen | None = None) -> Course | None:
        """Makes a wide move. None if it is illegal. A secret one has a fixed number of steps."""
        play, memory = self._start.at(course.last), [*course.memory]
        assert play.site
        shown = option if isinstance(option, int) else UNSEEN
        taken: list[Value] = [*steps.of_option(play.site, max(shown, 0))]
        if shown == UNSEEN:
            taken = [self._known.term("step", option, at) for at in range(len(taken))]
        for at, step in enumerate(taken):
            stop = play.game.executor.stop(self._state(memory[:1]))
            if not self._known.holds(self._offers(stop.op, self._args(memory)[1:], step)):
                return None
            memory[stop.out] = step
            if at < len(taken) - 1:
                self._executor.run(stop.targets[0], memory, lambda *_: None)
        position = play.position._replace(drawn=play.position.drawn + 1)
        draft = Moment(course.last, MomentKind.INPUT, position, [], play.site, play.subject, shown)
        moment, memory = self._run(draft, stop.targets[0], memory, seen)
        return course._replace(last=moment, memory=memory)

    def _give(self, course: Course, given: Given, seen: Seen | None = None) -> Course:
        known, program, memory = self._known, self._game.program, [*course.memory]
        for attribute, owner in places_seen(self._game, None):
            if (path := attribute.path(owner, quoted=False)) in given.hides:
                cells = self._cells(attribute, owner)
                old = [memory[cell] for cell in cells]
                for word, cell in enumerate(cells):
                    memory[cell] = known.term((path, shape_of(attribute.type)), word, *old)
        routine = program.routines[self._game.routines[given.line][0]]
        self._executor.run(routine, memory, lambda *_: None)
        memory[PC], after = course.memory[PC], program.kept + 1
        memory[after:] = course.memory[after:]
        arranged, shown = [], {a.path(i): w for (a, i), w in seen.moment.arranged} if seen else {}
        for place in places_seen(self._game, self._seat):
            cells = self._cells(*place)
            old_words = place[0].words(course.last.position.state, place[1])
            expected = shown.get(place[0].path(place[1]), old_words) if seen else ()
            for cell, number in zip(cells, expected, strict=False):
                known.learn(memory[cell], number)
            words = self._needed([memory[cell] for cell in cells])
            arranged += [(place, words)] * bool(cells and words != old_words)
        position = course.last.position._replace(state=self._state(memory))
        text = given.line.span.text
        last = Moment(
            course.last, MomentKind.GIVEN, position, [], given=text, arranged=tuple(arranged)
        )
        return course._replace(last=last, memory=memory)

    def _run(
        self, draft: Moment, block: int, memory: list[Value], seen: Seen | None
    ) -> tuple[Moment, list[Value]]:
        self._told = told = list[Told]()
        self._expected = [*seen.effects] if seen else None
        sightings = [*seen.sightings] if seen else None
        self._cards = CardNotes(self._game, self._seat, self._known, sightings)
        self._executor.run(block, memory, self._tell)
        if self._expected:
            raise Cases
        told = self._cards.as_seen(told)
        for path, words in seen.piles if seen else ():
            for cell, word in zip(self._cells(*self._piles[path]), words, strict=False):
                self._known.learn(memory[cell], word)
        if any(not one[1:] and self._game.notes[one[0]].kind is NoteKind.VIA for one in told):
            told = [one for one in told if self._game.notes[one[0]].kind is not NoteKind.VIA]
        stop = self._start.game.executor.stop(self._state(memory[:1]))
        if stop.op is not Op.END:
            site = self._game.sites[stop.data[0]] if stop.data else None
            dealt_to = (site.attribute or site.seen_like) if site else None
            subjects = range(dealt_to.count if dealt_to else len(self._game.players))
            self._known.one_of(self._args(memory)[0], subjects)
        position = draft.position._replace(state=self._with_sizes(memory))
        return draft._replace(position=position, told=told, has_gaps=True), memory

    def _with_sizes(self, memory: Sequence[Value]) -> tuple[int, ...]:
        """A state with the piles that the seat sees, and the right sizes of the rest."""
        state = [*self._state(memory)]
        for place in self._piles.values():
            of, cells = place[0].type, self._cells(*place)
            words = [memory[cell] for cell in cells]
            if place in self._seen:
                self._needed(words if isinstance(of, PileOf) else ())
            elif cells:
                (size,) = self._needed([size_of(self._known, of, words)])
                if isinstance(of, SetOf) and self._known.numbers(words) is None:
                    for cell, word in zip(
                        cells, split_words((1 << size) - 1, len(cells)), strict=True
                    ):
                        state[cell] = word
        return tuple(state)

    def _state(self, memory: Sequence[Value]) -> tuple[int, ...]:
        found = map(self._known.get, memory[: self._game.program.state_size])
        return tuple(value if isinstance(value, int) else 0 for value in found)

    def _needed(self, args: Sequence[Value]) -> Words:
        if (numbers := self._known.numbers(args)) is None:
            raise Undecided
        return numbers

    def _tell(self, number: int, *args: Value) -> None:
        note, known = self._game.notes[number], self._known
        if note.kind in KINDS:
            self._told.append(self._cards.told(number, args))
            return
        if note.kind not in (NoteKind.CHANGE, NoteKind.DEALT, NoteKind.REVEAL):
            numbers = known.numbers(args)
            if numbers is not None or note.kind is NoteKind.VIA:
                self._told.append((number, *(numbers or ())))
            return
        if not self._may_be_seen(number) or (
            note.kind is not NoteKind.REVEAL and is_idle(args[1:])
        ):
            return
        held, expected = note.attribute, self._expected
        owner = known.one_of(args[0], range(held.count if held else 1))
        if note.kind is not NoteKind.REVEAL and held and (held, owner) not in self._seen:
            if (held, owner) in self._counted:
                self._told += self._cards.resized(number, owner, held.type, args[1:])
            return
        if expected is not None and known.numbers(args) is None:
            of = held.type if held else note.type
            assert of
            new = args[-width(of) :]
            old = self._needed(args[1 : -width(of)])
            raise Cases([*zip(new, words, strict=True)] for words in _endings(of, old, expected))
        self._told.append(told := (number, *self._needed(args)))
        if expected is not None:
            for effect in effects_of(
                self._game, Moment(None, MomentKind.INPUT, Position(()), [told])
            ):
                text = expected.pop(0)._replace(via=()).text(self._game) if expected else ""
                if text != effect.text(self._game):
                    raise Cases


def _endings(of: Type, old: Words, expected: list[Effect]) -> set[Words]:
    """What a statement may leave in a place, or reveal, if the next effects are these."""
    found, members = {old} - {()}, join_words(old)
    for effect in expected[:2]:
        if effect.kind not in (EffectKind.LOSES, EffectKind.GAINS):
            found.add(values.encode(of, values.decode(effect.type, effect.new)) or ())
        elif isinstance(of, SetOf) and shape_of(of) == shape_of(effect.type):
            members ^= effect.difference
            found.add(split_words(members, width(of)))
    return found - {()}


class OwnRules(Blind):
    """Finds the courses that give what a seat observed."""

    reached = 0
    """The most moments that any course has matched."""

    def courses(
        self, seen: Sequence[Seen], result: Result | None, one_by_one: bool
    ) -> Iterator[tuple[Facts, Course]]:
        """`one_by_one` tries each value of a secret input, where otherwise it stays unknown."""

        def step(course: Course) -> Course | None:
            self.reached = max(self.reached, course.at)
            if course.at == len(seen):
                self._end(course, result)
                return None
            try:
                return self._match(course, seen[course.at], one_by_one)._replace(at=course.at + 1)
            except Failure:
                raise Cases from None

        # What came to light late was true all along. So go through it again until nothing is new.
        waiting: list[Facts] = [{}]
        while waiting:
            before = waiting.pop()
            for facts, course in self._known.search(before, Course(self._start.last), step):
                if len(facts) == len(before):
                    yield facts, course
                else:
                    waiting.append(facts)

    def _match(self, course: Course, observed: Seen, one_by_one: bool) -> Course:
        seen, given = observed.moment, observed.given
        if seen.kind is MomentKind.SETUP:
            return self._begin(observed)
        play, known, op = self._start.at(course.last), self._known, self._op(course)
        if seen.site is None:
            if op is not Op.TURN or not (given or play.subject == seen.subject):
                raise Cases
            if given:
                return self._give(course, given, observed)._replace(inputs=(*course.inputs, given))
            return self._next(course, seen=observed)
        site, words = play.site, self._args(course.memory)[1:]
        if not site or play.head != notation.input_head(self._game, seen.site, seen.subject, False):
            raise Cases
        if among(input_audience(site, seen.subject, self._teams), self._seat) == (
            seen.option == UNSEEN
        ):
            raise Cases
        if site.wide:
            move: Value | None = known.term("input", len(course.inputs))
            if seen.option != UNSEEN:
                move = site.option(seen.site.data(seen.option))
            if move is None or not (made := self._next_wide(course, move, observed)):
                raise Cases
            return made._replace(inputs=(*course.inputs, Input(made.last, move, words)))
        option: Value | None = known.term("input", len(course.inputs))
        if seen.option != UNSEEN:
            option = site.option(seen.site.data(seen.option))
        elif (options := self._options(op, words)) and (one_by_one or len(options) == 1):
            option = known.one_of(known.term("input", len(course.inputs)), options)
        if option is None:
            raise Cases
        known.learn(self._offers(op, words, option), 1)
        course = self._next(course, option, observed)
        return course._replace(inputs=(*course.inputs, Input(course.last, option, words)))

    def _end(self, course: Course, result: Result | None) -> None:
        if (self._op(course) is Op.END) != bool(result):
            raise Cases
        if result:
            winners = sum(1 << seat for seat in result.winners)
            numbers = Ending[result.ending.upper()].value, winners, *(result.scores or ())
            for value, number in zip(self._args(course.memory), numbers, strict=False):
                self._known.learn(value, number)
