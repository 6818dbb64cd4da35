"""The search for leaks, with every sight and with secret decisions; and holes in card games."""

import json

import pytest

from ruleplay import replay
from tests.helpers import run_cli

GAME = """\
game "Secrets"
players {players}
kind Card: 1 to 5
the table has stock: pile of Card = Card, face down
the table has discards: pile of Card
each player has hand: pile of Card, {sight}
each player has secret note: 0 to 4
{declared}
setup dealing:
  shuffle stock
  for each player in players: draw from stock to player.hand
turn:
  {lines}
  game ends in a draw
"""
BOTH_WAYS = pytest.mark.parametrize("states", [20_000, 1], ids=["all", "random"])
OWN, NEXT = (f"pick: active chooses card from {who}.hand" for who in ("active", "after(active)"))
MARK = "mark: active secretly chooses n from 1 to 2"


def found(tmp_path, states, *lines, sight="seen by owner", players=2, declared=""):
    text = GAME.format(lines="\n  ".join(lines), sight=sight, players=players, declared=declared)
    (tmp_path / "x.rules").write_text(text)
    flags = "--deep", "--json", "--games", 300, "--max-states", states
    report = json.loads(run_cli("check", tmp_path / "x.rules", *flags).stdout)
    return [one for one in report["diagnostics"] if one["severity"] == "error"]


@BOTH_WAYS
@pytest.mark.parametrize(
    ("sight", "lines", "leaks"),
    [
        ("seen by owner", [OWN], False),
        ("seen by owner", [NEXT], True),
        ("seen by others", [OWN], True),
        ("seen by others", [NEXT], False),
        ("face down", [OWN], True),
        ("top face up", [NEXT], False),
        ("top face up", ["draw from stock to after(active).hand", NEXT], False),
        ("top face up", ["draw 2 from stock to after(active).hand", NEXT], True),
        ("face down", ["show after(active).hand to active", NEXT], False),
        ("face down", ["show after(active).hand to opponents", NEXT], True),
        ("face down", ["pick: active chooses n from 1 to count(active.hand)"], False),
    ],
)
def test_options_may_depend_only_on_what_is_seen(tmp_path, states, sight, lines, leaks):
    codes = [one["code"] for one in found(tmp_path, states, *lines, sight=sight)]
    assert codes == ["leak"] * leaks


@BOTH_WAYS
@pytest.mark.parametrize(("partner", "leaks"), [(2, False), (3, True)])
def test_a_team_sees_its_own_cards(tmp_path, states, partner, leaks):
    teams = f"team us: seats 1, {partner}\nteam them: seats {5 - partner}"
    errors = found(tmp_path, states, NEXT, sight="seen by team", players=3, declared=teams)
    assert [one["code"] for one in errors] == ["leak"] * leaks


@BOTH_WAYS
@pytest.mark.parametrize(("who", "leaks"), [("active", False), ("after(active)", True)])
def test_a_secret_roll_is_seen_by_whoever_rolls(tmp_path, states, who, leaks):
    lines = f"{who} secretly rolls die", "pick: active chooses n from 1 to 3 where n <= die"
    errors = found(tmp_path, states, *lines, declared="die die: 1 to 3")
    assert [one["code"] for one in errors] == ["leak"] * leaks


@BOTH_WAYS
@pytest.mark.parametrize(
    "lines",
    [
        ["if first(active.hand) is 1:", f"  {MARK}", "  active.note = n"],
        ["repeat first(active.hand) times:", f"  {MARK}", "  active.note = n"],
        [f"{MARK} where n >= first(active.hand)", "otherwise: end phase", "active.note = n"],
        ["repeat 3 times:", f"  {MARK}", "  if n is 1: end loop", "  active.note += 1"],
        ["for each p in players where first(p.hand) is 1:", "  " + MARK.replace("active", "p")],
    ],
)
def test_the_number_of_secret_decisions_must_not_tell(tmp_path, states, lines):
    (error,) = found(tmp_path, states, "phase acting:", *(f"  {line}" for line in lines))
    assert 'is asked for "mark" gives a secret away' in error["message"]
    assert not any(replay(error[key]).divergence for key in ("trace", "other_trace"))


@BOTH_WAYS
@pytest.mark.parametrize(
    "lines",
    [
        [MARK, "if first(active.hand) is 1: active.note = n"],
        ["if first(active.hand) is 1:", f"  {MARK}", "  put all from active.hand on discards"],
        ["reveal active.hand", "if first(active.hand) is 1:", f"  {MARK}", "  active.note = n"],
        [
            "repeat 2 times:",
            f"  {MARK}",
            "  if n is 1: end loop",
            "  put first(active.hand) under stock",
            "  draw from stock to active.hand",
        ],
        ["keep: active secretly chooses any kept from active.hand", "active.note = count(kept)"],
    ],
)
def test_secret_decisions_may_tell_what_the_table_sees_anyway(tmp_path, states, lines):
    assert found(tmp_path, states, *lines) == []


ROUNDS = """\
game "Rounds"
players 2
kind Card: calm, storm, echo, never
the round has stock: pile of Card = [calm, storm, echo], face down
the round has discards: pile of Card
ability turned for Card, up to {depth} deep
ability turned of storm: active drops out{scope}
ability turned of never: active wins
ability turned of echo:
  if stock is not empty: turn_up
procedure turn_up:
  draw from stock to discards
  do turned of first(discards)
round setup shuffling: shuffle stock
turn:
  turn_up
  if stock is empty or count(remaining) < 2: end round
round ending counting:
  if {ending}: game ends in a draw
"""


@pytest.mark.parametrize(
    ("changes", "code"),
    [
        ({}, "never-fired"),
        ({"scope": ""}, "no-option"),
        ({"depth": 1}, "limit"),
        ({"ending": "never in discards"}, "never-ends"),
    ],
)
def test_holes_in_rounds_and_abilities_are_found(tmp_path, changes, code):
    sound = {"depth": 2, "scope": " for the round", "ending": "round_number is 3"}
    (tmp_path / "x.rules").write_text(ROUNDS.format(**sound | changes))
    report = json.loads(
        run_cli("check", tmp_path / "x.rules", "--deep", "--json", "--games", 200).stdout
    )
    (one,) = report["diagnostics"]
    assert one["code"] == code
    assert code != "never-fired" or one["line"] == 8
