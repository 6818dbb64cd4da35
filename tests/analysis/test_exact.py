"""The solver's numerics, against dense matrices and against trying every strategy."""

import numpy as np
import pytest

from ruleplay.analysis import equations, strategy
from ruleplay.analysis.exact import best_strategy, outcome
from ruleplay.analysis.stages import matrix_of
from ruleplay.analysis.states import StateSpace
from tests.analysis.graph_games import (
    Node,
    limits,
    program_of,
    random_nodes,
    value_by_trying_all_strategies,
)

FIRST, SECOND = Node("end", winners=1), Node("end", winners=2)


def solved(nodes, best):
    space = StateSpace(program_of(nodes), 1000)
    return outcome(space, 2, best_strategy(space, 2) if best else None)


@pytest.mark.parametrize("seed", [*range(40), pytest.param(range(40, 600), marks=pytest.mark.slow)])
def test_games_full_of_cycles(seed, monkeypatch):
    for one in seed if isinstance(seed, range) else [seed]:
        nodes = random_nodes(one)
        space = StateSpace(program_of(nodes), 1000)
        found, expected = outcome(space, 2), limits(nodes)
        assert [*found.wins, found.draws] == pytest.approx(expected[-3:], abs=1e-9)
        assert found.endless == pytest.approx(expected[:-3].sum(), abs=1e-9)
        assert (found.turns is None) == (expected[:-3].sum() > 1e-9)

        value = value_by_trying_all_strategies(nodes)
        for shortcuts in (8, 0):
            monkeypatch.setattr(strategy, "_WARM_UP_SWEEPS", shortcuts)
            monkeypatch.setattr(strategy, "_HASTY_ROUNDS", shortcuts)
            wins = outcome(space, 2, best_strategy(space, 2)).wins
            assert wins[0] - wins[1] == pytest.approx(value, abs=1e-9)


def test_length_and_scores_of_waiting_for_a_one_in_four_chance():
    found = solved([Node("chance", (0, 1), (3, 1)), FIRST._replace(scores=(5, -2))], best=False)
    assert abs(found.turns - 4) <= found.turns_error < 1e-12
    assert found.scores == pytest.approx([5, -2])


def test_a_loser_who_can_stall_does():
    found = solved([Node(0, (1, 0)), Node("chance", (2, 3), (1, 2)), FIRST, SECOND], best=True)
    assert (found.wins, found.endless, found.turns) == ([0, 0], 1, None)


def test_a_winner_who_could_stall_does_not():
    found = solved([Node(0, (0, 1)), FIRST], best=True)
    assert (found.wins, found.endless) == (pytest.approx([1, 0]), 0)


def test_scores_decide_between_moves_that_win_alike():
    ends = [FIRST._replace(scores=(1, 0)), FIRST._replace(scores=(4, 2))]
    found = solved([Node(0, (1, 2, 3)), *ends, SECOND._replace(scores=(9, 0))], best=True)
    assert (found.wins, found.scores) == ([1, 0], [4, 2])


def test_a_win_is_not_given_up_to_avoid_a_bad_score():
    found = solved([Node(0, (0, 1)), FIRST._replace(scores=(-3, 0))], best=True)
    assert found.wins == pytest.approx([1, 0])


@pytest.mark.parametrize("largest_factored", [10**6, 0])
def test_a_long_random_walk_is_solved_by_iteration(largest_factored, monkeypatch):
    """From k, a fair walk needs k (n - k) steps to reach 0 or n."""
    monkeypatch.setattr(equations, "ALWAYS_FACTORED", 0)
    monkeypatch.setattr(equations, "_EVER_FACTORED", largest_factored)
    n = 400
    neighbours = [[j - 1 for j in (k - 1, k + 1) if 0 < j < n] for k in range(1, n)]
    offsets = np.cumsum([0, *map(len, neighbours)])
    moves = matrix_of(offsets, np.concatenate(neighbours), np.full(offsets[-1], 0.5), n - 1)
    steps = equations.solve_cycles(moves, np.ones(n - 1), n, 1e-13)
    assert steps == pytest.approx([k * (n - k) for k in range(1, n)], rel=1e-9)
