"""The shipped games against published figures, and those of a separate program."""

from fractions import Fraction

import pytest

import ruleplay
from ruleplay.analysis.solver import best_play
from ruleplay.analysis.solver import solution as exact
from ruleplay.analysis.solver.refusals import Unsolvable
from ruleplay.analysis.solver.solve import solver_for
from ruleplay.analysis.solving import solve
from ruleplay.runtime.play import GameFault
from tests.analysis.solver.graph_games import PATIENT, STREAK
from tests.helpers import game_from

NINE_DIGITS = 5.1e-10
slow = pytest.mark.slow


def solved(name, play="random", **choices):
    solution = solve(ruleplay.load(name, **choices), play)
    assert solution.error < 1e-10
    assert solution.turns_error < 1e-8
    return solution


@pytest.mark.parametrize(
    ("variant", "first_seat", "turns"),
    [
        ("colour-die", 0.534451191, 18.537816110),
        ("number-die", 0.569728726, 22.585328221),
        ("both-dice", 0.485833965, 8.257708877),
    ],
)
def test_safiras(variant, first_seat, turns):
    found = solved("safiras", variant=variant)
    expected = [first_seat, 1 - first_seat, turns]
    assert [*found.wins, found.turns] == pytest.approx(expected, abs=NINE_DIGITS)


def test_snakes_and_ladders():
    assert solved("snakes-and-ladders", players=1).turns == pytest.approx(39.2251223, abs=5e-8)
    assert solved("snakes-and-ladders").wins[0] == pytest.approx(0.507911594, abs=NINE_DIGITS)


def test_goose():
    found, expected = solved("goose"), [0.393625137, 0.379985312, 0.226389551]
    assert [*found.wins, found.draws] == pytest.approx(expected, abs=NINE_DIGITS)


@slow
def test_pig():
    assert solved("pig", "best").wins[0] == pytest.approx(0.530592725, abs=NINE_DIGITS)


def test_pig_to_two():
    """Whoever first rolls no 1 wins: 5/6 of the time at once, or else as the second player."""
    found = solved("pig", "best", options={"target": 2})
    assert abs(found.wins[0] - 6 / 7) <= found.error
    assert abs(found.turns - 6 / 5) <= found.turns_error


def test_tic_tac_toe():
    found, expected = solved("tic-tac-toe"), [737 / 1260, 121 / 420, 8 / 63]
    assert [*found.wins, found.draws] == pytest.approx(expected, abs=found.error)
    assert found.states == 5478
    assert solved("tic-tac-toe", "best").draws == pytest.approx(1, abs=1e-12)


def test_shut_the_box():
    found = solved("shut-the-box", "best")
    assert abs(found.wins[0] - 956177159 / 9795520512) <= found.error
    assert found.losses == pytest.approx(1 - found.wins[0])


def test_kuhn_poker():
    found = solved("kuhn-poker")
    assert abs(found.wins[0] - 9 / 16) <= found.error
    assert found.scores == pytest.approx([1 / 8, -1 / 8], abs=found.scores_error)


@pytest.mark.parametrize("name", ["kuhn-poker", "tic-tac-toe"])
def test_both_engines_give_the_same_solution(name):
    game = ruleplay.load(name)
    assert solve(game, engine="python") == solve(game)


def test_a_play_is_solved_from_where_it_stands_and_is_left_there():
    play = ruleplay.load("tic-tac-toe").start()
    corner, edge = play.next.options[:2]
    play.apply(corner)
    play.apply(edge)
    before = play.trace()
    assert solve(play, "best").wins == pytest.approx([1, 0])
    assert play.trace() == before
    while play.next:
        play.step()
    ended = solve(play)
    assert (ended.states, ended.turns) == (1, play.turns)
    assert ended.wins == [seat in play.result.winners for seat in (0, 1)]


def test_a_limit_of_turns_is_no_rule_of_the_game():
    game = ruleplay.load("kuhn-poker")
    assert solve(game.start(max_turns=0)).wins == solve(game).wins


def test_the_only_answer_to_a_corner_is_the_centre():
    play = ruleplay.load("tic-tac-toe").start()
    solver = solver_for(play, "best")
    play.answer(0)
    assert solver.best_options(play.position.state) == [4]


TRAP = """
    game "Trap"
    players 1
    die die: 1 to 3
    the table has caught: Truth
    the table has count: 0 to 2
    turn:
      phase only:
        roll die
        if die is 1: {}
        if die > 1 and not caught: active wins
"""


