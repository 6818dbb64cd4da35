"""Pieces that cover several fields, as lines through them, and the open grid that they need."""

from collections.abc import Iterator, Mapping

from ruleplay.model.board import Field
from ruleplay.model.tilings import Cell
from ruleplay.render.covers import Piece
from ruleplay.render.terminal.text import Ink, Line, beside, cut, width_of

_JOINTS = "■╺╸━╹┗┛┻╻┏┓┳┃┣┫╋"
"""By the sides on which the piece goes on: 1 right, 2 left, 4 up, 8 down."""
_SLANTS = "╱╲╳"  # noqa: RUF001
_GAP = 3


def covered(piece: Piece, field: Field, inside: Line, size: int, sign: str) -> Line:
    """A field's part of a piece, round whatever lies on it. Its first field has the sign."""
    (column, row), cells = field.cell or (0, 0), {one.cell for one in piece.fields}
    right, left, up, down = (
        (column + across, row + rise) in cells
        for across, rise in ((1, 0), (-1, 0), (0, 1), (0, -1))
    )
    joint = _JOINTS[right + 2 * left + 4 * up + 8 * down]
    sides = ["━" if left else " ", "━" if right else " "]
    if field.shape == "hexagon":
        places = (one.position or (0, 0) for one in piece.fields)
        x, y = field.position or (0, 0)
        slopes = {(a - x) * (b - y) > 0 for a, b in places if 0 < abs(b - y) < 1 > abs(a - x)}
        joint = (_JOINTS[right + 2 * left] + _SLANTS)[(False in slopes) + 2 * (True in slopes)]
    if sign and field is piece.fields[0] and not inside:
        joint = sign
    elif inside and not (left or right):
        sides = ["┃", "┃"]
    paint = Ink(joint, piece.paint.ink, piece.paint.colour, bold=True)
    inside = cut(inside or [paint], size)
    spare = size - width_of(inside)
    before, after = (
        paint._replace(text=side * n if side != "┃" else side.center(n)[:n])
        for side, n in zip(sides, (spare // 2, spare - spare // 2), strict=True)
    )
    return [before, *inside, after]


def open_grid(faces: Mapping[Cell, Line], letters: Mapping[int, str], size: int) -> list[Line]:
    """No lines run between the fields, since they would cut the pieces."""
    across, up = (range(1, max(axis) + 1) for axis in zip(*faces, strict=True))
    margin, gap = len(str(up[-1])), [Ink("░" * size, dim=True)]
    lines = [
        [
            Ink(f"{row:>{margin}} ", dim=True),
            *(ink for column in across for ink in faces.get((column, row), gap)),
        ]
        for row in reversed(up)
    ]
    names = "".join(f"{letters.get(column, ''):^{size}}" for column in across)
    return [*lines, [Ink(" " * (margin + 1) + names, dim=True)]]


def side_by_side(blocks: list[list[Line]], width: int) -> Iterator[Line]:
    """The copies of a board, as many in a row as fit."""
    pitch = max(width_of(line) for block in blocks for line in block) + _GAP
    fit = max(1, (width + _GAP) // pitch)
    for first in range(0, len(blocks), fit):
        row, *others = blocks[first : first + fit]
        for place, block in enumerate(others, 1):
            row = beside(row, block, place * pitch)
        yield from [[]] * bool(first) + row
