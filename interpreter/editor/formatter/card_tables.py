"""Sets the rows of a card table in columns."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from ruleplay.diagnostics.text_width import columns
from ruleplay.editor.formatter.spacing import Word
from ruleplay.editor.formatter.wrapping import joined

_NUMBER = re.compile(r"-?[0-9]+,?")


def aligned(rows: list[Sequence[Word]]) -> Iterator[Sequence[Word]]:
    """Each row as one word, however long it is. Columns of numbers are flush right."""
    table = [_cells(row) for row in rows]
    widths: dict[int, int] = {}
    has_words: set[int] = set()
    for column, cell in (pair for cells in table for pair in enumerate(cells)):
        widths[column] = max(widths.get(column, 0), columns(cell.removesuffix(",")))
        if not _NUMBER.fullmatch(cell):
            has_words.add(column)
    for row, cells in zip(rows, table, strict=True):
        padded = []
        for column, cell in enumerate(cells):
            gap = " " * (widths[column] - columns(cell.removesuffix(",")))
            padded.append(cell + gap if column in has_words else gap + cell)
        yield [row[-1]._replace(text=" ".join(padded).rstrip())] if cells else row


def _cells(row: Sequence[Word]) -> list[str]:
    """With their commas. A row that a comment runs through stays out of the columns."""
    if any(word.comment or word.comments_below for word in row[:-1]):
        return []
    starts = [n for n, word in enumerate(row) if word.begins_cell]
    return [joined(row[start:end]) for start, end in pairwise([*starts, len(row)])]
