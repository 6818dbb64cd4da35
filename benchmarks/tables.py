"""How loading a game grows with the rows of its card table."""

import csv
import random
import tempfile
import time
from functools import partial
from pathlib import Path

import ruleplay
from benchmarks.measure import RULEPLAY, in_turns, print_table, run, verdict
from tests.sources.workbooks import write_ods, write_xlsx

SMALL, LARGE = 200, 2_000
ROUNDS = 5

_GAME = """\
game "Market"
players 2 to 4
kind Type: treasure, action, victory
kind Card from "{file}"
the table has stock: pile of Card = Card, face down, refilled from discards
the table has discards: pile of Card, top face up
each player has hand: pile of Card, seen by owner
each player has points: Number
setup dealing:
  shuffle stock
  for each player in players: draw 5 from stock to player.hand
turn:
  play: active chooses card from active.hand
  put card from active.hand on discards
  if card.wild or card.type is victory: active.points += card.worth
  active.points += card.cost
  draw from stock to active.hand
  if active.points > 100: active wins
"""


def _write_csv(path: Path, rows: list[list[object]]) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)


_WRITERS = {".csv": _write_csv, ".xlsx": write_xlsx, ".ods": write_ods}


def _game(folder: Path, suffix: str, size: int) -> Path:
    chance = random.Random(size)
    rows: list[list[object]] = [["name", "cost", "worth", "type", "wild", "copies", "text", "note"]]
    for number in range(size):
        sort, wild = chance.choice(["treasure", "action", "victory"]), chance.choice(["ja", "nein"])
        numbers = [chance.randrange(9), chance.randrange(5)]
        text = f"When you play this, do the {number}th thing that a card can do."
        rows.append([f"Card no. {number}", *numbers, sort, wild, chance.choice([1, 2]), text, "?"])
    name = f"cards-{size}{suffix}"
    _WRITERS[suffix](folder / name, rows)
    path = folder / f"{name}.rules"
    path.write_text(_GAME.format(file=name), encoding="utf-8")
    return path


def _load(path: Path) -> float:
    began = time.process_time()
    ruleplay.load(path, players=4)
    return time.process_time() - began


def _row(folder: Path, suffix: str) -> list[object]:
    small, large = (_game(folder, suffix, size) for size in (SMALL, LARGE))
    _load(small)  # The imports would flatter the ratio.
    few, many = in_turns([partial(_load, small), partial(_load, large)], ROUNDS)
    memory = run([*RULEPLAY, "run", large, "--players", "4"]).mebibytes
    met = verdict(many < 10 * few and memory < 500)
    return [suffix, f"{few:.3f}", f"{many:.3f}", f"{many / few:.1f}", f"{memory:.0f}", met]


def main() -> None:
    """Prints the table."""
    header = ["Format", f"{SMALL} cards, s", f"{LARGE:,} cards, s", "Ratio", "Peak MiB"]
    with tempfile.TemporaryDirectory() as folder:
        rows = (_row(Path(folder), suffix) for suffix in _WRITERS)
        print_table([*header, "Under 10 times and 500 MiB"], rows)


if __name__ == "__main__":
    main()
