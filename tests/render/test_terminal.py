"""The picture of a position at the terminal."""

import pytest
from wcwidth import wcswidth

import ruleplay
from ruleplay.render.terminal.position import position_lines
from ruleplay.render.terminal.text import plain
from ruleplay.runtime.audiences import ONLOOKER
from ruleplay.sources.loader import shipped_games
from tests.helpers import after, game_from
from tests.traces.games import CARDS, JOHANNA


def picture(play, seat=None, width=79):
    return plain(position_lines(play, seat, width))


def under(text, name):
    """What is drawn in the line below a field's name."""
    lines = text.split("\n")
    row = next(n for n, line in enumerate(lines) if name in line.split())
    column = f" {lines[row]} ".index(f" {name} ")
    return lines[row + 1].ljust(80)[max(0, column - 2) : column + len(name) + 2].strip()


def board(lines, rest="each player has pawn: Field = 1", turn="move active.pawn for 1 steps"):
    rules = f'game "X"\nplayers 2\ndie die: 1 to 2\nboard b:\n  {lines}\n{rest}\n'
    return game_from(f"{rules}turn:\n  roll die\n  {turn}\n", players=["Ann", "Ben"])


@pytest.mark.parametrize("name", shipped_games())
def test_every_game_is_drawn_within_any_width_with_all_its_players(name):
    play = ruleplay.load(name).start(seed=2)
    for steps in (0, 60):
        for _ in range(steps):
            if play.next:
                play.step()
        for width in (40, 79, 160):
            text = picture(play, width=width)
            assert max(map(wcswidth, text.split("\n"))) <= width
            assert all(player in text for player in play.game.players)


def test_a_grid():
    play = after(ruleplay.load("tic-tac-toe", players=["Ann", "Ben"]), "b2", "a3", "c1")
    assert picture(play).split("\n") == [
        "  ┌───┬───┬───┐",
        "3 │(O)│   │   │      (X) Ann",
        "  ├───┼───┼───┤    > (O) Ben",
        "2 │   │(X)│   │",
        "  ├───┼───┼───┤",
        "1 │   │   │(X)│",
        "  └───┴───┴───┘",
        "    a   b   c",
    ]


def test_pieces_stand_on_their_fields_of_a_track_beside_the_colours_letter():
    text = picture(ruleplay.replay(JOHANNA).play)
    assert (under(text, "2"), under(text, "3")) == ("Y(J)", "G")
    side_track = text.partition("4 to A1 by colour die; A3 to 13\n")[2].split("\n")
    assert [line.split()[0] for line in side_track[:2]] == ["A1", "ROV(M)"]


def test_triangles():
    pawns = "each player has pawn: Field = field(player.seat + 2)"
    game = board("triangles 2", pawns, "move active.pawn to 1")
    assert [line[:12].rstrip() for line in picture(game.start()).split("\n")] == [
        "     /\\",
        "    /1 \\",
        "   /____\\",
        "  /\\(A) /\\",
        " /2 \\3 /4 \\",
        "/____\\/(B)_\\",
    ]


def test_numbers_on_fields_that_have_places():
    lines = "ring 1 to 4\n  draw 1 to 4 at (0, 1), (1, 1), (1, 0), (0, 0)"
    game = board(lines, "each field has seeds: 0 to 99 = 4", "field(die).seeds += 11")
    text = picture(after(game, 2))
    assert [under(text, name) for name in ("3", "2")] == ["4", "15"]


def test_a_crowd_is_counted_where_it_does_not_fit():
    rest = "each player has 6 pawns: Pawn\neach pawn has place: Field = 1"
    text = picture(after(board("track 1 to 5", rest, "move active.pawns[3].place to 4"), 1))
    assert (under(text, "1"), under(text, "4")) == ("×11", "(A3)")  # noqa: RUF001


@pytest.mark.parametrize(
    "lines",
    [
        "track 1 to 3\n  draw 1 to 3 at (0, 0), (900, 900)",
        "track 1 to 3\n  draw 1 at (0, 0)\n  draw 2 at (0, 0)",
        "track 1 to 3\n  grid 30 by 2",
        "triangles 12",
    ],
)
def test_fields_that_do_not_fit_their_places_come_in_strips(lines):
    game = board(lines, turn="move active.pawn to 2")
    text = picture(after(game, 1))
    assert (under(text, "1"), under(text, "2")) == ("(B)", "(A)")
    assert {*map(str, game.compiled.fields.members)} <= {*text.split()}


def test_a_hand_is_drawn_only_for_its_owner():
    play = after(game_from(CARDS, players=["Ann", "Ben"]), "two", "three", "four", "five")
    assert "Ann  hand two three" in picture(play, 0)
    assert "Ben  hand ?" in picture(play, 0)
    assert not {"two", "three", "four", "five", "six"} & {*picture(play, ONLOOKER).split()}
    assert "deck six seven" in picture(play)


def test_wide_letters_keep_the_columns_straight():
    play = after(ruleplay.load("tic-tac-toe", players=["花子", "Zoë"]), "a1")
    assert (
        len(
            {
                wcswidth(line[: line.rindex("│")])
                for line in picture(play).split("\n")
                if "│" in line
            }
        )
        == 1
    )
    rows = picture(ruleplay.load("pig", players=["花子", "Zoë"]).start()).split("\n")
    assert len({wcswidth(row[: row.index("banked")]) for row in rows}) == 1
