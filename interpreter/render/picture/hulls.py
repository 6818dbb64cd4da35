"""A piece that covers several fields. Each field draws its own part, and the parts join up."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from ruleplay.model.board import Field
from ruleplay.model.placements import Shape as Cells
from ruleplay.model.tilings import Tiling
from ruleplay.render.covers import Piece
from ruleplay.render.palette import INK, blend
from ruleplay.render.picture.coordinates import PITCH, Frame
from ruleplay.render.picture.shapes import Shape, disc, label, line

_WIDTH, _WIDTH_ON_HEXAGONS, _RIM = 54, 40, 2.5


def hulls(pieces: Sequence[Piece], field: Field) -> Iterator[Shape]:
    """Round the middle of the field. A piece that lies on another is the narrower."""
    for level, (paint, fields, _) in enumerate(pieces):
        width = (_WIDTH_ON_HEXAGONS if field.shape == "hexagon" else _WIDTH) * 0.7**level
        colour = paint.colour or INK
        arms = [to for other in fields if 0 < abs(to := _at(other) - _at(field)) < 1.1 * PITCH]
        near = [_at(other) - _at(field) for other in fields]
        # Each layer reaches a little further, over the seam that the next field has drawn.
        for reach, size, fill in (
            (0.52, width, blend(colour, "#000000", 0.55)),
            (0.54, width - 2 * _RIM, colour),
        ):
            yield disc(0j, size / 2, fill=fill)
            yield from (
                line([0j, reach * to], "hull", stroke=fill, stroke_width=size) for to in arms
            )
        for one, two in combinations(arms, 2):
            is_hexagonal = abs(one - two) < 1.1 * PITCH
            if is_hexagonal or (abs(one + two) > 1 and any(abs(one + two - to) < 1 for to in near)):
                corner = (one + two) * (0.36 if is_hexagonal else 0.54)
                yield line([0j, 0.54 * one, corner, 0.54 * two], "", fill=colour)
        if field is fields[0] and paint.name:
            yield label(paint.name, 0j, 14, paint.ink, width - 8)
        elif field is fields[-1]:
            yield label(paint.sign, 0j, 17, paint.ink, width - 8)


def _at(field: Field) -> complex:
    return complex(*field.position or (0, 0)) * PITCH


def sample(cells: Cells, tiling: Tiling) -> list[Shape]:
    """A shape by itself, within 96 by 52 round the origin."""
    points = [complex(*tiling.position(*cell)) for cell in sorted(cells)]
    start, size = Frame.around(points, 0.5)
    scale = min(18, 96 / size.real, 52 / size.imag)
    points = [(point - start - size / 2) * scale for point in points]
    dots = (disc(point, 0.16 * scale, fill="#ffffff") for point in points)
    return [*whole_hull(points, scale, "#6d7078"), *dots]


def whole_hull(points: Sequence[complex], pitch: float, colour: str) -> list[Shape]:
    """A piece over these points, of which neighbours are `pitch` apart."""
    joints = (pair for pair in combinations(points, 2) if abs(pair[0] - pair[1]) < 1.1 * pitch)
    return [
        *(line(pair, "hull", stroke=colour, stroke_width=0.86 * pitch) for pair in joints),
        *(disc(point, 0.43 * pitch, fill=colour) for point in points),
    ]
