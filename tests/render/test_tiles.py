"""A board of tiles in the terminal, in pictures and in the book."""

import re
from xml.etree import ElementTree

import ruleplay
from ruleplay.render.board import board_svg
from ruleplay.render.terminal.position import position_lines
from ruleplay.render.terminal.text import plain, width_of
from tests.helpers import game_from, run_cli
from tests.render.films import film_in, scenes_of

GAME = """
game "Ponds"
players 2
kind Terrain: grass, water
kind Tile with north, east, south, west, apart, copies:
  bay:      water, grass, grass, grass, none, 2
  causeway: water, grass, water, grass, water, 20
board land:
  tiles Tile{size}
the table has stock: pile of Tile = Tile, face down
each player has hand: pile of Tile, seen by owner
each player has boat: optional Field
setup first:
  put bay from stock on middle facing east
  for each player in players: put causeway from stock on player.hand
turn:
  lay: active chooses place from free_places, way from turnings(causeway)
  put causeway from stock on place facing way
  active.boat = place
"""


def played(*moves, size=""):
    play = game_from(GAME.format(size=size)).start(0)
    for move in moves:
        play.apply(move)
    return play


def test_the_terminal_shows_what_has_grown_without_colours(snapshot):
    play = played(("e1", "east"), size=" on 3 by 5")
    assert plain(position_lines(play, 0, 60)) == snapshot


def test_a_wide_landscape_comes_in_parts():
    play = played(*((f"e{step}", "east") for step in range(1, 13)))
    lines = position_lines(play, 0, 50)
    assert max(map(width_of, lines)) <= 50
    assert {"w1", "n1e12", "e13"} <= set(plain(lines).split())


def test_a_tile_in_another_hand_is_not_drawn():
    dealing = "for each player in players: put causeway from stock on player.hand"
    game = game_from(GAME.format(size="").replace(dealing, "put bay from stock on active.hand"))
    own, other = (plain(position_lines(game.start(0), seat, 80)) for seat in (0, 1))
    assert "bay" in own
    assert "bay" not in other


def test_a_picture_has_the_turned_tile_and_the_free_places():
    root = ElementTree.fromstring(board_svg(played().game))
    fields = {one.get("data-field"): one for one in root.iter() if one.get("class") == "field"}
    assert set(fields) == {"middle", "n1", "e1", "s1", "w1"}
    letters = [one for one in fields["middle"].iter() if one.tag.endswith("text")]
    assert [one.text for one in letters] == ["G", "W", "G", "G"]
    assert max(letters, key=lambda one: float(one.get("x", 0))).text == "W"


def test_a_replay_begins_with_the_first_free_places(tmp_path):
    play = ruleplay.load("meadows").start(1, max_turns=6)
    while play.next:
        play.step()
    (trace := tmp_path / "game.trace").write_text(play.trace(), encoding="utf-8")
    run_cli("replay", trace, "--html", tmp_path / "game.html")
    page = (tmp_path / "game.html").read_text(encoding="utf-8")
    first, *_, last = (
        {one["name"].partition(":")[0] for one in scene["board"]["fields"].values()}
        for scene in scenes_of(film_in(page))
    )
    assert first == {"middle", "n1", "e1", "s1", "w1"}
    assert set(re.findall(r"\d lay: (\w+)", play.trace())) < last


def test_the_book_shows_each_tile_and_states_the_rim(tmp_path):
    (rules := tmp_path / "ponds.rules").write_text(GAME.format(size=" on 3 by 5"))
    run_cli("book", rules, "-o", tmp_path / "book.html")
    page = (tmp_path / "book.html").read_text(encoding="utf-8")
    assert page.count('class="picture printed"') == 2
    assert "a table of 3 by 5 places" in page
