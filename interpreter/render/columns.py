"""Tables and paragraphs as plain text."""

import textwrap
from collections.abc import Iterator, Sequence

from ruleplay.diagnostics.report import printable
from ruleplay.diagnostics.text_width import columns

_WIDTH = 96


def folded(text: str, start: str = "") -> str:
    """Its later lines stand under what follows `start`. A path stays whole, and a number stays
    with its per cent sign."""
    lines = textwrap.TextWrapper(
        _WIDTH, start, " " * len(start), break_long_words=False, break_on_hyphens=False
    )
    return lines.fill(text.replace(" %", "\N{NBSP}%")).replace("\N{NBSP}%", " %")


def aligned(rows: Sequence[Sequence[str]], sides: str) -> Iterator[str]:
    """Lines with columns. `sides` has `<` or `>` for each; an empty row is a blank line."""
    shown = [list(map(printable, row)) for row in rows]
    widths = [max(columns(row[i]) for row in shown if i < len(row)) for i in range(len(sides))]
    for row in shown:
        cells = []
        for cell, side, width in zip(row, sides, widths, strict=False):
            padding = " " * (width - columns(cell))
            cells.append(cell + padding if side == "<" else padding + cell)
        yield "  ".join(cells).rstrip()
