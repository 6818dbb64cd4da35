"""Exact solving, beside the Storm model checker. Each figure is for a whole process."""

import json
import sys
from collections.abc import Iterator

from benchmarks.measure import RULEPLAY, Run, print_table, run, verdict

_STORMS_PRECISION = 1e-4
_SNAKES = "Snakes and ladders, 3 players"
_GAMES = [
    (_SNAKES, "snakes-and-ladders --players=3", 1, 2048),
    ("Pig to 100, best play", "pig --play=best", 4, 2048),
    ("Safiras, 3 players", "safiras --players=3", 4, 1024),
]
"""Each with the most that it may take: of Storm's time, and in MiB."""


def _row(game: str, solver: str, found: Run, storm: Run) -> list[str]:
    answer = json.loads(found.output)
    row = [game, solver, f"{answer['states']:,}", f"{answer['wins'][0]:.9f}"]
    ratio = found.cpu_seconds / storm.cpu_seconds
    return [*row, f"{found.cpu_seconds:.1f}", f"{found.mebibytes:,.0f}", f"{ratio:.2f}"]


def main() -> None:
    """Prints the table, and then whether each target is met."""
    storm, verdicts = run([sys.executable, "-m", "benchmarks.storm_snakes"]), []

    def rows() -> Iterator[list[str]]:
        yield _row(_SNAKES, "Storm", storm, storm)
        for game, arguments, ratio, mebibytes in _GAMES:
            found = run([*RULEPLAY, "solve", *arguments.split(), "--json"])
            ours, storms = (json.loads(one.output)["wins"][0] for one in (found, storm))
            if game == _SNAKES and abs(ours - storms) > _STORMS_PRECISION:
                sys.exit(f"Storm and ruleplay do not solve the same game: {storms}, {ours}")
            met = found.cpu_seconds <= ratio * storm.cpu_seconds and found.mebibytes <= mebibytes
            verdicts.append(f"{game}, a ratio of {ratio} in {mebibytes:,} MiB: {verdict(met)}")
            yield _row(game, "ruleplay", found, storm)

    header = ["Game", "Solver", "States", "First seat wins", "CPU seconds", "MiB", "Ratio"]
    print_table(header, rows())
    print("", *verdicts, sep="\n")


if __name__ == "__main__":
    main()
