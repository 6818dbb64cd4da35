"""Games and plays can be pickled, and go on as if they had not been."""

import copy
import os
import pickle
import subprocess
import sys

import pytest

import ruleplay
from ruleplay.diagnostics import limits
from ruleplay.sources.loader import shipped_games
from tests.helpers import game_from

ENDLESS = """\
game "Endless"
players 2
die six: 1 to 6
the table has last: 0 to 6
turn:
  roll six
  last = {value}
"""
GOING_ON = """\
import pickle, sys
plays = pickle.load(sys.stdin.buffer)
for play in plays:
    while play.next:
        play.step()
pickle.dump([(play.trace(), play.view(0)) for play in plays], sys.stdout.buffer)
"""


def sent(thing):
    return pickle.loads(pickle.dumps(thing))


def stepped(play, steps=10**6):
    for _ in range(steps):
        if not play.next:
            break
        play.step()
    return play


def test_every_shipped_game_goes_on_in_another_process():
    plays = [stepped(ruleplay.load(name).start(3, max_turns=30), 7) for name in shipped_games()]
    done = subprocess.run(
        [sys.executable, "-c", GOING_ON],
        input=pickle.dumps(plays),
        stdout=subprocess.PIPE,
        env=os.environ | {"PYTHONHASHSEED": "12345"},
        check=True,
    )
    assert pickle.loads(done.stdout) == [(one.trace(), one.view(0)) for one in map(stepped, plays)]


def test_a_game_keeps_what_was_chosen_and_needs_its_file_no_more(tmp_path):
    path = tmp_path / "house.rules"
    path.write_text('extends pig\ngame "Ours"\n')
    pickled = pickle.dumps(ruleplay.load(path, players=["Zoë", "Ben"], options={"target": 20}))
    path.unlink()
    game = pickle.loads(pickled)
    assert (game.title, game.players, game.options["target"]) == ("Ours", ("Zoë", "Ben"), 20)


def test_a_play_of_thousands_of_moves():
    play = stepped(game_from(ENDLESS.format(value="six")).start(max_turns=3000))
    play.view(0)
    other = sent(play)
    assert (other.turns, other.view(0)) == (3000, play.view(0))
    assert other.after_turn(2).trace() == play.after_turn(2).trace()


def test_rules_that_are_nested_to_the_limit():
    depth = limits.NESTING - 5
    game = game_from(ENDLESS.format(value="max(1, " * depth + "six" + ")" * depth))
    assert stepped(sent(game).start(), 3).values() == stepped(game.start(), 3).values()


def test_a_play_from_a_trace_with_given():
    text = "game pig\nplayers Ada, Ben\ngiven Ada.banked = 50\nAda act: roll\nroll die: 6\n"
    play = ruleplay.replay(text).play
    other = sent(play)
    assert (other.trace(), other.view(1)) == (play.trace(), play.view(1))
    other.apply("hold")
    assert other.values()["Ada.banked"] == 56


@pytest.mark.parametrize("together", [sent, copy.deepcopy, lambda two: map(copy.copy, two)])
def test_plays_of_one_game_still_share_it(together):
    game = ruleplay.load("pig")
    one, other = together([game.start(), stepped(game.start(), 3)])
    assert one.game is other.game
    assert one.key != other.key
