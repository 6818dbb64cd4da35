"""The board and the small parts of a kit."""

import re
from pathlib import Path
from types import SimpleNamespace

import pytest

from ruleplay.render.palette import Palette
from ruleplay.render.paper.boards import Board
from ruleplay.render.paper.tokens import Tokens
from ruleplay.render.paper.trials import Trials
from ruleplay.render.paper.typesetter import PAPERS, typesetter
from ruleplay.sources.loader import shipped_games
from tests.helpers import game_from, run_cli
from tests.render.paper.pdfs import boxes, outlines, printed, text_of

BOARD = 2
RACE = """\
game "Race"
players 2
kind Wind: calm, gust, storm
die wind: Wind
die luck: 0, 0, 1, 2, 5
die long: 1 to 8
board way:
  track 1 to {fields}
each player has boat: Field = 1
each player has fish: Number = 3
turn:
  "Sail on."
  roll wind
  roll luck
  roll long
  if wind is gust: active.fish += luck
  move active.boat for long steps
  if active.boat is {fields}: active wins
"""


def test_a_kit_lists_its_parts_and_has_faces_for_odd_dice():
    Path("race.rules").write_text(RACE.format(fields=5))
    pages, _ = printed("race.rules")
    for line in ("Wind: 6 faces", "Luck: 5 lots", "Boat: 2 pieces", "1 die with 8 sides"):
        assert line in text_of(pages[0])
    assert "Sail on." in text_of(pages[1])
    assert len(boxes(pages[-2], 14, 14)) == 6
    assert text_of(pages[-2]).count("gust") == 2
    assert "3 3Fish" in text_of(pages[-1])
    printed("race.rules", file="again.pdf")
    assert Path("kit.pdf").read_bytes() == Path("again.pdf").read_bytes()


@pytest.mark.parametrize("paper", PAPERS)
@pytest.mark.parametrize("fields", [5, 150])
def test_the_pages_of_a_board_overlap_and_cover_it(fields, paper):
    game = game_from(RACE.format(fields=fields))
    board = Board(game.compiled, Palette(game.compiled), Trials(game), [], PAPERS[paper])
    with typesetter(paper) as setter:
        spread = board.spread(setter)
    assert 20 <= board.field <= 30
    for side in ("real", "imag"):
        spans = {(getattr(one.at, side), getattr(one.at + one.size, side)) for one in spread.parts}
        starts, ends = zip(*sorted(spans), strict=True)
        assert starts == pytest.approx([0, *(end - 10 for end in ends[:-1])])
        assert ends[-1] == pytest.approx(getattr(board.size, side))


def test_the_board_has_large_fields_and_no_pieces():
    board = printed("reversi")[0][BOARD]
    squares = [round(wide) for _, _, wide, high in outlines(board) if abs(wide - high) < 0.01]
    field = max(squares, key=squares.count)
    assert field >= 20
    assert all(side >= field for side in squares)  # A disc would be smaller.


def test_the_size_of_a_hand_needs_no_counters_and_no_row():
    pages, _ = printed("mau-mau", "--players", 2)
    assert "counters" not in text_of(pages[0])
    assert "Games won" in text_of(pages[-1]) and "Cards" not in text_of(pages[-1])


def test_each_sort_of_counters_has_its_own_colour():
    game = game_from("""
        game "Trade"
        players 2
        die d6: 1 to 6
        each player has coins: 0 to 6 = 3
        each player has fame: 0 to 6 = 3
        turn:
          roll d6
          active.coins, active.fame = d6, 7 - d6
          if d6 is 6 and after(active).coins is 1: active wins
    """)
    colours = []
    setter = SimpleNamespace(figure=lambda shapes, _: re.findall("#[0-9a-f]{6}", repr(shapes))[0])
    for batch in Tokens(game.compiled, Trials(game), None, [], setter).batches:
        colours += {token.figure for token in batch.tokens}
    assert len(colours) == len(set(colours)) == 2


def test_the_aid_says_what_the_letters_on_tiles_mean():
    assert "G grass F forest W water" in text_of(printed("meadows")[0][1])


def test_a_board_too_large_for_paper_is_refused():
    Path("race.rules").write_text(RACE.format(fields=2500))
    result = run_cli("print", "race.rules", "-o", "kit.pdf")
    assert "The number of pages for this board is over the limit of 48" in result.stderr


@pytest.mark.parametrize(
    ("game", "line"),
    [
        ("four-in-a-row", "Discs: 42 markers"),
        ("kuhn-poker", "3 cards"),
        *(
            pytest.param(*pair, marks=pytest.mark.slow)
            for pair in (
                ("backgammon", "Men: 30 markers"),
                ("kalah", "Seeds: 48 counters"),
                ("draughts", "Men: 24 markers"),
                ("ludo", "Pawn: 16 pieces"),
                ("battleship", "Berth: 10 pieces"),
                ("mau-mau", "32 cards"),
                ("hearts", "52 cards"),
                ("meadows", "37 tiles"),
            )
        ),
    ],
)
def test_a_kit_has_as_many_parts_as_the_real_game(game, line):
    assert line in text_of(printed(game)[0][0])


@pytest.mark.slow
@pytest.mark.parametrize("game", shipped_games())
def test_every_shipped_game_prints_without_a_warning(game):
    assert printed(game)[1] == "Wrote kit.pdf.\n"
