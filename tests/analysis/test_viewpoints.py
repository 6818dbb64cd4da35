"""`simulate` and `solve` as one player knows a position. The figures are worked out by hand."""

import json
import pickle

import pytest

import ruleplay
from ruleplay import RuleplayError, simulate, solve
from ruleplay.analysis.simulation.matches import Match
from tests.analysis.bots import secret_games
from tests.helpers import after, game_from, run_cli

TRACE = (
    "game kuhn-poker\nplayers Ann, Ben\ndeal Ann.card: {}\ndeal Ben.card: queen\nAnn open: bet\n"
)


@pytest.fixture(scope="module")
def plays():
    return [ruleplay.replay(TRACE.format(card)).play for card in ("king", "jack")]


@pytest.fixture
def trace(tmp_path):
    (tmp_path / "x.trace").write_text(TRACE.format("king"))
    return tmp_path / "x.trace"


def test_solve_weighs_what_a_seat_does_not_see(plays):
    """Ben wins if he calls and Ann has the jack."""
    assert [solve(play, seat=1).wins for play in plays] == [pytest.approx([0.75, 0.25])] * 2
    assert solve(plays[0], seat=0).wins == solve(plays[0]).wins == [1, 0]


def test_in_best_play_the_opponent_does_not_learn_the_seats_secret(plays):
    """Against the king the jack folds, and the queen calls one time in three."""
    dealt = plays[0].after_turn(0)
    assert solve(dealt, "best", seat=0).scores[0] > 1.05
    assert solve(dealt, "best").scores[0] == pytest.approx(1)
    assert solve(plays[0], "best", seat=1).wins == pytest.approx([0.5, 0.5])


def test_the_odds_are_not_even_where_the_guesses_are_not():
    play = after(game_from(secret_games.THREE_DOORS.replace("from Door", "from {d2}")), "d1", "d3")
    assert solve(play, seat=0).wins[0] == pytest.approx(2 / 3)
    assert simulate(play, 600, seat=0).wins[0].value == pytest.approx(2 / 3, abs=0.01)


@pytest.mark.parametrize("bots", ["random", "mcts:10"])
def test_simulate_does_not_depend_on_a_secret(plays, bots):
    one, other = (simulate(play, 24, seat=1, bots=bots) for play in plays)
    assert one == other and 0 < one.wins[1].count < 24


def test_a_game_is_the_same_in_any_batch_and_any_process(plays):
    match = Match.of(plays[0], "random", 5, 100, "native").as_known_by(1)
    whole = match.play(range(500, 530)).results
    assert (pickle.loads(pickle.dumps(match)).play(range(507, 530)).results == whole[:, 7:]).all()


def test_simulate_estimates_what_is_too_much_to_solve():
    play = ruleplay.load("mau-mau").start(1)
    while play.turns < 3:
        play.step()
    with pytest.raises(RuleplayError, match="too many ways"):
        solve(play, seat=0)
    assert simulate(play, 20, seat=0).games == 20


def test_a_seat_must_be_one_of_a_play(plays):
    with pytest.raises(RuleplayError, match="mid-game"):
        solve(plays[0].game, seat=0)
    with pytest.raises(RuleplayError, match="seat"):
        simulate(plays[0], seat=2)


@pytest.mark.parametrize("command", [["solve"], ["simulate", "--games", 400]])
def test_the_commands_say_whose_odds_they_give(trace, command):
    assert "see every secret" in run_cli(*command, "--from", trace).output
    assert "as Ben knows them" in run_cli(*command, "--from", trace, "--as", "Ben").output
    for flags, name, wins in [([], None, 0), (["--as", "Ben"], "Ben", 0.25)]:
        found = json.loads(run_cli(*command, "--from", trace, "--json", *flags).output)
        assert (found["as"], found["sees_secrets"]) == (name, name is None)
        assert found["wins"][1] == pytest.approx(wins, abs=0.07)
    assert "--as needs --from" in run_cli(*command, "kuhn-poker", "--as", "Ben").output
    assert '"Ben"' in run_cli(*command, "--from", trace, "--as", "Bne").output
