"""All states of a game, nearest first: the shortest way to each fault, trap and mark."""

from typing import NamedTuple

import numpy as np

from ruleplay.analysis.coverage import Point, marks_of
from ruleplay.analysis.explore.findings import Findings, fault_finding, play_after
from ruleplay.analysis.explore.traps import states_after, trap_in
from ruleplay.machine.instructions import MAX_WORK, Instruction, Op, Program
from ruleplay.runtime import history
from ruleplay.runtime.game import Game
from ruleplay.runtime.play import GameFault, Play

_MOST_FAILING_MOVES = 4


class Sweep(NamedTuple):
    """It is not `complete` if there were too many states, or if it stopped at a fault."""

    states: int
    complete: bool
    faulty: bool


def sweep(game: Game, max_states: int, reached: set[Point], findings: Findings) -> Sweep:
    """Adds to `reached` the marks that any move reaches.

    Native steps report nothing but failures. So the marks not yet reached are made to fail, and
    the search begins again without those that did. Random games leave only few.
    """
    marks = marks_of(game.compiled)

    def hear(play: Play) -> None:
        told = (note[0] for moment in history.moments(play.last) for note in moment.told)
        reached.update(marks[note] for note in told if note in marks)

    try:
        start = play_after(game, ())
        hear(start)
    except GameFault as fault:
        findings.add(fault_finding(fault))
        return Sweep(0, complete=False, faulty=True)
    while True:
        waiting = {note for note, point in marks.items() if point not in reached}
        program = _failing_at(game.compiled.program, waiting)
        space = states_after(program, start, max_states)
        failing, faulty = space.failing_moves(), False
        spread = np.linspace(0, len(failing) - 1, min(len(failing), _MOST_FAILING_MOVES), dtype=int)
        for move in failing[spread]:
            try:
                hear(play_after(game, space.path_through(move)))
            except GameFault as fault:
                findings.add(fault_finding(fault))
                faulty = True
        if faulty or not len(failing):
            break
        assert any(marks[note] in reached for note in waiting), "The executors disagree."
    if trap := trap_in(space, game, []):
        findings.add(trap)
    return Sweep(len(space), space.complete and not faulty, faulty)


def _failing_at(program: Program, notes: set[int]) -> Program:
    """The same program with the same states, but that it fails in place of emitting some notes."""
    too_much = Instruction(Op.SPEND, data=(MAX_WORK + 1, 0))
    blocks = tuple(
        tuple(too_much if step.op is Op.EMIT and step.data[0] in notes else step for step in block)
        for block in program.blocks
    )
    return program._replace(blocks=blocks)
