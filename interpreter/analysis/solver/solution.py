"""Exact chances, length and scores, from a game's whole state space."""

import math
from contextlib import suppress
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal, localcontext
from typing import Any, NamedTuple

import numpy as np
from attrs import frozen
from numpy.typing import NDArray
from scipy.sparse import csgraph

from ruleplay.analysis.solver.best_play import Strategy, best_play, can_last_for_ever
from ruleplay.analysis.solver.components import Flags, Matrix, matrix_of, only
from ruleplay.analysis.solver.elimination import (
    MOST_WORK,
    Budget,
    TooMuchWork,
    eliminate,
    rows_from,
)
from ruleplay.analysis.solver.equations import EPSILON, GOOD_ERROR, WORST_ERROR, Vector
from ruleplay.analysis.solver.markov import flow
from ruleplay.analysis.solver.states import ENDED, StateSpace, ranges
from ruleplay.machine.instructions import Ending, Op
from ruleplay.model.aims import Scoring

_STATES_A_BATCH = 1 << 14


@frozen
class Solution:
    """What a game comes to. Lists have an entry for each seat.

    A chance is 0 only for what is impossible, and 1 only for what is certain.
    """

    wins: list[float]
    """A shared win counts for each winner."""
    draws: float
    losses: float
    """The chance that all lose together."""
    endless: float
    turns: float | None
    """With those already played; None if play can be endless, or is too long to work out."""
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


class _Figures(NamedTuple):
    """What play from state 0 comes to. An error may be infinite or NaN."""

    means: Vector
    """Of each quantity that was asked for."""
    error: float
    """For a quantity from -1 to 1."""
    turns: float
    turns_error: float


def best_strategy(space: StateSpace, scoring: Scoring) -> Strategy:
    """Each player wants their own chance to win, less the other's, to be as high as it can be.

    Among moves that are equal in that they want the same of the scores, unless endless play could
    then stand in for a win. Raises `TooMuchWork` if best play cannot be told from other play.
    """
    ended = np.flatnonzero(space.movers == ENDED)
    ends = _ends(space, ended, scoring)

    matrix = _matrix(space)
    used, wins = best_play(matrix, space.movers, _margins(ends.wins), lambda: _weights(space))
    deciding = space.movers >= 0
    has_ties = used[np.repeat(deciding, np.diff(space.offsets))].sum() > deciding.sum()
    if ends.scores is None or not has_ties:
        return Strategy(used, wins, None)
    matrix = _matrix(space, used)
    if can_last_for_ever(matrix, space.movers):
        return Strategy(used, wins, None)
    finer, scores = best_play(
        matrix, space.movers, _margins(ends.scores.astype(object)), lambda: _weights(space)[used]
    )
    used[np.flatnonzero(used)] = finer
    return Strategy(used, wins, scores)


def outcome(space: StateSpace, scoring: Scoring, strategy: Strategy | None = None) -> Solution:
    """The solution under a strategy, or else under random play.

    Raises `TooMuchWork` if the chances cannot be had to within `WORST_ERROR`.
    """
    players, used = scoring.seats, None if strategy is None else strategy.used
    matrix = _matrix(space, used)
    turns = space.moves.turns if used is None else space.moves.turns[used]
    costs = matrix_of(matrix.indptr, matrix.indices, matrix.data * turns, len(space))
    costs = costs @ np.ones(len(space))
    numbers = np.arange(len(space))
    if strategy is not None:
        numbers = np.sort(csgraph.breadth_first_order(matrix, 0, return_predecessors=False))
        matrix, costs = matrix[numbers][:, numbers], costs[numbers]

    found = flow(matrix, costs)
    final = numbers[found.final]
    table = _quantities(space, final, scoring)
    events = players + 3
    finite = not table[events - 1].any()
    means = np.array([(row * found.arrivals).sum() for row in table])
    figures = _Figures(means, found.error, found.cost, found.cost_error)
    if not found.error <= GOOD_ERROR or (finite and not _knows_turns(figures, GOOD_ERROR)):
        with suppress(TooMuchWork):
            figures = _eliminated(space, used, numbers, final, table)

    # Every final state can be reached, so what is the same in all of them is certain.
    lows, highs = table.min(axis=1), table.max(axis=1)
    means = np.clip(figures.means, np.nextafter(lows, highs), np.nextafter(highs, lows))
    means = np.where(lows == highs, lows, means)
    if not figures.error <= WORST_ERROR and (lows != highs)[: None if finite else events].any():
        raise TooMuchWork
    errors = np.where(lows == highs, 0, figures.error)
    error, scores, scores_error = float(errors[:events].max()), None, None
    if strategy and strategy.wins:
        error += strategy.wins.distance(_margins(means[:players]))
    if finite and len(table) > events:
        scores, largest = means[events:], float(np.abs([lows, highs])[:, events:].max())
        scores_error = (float(errors[events:].max()) + EPSILON) * largest
        if strategy and strategy.scores:
            scores_error += strategy.scores.distance(_margins(scores))
    if not error <= WORST_ERROR:
        raise TooMuchWork

    has_turns = finite and _knows_turns(figures, WORST_ERROR)
    *wins, draws, losses, endless = means[:events].tolist()
    return Solution(
        wins=wins,
        draws=draws,
        losses=losses,
        endless=endless,
        turns=space.start.turns + figures.turns if has_turns else None,
        scores=None if scores is None else scores.tolist(),
        states=len(space),
        error=error,
        turns_error=figures.turns_error + EPSILON * space.start.turns if has_turns else None,
        scores_error=scores_error,
    )


