"""What lies between the fields: roads, their labels, walls, and the jumps that events make."""

import cmath
import math
from collections.abc import Iterator

import numpy as np

from ruleplay.model.board import FieldName, Link
from ruleplay.model.compiled import Compiled
from ruleplay.model.types import core
from ruleplay.model.values import members
from ruleplay.render.palette import WHITE, Paint, Palette, blend
from ruleplay.render.picture import curves
from ruleplay.render.picture.coordinates import PITCH, Spot
from ruleplay.render.picture.shapes import (
    Shape,
    box,
    disc,
    group,
    label,
    line,
    moved,
    pair,
    shape,
    text_width,
)

_ROAD, _LABELLED_ROAD = "#dccba4", "#a9c4d8"
_MOST_ROUTED = 300
"""Past this many long links, the rest are straight: a tangle gains nothing from care."""


class Roads:
    """`under` goes below the fields and `over` above them; `reach` has points that they take."""

    def __init__(self, game: Compiled, palette: Palette, spots: dict[FieldName, Spot]) -> None:
        self._game, self._palette, self._spots = game, palette, spots
        self._fields = np.array([spot.at for spot in spots.values()]) / PITCH
        self._routed = 0
        self._edges: list[Shape] = []
        self._surfaces: list[Shape] = []
        self.over: list[Shape] = []
        self.reach: list[complex] = []
        self.labels: dict[str, str] = {}
        """The colour of the roads with each label."""
        seen = set()
        for name, spot in spots.items():
            for link in spot.field.links:
                if (link.end, name, link.label) not in seen and not self._implied(spot, link):
                    seen.add((name, link.end, link.label))
                    self._road(spot, link)
        self.over += self._walls()
        self.under = self._edges + self._surfaces
        for event, paint in palette.events.items():
            for start, end in self._jumps(event):
                self._jump(start, end, paint)

    def _implied(self, start: Spot, link: Link) -> bool:
        """On a grid, among triangles and points, fields that touch are linked without a road."""
        one, other = start.field, self._spots[link.end].field
        if start.length and self._spots[link.end].length:
            return True
        if one.cell and other.cell and self._game.board:
            step = (other.cell[0] - one.cell[0], other.cell[1] - one.cell[1])
            return step in [(0, 0), *self._game.board.directions.values()]
        return len(set(one.corners) & set(other.corners)) == 2

    def _course(self, start: Spot, end: Spot, always_bend: bool = False) -> list[complex]:
        close = 0 < abs(end.at - start.at) < 1.3 * PITCH
        if (close and not always_bend) or self._routed >= _MOST_ROUTED:
            return [start.at, (start.at + end.at) / 2, end.at]
        self._routed += 1
        _, curve = curves.detour(start.at / PITCH, end.at / PITCH, 0, self._fields)
        points = [complex(point) * PITCH for point in curves.spread(curve, 25)]
        self.reach += points
        return points

    def _road(self, start: Spot, link: Link) -> None:
        end = self._spots[link.end]
        points = self._course(start, end)
        own = self._palette.named(link.label) if link.label else None
        colour = blend(own, WHITE, 0.45) if own else _LABELLED_ROAD if link.label else _ROAD
        dark = blend(colour, "#000000", 0.5)
        tiled = "round" not in (start.form, end.form) and "square" not in (start.form, end.form)
        if tiled and abs(end.at - start.at) > 1.01 * (start.radius + end.radius):
            self.over += arrow(_trimmed(points, start.radius / 2, end.radius / 2), dark)
        elif self._crosses_fields(points):
            # A road that ran under a field would seem to lead there.
            self._surfaces += arrow(_trimmed(points, start.radius, end.radius + 2), dark)
        elif not tiled:
            self._edges.append(line(points, "kerb", stroke=blend(colour, "#000000", 0.13)))
            self._surfaces.append(line(points, "road", stroke=colour))
        middle = len(points) // 2
        ahead = cmath.rect(1, cmath.phase(points[middle + 1] - points[middle - 1]))
        at = points[middle] + ahead * (start.radius - end.radius) / 2
        if all(
            (back.end, back.label) != (start.field.name, link.label) for back in end.field.links
        ):
            turned = moved(at, degrees=math.degrees(cmath.phase(ahead)))
            self.over.append(
                shape("path", "way", d="M-2,-4.5 2.5,0 -2,4.5", transform=turned, stroke=dark)
            )
        if link.label:
            self.labels[link.label] = colour
            self._name_road(
                self._palette.sign(link.label) if own else self._game.words.spoken(link.label),
                at,
                colour,
            )

    def _crosses_fields(self, points: list[complex]) -> bool:
        inner = np.array(
            [p for p in points if min(abs(p - points[0]), abs(p - points[-1])) > PITCH]
        )
        return curves.crowding(inner / PITCH, self._fields, 0.45) > 0

    def _name_road(self, text: str, at: complex, colour: str) -> None:
        """The label stands on a post, on whichever side has most room."""
        size = complex(min(120, text_width(text, 11)) + 10, 18)
        along = np.linspace(-1, 1, 5) * (size.real - 18) / 2
        near = self._fields[np.abs(self._fields - at / PITCH) < 4]

        def place(turn: int, far: float) -> complex:
            way = cmath.rect(1, turn * math.pi / 8)
            return at + way * far + way.real * (size.real - 18) / 2

        best = min(
            (place(turn, far) for far in (26, 36) for turn in range(16)),
            key=lambda p: curves.crowding((p + along) / PITCH, near, 0.62) + abs(p - at) / 1e5,
        )
        self.reach += [best - size / 2, best + size / 2]
        self._edges.append(line([at, best], "post", stroke=blend(colour, "#000000", 0.3)))
        self.over += [box(best, size, 9, "sign", colour), label(text, best, 11, room=size.real - 8)]

    def _walls(self) -> Iterator[Shape]:
        """Between fields that touch, where the links were removed."""
        sides: dict[tuple[int, int], Spot] = {}
        for spot in self._spots.values():
            for way, half in spot.edges if spot.field.cell or spot.field.corners else ():
                middle = spot.at + way
                other = sides.setdefault(
                    (round(middle.real + 0.25), round(middle.imag + 0.25)), spot
                )
                pairs = ((spot.field, other.field), (other.field, spot.field))
                if other is not spot and all(k.end != b.name for a, b in pairs for k in a.links):
                    yield line([middle - half, middle + half], "wall")

    def _jumps(self, event: str) -> Iterator[tuple[Spot, Spot]]:
        """From each field of an event to the fields that it is given as arguments."""
        fields = self._game.fields
        for name, placed in self._game.events[event].items():
            for of, words in placed.arguments:
                for index in members(of, words) if core(of) is fields else ():
                    assert fields
                    if fields.members[index] != name:
                        yield self._spots[name], self._spots[fields.members[index]]

    def _jump(self, start: Spot, end: Spot, paint: Paint) -> None:
        assert paint.colour
        if paint.shape in ("rungs", "wavy") and start.at != end.at:
            self.over.append(jump(start.at + 5 + 7j, end.at + 5 + 7j, paint))
        elif start.form == end.form == "round":
            points = _trimmed(self._course(start, end, True), start.radius, end.radius + 2)
            self.under += arrow(points, blend(paint.colour, "#000000", 0.15))
        else:
            self.over += arrow(_trimmed([start.at, end.at], 16, 12), paint.colour)


