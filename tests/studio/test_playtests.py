"""`balance --playtests`. The expected figures are worked out by hand from these traces."""

import json
from functools import partial

import pytest

import ruleplay
from ruleplay.analysis.balance.playtests import Said, playtests_of
from ruleplay.model.measures import Pace
from ruleplay.traces.read import open_trace
from tests.helpers import run_cli

STAMP = "# playtest begun 2026-01-01T20:00:00, revision 0, step 0\n"
HEAD = "trace 1\ngame pig\nset target = {}\nplayers Ada, Ben\nseed 1, index 0, bots human, {}\n"
TRACES = {
    "ben.trace": STAMP
    + HEAD.format(10, "human")
    + """roll die: 4  # +2.0s
# remark by "Ada": Too <b>easy</b>
Ada act: hold  # +10.0s
roll die: 6  # +4.0s
Ben act: roll  # +14.0s
roll die: 2
Ben act: roll  # +900.0s
roll die: 5  # +3600.0s
""",
    "bot.trace": STAMP
    + HEAD.format(10, "random")
    + "roll die: 3\nAda act: hold  # +6.0s\nroll die: 6\nBen act: roll\nroll die: 6\n",
    "other-target.trace": HEAD.format(6, "human") + "roll die: 6\n",
    "taken-over.trace": STAMP
    + HEAD.format(10, "human")
    + "roll die: 6\nAda act: roll\nroll die: 6\n",
    "tried.trace": STAMP + HEAD.format(10, "human") + "roll die: 3\nAda act: hold  # +0.5s\n",
    "untouched.trace": STAMP + HEAD.format(10, "human"),
    "other-game.trace": "game tic-tac-toe\nplayers Ada, Ben\n",
    "wrong.trace": HEAD.format(10, "human") + "roll die: 7\n",
}


@pytest.fixture
def traces(folder):
    for name, text in TRACES.items():
        (folder / name).write_text(text)
    return {name: partial(open_trace, folder / name) for name in TRACES}


def test_the_pace_and_the_games_are_read_from_traces(traces):
    found = playtests_of(ruleplay.load("pig", options={"target": 10}), traces)
    # Only ben.trace counts. Decisions: 10 and 14 seconds. Rolls: 2, 4, one by itself, and breaks.
    assert (found.pace, found.timed) == (Pace(decision=12, roll=2), 4)
    assert [(one.file, one.is_comparable, one.minutes) for one in found.games] == [
        ("ben.trace", True, 0.5),
        ("bot.trace", False, None),
        ("other-target.trace", False, None),
        ("taken-over.trace", False, None),
    ]
    assert found.games[0].remarks == (Said(1, "Ada act: hold", "Ada", "Too <b>easy</b>"),)
    assert [name for name, _ in found.left_out] == ["wrong.trace"]


def test_a_game_of_the_studio_is_a_playtest(desk, folder):
    table = desk.new_table("tic-tac-toe", players=["Ada", "Ben"], seats=["human", "human"])
    while desk.table["prompt"]:
        desk.move()
    read = partial(open_trace, folder / "playtests" / f"{table}.trace")
    found = playtests_of(ruleplay.load("tic-tac-toe"), {table: read})
    # Filling the fields in their order gives the first player a diagonal with the seventh move.
    assert found.timed == 7
    assert found.games[0].is_comparable and found.games[0].result.winners == (0,)


def test_without_a_real_game_balance_does_not_begin(traces, folder):
    refused = run_cli("balance", "ludo", "--playtests", folder)
    assert refused.exit_code == 2 and "None of these traces is a game of Ludo" in refused.output


@pytest.mark.slow
def test_balance_takes_its_pace_from_real_games_and_sets_them_beside_the_bots(traces, folder):
    command = "balance pig --set target=10 --bots random --effort 1 --games 500 --workers 1"
    balance = partial(run_cli, *command.split())
    real = ("--playtests", folder, "--playtests", folder / "ben.trace")
    found = json.loads(balance(*real, "--json", "--html", folder / "a.html").stdout)
    given = json.loads(
        balance("--pace", "12 seconds a decision, 2 seconds a roll", "--json").stdout
    )
    assert found["minutes"] == given["minutes"] and given["playtests"] is None
    assert (found["playtests"]["compared"], found["playtests"]["wins"]) == (1, [0, 1])
    assert "Ada: Too &lt;b&gt;easy" in (folder / "a.html").read_text()
    text = " ".join(balance(*real).stdout.split())
    assert "4 timed moves of real play: 12.0 seconds a decision, 2.0 seconds a roll" in text
    assert "Seat 2 wins 100 %" in text and "wrong.trace is left out" in text
    own = json.loads(balance(*real, "--pace", "1 second a turn", "--json").stdout)
    assert own["minutes"]["pace"] == Pace(turn=1)._asdict()
