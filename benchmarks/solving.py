"""Exact solving, beside the Storm model checker. Each figure is for a whole process."""

import json
import sys
from statistics import median

from benchmarks.measure import RULEPLAY, print_table, run, verdict

_ROUNDS = 3
_MOST_MEBIBYTES = 2048
_STORMS_PRECISION = 1e-4


def main() -> None:
    """Prints the table."""
    snakes = "Snakes and ladders, 3 players"
    jobs = [
        (snakes, "Storm", None, [sys.executable, "-m", "benchmarks.storm_snakes"]),
        (
            snakes,
            "ruleplay",
            1,
            [*RULEPLAY, "solve", "snakes-and-ladders", "--players=3", "--json"],
        ),
        (
            "Pig to 100, best play",
            "ruleplay",
            4,
            [*RULEPLAY, "solve", "pig", "--play=best", "--json"],
        ),
    ]
    runs = list(zip(*([run(job[-1]) for job in jobs] for _ in range(_ROUNDS)), strict=True))
    answers = [json.loads(found[0].output) for found in runs]
    if abs(answers[0]["wins"][0] - answers[1]["wins"][0]) > _STORMS_PRECISION:
        sys.exit(f"Storm and ruleplay do not solve the same game: {answers[:2]}")
    times = [median(one.seconds for one in found) for found in runs]
    rows = []
    for (game, solver, target, _), found, answer, seconds in zip(
        jobs, runs, answers, times, strict=True
    ):
        memory, ratio = max(one.mebibytes for one in found), seconds / times[0]
        row = [game, solver, f"{answer['states']:,}", f"{answer['wins'][0]:.9f}"]
        row += [f"{seconds:.1f}", f"{memory:,.0f}", f"{ratio:.2f}"]
        met = target and verdict(ratio <= target and memory <= _MOST_MEBIBYTES)
        rows.append([*row, f"{target}, in 2 GiB" if target else "", met or ""])
    header = [
        "Game",
        "Solver",
        "States",
        "First seat wins",
        "Seconds",
        "MiB",
        "Ratio",
        "At most",
        "",
    ]
    print_table(header, rows)


if __name__ == "__main__":
    main()
