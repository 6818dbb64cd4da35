"""Hexagons and named sides, in pictures and at the terminal."""

import math

import pytest

from ruleplay import load
from tests.helpers import after
from tests.render.samples import board_game
from tests.render.test_board import fields_of, middles, parsed, texts, with_class
from tests.render.test_terminal import picture

SIDES = {
    "grid 4 by 3": ("top, right, bottom, left", [8, 6, 8, 6]),
    "hexagons 4 by 3": ("top, right, bottom, left", [15, 11, 15, 11]),
    "hexagons 3": ("n, ne, se, s, sw, nw", [10] * 6),
    "triangles 3": ("right, bottom, left", [6] * 3),
}


@pytest.mark.parametrize("line", ["hexagons 4 by 3", "hexagons 3"])
def test_hexagons_touch_their_neighbours_and_need_no_roads(line):
    game = board_game(line)
    places, board = middles(game), game.compiled.board
    for name, field in board.fields.items():
        near = {other for other in places if 0 < math.dist(places[name], places[other]) < 73}
        assert near == set(board.neighbours(field))
    assert not with_class(parsed(game), "jump") + with_class(parsed(game), "wall")
    assert all(with_class(field, "tile") for field in fields_of(game).values())


def test_a_wall_between_hexagons():
    game = board_game("hexagons 3 by 3\nremove link b1 to b2, b2 to b1")
    assert len(with_class(parsed(game), "wall")) == 1


@pytest.mark.parametrize("line", SIDES)
def test_each_half_of_an_outer_edge_belongs_to_one_side(line):
    names, halves = SIDES[line]
    root = parsed(board_game(f"{line}\nsides {names}"))
    bands = [one for one in root.iter() if len(one) and one[0].get("class") == "side"]
    assert list(map(len, bands)) == halves
    assert set(names.split(", ")) <= set(texts(root))


def test_a_rhombus_at_the_terminal():
    play = after(load("hex", options={"size": 3}, players=["Ann", "Ben"]), "a1", "c2")
    assert picture(play, width=40).split("\n")[:7] == [
        "       ━━━━━━━━━━━",
        "    3 / ·   ·   · /",
        "  2 / ·   ·  (B)/",
        "1 /(A)  ·   · /",
        " ━a━━━b━━━c━━",
        "",
        "━ top: a3 to c3   ━ right: c1 to c3",
    ]


def test_the_largest_rhombus_narrows_to_fit():
    play = after(load("hex", options={"size": 19}, players=["Ann", "Ben"]), "b1")
    assert f"1 / · A{' ·' * 17} /" in picture(play).split("\n")
