"""`test --coverage`. Each line of the game that is a part of the rules says so in a comment."""

import json
import re

import pytest

from ruleplay.analysis.coverage import coverage
from ruleplay.model.setup import Setup
from ruleplay.traces.examples.runner import run_examples
from tests.helpers import run_cli, stack_from

GAME = """\
game "Every sort of part"
players 2
die die: 1 to 6
option pace: slow, fast  # pace
option purse: 1 to 9 = 2  # purse
board road:
  track 0 to 9
  3: well
define home = field 0
each player has pawn: Field = home
each player has coins: 0 to 50 = purse

define toll(n: Number):
  2 if n is 5  # dear
  1 otherwise

procedure fine:
  active.coins = 0  # fine
  if die is 6: game ends in a draw

event well:
  on landing:
    later in evening:  # well
      active.coins += 1

turn:
  phase morning:
    roll die
    if die is 6: fine  # six
    go: active chooses n from 1 to 3
    otherwise: end turn  # stuck
    move active.pawn for n steps
    active.coins += toll(die)
  phase evening:
    if die is 4:
      plan:  # four
        pay: active chooses amount from 1, 2, 3
        must amount < 3  # modest

allow leap for go: n from 4 where pace is fast  # leap

rule short for go:
  must n <= die - 1  # short

rule far for go:
  if die is 5: prefer n > 1  # far
"""
EXAMPLES = {
    "quiet": "roll die: 3\nA go: 1",
    "short": "roll die: 3\nrefuse A go: 3",
    "stuck": "roll die: 1",
    "five": "roll die: 5\nA go: 3",
    "far": "roll die: 5\nrefuse A go: 1",
    "six": "roll die: 6",
    "four": "roll die: 4\nA go: 1\nrefuse A pay: 3\nA pay: 1",
    "fast": "set pace = fast\nset purse = 3\nroll die: 3\nA go: 1",
}


def text_with(*names, more=""):
    bodies = [*(EXAMPLES[name] for name in names), *filter(None, [more])]
    lines = (f"players A, B\n{body}".replace("\n", "\n  ") for body in bodies)
    return GAME + "".join(f'example "It":\n  {body}\n' for body in lines)


def measured(text):
    stack = stack_from(text)
    return coverage(stack, Setup(), run_examples(stack, Setup(), marks=True))


def missing(*names, more=""):
    """The comment of each line with a gap, and the sort of the gap."""
    found = measured(text_with(*names, more=more)).gaps
    lines = [(GAME.split("\n")[gap.point.span.line - 1], gap.point.sort) for gap in found]
    return {(re.sub(".*# ", "", line), sort) for line, sort in lines}


def test_enough_examples_leave_no_gap():
    found = measured(text_with(*EXAMPLES))
    assert found.gaps == [] and found.reached == found.total


@pytest.mark.parametrize(
    ("left_out", "gaps"),
    [
        (["short"], set()),
        (["stuck"], {("stuck", "no-option")}),
        (["short", "stuck"], {("stuck", "no-option"), ("short", "refuses")}),
        (["five"], {("dear", "case"), ("well", "event")}),
        (["far"], {("far", "refuses")}),
        (["six"], {("six", "branch"), ("fine", "procedure")}),
        (["four"], {("four", "branch")}),
        (["fast"], {("pace", "option"), ("purse", "option"), ("leap", "allow")}),
    ],
)
def test_each_example_is_missed_where_it_was_needed_and_only_the_outermost_is_listed(
    left_out, gaps
):
    assert missing(*(name for name in EXAMPLES if name not in left_out)) == gaps


def test_a_must_of_a_plan_needs_a_refuse_line():
    others = [name for name in EXAMPLES if name != "four"]
    assert missing(*others, more="roll die: 4\nA go: 1\nA pay: 1") == {("modest", "refuses")}


def test_a_rule_that_only_ever_refuses_is_not_covered():
    assert ("short", "allows") in missing("stuck")


def test_a_line_after_a_way_out_counts_by_itself():
    assert ("    move active.pawn for n steps", "rest") in missing("stuck")


def test_an_example_that_fails_covers_nothing():
    assert measured(text_with(more="roll die: 6\nexpect A wins")).reached == 0


UNREACHED = """\
define idle = 3
define for_an_example = die + 1
procedure spare:
  active.coins = 1
event nowhere:
  on landing: active.coins = 3
example "It":
  players A, B
  roll die: 1
  expect for_an_example is 2
"""


def test_what_nothing_reaches_is_a_gap(tmp_path):
    said = [
        "definition idle is never used",
        "procedure spare is never used",
        "event nowhere is never set off",
    ]
    text = text_with(*EXAMPLES) + UNREACHED
    found = measured(text)
    assert [str(gap.what) for gap in found.gaps] == said and found.total - found.reached == 3
    (tmp_path / "game.rules").write_text(text)
    flags = "--deep", "--json", "--games", 50, "--max-states", 10
    explored = json.loads(run_cli("check", *flags, tmp_path / "game.rules").stdout)
    assert [gap["message"] for gap in explored["never_fired"]][-3:] == said


def test_a_house_rule_is_measured_by_its_own_lines(tmp_path):
    (tmp_path / "base.rules").write_text(text_with("quiet"))
    house = tmp_path / "house.rules"
    house.write_text(
        'game "House"\nextends "base.rules"\n'
        "add phase night after evening:\n  if die is 2:\n    active wins\n"
    )
    report = json.loads(run_cli("test", "--coverage", "--json", house).stdout)
    gap = {"kind": "branch", "file": str(house), "line": 5, "column": 5}
    gap["message"] = "this branch of phase night is never taken"
    assert report["coverage"] == {"exercised": 1, "total": 2, "missing": [gap]}
    result = run_cli("test", "--coverage", house)
    assert result.exit_code == 0
    assert (
        f"{house}:5: this branch of phase night is never taken\n      active wins" in result.stdout
    )


@pytest.mark.parametrize("game", ["safiras", "colour-capers"])
def test_the_two_main_games_exercise_all_their_rules(game):
    report = json.loads(run_cli("test", "--coverage", "--json", game).stdout)
    assert report["failed"] == 0 and report["coverage"]["missing"] == []
