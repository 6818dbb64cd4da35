"""`balance`: what it costs from an empty cache, and what it finds."""

import json
import tempfile
from collections.abc import Iterator

import click

import ruleplay
from benchmarks.measure import RULEPLAY, Run, print_table, run, verdict
from ruleplay.sources.loader import shipped_games

_PARTS = ("safiras", "games", "cheap", "symmetry")
_SEARCHED = "simulate safiras --players=4 --bots=mcts:100 --games=1500 --workers=1"
_CHEAP = {"goldsmith": 3, "forge": 1, "guildhall": 5}
_SEEDS = 20


def _balance(cache: str, *arguments: str) -> Run:
    command = [*RULEPLAY, "balance", *arguments, "--workers=1", "--json"]
    return run(command, env={"RULEPLAY_CACHE": cache})


def _cold(*arguments: str) -> Run:
    with tempfile.TemporaryDirectory() as cache:
        return _balance(cache, *arguments)


def _safiras(older: str | None) -> None:
    found = _cold("safiras", "--players=4")
    edges = [one for one in json.loads(found.output)["findings"] if one["kind"] == "seat-advantage"]
    print(f"Safiras for four, {found.cpu_seconds:.1f} CPU seconds:", *(e["message"] for e in edges))
    print("The first seat's edge is found:", verdict(any(0 in one["seats"] for one in edges)))
    if older:
        searched = run([older, *_SEARCHED.split()]).cpu_seconds
        ratio = found.cpu_seconds / searched
        print(f"{ratio:.2f} of the {searched:.0f} seconds of {_SEARCHED}:", verdict(ratio <= 0.25))


def _games(names: tuple[str, ...]) -> Iterator[list[str]]:
    for name in names or shipped_games():
        found = _cold(name)
        met = verdict(found.cpu_seconds <= 120 and found.mebibytes <= 1024)
        yield [name, f"{found.cpu_seconds:.0f}", f"{found.mebibytes:.0f}", met]


def _cheap() -> Iterator[list[object]]:
    with tempfile.TemporaryDirectory() as cache:
        for card, price in _CHEAP.items():
            found = _balance(cache, "guilds", f"--set={card}.cost={price}")
            first = json.loads(found.output)["findings"][0]
            yield [card, price, first["message"], verdict(first["choices"] == [f"buy: {card}"])]


def _symmetry() -> None:
    """The seed also picks the learner, since a learner's seats may differ by accident."""
    game, fair = ruleplay.load("goofspiel"), 0
    for seed in range(_SEEDS):
        found = ruleplay.balance(game, bots=f"learned:4:{10 * seed}", seed=seed, effort=10)
        fair += all(one.kind != "seat-advantage" for one in found.findings)
    print(f"Goofspiel has no edge for {fair} of {_SEEDS} seeds:", verdict(fair >= _SEEDS - 1))


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(_PARTS))
@click.option("--game", "games", multiple=True, help="Time only these. Default: all.")
@click.option("--older", help="The ruleplay command of commit 7310460, to compare with.")
def main(parts: tuple[str, ...], games: tuple[str, ...], older: str | None) -> None:
    """Measures the parts that are named, or else all."""
    parts = parts or _PARTS
    if "safiras" in parts:
        _safiras(older)
    if "games" in parts:
        print_table(["Game", "CPU seconds", "MiB", ""], _games(games))
    if "cheap" in parts:
        print_table(["Card", "Price", "First finding", ""], _cheap())
    if "symmetry" in parts:
        _symmetry()


if __name__ == "__main__":
    main()
