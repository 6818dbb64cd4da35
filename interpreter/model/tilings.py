"""The geometry of grids: where their cells lie, which directions they have, and their sides."""

import math
from collections.abc import Callable
from typing import NamedTuple

Cell = tuple[int, int]
"""Column and row, from 1 at the bottom left."""

ROW_HEIGHT = math.sqrt(3) / 2
"""Of hexagons and triangles."""

_SQUARE_DIRECTIONS = {
    "north": (0, 1),
    "north_east": (1, 1),
    "east": (1, 0),
    "south_east": (1, -1),
    "south": (0, -1),
    "south_west": (-1, -1),
    "west": (-1, 0),
    "north_west": (-1, 1),
}


class Tiling(NamedTuple):
    """A grid of squares or hexagons."""

    columns: int
    rows: int
    lean: int = 0
    """Each row of hexagons lies half a field to the right (1) or left (-1) of the one below."""
    reach: float = math.inf
    """How far a cell's column and row may differ. A hexagon is a rhombus without its tips."""

    @staticmethod
    def hexagon(side: int) -> "Tiling":
        """It leans left, so that its bottom row begins with the first column."""
        return Tiling(2 * side - 1, 2 * side - 1, -1, side - 1)

    @property
    def size(self) -> int:
        """The number of cells."""
        tip = int(max(0, self.rows - 1 - self.reach))
        return self.columns * self.rows - tip * (tip + 1)

    @property
    def cells(self) -> list[Cell]:
        """Row by row, from the bottom."""
        rows, columns = range(1, self.rows + 1), range(1, self.columns + 1)
        return [
            (column, row) for row in rows for column in columns if abs(column - row) <= self.reach
        ]

    @property
    def directions(self) -> dict[str, Cell]:
        """The step of each, clockwise. The second half are the opposites of the first."""
        if not self.lean:
            return _SQUARE_DIRECTIONS
        left = int(self.lean < 0)
        return {
            "north_east": (left, 1),
            "east": (1, 0),
            "south_east": (1 - left, -1),
            "south_west": (-left, -1),
            "west": (-1, 0),
            "north_west": (left - 1, 1),
        }

    def position(self, column: int, row: int) -> tuple[float, float]:
        """Across and down, also for a cell beyond the edge."""
        if not self.lean:
            return column - 1, self.rows - row
        return column - 1 + self.lean * (row - 1) / 2, (self.rows - row) * ROW_HEIGHT

    @property
    def sides(self) -> dict[int, list[Cell]]:
        """Clockwise from the top, by the way that each faces: in degrees, clockwise from up."""
        tests: dict[int, Callable[[int, int], bool]] = {
            0: lambda _, row: row == self.rows,
            90 + 30 * self.lean: lambda column, _: column == self.columns,
            180: lambda _, row: row == 1,
            270 + 30 * self.lean: lambda column, _: column == 1,
        }
        if self.reach < math.inf:
            tests[120] = lambda column, row: column - row == self.reach
            tests[300] = lambda column, row: row - column == self.reach
        cells = self.cells
        return {facing: [c for c in cells if tests[facing](*c)] for facing in sorted(tests)}
