"""What both executors report about a run of random games."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ruleplay.machine.flow import reachable
from ruleplay.machine.instructions import Ending, Op, Program

ENDING, WINNERS, TURNS, SCORED, SCORES = range(5)
"""The columns of a game's result. An END's further args follow from SCORES on, if SCORED is 1."""

UNFINISHED = len(Ending)
"""In place of an Ending: the game reached its limit of turns."""


class Played(NamedTuple):
    """A run of games. It ends just before the first that has a run-time error."""

    results: NDArray[np.int64]
    """Indexed by column, then by game."""
    counts: NDArray[np.int64]
    """How often each counted note was emitted, in all of them."""


class Counter(NamedTuple):
    """Counts a note: all in one place, or in a run of places by its first arg."""

    first: int
    size: int | None = None
    """A note whose first arg lies outside 0 to `size - 1` is not counted."""


Counters = Mapping[int, Counter]
"""By the note's number. Several notes may share places."""


def ends(results: NDArray[np.int64]) -> list[NDArray[np.int64]]:
    """The args of the games' ENDs, each with an entry for every game."""
    return [results[ENDING], results[WINNERS], *results[SCORES:]]


def places(counters: Counters) -> int:
    """How many places the counters need."""
    return max(
        (first + (1 if size is None else size) for first, size in counters.values()), default=0
    )


def score_columns(program: Program) -> int:
    """The most args that the game's ENDs have after the winners."""
    ends = (program.blocks[number][-1] for number in reachable(program.blocks, [0]))
    return max((len(end.args) - 2 for end in ends if end.op is Op.END), default=0)
