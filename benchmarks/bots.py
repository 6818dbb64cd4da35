"""How strong `mcts` is at its default, and how soon Ctrl-C ends a command."""

import json
import os
import signal
import subprocess
import time
from collections.abc import Iterator

from benchmarks.measure import RULEPLAY, print_table, run, verdict

_SKILL = [("four-in-a-row", 400, 0.95), ("colour-capers", 60, 0.80)]
_FOR_EVER = f"--games={10**12}"
_LONG_COMMANDS = [
    ["simulate", "colour-capers", _FOR_EVER],
    ["simulate", "colour-capers", _FOR_EVER, "--bots=mcts"],
    ["compare", "colour-capers", _FOR_EVER, "--vary=all"],
    ["run", "colour-capers", "--bots=mcts:1000000"],
]
_MOMENTS = (0.7, 3.0)
"""Seconds after the start: while it compiles, and while it plays."""


def seconds_to_stop(arguments: list[str], after: float) -> float:
    """From Ctrl-C until the command and all its workers have closed their output."""
    with subprocess.Popen(
        [*RULEPLAY, *arguments],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        process_group=0,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        time.sleep(after)
        if process.poll() is not None:
            raise RuntimeError(f"{arguments} ended by itself: {process.communicate()[0]!r}")
        began = time.perf_counter()
        os.killpg(process.pid, signal.SIGINT)
        process.communicate()
        return time.perf_counter() - began


def rows() -> Iterator[list[str]]:
    """A row for each target."""
    for game, games, target in _SKILL:
        done = run([*RULEPLAY, "simulate", game, "--games=1", f"--skill-games={games}", "--json"])
        skill = json.loads(done.output)["skill"]
        low, high = (100 * end for end in skill["interval"])
        yield [
            f"`mcts` beats `random` in {game}",
            f"{100 * skill['wins']:.1f} % of {games} games ({low:.0f} to {high:.0f} %)",
            f"at least {100 * target:.0f} %",
            verdict(skill["wins"] >= target),
        ]
    slowest = max(seconds_to_stop(line, after) for line in _LONG_COMMANDS for after in _MOMENTS)
    what = "Ctrl-C ends `simulate`, `compare` and `run`"
    yield [what, f"{slowest:.2f} s at worst", "within 1 s", verdict(slowest <= 1)]


def main() -> None:
    """Prints the table."""
    print_table(["", "Measured", "Target", ""], rows())


if __name__ == "__main__":
    main()
