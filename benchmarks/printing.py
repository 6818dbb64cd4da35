"""How printing a kit grows with its cards."""

import csv
import random
import tempfile
from pathlib import Path

from PIL import Image

from benchmarks.measure import RULEPLAY, print_table, run, verdict

SMALL, LARGE = 50, 500

_GAME = """\
game "Market"
players 2
kind Type: treasure, action, victory
kind Card from "cards.csv"
the table has stock: pile of Card = Card, face down, refilled from discards
the table has discards: pile of Card
each player has points: Number
setup shuffling: shuffle stock
turn:
  "Turn up a card, and score it."
  draw from stock to discards
  let card = first(discards)
  if card.type is victory: active.points += card.worth
  active.points += card.cost
  if active.points > 100: active wins
"""


def _game(folder: Path, size: int, with_pictures: bool) -> Path:
    """All cards differ, and so do their pictures."""
    chance = random.Random(size)
    rows: list[list[object]] = [["name", "cost", "worth", "type", "text", "picture"]]
    for number in range(size):
        text = f"When you play this, do the {number}th thing that a card can do. "
        sort, picture = chance.choice(["treasure", "action", "victory"]), f"{number}.jpg"
        if with_pictures:
            noise = Image.frombytes("RGB", (160, 120), chance.randbytes(160 * 120 * 3))
            noise.resize((1600, 1200)).save(folder / picture)
        numbers, text = [chance.randrange(9), chance.randrange(5)], text * chance.randint(1, 6)
        rows.append([f"Card no. {number}", *numbers, sort, text, picture * with_pictures])
    with (folder / "cards.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    (folder / "market.rules").write_text(_GAME, encoding="utf-8")
    return folder / "market.rules"


def _row(folder: Path, with_pictures: bool) -> list[object]:
    few, many = (
        run([*RULEPLAY, "print", _game(folder, size, with_pictures), "-o", folder / "kit.pdf"])
        for size in (SMALL, LARGE)
    )
    ratio = many.cpu_seconds / few.cpu_seconds
    return [
        "Text and a photo" if with_pictures else "Text",
        *(f"{figure:.1f}" for figure in (few.cpu_seconds, many.cpu_seconds, ratio)),
        f"{many.mebibytes:.0f}",
        verdict(ratio < 10 and many.mebibytes < 1024),
    ]


def main() -> None:
    """Prints the table."""
    header = ["On each card", f"{SMALL} cards, s", f"{LARGE} cards, s", "Ratio", "Peak MiB"]
    with tempfile.TemporaryDirectory() as folder:
        rows = (_row(Path(folder), with_pictures) for with_pictures in (False, True))
        print_table([*header, "Under 10 times and 1 GiB"], rows)


if __name__ == "__main__":
    main()
