"""The expected settings are worked out from the rules: the games here have simple formulas."""

import json
import shlex
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from pathlib import Path

import pytest

import ruleplay
from ruleplay.analysis.tuning.space import Space
from ruleplay.cli.tune_flags import wanted
from tests.helpers import game_from, run_cli

DUEL = """\
game "Duel"
players 2
die die: 1 to 10
option first_aim: 0 to 10 = 5
option second_aim: 0 to 10 = 5

turn:
  roll die
  if die <= [first_aim, second_aim][active.seat]: active wins
"""

COUNTING = """\
game "Counting"
players 2
kind Colour: red, green, blue
kind Card with cost, wild:
  copper: 0, no
  forge:  4, no
option laps: 1 to 12 = 3
option extra: Number = 2
option fines: list of up to 3 Number = [1, 2]
option colours: set of Colour = {red}
option pause: without, with_pause
option limit: optional 0 to 3 = none
require no_seven: laps is not 7
  "Seven laps bring bad luck."
the table has count_so_far: 0 to 20

define length = laps + extra + sum(fines) + count(colours) + copper.cost + forge.cost
define waiting:
  10 if pause is with_pause
  0 otherwise

turn:
  count_so_far += 1
  if count_so_far >= length + waiting: active wins
"""
"""It lasts 3 + 2 + 3 + 1 + 4 = 13 turns, and breaks down if it is to last more than 20."""

QUICK = {"bots": "random", "games": 100, "workers": 1}
FLAGS = ("--bots", "random", "--games", 100, "--workers", 1)


def first_wins(first, second):
    return first / 10 / (1 - (1 - first / 10) * (1 - second / 10))


@pytest.fixture(scope="module")
def counting():
    return game_from(COUNTING)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("counting.rules").write_text(COUNTING)
    return tmp_path


def test_the_smallest_fair_change_is_that_of_the_formula():
    fair = [pair for pair in product(range(1, 11), repeat=2) if abs(first_wins(*pair) - 0.5) < 0.05]
    steps = min(abs(first - 5) + abs(second - 5) for first, second in fair)
    tuning = ruleplay.tune(game_from(DUEL), "all", fair=True, within=5, bots="random", workers=1)
    first, second = tuning.options.values()
    assert tuning.met and tuning.is_smallest
    assert (first, second) in fair and abs(first - 5) + abs(second - 5) == steps
    assert tuning.before.figures[0].value == pytest.approx(2 / 3, abs=0.02)
    checked = ruleplay.simulate(tuning.game, tuning.after.games)
    assert tuning.after.figures[0].value == checked.wins[0].value


def test_rules_that_meet_the_wishes_are_left_alone(counting):
    tuning = ruleplay.tune(counting, "laps", turns=(13, 20), **QUICK)
    assert (tuning.met, tuning.options, tuning.changes, tuning.tried) == (True, {"laps": 3}, {}, 1)


def test_the_nearest_is_given_and_what_cannot_be_played_is_told(counting):
    tuning = ruleplay.tune(counting, {"laps": [2, 7, 10, 11]}, turns=(25, 30), **QUICK)
    assert (tuning.met, tuning.changes) == (False, {"laps": 10})
    refused, broken = tuning.passed_over
    assert (refused.changes, refused.reason) == ({"laps": 7}, "Seven laps bring bad luck.")
    assert broken.changes == {"laps": 11} and "21" in str(broken.reason)
    assert refused.broken_game is None and broken.broken_game is not None


def test_rules_that_break_down_can_be_tuned_until_they_do_not():
    game = game_from(COUNTING, settings={"laps": (11, None)})
    tuning = ruleplay.tune(game, "laps", turns=(0, 99), **QUICK)
    assert (tuning.before, tuning.changes) == (None, {"laps": 10})
    with pytest.raises(ruleplay.RuleplayError, match="21"):
        ruleplay.tune(game, {"laps": [12]}, turns=(0, 99), **QUICK)


def test_games_that_do_not_end_meet_no_wish():
    game = game_from(DUEL, settings={"first_aim": (0, None), "second_aim": (0, None)})
    tuning = ruleplay.tune(game, {"first_aim": [0, 10]}, fair=True, max_turns=50, **QUICK)
    assert not tuning.met and not tuning.before.met


