"""What is `for the rules only` leaves pictures and sentences as they are without it."""

import pytest

import ruleplay
from ruleplay.render.board import board_svg
from ruleplay.render.terminal.position import position_lines
from tests.helpers import game_from, play_out

PLAIN = """game "Walk"
players 2
kind Colour: red, blue
board path:
  track 1 to 5
each player has pawn: Field = 1
turn:
  phase walking:
    let origin = active.pawn
    move active.pawn for 1 step
    if active.pawn is 5: active wins
"""
UNSEEN = {
    "number": "each field has visits: Number = 7{}\nafter phase walking: origin.visits += 1",
    "colour": "each field has tint: Colour = blue{}",
    "two-owners": "each field has tally for each player: Number = 6{}",
    "stack": """each field has tower: pile of Player{}
change board path:
  1: tower = players
after phase walking: put active from origin.tower on active.pawn.tower""",
}


def shown(text):
    game = game_from(text)
    play = play_out(game)
    sentences = [one.text for one in ruleplay.narrate(play)]
    return board_svg(game), position_lines(play, None, 80), sentences


@pytest.mark.parametrize("lines", UNSEEN.values(), ids=UNSEEN)
def test_an_attribute_of_fields(lines):
    assert shown(PLAIN + lines.format(", for the rules only")) == shown(PLAIN)
    assert shown(PLAIN + lines.format("")) != shown(PLAIN)
