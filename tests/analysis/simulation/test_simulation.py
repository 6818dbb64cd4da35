import gc
import multiprocessing
import pickle
import statistics
import tracemalloc
from collections import Counter
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from math import sqrt

import numpy as np
import pytest
from scipy import stats

import ruleplay
from ruleplay import RuleplayError, simulate
from ruleplay.analysis.simulation.estimates import Moments, Share, quantile
from ruleplay.analysis.simulation.tally import MOST_VALUES, Histogram
from ruleplay.analysis.simulation.worker_pickling import Parcel, opened
from ruleplay.analysis.solving import solve
from ruleplay.runtime.play import GameFault
from tests.analysis import small_games
from tests.helpers import game_from, play_out

ERRORS = 4
"""The standard errors by which a sample may miss."""


def assert_share(share, chance):
    error = sqrt(chance * (1 - chance) / share.games)
    assert share.value == pytest.approx(chance, abs=ERRORS * error + 1e-9)


def assert_mean(spread, mean, its_error=0.0):
    error = sqrt(spread.sd**2 / spread.games + its_error**2)
    assert spread.mean == pytest.approx(mean, abs=ERRORS * error + 1e-9)


@pytest.fixture(scope="module")
def safiras():
    return ruleplay.load("safiras")


@pytest.mark.parametrize(
    ("name", "setup"),
    [
        ("safiras", {"variant": "both-dice"}),
        ("safiras", {"variant": "colour-die"}),
        ("safiras", {"variant": "number-die"}),
        ("goose", {}),
        ("tic-tac-toe", {}),
        ("kuhn-poker", {}),
        ("shut-the-box", {}),
        ("snakes-and-ladders", {"players": 1}),
        ("pig", {"options": {"target": 20}}),
    ],
)
def test_it_agrees_with_solve(name, setup):
    game = ruleplay.load(name, **setup)
    exact, found = solve(game), simulate(game, 100_000)
    for share, chance in zip(
        (*found.wins, found.draws, found.losses),
        (*exact.wins, exact.draws, exact.losses),
        strict=True,
    ):
        assert_share(share, chance)
    assert_mean(found.turns, exact.turns)
    for spread, score in zip(found.scores or (), exact.scores or (), strict=True):
        assert_mean(spread, score)


def test_best_bots_agree_with_solve():
    game = ruleplay.load("pig", options={"target": 10})
    assert_share(simulate(game, 2_000, bots="best").wins[0], solve(game, "best").wins[0])


def test_it_agrees_with_solve_in_mid_game(safiras):
    play = play_out(safiras, seed=4).after_turn(4)
    before = play.trace()
    exact, found = solve(play), simulate(play, 50_000)
    assert_share(found.wins[0], exact.wins[0])
    assert_mean(found.turns, exact.turns)
    assert play.trace() == before


@pytest.mark.parametrize(
    ("name", "players", "turns", "sd", "sampled"),
    [
        ("colour-capers", 2, 111.3, 45.2, 20_000),
        ("colour-capers", 3, 113.8, 44.7, 40_000),
        ("ludo", 2, 117.8, 24.5, 40_000),
        ("ludo", 4, 347.3, 86.6, 40_000),
    ],
)
def test_it_agrees_with_a_separate_programs_samples(name, players, turns, sd, sampled):
    found = simulate(ruleplay.load(name, players=players), 8_000)
    assert found.unfinished.count == 0
    assert_mean(found.turns, turns, sd / sqrt(sampled))
    assert found.turns.sd == pytest.approx(sd, rel=0.05)


def test_the_figures_are_those_of_the_single_games():
    game = game_from(small_games.ONE_ROLL)
    results = [play_out(game, 9, index).result for index in range(200)]
    found = simulate(game, 200, seed=9)
    assert [share.count for share in found.wins] == [
        sum(seat in result.winners for result in results) for seat in (0, 1)
    ]
    assert found.draws.count == sum(result.ending == "draw" for result in results)
    scores = [result.scores[0] for result in results]
    assert found.scores[0].counts == Counter(scores)
    assert found.scores[0].sd == pytest.approx(statistics.stdev(scores))
    assert found.scores[0].percentile(50) == statistics.median_low(scores)


@pytest.mark.parametrize("how", [{}, {"engine": "python"}, {"bots": "best"}])
def test_events_and_landings_are_counted(how):
    # A 1 takes the shortcut and ends the game; a 2 lands on field 2 and needs a second turn.
    found = simulate(game_from(small_games.RACE), 200, **how)
    short, long = (found.turns.counts[turns] / 200 for turns in (1, 2))
    assert found.events == {"shortcut": short}
    assert found.landings == {"start": 0, "1": short, "2": long, "goal": 1}


@pytest.mark.parametrize("bots", ["random", ["mcts:4", "random"]])
def test_the_result_does_not_depend_on_who_does_the_work(safiras, bots):
    play = play_out(safiras, seed=1).after_turn(2)
    spawning = multiprocessing.get_context("spawn")
    alone = simulate(play, 150, bots=bots, workers=1)
    assert simulate(play, 150, bots=bots, workers=3) == alone
    assert simulate(play, 150, bots=bots, engine="python") == alone
    for executor in (ThreadPoolExecutor(3), ProcessPoolExecutor(1, spawning)):
        with executor:
            assert simulate(play, 150, bots=bots, executor=executor) == alone


