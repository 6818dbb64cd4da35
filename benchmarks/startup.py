"""How long `check` and `run` take beside bare imports, and how they grow with the board."""

import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.measure import (
    IMPORT_BASELINE,
    RULEPLAY,
    Command,
    in_turns,
    print_table,
    run,
    verdict,
    with_bytecode,
)

ROUNDS = 15
SMALL, LARGE = 390, 3900

# Checks a file inside a process that has started already, so that start-up hides nothing.
ALONE = """
import sys, time, tracemalloc
from pathlib import Path
from ruleplay.model.setup import Setup
from ruleplay.sources.layers import open_stack
from ruleplay.compiler.validate import validate
validate(open_stack("safiras"), Setup())
if sys.argv[2] == "memory":
    tracemalloc.start()
began = time.perf_counter()
assert not validate(open_stack(Path(sys.argv[1])), Setup())
print(tracemalloc.get_traced_memory()[1] or time.perf_counter() - began)
"""


def long_road(fields: int) -> str:
    """Safiras on a board with that many fields, each written out, and a junction every 30."""
    colours = ["red", "orange", "yellow", "green", "blue", "violet"]
    lines = ["extends safiras, variant both-dice", "replace board symbols:"]
    lines.append(f"  track start, 1 to {fields}, goal")
    for number in range(1, fields + 1):
        extras = {5: ", head_start(2)", 11: ", extra_roll(colour_die)"}.get(number % 30, "")
        lines.append(f"  {number}: {colours[number % 6]}{extras}")
        if number % 30 == 1:
            lines.append(f"  link {number} to {number + 9} by colour_die")
    return "\n".join(lines) + "\n"


def rows(folder: Path) -> Iterator[list[str]]:
    env = with_bytecode(folder)

    def timed(command: Command) -> Callable[[], float]:
        run(command, env=env)
        return lambda: run(command, env=env).seconds

    def row(what: str, found: float, most: float, unit: str, detail: str) -> list[str]:
        return [what, detail, f"{found:.1f}{unit}", f"{most}{unit}", verdict(found <= most)]

    checking, running = (*RULEPLAY, "check", "safiras"), (*RULEPLAY, "run", "safiras", "--seed=1")
    bare, check, play = in_turns([timed(c) for c in (IMPORT_BASELINE, checking, running)], ROUNDS)
    for what, seconds, most in (("check", check, 3), ("run", play, 4)):
        detail = f"{seconds * 1000:.0f} ms, against {bare * 1000:.0f} ms"
        yield row(f"`{what} safiras`, time", seconds / bare, most, "x", detail)
    yield row("`run safiras`, memory", run(running, env=env).mebibytes, 100, " MiB", "")

    def alone(fields: int, measure: str) -> Callable[[], float]:
        path = folder / f"road-{fields}.rules"
        path.write_text(long_road(fields))
        return lambda: float(run((sys.executable, "-c", ALONE, path, measure), env=env).output)

    for measure, rounds, scale, unit in (("time", 5, 1000, "ms"), ("memory", 1, 2**-20, "MiB")):
        small, large = in_turns([alone(SMALL, measure), alone(LARGE, measure)], rounds)
        detail = f"{large * scale:.1f} {unit}, against {small * scale:.1f} {unit}"
        yield row(f"Ten times the board, {measure}", large / small, 10, "x", detail)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        print_table(["Measure", "Detail", "Measured", "At most", ""], rows(Path(folder)))


if __name__ == "__main__":
    main()
