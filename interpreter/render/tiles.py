"""What every picture of a board of tiles shares: its colours, and the part that has grown."""

from statistics import mode

from ruleplay.model.attributes import Attribute
from ruleplay.model.compiled import Compiled
from ruleplay.model.looks import COLOURS
from ruleplay.model.tile_board import FACING, TILE, TileBoard, around
from ruleplay.model.types import NONE, Kind, core
from ruleplay.model.values import members
from ruleplay.render.palette import Paint, Palette, blend, initials
from ruleplay.runtime.view import Standing, is_on_board

_SPARE_COLOURS = ("green", "blue", "yellow", "brown", "violet", "orange", "teal", "pink", "silver")


def tiles_of(game: Compiled) -> TileBoard | None:
    """If its board grows."""
    return game.board.tiles if game.board else None


def comes_with_tiles(game: Compiled, attribute: Attribute) -> bool:
    """Whether the board brings it, so that the tiles show all that it says."""
    tiles = tiles_of(game)
    return tiles is not None and attribute.span == tiles.span


def terrain_paints(palette: Palette, terrain: Kind) -> list[Paint]:
    """Each has a colour and a sign, whether or not the file gives them."""
    paints = palette.of(terrain)
    signs = initials(list(map(str, terrain.members)))
    spare = [blend(COLOURS[name], "#ffffff", 0.3) for name in _SPARE_COLOURS]
    return [
        Paint(paint.name, paint.sign or sign, paint.colour or spare[at % len(spare)], None)
        for at, (paint, sign) in enumerate(zip(paints, signs, strict=True))
    ]


class Landscape:
    """Reads the tiles of one game from its standings."""

    def __init__(self, game: Compiled) -> None:
        tiles = tiles_of(game)
        assert tiles and game.fields
        self._game, self.board, self._fields = game, tiles, game.fields
        own = {one.name: one for one in game.attributes if comes_with_tiles(game, one)}
        self._tile, self._facing = own[TILE], own[FACING]

    def tile_on(self, field: int, standing: Standing) -> tuple[int, int] | None:
        """With its facing."""
        tile, facing = (standing.values[one, field] for one in (self._tile, self._facing))
        return (tile[0], facing[0]) if tile and facing and tile[0] != NONE else None

    def beside(self, field: int) -> list[int | None]:
        """The field on each side."""
        return list(map(self.board.field_at.get, around(self.board.cells[field])))

    def shown(self, standing: Standing) -> set[int]:
        """The fields with a tile, the free places, and those with something else on them."""
        laid = {field for field in range(len(self._fields)) if self.tile_on(field, standing)}
        near = {other for field in laid for other in self.beside(field) if other is not None}
        return (laid | near or {self.board.field_at[0, 0]}) | self._furnished(standing)

    def _furnished(self, standing: Standing) -> set[int]:
        game, found = self._game, set[int]()
        for placed in game.events.values():
            for name, event in placed.items():
                given = (members(*one) for one in event.arguments if core(one[0]) is game.fields)
                found.update([self._fields.index[name]], *given)
        for attribute in game.in_sight:
            values = [standing.values[attribute, index] for index in range(attribute.count)]
            if is_on_board(game, attribute):
                found.update(*(members(attribute.type, words) for words in values if words))
            elif attribute.owner is game.fields and not comes_with_tiles(game, attribute):
                usual = mode(values)
                found.update(field for field, words in enumerate(values) if words != usual)
        return found
