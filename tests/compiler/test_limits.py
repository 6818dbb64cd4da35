"""Input past a stated limit is refused by name, and input at it is accepted."""

import pytest

from ruleplay import RuleplayError, load
from ruleplay.compiler.validate import validate
from ruleplay.diagnostics import limits
from ruleplay.model.setup import Setup
from tests.helpers import game_from, play_out, run_cli, stack_from

HEAD = 'game "G"\nplayers 2\nthe table has x: Number\nturn:\n  if x > 0: active wins\n  x += 1\n'


def lines(form, count):
    return "".join(form.format(n=n, next=n + 1) + "\n" for n in range(count))


def listed(form, count):
    return ", ".join(form.format(n=n) for n in range(count))


def blocks(count):
    return "".join("  " + " " * n + "if yes:\n" for n in range(count)) + " " * 99 + "x = 1"


TOO_MUCH = {
    "a long line": ("# " + "x" * limits.LINE, "length of a line"),
    "brackets": ("  x = " + "(" * 5000 + "1" + ")" * 5000, "depth of nesting"),
    "open brackets": ("  x = " + "{" * 5000, "depth of nesting"),
    "operators": ("  x = " + "1 + " * 5000 + "1", "depth of nesting"),
    "dots": ("  x = active" + ".a" * 5000, "depth of nesting"),
    "blocks": (blocks(70), "depth of nesting"),
    "definitions": ("  x = f0\n" + lines("define f{n} = f{next}", 500), "nesting through"),
    "procedures": ("  f0\n" + lines("procedure f{n}: f{next}", 500), "nesting through"),
    "options": (lines("option f{n}: Number = f{next}", 500), "nesting through"),
    "kinds": (
        "  let y: K0 = 1\n" + lines("kind K{n}: 1 to count(K{next})", 500),
        "nesting through",
    ),
    "parts": ("  take: active chooses " + listed("a{n} from 1", 500), "nesting through"),
    "doubling constants": (
        "  x = f0\n" + lines("define f{n} = f{next} - f{next}", 40) + "define f40 = 1",
        "size of the program",
    ),
    "doubling procedures": (
        "  f0\n" + lines("procedure f{n}:\n  f{next}\n  f{next}", 40) + "procedure f40: x += 1",
        "size of the program",
    ),
    "slow constants": (
        lines("option o{n}: Number = count(a for each a in 1 to 900000)", 500),
        "size of the program",
    ),
    "board lines": ("board b:\n" + "  track 1 to 4000\n" * 99, "size of"),
    "large tables": (
        "board b:\n  track 1 to 4000\n" + lines("each field has a{n}: list of up to 256 Truth", 9),
        "size of the program",
    ),
    "declarations": (lines("define f{n} = 1", 2000), "number of declarations"),
    "variants": (lines('variant v{n}:\n  "A variant."', 65), "number of variants"),
    "phases": (lines("  phase p{n}", 201), "number of phases"),
    "added phases": ("  phase p\n" + lines("add phase p{n} after p", 200), "number of phases"),
    "players": ("replace players 2 to 17", "number of players"),
    "a track": ("board b:\n  track 1 to 999999999", "number of fields"),
    "a grid": ("board b:\n  grid 64 by 64", "number of fields"),
    "triangles": ("board b:\n  triangles 64", "number of fields"),
    "links": (
        "board b:\n  fields 0 to 200\n" + lines("  link 0 to {next}", 101),
        "links from a field",
    ),
    "members": ("kind A: 1 to 2001\nkind B: b, c\nkind C: every A of B", "number of members"),
    "faces": ("die d: " + listed("1 to 900", 900), "number of faces"),
    "a list": ("the table has pile: list of up to 257 Truth", "length of a list"),
    "sets as options": ("  take: active chooses s from ({n} for each n in 1 to 17)", "65,536"),
    "several things": ("  take: active chooses 2 picks from 0 to 5001", "more than 5,000"),
    "subsets": ("  x = count(subsets(1 to 17))", "subsets"),
    "a number": ("  x = 1000000001", "A number"),
    "digits": ("  x = " + "9" * 5000, "number of digits"),
    "the state": (
        "  field 1.seen = {}\nboard b:\n  track 1 to 4000\neach field has seen: set of Field",
        "size of the game's state",
    ),
}
JUST_ENOUGH = {
    "brackets": "  x = " + "(" * 60 + "1" + ")" * 60,
    "blocks": blocks(50),
    "otherwise if": "  if no: x = 1\n" + "  otherwise if no: x = 2\n" * 2000,
    "definitions": "  x = f0\n" + lines("define f{n} = f{next}", 60) + "define f60 = 1",
    "players": "replace players 16",
    "fields": "board b:\n  track 1 to 4000",
    "faces": "  roll d\ndie d: 1 to 1000",
    "the options of a decision": "  take: active chooses n from 0 to 65535",
}


@pytest.mark.parametrize(("text", "name"), TOO_MUCH.values(), ids=TOO_MUCH)
def test_too_much_is_refused_by_name(text, name):
    with pytest.raises(RuleplayError) as raised:
        raise RuleplayError(*validate(stack_from(HEAD + text), Setup()))
    (found,) = raised.value.diagnostics
    assert found.code == "limit"
    assert name in found.message


@pytest.mark.parametrize("text", JUST_ENOUGH.values(), ids=JUST_ENOUGH)
def test_what_is_within_a_limit_is_played(text):
    assert play_out(game_from(HEAD + text)).result.winners == (1,)


@pytest.mark.parametrize(
    ("command", "limit"), [("check", limits.RULE_FILE_BYTES), ("replay", limits.TRACE_BYTES)]
)
def test_a_file_that_is_too_large(command, limit, tmp_path):
    with (tmp_path / "large").open("wb") as file:
        file.truncate(limit + 1)
    result = run_cli(command, tmp_path / "large")
    assert f"in bytes is over the limit of {limit:,}" in result.stderr


def test_a_chain_of_extends(tmp_path):
    (tmp_path / "0.rules").write_text(HEAD)
    for n in range(1, limits.EXTENDS + 2):
        (tmp_path / f"{n}.rules").write_text(f'extends "{n - 1}.rules"')
    assert load(tmp_path / f"{limits.EXTENDS}.rules").title == "G"
    with pytest.raises(RuleplayError, match="depth of extends"):
        load(tmp_path / f"{limits.EXTENDS + 1}.rules")


def test_looking_ahead_too_far():
    plan = (
        "  plan:\n    repeat 30 times:\n      take: active chooses n from 1 to 9\n    must x is 0\n"
    )
    with pytest.raises(RuleplayError, match="Looking ahead in this plan is over the limit"):
        play_out(game_from(HEAD + plan))


def test_a_file_of_mistakes_gets_a_report_of_bounded_length():
    with pytest.raises(RuleplayError) as raised:
        stack_from("kind $\n" * 5000)
    assert len(raised.value.diagnostics) == 20
    with pytest.raises(RuleplayError) as raised:
        game_from(HEAD + lines("  x = unknown{n}", 2000))
    assert len(raised.value.diagnostics) == 50
