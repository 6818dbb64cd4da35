"""Reads PDFs as a person with a ruler would: in millimetres from the top left."""

from pathlib import Path

from pypdf import PdfReader, Transformation
from pypdf.generic import ContentStream

from tests.helpers import run_cli

MM = 25.4 / 72

MARKET = """\
game "Market"
players 2 to 3
kind Card from "cards.csv"
the table has stock: pile of Card = Card, face down, refilled from discards
the table has discards: pile of Card
each player has points: Number
setup shuffling: shuffle stock
turn:
  "Turn up a card, and score its cost."
  draw from stock to discards
  active.points += first(discards).cost
  if active.points >= 10: active wins
"""


def market(*rows, folder=".", rules=MARKET):
    """A game whose table has these rows."""
    Path(folder).mkdir(exist_ok=True)
    table = "\n".join(["name;cost;copies;text;picture", *rows])
    Path(folder, "cards.csv").write_text(table, encoding="utf-8")
    Path(folder, "market.rules").write_text(rules, encoding="utf-8")
    return Path(folder, "market.rules")


def printed(*arguments, command="print", file="kit.pdf"):
    """The pages, and all that the command said."""
    result = run_cli(command, *arguments, "-o", file)
    assert result.exit_code == 0, result.output
    return list(PdfReader(file).pages), result.output


def text_of(*pages):
    return " ".join(" ".join(page.extract_text() for page in pages).split())


def outlines(page):
    """The box round each path that is stroked or filled: left, top, width and height."""
    matrix, saved, points, height = Transformation(), [], [], float(page.mediabox.height)
    for operands, operator in ContentStream(page.get_contents(), None).operations:
        if operator == b"q":
            saved.append(matrix)
        elif operator == b"Q":
            matrix = saved.pop()
        elif operator == b"cm":
            matrix = Transformation(tuple(map(float, operands))).transform(matrix)
        elif operator in (b"m", b"l", b"c"):
            points.append(matrix.apply_on(tuple(map(float, operands[-2:]))))
        elif operator in (b"S", b"f", b"B", b"n"):
            if points and operator != b"n":
                across, up = zip(*points, strict=True)
                box = (min(across), height - max(up), max(across) - min(across), max(up) - min(up))
                yield tuple(side * MM for side in box)
            points = []


def boxes(page, width, height):
    """Where the outlines of that size begin, to a twentieth of a millimetre."""
    return sorted(
        {
            (round(left, 2), round(top, 2))
            for left, top, wide, high in outlines(page)
            if abs(wide - width) < 0.05 and abs(high - height) < 0.05
        }
    )


def sizes_of(page, word):
    """In points, wherever a word stands."""
    found = []
    page.extract_text(visitor_text=lambda text, *at: found.extend([at[-1]] * (word in text)))
    return found
