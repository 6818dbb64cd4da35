"""Pieces on several fields, boards that are drawn for each player, and values with two owners."""

import re

import pytest

import ruleplay
from ruleplay.render.palette import Palette
from ruleplay.render.panels import Panels
from ruleplay.render.picture.drawing import Drawing
from ruleplay.render.terminal.position import position_lines
from ruleplay.render.terminal.text import plain
from ruleplay.runtime.history import moments
from ruleplay.runtime.view import Standing
from tests.helpers import ROOT, after, game_from, run_cli

SEMANTICS = ROOT / "tests/compiler/semantics"
ADA = ["a1_to_e1", "b3_to_b6", "j8_to_j10", "d5_to_f5", "g3_to_h3"]
BEN = ["a1_to_a5", "c1_to_c4", "e1_to_e3", "g1_to_g3", "i1_to_i2"]
OTHER_BEN = ["a1_to_e1", "a7_to_d7", "a8_to_c8", "a9_to_c9", "a10_to_b10"]


@pytest.fixture(scope="module")
def battleship():
    return ruleplay.load("battleship", players=["Ada", "Ben"])


def screen(play, seat=None):
    return plain(position_lines(play, seat, 80)).splitlines()


def faces(play, seat, *names):
    game = play.game.compiled
    standing, drawing = Standing(game, seat), Drawing(game, Palette(game))
    for moment in moments(play.last):
        standing.advance(moment)
    return [drawing.face(name, standing) for name in names or game.fields.members]


def test_a_bent_piece_is_one_line_in_the_terminal():
    game = ruleplay.load(SEMANTICS / "shapes.rules", players=["Ada", "Ben"])
    play = after(game, ("hook", "a1_b1_a2_a3"), ("bar", "c2_to_e2"), ("block", "d3_e3_d4_e4"))
    assert [line[:17].rstrip() for line in screen(play)[:4]] == [
        "4  ·  ·  ·  ┏━━┓",
        "3  ╻  ·  ·  A━━┛",
        "2  ┃  ·  B━━━━━╸",
        "1  A━━╸  ·  ·  ·",
    ]


def test_a_player_sees_their_own_fleet_and_their_shots(battleship):
    play = after(battleship, *ADA, *BEN, "a1", "b1", "j1", "j1")
    assert screen(play, 0)[10] == (
        " 1  ╺━━X━━━━━━━━╸  ·  ·  ·  ·  o     1  X  ·  ·  ·  ·  ·  ·  ·  ·  o"
    )
    assert screen(play, 1)[10] == (
        " 1  ·  X  ·  ·  ·  ·  ·  ·  ·  o     1 ┃X┃ ·  ╹  ·  ╹  ·  ╹  ·  ╹  o"
    )


def test_no_picture_depends_on_a_fleet_that_is_not_seen(battleship):
    one, other = (after(battleship, *ADA, *fleet, "a1", "b1") for fleet in (BEN, OTHER_BEN))
    assert screen(one, 0) == screen(other, 0) and screen(one, 1) != screen(other, 1)
    assert faces(one, 0) == faces(other, 0) and faces(one, 1) != faces(other, 1)


def test_a_field_draws_its_part_of_a_piece_on_its_players_copy(battleship):
    play = after(battleship, *ADA, *BEN)
    arms = [
        [
            {
                part.attributes["d"]
                for part in copy.children
                if part.attributes.get("class") == "hull"
            }
            for copy in face
        ]
        for face in faces(play, None, "e1", "d1")
    ]
    left, right, up = (
        {f"M0,0 {end.format(far)}" for far in (37.4, 38.9)} for end in ("-{},0", "{},0", "0,-{}")
    )
    assert arms == [[left, up], [left | right, set()]]


def test_a_person_types_the_ends_and_is_told_the_rule(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    typed = "E1-a1\nc1 c4\nb6, b5, b4, b3\n"
    shown = run_cli("play", "battleship", "--bots", "human,random", input=typed).output
    assert re.findall(r"Player1 hides the \w+ on (.+)\.", shown) == ["a1 to e1", "b3 to b6"]
    assert "120 ways fit" in shown and "Ships cannot lie on top of each other." in shown


def test_values_with_two_owners_are_listed_or_lie_on_their_field():
    game = ruleplay.load(SEMANTICS / "two-owners.rules", players=["Ada", "Ben"])
    play = after(game, (3, "ore"), (2, "wool"))
    own, other = (" ".join(" ".join(screen(play, seat)).split()) for seat in (0, 1))
    assert "marker 2: 2, 3: 4, 4: 4" in own
    assert "debt Ada: 0, Ben: 3" in own and "debt Ada: 0, Ben: 3" not in other
    (plain_field,), (with_troops,) = faces(play, 0, 4, 3)
    assert "'A:2'" in repr(with_troops) and "'A:2'" not in repr(plain_field)


def test_a_marker_stands_on_the_track_of_its_lane():
    game = ruleplay.load(SEMANTICS / "two-owners.rules").compiled
    marker = next(one for one in game.attributes if one.name == "marker")
    track, number = Panels(game, Palette(game)).value((marker, 2), Standing(game, 0))
    *steps, token = (shape.attributes["cx"] for shape in track.shapes)
    assert (len(steps), steps.index(token), number.paint.name) == (14, 4, "4")


def test_the_new_words_stay_free_as_names():
    game = game_from("""
        game "Names"
        players 1
        kind Placement: shape, mirrored
        the table has row: Placement = shape
        define placements(n: Number) = n + 1
        turn:
          row = mirrored
          if placements(1) is 2 and row is not shape: active wins
    """)
    assert game.start(0).result.winners == (0,)


def test_shapes_need_a_grid_and_not_too_many_placements():
    text = (
        'game "A"\nplayers 1\nkind T: t\nshape t: 2 in a row\nboard b:\n  {}\nturn: active wins\n'
    )
    for line, code in (("track 1 to 9", "no-board"), ("grid 50 by 50", "limit")):
        with pytest.raises(ruleplay.RuleplayError) as refusal:
            game_from(text.format(line))
        assert [found.code for found in refusal.value.diagnostics] == [code]
