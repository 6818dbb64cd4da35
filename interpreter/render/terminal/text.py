"""Lines of coloured text, measured in the columns that a terminal gives them."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import NamedTuple

from ruleplay.diagnostics import text_width
from ruleplay.diagnostics.report import printable


class Ink(NamedTuple):
    """Some text in one style. Colours are `#rrggbb`."""

    text: str
    colour: str | None = None
    ground: str | None = None
    bold: bool = False
    dim: bool = False
    bare: str | None = None
    """What stands in its place where there are no colours; just as wide."""


Line = list[Ink]


def columns(text: str) -> int:
    """How wide a text is once its control characters are spelled out."""
    return text_width.columns(printable(text).replace("\t", " "))


def width_of(line: Iterable[Ink]) -> int:
    """In columns."""
    return sum(columns(ink.text) for ink in line)


def joined(parts: Iterable[Line], between: str = " ") -> Line:
    """Several pieces in a row; empty ones are left out."""
    line: Line = []
    for part in filter(None, parts):
        line += [Ink(between), *part] if line else part
    return line


def centred(line: Line, width: int, filler: Ink) -> Line:
    """Exactly so wide: filled on both sides, or cut. Text with no ground takes the filler's."""
    line = [
        ink if ink.ground or not filler.ground else _on(ink, filler) for ink in cut(line, width)
    ]
    spare = width - width_of(line)
    left, right = (filler._replace(text=filler.text * n) for n in (spare // 2, spare - spare // 2))
    return [left, *line, right]


def _on(ink: Ink, filler: Ink) -> Ink:
    return ink._replace(colour=filler.colour, ground=filler.ground, dim=False)


def cut(line: Line, width: int) -> Line:
    """At most so wide; an ellipsis shows that something is missing."""
    if width_of(line) <= width:
        return line
    kept: Line = []
    room = width - 1
    for ink in line:
        if columns(ink.text) > room:
            text = ink.text[:room]
            while columns(text) > room:
                text = text[:-1]
            return [*kept, ink._replace(text=text + "…", bare=None)]
        kept.append(ink)
        room -= columns(ink.text)
    return kept


def wrapped(first: Line, parts: Iterable[Line], width: int, margin: int, gap: int) -> list[Line]:
    """Pieces after a beginning, with as many on each line as fit. Later lines have a margin."""
    lines, fresh = [list(first)], True
    for part in parts:
        if not fresh and width_of(lines[-1]) + gap + width_of(part) > width:
            lines.append([Ink(" " * margin)])
        elif not fresh:
            lines[-1].append(Ink(" " * gap))
        lines[-1] += part
        fresh = False
    return lines


def beside(left: Sequence[Line], right: Sequence[Line], at: int) -> list[Line]:
    """Two blocks, the second from that column on."""
    empty: Line = []
    pairs = zip_longest(left, right, fillvalue=empty)
    return [[*one, Ink(" " * (at - width_of(one))), *two] for one, two in pairs]


def plain(lines: Iterable[Line]) -> str:
    """Without colours."""
    texts = ("".join(ink.bare or ink.text for ink in line) for line in lines)
    return "\n".join(printable(text).replace("\t", " ").rstrip() for text in texts)
