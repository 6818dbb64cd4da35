"""Variants and house rules: every sort of change, and the mistakes that show both places."""

import json
import textwrap
from pathlib import Path

import pytest

import ruleplay
from tests.helpers import after, run_cli

BASE = """\
game "Base"
players 2
die die: 1 to 6
kind Colour: red, blue
option bonus: 1 to 5 = 2
option style: plain, fancy

board road:
  track start, 1 to 9, goal
  track A1, 8
  link 2 to A1 by die
  3: boost, red
board lane:
  track start, 1 to 3, goal
  3: boost

each field has colour: optional Colour
each player has pawn: Field = start
the table has purse: Number

define stride = die

setup funds: purse = 5

event boost:
  on landing: move piece for bonus steps

turn:
  phase moving:
    roll die
    hurry: active chooses extra from 0, 1
    move active.pawn for stride + extra steps
  phase finishing:
    if active.pawn is goal and style is plain: active wins

rule no_hurry for hurry:
  must extra is 0

variant usual:
  "Nothing changes."
variant short:
  use board lane
  set bonus = 1

example "A boost":
  roll die: 3
  expect Player1.pawn is 5
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "base.rules").write_text(BASE)
    return tmp_path


def house_rule(name, changes, extends='"base.rules"'):
    with open(f"{name}.rules", "w") as file:
        file.write(f'game "{name}"\nextends {extends}\n{textwrap.dedent(changes)}\n')
    return f"{name}.rules"


def values_after(game, *inputs):
    return after(game, *inputs).values()


PAWN = "Player1.pawn"


@pytest.mark.parametrize(
    ("changes", "inputs", "name", "value"),
    [
        ("", (3, 0), PAWN, 5),
        ("set bonus = 4", (3, 0), PAWN, 7),
        ("replace option bonus: 1 to 9 = 6", (3, 0), PAWN, 9),
        ("replace die die: 7, 8", (7, 0), PAWN, 7),
        ("replace define stride = 2 * die", (2, 0), PAWN, 4),
        ("remove event boost", (3, 0), PAWN, 3),
        ("replace event boost:\n  on landing: move piece to 1", (3, 0), PAWN, 1),
        ("event drop:\n  on landing: purse = 0\nchange board road:\n  1: drop", (1, 0), "purse", 0),
        ("remove rule no_hurry", (1, 1), PAWN, 2),
        ("replace rule no_hurry for hurry: must extra is 1", (1, 1), PAWN, 2),
        ("remove rule no_hurry\nallow more for hurry: extra from 3", (1, 3), PAWN, 4),
        ("add phase toll after moving: purse += 1", (1, 0), "purse", 6),
        ("add phase toll before moving: purse += 1", (), "purse", 6),
        ("replace phase finishing: purse = 9", (1, 0), "purse", 9),
        ("remove phase finishing\nreplace die die: 30", (30, 0), PAWN, "goal"),
        ("remove setup funds", (), "purse", 0),
        ("setup more: purse += 1", (), "purse", 6),
        ("replace each player has pawn: Field = 5", (), PAWN, 5),
        ("use board lane", (4, 0), PAWN, "goal"),
        ("replace board road:\n  track start, 11, 12, goal", (2, 0), PAWN, 12),
        ("change board road:\n  remove fields 1 to 2", (2, 0), PAWN, 4),
        ("change board road:\n  track 1, X1, 2", (2, 0), PAWN, "X1"),
        ("change board road:\n  remove link 1 to 2\n  link 1 to 7", (2, 0), PAWN, 7),
        ("change board road:\n  remove boost from 3", (3, 0), PAWN, 3),
        ("change board road:\n  3: blue", (), "field 3.colour", "blue"),
        ("change board road:\n  remove red from 3", (), "field 3.colour", None),
    ],
)
def test_a_change_works_alone_and_stacked(changes, inputs, name, value):
    rule = house_rule("ours", changes)
    assert values_after(ruleplay.load(rule), *inputs)[name] == value
    assert values_after(ruleplay.load("base.rules", house_rules=[rule]), *inputs)[name] == value


def test_the_order_is_base_variant_house_rule_set():
    rule = house_rule("ours", "set bonus = 3")
    assert ruleplay.load("base.rules").options["bonus"] == 2
    assert ruleplay.load("base.rules", variant="short").options["bonus"] == 1
    assert ruleplay.load(rule, variant="short").options["bonus"] == 3
    assert ruleplay.load(rule, variant="short", options={"bonus": 4}).options["bonus"] == 4


def test_additions_stack():
    rules = [house_rule(f"r{n}", f"add phase p{n} after moving: purse += {n}") for n in (10, 200)]
    assert values_after(ruleplay.load("base.rules", house_rules=rules), 1, 0)["purse"] == 215


def test_a_house_rule_given_twice_counts_once():
    rule = house_rule("ours", "setup more: purse += 1")
    assert values_after(ruleplay.load("base.rules", house_rules=[rule, rule]))["purse"] == 6


def test_a_house_rule_may_overrule_one_that_it_extends():
    one = house_rule("one", "replace define stride = 1")
    two = house_rule("two", "replace define stride = 2", extends='"one.rules"')
    assert values_after(ruleplay.load("base.rules", house_rules=[one, two]), 6, 0)[PAWN] == 2


def test_extends_can_ask_for_a_variant():
    assert ruleplay.load(house_rule("ours", "", '"base.rules", variant short')).variant == "short"


def mistake(*house_rules):
    """The code of the only diagnostic, and the files that it shows."""
    flags = [word for rule in house_rules[1:] for word in ("--with", rule)]
    (found,) = json.loads(run_cli("run", house_rules[0], *flags, "--json").stdout)["diagnostics"]
    shown = run_cli("run", house_rules[0], *flags)
    assert shown.exit_code == 1
    names = ("base", "one", "two")
    return found["code"], {name for name in names if f"{name}.rules:" in shown.stderr}


@pytest.mark.parametrize(
    "changes",
    [
        "replace define strid = 1",
        "remove event bost",
        "remove rule nothing",
        "replace phase moved: purse = 1",
        "add phase toll after moved: purse = 1",
        "change board street:\n  1: boost",
        "change board road:\n  remove boost from 4",
        "change board road:\n  remove link 1 to 5",
        "set bonsu = 1",
    ],
)
def test_changing_what_the_base_lacks(changes):
    assert mistake(house_rule("one", changes)) == ("nothing-to-change", {"one", "base"})


def test_an_option_out_of_range():
    assert mistake(house_rule("one", "set bonus = 6")) == ("bad-option", {"one", "base"})


def test_adding_what_the_base_has():
    assert mistake(house_rule("one", "define stride = 1")) == ("duplicate", {"one", "base"})


def test_a_cycle_of_extends():
    house_rule("two", "", '"one.rules"')
    assert mistake(house_rule("one", "", '"two.rules"')) == ("extends-cycle", {"one", "two"})


def test_a_missing_base():
    assert mistake(house_rule("one", "", '"bases.rules"')) == ("missing-file", {"one"})


@pytest.mark.parametrize(
    ("one", "two"),
    [
        ("replace define stride = 1", "replace define stride = 2"),
        ("remove event boost", "replace event boost:\n  on landing: purse = 1"),
        ("remove phase finishing", "add phase toll after finishing: purse = 1"),
        ("add phase toll after moving: purse = 1", "replace turn:\n  phase only: active wins"),
        ("set bonus = 1", "set bonus = 3"),
        ("use board lane", "use board road"),
        ("change board road:\n  4: red", "change board road:\n  4: blue"),
        ("change board road:\n  4: red", "replace board road:\n  track start, goal"),
        ("replace turn:\n  phase moving: active wins", "replace phase moving: purse = 1"),
        ("replace phase moving: purse = 1", "replace turn:\n  phase moving: active wins"),
        ("change board road:\n  link 2 to 5 by die", "change board road:\n  link 2 to 6 by die"),
        ("change board road:\n  track 1, X1, 2", "change board road:\n  track 1, Y1, 2"),
    ],
)
def test_two_house_rules_that_decide_one_thing(one, two):
    rules = house_rule("one", one), house_rule("two", two)
    assert mistake("base.rules", *rules) == ("conflict", {"one", "two"})


def test_examples_of_the_base_that_a_house_rule_changes():
    own = 'set bonus = 4\nexample "Ours":\n  roll die: 3\n  expect Player1.pawn is 7'
    rule = house_rule("ours", own)
    result = run_cli("test", rule)
    assert result.exit_code == 0
    assert "Player1.pawn is 7" in result.output
    counts = json.loads(run_cli("test", rule, "--json").stdout)
    assert (counts["passed"], counts["failed"], counts["changed"]) == (1, 0, 1)


def test_a_house_rule_for_another_variant_says_so():
    with pytest.raises(ruleplay.RuleplayError) as caught:
        ruleplay.load("safiras", variant="colour-die", house_rules=["nap"])
    (found,) = caught.value.diagnostics
    assert found.message == "nap.rules is only for the variant both-dice, not for colour-die."
    assert found.related[0][0].text == "both-dice"


def test_a_board_too_small_for_the_row_that_wins_says_so():
    rule = house_rule("tiny", "replace board tiny:\n  grid 2 by 2", '"rows.rules"')
    rule_text = """
        game "Rows"
        players 1
        board tiny:
          grid 3 by 3
        turn:
          if in_a_row(3, fields): active wins
    """
    Path("rows.rules").write_text(textwrap.dedent(rule_text))
    with pytest.raises(ruleplay.RuleplayError, match="no row of 3 fields"):
        ruleplay.load(rule)
