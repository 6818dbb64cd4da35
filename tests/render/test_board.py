"""`ruleplay board`: the layout, and what the picture shows."""

import math
import random
from itertools import combinations, pairwise
from xml.etree import ElementTree

import pytest

from ruleplay import load
from ruleplay.render.board import board_svg
from ruleplay.sources.loader import shipped_games
from tests.helpers import game_from, run_cli
from tests.render.samples import BOARDS, HOSTILE, board_game, board_rules, hostile_rules


def parsed(game):
    return ElementTree.fromstring(board_svg(game))


def with_class(root, style):
    return [one for one in root.iter() if one.get("class") == style]


def fields_of(game):
    return {one.get("data-field"): one for one in with_class(parsed(game), "field")}


def middle(group):
    return tuple(map(float, group.get("transform").split("(")[1].split(")")[0].split(",")))


def middles(game):
    return {name: middle(field[0]) for name, field in fields_of(game).items()}


def texts(element):
    return [one.text for one in element.iter() if one.tag.endswith("text")]


def closest(places):
    return min((math.dist(a, b) for a, b in combinations(places.values(), 2)), default=math.inf)


@pytest.mark.parametrize("name", BOARDS)
def test_every_field_is_drawn_and_none_covers_another(name):
    game = board_game(BOARDS[name])
    places = middles(game)
    assert list(places) == list(map(str, game.compiled.board.fields))
    assert closest(places) >= 56  # the width of a round field


@pytest.mark.parametrize("seed", range(25))
def test_any_tangle_of_links_can_be_drawn(seed):
    chance = random.Random(seed)
    count = chance.randint(2, 14)
    lines = [f"fields 1 to {count}"] if seed % 2 else [f"track 1 to {count}"]
    for side in "ab"[: chance.randint(0, 2)]:
        lines.append(f"{chance.choice(['track', 'ring'])} {side}1 to {side}{chance.randint(1, 5)}")
        lines.append(f"link {chance.randint(1, count)} to {side}1")
    for _ in range(chance.randint(0, count)):
        lines.append(f"link {chance.randint(1, count)} to {chance.randint(1, count)}")
    lines += ["draw 1 at (0, 0)"] * (seed % 5 == 0)
    game = board_game("\n".join(lines))
    assert closest(middles(game)) >= 56
    assert "nan" not in board_svg(game)


@pytest.mark.parametrize("length", [30, 100, 600])
def test_a_long_track_winds_to_fit_a_page(length):
    places = list(middles(board_game(f"track 1 to {length}")).values())
    across, down = (max(axis) - min(axis) for axis in zip(*places, strict=True))
    assert 1 < across / down < 2.6
    assert max(math.dist(a, b) for a, b in pairwise(places)) < 90


def test_side_roads_run_from_their_junction_to_where_they_join():
    places = middles(load("safiras"))
    for road in (["4", "A1", "A2", "A3", "13"], ["19", "B1", "B2", "B3", "28"]):
        assert max(math.dist(places[a], places[b]) for a, b in pairwise(road)) < 110
    assert closest(places) >= 64


def test_draw_lines_are_obeyed():
    places = middles(board_game("track 1 to 6\ndraw 1 to 6 in rows of 3"))
    assert [places[name] for name in "1346"] == [(0, 72), (144, 72), (144, 0), (0, 0)]
    places = middles(board_game("track 1 to 4\ndraw 1 to 4 at (0, 0), (2, 0), (2, 1)"))
    assert list(places.values()) == [(0, 0), (72, 0), (144, 0), (144, 72)]


def test_colours_carry_letters_and_events_their_signs():
    fields = fields_of(load("safiras"))
    assert texts(fields["1"]) == ["1", "R"]
    assert texts(fields["A1"]) == ["R", "O", "V", "A1"]
    assert texts(fields["17"]) == ["17", "B", "» 3"]
    assert texts(fields_of(load("goose"))["19"]) == ["19", "inn"]


def test_colours_that_begin_alike_get_different_letters():
    game = game_from(
        board_rules(
            "track 1 to 3\n1 to 3 in order: blue, black, brown", "each field has c: Colour"
        ).replace("red, blue", "blue, black, brown")
    )
    assert len({texts(field)[1] for field in fields_of(game).values()}) == 3