def test_a_worker_opens_a_parcel_once():
    parcel = Parcel(ruleplay.load("pig"))
    label, pickled = parcel.label, pickle.loads(pickle.dumps(parcel))
    del parcel
    gc.collect()
    assert opened(label, None) is None
    assert opened(label, pickled).title == "Pig"
    assert opened(label, None) is opened(label, pickled)


@pytest.mark.parametrize("how", [{}, {"engine": "python"}, {"bots": "mcts:2"}, {"workers": 4}])
def test_a_fault_names_the_first_game_that_has_one(how):
    game = game_from(small_games.FRAGILE)
    with pytest.raises(GameFault) as caught:
        simulate(game, 5_000, seed=2, **how)
    index = caught.value.play.index
    assert f"game {index} of seed 2" in str(caught.value)
    assert all(play_out(game, 2, earlier).result for earlier in range(index))
    with pytest.raises(GameFault) as alone:
        play_out(game, 2, index)
    assert alone.value.diagnostics[0].message == caught.value.diagnostics[0].message


def test_unfinished_games_have_no_length(safiras):
    cut = simulate(safiras, 2_000, max_turns=7)
    whole = simulate(safiras, 2_000).turns.counts
    assert cut.turns.counts == {turns: games for turns, games in whole.items() if turns <= 7}
    assert cut.turns.cut_off and not simulate(safiras, 10).turns.cut_off
    assert cut.unfinished.count == 2_000 - cut.turns.games > 0
    assert simulate(safiras, 5, max_turns=0).turns is None


def test_a_game_that_is_over_stays_as_it_ended(safiras):
    play = play_out(safiras)
    found = simulate(play, 10)
    assert found.wins[play.result.winners[0]].count == 10
    assert found.turns.counts == {play.turns: 10}
    assert (found.turns.interval, found.turns.doubt) == ((play.turns, play.turns), None)


def test_progress_adds_up_to_the_games(safiras):
    told = []
    simulate(safiras, 5_000, progress=told.append)
    assert sum(told) == 5_000


def test_memory_does_not_follow_the_number_of_games():
    game = game_from(small_games.ONE_ROLL)

    def peak(games):
        tracemalloc.start()
        simulate(game, games, workers=1)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(300_000) * 1.5 > peak(3_000_000)


def test_very_many_different_values_are_rounded_whatever_the_cuts():
    values = np.random.default_rng(1).integers(-(10**9), 10**9, 3 * MOST_VALUES)

    def spread(batches):
        whole = Histogram()
        for batch in np.array_split(values, batches):
            whole.add(Histogram.of(batch))
        return whole.distribution((-(10**9), 10**9), cut_off=False)

    found = spread(1)
    assert found == spread(7)
    assert len(found.counts) <= MOST_VALUES
    assert (found.min, found.max) == (values.min(), values.max())
    assert (found.mean, found.sd) == pytest.approx((values.mean(), values.std(ddof=1)))


@pytest.mark.parametrize(("count", "games"), [(0, 10), (1, 1), (3, 10), (4_844, 10_000)])
def test_the_interval_of_a_share_is_wilsons(count, games):
    expected = stats.binomtest(count, games).proportion_ci(method="wilson")
    assert Share(count, games).interval == pytest.approx(expected)


@pytest.mark.parametrize("coins", ["0 to prize", "Number"])
@pytest.mark.parametrize("games", [1, 100, 1_000, 10_000])
def test_the_interval_of_a_rare_prize_holds(coins, games):
    game = game_from(small_games.JACKPOT.replace("0 to prize", coins))
    found = [simulate(game, games, seed=seed, workers=1).scores[0] for seed in range(100)]
    assert sum(one.interval[0] <= 5 <= one.interval[1] for one in found) >= 92
    assert all(bool(one.doubt) == (games < 10_000) for one in found)
    assert all((one.doubt == "constant") == (one.min == one.max) for one in found)


def test_a_prize_that_nobody_won_is_allowed_for_by_its_range():
    low, high = Moments(100, 0, 0, 0, 0, 0).interval((0, 1000))
    exact = 1000 * stats.binomtest(0, 100).proportion_ci().high
    assert low == 0 and exact <= high < 1.1 * exact


def test_an_even_sample_has_students_interval():
    values = np.array([*range(1, 7)] * 5)
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    found = Histogram.of(values).distribution((-1000, 1000), cut_off=False)
    assert found.interval == pytest.approx(expected) and found.doubt is None


def test_the_intervals_of_an_ordinary_game_hold_and_are_narrow():
    game = ruleplay.load("pig", options={"target": 20})
    true = solve(game).turns
    found = [simulate(game, 100, seed=seed, workers=1).turns for seed in range(200)]
    assert sum(one.interval[0] <= true <= one.interval[1] for one in found) >= 184
    assert all(one.interval[1] - one.interval[0] < 1.2 * 0.4 * one.sd for one in found)


@pytest.mark.parametrize("games", [2, 30, 100, 5_000])
def test_the_quantile_is_students(games):
    assert quantile(10, games) == pytest.approx(stats.t.ppf(1 - 0.025 / 10, games - 1), rel=1e-3)


@pytest.mark.parametrize(
    "wrong",
    [
        {"games": 0},
        {"games": 1e4},
        {"seed": "1"},
        {"workers": 0},
        {"max_turns": -1},
        {"engine": "fast"},
        {"bots": ["random"] * 3},
        {"bots": []},
    ],
)
def test_a_wrong_argument_is_named(safiras, wrong):
    with pytest.raises(RuleplayError, match=next(iter(wrong))):
        simulate(safiras, **wrong)
