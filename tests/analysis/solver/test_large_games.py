"""Games that are solved without storing every state, against the same games stored whole."""

import pytest

import ruleplay
from ruleplay import solve
from ruleplay.analysis.solver import large_chain
from ruleplay.analysis.solver.refusals import Unsolvable
from ruleplay.runtime.play import GameFault
from tests.helpers import game_from

RACE = """
    game "Race"
    players 2
    die one: 1 to 4
    die other: 1 to 3
    each player has steps: 0 to {most}
    score = player.steps
    turn:
      roll one, other
      keep: active chooses stride from one, other
      active.steps += stride
      if one is 1 and other is 1: {setback}
      if active.steps >= 20: active wins
"""


def race(setback="active.steps = 0", most=30):
    return game_from(RACE.format(setback=setback, most=most))


@pytest.mark.parametrize("setback", ["active.steps = 0", "game ends in a draw"])
def test_the_figures_are_the_same_within_their_bounds(setback, monkeypatch):
    game = race(setback)
    whole = solve(game)
    monkeypatch.setattr(large_chain, "FEW_STATES", 500)
    found = solve(game, max_states=whole.states // 3)
    assert found.error < 1e-10
    bound = found.error + whole.error
    assert [*found.wins, found.draws] == pytest.approx([*whole.wins, whole.draws], abs=bound)
    assert abs(found.turns - whole.turns) <= found.turns_error + whole.turns_error
    assert found.scores == pytest.approx(whole.scores, abs=found.scores_error + whole.scores_error)


def test_states_in_which_few_ways_meet_are_passed_too(monkeypatch):
    monkeypatch.setattr(large_chain, "FEW_STATES", 20_000)
    found = solve(ruleplay.load("safiras"))
    assert found.states < 30_000  # Of nearly 200,000.
    assert (found.wins[0], found.turns) == pytest.approx((0.485833965, 8.257708877), abs=5.1e-10)


def test_the_limit_of_states_holds(monkeypatch):
    monkeypatch.setattr(large_chain, "FEW_STATES", 500)
    with pytest.raises(Unsolvable, match="more than 1,000 states"):
        solve(race(), max_states=1000)


def test_a_late_error_is_shown_the_shortest_way(monkeypatch):
    monkeypatch.setattr(large_chain, "FEW_STATES", 500)
    with pytest.raises(GameFault, match="out-of-range") as raised:
        solve(race(most=19))
    assert raised.value.play.turns == 9  # The first seat's fifth 4.


@pytest.mark.slow
def test_safiras_for_three_agrees_with_simulation():
    game = ruleplay.load("safiras", players=3)
    found, games = solve(game), 2_000_000
    assert found.states < 1_000_000
    assert found.error < 1e-10
    shares = [share.value for share in ruleplay.simulate(game, games, seed=1).wins]
    assert shares == pytest.approx(found.wins, abs=4 * (0.25 / games) ** 0.5)
