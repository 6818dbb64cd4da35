"""How well the bots play, with their learning counted, and how soon Ctrl-C ends a command."""

import json
import os
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager

import pyspiel

import ruleplay
from benchmarks.measure import RULEPLAY, print_table, run, verdict

_LEARNED = [
    ("safiras", "learned,random", [], 0.75),
    ("four-in-a-row", "learned,random", ["--rotate"], 0.9),
    ("banquet", "learned,random", ["--rotate"], 0.9),
    ("battleship", "learned,random", ["--rotate"], 0.9),
    ("guilds", "learned,big_money", ["--rotate"], 0.45),
    ("guilds", "learned:50,big_money", ["--rotate"], 0.45),
]
_MOST_SECONDS = 20
_DUELS, _STRENGTH = 200, 20_000
_FOR_EVER = f"--games={10**12}"
_LONG_COMMANDS = [
    ["simulate", "colour-capers", _FOR_EVER],
    ["simulate", "colour-capers", _FOR_EVER, "--bots=mcts"],
    ["compare", "colour-capers", _FOR_EVER, "--vary=all"],
    ["run", "colour-capers", "--bots=mcts:1000000"],
]
_MOMENTS = (0.7, 3.0)
"""Seconds after the start: while it compiles, and while it learns or plays."""


@contextmanager
def empty_cache() -> Iterator[None]:
    """Nothing has been learned or compiled."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ["RULEPLAY_CACHE"] = folder
        yield
        del os.environ["RULEPLAY_CACHE"]


def simulated(game: str, bots: str, games: int, *flags: str) -> tuple[dict, float]:
    """The JSON, and the CPU seconds of the whole command."""
    before = os.times()
    line = ["simulate", game, f"--bots={bots}", f"--games={games}", "--workers=1", "--json", *flags]
    found = json.loads(run([*RULEPLAY, *line]).output)
    return found, sum(os.times()[2:4]) - sum(before[2:4])


def share(found: dict, bot: str) -> float:
    """Of a bot that rotates, or else of the first seat."""
    return found["by_bot"][bot] if "by_bot" in found else found["wins"][0]


def learned_rows() -> Iterator[list[str]]:
    """A row for each game, and one for `mcts` in guilds."""
    for game, bots, flags, target in _LEARNED:
        with empty_cache():
            _, seconds = simulated(game, bots, 2, *flags)
            found, _ = simulated(game, bots, 4_000, *flags)
            bot, rival = bots.split(",")
            won = share(found, bot)
            yield [
                f"`{bot}` against `{rival}` in {game}",
                f"{100 * won:.1f} % after {seconds:.1f} s",
                f"{100 * target:.0f} % after {_MOST_SECONDS} s",
                verdict(won >= target and seconds <= _MOST_SECONDS),
            ]
            if (game, bot) == ("guilds", "learned"):
                won = share(simulated(game, f"mcts,{rival}", 40, *flags)[0], "mcts")
                what = f"`mcts` against `{rival}` in {game}"
                yield [what, f"{100 * won:.0f} % of 40 games", "60 %", verdict(won >= 0.6)]


def against_open_spiel() -> list[str]:
    """Before each game, OpenSpiel's simulations are set so that it catches up on our CPU time."""
    theirs, spent, points, moves = pyspiel.load_game("connect_four"), [0.0, 0.0], 0.0, 0
    simulations, made = _STRENGTH // 10, 0
    began = time.process_time()
    game, bot = ruleplay.load("four-in-a-row"), ruleplay.Bot(f"mcts:{_STRENGTH}")
    spent[0] = time.process_time() - began
    for index in range(_DUELS):
        evaluator = pyspiel.RandomRolloutEvaluator(1, index)
        rival = pyspiel.MCTSBot(theirs, evaluator, 2**0.5, simulations, 1_000, True, index, False)
        play, state = game.start(index), theirs.new_initial_state()
        while not state.is_terminal():
            side, began = (state.current_player() + index) % 2, time.process_time()
            column = rival.step(state) if side else bot.choose(play) - 1
            spent[side] += time.process_time() - began
            made, moves = made + simulations * side, moves + side
            play.apply(column + 1)
            state.apply_action(column)
        points += (state.returns()[index % 2] + 1) / 2
        behind = (spent[0] - spent[1]) / min(20, _DUELS - index)
        due = max(spent[0] / (index + 1) + behind, 0.01) * (index + 1) / moves
        simulations = int(due * made / spent[1])
    times = f"{spent[0]:.0f} s against {spent[1]:.0f} s"
    return [
        f"`mcts:{_STRENGTH}` against OpenSpiel's `MCTSBot` in four-in-a-row",
        f"{100 * points / _DUELS:.1f} % of the points of {_DUELS} games; {times}, "
        f"{made // moves:,} simulations a move",
        "75 %",
        verdict(points >= 0.75 * _DUELS and spent[0] <= 1.02 * spent[1]),
    ]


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
    yield from learned_rows()
    with empty_cache():
        yield against_open_spiel()
    slowest = max(seconds_to_stop(line, after) for line in _LONG_COMMANDS for after in _MOMENTS)
    what = "Ctrl-C ends `simulate`, `compare` and `run`"
    yield [what, f"{slowest:.2f} s at worst", "within 1 s", verdict(slowest <= 1)]


def main() -> None:
    """Prints the table."""
    print_table(["", "Measured", "Target", ""], rows())


if __name__ == "__main__":
    main()
