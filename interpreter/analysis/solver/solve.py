"""Solves a game from its start or from the middle of a play, or says why it cannot."""

from collections.abc import Callable
from typing import Literal

import numpy as np

from ruleplay.analysis.solver.elimination import TooMuchWork
from ruleplay.analysis.solver.solution import Solution, outcome
from ruleplay.analysis.solver.states import StateSpace, batches_for
from ruleplay.analysis.solver.strategy import best_strategy
from ruleplay.diagnostics.limits import DEFAULT_MAX_STATES, MOST_STATES
from ruleplay.diagnostics.record import RuleplayError, diagnostic
from ruleplay.diagnostics.words import say
from ruleplay.machine.executor import NO_LIMIT_OF_TURNS
from ruleplay.machine.instructions import State
from ruleplay.runtime.arguments import check_engine, refusal
from ruleplay.runtime.game import Game, check_position
from ruleplay.runtime.play import Play


class Unsolvable(RuleplayError):
    """The game is too large or long, or best play is not defined for it. The rules may be fine."""


def solve(
    position: Game | Play,
    play: Literal["random", "best"] = "random",
    *,
    max_states: int = DEFAULT_MAX_STATES,
    engine: Literal["native", "python"] = "native",
) -> Solution:
    """Exact chances, length and scores: of a game, or of a play from where it stands.

    Raises `Unsolvable` with the reason, or `GameFault` if the rules can break down.
    """
    return Solver(position, play, max_states, engine).solution()


def check_best_play(game: Game) -> None:
    """Raises `Unsolvable` unless there are one or two players and no secrets."""
    if len(game.players) > 2:
        raise Unsolvable(diagnostic("unsolvable.players", None, count=len(game.players)))
    for site in game.compiled.sites:
        if site.secret:
            raise Unsolvable(diagnostic("unsolvable.secrets", site.span))


class Solver:
    """All states that can follow a position, and under best play the moves that are made."""

    def __init__(
        self,
        position: Game | Play,
        play: str,
        max_states: int = DEFAULT_MAX_STATES,
        engine: str = "native",
        progress: Callable[[int], object] = lambda _states: None,
    ) -> None:
        check_position(position)
        _check_request(play, max_states, engine)
        start = position.start() if isinstance(position, Game) else position.copy()
        start.max_turns = NO_LIMIT_OF_TURNS
        start.release()
        self._scoring = start.game.compiled.scoring
        if play == "best":
            check_best_play(start.game)
        batches = batches_for(max_states)
        self.space = space = StateSpace(
            start.game.compiled.program,
            max_states,
            start.position,
            progress,
            stop_at_failure=True,
            native=engine == "native",
            max_batches=batches,
        )
        for move in space.failing_moves()[:1]:
            start.answer_steps(space.path_through(move))
            raise AssertionError("The executors disagree about a run-time error.")
        if not space.complete:
            reason = "depth" if space.batches == batches else "memory"
            key = f"unsolvable.{'states' if len(space) > max_states else reason}"
            raise Unsolvable(diagnostic(key, None, limit=max_states, depth=batches))
        try:
            self.strategy = best_strategy(space, self._scoring) if play == "best" else None
        except TooMuchWork:
            raise Unsolvable(diagnostic("unsolvable.close", None)) from None

    def solution(self) -> Solution:
        """What the game comes to."""
        try:
            return outcome(self.space, self._scoring, self.strategy)
        except TooMuchWork:
            raise Unsolvable(diagnostic("unsolvable.rounding", None)) from None

    def best_options(self, state: State) -> list[int]:
        """The machine's numbers for the equally good options, in a state that can follow."""
        number = self.space.find(state)
        assert number is not None and self.strategy is not None
        moves = slice(*self.space.offsets[number : number + 2])
        options: list[int] = np.compress(
            self.strategy.used[moves], self.space.moves.options[moves]
        ).tolist()
        return options


def _check_request(play: str, max_states: int, engine: str) -> None:
    if play not in ("random", "best"):
        raise refusal("play", play, say("solve/plays"))
    check_engine(engine)
    if not isinstance(max_states, int) or not 1 <= max_states <= MOST_STATES:
        raise refusal("max_states", max_states, say("solve/state-limits", most=MOST_STATES))
