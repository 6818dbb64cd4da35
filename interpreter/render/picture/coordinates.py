"""Where each field lies in the picture, and how large it is, in pixels."""

import cmath
import math
from typing import NamedTuple

from ruleplay.model.board import Board, Field, FieldName
from ruleplay.model.looks import COLOURS
from ruleplay.render.palette import Palette
from ruleplay.render.picture.layout import lay_out
from ruleplay.render.stacks import LONG_SHAPES, room_towards_middle

PITCH = 72
RADIUS = 28
RAIL = 26
"""The strip at the foot of a long field, which has its name."""
_TRIANGLE_SIDE = 132
_MARGIN = 30
_POLYGONS = {"tile": (4, 1 + 0j), "hexagon": (6, 1 + 0j), "up": (3, 1j), "down": (3, -1j)}
"""How many edges each has, and which way one of them faces."""


class Spot(NamedTuple):
    """`form` is round, square, tile (a square that touches its neighbours), hexagon, up, down,
    point or tray."""

    field: Field
    at: complex
    radius: float
    """Of the largest circle that fits inside."""
    form: str
    colour: str | None = None
    """If the field is drawn once for each colour, the one that this is for."""
    seat: int | None = None
    """If the board is drawn for each player, whose copy this is on."""
    length: complex = 0j
    """Of a point or a tray: from its foot to its far end."""

    @property
    def roomy(self) -> bool:
        """Whether pieces can stand under its name."""
        return self.form in ("round", "square") and self.radius > 40

    @property
    def corners(self) -> list[complex]:
        """Of a triangle or a hexagon, round its middle."""
        if self.form == "hexagon":
            return [middle + half for middle, half in self.edges]
        tip = 2 * self.radius * (1j if self.form == "down" else -1j)
        return [tip * complex(-0.5, math.sqrt(3) / 2) ** turn for turn in range(3)]

    @property
    def edges(self) -> list[tuple[complex, complex]]:
        """Of a tile of any form: the middle of each edge, and the way from there to its end."""
        count, first = _POLYGONS.get(self.form, (0, 0j))
        middles = (
            first * cmath.rect(self.radius, math.tau * turn / count) for turn in range(count)
        )
        return [(middle, middle * 1j * math.tan(math.pi / count)) for middle in middles]

    @property
    def bounds(self) -> list[complex]:
        """Points whose box holds it."""
        if self.length:
            way = self.length / abs(self.length)
            foot = self.at - way * PITCH / 2
            return [foot - way * RAIL - PITCH / 2, foot + self.length + PITCH / 2]
        if self.form in ("up", "down", "hexagon"):
            return [self.at + corner for corner in self.corners]
        return [self.at + self.radius * corner for corner in (-1 - 1j, 1 + 1j)]


class Frame(NamedTuple):
    """A rectangle."""

    start: complex
    size: complex

    @staticmethod
    def around(points: list[complex], margin: float = _MARGIN) -> "Frame":
        """The smallest that holds the points with a margin."""
        across, down = [p.real for p in points], [p.imag for p in points]
        start = complex(min(across) - margin, min(down) - margin)
        return Frame(start, complex(max(across) + margin, max(down) + margin) - start)

    @property
    def wide(self) -> bool:
        """Whether it leaves room below rather than beside it on a page."""
        return self.size.real >= 1.3 * self.size.imag

    @property
    def view_box(self) -> str:
        """As SVG writes it."""
        sides = (self.start.real, self.start.imag, self.size.real, self.size.imag)
        return " ".join(str(round(side)) for side in sides)


def spots_of(board: Board, palette: Palette) -> dict[FieldName, list[Spot]]:
    """Each field has one spot, unless it is drawn for several colours."""
    looks = {name: palette.look("Field", name) for name in board.fields}
    places, sizes = lay_out(board, {name: look.size for name, look in looks.items() if look.size})
    pitch = _TRIANGLE_SIDE if any(field.corners for field in board.fields.values()) else PITCH
    spots = {}
    for name, field in board.fields.items():
        form, at = looks[name].shape or field.shape, places[name] * pitch
        radius = RADIUS + (sizes[name] - 1) * PITCH / 2
        on_the_grid = field.position and all(part == int(part) for part in field.position)
        if form in ("up", "down"):
            radius = pitch / math.sqrt(12)
            at += radius / 2 * (1j if form == "up" else -1j)
        elif form in LONG_SHAPES:
            radius = RADIUS
        elif form == "hexagon":
            radius = sizes[name] * pitch / 2
        elif form == "square" and on_the_grid and pitch == PITCH and field.shape != "hexagon":
            form, radius = "tile", sizes[name] * PITCH / 2
        plain = Spot(field, at, radius, form)
        spots[name] = [plain] * bool(field.position or not field.places) + [
            plain._replace(
                at=complex(*point) * pitch, colour=palette.named(colour) or COLOURS["grey"]
            )
            for colour, (point, _) in field.places.items()
        ]
    every = [spot.at / PITCH for copies in spots.values() for spot in copies]
    return {name: [_stretched(spot, every) for spot in copies] for name, copies in spots.items()}


def _stretched(spot: Spot, every: list[complex]) -> Spot:
    if spot.form not in LONG_SHAPES:
        return spot
    return spot._replace(length=room_towards_middle(spot.at / PITCH, every) * PITCH * 1j)
