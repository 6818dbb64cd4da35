"""What exploration finds, each with the shortest game that is known to show it."""

from collections.abc import Iterable
from typing import NamedTuple

from ruleplay.diagnostics.record import Diagnostic
from ruleplay.machine.executor import NO_LIMIT_OF_TURNS
from ruleplay.model import steps
from ruleplay.model.compiled import NoteKind
from ruleplay.runtime import history
from ruleplay.runtime.game import Game
from ruleplay.runtime.history import Moment, MomentKind
from ruleplay.runtime.play import GameFault, Play

_INPUTS_WITH_EFFECTS = 12
_CHANGES_BEFORE_A_FAULT = 8


class Finding(NamedTuple):
    """`plays` has the game that leads there, or for a leak the two that look alike."""

    diagnostic: Diagnostic
    plays: tuple[Play, ...] = ()

    @property
    def length(self) -> int:
        """How many inputs it takes to get there."""
        return len(inputs_of(self.plays[0])) if self.plays else 0

    def is_about_the_same(self, other: "Finding") -> bool:
        """One cycle can be stopped at any of its lines, so loops that share a line are one."""
        ours, theirs = self.diagnostic, other.diagnostic
        if ours.code != theirs.code:
            return False
        if ours.code == "endless-loop":
            lines = [{one.span, *(span for span, _ in one.related)} for one in (ours, theirs)]
            return not lines[0].isdisjoint(lines[1])
        return ours.span == theirs.span


class Findings:
    """Keeps one finding for each mistake, whatever variant and players it shows with."""

    def __init__(self) -> None:
        self.found: list[Finding] = []

    def like(self, finding: Finding) -> Finding | None:
        """What is known already of the same mistake."""
        return next(filter(finding.is_about_the_same, self.found), None)

    def add(self, finding: Finding) -> None:
        """An error beats a warning, the usual options others, and a short game a long one."""
        known = self.like(finding)
        if known is None:
            self.found.append(finding)
        elif _weakness(finding) < _weakness(known):
            self.found[self.found.index(known)] = finding


def _weakness(finding: Finding) -> tuple[bool, int, int]:
    settings = len(finding.plays[0].game.setup.settings) if finding.plays else 0
    return finding.diagnostic.severity != "error", settings, finding.length


def inputs_of(play: Play) -> list[int]:
    """The machine's numbers for all inputs so far."""
    moments = history.moments(play.last)
    return [step for one in moments if one.site for step in steps.of_option(one.site, one.option)]


def play_after(game: Game, inputs: Iterable[int]) -> Play:
    """Raises `GameFault` if the rules break down on the way."""
    play = game.start(max_turns=NO_LIMIT_OF_TURNS)
    play.answer_steps(inputs)
    return play


def fault_finding(fault: GameFault) -> Finding:
    """Its play stops at the last input: an endless loop would fill pages after that."""
    play = fault.play.copy()
    while play.last.kind is MomentKind.TURN and play.last.previous:
        play.last = play.last.previous
    notes, told = play.game.compiled.notes, play.last.told
    changes = [at for at, note in enumerate(told) if notes[note[0]].kind is NoteKind.CHANGE]
    if len(changes) > _CHANGES_BEFORE_A_FAULT:
        play.last = play.last._replace(told=told[: changes[_CHANGES_BEFORE_A_FAULT]])
    return Finding(fault.diagnostics[0], (play,))


def abridged(play: Play) -> Play:
    """For a short trace: the same inputs, with the effects of only the last few."""
    moments = history.moments(play.last)
    inputs = [at for at, moment in enumerate(moments) if moment.kind is MomentKind.INPUT]
    first_told = inputs[-_INPUTS_WITH_EFFECTS] if len(inputs) > _INPUTS_WITH_EFFECTS else 0
    last: Moment | None = None
    for at, moment in enumerate(moments):
        last = moment._replace(previous=last, told=moment.told if at >= first_told else [])
    assert last
    short = play.copy()
    short.last = last
    return short
