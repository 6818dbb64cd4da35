"""Exact chances, length and scores, from a game's whole state space."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal, localcontext
from functools import partial
from typing import NamedTuple

import numpy as np
from attrs import field, frozen
from numpy.typing import NDArray
from scipy.sparse import csgraph

from ruleplay.analysis.solver.components import Flags, matrix_of
from ruleplay.analysis.solver.elimination import (
    MOST_WORK,
    Budget,
    TooMuchWork,
    eliminate,
    rows_from,
)
from ruleplay.analysis.solver.equations import EPSILON, GOOD_ERROR, WORST_ERROR, Vector
from ruleplay.analysis.solver.large_chain import LargeChain
from ruleplay.analysis.solver.markov import Flow, flow
from ruleplay.analysis.solver.states import ENDED, StateSpace
from ruleplay.analysis.solver.strategy import Doubt, Strategy, chances, ends, weights
from ruleplay.machine.instructions import Ending
from ruleplay.model.aims import Scoring


@frozen
class Situation:
    """A row of a strategy: what a seat knows at one of its decisions, and what it does there."""

    seat: int
    knows: tuple[str, ...]
    """The lines of the game so far that tell this situation from others, as the seat saw them."""
    decision: str
    options: dict[str, float] = field(hash=False)
    """How often to take each."""
    chance: float
    """That a game comes here, if both seats keep to their strategies."""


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
    exploitability: float | None = None
    """Under best play with secrets, what the best answers to the two strategies gain together."""
    strategy: list[Situation] | None = field(default=None, repr=False)
    """Under best play with secrets."""


class _Figures(NamedTuple):
    """What play from the start comes to. An error may be infinite or NaN."""

    means: Vector
    """Of each quantity that was asked for."""
    error: float
    """For a quantity from -1 to 1."""
    turns: float
    turns_error: float


def outcome(space: StateSpace, scoring: Scoring, strategy: Strategy | None = None) -> Solution:
    """The solution under a strategy, or else under random play.

    Raises `TooMuchWork` if the chances cannot be had to within `WORST_ERROR`.
    """
    used = None if strategy is None else strategy.used
    matrix = chances(space, used)
    turns = space.moves.turns if used is None else space.moves.turns[used]
    costs = matrix_of(matrix.indptr, matrix.indices, matrix.data * turns, len(space))
    costs = costs @ np.ones(len(space))
    numbers = np.arange(len(space))
    if strategy is not None:
        numbers = np.sort(csgraph.breadth_first_order(matrix, 0, return_predecessors=False))
        matrix, costs = matrix[numbers][:, numbers], costs[numbers]

    found = flow(matrix, costs, space.weights)
    final = numbers[found.final]
    slowly = partial(_eliminated, space, used, numbers, final)
    doubts = strategy.doubts if strategy else []
    return _solution(
        space, scoring, found._replace(final=final), space.movers[final] == ENDED, doubts, slowly
    )


def large_outcome(chain: LargeChain, scoring: Scoring) -> Solution:
    """The same for random play in a large game."""
    found = flow(chain.matrix, chain.costs, chain.space.weights, chain.roundings)
    return _solution(chain.space, scoring, found, np.diff(chain.matrix.indptr)[found.final] == 0)


def _solution(
    space: StateSpace,
    scoring: Scoring,
    found: Flow,
    ended: Flags,
    doubts: Sequence[Doubt] = (),
    slowly: Callable[[Vector], _Figures] | None = None,
) -> Solution:
    final = found.final
    table = quantities(ends(space, final[ended], scoring), ended, scoring)
    events, reported = scoring.seats + 3, len(table)
    table = np.vstack([table, *(doubt.halves[final] for doubt in doubts)])
    finite = not table[events - 1].any()
    means = np.array([(row * found.arrivals).sum() for row in table])
    figures = _Figures(means, found.error, found.cost, found.cost_error)
    is_good = found.error <= GOOD_ERROR and (not finite or _knows_turns(figures, GOOD_ERROR))
    if slowly and not is_good:
        with suppress(TooMuchWork):
            figures = slowly(table)

    # Every final state can be reached, so what is the same in all of them is certain.
    lows, highs = table.min(axis=1), table.max(axis=1)
    means = np.clip(figures.means, np.nextafter(lows, highs), np.nextafter(highs, lows))
    means = np.where(lows == highs, lows, means)
    if not figures.error <= WORST_ERROR and (lows != highs)[: None if finite else events].any():
        raise TooMuchWork
    errors = np.where(lows == highs, 0, figures.error)
    error, scores, scores_error = float(errors[:events].max()), None, None
    shortfalls = [0.0, 0.0]
    for doubt, mean in zip(doubts, means[reported:], strict=True):
        shortfalls[doubt.of_scores] += doubt.best.distance(mean) / 2
    error += shortfalls[False]
    if finite and reported > events:
        scored = slice(events, reported)
        scores, largest = means[scored], float(np.abs([lows, highs])[:, scored].max())
        scores_error = (float(errors[scored].max()) + EPSILON) * largest + shortfalls[True]
    if not error <= WORST_ERROR:
        raise TooMuchWork

    has_turns = finite and _knows_turns(figures, WORST_ERROR)
    *wins, draws, losses, endless = means[:events].tolist()
    return Solution(
        wins=wins,
        draws=draws,
        losses=losses,
        endless=endless,
        turns=space.turns_before + figures.turns if has_turns else None,
        scores=None if scores is None else scores.tolist(),
        states=len(space),
        error=error,
        turns_error=figures.turns_error + EPSILON * space.turns_before if has_turns else None,
        scores_error=scores_error,
    )


def _knows_turns(figures: _Figures, share: float) -> bool:
    return figures.turns_error <= share * max(1.0, figures.turns) < math.inf


def quantities(end: NDArray[np.int64], ended: Flags, scoring: Scoring) -> Vector:
    """By final state: who wins; whether it is a draw, a loss, or endless; and any scores.
    `end` has the args of those that have ended."""
    wins = end[1] >> np.arange(scoring.seats)[:, None] & 1
    rows = [*wins, end[0] == Ending.DRAW.value, end[0] == Ending.LOSS.value, ~ended[ended]]
    rows += scoring.scores(list(end))
    table = np.zeros((len(rows), len(ended)))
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
    sources, odds = sources[made], weights(space)[made]
    decimals = np.frompyfunc(Decimal, 1, 1)
    with localcontext(Context(prec=50, Emin=MIN_EMIN, Emax=MAX_EMAX)):
        known = np.full((len(space), len(table) + 1), Decimal(0))
        known[final, :-1] = decimals(table.T)
        np.add.at(known[:, -1], sources, odds * space.moves.turns[made])
        rows = rows_from(len(space), sources, space.moves.targets[made], decimals(odds))
        exits = [Decimal(not going) for going in going_on]
        solved = eliminate(rows, exits, list(known), budget)[: len(space.weights)]
        *means, turns = map(float, decimals(space.weights) @ np.array(solved))
    error = (1 + len(space.starts)) * EPSILON
    return _Figures(np.array(means), error, turns, error * turns)
