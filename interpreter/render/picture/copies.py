"""A board that is drawn once for each player."""

import math

from ruleplay.model.board import FieldName
from ruleplay.render.palette import Paint
from ruleplay.render.picture import tokens
from ruleplay.render.picture.coordinates import Frame, Spot
from ruleplay.render.picture.shapes import Shape, group, label, moved

_HEADING = 56


class Copies:
    """Each under its player's name. Without players there is just the board itself."""

    def __init__(self, one: Frame, players: list[Paint]) -> None:
        self._one, self._players = one, players
        across = len(players) if len(players) < 4 else math.ceil(math.sqrt(len(players)))
        self._shifts = [
            complex(seat % across * one.size.real, seat // across * (one.size.imag + _HEADING))
            for seat in range(len(players))
        ]
        corners = (one.start - _HEADING * 1j, one.start + one.size)
        points = [corner + shift for corner in corners for shift in self._shifts]
        self.frame = Frame.around(points, 0) if players else one
        heading = _HEADING * 1j
        each = [Frame(one.start - heading + by, one.size + heading) for by in self._shifts]
        self.frames = each or [one]

    def spots(self, spots: dict[FieldName, list[Spot]]) -> dict[FieldName, list[Spot]]:
        """Those of every copy."""
        shifts = list(enumerate(self._shifts))
        return {
            name: [s._replace(at=s.at + by, seat=seat) for seat, by in shifts for s in own] or own
            for name, own in spots.items()
        }

    def repeated(self, shapes: list[Shape]) -> list[Shape]:
        """What all copies have."""
        return [group(shapes, transform=moved(shift)) for shift in self._shifts] or shapes

    def headings(self, ink: str) -> list[Shape]:
        """Whose each copy is."""
        found = []
        for paint, shift in zip(self._players, self._shifts, strict=True):
            at, room = self._one.start + shift + 78 - 14j, self._one.size.real - 130
            name = label(paint.name, at + 32, 30, ink, room, "term")
            found += [group(tokens.piece(paint, "disc"), transform=moved(at, 0.85)), name]
        return found
