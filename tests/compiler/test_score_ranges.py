import pytest

from tests.helpers import game_from

GAME = """
game "Scores"
players 2
die die: 1 to 6
each player has coins: {coins}
{score}
turn:
  roll die
  active.coins = die
  active wins
"""


@pytest.mark.parametrize(
    ("coins", "score", "ranges"),
    [
        ("0 to 6", "score = 10 * player.coins - 1", [(-1, 59)] * 2),
        ("Number", "score = player.coins", [(-(10**9), 10**9)] * 2),
        ("0 to 6", "score = 7", [(7, 7)] * 2),
        ("0 to 6", "", []),
    ],
)
def test_a_score_has_the_range_of_what_it_is_made_of(coins, score, ranges):
    assert game_from(GAME.format(coins=coins, score=score)).compiled.score_ranges == ranges
