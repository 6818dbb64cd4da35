"""Which rows of a sheet are cards, and what the rules call them and their columns."""

from collections.abc import Iterator

from ruleplay.compiler.check.cells import SheetCell, number_in
from ruleplay.diagnostics.record import error
from ruleplay.sources.sheets import Sheet, header_of, word_for
from ruleplay.syntax import tree as syntax
from ruleplay.syntax.tables import is_usable_name

_ALSO_HEADED = {
    "title": ("titel",),
    "text": ("card_text", "kartentext"),
    "copies": ("anzahl", "exemplare", "kopien", "count", "quantity", "qty"),
}
_SUMS = ("total", "totals", "grand_total", "sum", "summe", "gesamt", "gesamtsumme", "insgesamt")


def name_for(text: str, kind: str) -> str:
    """A name that begins with a digit, or is a word such as `plan`, begins with the kind's word."""
    word = word_for(text)
    return word if not word or is_usable_name(word) else f"{kind.lower()}_{word}"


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
            # In "Cost (gold)", the brackets only explain.
            short = word_for(text.partition("(")[0].partition("[")[0])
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
        if rows and self._is_sum(rows[-1], rows[:-1]):
            rows.pop()
        for row in rows:
            own = self.cell(row, self._names)
            name = name_for(own.text, self._kind)
            if any(self._rows[row][len(self._header) :]) and len(self._header) - 1 in counting:
                last = self.cell(row, len(self._header) - 1)
                raise error("bad-table.long-row", last.span, place=last.place)
            if name:
                yield name, own
            elif own.text.strip("-=_ ") or any(not self.cell(row, c).is_empty for c in counting):
                raise error("bad-table.no-name", own.span, place=own.place)

    def _is_remark(self, row: int) -> bool:
        cells = self._rows[row]
        return not any(cells) or cells == self._header or cells[0][:2] in ("#", "# ")

    def _is_sum(self, row: int, above: list[int]) -> bool:
        """A last row without a name, or with one such as `Total`, that adds up a column."""
        if word_for(self.cell(row, self._names).text) not in ("", *_SUMS):
            return False
        return any(
            number_in(self.cell(row, column).text)
            == sum(number_in(self.cell(other, column).text) or 0 for other in above)
            for column in range(len(self._header))
        )

    def heading_cell(self, column: int) -> SheetCell:
        """In the header."""
        return self.cell(self._top, column)
