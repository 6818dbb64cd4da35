"""The solver and the bots play for what the rule file says."""

from pathlib import Path

import pytest

from ruleplay import Bot, load, simulate, solve
from tests.helpers import game_from

HERE = Path(__file__).parent
CLEVER = pytest.mark.parametrize("bot", ["mcts", "best"])


def picking(aim, lines, players=2, declared=""):
    """The first player picks a number, and the game is over."""
    body = "".join(f"  {line}\n" for line in lines)
    return game_from(
        f'game "Pick"\nplayers {players}\n{aim and "players play " + aim}\n{declared}\n'
        "each player has points: 0 to 20\nscore = player.points\n"
        f"turn:\n  pick: active chooses n from 0 to 9\n{body}"
    )


def test_best_play_takes_a_shared_win():
    assert solve(load(HERE / "together.rules"), "best").wins == [1, 1]


@CLEVER
def test_a_shared_win_and_a_shared_score_count_where_the_file_says_nothing(bot):
    assert simulate(load(HERE / "together.rules"), 10, bots=bot).wins[0].count == 10
    assert Bot(bot).choose(load(HERE / "shared-score.rules", players=2).start()) == 9


@CLEVER
@pytest.mark.parametrize(
    ("aim", "best"),
    [
        ("to win", 4),
        ("for a high score", 9),
        ("for a low score", 0),
        ("for a high score, together", 0),
        ("for a low score, together", 9),
    ],
)
def test_the_aim_decides(bot, aim, best):
    """The lead rises with n and the total falls with it, but only a 4 wins."""
    lines = ["active.points = n", "after(active).points = 18 - 2 * n", "if n is 4: active wins"]
    assert Bot(bot).choose(picking(aim, [*lines, "opponents win"]).start()) == best


@CLEVER
def test_a_low_score_is_not_put_off_for_ever(bot):
    lines = ["if n > 0: active.points = n + 3", "if n > 0: game ends in a loss"]
    game = picking("for a low score", lines, players=1)
    assert simulate(game, 5, bots=bot, max_turns=200).scores[0].mean == 4


def test_mcts_plays_for_a_partner():
    teams = "team odd: seats 1, 3\nteam even: seats 2, 4"
    lines = ["if n is 7: after(after(active)).points = 9", "if n is 2: active.points = 3"]
    game = picking("for a high score, in teams", [*lines, "leaders win"], 4, teams)
    assert Bot("mcts").choose(game.start()) == 7


def test_mcts_plays_for_second_place():
    lines = ["after(active) finishes", "if n is 6: active finishes", "otherwise: active drops out"]
    game = picking("for a good place", [*lines, "leaders win"], 3)
    assert {Bot("mcts").choose(game.start(seed)) for seed in range(5)} == {6}
