"""Columns, their changes, and the ways in which a table travels with its game."""

import pickle
import subprocess
import sys

import pytest

import ruleplay
from tests.helpers import after, run_cli

SHEET = """\
name,cost,type,upgrade,copies,text,notes
Copper,0,treasure,Black Market,3,,fine
Black Market,3,"action, treasure",,2,Buy twice.,?
Forge,4,action,,1,Draw three.,
"""
IN_THE_FILE = """\
kind Card with cost: 0 to 9, type, upgrade, copies, text:
  copper: 0, {treasure}, black_market, 3, ""
  black_market: 1 + 2, {action, treasure}, none, 2, "Buy twice."
  forge: 4, {action}, none, 1, "Draw three."
"""
FROM_THE_SHEET = 'kind Card from "cards.csv"\n'
RULES = f"""\
game "Market"
players 2
kind Type: treasure, action
{FROM_THE_SHEET}the table has stock: pile of Card = Card
each player has points: Number
score = player.points
ability played for Card
ability played of forge: active.points += 100
turn:
  buy: active chooses card from Card
  active.points += card.cost
  do played of card
  game ends in a draw
"""
CHANGES = """\
change kind Card:
  add moat: cost = 2, type = action
  remove forge
  black_market.cost = 7
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "cards.csv").write_text(SHEET)
    (tmp_path / "sheet.rules").write_text(RULES)
    (tmp_path / "file.rules").write_text(RULES.replace(FROM_THE_SHEET, IN_THE_FILE))
    return tmp_path


each_game = pytest.mark.parametrize("game", ["sheet.rules", "file.rules"])


def house_rule(text, game="sheet.rules", name="house.rules"):
    with open(name, "w") as file:
        file.write(f'extends "{game}"\n{text}\n')
    return name


def points(game, card):
    return after(game, card).result.scores[0]


def holds(game, changes, *lines):
    example = 'example "e":\n' + "".join(f"  {line}\n" for line in lines)
    result = run_cli("test", house_rule(changes + example, game))
    assert "1 passed, 0 failed" in result.output, result.output


@each_game
def test_columns(game):
    holds(
        game,
        "",
        "expect count(Card) is 3 and count(stock) is 6 and forge.cost is 4",
        "expect count(card in Card where card.cost > 2) is 2",
        "expect black_market.type is {treasure, action} and action not in copper.type",
        "expect copper.upgrade is black_market and forge.upgrade is none",
    )
    assert [points(ruleplay.load(game), card) for card in ("black_market", "forge")] == [3, 104]


@each_game
def test_a_house_rule_adds_removes_and_changes(game):
    holds(
        game,
        CHANGES,
        "expect Card is {copper, black_market, moat} and count(stock) is 6",
        "expect moat.cost is 2 and moat.type is {action} and moat.upgrade is none",
        "expect black_market.cost is 7",
    )


@each_game
def test_a_cell_is_set_like_an_option(game):
    assert points(ruleplay.load(game, options={"forge.cost": 9}), "forge") == 109
    assert points(ruleplay.load(house_rule("set forge.cost = 8", game)), "forge") == 108
    holds(game, "", "set forge.copies = 5", "expect count(stock) is 10")


def test_the_later_change_of_a_cell_holds():
    house_rule("set forge.cost = 8", name="first.rules")
    later = house_rule("change kind Card:\n  forge.cost = 1", "first.rules")
    assert points(ruleplay.load(later), "forge") == 101


def test_a_plain_kind_can_gain_a_member():
    holds("sheet.rules", "change kind Type:\n  add curse\n", "expect count(Type) is 3")


def test_a_column_can_size_a_type_and_start_an_attribute():
    lines = "each card has price: 0 to forge.cost = card.cost\n"
    holds("sheet.rules", lines, "expect black_market.price is 3")


MISTAKES = {
    "change kind Card:\n  remove froge": "unknown-name",
    "change kind Card:\n  forge.cots = 1": "unknown-name",
    "change kind Card:\n  add forge": "duplicate.name",
    "change kind Card:\n  add moat: cots = 1": "unknown-name",
    "change kind Card:\n  forge.cost = yes": "bad-table.value",
    "change kind Card:\n  forge.cost = copper.cost": "recursion",
    "change kind Card:\n  forge.text = 1": "bad-table.unquoted",
    "set froge.cost = 1": "unknown-name",
    "set forge.copies = -1": "bad-table.value",
    "setup s: forge.cost = 1": "not-changeable",
    "setup s: active.points = forge.text": "bad-table.printed",
    "setup s: active.points = forge.cots": "unknown-name.attribute",
    "each card has cost: Number": "duplicate.attribute-column",
    "kind Coin with worth, size:\n  penny: 1": "bad-table.cell-count",
}


@each_game
@pytest.mark.parametrize("text", MISTAKES)
def test_mistakes(game, text):
    with pytest.raises(ruleplay.RuleplayError) as caught:
        ruleplay.load(house_rule(text, game))
    assert [found.key for found in caught.value.diagnostics] == [MISTAKES[text]]
    assert caught.value.diagnostics[0].file == "house.rules"


@pytest.mark.parametrize(
    "setting", ["forge.cost=yes", "froge.cost=1", "forge.cots=1", "forge.text=1"]
)
def test_a_wrong_setting_is_refused(setting):
    assert run_cli("run", "sheet.rules", "--set", setting).exit_code == 2


@pytest.mark.parametrize("rival", ["set forge.cost = 2", "change kind Card:\n  remove forge"])
def test_two_house_rules_may_not_both_decide_a_cell(rival):
    rules = [house_rule("change kind Card:\n  forge.cost = 1"), house_rule(rival, name="b.rules")]
    for order in (rules, rules[::-1]):
        with pytest.raises(ruleplay.RuleplayError, match="conflict"):
            ruleplay.load("sheet.rules", house_rules=order)


def test_a_trace_carries_the_table(folder):
    choices = ("--with", house_rule(CHANGES), "--set", "moat.cost=5")
    played = run_cli("run", "sheet.rules", *choices, "--trace", "game.trace")
    for name in ("cards.csv", "sheet.rules", "house.rules"):
        (folder / name).unlink()
    text = (folder / "game.trace").read_text()
    assert played.exit_code == 0
    assert "set moat.cost = 5\n" in text
    assert "follows the rules" in run_cli("replay", "game.trace").output
    (folder / "cut.trace").write_text(text.replace('sheet "cards.csv"', 'sheet "other.csv"'))
    assert "not their table" in run_cli("replay", "cut.trace").output


def test_a_trace_is_judged_by_a_changed_cell(folder):
    (folder / "game.trace").write_text(after(ruleplay.load("sheet.rules"), "forge").trace())
    assert "0 -> 6" in run_cli("replay", "game.trace", "--set", "forge.cost=6").output


@pytest.mark.parametrize(
    ("change", "score"),
    [
        ("setup head_start: active.points = 10", 19),
        ("change kind Card:\n  remove forge", 9),
        ("set black_market.cost = 2", 2),
        ("change kind Card:\n  black_market.cost = 1", 1),
    ],
)
def test_the_cells_of_a_trace_hold_under_other_rules_that_leave_them_open(change, score):
    game = ruleplay.load("sheet.rules", options={"forge.cost": 8, "black_market.cost": 9})
    found = ruleplay.replay(after(game, "black_market").trace(), house_rules=[house_rule(change)])
    assert found.play.result.scores[0] == score


def test_each_trace_of_a_folder_has_its_own_table(folder):
    for cost in (4, 5):
        (folder / "cards.csv").write_text(SHEET.replace("Forge,4", f"Forge,{cost}"))
        (folder / f"{cost}.trace").write_text(after(ruleplay.load("sheet.rules"), "forge").trace())
    assert run_cli("replay", ".").exit_code == 0


def test_a_pickle_has_the_table(folder):
    pickled = pickle.dumps(ruleplay.load("sheet.rules", options={"copper.cost": 1}))
    (folder / "cards.csv").unlink()
    assert [points(pickle.loads(pickled), card) for card in ("copper", "forge")] == [1, 104]


def test_texts_stand_in_for_the_disk():
    texts = {"a/g.rules": RULES, "a/cards.csv": SHEET.replace("Forge,4", "Forge,5")}
    assert points(ruleplay.load("a/g.rules", texts=texts), "forge") == 105
    with pytest.raises(ruleplay.RuleplayError, match="missing-file"):
        ruleplay.load("g.rules", texts={"g.rules": RULES})


def test_a_shipped_table_is_found_from_texts():
    texts = {"ours.rules": "extends guilds\n"}
    assert ruleplay.load("ours.rules", texts=texts).compiled.tree.files[0].sheets


def test_compare_varies_a_cell():
    output = run_cli("compare", "sheet.rules", "--vary", "forge.cost", "--games", 20).output
    assert [f"forge.cost={n} " in output for n in (0, 3, 4, 5)] == [True, True, False, True]


@pytest.mark.parametrize("command", [["simulate"], ["compare", "--vary", "forge.cost"]])
def test_results_never_replace_the_table(command, folder):
    result = run_cli(*command, "sheet.rules", "--games", 2, "--csv", "cards.csv")
    assert result.exit_code == 2
    assert (folder / "cards.csv").read_text() == SHEET


@pytest.mark.parametrize(("game", "loaded"), [("file.rules", ""), ("sheet.rules", "bs4")])
def test_only_the_needed_reader_is_imported(game, loaded):
    code = f"import sys, ruleplay; ruleplay.load('{game}'); "
    code += "print(*{'bs4', 'python_calamine'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == loaded
