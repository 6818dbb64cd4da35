"""Tiles from a spreadsheet, and what stops a game that lays them wrongly."""

import pytest

import ruleplay
from tests.helpers import game_from, play_out, run_cli

GAME = """
game "Ponds"
players 1
kind Terrain: grass, water
kind Tile with north, east, south, west, copies:
  bay: water, grass, grass, grass, 2
board land:
  tiles Tile
the table has box: pile of Tile = Tile
turn:
  {}
  active wins
"""
LAY = "put bay from box on {} facing north\n  "


@pytest.mark.parametrize(
    ("lines", "key", "place"),
    [
        (LAY.format("n1"), "not-free.first", "n1"),
        (LAY.format("middle") * 2, "not-free.taken", "middle"),
        (LAY.format("middle") + LAY.format("n1e1"), "not-free.alone", "n1e1"),
        ("w1.tile = bay\n  " + LAY.format("w2"), "not-free.no-room", "w2"),
        ("if region_at(s1, east).closed: end turn", "none.tile", "s1"),
    ],
)
def test_a_wrong_place_stops_the_game(lines, key, place):
    with pytest.raises(ruleplay.RuleplayError) as stopped:
        play_out(game_from(GAME.format(lines)))
    (found,) = stopped.value.diagnostics
    assert found.key == key
    assert place in found.message


def test_tiles_come_from_a_spreadsheet(tmp_path):
    (tmp_path / "tiles.csv").write_text(
        "Name;North;East;South;West;Apart;Copies\n"
        "Small Bay;Water;Grass;Grass;Grass;;2\n"
        "Dam;Water;Grass;Water;Grass;Water;1\n"
    )
    table = GAME[GAME.index("kind Tile") : GAME.index("board")]
    (rules := tmp_path / "ponds.rules").write_text(
        GAME.replace(table, 'kind Tile from "tiles.csv"\n').format(
            "put dam from box on middle facing east\n  put small_bay from box on e1 facing west"
        )
        + 'example "A pond":\n'
        + "  expect region_at(e1, west).closed and not region_at(middle, west).closed\n"
    )
    assert "1 passed, 0 failed" in run_cli("test", rules).stdout
