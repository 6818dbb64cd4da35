"""`measure` and `pace`, and the games from which they are taken."""

import pytest

import ruleplay
from ruleplay.analysis.balance.watching import pace_of, watch
from ruleplay.analysis.bots import arena
from ruleplay.model.measures import GUESSED_PACE, Pace
from ruleplay.runtime.measuring import Measurer
from tests.helpers import game_from, play_out

RULES = """\
game "Purses"
players 2
die red, blue: 1 to 6
each player has coins: 0 to 99
turn:
  roll red, blue
  keep: active chooses kept from red, blue
  forced: active chooses only from 1 to 1
  active.coins += kept.face * only
  if active.coins > 20: active wins
"""
MEASURES = """\
define doubled(someone: Player) = 2 * someone.coins
measure wealth = doubled(player)
measure pot = sum(player.coins for each player in players) + turn_number
measure is_rich = player.coins > 20
pace: 10 seconds a decision, 5 seconds a roll, 1 minute a game
"""


def watched(game, games, slots=0):
    return watch(game, [[arena.Player(kind=arena.RANDOM)] * 2], 0, range(games), 100, None, slots)


def test_measures_and_minutes_are_those_of_the_single_games():
    game = game_from(RULES + MEASURES)
    measurer = Measurer(game)
    games = watched(game, 5, measurer.slots)
    for index, state in enumerate(games.states.T.tolist()):
        play = play_out(game, index=index)
        one, other = (play.view(0).values[f"{name}.coins"] for name in game.players)
        expected = [2 * one, 2 * other, one + other + play.turns, one > 20, other > 20]
        assert measurer.values(state, play.turns) == expected
        assert games.minutes(pace_of(game)[0])[index] == pytest.approx(1 + play.turns / 4)


def test_the_game_has_nothing_of_them():
    plain, measured = (game_from(RULES + more).compiled for more in ("", MEASURES))
    assert repr(measured.program) == repr(plain.program)
    assert {sort for sort, _ in measured.tree.declarations}.isdisjoint({"measure", "pace"})


def test_the_pace_is_the_callers_or_the_files_or_a_guess():
    assert pace_of(game_from(RULES)) == (GUESSED_PACE, True)
    assert pace_of(game_from(RULES + MEASURES)) == (Pace(10, 5, 0, 60), False)
    assert pace_of(game_from(RULES + MEASURES), Pace(turn=3)) == (Pace(turn=3), False)


def test_a_house_rule_changes_them():
    house = 'extends "a.rules"\nremove measure pot\nreplace pace: 2 minutes a turn\n'
    tree = ruleplay.load("b.rules", texts={"a.rules": RULES + MEASURES, "b.rules": house})
    assert [one.name for one in tree.compiled.tree.measures] == ["wealth", "is_rich"]
    assert tree.compiled.tree.pace == Pace(turn=120)


def test_their_words_are_still_names():
    rules = RULES.replace("coins", "pace").replace("kept", "measure")
    assert play_out(game_from(rules)).result.ending == "win"
