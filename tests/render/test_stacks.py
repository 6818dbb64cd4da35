"""Stacks of pieces in the terminal, in pictures and in the menu of `play`."""

import re
from xml.etree import ElementTree

import pytest

import ruleplay
from ruleplay.cli.hotseat.menu import Menu
from ruleplay.model.looks import COLOURS
from ruleplay.render.board import board_svg
from ruleplay.render.terminal.position import position_lines
from ruleplay.render.terminal.text import plain
from tests.helpers import after, game_from

POINTS = 'draw 1 to 3 at (0, 0), (2, 0)\nlook Field: shape = "point"'


def camels(first, more="", pile="pile of Camel"):
    return game_from(
        'game "X"\nplayers 2\nkind Camel: red, blue, green\n'
        f"board b:\n  track 1 to 3\n  2: camels = {first}\n  {more}\n"
        f"each field has camels: {pile}\n"
        "turn:\n  go: active chooses far from yes, no\n  active wins\n"
    )


def text_of(play):
    return plain(position_lines(play, None, 79))


def colours_on_field_2(game):
    """In the order in which they are painted."""
    groups = ElementTree.fromstring(board_svg(game)).iter("{http://www.w3.org/2000/svg}g")
    field = next(group for group in groups if group.get("data-field") == "2")
    names = {COLOURS[name]: name for name in ("red", "blue", "green")}
    return [names[part.get("fill")] for part in field.iter() if part.get("fill") in names]


@pytest.mark.parametrize("more", ["", POINTS])
@pytest.mark.parametrize("times", [1, 4])
def test_a_picture_paints_a_stack_from_the_bottom_up(more, times):
    listed = ", ".join(["red", "green", "blue"] * times)
    assert colours_on_field_2(camels(f"[{listed}]", more)) == ["blue", "green", "red"] * times


def test_a_very_tall_stack_is_painted_in_layers_with_its_height():
    game = camels("copies(40, Camel)")
    assert colours_on_field_2(game) == ["green", "blue", "red"]
    assert ">120<" in board_svg(game)


def test_the_terminal_writes_a_stack_from_the_top_down():
    assert "RGB" in text_of(camels("[red, green, blue]").start())


@pytest.mark.parametrize(("more", "short"), [("", "R+11"), (POINTS, "(12)")])
def test_an_order_that_does_not_fit_is_listed_under_the_board(more, short):
    text = text_of(camels("copies(4, Camel)", more).start())
    assert short in text
    assert "On 2, from the top: R×4 B×4 G×4" in text  # noqa: RUF001


def test_a_hidden_pile_is_no_stack():
    game = camels("[red, green, blue]", pile="pile of Camel, face down")
    assert colours_on_field_2(game) == []


def test_backgammon_at_the_terminal_after_a_hit():
    inputs = (2, 1, (6, 4), (6, 5), 3, 1, (1, 4))
    lines = text_of(after(ruleplay.load("backgammon"), *inputs)).split("\n")
    assert lines[:2] == [
        " 13  14  15  16  17  18 bar  19  20  21  22  23  24 off",
        "(W)  ·   ·   ·  (B)  ·  (W) (B)  ·   ·   ·   ·  (W) │ │",
    ]
    assert lines[11:13] == [
        "(B)  ·   ·   ·  (W)  ·  │ │ (W) (W) (B)  ·   ·  (B) │ │",
        " 12  11  10  9   8   7  bar  6   5   4   3   2   1  off",
    ]


def test_a_move_is_typed_as_players_write_it_and_previewed_with_its_hit():
    play = after(ruleplay.load("backgammon"), 2, 1, (6, 4), (6, 5), 3, 1)
    menu = Menu(play)
    assert {play.site.text(menu.meant(text)) for text in ("1/4", "1 4", "1, 4")} == {"1, 4"}
    assert re.search(r"1, 4 +A white man is hit, and goes to the bar", plain(menu.lines(79)))
