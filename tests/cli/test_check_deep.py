"""`ruleplay check --deep`: what it explores and how it reports. For what it finds, see
tests/analysis/explore/test_broken_games.py."""

import json
import signal
import subprocess
import sys
import textwrap

import pytest

from ruleplay import replay
from tests.analysis.small_games import ONE_ROLL
from tests.helpers import ROOT, run_cli

BROKEN = ROOT / "tests" / "analysis" / "explore" / "broken"


@pytest.fixture
def deep(tmp_path):
    def run(text, *flags):
        path = tmp_path / "game.rules"
        path.write_text(textwrap.dedent(text))
        return json.loads(run_cli("check", "--deep", "--json", path, *flags).stdout)

    return run


def codes(report):
    return [one["code"] for one in report["diagnostics"]]


def test_it_says_whether_it_visited_all_states_or_played_games():
    # 5,478 is the well-known number of legal tic-tac-toe positions.
    assert "2 players: all 5,478 states\n" in run_cli("check", "--deep", "tic-tac-toe").stdout
    result = run_cli("check", "--deep", "tic-tac-toe", "--max-states", 999, "--games", 500)
    assert (
        result.stdout == "2 players: 500 random games, too many states for all\ntic-tac-toe: ok\n"
    )


CHOICES = """
    game "Choices"
    players 2 to 3
    die die: 1 to 6
    option ending: quick, slow
    option idle: one, other
    turn:
      phase rolling:
        roll die
        if die is 6 or (ending is quick and die is 5): active wins
    variant first:
      "As it is."
    variant second:
      replace phase rolling:
        roll die
        if die is 1 and idle is idle: active wins
"""


@pytest.mark.parametrize(
    ("flags", "explored"),
    [
        ([], ["first 2", "first 3", "first 2 slow", "second 2", "second 3"]),
        (["--variant", "first", "--players", "3"], ["first 3", "first 3 slow"]),
        (["--players", "A,B", "--set", "ending=slow"], ["first 2 slow", "second 2 slow"]),
    ],
)
def test_it_tries_each_variant_number_of_players_and_option_that_matters(deep, flags, explored):
    runs = deep(CHOICES, *flags)["explored"]
    said = [[run["variant"], str(run["players"]), *run["options"].values()] for run in runs]
    assert list(map(" ".join, said)) == explored
    assert {run["method"] for run in runs} == {"states"}


PURSE = """
    game "Purse"
    players 1
    option target: 5 to 20 = 9
    die die: 1 to 6
    the table has coins: 0 to 14
    turn:
      roll die
      coins += die
      if coins >= target: active wins
"""


def test_a_number_is_tried_at_its_neighbours_and_ends_and_the_rest_is_named(deep, tmp_path):
    report = deep(PURSE)
    assert [run["options"].get("target") for run in report["explored"]] == [None, *"58", "10", "20"]
    (found,) = report["diagnostics"]
    assert replay(found["trace"]).divergence.diagnostic.code == "out-of-range"
    assert [place["line"] for place in found["related"]] == [6, 4]
    assert [(one["option"], one["values"]) for one in report["untried"]] == [
        ("target", "6 to 7, 11 to 19")
    ]
    text = run_cli("check", "--deep", tmp_path / "game.rules").stdout
    assert "Not tried (--set tries a value):\n  target: 6 to 7, 11 to 19\n" in text
    pinned = deep(PURSE, "--set", "target=9")
    assert pinned["ok"] and pinned["untried"] == []


def test_a_fault_of_the_usual_game_is_shown_there_though_an_option_gets_to_it_sooner(deep):
    text = PURSE.replace("= 9", "= 19").replace("0 to 14", "0 to target")
    (found,) = deep(text)["diagnostics"]
    assert "set target" not in found["trace"]
    assert [place["message"] for place in found["related"]] == ["it is declared here"]


