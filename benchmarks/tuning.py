"""The examples of docs/guides/tuning.md, on one core and with nothing learned beforehand."""

import json
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.measure import RULEPLAY, print_table, run, verdict

SAFIRAS = ("safiras/staggered-start", "--players", "4")
LATER_SEATS = ("second_start", "third_start", "fourth_start")
SEARCH, SEARCHED_GAMES = "mcts:100", 3_000
ANOTHER_LEARNER = "learned:100:1"

Row = tuple[str, str, str, str]


def _ask(cache: Path, *arguments: object) -> tuple[dict[str, Any], float]:
    command = [*RULEPLAY, *map(str, arguments), "--workers", "1", "--json"]
    done = run(command, env={"RULEPLAY_CACHE": str(cache)})
    return json.loads(done.output), done.cpu_seconds


def _simulated(cache: Path, bots: str, games: int, *rules: object) -> dict[str, Any]:
    """With a seed whose games `tune` has not seen."""
    return _ask(cache, "simulate", *rules, "--bots", bots, "--games", games, "--seed", 1)[0]


def _tuned(cache: Path, name: str, *arguments: object) -> Row:
    found, seconds = _ask(cache, "tune", *arguments)
    changes = ", ".join(f"`{option} = {value}`" for option, value in found["changes"].items())
    return name, f"{changes or 'no change'}; {found['tried']} settings, {seconds:.0f} CPU s", "", ""


def _wins(found: dict[str, Any]) -> str:
    return ", ".join(f"{100 * share:.1f}" for share in found["wins"]) + " %"


def _safiras(folder: Path) -> Iterator[Row]:
    cache, rule = folder / "safiras", folder / "fair.rules"
    wishes = ("--vary", *LATER_SEATS, "--within", 1.5, "-o", rule)
    yield _tuned(cache, "Safiras, four fair seats", *SAFIRAS, *wishes)
    tuned = (*SAFIRAS, *("--with", rule) * rule.exists())
    for bots, games in (("learned", 40_000), (ANOTHER_LEARNER, 40_000), (SEARCH, SEARCHED_GAMES)):
        before, after = (_simulated(cache, bots, games, *rules) for rules in (SAFIRAS, tuned))
        is_fair = all(abs(share - 0.25) <= 0.03 for share in after["wins"])
        target = ("25 ± 3 %", verdict(is_fair)) if bots == "learned" else ("", "")
        yield f"Wins of `{bots}`", f"{_wins(before)} before; {_wins(after)} after", *target


def _colour_capers(folder: Path) -> Iterator[Row]:
    cache, rule = folder / "capers", folder / "short.rules"
    wishes = ("--vary", "prices", "--turns", "17-20", "-o", rule)
    yield _tuned(cache, "Colour Capers, a fifth shorter", "colour-capers", *wishes)
    before, after = (
        _simulated(cache, "learned", 4_000, rules)["turns"]["mean"]
        for rules in ("colour-capers", rule)
    )
    measured = f"{before:.1f} before; {after:.1f} after, {100 * (1 - after / before):.0f} % fewer"
    yield "Turns of `learned`", measured, "20 % fewer", verdict(after <= 0.8 * before)


def main() -> None:
    """Prints the table."""
    with tempfile.TemporaryDirectory() as name:
        rows = (row for example in (_safiras, _colour_capers) for row in example(Path(name)))
        print_table(("", "Measured", "Target", ""), rows)


if __name__ == "__main__":
    main()
