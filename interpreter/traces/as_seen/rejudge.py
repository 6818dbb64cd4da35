"""Gives other rules the inputs of a game, of which the secret ones are unknown."""

from collections.abc import Iterator, Sequence
from functools import reduce

import attrs

from ruleplay.diagnostics.record import diagnostic
from ruleplay.machine.executor import Failure
from ruleplay.machine.instructions import (
    NOWHERE,
    Op,
)
from ruleplay.model.inputs import Site
from ruleplay.runtime import history, notation, refusals
from ruleplay.runtime.history import UNSEEN, MomentKind
from ruleplay.runtime.play import Play
from ruleplay.traces.as_seen.follow import (
    NO_LINE,
    Blind,
    Course,
    Given,
    Input,
    last_waiting,
    shape_of,
    unseen,
)
from ruleplay.traces.as_seen.symbolic import Facts, Undecided, Value
from ruleplay.traces.divergence import Divergence, DivergenceKind


class OtherRules(Blind):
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
                return self._stopped(course, Divergence(DivergenceKind.FAULT, NO_LINE, found))
        except Undecided:
            pass
        return self._stopped(course, unseen())

    def _stopped(self, course: Course, stop: Divergence) -> Course:
        if stop.kind is DivergenceKind.UNSEEN and course.memory and self._op(course) is Op.TURN:
            # Whatever happens in it, another player's turn is a difference.
            begun = history.turn_after(course.last, self._start.at(course.last).subject)
            turn, seat = begun.position.turns, begun.subject
            turns = (m for m in history.moments(self._played.last) if m.kind is MomentKind.TURN)
            if any(m.position.turns == turn and m.subject != seat for m in turns):
                return course._replace(last=begun, stop=stop)
        last = last_waiting(self._start, course.last)
        undone = history.since(last, course.last)
        at = course.at - any(one is taken for one in undone for taken, _ in course.taken[-1:])
        return course._replace(last=last, at=at, stop=stop)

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
        own = upcoming.moment.site if isinstance(upcoming, Input) else None
        if any(one and one.wide for one in (site, own)) and site:
            return self._take_wide(course, play, upcoming) if upcoming else None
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
            over = diagnostic("surplus-input", None, result=play.standing)
            return course._replace(stop=Divergence(DivergenceKind.SURPLUS, NO_LINE, over))
        missing = diagnostic("unexpected-input", None, head=play.head, waiting="")
        return course._replace(stop=Divergence(DivergenceKind.MISSING, NO_LINE, missing))

    def _take(self, course: Course, site: Site, given: Input) -> Course:
        known, op, words = self._known, self._op(course), self._args(course.memory)[1:]
        own, option = given.moment.site, known.get(given.option)
        assert own
        ours, theirs = self._options(self._op_of(given), given.offered), self._options(op, words)
        alike = [[shape_of(part.type) for part in one.parts] + [one.way_out] for one in (own, site)]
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
        shown, subject = notation.option_text(given.moment), given.moment.subject
        number = option if seen and isinstance(option, int) else None
        why = refusals.explain(self._game, course.last, site, subject, [], number, shown, None)
        why = attrs.evolve(why, advice=(), reasons=why.reasons * (number is not None))
        return course._replace(stop=Divergence(DivergenceKind.ILLEGAL, NO_LINE, why))

    def _take_wide(self, course: Course, play: Play, given: Input | Given) -> Course:
        """Whether a wide decision is forced is not worked out, so both must wait for the same."""
        site, own = play.site, given.moment.site if isinstance(given, Input) else None
        if not (site and site.wide and own and isinstance(given, Input)):
            raise Undecided
        if self._head(given) != play.head:
            raise Undecided
        if given.moment.option == UNSEEN:
            forms = [
                (one.secret, one.wide, one.way_out, [(shape_of(p.type), p.most) for p in one.parts])
                for one in (own, site)
            ]
            if forms[0] != forms[1] or not (made := self._next_wide(course, given.option)):
                raise Undecided
            return self._taken(made)
        option = site.option(own.data(given.moment.option))
        if option is not None and (made := self._next_wide(course, option)):
            return self._taken(made)
        facts = {"name": site.name, "value": notation.option_text(given.moment), "options": ""}
        why = diagnostic("illegal-move", None, player=play.game.players[play.subject], **facts)
        why = attrs.evolve(why, advice=())
        return course._replace(stop=Divergence(DivergenceKind.ILLEGAL, NO_LINE, why))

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
        if not isinstance(one, Input) or (one.moment.site and one.moment.site.wide):
            return False
        return self._is_forced(self._op_of(one), one.offered)

    def _is_forced(self, op: Op, words: Sequence[Value]) -> bool:
        do = self._known.work_out
        counts = (do(Op.LT, 0, word) if op is Op.WEIGHTED else do(Op.COUNT, word) for word in words)
        return self._known.holds(do(Op.EQ, reduce(lambda a, b: do(Op.ADD, a, b), counts), 1))

    def _only(self, op: Op, words: Sequence[Value]) -> int:
        return (self._options(op, self._needed(words)) or [])[0]
