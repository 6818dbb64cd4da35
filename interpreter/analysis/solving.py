"""Exact figures for a game, for a position, or for a position as one player knows it."""

from functools import partial
from typing import Literal

from ruleplay.analysis import viewpoints
from ruleplay.analysis.solver.solution import Solution
from ruleplay.analysis.solver.solve import Progress, Solver, check_request, released, solver_for
from ruleplay.diagnostics.limits import DEFAULT_MAX_STATES
from ruleplay.runtime.game import Game, check_position
from ruleplay.runtime.play import Play


def solve(
    position: Game | Play,
    play: Literal["random", "best"] = "random",
    *,
    seat: int | None = None,
    max_states: int = DEFAULT_MAX_STATES,
    engine: Literal["native", "python"] = "native",
) -> Solution:
    """Exact chances, length and scores: of a game, or of a play from where it stands.
    With a `seat`, they are the odds as that seat knows them.

    Raises `Unsolvable` with the reason, or `GameFault` if the rules can break down.
    """
    check_position(position)
    return solution_for(position, seat, play, max_states, engine)


def solution_for(
    position: Game | Play,
    seat: int | None,
    play: str,
    max_states: int,
    engine: str,
    progress: Progress = lambda _states: None,
) -> Solution:
    """`solve`, with progress. The opponent in best play does not know what the seat knows, so the
    game is solved for all that an onlooker takes to be possible."""
    solver = partial(solver_for, play=play, max_states=max_states, engine=engine, progress=progress)
    if seat is None:
        return solver(position).solution()
    check_request(play, max_states, engine)
    real = released(viewpoints.checked(position, seat))
    if play == "random":
        return solver(viewpoints.possible_positions(real, seat)).solution()
    starts = viewpoints.possible_games(real)
    found, view = solver(starts), real.view(seat)
    if isinstance(found, Solver):
        return found.solution()
    return found.solution([start.view(seat) == view for start, _ in starts])
