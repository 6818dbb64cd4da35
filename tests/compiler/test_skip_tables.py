"""What is looked up in a table is what a loop, step by step, would find."""

import pytest

from ruleplay.compiler.lower import geometry
from tests.helpers import game_from, play_out

BOARD = """
game "Leaps"
players 2
kind Colour: red, green, blue, black
kind Way: short, long
die die: 1 to 6
die paint: Colour
each field has colour: optional Colour
each player has pawn: Field = 0
each player has seen: optional Field
the table has card: Colour = red
board road:
  track 0 to 20
  track A1 to A2, 12
  link 3 to A1 by short
  1 to 6 in order: red, green, blue, blue, red, green
  10 to 13 in order: green, green, red, blue
  A1: green
  {more}
define free(field: Field) = not any(player in players where player.pawn is field)
turn:
  phase only:
    roll die, paint
    choose: active chooses way from short, long
    if die is 6: card = paint
    {move}
    if die is 1: active.pawn = 2
"""
MOVES = [
    "move active.pawn by way for die steps",
    "move active.pawn by way for die - 3 steps",
    "move active.pawn for die - 4 steps, then until free(here)",
    "move active.pawn by way for die steps, then until here.colour is paint",
    "active.seen = ahead(active.pawn, 5 * die - 8, way)",
    "move active.pawn by way until here.colour is paint",
    "move active.pawn by way until here.colour is card and free(here)",
    "move active.pawn until here.colour is paint or here.colour is card, then until free(here)",
    "move active.pawn until here.colour is black",
    "for each c in Colour where c is paint: move active.pawn until here.colour is c",
]
ROUND = "link 20 to 1"


def traces(game):
    return [play_out(game, 1, index, max_turns=20).trace() for index in range(10)]


@pytest.mark.parametrize(
    ("move", "more"), [(move, "") for move in MOVES] + [(move, ROUND) for move in MOVES[:3]]
)
def test_tables_give_the_same_traces(move, more, monkeypatch):
    text = BOARD.format(move=move, more=more)
    leaping = game_from(text)
    monkeypatch.setattr(geometry, "_MOST_LEAPS", 0)
    walking = game_from(text)
    assert leaping.compiled.program.blocks != walking.compiled.program.blocks
    assert traces(leaping) == traces(walking)


@pytest.mark.parametrize("highest", [7, 8, 23, 24, 70])
def test_sums_of_sets_on_both_sides_of_the_tables_limit(highest):
    game = game_from(f"""
        game "Sums"
        players 1
        the table has stock: set of 0 to {highest} = 0 to {highest}
        the table has drawn: set of 0 to {highest}
        score = sum(drawn)
        turn:
          phase only:
            repeat 5 times: deal from stock to drawn
            active wins
    """)
    for index in range(20):
        play = play_out(game, index=index)
        assert play.result.scores == (sum(play.values()["drawn"]),)


def test_many_first_values_are_set_from_a_table():
    game = game_from("""
        game "Many"
        players 1
        board road:
          track 1 to 200
        each field has worth: 0 to 999 = 3 * field.number
        score = sum(field.worth for each field in fields)
        turn:
          phase only:
            field(7).worth = 0
            active wins
    """)
    assert play_out(game).result.scores == (3 * (200 * 201 // 2 - 7),)
