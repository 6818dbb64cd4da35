"""Exact chances, length and scores, from a game's whole state space."""

from typing import NamedTuple

import numpy as np
from attrs import frozen
from numpy.typing import NDArray
from scipy.sparse import csgraph

from ruleplay.analysis.chains import flow
from ruleplay.analysis.equations import Vector
from ruleplay.analysis.stages import Matrix, matrix_of
from ruleplay.analysis.states import ENDED, StateSpace
from ruleplay.analysis.strategy import Strategy, best_play, can_last_for_ever
from ruleplay.machine.instructions import Ending

_ENDS_A_BATCH = 1 << 14


@frozen
class Solution:
    """What a game comes to. Lists have an entry for each seat."""

    wins: list[float]
    """A shared win counts for each winner."""
    draws: float
    losses: float
    """The chance that all lose together."""
    endless: float
    turns: float | None
    """With those already played; None if play can be endless."""
    scores: list[float] | None
    """None if the game keeps no score, or if play can be endless."""
    states: int
    error: float
    """A bound on the error of each chance."""
    turns_error: float | None
    scores_error: float | None


class _Ends(NamedTuple):
    """How the game ends in some states."""

    endings: NDArray[np.int64]
    wins: NDArray[np.int64]
    """1 or 0, by seat and state."""
    scores: NDArray[np.int64] | None


def best_strategy(space: StateSpace, players: int) -> Strategy:
    """Each player wants their own chance to win, less the other's, to be as high as it can be.

    Among moves that are equal in that they want the same of the scores, unless endless play could
    then stand in for a win.
    """
    ended = np.flatnonzero(space.movers == ENDED)
    ends = _ends(space, ended, players)

    def margins(by_seat: NDArray[np.int64]) -> Vector:
        payoffs = np.zeros(len(space))
        payoffs[ended] = by_seat[0] - by_seat[1:].sum(axis=0, dtype=float)
        return payoffs / max(1.0, float(np.abs(payoffs).max()))

    strategy = best_play(_matrix(space), space.movers, margins(ends.wins))
    if ends.scores is not None:
        narrowed = _matrix(space, strategy.used)
        if not can_last_for_ever(narrowed, space.movers):
            finer = best_play(narrowed, space.movers, margins(ends.scores))
            strategy.used[np.flatnonzero(strategy.used)] = finer.used
    return strategy


def outcome(space: StateSpace, players: int, strategy: Strategy | None = None) -> Solution:
    """The solution under a strategy, or else under random play."""
    used = None if strategy is None else strategy.used
    matrix = _matrix(space, used)
    turns = space.moves.turns if used is None else space.moves.turns[used]
    costs = matrix_of(matrix.indptr, matrix.indices, matrix.data * turns, len(space))
    costs = costs @ np.ones(len(space))
    numbers = np.arange(len(space))
    if strategy is not None:
        numbers = np.sort(csgraph.breadth_first_order(matrix, 0, return_predecessors=False))
        matrix, costs = matrix[numbers][:, numbers], costs[numbers]

    found = flow(matrix, costs)
    ended = space.movers[numbers[found.final]] == ENDED
    chances = found.arrivals[ended]
    ends = _ends(space, numbers[found.final[ended]], players)
    error = found.error + (strategy.regret * found.most_moves if strategy else 0)
    finite = bool(ended.all())
    scores = ends.scores if finite else None

    def chance(parts: Vector) -> float:
        return min(1.0, max(0.0, float(parts.sum())))

    return Solution(
        wins=[chance(chances[won > 0]) for won in ends.wins],
        draws=chance(chances[ends.endings == Ending.DRAW.value]),
        losses=chance(chances[ends.endings == Ending.LOSS.value]),
        endless=chance(found.arrivals[~ended]),
        turns=space.start.turns + found.cost if finite else None,
        scores=None if scores is None else (scores @ chances).tolist(),
        states=len(space),
        error=error,
        turns_error=found.cost_error if finite else None,
        scores_error=None if scores is None else error * float(np.abs(scores).max()),
    )


def _matrix(space: StateSpace, used: NDArray[np.bool_] | None = None) -> Matrix:
    """The chances of all moves, or of the used ones if no other is made."""
    moves = space.moves
    if used is None:
        return matrix_of(space.offsets, moves.targets, moves.chances, len(space))
    offsets = np.concatenate([[0], np.cumsum(used)])[space.offsets]
    matrix = matrix_of(offsets, moves.targets[used], moves.chances[used], len(space))
    matrix.data /= np.repeat(matrix @ np.ones(len(space)), np.diff(offsets))
    return matrix


def _ends(space: StateSpace, numbers: NDArray[np.intp], players: int) -> _Ends:
    table = np.zeros((2 + players, len(numbers)), np.int64)
    scored = False
    for first in range(0, len(numbers), _ENDS_A_BATCH):
        for _, members, args in space.stops(space.columns(numbers[first : first + _ENDS_A_BATCH])):
            table[: len(args), first + members] = args
            scored |= len(args) > 2
    wins = table[1] >> np.arange(players)[:, None] & 1
    return _Ends(table[0], wins, table[2:] if scored else None)
