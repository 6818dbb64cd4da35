"""A card table from a spreadsheet: where its header is, and which rows are cards."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path, PurePath

from ruleplay.diagnostics import limits
from ruleplay.diagnostics.record import error, within_limit
from ruleplay.diagnostics.spans import Source, Span
from ruleplay.diagnostics.words import Phrase

Grid = list[list[str]]

TEXT_SUFFIXES = (".csv", ".tsv", ".txt")
WORKBOOK_SUFFIXES = (".xlsx", ".ods")
_NAME_HEADINGS = ("card_name", "kartenname", "card", "karte", "bezeichnung", "title", "titel", "id")
_ROWS_SEARCHED = 50
_CELL = re.compile(r',("(?:[^"]|"")*+"|[^,]*)')
_INVISIBLE = re.compile(
    "[\x00-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]"
)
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


def sheet_of(content: bytes, path: Path, name: str, kind: str, tab: str | None, at: Span) -> Sheet:
    """The table of a kind in a file. `at` is the line that asks for it."""
    if PurePath(name).suffix.lower() in WORKBOOK_SUFFIXES:
        from ruleplay.sources.workbooks import tabs_of

        tabs = {title: _tidy(rows, name, at) for title, rows in tabs_of(content, name, tab, at)}
        tab = _chosen(tabs, name, kind, at)
        rows = tabs[tab]
    elif tab is not None:
        raise error("bad-table.no-tabs", at, file=name)
    else:
        rows = _text_rows(content, name, kind, at)
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return Sheet(name, text.getvalue(), path, tab or "").checked(at)


def _chosen(tabs: dict[str, Grid], name: str, kind: str, at: Span) -> str:
    """The only sheet with a table, or the one that is called like the kind."""
    tables = [tab for tab, rows in tabs.items() if header_of(rows, kind)]
    word = word_for(kind)
    called = (word, f"{word}s", *("karte", "karten") * (word == "card"))
    tables = [tab for tab in tables if word_for(tab) in called] or tables
    if tables[1:]:
        raise error("bad-table.which-tab", at, file=name, tabs=tables, first=tables[0])
    if not tables:
        raise error("bad-table.no-header", at, file=name, kind=kind)
    return tables[0]


def _text_rows(content: bytes, name: str, kind: str, at: Span) -> Grid:
    """Cells are parted by whichever sign gives the widest header."""
    from bs4.dammit import UnicodeDammit

    text = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    if "\0" in text[:20]:
        raise error("bad-table.not-text", at, file=name)
    lines = io.StringIO(text, newline="").readlines()

    def width(sign: str) -> int:
        top = _tidy(islice(_records(lines, sign), 2 * _ROWS_SEARCHED), name, at)
        header = header_of(top, kind)
        return len(top[header[0]]) if header else 0

    try:
        return _tidy(_records(lines, max(",;\t|", key=width), name, at), name, at)
    except csv.Error:
        what = Phrase("table/row-length", file=name)
        raise error("limit", at, what=what, limit=limits.SHEET_ROW_CHARACTERS) from None


def _records(
    lines: Sequence[str], sign: str, name: str = "", at: Span | None = None
) -> Iterator[list[str]]:
    """With a place to report it at, a stray quotation mark cannot swallow the rows below it."""
    reader, start = csv.reader(lines, delimiter=sign, skipinitialspace=True), 0
    for number, record in enumerate(reader, 1):
        if at and (own := lines[start : reader.line_num])[1:]:
            try:
                next(csv.reader(own, delimiter=sign, skipinitialspace=True, strict=True))
            except csv.Error:
                raise error("bad-table.open-quote", at, file=name, row=number) from None
        start = reader.line_num
        yield record


def _tidy(rows: Iterable[list[str]], name: str, at: Span) -> Grid:
    """Each cell is one line with single spaces."""
    found: Grid = []
    cells = 0
    for row in rows:
        cells += len(row)
        check_extent(len(found) + 1, cells, name, at)
        found.append([_INVISIBLE.sub("", " ".join(cell.split())).strip() for cell in row])
    return found


def check_extent(rows: int, cells: int, name: str, at: Span) -> None:
    """Refuses a sheet that is too large."""
    within_limit(rows, limits.SHEET_ROWS, Phrase("table/rows", file=name), at)
    within_limit(cells, limits.SHEET_CELLS, Phrase("table/cells", file=name), at)