def test_endless_play_has_a_chance_and_no_length():
    found = solve(game_from(TRAP.format("caught = yes")))
    assert (*found.wins, found.endless) == pytest.approx((2 / 3, 1 / 3))
    assert (found.turns, found.turns_error) == (None, None)


@pytest.mark.parametrize("engine", ["native", "python"])
def test_rules_that_can_break_down_are_shown_the_shortest_way(engine):
    with pytest.raises(GameFault, match="out-of-range") as raised:
        solve(game_from(TRAP.format("count += 1")), engine=engine)
    assert raised.value.play.trace().count("roll die: 1") == 3


def test_a_counter_without_end_is_refused_long_before_the_limit_of_states():
    game = game_from(TRAP.replace("0 to 2", "Number").format("count += 1"))
    with pytest.raises(Unsolvable, match="new states after 2,000 steps"):
        solve(game, max_states=100_000)


def test_the_limit_of_states_is_exact():
    game = ruleplay.load("tic-tac-toe")
    assert solve(game, max_states=5478).states == 5478
    with pytest.raises(Unsolvable, match="more than 5,477 states"):
        solve(game, max_states=5477)


def wait_for(streak, sides):
    """The mean number of rolls until one face has come so often in a row."""
    return sum(sides**length for length in range(1, streak + 1))


@pytest.mark.parametrize("need", [3, 6, 9, 12, 17, 18, 19, 40, 300])
def test_a_streak_is_sure_to_come_and_takes_its_time(need):
    found = solve(game_from(STREAK.format(players=1, need=need)))
    assert (found.wins, found.endless, found.error) == ([1], 0, 0)
    assert abs(Fraction(found.turns) - wait_for(need, 8)) <= found.turns_error < found.turns / 1e9


def test_a_length_beyond_floats_is_left_out():
    found = solve(game_from(STREAK.format(players=1, need=1000)))
    assert (found.wins, found.endless, found.turns, found.turns_error) == ([1], 0, None, None)


def test_a_race_for_a_long_streak_is_even():
    """The first seat gains only if both finish in the same round, which is rarer than 8**-29."""
    found = solve(game_from(STREAK.format(players=2, need=30)))
    assert found.wins == pytest.approx([0.5, 0.5], abs=found.error)
    assert found.error < 1e-15


@pytest.mark.parametrize("need", [2, 16, 40])
@pytest.mark.parametrize(("prize", "chance"), [(1, 1), (2, Fraction(5, 6))])
def test_patience_beats_a_gamble(need, prize, chance):
    found = solve(game_from(PATIENT.format(need=need, prize=prize)), "best")
    assert abs(Fraction(found.wins[0]) - chance) <= found.error < 1e-12
    assert abs(Fraction(found.turns) - wait_for(need, 6) - 1) <= found.turns_error


def test_the_best_bot_is_patient():
    game = game_from(PATIENT.format(need=30, prize=2))
    found = ruleplay.simulate(game, 5, bots="best", max_turns=20)
    assert found.unfinished.count == 5


@pytest.fixture
def too_large_for_slow_arithmetic(monkeypatch):
    monkeypatch.setattr(exact, "MOST_WORK", 0)
    monkeypatch.setattr(best_play, "MOST_WORK", 0)


@pytest.mark.usefixtures("too_large_for_slow_arithmetic")
def test_what_is_certain_needs_no_arithmetic():
    found = solve(game_from(PATIENT.format(need=40, prize=1)), "best")
    assert (found.wins, found.losses, found.error, found.turns) == ([1], 0, 0, None)


@pytest.mark.usefixtures("too_large_for_slow_arithmetic")
def test_what_rounding_would_spoil_is_refused():
    with pytest.raises(Unsolvable, match="rounding would spoil its chances"):
        solve(game_from(STREAK.format(players=2, need=30)))
    patient = game_from(PATIENT.format(need=40, prize=2))
    with pytest.raises(Unsolvable, match="gains too small to measure"):
        solve(patient, "best")
    with pytest.raises(Unsolvable, match="gains too small to measure"):
        ruleplay.simulate(patient, 1, bots="best")


@pytest.mark.parametrize("wrong", [{"play": "good"}, {"engine": "c"}, {"max_states": 0}])
def test_a_wrong_argument_is_named(wrong):
    with pytest.raises(ruleplay.RuleplayError, match=f"{next(iter(wrong))} cannot be"):
        solve(ruleplay.load("pig"), **wrong)
