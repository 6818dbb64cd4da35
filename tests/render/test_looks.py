"""What `look` lines mean, and what `check` says of a bad one."""

import pytest

from ruleplay import RuleplayError, load
from ruleplay.model.looks import COLOURS
from ruleplay.render.palette import Palette
from ruleplay.render.picture.drawing import Drawing
from ruleplay.runtime.view import Standing
from tests.render.samples import board_game, board_rules


def palette(more):
    return Palette(board_game("track 1 to 3", more).compiled)


def test_a_list_gives_each_member_its_own():
    players = palette('look Player: symbol = ["X", "O"], colour = ["#102030"]').players
    assert [(one.sign, one.colour) for one in players] == [("X", "#102030"), ("O", COLOURS["red"])]


def test_an_expression_is_worked_out_for_each_member():
    found = palette(
        "define side(p: Player) = [blue, red][p.seat]\nlook Player: colour = side(player)"
    )
    assert [one.colour for one in found.players] == [COLOURS["blue"], COLOURS["red"]]


def test_a_line_for_one_member_beats_that_for_its_kind_wherever_it_stands():
    found = palette('look 2: colour = "gold"\nlook Field: colour = "pink", size = 2')
    assert [found.look("Field", name).colour for name in (1, 2)] == [
        COLOURS["pink"],
        COLOURS["gold"],
    ]
    assert found.look("Field", 2).size == 2


def test_colours_can_have_names_in_any_language():
    found = palette(
        'kind Farbe: grün, weiß\nlook Player: colour = grün\nlook grün: colour = "green"'
    )
    assert found.players[0].colour == COLOURS["green"]


def test_a_card_has_the_looks_of_its_rank_and_its_suit():
    found = palette(
        "kind Rank: 7 to 8\nkind Suit: hearts, spades\nkind Card: every Rank of Suit\n"
        'look Suit: symbol = ["♥", "♠"], colour = ["red", "black"]'
    )
    assert found.look("Card", "hearts_8")[:3] == (COLOURS["red"], "8 ♥", "card")


def test_players_avoid_the_colours_that_the_game_uses():
    players = Palette(load("safiras", players=4).compiled).players
    used = {COLOURS[name] for name in ("red", "orange", "yellow", "green", "blue", "violet")}
    assert len({one.colour for one in players} - used) == 4


@pytest.mark.parametrize(
    ("line", "code", "said"),
    [
        ('look 4: colour = "red"', "unknown-name", 'called "4"'),
        ('look Players: colour = "red"', "unknown-name", 'Did you mean "Player"?'),
        ('look 1: color = "red"', "unknown-name", 'Did you mean "colour"?'),
        ('look 1: colour = "gren"', "bad-look", 'Did you mean "green"?'),
        ('look 1: colour = "red; x: y"', "bad-look", "I cannot draw anything in the colour"),
        ("look 1: colour = pink", "bad-look", "must stand in double quotes"),
        ("look 1: colour = 3", "bad-look", 'the colour "3"'),
        ("look 1: symbol = red", "bad-look", "must stand in double quotes"),
        ('look 1: symbol = "far too long for a field"', "limit", "length of a symbol"),
        ('look 1: shape = "wavy"', "bad-look", '"round", "square"'),
        ("look 1: size = 9", "out-of-range", "9"),
        ("look red: size = 2", "unknown-name", 'called "size"'),
        ("look 1: size = 2, size = 3", "duplicate", "size"),
        ("look Player: colour = active", "not-constant", "active"),
    ],
)
def test_a_bad_look_is_an_error_at_its_line(line, code, said):
    with pytest.raises(RuleplayError) as caught:
        board_game("track 1 to 3", line)
    (found,) = caught.value.diagnostics
    assert (found.code, found.span.line) == (code, 6)
    assert said in f"{found.message} {found.help}"


def test_a_place_for_an_unknown_colour_is_an_error():
    with pytest.raises(RuleplayError, match='Did you mean "blue"'):
        board_game("track 1 to 3\ndraw 1 at (0, 0) for blu")


@pytest.mark.parametrize(
    "change",
    ["change board sample:\n  remove fields 2", "remove event trap", "replace look 2: size = 3"],
)
def test_a_house_rule_need_not_mind_the_looks_of_what_it_changes(change, tmp_path):
    more = 'event trap:\n  "Nothing."\nlook 2: colour = "red"\nlook trap: symbol = "!"'
    (tmp_path / "base.rules").write_text(board_rules("track 1 to 3\n3: trap", more))
    (tmp_path / "house.rules").write_text(f'extends "base.rules"\n{change}\n')
    assert 1 in load(tmp_path / "house.rules").compiled.board.fields


def written_on(field, lines, more):
    game = board_game(lines, more).compiled
    drawing = Drawing(game, Palette(game))

    def texts(shape):
        return [shape.text, *(text for child in shape.children for text in texts(child))]

    return " ".join(filter(None, texts(drawing.field(field, Standing(game, None)))))


SEEDS = "each field has seeds: 0 to 9 = 4\nsetup sowing: field 1.seeds += 1\n"
SQUARES = 'look Field: shape = "square"\n'


@pytest.mark.parametrize("more", ["", SEEDS, SQUARES, SEEDS + SQUARES])
@pytest.mark.parametrize("name", ["north_store", "conservatory", "the_old_mill_by_the_river"])
def test_a_long_name_is_written_out(name, more):
    lines = f"track 1, {name}\ndraw 1, {name} at (0, 0), (1, 0)"
    assert name.replace("_", " ") in written_on(name, lines, more)


def test_on_a_field_with_counters_a_symbol_takes_the_place_of_the_name():
    assert (
        written_on("north", "track 1, north", f'{SEEDS}look north: symbol = "store"') == "store 4"
    )
