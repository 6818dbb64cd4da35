"""Follows a trace that has gaps, by trying what may have stood in them."""

from collections.abc import Iterator
from copy import copy
from typing import NamedTuple, Self

from ruleplay.diagnostics.record import RuleplayError
from ruleplay.runtime.history import Moment
from ruleplay.runtime.notation import ITSELF
from ruleplay.runtime.play import GameFault
from ruleplay.syntax import tree as syntax
from ruleplay.traces.follow import Follower
from ruleplay.traces.lines import Gap, InputLine


class Probe(Follower):
    """A follower that can be copied cheaply. `before` is how it stood one line earlier."""

    before: Self | None = None
    in_order: list[syntax.Node]
    """Its steps after following the next, which may have put some in the game's order."""
    filled = 0
    """How many inputs it has put into the gap at which it stands."""
    gap_turn = 0
    """The turn of the first of them."""
    input_turn = 0
    """The turn of the last input that it was given."""

    def fork(self) -> Self:
        """One that goes on from here by itself."""
        other = copy(self)
        other.play, other._told, other._lines = self.play.copy(), [*self._told], {**self._lines}
        return other

    def note_line(self, moment: Moment, line: syntax.Node, effect: int = ITSELF) -> None:
        """Only those of the last turn are looked at again."""
        if moment.position.turns != self.turns:
            self._lines = {}
        super().note_line(moment, line, effect)

    def take(self, line: syntax.Node, option: int) -> None:
        """Notes the turn."""
        self.input_turn = self.play.turns
        super().take(line, option)

    def _in_game_order(self, line: InputLine) -> InputLine:
        self.steps = [*self.steps]
        return super()._in_game_order(line)

    def waiting(self) -> Self:
        """A copy at the next input that needs a line."""
        other = self.fork()
        other.skip_to(None)
        return other

    @property
    def begins_turn(self) -> bool:
        """Whether the waiting input is the first of its turn to need a line."""
        return self.play.turns > self.input_turn


class Outcome(NamedTuple):
    """The furthest that any filling of the gaps gets."""

    probe: Probe
    """Just before the line that it cannot follow, or at the end."""
    problem: RuleplayError | None
    is_certain: bool
    """Whether no filling was left untried."""
    effort: int

    @property
    def left(self) -> int:
        """How many lines it has not followed."""
        return len(self.probe.steps) - self.probe.at


def furthest(start: Probe, steps: list[syntax.Node], budget: int) -> Outcome:
    """Depth first. The budget counts the lines and inputs that are tried; a line that is reached
    for the first time is free."""
    first = start.fork()
    first.steps, first.before = steps, None
    best, problem, effort, is_certain = first, None, 0, True
    seen: set[object] = set()
    ways: list[Iterator[Probe]] = [iter([first])]
    while ways and effort <= budget + best.at - first.at:
        effort += 1
        probe = None
        try:
            if (probe := next(ways[-1], None)) is None:
                ways.pop()
                continue
            if probe.at > best.at:
                best, problem = probe, None
            if probe.at == len(steps):
                return Outcome(probe, None, True, effort)
            line = probe.steps[probe.at]
            key = (probe.at, probe.filled, probe.play.turns, probe.play.key)
            if isinstance(line, Gap | InputLine):
                if key in seen:
                    continue
                seen.add(key)
            if isinstance(line, Gap):
                waiting = probe.waiting()
                is_certain &= not (waiting.play.site and waiting.play.site.wide)
                ways.append(_fillings(probe, waiting, line))
            else:
                ways.append(iter([_followed(probe)]))
        except RuleplayError as refused:
            if probe is best:
                problem = refused
    return Outcome(best, problem, is_certain and not any(next(w, None) for w in ways), effort)


def _followed(probe: Probe) -> Probe:
    after = probe.fork()
    try:
        after.follow(after.steps[after.at])
    except RuleplayError:
        probe.steps = after.steps
        raise
    finally:
        probe.in_order = after.steps
    after.at, after.before = after.at + 1, probe
    return after


def _fillings(probe: Probe, waiting: Probe, gap: Gap) -> Iterator[Probe]:
    """Past the gap, or one input further into it."""
    play = waiting.play
    turn_is_over = bool(probe.filled) and play.turns > probe.gap_turn
    if turn_is_over if gap.is_turn else probe.filled >= gap.least:
        past = probe.fork()
        past.at, past.filled = probe.at + 1, 0
        yield past
    if probe.filled == gap.most or (gap.is_turn and turn_is_over):
        return
    for option in play.legal if gap.option is None else {gap.option} & {*play.legal}:
        further = waiting.fork()
        further.filled += 1
        if not probe.filled:
            further.gap_turn, further.before = play.turns, probe
        try:
            further.take(gap, option)
        except GameFault:
            continue
        yield further
