"""States from which the game can no longer end."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order

from ruleplay.analysis.explore.findings import Finding, fault_finding, play_after
from ruleplay.analysis.solver.states import ENDED, FAILS, UNEXPLORED, StateSpace, batches_for
from ruleplay.diagnostics.record import Diagnostic, diagnostic, warning
from ruleplay.diagnostics.spans import Span
from ruleplay.diagnostics.words import Phrase
from ruleplay.machine import stream
from ruleplay.machine.executor import DEFAULT_MAX_TURNS, Position
from ruleplay.machine.instructions import INPUTS, Program
from ruleplay.machine.native.playouts import Playouts
from ruleplay.machine.results import ENDING, UNFINISHED
from ruleplay.model.compiled import NoteKind
from ruleplay.runtime import history
from ruleplay.runtime.effects import effects_of
from ruleplay.runtime.game import Game
from ruleplay.runtime.history import MomentKind
from ruleplay.runtime.play import GameFault, Play

_STATES_OF_A_TRAP = 200_000
_TURNS_TO_TRY = 200_000
"""A position is hopeless if random games of so many turns in all do not end."""
_FEWEST_TURNS = 200
_UNFINISHED_TO_FOLLOW = 16
_INPUTS_TO_FOLLOW = 50_000
_INPUTS_DEEPER = 2_000
_INPUTS_TO_PROVE = (0, 25, 50, 100, 200, 400, 800)
_TURNS_TO_WATCH = 20
_MOST_CAUSES = 3

_Step = tuple[Position, int]


class Verdict(NamedTuple):
    """What the states that follow a position show."""

    finding: Finding | None
    can_end: bool


def states_after(program: Program, play: Play, max_states: int) -> StateSpace:
    """Up to the first fault."""
    batches = batches_for(max_states)
    return StateSpace(
        program, max_states, [(play.position, 1)], stop_at_failure=True, max_batches=batches
    )


def trap_in(space: StateSpace, game: Game, inputs: list[int]) -> Finding | None:
    """The nearest state without a way out, in a space that begins after these inputs. What was
    not explored counts as a way out, so a finding is certain in part of a space too."""
    doomed = _doomed(space)
    if not doomed.any():
        return None
    try:
        return _explained(play_after(game, [*inputs, *space.path_to(int(doomed.argmax()))]))
    except GameFault as fault:  # A space counts work afresh for each move, and a play does not.
        return fault_finding(fault)


def _doomed(space: StateSpace) -> NDArray[np.bool_]:
    """For each state, whether no end, no fault and nothing unexplored can follow it."""
    count, targets = len(space), space.moves.targets
    exits = (space.movers == ENDED) | (space.movers == UNEXPLORED)
    # One more state stands for the outside. Exits have no moves, and get one that leads there.
    ends = np.insert(targets, space.offsets[:-1][exits], count)
    ends[ends == FAILS] = count
    firsts = np.append(space.offsets + np.append(0, np.cumsum(exits)), len(ends))
    forward = csr_array((np.ones(len(ends), np.bool_), ends, firsts), (count + 1, count + 1))
    doomed = np.ones(count + 1, np.bool_)
    doomed[breadth_first_order(forward.T.tocsr(), count, return_predecessors=False)] = False
    return doomed


def trap_after(game: Game, inputs: list[int]) -> Verdict:
    """Looks for a trap among the states that follow some inputs."""
    space = states_after(game.compiled.program, play_after(game, inputs), _STATES_OF_A_TRAP)
    return Verdict(trap_in(space, game, inputs), bool((space.movers == ENDED).any()))


def trap_of_unfinished(game: Game, seed: int, indices: list[int], longest: int) -> Finding | None:
    """Finds where one of the random games that did not finish lost its last chance to. That is an
    error if the states from there are few enough to prove it, and otherwise a warning.
    `longest` is the most turns of a game that did finish, or 0."""
    turns = min(max(2 * (longest or DEFAULT_MAX_TURNS), _FEWEST_TURNS), DEFAULT_MAX_TURNS)
    games = _TURNS_TO_TRY // turns
    playouts = Playouts(game.compiled.program, {}, resuming=True, quick=True)

    def is_hopeless(step: _Step) -> bool:
        start = step[0]._replace(turns=0)
        tries = (range(index, index + 1) for index in range(games))
        played = (playouts.play(seed + 1, one, turns, start) for one in tries)
        return all(one.results[ENDING].tolist() == [UNFINISHED] for one in played)

    earliest: tuple[int, int] | None = None
    for index in indices[:_UNFINISHED_TO_FOLLOW]:
        limit = earliest[0] if earliest else _INPUTS_TO_FOLLOW
        steps = islice(_walk(game, stream.game_key(seed, index)), limit)
        found = _first(steps, is_hopeless)
        if found is not None:
            earliest = found, index
        elif not earliest and index != indices[0]:
            break  # Two games that could still end all along: the game is only long.
    if earliest is None:
        return None
    first, index = earliest
    steps = islice(_walk(game, stream.game_key(seed, index)), first + _INPUTS_DEEPER)
    options = [option for _, option in steps]
    play, deepest = play_after(game, options[:first]), trap_after(game, options)
    if deepest.finding:
        # A trap narrows as the game goes on, so the proof may not reach back to where it began.
        sooner = (trap_after(game, options[: first + more]).finding for more in _INPUTS_TO_PROVE)
        proven = next(filter(None, sooner), deepest.finding)
        if proven.diagnostic.code != "never-ends" or proven.length <= first:
            return proven
        turn = play.turns - (play.last.kind is MomentKind.TURN)
        because = Phrase("explore/hopeless-since", turn=turn)
        worded = diagnostic("never-ends", _ending_of(game), because)
        return proven._replace(diagnostic=_with_causes(worded, play))
    if deepest.can_end:
        return None
    key = "never-ends.likely" if first else "never-ends.likely-from-start"
    likely = warning(key, _ending_of(game), games=games, turns=turns)
    return Finding(_with_causes(likely, play), (play,))


def _first(steps: Iterator[_Step], holds: Callable[[_Step], bool]) -> int | None:
    """Where something that goes on holding begins to. It looks at as few steps as it can."""
    path: list[_Step] = []
    while more := [*islice(steps, len(path) or 1)]:
        before = len(path)
        path += more
        if holds(path[-1]):
            return bisect_left(path, True, before, len(path) - 1, key=holds)
    return None


def _walk(game: Game, key: int) -> Iterator[_Step]:
    """Each position of a random game that does not break down, and the input that is made there."""
    executor = game.executor
    position = executor.pass_turns(executor.start(), DEFAULT_MAX_TURNS)
    while executor.stop(position.state).op in INPUTS:
        option = executor.random_option(position, key)
        yield position, option
        position = executor.pass_turns(executor.answer(position, option), DEFAULT_MAX_TURNS)


def _explained(play: Play) -> Finding:
    """If not even the turn can end, playing on runs into the error that names the loop."""
    onward = play.copy()
    try:
        while onward.turns < play.turns + _TURNS_TO_WATCH:
            onward.answer(onward.random_option())
    except GameFault as fault:
        if onward.turns == play.turns:
            return Finding(fault.diagnostics[0], (play,))
        while onward.last.kind is MomentKind.INPUT:
            onward.undo()
        return Finding(fault.diagnostics[0], (onward,))
    begun = any(moment.kind is MomentKind.INPUT for moment in history.moments(play.last))
    key = "never-ends" if begun else "never-ends.from-start"
    return Finding(_with_causes(diagnostic(key, _ending_of(play.game)), play), (play,))


def _ending_of(game: Game) -> Span:
    """The first statement that would end the game."""
    endings = (note.span for note in game.compiled.notes if note.kind is NoteKind.END)
    return next(endings, game.compiled.tree.turn.span)


def _with_causes(found: Diagnostic, play: Play) -> Diagnostic:
    """Marks the lines that made the last changes before the game was lost for good."""
    game = play.game.compiled
    inputs = [
        at
        for at, moment in enumerate(history.moments(play.last))
        if moment.kind is MomentKind.INPUT
    ]
    onward = play.copy()
    with suppress(GameFault):  # A roll can settle it, though only a forced move then shows that.
        while (
            len(onward.legal) == 1
            and onward.turns == play.turns
            and onward.last.kind is MomentKind.INPUT
        ):
            onward.answer(onward.legal[0])
    last_step = history.moments(onward.last)[inputs[-1] :] if inputs else []
    effects = [effect for moment in last_step for effect in effects_of(game, moment)]
    for effect in effects[::-1][:_MOST_CAUSES]:
        turn = last_step[0].position.turns
        label = Phrase("explore/trap-begins", turn=turn, effect=effect.text(game))
        found = found.also(effect.note.span, label)
    return found