def test_a_large_space_is_optimised_and_the_change_shrunk(counting, capfd, recwarn):
    tuning = ruleplay.tune(counting, ["extra", "*.cost"], turns=(8, 8), trials=50, **QUICK)
    assert tuning.settings > 50 >= tuning.tried
    assert tuning.met and tuning.options["copper.cost"] == 0
    assert tuning.options["extra"] + tuning.options["forge.cost"] == 1
    assert capfd.readouterr() == ("", "") and not recwarn


@pytest.mark.slow
def test_a_narrow_wish_is_found_in_a_wide_range():
    text = COUNTING.replace("1 to 12 = 3", "1 to 5000 = 3").replace("0 to 20", "0 to 6000")
    tuning = ruleplay.tune(game_from(text), "laps", turns=(810, 815), **QUICK)
    assert tuning.changes == {"laps": 800}


@pytest.mark.slow
def test_changes_that_help_only_together_are_found():
    rule = "if laps > 8 and extra > 4: active wins\n  count_so_far += 1"
    game = game_from(COUNTING.replace("count_so_far += 1", rule))
    tuning = ruleplay.tune(game, ["laps", "extra"], turns=(1, 1), trials=80, **QUICK)
    assert tuning.changes == {"laps": 9, "extra": 5}


@pytest.mark.slow
def test_the_result_depends_on_the_seed_alone():
    def tuned(**crew):
        vary = ["first_aim", "second_aim"]
        return ruleplay.tune(game_from(DUEL), vary, fair=True, bots="random", trials=40, **crew)

    with ProcessPoolExecutor(2) as pool:
        assert tuned(workers=1) == tuned(workers=3) == tuned(executor=pool)


@pytest.mark.slow
def test_learned_players_confirm_with_the_games_of_simulate_under_the_house_rule(folder):
    flags = [
        "--vary",
        "target=10-40",
        "--turns",
        "4-6",
        "--bots",
        "learned:2",
        "-o",
        "short.rules",
        "--json",
    ]
    found = json.loads(run_cli("tune", "pig", *flags).stdout)
    game = ruleplay.load("short.rules")
    checked = ruleplay.simulate(game, found["after"]["games"], bots="learned:2")
    assert found["met"] and game.options["target"] == found["options"]["target"]
    assert found["after"]["figures"][2]["value"] == checked.turns.mean


@pytest.mark.slow
def test_minutes_follow_the_pace(counting):
    pace = ruleplay.Pace(turn=30, game=60)
    tuning = ruleplay.tune(counting, "laps", minutes=(8.5, 10), pace=pace, **QUICK)
    assert tuning.changes == {"laps": 5} and tuning.after.figures[-1].value == 8.5


def test_the_house_rule_checks_and_the_suggested_command_runs(folder):
    Path("rules").mkdir()
    flags = (
        "--vary",
        "fines=[0,1],[1,1]",
        "--turns",
        "13-13",
        "--set",
        "extra=4",
        "-o",
        "rules/s.rules",
    )
    said = run_cli("tune", "counting.rules", *flags, *FLAGS).stdout
    assert Path("rules/s.rules").read_text().splitlines() == [
        'game "Counting, tuned"',
        '  "Tuned for 2 players, played by random: 13 to 13 turns on average."',
        'extends "../counting.rules"',
        "",
        "set extra = 4  # instead of 2",
        "set fines = [0, 1]  # instead of [1, 2]",
    ]
    assert run_cli("check", "rules/s.rules").exit_code == 0
    assert run_cli("fmt", "--check", "rules/s.rules").exit_code == 0
    checked = run_cli(*shlex.split(said.splitlines()[-1])[1:], "--json")
    assert json.loads(checked.stdout)["turns"]["mean"] == 13


def test_nothing_is_written_if_the_wishes_are_not_met(folder):
    flags = ("--vary", "pause", "--turns", "1-2", "-o", "out.rules", "--json")
    found = json.loads(run_cli("tune", "counting.rules", *flags, *FLAGS).stdout)
    assert (found["met"], found["options"], found["file"]) == (False, {"pause": "without"}, None)
    assert found["passed_over"][0]["changes"] == {"pause": "with_pause"}
    assert not Path("out.rules").exists()


