"""What the cells of a card table say, and what type that gives their column."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ruleplay.diagnostics import limits
from ruleplay.diagnostics.spans import Span
from ruleplay.diagnostics.words import Phrase
from ruleplay.model import values
from ruleplay.model.attributes import Words
from ruleplay.model.types import TRUTH, Kind, ListOf, Number, Optional, Plain, SetOf, Type, core
from ruleplay.sources.sheets import Sheet, word_for

_TRUTHS = {
    **dict.fromkeys(("yes", "y", "true", "ja", "j", "wahr", "x", "\u2713", "\u2714"), True),
    **dict.fromkeys(("no", "n", "false", "nein", "falsch"), False),
}
_DASHES = ("", "-", "\u2013", "\u2014")
_NOTHING = ("none", "keine", "kein", "keiner", "keins")
_WHOLE = re.compile(
    r"([-+]?) ?(\d{1,18}|[1-9]\d{0,2}([ '\u2019.,])\d{3}(?:\3\d{3}){0,4})(?:(?!\3)[.,]0+)?",
    re.ASCII,
)
_EXPONENT = re.compile(r"[-+]?[0-9]([.,][0-9]+)?[eE][-+][0-9]{1,2}")
_THOUSANDS_OR_DECIMALS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")


class SheetCell(NamedTuple):
    """Row and column count from 0."""

    text: str
    sheet: Sheet
    row: int
    column: int
    heading: str

    @property
    def span(self) -> Span:
        """Where it is."""
        return self.sheet.span(self.row, self.column)

    @property
    def place(self) -> Phrase:
        """The same in words."""
        return self.sheet.place(self.row, self.column, self.heading)

    @property
    def is_empty(self) -> bool:
        """A dash says nothing either."""
        return self.text in _DASHES


Content = SheetCell | values.Data
"""A cell as it is typed into a sheet, or the value that a rule file gives it."""


def is_ambiguous(text: str) -> bool:
    """`1.000` is one or a thousand."""
    return bool(_THOUSANDS_OR_DECIMALS.fullmatch(text))


def number_in(text: str) -> int | None:
    """Such as `3`, `+3`, `3.0`, `12 000`, `3x`, and what a spreadsheet's formats make of them."""
    text = re.sub("[\u2212\u2013]", "-", unicodedata.normalize("NFKC", text).removeprefix("'"))
    text = re.sub(" ?[$\xa3\u20ac] ?| ?[x\xd7]$", "", text)
    if _EXPONENT.fullmatch(text):
        number = float(text.replace(",", "."))
        return int(number) if number.is_integer() else None
    found = None if is_ambiguous(text) else _WHOLE.fullmatch(text)
    return int(found[1] + re.sub(r"\D", "", found[2])) if found else None


def _parts(text: str) -> list[str]:
    return [part.strip() for part in re.split("[,;/|]", text) if part.strip()]


class Reader:
    """Knows the words of some kinds, in whatever way a sheet spells them."""

    def __init__(self, kinds: Sequence[Kind]) -> None:
        self._kinds = kinds
        self._words: dict[Kind, dict[str, values.Data]] = {}

    def _member(self, kind: Kind, text: str) -> values.Data:
        if kind not in self._words:
            named = (*kind.titles.items(), *((member, member) for member in kind.members))
            self._words[kind] = {word_for(str(word)): member for member, word in named}
        known, word = self._words[kind], word_for(text)
        return text if text in kind.index else known.get(word, known.get(f"{kind}_{word}".lower()))

    def _plain(self, of: Plain, text: str) -> values.Data:
        if of is TRUTH:
            number = number_in(text)
            return bool(number) if number in (0, 1) else _TRUTHS.get(word_for(text) or text[:1])
        return number_in(text) if isinstance(of, Number) else self._member(of, text)

    def words(self, of: Type, cell: Content) -> Words | None:
        """None if the cell holds no such value. An empty one is 0, no, none or no members."""
        inner = core(of)
        assert inner is not None
        if cell is None or (isinstance(cell, SheetCell) and cell.is_empty):
            return values.encode(
                of, False if of is TRUTH else 0 if isinstance(of, Number) else None
            )
        if not isinstance(cell, SheetCell):
            return values.encode(of, cell)
        data = self._plain(inner, cell.text)
        if data is None and cell.text.lower() in _NOTHING:
            return values.encode(of, None)
        if data is None and isinstance(of, SetOf | ListOf):
            data = tuple(self._plain(inner, part) for part in _parts(cell.text))
        return None if data is None else values.encode(of, data)

    def type_of(self, cells: Sequence[Content], heading: str) -> Type | None:
        """The type that most cells have, so that an error points at the odd one."""
        said = Counter(cell.text if isinstance(cell, SheetCell) else (cell,) for cell in cells)
        filled = {key: n for key, n in said.items() if key not in (*_DASHES, (None,))}
        if not filled:
            return Number()

        def fitting(of: Plain) -> int:
            return sum(n for key, n in filled.items() if self._fits(of, key))

        called = [
            kind for kind in self._kinds if heading in (kind.name.lower(), f"{kind}s".lower())
        ]
        choices: list[Plain] = [*called, Number(), TRUTH, *self._kinds]
        best = max(choices, key=fitting)
        if not fitting(best) and not called:
            return Number() if any(re.search(r"^\W*\d", str(key)) for key in filled) else None
        if best is TRUTH:
            return best
        if any(isinstance(key, tuple) and isinstance(key[0], tuple) for key in filled):
            return SetOf(best if isinstance(best, Kind) else Number(0, _highest(cells)))
        if isinstance(best, Number):
            return Optional(best) if (None,) in said else best
        texts = [key for key in filled if isinstance(key, str) and not self._member(best, key)]
        if any(_parts(text)[1:] for text in texts):
            return SetOf(best)
        return Optional(best) if len(filled) < len(said) or texts else best

    def _fits(self, of: Plain, key: str | tuple[values.Data]) -> bool:
        if isinstance(key, tuple):
            items = key[0] if isinstance(key[0], tuple) else key
            return bool(items) and all(values.encode(of, item) for item in items)
        if self._plain(of, key) is not None:
            return True
        many = isinstance(of, Kind) and of is not TRUTH
        return many and any(self._plain(of, part) is not None for part in _parts(key))


def _highest(cells: Sequence[Content]) -> int:
    items = (item for cell in cells for item in (cell if isinstance(cell, tuple) else (cell,)))
    return min(max([0, *(item for item in items if isinstance(item, int))]), limits.MEMBERS)
