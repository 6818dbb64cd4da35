"""Reads .xlsx and .ods files. They are measured first, since the library would make room for
every cell up to the farthest, and it takes a failed formula for an empty cell."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from xml.parsers import expat

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from ruleplay.diagnostics import limits
from ruleplay.diagnostics.record import error, unknown, within_limit
from ruleplay.diagnostics.spans import Span
from ruleplay.diagnostics.words import Phrase
from ruleplay.sources.sheets import Grid, check_extent, word_for
from ruleplay.sources.workbook_extent import Extent

_DAMAGED = (CalamineError, zipfile.BadZipFile, zlib.error, expat.ExpatError, EOFError, OSError)
_ODD = (ValueError, OverflowError, RuntimeError)
_AS_TEXT = (
    (rb'(<(?:\w+:)?c\s[^<>]*\bt=)"e"', rb'\1"str"'),
    (
        rb'<c (r="\w+")(?![^<>]*"str")[^<>]*><f>([^<]*)</f>(<v ?/>|<v></v>)?</c>',
        rb'<c \1 t="str"><v>=\2</v></c>',
    ),
    (rb' uniqueCount="\d+"', b""),
    (rb' office:string-value=""', b""),
)
"""Keeps `#DIV/0!`, and a formula that was never worked out, as the words of its cell, and lets
no count that the file states make room in advance."""


def tabs_of(content: bytes, name: str, wanted: str | None, at: Span) -> Iterator[tuple[str, Grid]]:
    """The sheet that is asked for, or else all that are not hidden."""
    try:
        extent = Extent(name, at)
        book = CalamineWorkbook.from_filelike(_prepared(content, name, extent, at))
        tabs = [one.name for one in book.sheets_metadata if one.visible == SheetVisibleEnum.Visible]
        if wanted is not None:
            tabs = [tab for tab in book.sheet_names if tab == wanted]
            tabs = tabs or [tab for tab in book.sheet_names if word_for(tab) == word_for(wanted)]
            if not tabs:
                raise unknown("sheet", wanted, at, book.sheet_names)
        for tab in tabs:
            sheet = book.get_sheet_by_name(tab, load_merged_cells=not extent.is_open_document)
            rows = [list(map(_text, row)) for row in sheet.to_python(skip_empty_area=False)]
            merged = extent.merged[tab] if extent.is_open_document else sheet.merged_cell_ranges
            check_extent(0, sum(end[0] - start[0] for start, end in merged), name, at)
            for (top, left), (bottom, _) in merged:
                for row in rows[top + 1 : bottom + 1]:  # It holds for every card beside it.
                    row[left : left + 1] = rows[top][left : left + 1]
            yield tab, rows
    except (*_DAMAGED, *_ODD):
        raise error("bad-table.damaged", at, file=name) from None


def _text(cell: object) -> str:
    if isinstance(cell, float):
        # Sums of fractions are a little off, and spreadsheets show 15 digits.
        text = f"{cell:.15g}"
        return text + "0" if re.fullmatch(r"-?\d+\.\d{3}", text) else text
    return str(cell)


def _prepared(content: bytes, name: str, extent: Extent, at: Span) -> io.BytesIO:
    result = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(result, "w") as new:
        parts = {part.filename: part for part in old.infolist()}
        size, what = sum(p.file_size for p in parts.values()), Phrase("table/unpacked", file=name)
        within_limit(size, limits.SHEET_UNPACKED_BYTES, what, at)
        for path, part in parts.items():
            with old.open(part) as file:
                data = file.read(part.file_size)
            if path.lower().endswith((".xml", ".rels")) and data.strip():
                extent.measure(data)
                for pattern, text in _AS_TEXT:
                    data = re.sub(pattern, text, data)
            elif path != "mimetype":
                continue
            new.writestr(path, data)
    extent.check_characters()
    result.seek(0)
    return result
