"""A card table from a spreadsheet: where its header is, and which rows are cards."""

import re
import unicodedata
from itertools import islice
from pathlib import Path

from ruleplay.diagnostics import limits
from ruleplay.diagnostics.record import within_limit
from ruleplay.diagnostics.spans import Source, Span
from ruleplay.diagnostics.words import Phrase

Grid = list[list[str]]

_NAME_HEADINGS = ("card_name", "kartenname", "card", "karte", "bezeichnung", "title", "titel", "id")
_ROWS_SEARCHED = 50
_CELL = re.compile(r',("(?:[^"]|"")*+"|[^,]*)')
_BETWEEN_WORDS = re.compile(
    r"[^\w\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0eff\u0f71-\u0fbc\u102b-\u109d\u17b4-\u17d3]+"
)


def word_for(text: str) -> str:
    """How the rules write what a cell says: `King's Court` is `kings_court`."""
    text = unicodedata.normalize("NFKC", re.sub("['\u2019`\xb4]", "", text)).lower()
    text = re.sub(r"(?<!\S)[-\u2212](?=\d)", "minus ", text.replace("+", " plus "))
    return _BETWEEN_WORDS.sub("_", text).strip("_")


class Sheet(Source):
    """Its text has a line for each row and commas between cells, so a span can mark a cell."""

    def __init__(self, name: str, text: str, path: Path | None = None, tab: str = "") -> None:
        super().__init__(name, text, path)
        self.tab = tab
        """Its name in a workbook."""

    def checked(self, at: Span) -> "Sheet":
        """Itself, if it is small enough for a trace to carry."""
        size, length = (
            Phrase("table/characters", file=self.name),
            Phrase("table/row-length", file=self.name),
        )
        within_limit(len(self.text), limits.SHEET_CHARACTERS, size, at)
        within_limit(max(map(len, self.lines)), limits.SHEET_ROW_CHARACTERS, length, at)
        check_extent(len(self.lines) - 1, 0, self.name, at)
        return self

    def rows(self) -> Grid:
        """A row's place in this list is its number, less one."""
        return [_cells(line) for line in self.lines]

    def span(self, row: int, column: int) -> Span:
        """A cell, counted from 0."""
        line = self.lines[row]
        cell = next(islice(_CELL.finditer("," + line), column, None), None)
        start, end = cell.span(1) if cell else (len(line) + 1,) * 2
        return Span(self, row + 1, start, row + 1, end)

    def place(self, row: int, column: int, heading: str) -> Phrase:
        """The same in a spreadsheet's words."""
        letters, rest = "", column + 1
        while rest:
            rest, letter = divmod(rest - 1, 26)
            letters = chr(ord("A") + letter) + letters
        sheet = Phrase("table/tab", file=self.name, tab=self.tab) if self.tab else self.name
        return Phrase("table/cell", sheet=sheet, row=row + 1, letters=letters, heading=heading)


def _cells(line: str) -> list[str]:
    found = _CELL.findall("," + line)
    return [cell[1:-1].replace('""', '"') if cell[:1] == '"' else cell for cell in found]


def header_of(rows: Grid, kind: str) -> tuple[int, int] | None:
    """The row of the headings, and the column of the names. A title above it is narrower."""
    filled = [(number, sum(map(bool, row))) for number, row in enumerate(rows) if any(row)]
    headings, found = ("name", word_for(kind), *_NAME_HEADINGS), []
    for number, width in filled[:_ROWS_SEARCHED]:
        words = [word_for(cell) for cell in rows[number]]
        if column := [words.index(heading) for heading in headings if heading in words]:
            found.append((number, column[0], width))
    if not found:
        return None
    widths = sorted(width for number, width in filled if number >= found[-1][0])
    usual = widths[len(widths) // 2]
    return max(found, key=lambda one: min(one[2], usual))[:2]


def check_extent(rows: int, cells: int, name: str, at: Span) -> None:
    """Refuses a sheet that is too large."""
    within_limit(rows, limits.SHEET_ROWS, Phrase("table/rows", file=name), at)
    within_limit(cells, limits.SHEET_CELLS, Phrase("table/cells", file=name), at)