def test_labelled_links_and_events_are_in_the_picture_and_its_key():
    said = " ".join(texts(parsed(load("safiras"))))
    assert said.count("colour die") >= 3
    assert "Whoever lands here moves on at once by the number shown" in said


def test_an_event_with_a_field_joins_the_two():
    root = parsed(load("snakes-and-ladders"))
    places = middles(load("snakes-and-ladders"))
    bands = [one for one in root.iter() if any(part.get("class") == "band" for part in one)]
    heads = {min(places, key=lambda name: math.dist(places[name], middle(b))) for b in bands[:-1]}
    assert heads == {"16", "47", "49", "56", "62", "64", "87", "93", "95", "98"}


def test_pieces_begin_in_the_place_for_their_colour():
    pieces = {one.get("data-piece"): one for one in with_class(parsed(load("ludo")), "piece")}
    assert pieces["Player2.pawns[1].place"].get("data-field") == "20"
    assert math.dist(middle(pieces["Player1.pawns[2].place"]), (72, 72)) < 80
    assert math.dist(middle(pieces["Player2.pawns[2].place"]), (9 * 72, 9 * 72)) < 80


def test_a_removed_link_of_a_grid_is_a_wall():
    assert len(with_class(parsed(board_game(BOARDS["grid with walls"])), "wall")) == 2
    assert with_class(parsed(load("colour-capers")), "wall") == []


def test_a_number_on_a_field_is_shown_with_as_many_counters():
    more = "each field has seeds: 0 to 9 = 4\nsetup more: field 2.seeds = 7"
    fields = fields_of(board_game("ring 1 to 3", more))
    assert [len(with_class(fields[name], "counter")) for name in "12"] == [4, 7]
    assert texts(fields["2"]) == ["2", "7"]


def test_a_secret_on_a_field_is_not_drawn():
    game = board_game("track 1 to 2\n1: red\n2: blue", "each field has secret prize: Colour")
    assert [texts(field) for field in fields_of(game).values()] == [["1", "?"], ["2", "?"]]


def test_hostile_text_stays_text():
    root = parsed(game_from(hostile_rules(), players=[HOSTILE, "Ben"]))
    assert HOSTILE in texts(root)
    assert not [one for one in root.iter() if one.tag.endswith(("img", "script"))]


def test_control_characters_leave_the_file_well_formed():
    game = game_from(board_rules("track 1 to 2").replace("Sample", r"a\u0000b\uffff"))
    assert texts(parsed(game))[0] == r"a\u0000b\uffff"


@pytest.mark.parametrize("name", shipped_games())
def test_the_command_draws_each_shipped_board_or_says_that_there_is_none(name, tmp_path):
    result = run_cli("board", name, "-o", tmp_path / "board.svg")
    board = load(name).compiled.board
    if board and board.tiles:
        assert with_class(ElementTree.parse(tmp_path / "board.svg"), "laid")
    elif board:
        assert len(with_class(ElementTree.parse(tmp_path / "board.svg"), "field")) == len(
            board.fields
        )
    else:
        assert (result.exit_code, list(tmp_path.iterdir())) == (2, [])
        assert "has no board to draw" in result.stderr


@pytest.mark.parametrize("name", ["game.rules", "game", "game.png"])
def test_a_slip_in_the_name_of_the_output_loses_nothing(name, tmp_path):
    rules = tmp_path / name.removesuffix(".png")
    rules.write_text(board_rules("track 1 to 2"))
    result = run_cli("board", rules, "-o", tmp_path / name)
    assert result.exit_code == 2
    assert "game.svg" in result.stderr
    assert [file.read_text() for file in tmp_path.iterdir()] == [board_rules("track 1 to 2")]


def test_a_name_above_a_ladder_is_the_one_that_the_field_shows():
    more = """\
event ladder(top: Field):
  "Up it goes."
look Field: shape = "square"
look ladder: shape = "rungs"
look gap: symbol = ""
call start: "home"
"""
    lines = "track start, gap, goal\nstart: ladder(goal)\ndraw start, gap, goal in rows of 3"
    names = [one.text for one in with_class(parsed(board_game(lines, more)), "outlined")]
    assert names == ["home", "goal"]