def test_the_house_rule_extends_the_file_that_it_needs(folder):
    Path("a.rules").write_text('extends "counting.rules"\nset laps = 4\n')
    Path("b.rules").write_text('extends "counting.rules"\nset extra = 1\n')
    both = ("tune", "counting.rules", "--with", "a.rules", "--with", "b.rules", *FLAGS)
    run_cli(*both, "--vary", "laps=5", "--turns", "14-14", "-o", "c.rules")
    assert 'extends "a.rules"' in Path("c.rules").read_text()
    game = ruleplay.load("counting.rules", house_rules=["a.rules", "b.rules", "c.rules"])
    assert (game.options["laps"], game.options["extra"]) == (5, 1)
    refused = run_cli(*both, "--vary", "laps,extra", "--fair", "-o", "d.rules")
    assert refused.exit_code == 2 and "only one of the files" in refused.stderr


@pytest.mark.parametrize(
    "texts",
    [
        ["laps=1-3", "forge.cost=5,6", "pause"],
        ["laps=1..3,forge.cost=5,6,pause"],
        ["laps = 1 to 3, forge.cost = 5, 6 pause"],
        ["pause, laps=1\u20133 f*.cost=5", "forge.cost=6"],
    ],
)
def test_several_names_can_be_typed_in_many_ways(counting, texts):
    assert wanted(counting, texts) == {"laps": range(1, 4), "forge.cost": [5, 6], "pause": None}


@pytest.mark.parametrize(
    ("text", "count", "farthest", "steps"),
    [
        ("laps", 12, 12, 9),
        ("extra", 8, 7, 5),
        ("extra=-4--1", 5, -4, 6),
        ("forge.cost", 13, 12, 8),
        ("limit", 5, 3, 1),
        ("colours", 8, {"green", "blue"}, 3),
        ("fines", 64, (7, 7), 11),
        ("fines=[1,1],[3,2,1]", 3, (3, 2, 1), 3),
    ],
)
def test_the_values_of_each_type_come_nearest_first(counting, text, count, farthest, steps):
    space = Space(counting, wanted(counting, [text]))
    points = list(space.nearest_first())
    assert len(set(points)) == len(points) == space.count == count
    assert points[0] == space.origin and points == sorted(points, key=space.size)
    assert [*space.changes(points[-1]).values()] == [farthest]
    assert space.size(points[-1])[0] == steps


def test_the_steps_between_fields_follow_the_board():
    rule = "extends safiras\noption home: Field = start\n"
    game = ruleplay.load("x.rules", texts={"x.rules": rule})
    space = Space(game, {"home": [30, 2]})
    found = [(space.settings(p)["home"], space.size(p)[0]) for p in space.nearest_first()]
    assert found == [("start", 0), (2, 2), (30, 30)]


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ("--vary laps", "no wish"),
        ("--vary laps extar --fair", 'Did you mean "extra"'),
        ("--vary laps=0-5 --fair", "cannot be 0"),
        ("--vary laps=5-2 --fair", "2-5"),
        ("--vary laps=3 --fair", "no other value"),
        ("--vary extra=0-999999999 --fair", "10,000"),
        ("--vary players --fair", "--players"),
        ("--vary laps --turns 12", "no range"),
        ("--vary laps --turns 1.000-2.000", "no range"),
        ("--vary laps --within 0", "above 0"),
        ("--vary laps --minutes 1-2 --bots best", "not timed"),
        ("--vary laps --fair -o counting.rules", "exists already"),
        ("--vary laps --fair -o out.txt", "out.rules"),
    ],
)
def test_a_slip_is_refused_with_its_cause(folder, flags, said):
    result = run_cli("tune", "counting.rules", "--workers", 1, *flags.split())
    assert result.exit_code and said in result.stderr


def test_a_game_without_opponents_cannot_be_made_fair():
    with pytest.raises(ruleplay.RuleplayError, match="nothing to make fair"):
        ruleplay.tune(game_from(DUEL.replace("players 2", "players 1")), "all", fair=True)
