"""What lies round a grid: a band along each named side, and the letters and numbers."""

import cmath
import math
from collections.abc import Iterator

from ruleplay.model.board import Board, FieldName, Side
from ruleplay.render.palette import Palette
from ruleplay.render.picture.coordinates import PITCH, Frame, Spot
from ruleplay.render.picture.shapes import Shape, group, label, line, moved, text_width

_UNCOLOURED = "#b9a77c"
_BAND = 11
"""How far it reaches out from under the fields."""
_NAME_SIZE = 16


class Rim:
    """`shapes` go below the fields, and `reach` has points that they take."""

    def __init__(
        self, board: Board, palette: Palette, spots: dict[FieldName, Spot], ink: str
    ) -> None:
        self._board, self._spots, self._ink = board, spots, ink
        self.shapes: list[Shape] = []
        self.reach: list[complex] = []
        for text, at in self._coordinates().items():
            self.shapes.append(label(text, at, 14, ink))
            self.reach.append(at)
        for side in board.sides:
            look = palette.look("Side", side.name)
            strokes = (line(ends, "side") for ends in self._band(side))
            self.shapes.append(group(strokes, stroke=look.colour or _UNCOLOURED))
            if side.fields:
                self._name(
                    side, palette.words.spoken(side.name) if look.symbol is None else look.symbol
                )

    def _coordinates(self) -> dict[str, complex]:
        """A letter below each column and a number before each row."""
        cells = [spot for spot in self._spots.values() if spot.field.cell]
        if not (cells and self._board.tiling):
            return {}
        lean, gap = self._board.tiling.lean, 16 + _BAND * bool(self._board.sides)
        frame = Frame.around([point for spot in cells for point in spot.bounds], gap)
        found = {}
        for spot in reversed(cells) if lean else cells:
            name, far = str(spot.field.name), spot.radius + gap
            letters = name.rstrip("0123456789")
            below = complex(spot.at.real, (frame.start + frame.size).imag)
            before = complex(frame.start.real, spot.at.imag)
            if lean:
                below = spot.at + cmath.rect(far, math.radians(90 + 30 * lean))
                before = spot.at - far
            found[letters], found[name.removeprefix(letters)] = below, before
        return found

    def _band(self, side: Side) -> Iterator[list[complex]]:
        """Each half of an outer edge goes to the side that it is nearest to."""
        for name in side.fields:
            spot = self._spots[name]
            if not spot.edges:
                form = "tile" if spot.field.shape == "square" else spot.field.shape
                spot = spot._replace(form=form, radius=PITCH / 2)
            rivals = [one for one in self._board.sides if name in one.fields]
            for middle, half in spot.edges:
                facing = [one for one in rivals if _outwards(one, middle) > spot.radius * 0.7]
                for end in (middle - half, middle + half) if side in facing else ():
                    if all(_outwards(side, end) >= _outwards(one, end) for one in facing):
                        yield [spot.at + middle, spot.at + end]

    def _name(self, side: Side, text: str) -> None:
        """Along the side, beyond any letters or numbers, and never upside down."""
        first, last = (self._spots[side.fields[end]] for end in (0, -1))
        lettered = first.field.cell and side.facing > 90
        far = first.radius + _BAND + (48 if lettered else 20)
        at = (first.at + last.at) / 2 + far * _normal(side)
        turn = side.facing - 180 * (90 < side.facing < 270)
        name = label(text, 0j, _NAME_SIZE, self._ink)
        self.shapes.append(group([name], transform=moved(at, degrees=turn)))
        along = _normal(side) * 1j * text_width(text, _NAME_SIZE) / 2
        self.reach += [at - along, at + along]


def _normal(side: Side) -> complex:
    return cmath.rect(1, math.radians(side.facing - 90))


def _outwards(side: Side, offset: complex) -> float:
    """How far an offset leads towards a side."""
    return (offset / _normal(side)).real