def _margins(by_seat: NDArray[Any]) -> Any:
    return by_seat[0] - by_seat[1:].sum(axis=0)


def _knows_turns(figures: _Figures, share: float) -> bool:
    return figures.turns_error <= share * max(1.0, figures.turns) < math.inf


def _quantities(space: StateSpace, final: NDArray[np.intp], scoring: Scoring) -> Vector:
    """By final state: who wins; whether it is a draw, a loss, or endless; and any scores."""
    ended = space.movers[final] == ENDED
    endings, wins, scores = _ends(space, final[ended], scoring)
    rows = [*wins, endings == Ending.DRAW.value, endings == Ending.LOSS.value, ~ended[ended]]
    rows += [] if scores is None else list(scores)
    table = np.zeros((len(rows), len(final)))
    table[:, ended] = rows
    table[scoring.seats + 2] = ~ended
    return table


def _eliminated(
    space: StateSpace,
    used: Flags | None,
    numbers: NDArray[np.intp],
    final: NDArray[np.intp],
    table: Vector,
) -> _Figures:
    """Slow, but with 50 digits and no subtraction only the last rounding to floats matters."""
    budget = Budget(MOST_WORK)
    budget.spend(len(space.moves.targets))
    going_on = np.zeros(len(space), np.bool_)
    going_on[numbers], going_on[final] = True, False
    sources = np.repeat(np.arange(len(space)), np.diff(space.offsets))
    made = going_on[sources] if used is None else going_on[sources] & used
    sources, weights = sources[made], _weights(space)[made]
    decimals = np.frompyfunc(Decimal, 1, 1)
    with localcontext(Context(prec=50, Emin=MIN_EMIN, Emax=MAX_EMAX)):
        known = np.full((len(space), len(table) + 1), Decimal(0))
        known[final, :-1] = decimals(table.T)
        np.add.at(known[:, -1], sources, weights * space.moves.turns[made])
        rows = rows_from(len(space), sources, space.moves.targets[made], decimals(weights))
        exits = [Decimal(not going) for going in going_on]
        *means, turns = map(float, eliminate(rows, exits, list(known), budget)[0])
    return _Figures(np.array(means), 2 * EPSILON, turns, 2 * EPSILON * turns)


def _matrix(space: StateSpace, used: Flags | None = None) -> Matrix:
    """The chances of all moves, or of the used ones if no other is made."""
    matrix = matrix_of(space.offsets, space.moves.targets, space.moves.chances, len(space))
    if used is not None:
        matrix = only(matrix, used)
        degrees = np.diff(matrix.indptr)
        decided = np.repeat(space.movers >= 0, degrees)
        matrix.data[decided] = 1 / np.repeat(degrees, degrees)[decided]
    return matrix


def _weights(space: StateSpace) -> NDArray[Any]:
    """For each move a Python integer, in proportion to its chance."""
    weights, degrees = np.ones(len(space.moves.targets), np.int64), np.diff(space.offsets)
    for first in range(0, len(space), _STATES_A_BATCH):
        numbers = np.arange(first, min(first + _STATES_A_BATCH, len(space)))
        for stop, members, args in space.stops(space.columns(numbers)):
            if stop.op is Op.WEIGHTED:
                moves = ranges(space.offsets[first + members], degrees[first + members])
                weights[moves] = args[1:].T[args[1:].T != 0]
    return weights.astype(object)


def _ends(space: StateSpace, numbers: NDArray[np.intp], scoring: Scoring) -> _Ends:
    table = np.zeros((scoring.width, len(numbers)), np.int64)
    for first in range(0, len(numbers), _STATES_A_BATCH):
        for _, members, args in space.stops(
            space.columns(numbers[first : first + _STATES_A_BATCH])
        ):
            table[: len(args), first + members] = args
    wins = table[1] >> np.arange(scoring.seats)[:, None] & 1
    return _Ends(
        table[0], wins, np.array(scoring.scores(list(table))) if scoring.score_rows else None
    )
