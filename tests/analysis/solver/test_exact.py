"""The solver's numerics, against fractions and against trying every strategy."""

from fractions import Fraction

import numpy as np
import pytest

from ruleplay.analysis.solver import elimination, equations, strategy_iteration
from ruleplay.analysis.solver.components import matrix_of
from ruleplay.analysis.solver.solution import outcome
from ruleplay.analysis.solver.states import StateSpace
from ruleplay.analysis.solver.strategy import best_strategy
from ruleplay.model.aims import Scoring
from tests.analysis.solver.graph_games import (
    Node,
    always_ends,
    lopsided_nodes,
    margin_of_wins,
    means,
    program_of,
    random_nodes,
    reached,
    scored,
    values_by_trying_all_strategies,
    with_best_moves_only,
)

TWO = Scoring(2)
FIRST, SECOND = Node("end", winners=1), Node("end", winners=2)


def solved(nodes, best):
    space = StateSpace(program_of(nodes), 1000)
    scoring = Scoring(2, score_rows=int(any(node.scores for node in nodes)))
    return outcome(space, scoring, best_strategy(space, scoring) if best else None)


def assert_within_bounds(found, nodes):
    """`found` is the truth about random play, within its bounds."""
    chances = [means(nodes, lambda end, w=won: end.winners == w)[0] for won in (1, 2, 0)]
    chances.append(1 - sum(chances))
    assert found.error <= equations.WORST_ERROR
    for given, true in zip([*found.wins, found.draws, found.endless], chances, strict=True):
        assert abs(Fraction(given) - true) <= found.error
        assert (given == 0, given == 1) == (true == 0, true == 1)
    assert (found.turns is None) == (chances[-1] > 0)
    if found.turns is not None:
        assert abs(Fraction(found.turns) - means(nodes, lambda _: 0, 1)[0]) <= found.turns_error
    for seat, given in enumerate(found.scores or ()):
        true = means(nodes, lambda end, seat=seat: end.scores[seat])[0]
        assert abs(Fraction(given) - true) <= found.scores_error


def seeds(quick):
    return pytest.mark.parametrize(
        "seeds", [range(quick), pytest.param(range(quick, 3 * quick), marks=pytest.mark.slow)]
    )


generators = pytest.mark.parametrize("generate", [random_nodes, lopsided_nodes])


@seeds(40)
@generators
def test_random_play_against_fractions(generate, seeds):
    for seed in seeds:
        nodes = scored(generate(seed), seed)
        assert_within_bounds(solved(nodes, best=False), nodes)


@seeds(15)
@generators
def test_best_play_against_trying_all_strategies(generate, seeds, monkeypatch):
    for seed in seeds:
        nodes = generate(seed)
        space, expected = StateSpace(program_of(nodes), 1000), with_best_moves_only(nodes)
        for shortcuts in (8, 0):
            monkeypatch.setattr(strategy_iteration, "_WARM_UP_SWEEPS", shortcuts)
            monkeypatch.setattr(strategy_iteration, "_HASTY_ROUNDS", shortcuts)
            assert_within_bounds(outcome(space, TWO, best_strategy(space, TWO)), expected)


@seeds(15)
@generators
def test_best_scores_against_trying_all_strategies(generate, seeds):
    for seed in seeds:
        nodes = scored([node._replace(winners=1) for node in generate(seed, 6)], seed)
        expected = with_best_moves_only(nodes)
        if always_ends(expected, reached(nodes, 0)):
            expected = with_best_moves_only(expected, lambda end: end.scores[0] - end.scores[1])
        assert_within_bounds(solved(nodes, best=True), expected)


@seeds(15)
@generators
@pytest.mark.parametrize("largest_factored", [equations.ALWAYS_FACTORED, 0])
def test_floats_alone_are_right_or_refuse(generate, seeds, largest_factored, monkeypatch):
    """As in a game that is too large for slower arithmetic."""
    monkeypatch.setattr(elimination.Budget, "__init__", lambda self, _: setattr(self, "_left", 0))
    monkeypatch.setattr(equations, "ALWAYS_FACTORED", largest_factored)
    for seed in seeds:
        nodes = generate(seed)
        space = StateSpace(program_of(nodes), 1000)
        values = means(nodes, margin_of_wins)[0], values_by_trying_all_strategies(nodes)[0]
        for best, value in enumerate(values):
            try:
                found = outcome(space, TWO, best_strategy(space, TWO) if best else None)
            except elimination.TooMuchWork:
                assert generate is lopsided_nodes
            else:
                first, second = map(Fraction, found.wins)
                assert abs(first - second - value) <= found.error <= equations.WORST_ERROR


def test_a_gain_below_rounding_decides_between_a_draw_and_a_gamble():
    gamble = Node("chance", (2, 3), (10**18 + 1, 10**18))
    found = solved([Node(0, (1, 4)), gamble, FIRST, SECOND, Node("end")], best=True)
    assert (found.wins, found.draws) == (pytest.approx([0.5, 0.5]), 0)


def test_a_chance_too_small_for_floats_is_still_taken_and_is_not_zero():
    luck = [Node("chance", (1, number + 1), (10**18, 1)) for number in range(2, 24)]
    found = solved([Node(0, (1, 2)), SECOND, *luck, FIRST], best=True)
    assert 0 < found.wins[0] < 1e-300
    assert found.wins[1] < 1
    assert found.turns == pytest.approx(2)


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
