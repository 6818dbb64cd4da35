"""`ruleplay solve`."""

import json
import signal
import sys

import pexpect
import pytest

from tests.analysis.solver.graph_games import STREAK
from tests.helpers import run_cli


def test_json():
    found = json.loads(run_cli("solve", "kuhn-poker", "--players", "Ann,Bo", "--json").stdout)
    for bound in ("error", "turns_error", "scores_error"):
        assert 0 < found.pop(bound) < 1e-12
    assert found.pop("states") > 0
    assert found == {
        "wins": pytest.approx([9 / 16, 7 / 16]),
        "draws": 0,
        "losses": 0,
        "endless": 0,
        "turns": pytest.approx(1.5),
        "scores": pytest.approx([1 / 8, -1 / 8]),
        "play": "random",
        "players": ["Ann", "Bo"],
    }


def test_text_lines_up_wide_names():
    assert run_cli("solve", "kuhn-poker", "--players", "花子,Bo").stdout.splitlines()[2:7] == [
        "花子 wins            0.562500000   56.25%",
        "Bo wins              0.437500000   43.75%",
        "Mean turns           1.500000000",
        "Mean score of 花子   0.125000000",
        "Mean score of Bo    -0.125000000",
    ]


def test_a_game_without_end(tmp_path):
    path = tmp_path / "ever.rules"
    path.write_text('game "Ever"\nplayers 1\ndie die: 1 to 2\nturn:\n  phase only:\n    roll die\n')
    found = json.loads(run_cli("solve", path, "--json").stdout)
    assert (found["wins"], found["endless"], found["turns"]) == ([0], 1, None)
    assert "Never ends" in run_cli("solve", path).stdout


@pytest.mark.parametrize(
    ("need", "turns", "said"), [(40, (8**41 - 8) / 7, "1.519117709e+36"), (400, None, "too long")]
)
def test_a_very_long_game(need, turns, said, tmp_path):
    path = tmp_path / "streak.rules"
    path.write_text(STREAK.format(players=1, need=need))
    found = json.loads(run_cli("solve", path, "--json").stdout, parse_constant=pytest.fail)
    assert (found["wins"], found["endless"], found["turns"]) == ([1], 0, pytest.approx(turns))
    assert said in run_cli("solve", path).stdout


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ("four-in-a-row --max-states 1000", "more than 1,000 states"),
        ("goofspiel --play best", "too many ways"),
        ("goose --players 3 --play best", "one or two players"),
    ],
)
def test_a_refusal_gives_the_reason_and_points_to_simulate(arguments, reason):
    result = run_cli("solve", *arguments.split())
    assert (result.exit_code, result.stdout) == (1, "")
    assert reason in result.stderr
    assert "ruleplay simulate" in " ".join(result.stderr.split())
    found = json.loads(run_cli("solve", *arguments.split(), "--json").stdout)
    assert [one["code"] for one in found["diagnostics"]] == ["unsolvable"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_ctrl_c_is_not_left_waiting_for_python():
    """The signal itself ends the process, even within a long call of SciPy's."""
    arguments = ["-m", "ruleplay.cli", "solve", "four-in-a-row", "--max-states", "30000000"]
    process = pexpect.spawn(sys.executable, arguments, timeout=120)
    process.expect(" states")
    process.sendintr()
    rest = process.read()
    process.close()
    assert (process.signalstatus, b"Traceback" in rest) == (signal.SIGINT, False)
