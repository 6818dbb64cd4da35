"""`ruleplay test`."""

import json
import textwrap

import pytest

from ruleplay.model.setup import Setup
from ruleplay.traces.examples.runner import run_examples
from tests.helpers import run_cli, stack_from

MATCHES = """\
game "Matches"
players 2 to 3
die die: 1 to 6
option limit: 1 to 9 = 3
the table has heap: 0 to 21 = 10
each player has taken: 0 to 21
each player has best: optional 1 to 9

define rich(player: Player) = player.taken > 5

turn:
  phase taking:
    "Take some matches."
    take: active chooses amount from 1 to limit
    heap -= amount
    active.taken += amount
    if heap is 0: active wins

rule enough for take:
  "You cannot take more than there are."
  must amount <= heap

rule no_copying for take:
  must amount is not 2 or before(active).taken is not 2

variant usual:
  "As printed."
variant small:
  replace the table has heap: 0 to 21 = 4
"""


def example(lines, title="It"):
    body = textwrap.indent(textwrap.dedent(lines).strip(), "  ")
    return f'example "{title}":\n  players Ada, Ben\n{body}\n'


def outcomes(*examples, **setup):
    return list(run_examples(stack_from(MATCHES + "".join(examples)), Setup(**setup)))


@pytest.fixture
def matches(tmp_path, monkeypatch):
    """Writes the game with some examples into the working folder."""
    monkeypatch.chdir(tmp_path)

    def write(*examples):
        (tmp_path / "matches.rules").write_text(MATCHES + "".join(examples))
        return "matches.rules"

    return write


@pytest.mark.parametrize(
    ("line", "marked", "message"),
    [
        ("expect heap is 8", "heap is 8", '"heap is 8", but heap is 7.'),
        ("expect 8 is heap", "8 is heap", '"8 is heap", but heap is 7.'),
        ("expect heap < Ada.taken", "heap < Ada.taken", "but heap is 7 and Ada.taken is 3."),
        ("expect heap is 7 and Ben.taken is 1", "Ben.taken is 1", "but Ben.taken is 0."),
        ("expect heap is 1 or Ben.taken is 1", None, "but heap is 7 and Ben.taken is 0."),
        ("expect not heap is 7", None, "but heap is 7."),
        ("expect heap + Ada.taken is 9", None, "heap + Ada.taken is 10, heap is 7 and Ada.taken"),
        ("expect active is Ada", None, "but active is Ben."),
        ("expect rich(Ada)", None, '"rich(Ada)", but that is not so.'),
        ("expect Ada.best is not none and Ada.best + 1 is 2", "Ada.best is not none", "is none."),
        ("expect Ada wins", "expect Ada wins", 'but the game is waiting for "Ben take" in turn 2.'),
        ("expect game ends in a draw", "expect game ends in a draw", "is waiting for"),
        ("expect Ada decides take", "expect Ada decides take", 'waiting for "Ben take"'),
        ("refuse Ben take: 1", "refuse Ben take: 1", "to be refused, but the rules allow it."),
        ("refuse Ben take: 9 by enough", "enough", "but it is not among the options at all."),
        ("Ben take: 4", "4", "Ben cannot"),
        ("Ada take: 1", "Ada take: 1", "waiting for"),
    ],
)
def test_a_failure_says_what_was_expected_and_what_was_there(line, marked, message):
    (outcome,) = outcomes(example(f"Ada take: 3\n{line}"))
    (problem,) = outcome.problems
    assert outcome.status == "failed"
    assert problem.span.line == MATCHES.count("\n") + 4
    assert problem.span.text == (marked or line.removeprefix("expect "))
    assert message in problem.message


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("expect Ben wins", '"Ben wins", but Ada has won.'),
        ("expect game goes on", '"game goes on", but Ada has won.'),
        ("expect Ben decides take", "but Ada has won."),
    ],
)
def test_a_failure_after_the_end_says_who_won(line, message):
    (outcome,) = outcomes(example(f"given heap = 3\nAda take: 3\n{line}"))
    assert message in outcome.problems[0].message


def test_a_failure_names_the_rule_that_last_changed_the_value():
    (outcome,) = outcomes(example("Ada take: 3\nexpect heap is 8"))
    line = MATCHES.splitlines().index("    heap -= amount") + 1
    assert outcome.problems[0].because.endswith(f"test.rules:{line}. Take some matches.")


def test_a_refusal_by_another_rule_names_that_one():
    (outcome,) = outcomes(example("Ada take: 2\nrefuse Ben take: 2 by enuogh"))
    (problem,) = outcome.problems
    assert 'but the rule "no_copying" does' in problem.message
    assert 'Did you mean "enough"?' in problem.help


def test_a_decision_with_one_option_can_be_expected_after_other_expectations():
    lines = (
        "given heap = 4\nAda take: 3\nexpect heap is 1\nexpect Ben decides take\nexpect Ben wins"
    )
    assert outcomes(example(lines))[0].problems == ()


def test_examples_with_one_header_share_a_game_and_nothing_else():
    first, second, third = outcomes(
        example("given heap = 3\nexpect heap is 3"),
        example("expect heap is 10"),
        example("set limit = 5\nAda take: 5"),
    )
    assert [one.status for one in (first, second, third)] == ["passed"] * 3
    assert first.play.game is second.play.game is not third.play.game


def test_a_mistake_in_one_example_is_charged_to_it_alone():
    found = outcomes(example("expect heap is 10"), example("expect haep is 10"))
    assert [one.status for one in found] == ["passed", "failed"]


