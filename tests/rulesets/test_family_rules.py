"""House rules that only add lines to their base, and what each tool makes of them."""

import re

import pytest

import ruleplay
from ruleplay.diagnostics.record import RuleplayError
from ruleplay.diagnostics.spans import Source
from ruleplay.editor.lookup import meaning_at
from ruleplay.editor.renaming import rename
from tests.helpers import game_from, play_out, run_cli

BASE = """\
game "Pot"
players 2
die die: 1 to 6
each player has coins: Number
define prize(face: Number) = face
  "The prize is what the die shows."
procedure pay(amount: Number):
  "You take your prize."
  active.coins += amount
turn:
  phase rolling:
    "Roll the die."
    roll die
    pay(prize(die))
    if active.coins >= 10: active wins
"""
BONUS = """\
game "Bonus"
extends "pot.rules"
after procedure pay:
  "A six brings one coin more."
  if amount is 6: active.coins += 1
change define prize = max(usual, face, 2)
  "The least prize is two."
before win:
  "The winner pays for the table."
  for each winner in winners: winner.coins -= 1
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pot.rules").write_text(BASE)
    (tmp_path / "bonus.rules").write_text(BONUS)
    return tmp_path


def house_rule(folder, name, lines, base="pot"):
    (folder / f"{name}.rules").write_text(f'game "{name}"\nextends "{base}.rules"\n{lines}\n')
    return f"{name}.rules"


def coins_after_a_six(folder, *rules):
    heads = "".join(f'with "{rule}"\n' for rule in rules)
    (folder / "six.trace").write_text(
        f'trace 1\ngame "pot.rules"\n{heads}players Ada, Ben\nroll die: 6\n'
    )
    return int(
        re.findall(r"Ada.coins: \d+ -> (\d+)", ruleplay.replay("six.trace").play.trace())[-1]
    )


def test_house_rules_add_in_the_order_in_which_they_are_given(folder):
    half = house_rule(folder, "half", "after procedure pay: active.coins = active.coins / 2")
    assert coins_after_a_six(folder, "bonus.rules", half) == 3
    assert coins_after_a_six(folder, half, "bonus.rules") == 4


def test_a_new_block_keeps_what_strangers_add_but_not_what_its_bases_did(folder):
    block = "replace procedure pay(amount: Number): active.coins += 2"
    stranger, heir = house_rule(folder, "flat", block), house_rule(folder, "heir", block, "bonus")
    assert coins_after_a_six(folder, "bonus.rules", stranger) == 3
    assert coins_after_a_six(folder, stranger, "bonus.rules") == 3
    assert coins_after_a_six(folder, heir) == 2


@pytest.mark.parametrize("order", [1, -1])
def test_adding_to_what_a_stranger_removes_is_a_conflict(folder, order):
    rules = ["bonus.rules", house_rule(folder, "gone", "remove procedure pay")][::order]
    said = run_cli("check", "pot.rules", "--with", rules[0], "--with", rules[1]).output
    assert "error[conflict]" in said and "bonus.rules" in said and "gone.rules" in said


def test_the_book_tells_added_lines_where_they_run(folder):
    run_cli("book", "bonus.rules", "-o", "book.html")
    book = (folder / "book.html").read_text()
    told = ("You take your prize.", "A six brings one", "When somebody would win", "winner pays")
    places = [book.rindex(text) for text in told]
    assert places == sorted(places) and "The least prize is two." in book


def test_rejudging_names_the_added_lines(folder):
    (folder / "six.trace").write_text('trace 1\ngame "pot.rules"\nplayers Ada, Ben\nroll die: 6\n')
    said = run_cli("replay", "six.trace", "--with", "bonus.rules").output
    assert "A six brings one coin more." in said and "bonus.rules:5" in said


def test_coverage_finds_added_lines_that_never_run(folder):
    (folder / "bonus.rules").write_text(BONUS + 'example "Low":\n  roll die: 1\n')
    said = run_cli("test", "--coverage", "bonus.rules").output
    assert "this branch of after procedure pay is never taken" in said
    assert "these added lines never run" in said


@pytest.mark.parametrize(
    ("line", "word", "declared"),
    [(3, "pay", 7), (5, "amount", 7), (6, "prize", 5), (6, "face", 5), (10, "coins", 4)],
)
def test_names_in_added_lines_lead_to_the_base(folder, line, word, declared):
    source = Source("bonus.rules", BONUS, folder / "bonus.rules")
    (symbol,) = meaning_at(source, line, source.lines[line - 1].index(word) + 1).symbols
    assert (symbol.span.source.path.name, symbol.span.line) == ("pot.rules", declared)


@pytest.mark.parametrize(("line", "word"), [(6, "usual"), (10, "winners")])
def test_the_names_that_they_bring_are_explained(folder, line, word):
    source = Source("bonus.rules", BONUS, folder / "bonus.rules")
    (symbol,) = meaning_at(source, line, source.lines[line - 1].index(word) + 1).symbols
    assert symbol.sentence and symbol.span is None


@pytest.mark.parametrize(("word", "lines"), [("pay", [7, 14, 3]), ("amount", [7, 9, 5])])
def test_renaming_reaches_added_lines(folder, word, lines):
    files = [Source(n, t, folder / n) for n, t in (("pot.rules", BASE), ("bonus.rules", BONUS))]
    edits = rename(files, 7, files[0].lines[6].index(word) + 1, "other")
    assert [edit.span.line for edit in edits] == lines


def test_a_trace_has_a_heading_for_each_new_game_and_replays(folder):
    said = run_cli("run", "mau-mau/best-of-three", "--seed", 1, "--trace", "m.trace").output
    won = (folder / "m.trace").read_text().count(".rounds_won: ")
    assert (folder / "m.trace").read_text().count("\n# The game is set up again.\n") == won - 1 > 0
    assert run_cli("replay", "m.trace").exit_code == 0, said
    seen = run_cli("replay", "m.trace", "--as", "Player1")
    assert seen.exit_code == 0 and "deal Player2.hand: ?" in seen.output


def test_a_trace_has_a_heading_where_a_round_ends(folder):
    lines = "after turn: end round\nround ending tax:\n  if round_number < 9: active.coins -= 1"
    told = run_cli("run", house_rule(folder, "tax", lines), "--seed", 1).stdout.splitlines()
    at = told.index("# Round 1 ends.")
    gained, lost = (int(told[at + step].split()[-1]) for step in (-1, 1))
    assert lost == gained - 1 and told[at + 2].strip() == "round_number: 1 -> 2"


@pytest.mark.parametrize(
    "lines",
    [
        "after phase rolling: active drops out",
        "after turn: active finishes",
        "after turn:\n  active drops out for the round\n  if active.coins > 6: end round",
        "setup nobody: first(players) drops out\nafter turn: active drops out",
    ],
)
def test_a_turn_for_nobody_is_an_error_where_the_last_one_left(lines):
    text = BASE + lines + "\n"
    with pytest.raises(RuleplayError) as raised:
        play_out(game_from(text))
    (found,) = raised.value.diagnostics
    assert found.code == "no-option" and found.span.text.startswith(("active dr", "active fi"))


def test_a_team_without_players_cannot_win():
    lines = "team odd\nteam even\nbefore turn:\n  if active.coins > 99: active.team = odd\n"
    lines += "  if active.coins > 98: active.team = even\nbefore win: odd wins\n"
    with pytest.raises(RuleplayError, match="This team wins, but nobody is in it") as raised:
        play_out(game_from(BASE + lines))
    assert raised.value.diagnostics[0].span.text == "odd wins"


def test_setting_up_again_for_ever_is_stopped():
    text = BASE + "setup dealing:\n  if active.coins is 0: set up again\n"
    with pytest.raises(RuleplayError) as raised:
        play_out(game_from(text))
    assert raised.value.diagnostics[0].code == "endless-loop"


def test_the_solver_follows_a_game_that_is_set_up_again(folder):
    """Of random games of tic-tac-toe, the second player wins 121 in 420 and 8 in 63 are drawn. Here
    three in a row lose, and after a draw the other player begins."""
    lines = "before win: players - winners win\nbefore draw: set up again\n"
    (folder / "x.rules").write_text(f'game "Misere"\nextends tic-tac-toe\n{lines}')
    chance = (121 / 420 + 8 / 63) / (1 + 8 / 63)
    assert f"Player1 wins  {chance:.9f}" in run_cli("solve", "x.rules").stdout
