"""A list of choices that says what each card among them is worth, and what it does."""

from collections.abc import Sequence
from textwrap import wrap

from ruleplay.render.terminal.text import Ink, Line, columns

_NARROWEST_TEXT = 30


def card_lines(entries: Sequence[Line], texts: Sequence[str], width: int) -> list[Line]:
    """Each entry with its text beside it."""
    widths = [sum(columns(ink.text) for ink in entry) for entry in entries]
    margin, lines = 2 + max(widths) + 3, list[Line]()
    for entry, used, text in zip(entries, widths, texts, strict=True):
        first, *rest = wrap(text, max(width - margin, _NARROWEST_TEXT)) or [""]
        gap = " " * (margin - 2 - used) * bool(first)
        lines.append([Ink("  "), *entry, Ink(gap + first, dim=True)])
        lines += ([Ink(" " * margin + more, dim=True)] for more in rest)
    return lines
