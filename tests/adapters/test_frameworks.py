"""OpenSpiel's and PettingZoo's own tests and algorithms, on our games."""

import copy
import pickle
import subprocess
import sys

import numpy as np
import pyspiel
import pytest
from open_spiel.python import observation, policy, rl_environment
from open_spiel.python.algorithms import (
    cfr,
    expected_game_score,
    exploitability,
    generate_playthrough,
    minimax,
)
from pettingzoo.test import api_test, seed_test

from ruleplay import RuleplayError, to_openspiel, to_pettingzoo
from ruleplay.sources.loader import shipped_games
from tests.adapters.games import RULES, load

CHEAP = ("kuhn-poker", "four-in-a-row", "clock-patience", "goofspiel")
GAMES = [
    *(
        pytest.param(name, marks=[pytest.mark.slow] * (name not in CHEAP))
        for name in shipped_games()
    ),
    *RULES,
]


@pytest.mark.parametrize("name", GAMES)
def test_openspiels_random_simulations(name):
    game = to_openspiel(load(name))
    pyspiel.random_sim_test(game, num_sims=1 if name in CHEAP else 2, serialize=True, verbose=False)
    assert pyspiel.load_game(str(game)).num_distinct_actions() == game.num_distinct_actions()


# PettingZoo says this of any environment with a mask that is not one of its own.
@pytest.mark.filterwarnings("ignore:Observation is not a NumPy array")
@pytest.mark.filterwarnings("ignore:Observation space for each agent probably should be")
@pytest.mark.filterwarnings("ignore:Action mask")
@pytest.mark.parametrize("name", GAMES)
def test_pettingzoos_api_and_seeds(name, capsys):
    game = load(name)
    api_test(to_pettingzoo(game), num_cycles=1000)
    seed_test(lambda: to_pettingzoo(game), num_cycles=500)
    assert "Passed API test" in capsys.readouterr().out


def test_cfr_reaches_the_value_of_kuhn_poker():
    """Kuhn (1950): the first player loses 1/18 of a chip a game."""
    game = to_openspiel(load("kuhn-poker"))
    solver = pyspiel.CFRPlusSolver(game)
    for _ in range(60):
        solver.evaluate_and_update_policy()
    found = solver.average_policy()
    value, _ = pyspiel.expected_returns(game.new_initial_state(), found, -1, True)
    assert value == pytest.approx(-1 / 18, abs=1e-3)
    assert pyspiel.exploitability(game, found) < 5e-3


@pytest.mark.slow
def test_so_does_plain_cfr_in_python():
    game = to_openspiel(load("kuhn-poker"))
    solver = cfr.CFRSolver(game)
    for _ in range(1000):
        solver.evaluate_and_update_policy()
    found = solver.average_policy()
    value, _ = expected_game_score.policy_value(game.new_initial_state(), [found] * 2)
    assert value == pytest.approx(-1 / 18, abs=2e-4)
    assert exploitability.exploitability(game, found) < 2e-3


@pytest.mark.parametrize(
    "name", ["kuhn-poker", pytest.param("leduc-poker", marks=pytest.mark.slow)]
)
def test_a_poker_is_the_same_game_as_openspiels_own(name):
    def figures(game):
        uniform = policy.TabularPolicy(game)
        tensors = {tuple(one.information_state_tensor()) for one in uniform.states}
        bounds = game.min_utility(), game.max_utility(), game.max_game_length()
        return len(uniform.states), len(tensors), exploitability.nash_conv(game, uniform), *bounds

    theirs = pyspiel.load_game(name.replace("-", "_"))
    assert figures(to_openspiel(load(name))) == pytest.approx(figures(theirs))


def test_alpha_beta_takes_a_game_without_secrets():
    game = to_openspiel(load("tic-tac-toe"))
    state = game.new_initial_state()
    for action in (4, 1, 0, 8):  # An edge does not answer the centre.
        state.apply_action(action)
    assert minimax.alpha_beta_search(game, state, maximizing_player_id=0)[0] == 1


def test_the_type_of_a_game_is_true():
    of = pyspiel.GameType
    beacons, moles, four = (
        to_openspiel(load(n)).get_type() for n in ("beacons", "moles", "four-in-a-row")
    )
    assert (beacons.utility, moles.utility) == (of.Utility.IDENTICAL, of.Utility.GENERAL_SUM)
    assert (four.utility, four.chance_mode) == (of.Utility.ZERO_SUM, of.ChanceMode.DETERMINISTIC)
    assert moles.information == of.Information.IMPERFECT_INFORMATION
    assert not four.provides_information_state_tensor
    assert to_openspiel(load("four-in-a-row"), max_moves=42).information_state_tensor_size() > 0


def test_other_rules_have_another_name():
    games = [load("pig"), load("pig", options={"target": 9}), load("pig", players=["Ada", "Ben"])]
    names = {str(to_openspiel(game)) for game in games} | {str(to_openspiel(games[0], max_moves=5))}
    assert len(names) == 4 and str(to_openspiel(load("pig"))) in names


