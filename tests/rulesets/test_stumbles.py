"""House rules and examples as somebody writes them who has only read the manual."""

import pytest

import ruleplay
from ruleplay import RuleplayError
from ruleplay.runtime.view import opening
from tests.helpers import after, game_from, run_cli


def run_test(tmp_path, text):
    (path := tmp_path / "mine.rules").write_text(f'game "Mine"\n{text}', encoding="utf-8")
    return run_cli("test", path).output


def test_a_change_reaches_the_usual_value_of_other_arguments_in_each_layer():
    game = game_from(
        'game "Sums"\nplayers 2\ndefine own(who: Player) = who.seat\n'
        "change define own = usual * 10 + own(after(who))\n"
        "change define own = usual * 100 + own(after(who))\n"
        "score = own(player)\nchange score = usual - after(player).score\nturn: leaders win\n"
    )
    assert game.start(0).result.scores == (1221 - 2112, 2112 - 1221)


def test_an_option_can_be_a_player_of_a_shipped_house_rule():
    text = (
        'game "Youngest"\nextends ludo/all-in-the-yard\noption youngest: Player = players[2]\n'
        "setup youngest_first: youngest plays next\n"
    )
    assert game_from(text).start(0).active == 1


def test_a_number_that_does_not_fit_shows_its_declaration_and_the_line_that_widens_it():
    text = (
        'game "Debt"\nplayers 1\neach player has secret coins: 0 to 9 = 1\nturn:\n'
        "  pay: active chooses amount from 1 to 3\n  active.coins -= amount\n  active wins\n"
    )
    with pytest.raises(RuleplayError) as raised:
        after(game_from(text), 3)
    (found,) = raised.value.diagnostics
    assert [span.line for span, _ in found.related] == [3]
    assert '"change each player has coins: -2 to 9"' in found.help
    game = game_from(text + "change each player has coins: -2 to 9\n")
    assert after(game, 3).values()["Player1.coins"] == -2
    assert game.compiled.attributes[0].secret


def test_a_line_that_there_is_only_one_of_needs_no_new_name():
    with pytest.raises(RuleplayError) as raised:
        game_from('game "Four"\nextends pig\nplayers 4\n')
    assert raised.value.diagnostics[0].help == 'To change it, begin the line with "replace".'


def test_slips_in_setting_up_a_position_point_at_the_given_line(tmp_path):
    given, deal = (
        "  given Ada.hand = {ten_of_clubs, ace_of_spades}\n",
        "  deal top: ten_of_hearts\n",
    )
    head, play = "  players Ada, Ben\n", "  Ada play: ten_of_clubs\n"
    told = run_test(
        tmp_path,
        f'extends mau-mau\nexample "a":\n{head}{deal}{given}{play}'
        f'example "b":\n{head}{given}{deal}',
    )
    broken, misplaced = told.split("error[")[1:]
    assert "mine.rules:6:3" in broken and "this changes only what it names" in broken
    assert "mine.rules:10:3" in misplaced and "Move it above that line." in misplaced


def test_a_turning_that_looks_like_another_is_that_move(tmp_path):
    lines = "  players Ada, Ben\n  deal offer: avenue, pasture, bay\n  Ada take: {}\n  {}\n".format
    avenue = "refuse Ada lay: e1, west by matching_edges\n  Ada lay: e1, south"
    told = run_test(
        tmp_path,
        f'extends meadows\nexample "Half a turn":\n{lines("avenue", avenue)}'
        "  expect e1.facing is north\n"
        f'example "Any":\n{lines("pasture", "Ada lay: n1, west")}  expect n1.facing is north\n',
    )
    assert "ok: Half a turn" in told and "ok: Any" in told, told


@pytest.mark.parametrize(("name", "is_random"), [("backgammon", False), ("mau-mau", True)])
def test_a_set_up_is_called_random_only_if_chance_changes_the_table(name, is_random):
    assert opening(ruleplay.load(name), 0)[1] is is_random


def test_the_cells_of_a_large_drawn_board_are_not_listed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    told = run_cli("play", "hex", "--players", "Ada,Ben", input="quit\n").output
    assert "Type one of the 121 fields" in told and "20)" not in told
