"""Where the parts of a grid of hexagons stand in the terminal."""

from collections import defaultdict

from ruleplay.model.tilings import Cell, Tiling
from ruleplay.render.terminal.text import Ink, Line, centred, width_of


def honeycomb(
    tiling: Tiling, faces: dict[Cell, Line], letters: dict[int, str], sides: dict[int, str | None]
) -> dict[int, list[tuple[int, Line]]]:
    """For each line, its pieces with their columns. The faces have one odd width. `sides` has the
    colours of those that are named, by the way they face."""
    size, cells = width_of(next(iter(faces.values()))), tiling.cells
    gap = int(size == 1)
    placed: list[tuple[int, int, Line]] = []

    def put(column: int, row: int, line: Line, shift: int = 0, up: int = 0) -> None:
        across = (2 * column + tiling.lean * row) * (size + 1) // 2 + shift
        placed.append((tiling.rows + bool(sides) - row - up, across, line))

    for cell, face in faces.items():
        put(*cell, face)
    for row, first in {row: column for column, row in reversed(cells)}.items():
        put(first, row, [Ink(str(row), dim=True)], -len(str(row)) - 1 - (1 + gap) * bool(sides))
    for column, lowest in dict(reversed(cells)).items():
        name = [Ink(letters.get(column, ""), dim=True)]
        if sides and lowest == 1:
            put(column, 0, centred(name, size + 1, Ink("━", sides[180])))
        else:
            put(column, lowest - 1, name, size // 2 + 2 * gap * bool(sides))
    for facing, along in tiling.sides.items() if sides else ():
        if facing == 0:
            put(*along[0], [Ink("━" * ((size + 1) * len(along) - 1), sides[0])], up=1)
        for column, row in along if facing % 180 else ():
            slope = "/" if facing in (120, 300) else "\\"
            is_tip = tiling.lean < 0 and 2 * row == tiling.rows + 1
            if not is_tip or facing in (60, 300):
                mark = Ink("|" if is_tip else slope, sides[facing], bold=True)
                put(column, row, [mark], size + gap if facing < 180 else -1 - gap)
    left = min(across for _, across, _ in placed)
    pieces: dict[int, list[tuple[int, Line]]] = defaultdict(list)
    for down, across, line in placed:
        pieces[down].append((across - left, line))
    return pieces