def test_a_pickled_state_brings_its_rules_into_another_process():
    state = to_openspiel(load("smuggling")).new_initial_state().child(0)
    code = "import pickle, sys; print(pickle.load(sys.stdin.buffer).information_state_string(0))"
    run = subprocess.run(
        [sys.executable, "-c", code], input=pickle.dumps(state), capture_output=True
    )
    assert run.returncode == 0, run.stderr
    assert run.stdout.decode().splitlines() == state.information_state_string(0).splitlines()
    assert copy.deepcopy(state).history() == [0]


def test_the_public_observer_sees_no_card():
    game = to_openspiel(load("kuhn-poker"))
    kind = pyspiel.IIGObservationType(
        perfect_recall=True, private_info=pyspiel.PrivateInfoType.NONE
    )
    seen, found = observation.make_observation(game, kind), set()
    for card in (0, 1):
        state = game.new_initial_state().child(card).child(2).child(3)
        seen.set_from(state, 0)
        found.add((seen.tensor.tobytes(), seen.string_from(state, 0)))
    assert len(found) == 1 and seen.dict["choice(open)"].tolist() == [[0, 1], [0, 0]]


def test_a_playthrough_has_what_is_private():
    lines = generate_playthrough.playthrough_lines(
        str(to_openspiel(load("kuhn-poker"))), action_sequence=[2, 0, 3, 1]
    )
    private = r"(seat): Player2\n(decision): answer\ncard: Player2 jack\nseen(card): Player2 now"
    assert f'PrivateObservationString(1) = "{private}"' in lines


def test_openspiels_learning_environment_plays_a_game_out():
    env = rl_environment.Environment(to_openspiel(load("kuhn-poker")))
    step = env.reset()
    for action in (3, 0):
        step = env.step([action])
    assert step.last() and step.rewards == [1, -1]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["kuhn-poker", "hearts"])
def test_information_set_search_can_guess_the_secrets(name):
    from open_spiel.python.algorithms import ismcts, mcts

    game = to_openspiel(load(name), max_moves=70)
    state = game.new_initial_state()
    while state.is_chance_node() or (name == "hearts" and state.node.moves < 57):
        state.apply_action(state.legal_actions()[-1])
    bot = ismcts.ISMCTSBot(game, mcts.RandomRolloutEvaluator(), 2.0, 20)
    assert bot.step(state) in state.legal_actions()
    seat = state.current_player()
    twins = [state.resample_from_infostate(seat, lambda n=n: n / 21) for n in range(21)]
    assert len({*map(str, twins)}) > 1


def played(env, seed=None):
    env.reset(seed=seed)
    ends = {}
    for agent in env.agent_iter():
        seen, *ends[agent], _ = env.last()
        env.step(None if any(ends[agent][1:]) else seen["action_mask"].argmax())
    return ends


def test_rewards_come_at_the_end_and_a_cut_off_game_is_truncated():
    ends = played(to_pettingzoo(load("four-in-a-row")))  # Three full columns, and one disc more.
    assert ends == {"player_0": [1, True, False], "player_1": [-1, True, False]}
    ends = played(to_pettingzoo(load("pig"), max_moves=9))
    assert ends == {"player_0": [0, False, True], "player_1": [0, False, True]}


def test_a_seed_gives_a_row_of_games():
    env = to_pettingzoo(load("snakes-and-ladders"), render_mode="ansi")
    traces = [played(env, seed) and env.render() for seed in (7, None, 7, None, 8)]
    assert traces[:2] == traces[2:4] and len(set(traces)) == 3
    assert f"{env.node.play.outcome()}" in traces[-1] and env.node.play.result


def test_an_illegal_action_changes_nothing():
    env = to_pettingzoo(load("kuhn-poker"))
    node = env.node
    for action in (0, 99, None, np.array([2, 3])):
        with pytest.raises(RuleplayError, match="open: check"):
            env.step(action)
    assert env.node is node
    env.step(np.array(3))
    for twin in (copy.deepcopy(env), pickle.loads(pickle.dumps(env))):
        assert twin.agent_selection == "player_1" and np.array_equal(twin.state(), env.state())


@pytest.mark.parametrize(
    ("door", "module", "advice"),
    [
        (to_openspiel, "pyspiel", "pip install open-spiel"),
        (to_pettingzoo, "pettingzoo", "pip install pettingzoo"),
        (to_pettingzoo, "gymnasium", r"ruleplay\[pettingzoo\]"),
    ],
)
def test_without_the_extra_the_error_says_what_to_install(door, module, advice, monkeypatch):
    monkeypatch.setitem(sys.modules, module, None)
    for adapter in ("openspiel", "pettingzoo"):
        monkeypatch.delitem(sys.modules, f"ruleplay.adapters.{adapter}", raising=False)
    with pytest.raises(RuleplayError, match=advice):
        door(load("pig"))


def test_playing_a_game_imports_no_adapter():
    code = "import ruleplay, sys; ruleplay.load('pig').start(); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "ruleplay.runtime.play" in modules
    assert not {"ruleplay.adapters", "numpy", "pyspiel", "pettingzoo"} & set(modules)
