"""What the tree of `mcts` does with proofs, ties, secrets and a guide."""

from collections import Counter

import pytest

import ruleplay
from ruleplay import Bot
from ruleplay.analysis.bots import belief
from ruleplay.analysis.bots.quick_bots import guide_for
from tests.analysis.bots.test_learned import DOORS, NIM
from tests.helpers import after, game_from

KINGMAKER = """
game "Kingmaker"
players 4
turn:
  crown: active chooses king from opponents
  king wins
"""
BLIND_RIVAL = """
game "Safe or bold"
players 2
turn:
  dare: active chooses bold from yes, no
  if not bold: game ends in a draw
  hide: active secretly chooses hand from 1 to 4
  seek: after(active) chooses guess from 1 to 4
  if guess is hand: after(active) wins
  active wins
"""


@pytest.mark.parametrize("heap", [5, 10, 15, 19])
def test_it_leaves_a_multiple_of_four_in_nim(heap):
    assert Bot("mcts").choose(game_from(NIM.replace("= 9", f"= {heap}")).start()) == heap % 4


def test_a_player_who_has_lost_favours_no_seat():
    game, bot = game_from(KINGMAKER), Bot("mcts:20")
    crowned = Counter(bot.choose(game.start(seed)) for seed in range(150))
    assert len(crowned) == 3 and min(crowned.values()) > 33


def test_the_rival_in_its_tree_does_not_see_its_secret():
    """Daring wins three times in four, but never against a rival who sees the hand."""
    game = game_from(BLIND_RIVAL)
    assert all(Bot("mcts").choose(game.start(seed)) is True for seed in range(5))


def test_without_a_guess_it_still_plays_by_what_it_sees(monkeypatch):
    monkeypatch.setattr(belief.Belief, "states", lambda *_: [])
    game = game_from(DOORS)
    doors = ["left", "middle", "right"]
    assert [Bot("mcts:100").choose(after(game, door)) for door in doors] == doors


def test_only_long_games_are_worth_a_guide():
    short, long = ruleplay.load("four-in-a-row"), ruleplay.load("ludo")
    assert guide_for(short, 1_000) is None and guide_for(long, 99) is None
    assert guide_for(long, 300).strength == 30


@pytest.mark.slow
@pytest.mark.parametrize("name", ["banquet", "battleship", "backgammon"])
def test_it_beats_random_play_where_random_playouts_say_little(name):
    found = ruleplay.simulate(ruleplay.load(name), 12, bots=["random", "mcts:200"])
    assert found.wins[1].count >= 10
