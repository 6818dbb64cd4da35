"""Each command here would run for days. benchmarks/bots.py measures how soon it stops."""

import signal
import sys
import time

import pexpect
import pytest

from tests.analysis import small_games

MANY = ["--games", str(10**12), "--workers", "2"]


@pytest.mark.parametrize("to_all", [True, False], ids=["keyboard", "kill"])
@pytest.mark.parametrize(
    "arguments",
    [
        ["simulate", "pig", *MANY],
        ["simulate", "pig", "--bots", "mcts:20", *MANY],
        ["compare", "pig", "--vary", "first_roll", "--engine", "python", *MANY],
    ],
    ids=["threads", "processes", "compare"],
)
def test_ctrl_c_ends_a_command_and_its_workers(arguments, to_all):
    child = started(*arguments)
    child.expect("games/s")
    child.sendintr() if to_all else child.kill(signal.SIGINT)
    assert_ends_quietly(child)


@pytest.mark.parametrize("command", ["simulate", "run"])
def test_ctrl_c_does_not_wait_for_a_game_to_end(tmp_path, command):
    (tmp_path / "endless.rules").write_text(small_games.ENDLESS)
    child = started(command, str(tmp_path / "endless.rules"), "--max-turns", str(10**18))
    time.sleep(3)
    child.sendintr()
    assert_ends_quietly(child)


def started(*arguments):
    return pexpect.spawn(
        sys.executable,
        ["-m", "ruleplay.cli", *arguments],
        encoding="utf-8",
        timeout=60,
        # A worker must end by itself, and not because its terminal hangs up.
        ignore_sighup=True,
    )


def assert_ends_quietly(child):
    child.expect(pexpect.EOF)
    child.close()
    assert "Traceback" not in child.before
    assert child.signalstatus == signal.SIGINT or child.exitstatus
