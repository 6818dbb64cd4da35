"""The nodes of the checked tree for a board of tiles."""

from ruleplay.model.card_nodes import Put
from ruleplay.model.tile_board import TileBoard
from ruleplay.model.tree import Assign, Expr, Get, Let, Node


class Land(Node):
    """What has been laid. The two places stand for those of every field."""

    board: TileBoard
    tile: Get
    facing: Get


class FreePlaces(Expr):
    land: Land


class Fits(Expr):
    land: Land
    tile: Expr
    place: Expr
    facing: Expr


class RegionAt(Expr):
    land: Land
    place: Expr
    side: Expr


class RegionsAt(Expr):
    land: Land
    places: Expr


class RegionFields(Expr):
    land: Land
    region: Expr


class RegionClosed(Expr):
    land: Land
    region: Expr


class RegionTerrain(Expr):
    land: Land
    region: Expr


class Lay(Node):
    """Moves a tile to the pile of those that are laid, and notes it on its place."""

    land: Land
    place: Let
    facing: Let
    put: Put
    noting: Assign
