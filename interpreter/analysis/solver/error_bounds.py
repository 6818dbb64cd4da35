"""Proves how far the values of best play, as floats found them, can be from the truth.

A small residual is not enough: a gain too small to see adds up if a side can repeat it often. So
the errors solve a game of their own, in which both sides make the residuals add up as far as any
moves allow. Then neither can get more than its value plus the error, whatever it does.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ruleplay.analysis.solver.components import Flags, cycles_of
from ruleplay.analysis.solver.equations import EPSILON, WORST_ERROR, Vector, solve_cycles
from ruleplay.analysis.solver.strategy_iteration import Contest

_UNKNOWN = 2.0
"""Values lie between -1 and 1."""
_UNDERFLOW = 1e-300
_MOST_ROUNDS = 200


def errors_without_cycles(contest: Contest, errors: Vector) -> Vector:
    """For the states of a stage, given the `errors` of the earlier ones."""
    rows = contest.rows
    later = errors[rows.indices]
    by_choice = np.maximum.reduceat(later - contest.shortfalls(), contest.firsts)
    by_chance = np.add.reduceat(rows.data * later, contest.firsts) + _rounding(contest)
    not_zero = (later > 0) | (contest.values[rows.indices] != 0)
    by_chance += _UNDERFLOW * np.maximum.reduceat(not_zero, contest.firsts)
    return np.minimum(np.where(contest.sides == 0, by_chance, by_choice), _UNKNOWN)


def errors_in_cycles(contest: Contest, errors: Vector, largest_cycle: int) -> Vector:
    """The same. Where play can circle among equal moves, the values are made equal too."""
    count, shortfalls = len(contest.sides), contest.shortfalls()
    later = contest.rows.indices
    if not (contest.values[later].any() or errors[later].any()):  # Nothing is at stake.
        return np.zeros(count)
    groups, circling = np.arange(count), np.zeros(len(shortfalls), np.bool_)
    ties, relied_on = shortfalls <= contest.tie, shortfalls == 0
    found = None
    if ties[contest.decisions].sum() == np.count_nonzero(contest.sides):  # Circles are unlikely.
        found = _most_added_up(contest, errors, largest_cycle, groups, circling, relied_on)
    if found is None:
        groups, circling = _end_components(contest, ties)
        values = contest.values[contest.states]
        values[:] = values[groups]
        in_circle = np.bincount(contest.sources[circling], minlength=count) > 0
        relied_on |= ties & in_circle[contest.sources]
        found = _most_added_up(contest, errors, largest_cycle, groups, circling, relied_on)
        # A side that can stay in a circle gets 0, which must be within the error or worse for it.
        if found is None or any(
            contest.trap(side, in_circle & (side * values < -found), ties).any() for side in (1, -1)
        ):
            return np.full(count, _UNKNOWN)
    return found


def _rounding(contest: Contest) -> Vector:
    """The most that floats can be off in the mean value after a move of chance."""
    rows = contest.rows
    sizes = np.add.reduceat(rows.data * np.abs(contest.values[rows.indices]), contest.firsts)
    rounding: Vector = EPSILON * (np.diff(rows.indptr) + 2) * sizes
    return rounding


def _end_components(contest: Contest, moves: Flags) -> tuple[NDArray[np.intp], Flags]:
    """The sets in which these moves can circle for ever: one member for each state, and the moves
    within. Any other state stands for itself."""
    while True:
        cycle = cycles_of(contest.among(moves, contest.rows.data))[1]
        within = moves & (cycle[contest.sources] == np.append(cycle, -1)[contest.targets])
        leaks = ~np.minimum.reduceat(within, contest.firsts) & (contest.sides == 0)
        within &= ~leaks[contest.sources]
        if np.array_equal(within, moves):
            return np.unique(cycle, return_index=True)[1][cycle], moves
        moves = within


def _most_added_up(
    contest: Contest,
    errors: Vector,
    largest_cycle: int,
    groups: NDArray[np.intp],
    circling: Flags,
    relied_on: Flags,
) -> Vector | None:
    """Errors that exceed what any move adds to those after it, or None if none are found.

    A move counts with what it gains its side. Those that a side relies on to get its value also
    count with what they lose. Each group is one state, without the moves that circle in it.
    """
    rows, count, values = contest.rows, len(groups), contest.values[contest.states]
    steps = contest.values[rows.indices] - values[contest.sources]
    residuals = np.abs(rows @ contest.values - values) + _rounding(contest)
    by_chance = contest.move_sides == 0
    added = np.where(relied_on, np.abs(steps), steps * contest.move_sides)
    added = np.where(by_chance, residuals[contest.sources], added)
    added += np.where(contest.inside, 0, errors[rows.indices])
    sources, targets = groups[contest.sources], np.append(groups, -1)[contest.targets]
    rolls, choices = np.flatnonzero(by_chance & ~circling), np.flatnonzero(~by_chance & ~circling)
    chances = np.where(by_chance, rows.data, 1)

    found, chosen = np.zeros(count + 1), np.full(count, -1)  # The last entry is for other stages.
    better = choices[relied_on[choices]]
    for _ in range(_MOST_ROUNDS):
        chosen[sources[better]] = better
        taken = np.concatenate([rolls, chosen[chosen >= 0]])
        known = np.bincount(sources[taken], (chances * added)[taken], count).astype(float) + EPSILON
        taken = taken[targets[taken] >= 0]
        moves = sparse.csr_array((chances[taken], (sources[taken], targets[taken])), (count, count))
        found[:-1] = solve_cycles(moves, known, largest_cycle, EPSILON / 8 / np.abs(known).sum())
        least = found[:-1] - EPSILON / 2
        if not (least.min() > 0 and least.max() < WORST_ERROR):
            return None
        if (known - EPSILON + moves @ found[:-1] > least).any():
            return None
        excess = added[choices] + found[targets[choices]] - least[sources[choices]]
        if not (excess > 0).any():
            return found[groups]
        better = choices[excess > 0][np.argsort(excess[excess > 0])]
    return None
