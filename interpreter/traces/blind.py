"""Follows a game with nothing but what one seat observed of it, under its own rules or others.

A course stands for all games that go one way. Together they cover each game that the seat cannot
tell from the real one, and they are the same whichever of those that is.
"""

from collections.abc import Iterator, Sequence
from functools import cache, reduce
from typing import NamedTuple

import attrs

from ruleplay.language import syntax, values
from ruleplay.language.compiled import Attribute, Site, Words
from ruleplay.language.diagnostics import Diagnostic, diagnostic
from ruleplay.language.types import Type, core, width
from ruleplay.machine.executor import Failure, Position
from ruleplay.machine.executor import Note as Told
from ruleplay.machine.instructions import (
    NOWHERE,
    PC,
    WORD_BITS,
    Ending,
    Op,
    Slot,
    bits,
    join_words,
    split_words,
)
from ruleplay.traces import history, refusals
from ruleplay.traces.history import UNSEEN, Effect, Moment
from ruleplay.traces.observation import among, input_audience, place_audience, places_seen
from ruleplay.traces.play import Play, Result
from ruleplay.traces.symbolic import Cases, Facts, Knowledge, SymbolicExecutor, Undecided, Value


class Given(NamedTuple):
    """What is known of a `given` line. It may have put anything in the places that it `hides`."""

    line: syntax.Given
    hides: frozenset[str]


class Seen(NamedTuple):
    """A moment as it was observed. Its notes mean nothing in another program, so it has effects."""

    moment: Moment
    effects: tuple[Effect, ...] = ()
    given: Given | None = None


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
    stop: tuple[str, Diagnostic] | None = None


def _shape(of: Type) -> object:
    """Equal if the same numbers mean the same values."""
    return getattr(core(of), "members", core(of)), width(of), type(of)


class _Blind:
    """One set of rules, which takes a course on by a moment."""

    def __init__(self, start: Play, seat: int, known: Knowledge) -> None:
        self._start, self._seat, self._known = start, seat, known
        self._game = start.game.compiled
        self._may_be_seen = cache(self._is_for_seat)
        self._executor = SymbolicExecutor(self._game.program, known, self._may_be_seen)
        self._seen = {*places_seen(self._game, seat)}
        self._told: list[Told] = []
        self._expected: list[Effect] | None = None

    def _is_for_seat(self, number: int) -> bool:
        note = self._game.notes[number]
        if note.kind in ("change", "dealt") and (held := note.attribute):
            return any((held, owner) in self._seen for owner in range(held.count))
        return note.kind in ("reveal", "via")

    def _args(self, memory: Sequence[Value]) -> tuple[Value, ...]:
        block = memory[PC]
        assert isinstance(block, int)
        stop = self._game.program.blocks[block][-1]
        return tuple(memory[a.address] if isinstance(a, Slot) else a for a in stop.args)

    def _op(self, course: Course) -> Op:
        return self._start.game.executor.stop(course.last.position.state).op

    def _cells(self, attribute: Attribute, owner: int) -> range:
        first, count = attribute.address or 0, attribute.count
        size = width(attribute.type) * (attribute.address is not None)
        return range(first + owner, first + count * size, count)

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
        draft = Moment(None, "setup", Position(()), [])
        return Course(*self._run(draft, 0, [0] * self._executor.size, seen))

    def _next(self, course: Course, option: Value = 0, seen: Seen | None = None) -> Course:
        """Begins the turn, or takes the input, that a course waits for."""
        play, memory = self._start.at(course.last), [*course.memory]
        position, stop = play.position, play.game.executor.stop(play.position.state)
        if site := play.site:
            memory[stop.out] = shown = self._known.get(option)
            if not among(input_audience(site, play.subject), self._seat):
                shown = UNSEEN
            elif not isinstance(shown, int):
                raise Undecided
            forced = len(self._options(stop.op, self._args(course.memory)[1:]) or ()) == 1
            position = position._replace(drawn=position.drawn + (not forced))
            draft = Moment(course.last, "input", position, [], site, play.subject, shown)
        else:
            position = position._replace(turns=position.turns + 1)
            draft = Moment(course.last, "turn", position, [], None, play.subject)
        last, memory = self._run(draft, stop.targets[0], memory, seen)
        return course._replace(last=last, memory=memory)

    def _give(self, course: Course, given: Given, seen: Seen | None = None) -> Course:
        known, program, memory = self._known, self._game.program, [*course.memory]
        for attribute, owner in places_seen(self._game, None):
            if (path := attribute.path(owner, quoted=False)) in given.hides:
                cells = self._cells(attribute, owner)
                old = [memory[cell] for cell in cells]
                for word, cell in enumerate(cells):
                    memory[cell] = known.term((path, _shape(attribute.type)), word, *old)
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
        last = Moment(course.last, "given", position, [], given=text, arranged=tuple(arranged))
        return course._replace(last=last, memory=memory)

    def _run(
        self, draft: Moment, block: int, memory: list[Value], seen: Seen | None
    ) -> tuple[Moment, list[Value]]:
        self._told = told = list[Told]()
        self._expected = [*seen.effects] if seen else None
        self._executor.run(block, memory, self._tell)
        if self._expected:
            raise Cases
        if any(not one[1:] and self._game.notes[one[0]].kind == "via" for one in told):
            told = [one for one in told if self._game.notes[one[0]].kind != "via"]
        stop = self._start.game.executor.stop(self._state(memory[:1]))
        if stop.op is not Op.END:
            dealt_to = self._game.sites[stop.data[0]].attribute if stop.data else None
            subjects = range(dealt_to.count if dealt_to else len(self._game.players))
            self._known.one_of(self._args(memory)[0], subjects)
        position = draft.position._replace(state=self._state(memory))
        return draft._replace(position=position, told=told), memory

    def _state(self, memory: Sequence[Value]) -> tuple[int, ...]:
        found = map(self._known.get, memory[: self._game.program.state_size])
        return tuple(value if isinstance(value, int) else 0 for value in found)

    def _needed(self, args: Sequence[Value]) -> Words:
        if (numbers := self._known.numbers(args)) is None:
            raise Undecided
        return numbers

    def _tell(self, number: int, *args: Value) -> None:
        note, known = self._game.notes[number], self._known
        if note.kind not in ("change", "dealt", "reveal"):
            numbers = known.numbers(args)
            if numbers is not None or note.kind == "via":
                self._told.append((number, *(numbers or ())))
            return
        if not self._may_be_seen(number) or _is_idle(note.kind, args):
            return
        held, expected = note.attribute, self._expected
        owner = known.one_of(args[0], range(held.count if held else 1))
        if note.kind != "reveal" and held and not among(place_audience(held, owner), self._seat):
            return
        if expected is not None and known.numbers(args) is None:
            of = held.type if held else note.type
            assert of
            new = args[-width(of) :]
            old = self._needed(args[1 : -width(of)])
            raise Cases([*zip(new, words, strict=True)] for words in _endings(of, old, expected))
        self._told.append(told := (number, *self._needed(args)))
        if expected is not None:
            for effect in history.effects(self._game, Moment(None, "", Position(()), [told])):
                text = expected.pop(0)._replace(via=()).text(self._game) if expected else ""
                if text != effect.text(self._game):
                    raise Cases


