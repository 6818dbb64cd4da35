"""Which rows of a sheet are cards, and what the rules call them and their columns."""

import re
from collections import Counter
from collections.abc import Iterator

from ruleplay.compiler.check.builtins import VALUES
from ruleplay.compiler.check.cells import SheetCell, number_in
from ruleplay.diagnostics.record import error
from ruleplay.sources.sheets import Sheet, header_of, word_for
from ruleplay.syntax import tree as syntax
from ruleplay.syntax.tables import is_usable_name

_ALSO_HEADED = {
    "title": ("titel",),
    "text": ("card_text", "kartentext"),
    "picture": ("bild", "image", "art", "illustration", "grafik"),
    "copies": ("anzahl", "exemplare", "kopien", "count", "quantity", "qty"),
}
_FAILED_FORMULA = re.compile(r"#[A-Z/0]+[!?]|#N/?[AV]|=.*")
_SUMS = (
    *("total", "totals", "subtotal", "grand_total", "sum"),
    *("summe", "zwischensumme", "gesamt", "gesamtsumme", "insgesamt"),
)


def name_for(text: str, kind: str) -> str:
    """The kind's word goes before a digit, and before a word such as `plan` or `empty`."""
    word = word_for(text)
    usable = is_usable_name(word) and word not in VALUES
    return word if usable or not word else f"{kind.lower()}_{word}"


def _unexplained(heading: str) -> str:
    """In `Cost (gold)`, the brackets only explain."""
    return heading.partition("(")[0].partition("[")[0]


class SheetRows:
    """`used` has the names that the rules write after a dot."""

    def __init__(self, sheet: Sheet, node: syntax.SheetKind, used: set[str]) -> None:
        self._sheet, self._rows, self._kind = sheet, sheet.rows(), node.name.text
        header = header_of(self._rows, self._kind)
        if header is None:
            raise error("bad-table.no-header", node.file.span, file=sheet.name, kind=self._kind)
        self._top, self._names = header
        self._header = self._rows[self._top]
        self.columns: dict[str, list[int]] = {}
        """For each heading, the columns that have it."""
        spelled = {word_for(name): name for name in sorted(used)}
        for column, text in enumerate(self._header):
            short = word_for(_unexplained(text))
            word = short if short in spelled and word_for(text) not in spelled else word_for(text)
            if word:
                self.columns.setdefault(spelled.get(word, word), []).append(column)
        for heading, others in _ALSO_HEADED.items():
            for other in others:
                if other in self.columns and other not in used:
                    self.columns.setdefault(heading, self.columns[other])

    def cell(self, row: int, column: int) -> SheetCell:
        """A row may be shorter than the header."""
        cells, heading = self._rows[row], self._header[column : column + 1]
        return SheetCell("".join(cells[column : column + 1]), self._sheet, row, column, *heading)

    def cards(self, used: set[str]) -> Iterator[tuple[str, SheetCell]]:
        """The name of each, and the cell that gives it."""
        counting = [self.columns[name][0] for name in sorted(used) if name in self.columns]
        rows = [n for n in range(self._top + 1, len(self._rows)) if not self._is_remark(n)]
        rows = self._without_sums(rows)
        self._refuse_headings(rows, counting)
        for row in rows:
            own = self.cell(row, self._names)
            if any(self._rows[row][len(self._header) :]) and len(self._header) - 1 in counting:
                last = self.cell(row, len(self._header) - 1)
                raise error("bad-table.long-row", last.span, place=last.place)
            name = name_for(own.text, self._kind)
            if name and not _FAILED_FORMULA.fullmatch(own.text):
                yield name, own
            elif own.text.strip("-=_ ") or any(not self.cell(row, c).is_empty for c in counting):
                raise error("bad-table.no-name", own.span, place=own.place)

    def _is_remark(self, row: int) -> bool:
        """Also the header once more, and units right under it."""
        cells = self._rows[row]
        if row == self._top + 1 and not self.cell(row, self._names).text:
            return all(number_in(cell) is None for cell in cells)
        return not any(cells) or cells == self._header or cells[0][:2] in ("#", "# ", "``")

    def _without_sums(self, rows: list[int]) -> list[int]:
        """A sum has no name or one such as `Total`, and adds up the rows above it in a column."""
        unnamed = {n for n in rows if word_for(self.cell(n, self._names).text) in ("", *_SUMS)}
        sums: set[int] = set()
        whole: Counter[int] = Counter()
        section: Counter[int] = Counter()
        for row in rows if unnamed else ():
            numbers = {c: n for c, text in enumerate(self._rows[row]) if (n := number_in(text))}
            if row in unnamed and any(
                number in (whole[column], section[column]) for column, number in numbers.items()
            ):
                sums.add(row)
                section.clear()
            else:
                whole.update(numbers)
                section.update(numbers)
        return [row for row in rows if row not in sums]

    def _number(self, row: int, column: int) -> int | None:
        return number_in(self.cell(row, column).text)

    def _refuse_headings(self, rows: list[int], counting: list[int]) -> None:
        """A name alone, where all other cards have a number, may as well be a heading."""
        named = [row for row in rows if word_for(self.cell(row, self._names).text)]
        full = [row for row in named if sum(map(bool, self._rows[row])) > 1]
        if len(named) > len(full) >= len(named) / 2 and any(
            all(self._number(row, column) is not None for row in full) for column in counting
        ):
            own = self.cell(min(set(named) - set(full)), self._names)
            raise error("bad-table.name-alone", own.span, place=own.place, text=own.text)

    def heading(self, name: str) -> str:
        """Of the column that the rules call so, as it is shown."""
        text = self._header[self.columns[name][0]]
        shown = text if word_for(text) == word_for(name) else _unexplained(text)
        return " ".join(shown.replace("_", " ").split())

    def heading_cell(self, column: int) -> SheetCell:
        """In the header."""
        return self.cell(self._top, column)