def test_what_is_left_of_each_sort_of_option_is_named(deep):
    text = ONE_ROLL.replace("players 2", "players 2 to 3\noption top: Card = c1")
    text += "kind Card: " + ", ".join(f"c{number}" for number in range(1, 16)) + "\n"
    untried = deep(text, "--games", 10)["untried"]
    assert [(one["option"], one["values"]) for one in untried] == [
        ("top", "c14, c15"),
        ("needed", "2"),
        ("needed", "1"),
        ("prizes", "any other list"),
        ("lucky", "any other set"),
        ("bonus", "-2 or less, 2 or more"),
        (None, "other values of two or more options together"),
        (None, "other values of options where the number of players is 3"),
    ]
    assert untried[2]["reason"] == "The first player must be able to lose."


def test_all_states_are_visited_where_an_option_makes_a_large_game_small():
    result = run_cli("check", "--deep", "pig", "--games", 50, "--max-states", 1_000)
    assert "2 players, target=2: all " in result.stdout


def test_a_fault_with_only_one_number_of_players_is_found(deep):
    text = """
        game "Three seats"
        players 2 to 4
        the table has seats: list of up to 3 Player
        turn:
          phase sitting:
            add active to seats
            if active.seat is count(players): active wins
    """
    (found,) = deep(text)["diagnostics"]
    assert found["code"] == "list-full"
    assert "players Player1, Player2, Player3, Player4\n" in found["trace"]


RARE = """
    game "Twelve sixes"
    players 1
    die die: 1 to 6
    the table has streak: 0 to 12
    turn:
      phase rolling:
        roll die
        if die is not 6: game ends in a loss
        streak += 1
        if streak is 12: active wins
"""


def test_a_branch_that_only_the_search_of_states_reaches_has_fired(deep):
    report = deep(RARE)
    assert report["diagnostics"] == report["never_fired"] == []


def test_a_branch_that_random_games_miss_is_listed_but_is_no_warning(deep):
    report = deep(RARE, "--max-states", 3)
    assert report["ok"] and report["diagnostics"] == []
    assert [(gap["line"], gap["certain"]) for gap in report["never_fired"]] == [(11, False)]


def test_a_game_that_can_go_on_for_ever_but_can_always_end_is_sound(deep):
    text = """
        game "Dither"
        players 2
        die die: 1 to 6
        turn:
          phase dithering:
            again: active chooses staying from yes, no
            if staying: go to phase dithering
            roll die
            if die is 6: active wins
    """
    assert codes(deep(text)) == []


def test_a_game_that_random_play_never_finishes_is_sound_if_good_play_can(deep):
    text = """
        game "Combination lock"
        players 1
        the table has right: 0 to 12
        turn:
          phase trying:
            dial: active chooses digit from 0 to 9
            if digit is 7: right += 1
            otherwise: right = 0
            if right is 12: active wins
    """
    assert codes(deep(text)) == []
    assert codes(deep(text, "--max-states", 2)) == []


def test_a_count_of_rounds_does_not_keep_the_search_busy(deep):
    text = """
        game "Rounds"
        players 1
        the table has round: Number
        turn:
          phase waiting:
            round += 1
            wait: active chooses stopping from yes, no
            if stopping: active wins
    """
    report = deep(text, "--max-states", 100_000)
    assert codes(report) == [] and report["explored"][0]["method"] == "playouts"


def test_several_mistakes_are_reported_together_each_once(deep):
    text = """
        game "Two holes"
        players 2 to 4
        die die: 1 to 6
        the table has pot: 0 to 3
        turn:
          phase rolling:
            roll die
            if die is 1: pot += 4
            pick: active chooses n from 1 to 5 where n >= die
            active wins
    """
    assert sorted(codes(deep(text))) == ["no-option", "out-of-range"]