def _is_idle(kind: str, args: Sequence[Value]) -> bool:
    middle = len(args) // 2 + 1
    return kind != "reveal" and args[1:middle] == args[middle:]


def _endings(of: Type, old: Words, expected: list[Effect]) -> set[Words]:
    """What a statement may leave in a place, or reveal, if the next effects are these."""
    found, members = {old} - {()}, join_words(old)
    for effect in expected[:2]:
        if effect.kind in ("loses", "gains"):
            members ^= effect.difference
            found.add(split_words(members, width(of)))
        elif its := effect.note.attribute.type if effect.note.attribute else effect.note.type:
            found.add(values.encode(of, values.decode(its, effect.new)) or ())
    return found - {()}


class OwnRules(_Blind):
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
        seen, _, given = observed
        if seen.kind == "setup":
            return self._begin(observed)
        play, known, op = self._start.at(course.last), self._known, self._op(course)
        if seen.site is None:
            if op is not Op.TURN or not (given or play.subject == seen.subject):
                raise Cases
            if given:
                return self._give(course, given, observed)._replace(inputs=(*course.inputs, given))
            return self._next(course, seen=observed)
        site, words = play.site, self._args(course.memory)[1:]
        if not site or play.head != history.input_head(self._game, seen.site, seen.subject, False):
            raise Cases
        if among(input_audience(site, seen.subject), self._seat) == (seen.option == UNSEEN):
            raise Cases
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
            for value, number in zip(self._args(course.memory), numbers, strict=True):
                self._known.learn(value, number)


