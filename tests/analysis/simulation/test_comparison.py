import pytest

import ruleplay
from ruleplay.analysis.simulation.batches import Crew
from ruleplay.analysis.simulation.comparison import Measure, comparison_of, sums_of
from ruleplay.analysis.simulation.matches import Match
from ruleplay.analysis.solving import solve
from ruleplay.analysis.variations import worth_trying
from tests.analysis import small_games
from tests.helpers import game_from

FIRST_WINS, TURNS = Measure("wins", 0), Measure("turns")


def compared(games, count, seed=0, max_turns=10_000, workers=1):
    matches = [Match.of(game, "random", seed, max_turns, "native") for game in games]
    return comparison_of(sums_of(matches, count, Crew(workers=workers)), matches, count)


def one_roll(**options):
    settings = {name: (value, None) for name, value in options.items()}
    return game_from(small_games.ONE_ROLL, settings=settings)


@pytest.fixture(scope="module")
def pigs():
    return [ruleplay.load("pig", options={"target": target}) for target in (10, 11, 20)]


def test_the_intervals_hold_the_exact_differences_together(pigs):
    exact = [solve(game) for game in pigs]
    truth = {TURNS: [one.turns for one in exact], FIRST_WINS: [one.wins[0] for one in exact]}
    held = 0
    for seed in range(200):
        found = compared(pigs, 500, seed)
        assert found.comparisons == 4
        held += all(
            figure.interval[0] <= true - values[0] <= figure.interval[1]
            for measure, values in truth.items()
            for figure, true in zip(found.figures[measure][1:], values[1:], strict=True)
        )
    assert 184 <= held < 200


def test_no_difference_is_rarely_taken_for_one():
    # The mirrored die changes every game, and no chance.
    mirrored = small_games.ONE_ROLL.replace(">= needed", "<= 7 - needed").replace("is 1:", "is 6:")
    games = [one_roll(), game_from(mirrored)]
    for count in (3, 20, 400):
        found = (compared(games, count, seed).figures.values() for seed in range(100))
        alarms = sum(any(not figures[1].may_be_noise for figures in one) for one in found)
        assert alarms <= 9


def test_more_comparisons_widen_the_intervals():
    base, harder = one_roll(), one_roll(needed=5)
    few, many = (compared([base, *[harder] * n], 2_000).figures[FIRST_WINS][1] for n in (1, 9))
    assert few.difference == many.difference == pytest.approx(-1 / 6, abs=0.03)
    assert many.interval[0] < few.interval[0] < few.interval[1] < many.interval[1] < 0


def test_the_values_are_those_of_simulate_whatever_the_workers(pigs):
    found = compared(pigs, 3_000, max_turns=6)
    assert found == compared(pigs, 3_000, max_turns=6, workers=3)
    for place, game in enumerate(pigs):
        alone = ruleplay.simulate(game, 3_000, max_turns=6)
        assert found.figures[TURNS][place].value == pytest.approx(alone.turns.mean)
        assert found.figures[Measure("unfinished")][place].value == alone.unfinished.value


def test_huge_scores_do_not_overflow():
    found = compared([one_roll(bonus=900_000_000), one_roll(bonus=900_000_002)], 5_000)
    assert found.figures[Measure("score", 0)][1].interval == pytest.approx((2, 2), abs=0.01)


@pytest.mark.parametrize("count", [1, 100, 1_000])
def test_a_rare_prize_is_allowed_for(count):
    games = [game_from(small_games.JACKPOT, settings={"prize": (n, None)}) for n in (1000, 2000)]
    found = [compared(games, count, seed).figures[Measure("score", 0)][1] for seed in range(60)]
    assert sum(figure.interval[0] <= 5 <= figure.interval[1] for figure in found) >= 57
    assert {figure.doubt for figure in found} <= {"constant", "skewed"}


def test_an_option_without_effect_has_narrow_intervals_whatever_the_range_of_the_score():
    score = compared([one_roll(), one_roll(idle="tails")], 1_000).figures[Measure("score", 0)][1]
    assert score.doubt is None and -0.1 < score.interval[0] < 0 < score.interval[1] < 0.1


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("max_turns", [3, 8, 14])
def test_no_difference_is_stated_that_the_cut_off_has_bent(pigs, order, max_turns):
    games = pigs[::2][::order]
    found = compared(games, 5_000, max_turns=max_turns).figures
    turns, wins = found[TURNS][1], found[FIRST_WINS][1]
    assert (turns.difference, turns.interval, turns.doubt) == (None, None, "cut-off")
    assert (wins.difference, wins.doubt) == (None, "cut-off")
    before, after = (solve(game).wins[0] for game in games)
    assert wins.interval[0] < after - before < wins.interval[1]
    assert order * found[Measure("unfinished")][1].difference > 0


def test_one_unfinished_game_in_thousands_leaves_the_wins_comparable(pigs):
    longest = ruleplay.simulate(pigs[2], 5_000).turns.max
    found = compared(pigs, 5_000, max_turns=longest - 1).figures
    assert found[FIRST_WINS][2].difference < 0
    assert found[TURNS][2].difference is None
    assert found[TURNS][1].difference > 0


def test_scores_of_only_the_finished_games_are_not_compared():
    slow = small_games.ONE_ROLL.replace("    after(active) wins\n", "")
    found = compared([one_roll(), game_from(slow)], 500, max_turns=1).figures[Measure("score", 0)]
    assert [(one.difference, one.doubt) for one in found] == [(None, None), (None, "cut-off")]


def test_an_option_without_effect_changes_no_game():
    found = compared([one_roll(), one_roll(idle="tails")], 1_000)
    assert found.changed[1].count == 0
    assert all(figures[1].may_be_noise for figures in found.figures.values())


def test_the_values_worth_trying():
    options = one_roll().compiled.options
    assert {name: worth_trying(option) for name, option in options.items()} == {
        "needed": [1, 3, 5, 6],
        "idle": ["tails"],
        "prizes": [],
        "lucky": [(), (1, 2)],
        "bonus": [-1, 1],
    }
