"""A board of tiles, as far as it has grown."""

from collections.abc import Iterable

from ruleplay.model.board import Field, FieldName
from ruleplay.model.compiled import Compiled
from ruleplay.model.tile_board import place_name
from ruleplay.render.palette import Palette, blend, ink_on
from ruleplay.render.picture.coordinates import Frame, Spot
from ruleplay.render.picture.drawing import Drawing
from ruleplay.render.picture.shapes import Shape, box, group, label, line, moved
from ruleplay.render.picture.tile_faces import HALF, OUTWARDS, tile_face
from ruleplay.render.tiles import Landscape, tiles_of
from ruleplay.runtime.history import Slot
from ruleplay.runtime.view import Standing

_ON_A_TILE = 15
"""The radius within which things stand, so that the edges stay in view."""


def drawing_of(game: Compiled, palette: Palette, standings: Iterable[Standing]) -> Drawing:
    """Of any board. One that grows gets room for each of these standings."""
    return TileDrawing(game, palette, standings) if tiles_of(game) else Drawing(game, palette)


class TileDrawing(Drawing):
    """Its spots are only those that some standing shows."""

    def __init__(self, game: Compiled, palette: Palette, standings: Iterable[Standing]) -> None:
        self._land = Landscape(game)
        self._shown = sorted(set[int]().union(*map(self._land.shown, standings)))
        super().__init__(game, palette)

    def _lay_out(self) -> dict[FieldName, list[Spot]]:
        """Without their links, which need no roads."""
        spots = {}
        for index in self._shown:
            east, north = self._land.board.cells[index]
            field = Field(place_name(east, north), self._land.board.span, "square")
            spots[field.name] = [Spot(field, 2 * HALF * complex(east, -north), HALF, "tile")]
        return spots

    def ground(self) -> list[Shape]:
        """With the names of the columns and the rows."""
        cells = [self._land.board.cells[index] for index in self._shown]
        start, size = Frame.around([at for s, *_ in self.spots.values() for at in s.bounds], 15)
        bottom, ink = (start + size).imag, blend(ink_on(self._paper), self._paper, 0.25)
        columns, rows = (sorted(set(axis) - {0}) for axis in zip(*cells, strict=True))
        return [
            *super().ground(),
            *(label(place_name(x, 0), complex(2 * HALF * x, bottom), 13, ink) for x in columns),
            *(
                label(place_name(0, y), complex(start.real, -2 * HALF * y), 13, ink, 24)
                for y in rows
            ),
        ]

    def face(self, name: FieldName, standing: Standing) -> list[Shape]:
        """A tile, or a free place with its name, or nothing yet."""
        land, index, (spot,) = self._land, self._fields.index[name], self.spots[name]
        if laid := land.tile_on(index, standing):
            nameless = Field(name, spot.field.span)
            nameless.cell = land.board.cells[index]
            _, *things = self.faces.draw(Spot(nameless, spot.at, _ON_A_TILE, "round"), standing)
            title = Shape(
                "title", {}, f"{name}: {self._game.words.title(land.board.kind, laid[0])}"
            )
            shapes = [title, *tile_face(self._palette, land.board, *laid), *things]
        elif index in land.shown(standing):
            plate, *things = self.faces.draw(spot._replace(at=0j), standing)  # not chequered
            size = (2 * HALF - 6) * (1 + 1j)
            shapes = [box(0j, size, 6, "free", plate.attributes["fill"]), *things]
        else:
            return []
        for out, near in zip(OUTWARDS, land.beside(index), strict=True):
            if near is None:
                shapes.append(line([out * HALF * (1 + 1j), out * HALF * (1 - 1j)], "wall"))
        shapes = [one for one in shapes if one.text != "0"]  # It would stand on every place.
        return [group(shapes, transform=moved(spot.at))]

    def fields_in(self, slots: Iterable[Slot], *standings: Standing) -> list[FieldName]:
        """A tile also makes places free."""
        shown = [self._land.shown(standing) for standing in standings]
        freed = set.union(*shown) - set.intersection(*shown)
        names = {*super().fields_in(slots, *standings), *(self._fields.members[i] for i in freed)}
        return [name for name in self.spots if name in names]