def _trimmed(points: list[complex], first: float, last: float) -> list[complex]:
    """Without what lies within these distances of its ends."""
    fine = map(complex, curves.spread(np.array(points), 240))
    kept = [p for p in fine if abs(p - points[0]) > first and abs(p - points[-1]) > last]
    return [*kept[:-1:8], kept[-1]] if len(kept) > 1 else points


def arrow(points: list[complex], colour: str) -> list[Shape]:
    """A dotted line with a head."""
    tip = points[-1]
    ahead = cmath.rect(1, cmath.phase(tip - points[max(0, len(points) - 3)]))
    head = [tip, tip + ahead * (-12 + 7j), tip + ahead * (-12 - 7j)]
    shaft = [point for point in points if abs(point - tip) > 9] or points[:1]
    return [line([*shaft, tip - 9 * ahead], "jump", stroke=colour), line(head, "", fill=colour)]


def jump(start: complex, end: complex, paint: Paint) -> Shape:
    """A straight jump in the shape of its event. It is drawn lying level, and then turned."""
    assert paint.colour
    length, dark = abs(end - start), blend(paint.colour, "#000000", 0.4)
    if paint.shape == "rungs":
        count = min(200, max(2, round(length / 17)))
        rungs = (f"M{pair(length * (at + 0.5) / count - 9j)}v18" for at in range(count))
        path = f"M0,-9H{length:.0f}M0,9H{length:.0f}{''.join(rungs)}"
        parts = [
            shape("path", "rail", d=path, stroke=dark, stroke_width=5.5),
            shape("path", "rail", d=path, stroke=paint.colour, stroke_width=3),
        ]
    elif paint.shape == "wavy":
        parts = _wave(length, paint.colour, dark)
    else:
        parts = arrow([0j, complex(length)], paint.colour)
    return group(parts, transform=moved(start, degrees=math.degrees(cmath.phase(end - start))))


def _wave(length: float, colour: str, dark: str) -> list[Shape]:
    """A band that begins with a head and tapers to a point."""
    bends = min(40, max(2, round(length / 62)))
    t = np.linspace(0, 1, 10 * bends + 1)
    spine = t * length + 1j * min(13, length / 8) * np.sin(bends * math.pi * t)
    across = np.gradient(spine) * 1j
    across *= 7.5 * (1 - t**3) / np.abs(across)
    outline = [*map(complex, spine + across), *map(complex, (spine - across)[::-1])]
    head = [
        shape("path", "rail", d="M-11,0h-7l-4,-3m4,3l-4,3", stroke="#d9433b", stroke_width=1.6),
        shape("ellipse", rx=13, ry=10, fill=colour, stroke=dark, stroke_width=1.5),
        *(disc(-4 + side * 4.6j, 3, fill=WHITE) for side in (1, -1)),
        *(disc(-4.8 + side * 4.6j, 1.6) for side in (1, -1)),
    ]
    facing = math.degrees(cmath.phase(spine[1] - spine[0]))
    return [
        line(outline, "band", fill=colour, stroke=dark),
        line(map(complex, spine[: 9 * bends]), "dapples", stroke=blend(colour, WHITE, 0.65)),
        group(head, transform=moved(0j, degrees=facing)),
    ]
