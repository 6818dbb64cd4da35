"""Solves a game from its start or from the middle of a play, or says why it cannot."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from ruleplay.analysis.native_cache import once
from ruleplay.analysis.solver import large_chain
from ruleplay.analysis.solver.elimination import TooMuchWork
from ruleplay.analysis.solver.refusals import unsolvable
from ruleplay.analysis.solver.solution import Solution, large_outcome, outcome
from ruleplay.analysis.solver.states import StateSpace, batches_for
from ruleplay.analysis.solver.strategy import best_strategy
from ruleplay.diagnostics.limits import DEFAULT_MAX_STATES, MOST_STATES
from ruleplay.diagnostics.words import say
from ruleplay.machine import stream
from ruleplay.machine.executor import NO_LIMIT_OF_TURNS, Position
from ruleplay.machine.instructions import State
from ruleplay.model.aims import Company
from ruleplay.runtime import history
from ruleplay.runtime.arguments import check_engine, refusal
from ruleplay.runtime.game import Game
from ruleplay.runtime.history import MomentKind
from ruleplay.runtime.play import Play

if TYPE_CHECKING:
    from ruleplay.analysis.solver.equilibrium import Equilibrium

Starts = Sequence[tuple[Play, float]]
"""Plays of one game, any of which may be the true one, each with a weight above 0."""

Progress = Callable[[int], object]


def solver_for(
    position: Game | Play | Starts,
    play: str,
    max_states: int = DEFAULT_MAX_STATES,
    engine: str = "native",
    progress: Progress = lambda _states: None,
) -> "Solver | Equilibrium":
    """Does the search. Under best play, each seat knows of the starts what it has seen in them."""
    check_request(play, max_states, engine)
    if isinstance(position, Game):
        position = position.start()
    starts = [(position, 1.0)] if isinstance(position, Play) else position
    starts = [(released(start), weight) for start, weight in starts]
    game = starts[0][0].game
    if play == "best" and len(game.players) > 2:
        raise unsolvable("players", count=len(game.players))
    if play == "random" or not (starts[1:] or has_secret_inputs(game)):
        return Solver(starts, play == "best", max_states, engine == "native", progress)
    if len(game.players) == 1 or game.compiled.scoring.aim.company is Company.TOGETHER:
        secret = next((site.span for site in game.compiled.sites if site.secret), None)
        raise unsolvable("secrets", secret)

    from ruleplay.analysis.solver.equilibrium import Equilibrium

    return Equilibrium(starts, max_states, progress)


def best_player(play: Play) -> "Solver | Equilibrium":
    """What the `best` bot plays by, made once for a game.

    A game that is too large as a whole may still be solved from near its end, but not one with
    secrets: that would take them as known.
    """
    game = play.game
    if has_secret_inputs(game):
        if any(moment.kind is MomentKind.GIVEN for moment in history.backwards(play.last)):
            raise unsolvable("secret-given")
        return once(game, "equilibrium", lambda: solver_for(game, "best"))
    solved = once(game, "solved", lambda: [solver_for(play, "best")])
    solver = solved[0]
    if play.site and isinstance(solver, Solver) and solver.space.find(play.position.state) is None:
        solver = solved[0] = solver_for(play, "best")
    return solver


def has_secret_inputs(game: Game) -> bool:
    """Whether there is a deal, a roll or a decision that not everyone sees."""
    return any(site.secret for site in game.compiled.sites)


def released(play: Play) -> Play:
    """A copy that waits for no `given` line and has no limit of turns."""
    play = play.copy()
    play.max_turns = NO_LIMIT_OF_TURNS
    play.release()
    return play


class Solver:
    """All states that can follow some starts, and under best play the moves that are made."""

    def __init__(
        self, starts: Starts, best: bool, max_states: int, native: bool, progress: Progress
    ) -> None:
        self._scoring = starts[0][0].game.compiled.scoring
        self._chain, self.strategy = None, None
        batches = batches_for(max_states)
        search = partial(
            StateSpace,
            starts[0][0].game.compiled.program,
            starts=[(start.position, weight) for start, weight in starts],
            progress=progress,
            stop_at_failure=True,
            native=native,
            max_batches=batches,
        )
        self.space = space = search(max_states, enough=None if best else large_chain.FEW_STATES)
        self._show_any_fault(starts)
        if not (best or space.complete) and large_chain.FEW_STATES < len(space) <= max_states:
            try:
                self._chain = large_chain.LargeChain(space, max_states, progress)
                return
            except large_chain.BreaksDown as broken:  # The way there needs every state on it.
                self.space = space = search(max_states + broken.args[0])
            self._show_any_fault(starts)
        if not space.complete:
            reason = "depth" if space.batches == batches else "memory"
            reason = "states" if len(space) > max_states else reason
            raise unsolvable(reason, limit=max_states, depth=batches)
        try:
            self.strategy = best_strategy(space, self._scoring) if best else None
        except TooMuchWork:
            raise unsolvable("close") from None

    def _show_any_fault(self, starts: Starts) -> None:
        for move in self.space.failing_moves()[:1]:
            start = starts[self.space.start_before(move)][0]
            start.answer_steps(self.space.path_through(move))
            raise AssertionError("The executors disagree about a run-time error.")

    def solution(self) -> Solution:
        """What the game comes to."""
        try:
            if self._chain:
                return large_outcome(self._chain, self._scoring)
            return outcome(self.space, self._scoring, self.strategy)
        except TooMuchWork:
            raise unsolvable("rounding") from None

    def option(self, play: Play) -> int:
        """One of the best options of the decision that a play waits for, from its stream."""

        def any_best(position: Position) -> int:
            best = self.best_options(position.state)
            return best[stream.below(play.stream_key, position.drawn, len(best))]

        return play.option_by(any_best)

    def best_options(self, state: State) -> list[int]:
        """The machine's numbers for the equally good options, in a state that can follow."""
        number = self.space.find(state)
        assert number is not None and self.strategy is not None
        moves = slice(*self.space.offsets[number : number + 2])
        options: list[int] = np.compress(
            self.strategy.used[moves], self.space.moves.options[moves]
        ).tolist()
        return options


def check_request(play: str, max_states: int, engine: str) -> None:
    """Refuses wrong arguments."""
    if play not in ("random", "best"):
        raise refusal("play", play, say("solve/plays"))
    check_engine(engine)
    if not isinstance(max_states, int) or not 1 <= max_states <= MOST_STATES:
        raise refusal("max_states", max_states, say("solve/state-limits", most=MOST_STATES))