def test_a_set_up_that_breaks_down_is_found(deep):
    text = """
        game "Too few cards"
        players 2 to 4
        kind Card: one, two, three
        the table has secret deck: set of Card = Card
        each player has secret card: optional Card
        setup cards:
          for each player in players: deal from deck to player.card
        turn:
          phase winning: active wins
    """
    (found,) = deep(text)["diagnostics"]
    assert replay(found["trace"]).divergence.diagnostic.code == "nothing-to-deal"


def test_a_secret_that_was_revealed_or_is_ones_own_is_no_leak(deep):
    text = """
        game "Open cards"
        players 2
        kind Card: 1 to 4
        the table has secret deck: set of Card = Card
        each player has secret hand: set of Card
        setup cards:
          for each player in players: deal 2 from deck to player.hand
        turn:
          phase playing:
            own: active chooses mine from active.hand
            {reveal}
            steal: active chooses theirs from after(active).hand
            active wins
    """
    assert codes(deep(text.format(reveal="reveal after(active).hand"))) == []
    assert codes(deep(text.format(reveal=""))) == [], "the other two cards follow from one's own"
    bigger = text.replace("1 to 4", "1 to 5")
    for flags in ([], ["--max-states", 2]):
        assert codes(deep(bigger.format(reveal="reveal after(active).hand"), *flags)) == []
        assert codes(deep(bigger.format(reveal=""), *flags)) == ["leak"]


def test_the_same_seed_gives_the_same_report():
    flags = ["check", "--deep", BROKEN / "late-leak.rules", "--games", 1000, "--max-states", 1000]
    first, again, other = (run_cli(*flags, "--seed", seed).stderr for seed in (1, 1, 2))
    assert first == again != other


def test_the_trace_in_the_text_replays_as_it_is_printed():
    result = run_cli("check", "--deep", BROKEN / "no-draw.rules")
    assert result.exit_code == 1
    stopped = replay(result.stderr.partition("This game gets there:\n")[2]).divergence
    assert (stopped.kind, stopped.diagnostic.code) == ("fault", "no-option")


def test_traces_are_saved_with_their_rules(tmp_path):
    folder = tmp_path / "found" / "today"
    games = BROKEN / "pit.rules", BROKEN / "peeking-poker.rules"
    run_cli("check", "--deep", *games, "--traces", folder)
    saved = sorted(folder.iterdir())
    assert [path.name for path in saved] == ["1-never-ends.trace", "2-leak.trace", "3-leak.trace"]
    assert all(run_cli("replay", path).exit_code == 0 for path in saved)


def test_a_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "file").touch()
    result = run_cli("check", "--deep", BROKEN / "pit.rules", "--traces", tmp_path / "file" / "sub")
    assert result.exit_code == 2
    assert "never-ends" in result.stderr and "unwritable-file" in result.stderr


def test_rules_with_a_mistake_are_not_played(deep):
    report = deep('game "Slip"\nplayers 2\nturn:\n  phase only: actve wins\n')
    assert not report["ok"] and report["explored"] == []


@pytest.mark.parametrize("flag", ["--games", "--max-states", "--seed", "--traces"])
def test_a_flag_of_deep_is_not_ignored_without_it(flag):
    result = run_cli("check", "pig", flag, 5)
    assert result.exit_code == 2 and f"{flag} works only with --deep" in result.stderr


ANNOUNCING = """
import sys
from ruleplay.cli import deep, main

def announced(*arguments, explore=deep.explore):
    print("begun", flush=True)
    return explore(*arguments)

deep.explore = announced
sys.argv = ["ruleplay", "check", "--deep", "ludo", "--games", "1000000000"]
main.main()
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_ctrl_c_ends_it_without_waiting_for_native_code():
    with subprocess.Popen(
        [sys.executable, "-c", ANNOUNCING],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            assert process.stdout.readline() == "begun\n"
            process.send_signal(signal.SIGINT)
            assert process.wait(timeout=60) == -signal.SIGINT
            assert process.stderr.read() == ""
        finally:
            process.kill()