def test_the_text_shows_the_game_up_to_a_failure(matches):
    result = run_cli("test", matches(example("Ada take: 3\nexpect heap is 8", "Three")))
    assert result.exit_code == 1
    assert result.stdout == "FAILED: Three\nmatches.rules: 0 passed, 1 failed, 0 changed\n"
    assert "    Ada take: 3\n      heap: 10 -> 7\n" in result.stderr


def test_a_house_rule_runs_its_own_examples_and_says_how_it_changes_the_others(matches, tmp_path):
    matches(
        example("Ada take: 1\nexpect Ada.taken is 1", "Kept"),
        example("Ada take: 1\nexpect heap is 9", "Heap"),
        example("Ada take: 3", "Three"),
    )
    (tmp_path / "mean.rules").write_text(
        'game "Mean"\nextends "matches.rules"\nreplace the table has heap: 0 to 21 = 20\n'
        'rule modest for take:\n  "Never three."\n  must amount < 3\n'
        + example("refuse Ada take: 3 by modest", "Own")
    )
    for arguments in (["mean.rules"], ["matches.rules", "--with", "mean.rules"]):
        result = run_cli("test", *arguments)
        lines = [line.strip() for line in result.stdout.splitlines()]
        assert result.exit_code == 0
        assert lines[0] == "changed by this house rule: Heap"
        assert lines[1].endswith(": expect heap is 9")
        assert lines[2] == 'The example expects "heap is 9", but heap is 19.'
        assert "Never three. (mean.rules:6)" in result.stdout
        assert lines[-2:] == ["ok: Own", f"{arguments[0]}: 2 passed, 0 failed, 2 changed"]
    report = json.loads(run_cli("test", "mean.rules", "--json").stdout)
    assert (report["passed"], report["failed"], report["changed"]) == (2, 0, 2)


def test_a_change_is_put_down_to_the_file_or_flag_that_makes_it(matches, tmp_path):
    matches(example("Ada take: 1\nexpect heap is 9", "Heap"), example("Ada take: 3", "Three"))
    files = {
        "more": 'extends "matches.rules"\nreplace the table has heap: 0 to 21 = 20',
        "same": 'extends "more.rules"',
        "idle": 'extends "matches.rules"\nthe table has spare: Truth',
    }
    for name, text in files.items():
        (tmp_path / f"{name}.rules").write_text(f'game "{name}"\n{text}\n')

    def changes(*arguments):
        lines = run_cli("test", *arguments).stdout.splitlines()
        return [line for line in lines if line.startswith("changed by")] + lines[-1:]

    assert changes("same.rules") == [
        "same.rules: 1 passed, 0 failed, 0 changed (1 that more.rules has changed already)"
    ]
    assert json.loads(run_cli("test", "same.rules", "--json").stdout)["changed"] == 0
    for order in (["more.rules", "idle.rules"], ["idle.rules", "more.rules"]):
        found = changes("matches.rules", "--with", order[0], "--with", order[1])
        assert found[:-1] == ["changed by more.rules: Heap"]
    assert changes("more.rules", "--set", "limit=2")[:-1] == [
        "changed by this house rule: Heap",
        "changed by --set: Three",
    ]


def test_an_example_that_fails_in_its_own_file_too_is_no_change(matches, tmp_path):
    matches(example("expect heap is 0"))
    (tmp_path / "other.rules").write_text('game "Other"\nextends "matches.rules"\nset limit = 4\n')
    report = json.loads(run_cli("test", "other.rules", "--json").stdout)
    assert (report["failed"], report["changed"]) == (1, 0)


def test_set_changes_examples_but_not_those_that_set_the_option_themselves(matches):
    game = matches(example("Ada take: 3", "Usual"), example("set limit = 3\nAda take: 3"))
    result = run_cli("test", game, "--set", "limit=2")
    assert "changed by --set: Usual" in result.stdout
    assert result.stdout.endswith("1 passed, 0 failed, 1 changed\n")


@pytest.mark.parametrize(
    ("flags", "titles"),
    [
        ([], ["Two", "Small", "Three"]),
        (["--variant", "small"], ["Small"]),
        (["--players", "3"], ["Three"]),
    ],
)
def test_variant_and_players_pick_examples(matches, flags, titles):
    game = matches(
        example("expect heap is 10", "Two"),
        example("variant small\nexpect heap is 4", "Small"),
        'example "Three":\n  players A, B, C\n  expect C.taken is 0\n',
    )
    result = run_cli("test", game, *flags)
    assert result.stdout.splitlines()[:-1] == [f"ok: {title}" for title in titles]
    assert ("2 for other variants or players not run" in result.stdout) == bool(flags)


def test_a_title_stays_on_its_line(matches):
    result = run_cli("test", matches(example("expect heap is 10", r"a\nFAILED\u001b[2J")))
    assert result.stdout.splitlines()[0] == r"ok: a\nFAILED\u001b[2J"


@pytest.mark.parametrize("slip", ["e1_to_a1", "a1_b1_c1_d1_e1", "a1_too_e1"])
def test_a_misspelt_placement_does_not_pass_as_refused(slip):
    rules = f'extends battleship\nexample "It":\n  players Ada, Ben\n  refuse Ada place: {slip}\n'
    *_, outcome = run_examples(stack_from(rules), Setup())
    assert outcome.status == "failed"
    assert [problem.span.text for problem in outcome.problems] == [slip]


def test_a_number_out_of_range_is_refused_also_beside_a_name():
    rules = 'game "Gifts"\nplayers 2\nturn:\n'
    rules += "  give: active chooses rival from opponents, amount from 1 to 3\n  active wins\n"
    (outcome,) = run_examples(stack_from(rules + example("refuse Ada give: Ben, 4")), Setup())
    assert outcome.status == "passed"
