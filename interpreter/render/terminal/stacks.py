"""Stacks of pieces as text: in a line from the top down, or in a column on a long field."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from ruleplay.diagnostics.words import say
from ruleplay.render.palette import Paint
from ruleplay.render.stacks import LONGEST_COLUMN, Stack, room_towards_middle
from ruleplay.render.terminal.text import Ink, Line, centred, joined, width_of, wrapped

_TIMES = "\N{MULTIPLICATION SIGN}"
_BLANK = Ink(" ")


class LongField(NamedTuple):
    """A point or a tray. `rest` is whatever else lies on it."""

    at: complex
    label: Line
    is_tray: bool
    stack: Stack
    rest: Line


def _ink(piece: Paint, text: str, bare: str | None = None) -> Ink:
    return Ink(text, piece.ink, piece.colour, bold=True, bare=bare)


def _runs(stack: Stack) -> list[Line]:
    counted = ((piece, len(list(run))) for piece, run in groupby(stack))
    return [[_ink(piece, piece.sign + f"{_TIMES}{n}" * (n > 1))] for piece, n in counted]


def in_a_line(stack: Stack, width: int) -> Line:
    """Where not all of it fits, its top piece and its height."""
    gap = " " * any(len(piece.sign) > 1 for piece in stack)
    forms = [joined(([_ink(piece, piece.sign)] for piece in stack), gap), joined(_runs(stack))]
    forms.sort(key=width_of)
    short = [_ink(stack[0], stack[0].sign), Ink(f"+{len(stack) - 1}", dim=True)]
    return forms[0] if width_of(forms[0]) <= width or len(stack) == 1 else short


def is_whole_in_a_line(stack: Stack, width: int) -> bool:
    """Whether `in_a_line` shows every piece."""
    return width_of(in_a_line(stack, 4 * len(stack))) <= width


def listed(name: str, stack: Stack, width: int) -> list[Line]:
    """For under the board."""
    head = [Ink(say("terminal/stack", field=name) + " ", dim=True)]
    return wrapped(head, _runs(stack), width, 2, 1)


def columns_of(fields: Sequence[LongField], width: int) -> list[Line]:
    """Row by row, each growing towards the middle of the board. Nothing if they do not fit."""
    left = min(field.at.real for field in fields)
    across = max(field.at.real for field in fields) - left + 1
    signs = [len(piece.sign) + 2 for field in fields for piece in field.stack]
    labels = [width_of(field.label) for field in fields]
    heights = [len(str(len(field.stack))) + 2 for field in fields]
    size = min(max(4, *signs, *labels, *heights), int(width / across))
    if size < max(3, *signs, *heights):
        return []
    size += size < int(width / across) and size in labels
    lines: list[Line] = []
    for down in sorted({field.at.imag for field in fields}):
        row = sorted((f for f in fields if f.at.imag == down), key=lambda field: field.at.real)
        has_rest = any(field.rest for field in row)
        block: list[Line] = []
        for cells in zip(*(_column(field, has_rest) for field in row), strict=True):
            line: Line = []
            for field, cell in zip(row, cells, strict=True):
                gap = round((field.at.real - left) * size) - width_of(line)
                if gap < 0:
                    return []
                line += [Ink(" " * gap), *centred(cell, size, _BLANK)]
            block.append(line)
        grows_down = room_towards_middle(row[0].at, [field.at for field in fields]) > 0
        lines += [[]] * bool(lines) + (block if grows_down else block[::-1])
    return lines


def _column(field: LongField, has_rest: bool) -> Iterator[Line]:
    """From its foot on. The last place of a tall stack tells its height, in its top's colour."""
    yield field.label
    if has_rest:
        yield field.rest
    men = [(piece, piece.sign) for piece in reversed(field.stack)]
    if len(men) > LONGEST_COLUMN:
        men[LONGEST_COLUMN - 1 :] = [(field.stack[0], str(len(men)))]
    for piece, text in men:
        yield [_ink(piece, f" {text} ", f"({text})")]
    for _ in range(len(men), LONGEST_COLUMN):
        yield [Ink("│ │" if field.is_tray else " · ", dim=True)]
