"""Time and memory of `ruleplay replay`, for traces of 1,000 and of 10,000 turns, and
the time of `Play.view` early and late in a game."""

import tempfile
import time
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from statistics import median
from typing import NamedTuple

import ruleplay
from benchmarks.measure import RULEPLAY, print_table, run, verdict

TURNS = (0, 1_000, 10_000)
ROUNDS = 7
NOISE = 1.15
"""How far a ratio may pass that of the traces' sizes before it counts as faster growth."""
VIEW_NOISE = 1.5
"""Other inputs have other effects, and the tuple of lines is copied."""


class Case(NamedTuple):
    """A house rule that takes the end off a game, and the flags for replaying it."""

    title: str
    game: str
    endless: str
    flags: tuple[str, ...] = ()


_NO_GOAL = "replace event goal:\n  on landing: piece = yard"
CASES = [
    Case("Colour Capers, verified", "colour-capers", "remove phase victory"),
    Case("ludo, verified", "ludo", _NO_GOAL),
    Case("ludo, re-judged", "ludo", _NO_GOAL, ("--rules", "{rules}")),
]


def rows(case: Case, folder: Path) -> Iterator[list[str]]:
    """What a trace of no turns costs is taken off, or start-up would hide any growth."""
    rules = folder / "endless.rules"
    rules.write_text(f"extends {case.game}\n{case.endless}\n", encoding="utf-8")
    traces = {turns: folder / f"{turns}.trace" for turns in TURNS}
    for turns, trace in traces.items():
        limit = ("--max-turns", str(turns))
        run([*RULEPLAY, "run", rules, "--seed", "1", *limit, "--trace", trace, "--json"])
    flags = [flag.format(rules=rules) for flag in case.flags]
    # The sizes take turns, so that a slow minute of the machine counts for each of them.
    rounds = [
        {turns: run([*RULEPLAY, "replay", trace, *flags]) for turns, trace in traces.items()}
        for _ in range(ROUNDS)
    ]
    for turns in filter(None, TURNS):
        assert f"after {turns} turns" in rounds[0][turns].output, rounds[0][turns].output
    sizes = [float(trace.stat().st_size) for trace in traces.values()]
    seconds = [median(one[turns].cpu_seconds for one in rounds) for turns in TURNS]
    memory = [median(one[turns].mebibytes for one in rounds) for turns in TURNS]
    allowed = _growth(sizes)
    for what, unit, figures in (("CPU time", "s", seconds), ("memory", "MiB", memory)):
        growth = _growth(figures)
        yield [
            f"{case.title}: {what}",
            *(f"{figure:.1f} {unit}" for figure in figures),
            f"{growth:.1f}",
            f"{allowed:.1f}",
            verdict(growth <= allowed * NOISE),
        ]


def _growth(figures: list[float]) -> float:
    none, few, many = figures
    return (many - none) / (few - none)


def view_row(name: str, early: int = 50, late: int = 800) -> list[str]:
    """What one more input costs a seat that has seen all before it, in a game that is that long."""
    game = ruleplay.load(name, players=4)
    plays: dict[int, ruleplay.Play] = {}
    for seed in count():
        play = game.start(seed)
        for done in range(1, late + 1):
            play.view(0)
            if play.next is None:
                break
            play.step()
            plays[done] = play.copy()
        else:
            break

    def seconds(first: int) -> float:
        copies = [plays[first - back].copy() for back in range(25)]
        start = time.process_time()
        for copy in copies:
            copy.view(0)
        return (time.process_time() - start) / len(copies)

    rounds = [(seconds(early), seconds(late)) for _ in range(10 * ROUNDS)]
    few, many = map(median, zip(*rounds, strict=True))
    times = (f"{figure * 1e6:.0f} µs" for figure in (few, many))
    return [name, *times, f"{many / few:.2f}", verdict(many / few <= VIEW_NOISE)]


def main() -> None:
    """Prints the tables."""
    header = ["Replay", *(f"{turns:,} turns" for turns in TURNS), "Growth", "Trace's growth", ""]
    with tempfile.TemporaryDirectory() as folder:
        print_table(header, (row for case in CASES for row in rows(case, Path(folder))))
    header = ["Play.view", "At input 50", "At input 800", "Ratio", ""]
    print_table(header, map(view_row, ("mau-mau", "colour-capers")))


if __name__ == "__main__":
    main()