class OtherRules(_Blind):
    """Gives the inputs of a course to other rules, as `Rejudger` does those of a trace."""

    def courses(self, facts: Facts, own: Course, played: Play) -> Iterator[Course]:
        """`played` stands where the course does."""
        self._inputs, self._played = own.inputs, played
        for _, course in self._known.search(facts, Course(self._start.last), self._guarded):
            yield course

    def _guarded(self, course: Course) -> Course | None:
        try:
            return None if course.stop else self._step(course)
        except Failure as failure:
            if failure.fault != NOWHERE:
                found = self._game.faults[failure.fault].explain(failure.values)
                return self._stopped(course, "fault", found)
        except Undecided:
            pass
        return self._stopped(course, "unseen", diagnostic("hidden-value.answer", None))

    def _stopped(self, course: Course, kind: str, why: Diagnostic) -> Course:
        """An input is taken with the turns that begin after it, or not at all."""
        last = course.last
        if kind == "unseen" and course.memory and self._op(course) is Op.TURN:
            # Whatever happens in it, another player's turn is a difference.
            turn, seat = last.position.turns + 1, self._start.at(last).subject
            turns = (m for m in history.moments(self._played.last) if m.kind == "turn")
            if any(m.position.turns == turn and m.subject != seat for m in turns):
                begun = Moment(last, "turn", last.position._replace(turns=turn), [], None, seat)
                return course._replace(last=begun, stop=(kind, why))
        at = course.at
        while last.previous and last.position.turns and not self._start.at(last).site:
            at -= any(moment is last for moment, _ in course.taken[-1:])
            last = last.previous
        return course._replace(last=last, at=at, stop=(kind, why))

    def _step(self, course: Course) -> Course | None:
        if not course.memory:
            return self._begin()
        play, op, coming = self._start.at(course.last), self._op(course), self._inputs[course.at :]
        upcoming = coming[0] if coming else None
        if op is Op.TURN and isinstance(upcoming, Given):
            return self._taken(self._give(course, upcoming))
        if op is Op.TURN and play.turns < play.max_turns:
            return self._next(course)
        site, words = play.site, self._args(course.memory)[1:]
        if op is Op.END:
            self._needed(self._args(course.memory))
        if upcoming is None:
            options = self._options(op, words) if site and play.head != self._played.head else None
            return self._next(course, options[0]) if options and len(options) == 1 else None
        if site and isinstance(upcoming, Input) and self._head(upcoming) == play.head:
            return self._take(course, site, upcoming)
        if self._was_forced(upcoming):
            for later in coming[1:] if site and self._is_forced(op, words) else coming[:1]:
                if later is upcoming or self._head(later) == play.head:
                    return course._replace(at=course.at + 1)
                if not self._was_forced(later):
                    break
        if site and self._is_forced(op, words):
            return self._next(course, self._only(op, words))
        if not site:
            over = diagnostic("surplus-input", None, result=play.outcome())
            return course._replace(stop=("surplus", over))
        missing = diagnostic("unexpected-input", None, head=play.head, waiting="")
        return course._replace(stop=("missing", missing))

    def _take(self, course: Course, site: Site, given: Input) -> Course:
        known, op, words = self._known, self._op(course), self._args(course.memory)[1:]
        own, option = given.moment.site, known.get(given.option)
        assert own
        ours, theirs = self._options(self._op_of(given), given.offered), self._options(op, words)
        alike = [[_shape(part.type) for part in one.parts] + [one.way_out] for one in (own, site)]
        if alike[0] == alike[1] and ours and theirs and {*ours} <= {*theirs}:
            return self._taken(self._next(course, option))
        if alike[0] != alike[1] and not ours and not isinstance(option, int):
            raise Undecided
        if alike[0] != alike[1]:
            found = site.option(own.data(known.one_of(option, ours or ())))
            option = UNSEEN if found is None else found
        if option != UNSEEN and known.holds(self._offers(op, words, option)):
            return self._taken(self._next(course, option))
        if self._was_forced(given) and self._is_forced(op, words):
            return self._taken(self._next(course, self._only(op, words)))
        seen = given.moment.option != UNSEEN and isinstance(option, int) and option != UNSEEN
        shown, subject = history.option_text(given.moment), given.moment.subject
        number = option if seen and isinstance(option, int) else None
        why = refusals.explain(self._game, course.last, site, subject, [], number, shown, None)
        why = attrs.evolve(why, help="", because=why.because * (number is not None))
        return course._replace(stop=("illegal", why))

    def _taken(self, course: Course) -> Course:
        return course._replace(at=course.at + 1, taken=(*course.taken, (course.last, course.at)))

    def _head(self, one: Input | Given) -> str:
        return (
            self._played.at(one.moment.previous or one.moment).head
            if isinstance(one, Input)
            else ""
        )

    def _op_of(self, one: Input) -> Op:
        assert one.moment.previous
        return self._played.game.executor.stop(one.moment.previous.position.state).op

    def _was_forced(self, one: Input | Given) -> bool:
        return isinstance(one, Input) and self._is_forced(self._op_of(one), one.offered)

    def _is_forced(self, op: Op, words: Sequence[Value]) -> bool:
        do = self._known.work_out
        counts = (do(Op.LT, 0, word) if op is Op.WEIGHTED else do(Op.COUNT, word) for word in words)
        return self._known.holds(do(Op.EQ, reduce(lambda a, b: do(Op.ADD, a, b), counts), 1))

    def _only(self, op: Op, words: Sequence[Value]) -> int:
        return (self._options(op, self._needed(words)) or [])[0]
