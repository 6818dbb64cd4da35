"""The names of fields, as the lines of a board write them."""

import re
from collections.abc import Iterator, Sequence

from ruleplay.diagnostics import limits
from ruleplay.diagnostics.record import error, within_limit
from ruleplay.diagnostics.spans import Span
from ruleplay.diagnostics.words import Phrase
from ruleplay.model.tilings import Cell
from ruleplay.syntax import tree as syntax

LETTERS = "abcdefghijklmnopqrstuvwxyz"


def field_name(node: syntax.Name | syntax.Integer) -> int | str:
    """A field's name or number."""
    if isinstance(node, syntax.Name):
        return node.text
    within_limit(node.value, limits.NUMBER, Phrase("size/number"), node.span)
    return node.value


def cell_named(name: int | str) -> Cell | None:
    """The column and row that a name such as `b3` stands for."""
    found = re.fullmatch("([a-z]?)([a-z])([1-9][0-9]{0,3})", str(name))
    if not found:
        return None
    high, low = (LETTERS.find(letter) + 1 if letter else 0 for letter in found.group(1, 2))
    return high * len(LETTERS) + low, int(found[3])


def names_in(ranges: Sequence[syntax.FieldRange]) -> Iterator[tuple[int | str, Span]]:
    """The names in a list of fields. A range counts up or down in the digits that end a name."""
    for entry in ranges:
        first = field_name(entry.first)
        if entry.last is None:
            yield first, entry.span
            continue
        ends = (
            re.fullmatch("(.*?)([0-9]{1,10})", str(end)) for end in (first, field_name(entry.last))
        )
        low, high = ends
        if not low or not high or low[1] != high[1]:
            raise error("empty.field-range", entry.span)
        start, stop = int(low[2]), int(high[2])
        within_limit(abs(stop - start) + 1, limits.MEMBERS, Phrase("size/fields"), entry.span)
        step = 1 if start <= stop else -1
        for number in range(start, stop + step, step):
            yield (f"{low[1]}{number}" if low[1] else number), entry.span
