"""The ways in which pieces that cover several fields can lie on a grid."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from ruleplay.model.board import Board, FieldName
from ruleplay.model.tilings import Cell
from ruleplay.model.types import Kind

_FIELD = "[a-z]+[0-9]+"
_NAME = re.compile(f"on_{_FIELD}|{_FIELD}_to_{_FIELD}|{_FIELD}(_{_FIELD})+")

Shape = frozenset[Cell]
Cover = tuple[int, ...]
"""The fields under a piece, by their places in the board's order."""


class Shaped(NamedTuple):
    """What a `shape` line says, and where on the board that fits."""

    cells: Shape
    mirrored: bool
    covers: set[Cover]


def steps_of(board: Board) -> list[Cell]:
    """From a cell to those that share an edge with it, clockwise."""
    steps = list(board.directions.values())
    return steps[::2] if len(steps) == 8 else steps


def is_in_one_piece(shape: Shape, board: Board) -> bool:
    """Whether its cells hang together by their edges."""
    reached = [min(shape)]
    for column, row in reached:
        near = ((column + across, row + up) for across, up in steps_of(board))
        reached += [cell for cell in near if cell in shape and cell not in reached]
    return len(reached) == len(shape)


def _turnings(shape: Shape, steps: list[Cell], mirrored: bool) -> set[Shape]:
    """Each with its least cell at (0, 0). To turn a shape is to turn the two axes."""
    found = set()
    for sense in (1, -1) if mirrored else (1,):
        for turn in range(len(steps)):
            x, y = (steps[(turn + sense * steps.index(a)) % len(steps)] for a in ((1, 0), (0, 1)))
            cells = [(c * x[0] + r * y[0], c * x[1] + r * y[1]) for c, r in shape]
            left, low = min(cells)
            found.add(frozenset((column - left, row - low) for column, row in cells))
    return found


def covers_of(shape: Shape, mirrored: bool, board: Board) -> Iterator[Cover]:
    """Every way in which a shape fits. It cannot lie across a wall."""
    steps = steps_of(board)
    at = {f.cell: (index, f) for index, f in enumerate(board.fields.values()) if f.cell}
    linked = {(f.name, link.end) for _, f in at.values() for link in f.links}

    def is_wall(cell: Cell, other: Cell) -> bool:
        names = at[cell][1].name, at[other][1].name
        return names not in linked and names[::-1] not in linked

    for turned in _turnings(shape, steps, mirrored):
        for column, row in at:
            if all((column + across, row + up) in at for across, up in turned):
                cells = {(column + across, row + up) for across, up in turned}
                near = (((c, r), (c + x, r + y)) for c, r in cells for x, y in steps)
                if not any(other in cells and is_wall(cell, other) for cell, other in near):
                    yield tuple(sorted(at[cell][0] for cell in cells))


class Placements(Kind):
    """The kind `Placement`. Shapes that are alike share their members."""

    def __init__(self, shapes: dict[str, Shaped], board: Board) -> None:
        self.shapes = shapes
        covers = {cover for shape in shapes.values() for cover in shape.covers}
        self.covers = sorted(covers, key=lambda cover: (-len(cover), cover))
        fields, steps = list(board.fields.values()), steps_of(board)
        names = []
        self._by_fields: dict[frozenset[FieldName], str] = {}
        for cover in self.covers:
            covered = [fields[index].name for index in cover]
            name = "_".join(map(str, covered)) if cover[1:] else f"on_{covered[0]}"
            if cover[1:] and _is_straight([fields[index].cell or (0, 0) for index in cover], steps):
                name = f"{covered[0]}_to_{covered[-1]}"
                self._by_fields[frozenset((covered[0], covered[-1]))] = name
            self._by_fields[frozenset(covered)] = name
            names.append(name)
        super().__init__("Placement", names)

    def of_shape(self, name: str) -> int:
        """Those of the member with a name, as bits."""
        own = self.shapes[name].covers if name in self.shapes else ()
        return sum(1 << index for index, cover in enumerate(self.covers) if cover in own)

    def typed(self, text: str) -> str | None:
        """The one that a person means by its fields, or by its two ends, in any order."""
        return self._by_fields.get(frozenset(re.findall(_FIELD, text.lower())))

    def fits_no_shape(self, name: object) -> bool:
        """Whether a name has the form of a placement's, but is no way to write one of these."""
        return isinstance(name, str) and bool(_NAME.fullmatch(name)) and not self.typed(name)


def _is_straight(cells: Collection[Cell], steps: list[Cell]) -> bool:
    column, row = min(cells)
    return any(
        all((column + far * across, row + far * up) in cells for far in range(len(cells)))
        for across, up in steps
    )
