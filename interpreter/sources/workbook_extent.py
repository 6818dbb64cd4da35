"""Measures a workbook's XML without making room for its cells."""

import re
from collections import Counter, defaultdict
from xml.parsers import expat

from ruleplay.diagnostics import limits
from ruleplay.diagnostics.record import within_limit
from ruleplay.diagnostics.spans import Span
from ruleplay.diagnostics.words import Phrase
from ruleplay.sources.sheets import check_extent

_Corner = tuple[int, int]


class Extent:
    """Counts the cells of all sheets, each from A1 to the farthest that holds something."""

    def __init__(self, name: str, at: Span) -> None:
        self.merged: dict[str, list[tuple[_Corner, _Corner]]] = defaultdict(list)
        """In each sheet of an .ods file; the library tells those of an .xlsx file."""
        self.is_open_document = False
        self._name, self._at, self._tab = name, at, ""
        self._cells = self._rows = self._columns = self._row = self._column = 0
        self._row_repeats = self._repeats = self._characters = 0
        self._shared: list[int] = []
        """The lengths of the texts that an .xlsx file keeps once for many cells."""
        self._uses: Counter[str] = Counter()
        self._in_shared = self._names_shared = False

    def measure(self, part: bytes) -> None:
        """One file of the archive."""
        self._column = self._repeats = 0
        self._in_shared = self._names_shared = False
        if b"<!ENTITY" in part:  # No spreadsheet writes one, and it could unfold without end.
            raise expat.ExpatError
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.CharacterDataHandler = self._element, self._text
        parser.Parse(part, True)

    def check_characters(self) -> None:
        """A text counts as often as it is repeated."""
        shared = sum(length * self._uses[str(n)] for n, length in enumerate(self._shared))
        what = Phrase("table/workbook-characters", file=self._name)
        within_limit(self._characters + shared, limits.SHEET_UNPACKED_BYTES, what, self._at)

    def _text(self, text: str) -> None:
        if self._in_shared:
            self._shared[-1] += len(text)
        elif self._names_shared:
            self._uses[text.strip()] += 1
        else:
            self._characters += len(text) * self._repeats

    def _element(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition(":")[2]
        if tag in ("sheetData", "table"):
            self._cells += self._rows * self._columns
            self._row = self._rows = self._columns = 0
            self._tab = attributes.get("table:name", "")
        elif tag in ("row", "table-row"):
            self._row_repeats = abs(int(attributes.get("table:number-rows-repeated", 1)))
            self._row, self._column = int(attributes.get("r", self._row + self._row_repeats)), 0
        elif tag == "c":
            self._excel_cell(attributes)
        elif tag in ("v", "is", "f") and self._column:
            self._filled()
        elif tag in ("table-cell", "covered-table-cell"):
            self._open_cell(attributes)
        elif tag == "s":
            self._characters += abs(int(attributes.get("text:c", 1))) * self._repeats
        elif tag == "si":
            self._in_shared = True
            self._shared.append(0)
        elif tag == "spreadsheet":
            self.is_open_document = True

    def _excel_cell(self, attributes: dict[str, str]) -> None:
        self._column += 1
        self._names_shared = attributes.get("t") == "s"
        if found := re.fullmatch(r"([A-Z]+)(\d+)", attributes.get("r", "").upper()):
            self._row, self._column = int(found[2]), 0
            for letter in found[1][:9]:
                self._column = 26 * self._column + ord(letter) - ord("A") + 1

    def _open_cell(self, attributes: dict[str, str]) -> None:
        if (more := int(attributes.get("table:number-rows-spanned", 1)) - 1) > 0:
            row, column = self._row - 1, self._column
            self.merged[self._tab].append(((row, column), (row + more, column)))
        repeats = abs(int(attributes.get("table:number-columns-repeated", 1)))
        self._column += repeats
        self._repeats = repeats * self._row_repeats
        if any(key.startswith("office:") or key == "table:formula" for key in attributes):
            self._characters += len(attributes.get("office:string-value", "")) * self._repeats
            self._filled()

    def _filled(self) -> None:
        if self._row > self._rows or self._column > self._columns:
            self._rows, self._columns = max(self._rows, self._row), max(self._columns, self._column)
            check_extent(self._rows, self._cells + self._rows * self._columns, self._name, self._at)
