"""The board without its pieces, at a size for real pawns, and how it is spread over pages."""

import math
from collections.abc import Iterator
from itertools import chain, product
from typing import NamedTuple

from ruleplay.diagnostics import limits
from ruleplay.diagnostics.record import within_limit
from ruleplay.diagnostics.words import Phrase, say
from ruleplay.model.attributes import Attribute
from ruleplay.model.board import FieldName
from ruleplay.model.compiled import Compiled
from ruleplay.model.types import Number, PileOf, blank
from ruleplay.render.palette import Palette
from ruleplay.render.paper.trials import Trials
from ruleplay.render.paper.typesetter import Typesetter
from ruleplay.render.picture.coordinates import Frame
from ruleplay.render.picture.drawing import Drawing
from ruleplay.runtime.audiences import ONLOOKER
from ruleplay.runtime.view import Standing

SMALLEST_FIELD, _LARGEST_FIELD = 20, 30
"""Millimetres across. The foot of a usual pawn has 12 to 15."""
_MARGINS, _OVERLAP = 20 + 20j, 10


class Part(NamedTuple):
    """One page of a board. `at` is where on the board it begins."""

    figure: str
    at: complex
    size: complex
    caption: str
    cuts: tuple[bool, bool]
    """Whether another page goes under its left edge, and under its top edge."""
    goes_on: tuple[bool, bool]


class Spread(NamedTuple):
    """A board on paper."""

    is_landscape: bool
    parts: list[Part]
    overlap: float = _OVERLAP


class Board:
    """`scale` is in millimetres to a pixel. A board for cards is only a plan of where they lie."""

    def __init__(
        self,
        game: Compiled,
        palette: Palette,
        trials: Trials,
        cards: list[Attribute],
        paper: complex,
    ) -> None:
        self._game, self._trials = game, trials
        self.drawing = Drawing(game, palette)
        changing = [a for a in game.attributes if a.owner is game.fields and a.address is not None]
        self.loose = [attribute for attribute in changing if not self._stays(attribute)]
        """The attributes of fields for which things are put on the board."""
        self.is_plan = any(game.fields in holder.kinds for holder in cards)
        self._narrowest = min(2 * s.radius for spots in self.drawing.spots.values() for s in spots)
        size, room = self.drawing.frames[0].size, paper - _MARGINS
        least = 0 if self.is_plan else SMALLEST_FIELD / self._narrowest
        ways = [(room, False), (complex(room.imag, room.real), True)]
        choices = (self._tiling(size, least, *way) for way in ways)
        _, shrunk, self._is_landscape, self.columns, self.rows, self._window = min(choices)
        self.scale = min(-shrunk, _LARGEST_FIELD / self._narrowest)
        pages = self.columns * self.rows * len(self.drawing.frames)
        declared = game.tree.declarations["board", game.tree.board_name or ""]
        within_limit(pages, limits.BOARD_PAGES, Phrase("paper/board-pages"), declared.head)

    @property
    def field(self) -> float:
        """How wide the smallest is."""
        return self.scale * self._narrowest

    @property
    def size(self) -> complex:
        """Once it is glued together."""
        return self.drawing.frames[0].size * self.scale

    def _stays(self, attribute: Attribute) -> bool:
        """Whether the set-up only paints it on, the same in every game."""
        if attribute.secret or isinstance(attribute.type, PileOf):
            return False
        seen = {values for course in self._trials.courses(attribute) for values in course}
        is_blank = all(words == blank(attribute.type) for values in seen for words in values)
        return len(seen) == 1 and not (is_blank and isinstance(attribute.type, Number))

    @staticmethod
    def _tiling(
        size: complex, least: float, room: complex, is_landscape: bool
    ) -> tuple[int, float, bool, int, int, complex]:
        """The fewest pages, and the largest scale that these have room for."""
        sides = [(size.real, room.real - _OVERLAP), (size.imag, room.imag - _OVERLAP)]
        columns, rows = (
            max(1, math.ceil((side * least - _OVERLAP) / step)) for side, step in sides
        )
        scale = min(
            (count * step + _OVERLAP) / side
            for count, (side, step) in zip((columns, rows), sides, strict=True)
        )
        return columns * rows, -scale, is_landscape, columns, rows, room

    def _bare(self) -> Standing:
        standing = Standing(self._game, ONLOOKER)
        for attribute, index in standing.values:
            if attribute.address is None and not attribute.secret:
                continue
            words = None
            if attribute.owner is self._game.fields:
                painted = self._trials.after_set_up(attribute)[index]
                words = blank(attribute.type) if attribute in self.loose else painted
            standing.values[attribute, index] = words
        standing.sizes = {}
        return standing

    def spread(self, setter: Typesetter) -> Spread:
        """Each player's copy, if they have one, on pages of its own."""
        self.drawing.faces.leave_out(self.loose)
        bare, step = self._bare(), self._window - _OVERLAP * (1 + 1j)
        cells = [(column, row) for row in range(self.rows) for column in range(self.columns)]
        parts = []
        for frame, (column, row) in product(self.drawing.frames, cells):
            at = complex(column * step.real, row * step.imag)
            rest = self.size - at
            size = complex(min(rest.real, self._window.real), min(rest.imag, self._window.imag))
            window = Frame(frame.start + at / self.scale, size / self.scale)
            fields = (self.drawing.field(name, bare) for name in self._fields_near(window))
            figure = setter.figure(chain(*self.drawing.layers(fields)), window)
            caption = say("paper/board-part", row=row + 1, column=column + 1) if cells[1:] else ""
            goes_on = (column + 1 < self.columns, row + 1 < self.rows)
            parts.append(Part(figure, at, size, caption, (column > 0, row > 0), goes_on))
        return Spread(self._is_landscape, parts)

    def _fields_near(self, window: Frame) -> Iterator[FieldName]:
        middle = window.start + window.size / 2
        for name, spots in self.drawing.spots.items():
            gaps = (abs(one.at - middle) - 3 * one.radius - abs(one.length) for one in spots)
            if min(gaps) < abs(window.size) / 2:
                yield name
