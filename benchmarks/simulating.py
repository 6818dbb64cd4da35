"""The `simulate` command as a whole: its rates, start-up and memory, and its use of two cores."""

import json
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.measure import (
    IMPORT_BASELINE,
    RULEPLAY,
    Run,
    in_turns,
    print_table,
    run,
    verdict,
    with_bytecode,
)

_GAMES = ("safiras", "four-in-a-row", "ludo", "colour-capers", "hearts", "guilds")
_MANY = 10_000_000
_MOST_MEBIBYTES = 300
_MOST_GROWTH = 1.1


def simulate(games: int, *flags: str, env: dict[str, str] | None = None) -> Run:
    """One run of Safiras."""
    return run([*RULEPLAY, "simulate", "safiras", f"--games={games}", "--seed=1", *flags], env=env)


def rate(workers: int) -> float:
    """Games a second, as the command reports them."""
    return json.loads(simulate(_MANY, f"--workers={workers}", "--json").output)["games_per_second"]


def rows(folder: Path) -> Iterator[list[str]]:
    """A row for each target."""
    env = with_bytecode(folder)
    simulate(1000, env=env)  # Caches bytecode and the parser's tables, but never machine code.
    timers = [
        lambda: simulate(1000, env=env).seconds,
        lambda: run(IMPORT_BASELINE, env=env).seconds,
    ]
    ours, imports = in_turns(timers, 11)
    measured = f"{ours:.2f} s / {imports:.3f} s = {ours / imports:.1f}"
    yield ["1,000 games, to the imports", measured, "at most 12", verdict(ours <= 12 * imports)]

    less, more = simulate(_MANY // 2).mebibytes, simulate(_MANY * 5).mebibytes
    what = f"Memory for {_MANY * 5:,} games"
    yield [what, f"{more:.0f} MiB", f"under {_MOST_MEBIBYTES}", verdict(more < _MOST_MEBIBYTES)]
    measured, steady = f"{more:.0f} / {less:.0f} = {more / less:.2f}", more <= less * _MOST_GROWTH
    yield ["The same, to a tenth as many games", measured, "no growth", verdict(steady)]

    two, one = in_turns([partial(rate, 2), partial(rate, 1)], 3)
    measured = f"{two:,.0f} / {one:,.0f} = {two / one:.2f}"
    yield [
        "Games a second, two workers to one",
        measured,
        "at least 1.7",
        verdict(two >= 1.7 * one),
    ]


def reached(game: str, *flags: str) -> str:
    """Games a second on one core. A short run tells how many games take about two seconds."""
    command, games = [*RULEPLAY, "simulate", game, *flags, "--workers=1", "--json"], 500
    for _ in range(3):
        found = json.loads(run([*command, f"--games={games}"]).output)["games_per_second"]
        games = int(2 * found)
    return f"{float(f'{found:.2g}'):,.0f}"


def main() -> None:
    """Prints the tables."""
    rates = ([game, reached(game), reached(game, "--bots=learned")] for game in _GAMES)
    print_table(["Games a second", "`random`", "`learned`"], rates)
    print()
    with tempfile.TemporaryDirectory() as folder:
        print_table(["Safiras", "Measured", "Target", ""], rows(Path(folder)))


if __name__ == "__main__":
    main()
