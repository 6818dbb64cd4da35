"""A board that grows: its places, and what a tile shows once it is turned.

Sides and facings are counted clockwise from north. A tile that faces east has its north edge there.
"""

from functools import cached_property

from ruleplay.diagnostics.spans import Span
from ruleplay.model.types import Kind

SIDES = {"north": (0, 1), "east": (1, 0), "south": (0, -1), "west": (-1, 0)}
MIDDLE = "middle"
TILE, FACING, LAID_TILES = "tile", "facing", "laid_tiles"
"""The attributes that such a board brings with it: two of each field, and a pile."""

Cell = tuple[int, int]
"""How far east and how far north of the middle."""


def place_name(east: int, north: int) -> str:
    """Such as `n2e1`, `w3` or `middle`."""
    steps = (("sn"[north > 0], abs(north)), ("we"[east > 0], abs(east)))
    return "".join(f"{letter}{count}" for letter, count in steps if count) or MIDDLE


def cells_on_table(columns: int, rows: int) -> list[Cell]:
    """In reading order. An even size has its extra column in the east, and its row in the north."""
    across, up = (range(-((size - 1) // 2), size // 2 + 1) for size in (columns, rows))
    return [(east, north) for north in reversed(up) for east in across]


def cells_within(steps: int) -> list[Cell]:
    """Those that so many steps from the middle can reach."""
    square = cells_on_table(2 * steps + 1, 2 * steps + 1)
    return [(east, north) for east, north in square if abs(east) + abs(north) <= steps]


def around(cell: Cell) -> list[Cell]:
    """The cell on each side."""
    return [(cell[0] + east, cell[1] + north) for east, north in SIDES.values()]


class TileBoard:
    """`edges` has each tile's terrain on each side, and `apart` the terrains whose edges it does
    not join. Without `reach` the board has a rim; with it, room for so many tiles in any row."""

    def __init__(
        self,
        span: Span,
        kind: Kind,
        terrain: Kind,
        edges: list[tuple[int, ...]],
        apart: list[set[int]],
        cells: list[Cell],
        reach: int | None,
    ) -> None:
        self.span, self.kind, self.terrain, self.reach = span, kind, terrain, reach
        self._edges, self._apart = edges, apart
        self.keeps_apart = any(apart)
        self.cells = cells
        """Of each field."""
        self.directions = Kind("Direction", list(SIDES))

    @cached_property
    def field_at(self) -> dict[Cell, int]:
        """The inverse of `cells`."""
        return {cell: field for field, cell in enumerate(self.cells)}

    @cached_property
    def regions(self) -> Kind:
        """A region goes by the first of its edges, which are numbered four to a field."""
        names = [f"{place_name(*cell)}_{side}" for cell in self.cells for side in SIDES]
        return Kind("Region", names)

    def edges(self, tile: int, facing: int) -> tuple[int, ...]:
        """The terrain on each side."""
        return tuple(self._edges[tile][side - facing] for side in range(len(SIDES)))

    def joined(self, tile: int, facing: int, side: int) -> list[int]:
        """The sides that are in one region with this one, itself included."""
        edges = self.edges(tile, facing)
        if edges[side] in self._apart[tile]:
            return [side]
        return [other for other, terrain in enumerate(edges) if terrain == edges[side]]

    def turnings(self, tile: int) -> list[int]:
        """Of the facings that look alike, the first."""
        looks = [self.edges(tile, facing) for facing in range(len(SIDES))]
        return [facing for facing, look in enumerate(looks) if look not in looks[:facing]]
