"""What best play comes to when each seat wants its payoff: a series of contests, each among the
moves that the one before has left."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ruleplay.analysis.solver.best_play import Value, best_play, can_last_for_ever
from ruleplay.analysis.solver.components import Flags, Matrix, matrix_of, only
from ruleplay.analysis.solver.state_table import StateTable
from ruleplay.analysis.solver.states import ENDED, StateSpace, ranges
from ruleplay.machine.instructions import Op
from ruleplay.model.aims import Scoring

_STATES_A_BATCH = 1 << 14


class Doubt(NamedTuple):
    """A contest whose moves may fall short by less than floats can show."""

    best: Value
    halves: NDArray[np.float64]
    """By state, twice what it is worth as an end."""
    of_scores: bool


class Strategy(NamedTuple):
    """Each player picks at random among the best moves, which also keeps a winner from stalling."""

    used: Flags
    """For each move, whether it is among the best. All moves of chance are."""
    doubts: list[Doubt]


class _Stake(NamedTuple):
    halves: NDArray[Any]
    """Twice the worth of each end: to both seats if it is `common`, and else to the first."""
    common: bool
    of_scores: bool


def best_strategy(space: StateSpace, scoring: Scoring) -> Strategy:
    """Raises `TooMuchWork` if best play cannot be told from other play."""
    ended = np.flatnonzero(space.movers == ENDED)
    used, doubts = np.ones(len(space.moves.targets), np.bool_), []
    deciding = space.movers >= 0
    for place, (halves, common, of_scores) in enumerate(_stakes(space, ended, scoring)):
        if place and used[np.repeat(deciding, np.diff(space.offsets))].sum() == deciding.sum():
            break
        matrix = chances(space, used if place else None)
        is_tie_break = of_scores != (scoring.is_for_score and scoring.score_rows > 0)
        # Endless play is worth 0, and must not stand in for what an earlier contest has secured.
        if is_tie_break and can_last_for_ever(matrix, space.movers):
            break
        if common and of_scores and not is_tie_break:
            halves = halves + max(0, 1 - halves.min())  # Any score is better than none.
        movers = np.minimum(space.movers, 0) if common else space.movers
        finer, value = best_play(matrix, movers, halves, lambda: weights(space)[used])
        used[np.flatnonzero(used)] = finer
        if value:
            by_state = np.zeros(len(space))
            by_state[ended] = halves
            doubts.append(Doubt(value, by_state, of_scores))
    return Strategy(used, doubts)


def _stakes(space: StateSpace, ended: NDArray[np.intp], scoring: Scoring) -> Iterator[_Stake]:
    """For each row of the payoffs, what one seat has more than the other, then what both have."""
    if not len(ended):
        return
    table = ends(space, ended, scoring)
    sorts = StateTable(tuple(table[:, 0].tolist()))
    sort = sorts.number(table)
    payoffs = np.array([*map(scoring.payoffs, sorts.columns(slice(sorts.count)).T.tolist())])
    for rank, row in enumerate(np.frompyfunc(int, 1, 1)(2 * payoffs).transpose(1, 2, 0)):
        of_scores = bool(rank) != (scoring.is_for_score and payoffs.shape[1] > 1)
        kind = object if of_scores else np.int64
        both, lead = row.sum(axis=0), row[0] - row[-1]
        if lead.any():
            yield _Stake(lead.astype(kind)[sort], False, of_scores)
        if len(set(both)) > 1 or not (rank or lead.any()):
            yield _Stake(both.astype(kind)[sort], True, of_scores)


def chances(space: StateSpace, used: Flags | None = None) -> Matrix:
    """Those of all moves, or of the used ones if no other is made."""
    matrix = matrix_of(space.offsets, space.moves.targets, space.moves.chances, len(space))
    if used is not None:
        matrix = only(matrix, used)
        degrees = np.diff(matrix.indptr)
        decided = np.repeat(space.movers >= 0, degrees)
        matrix.data[decided] = 1 / np.repeat(degrees, degrees)[decided]
    return matrix


def weights(space: StateSpace) -> NDArray[Any]:
    """For each move a Python integer, in proportion to its chance."""
    found, degrees = np.ones(len(space.moves.targets), np.int64), np.diff(space.offsets)
    for first in range(0, len(space), _STATES_A_BATCH):
        numbers = np.arange(first, min(first + _STATES_A_BATCH, len(space)))
        for stop, members, args in space.stops(space.columns(numbers)):
            if stop.op is Op.WEIGHTED:
                moves = ranges(space.offsets[first + members], degrees[first + members])
                found[moves] = args[1:].T[args[1:].T != 0]
    return found.astype(object)


def ends(space: StateSpace, numbers: NDArray[np.intp], scoring: Scoring) -> NDArray[np.int64]:
    """The args of the END, and then by state."""
    table = np.zeros((scoring.width, len(numbers)), np.int64)
    for first in range(0, len(numbers), _STATES_A_BATCH):
        for _, members, args in space.stops(
            space.columns(numbers[first : first + _STATES_A_BATCH])
        ):
            table[: len(args), first + members] = args
    return table
