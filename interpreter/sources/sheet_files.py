"""From the bytes of a CSV file or a workbook to a `Sheet`."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path, PurePath

from ruleplay.diagnostics import limits
from ruleplay.diagnostics.record import error
from ruleplay.diagnostics.spans import Span
from ruleplay.diagnostics.words import Phrase
from ruleplay.sources.sheets import Grid, Sheet, check_extent, header_of, word_for

TEXT_SUFFIXES = (".csv", ".tsv", ".txt")
WORKBOOK_SUFFIXES = (".xlsx", ".ods")
_ROWS_TRIED = 200
_INVISIBLE = re.compile(
    "[\x00-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]"
)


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

    # Latin-1 takes any bytes, so the library never goes on to guess.
    decoded = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252", "latin-1"])
    text = decoded.unicode_markup or ""
    if "\0" in text[:20] or decoded.original_encoding == "latin-1":
        raise error("bad-table.not-text", at, file=name)
    lines = io.StringIO(text, newline="").readlines()

    def width(sign: str) -> int:
        top = _tidy(islice(_records(lines, sign), _ROWS_TRIED), name, at)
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
