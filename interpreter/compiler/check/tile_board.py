"""The line `tiles Tile`: reads the tiles' edges, and makes the places."""

from ruleplay.compiler.check.constants import constant_number, resolve_type
from ruleplay.compiler.check.context import Checker
from ruleplay.compiler.check.symbols import declare_kind, declare_members
from ruleplay.diagnostics import limits
from ruleplay.diagnostics.record import error, within_limit
from ruleplay.diagnostics.words import Phrase
from ruleplay.model import values
from ruleplay.model.attributes import Words
from ruleplay.model.board import Board, Field, Link
from ruleplay.model.tile_board import (
    LAID_TILES,
    MIDDLE,
    SIDES,
    Cell,
    TileBoard,
    around,
    cells_on_table,
    cells_within,
    place_name,
)
from ruleplay.model.types import TRUTH, Kind, ListOf, Type, core, describe
from ruleplay.syntax import tree as syntax

_BESIDE_TILES = (syntax.Sentence, syntax.Placement, syntax.RemoveItem, syntax.RemoveFields)
_MOST_WITHOUT_A_SIZE = 44
"""The places that one more tile could reach are more than a board may have."""


def make_places(ctx: Checker, board: Board, line: syntax.Tiles, lines: list[syntax.Node]) -> None:
    """`lines` are all that the board has."""
    for other in lines:
        if other is not line and not isinstance(other, _BESIDE_TILES):
            raise error("misplaced.beside-tiles", other.span).also(line.span, Phrase("tiles/line"))
    kind = resolve_type(ctx, line.kind)
    columns = [_column(ctx, kind, side, line) for side in SIDES]
    if not isinstance(kind, Kind) or None in columns:
        missing = [side for side, column in zip(SIDES, columns, strict=True) if column is None]
        raise error("bad-table.no-edges", line.kind.span, name=line.kind.text, columns=missing)
    terrain = _terrain(ctx, kind, line)
    edges = list(zip(*([row[0] for row in one[1]] for one in columns if one), strict=True))
    cells, reach = _cells(ctx, kind, line)
    apart = _apart(ctx, kind, terrain, line)
    board.tiles = TileBoard(line.span, kind, terrain, edges, apart, cells, reach)
    fields = {cell: Field(place_name(*cell), line.span, "square") for cell in cells}
    for (east, north), field in fields.items():
        field.position = (east, -north)
        field.corners = tuple((east + x, north + y) for x in (0, 1) for y in (0, 1))
        ends = zip(SIDES, map(fields.get, around((east, north))), strict=True)
        field.links = [Link(end.name, side, line.span) for side, end in ends if end]
        board.fields[field.name] = field
    board.labels |= dict.fromkeys(SIDES, line.span)


def _column(
    ctx: Checker, kind: Type, heading: str, line: syntax.Tiles
) -> tuple[Type, list[Words]] | None:
    for table in ctx.tables:
        if table.kind is kind and heading in table.headings:
            if heading not in table.read:
                table.use(heading, line.kind.span)
            column = ctx.members[table.kind, heading]
            assert isinstance(column, tuple)
            return column[0], column[1]()
    return None


def _terrain(ctx: Checker, kind: Kind, line: syntax.Tiles) -> Kind:
    """The one kind of all four columns."""
    table = next(table for table in ctx.tables if table.kind is kind)
    first = table.read["north"].type
    for side in SIDES:
        of = table.read[side].type
        if not isinstance(of, Kind) or of is TRUTH or of is not first:
            problem = error("bad-table.edge", table.head_of(side), name=side)
            raise problem.also(line.span, Phrase("tiles/line"))
    assert isinstance(first, Kind)
    return first


def _apart(ctx: Checker, kind: Kind, terrain: Kind, line: syntax.Tiles) -> list[set[int]]:
    column = _column(ctx, kind, "apart", line)
    if column is None or (core(column[0]) is not terrain and not any(map(any, column[1]))):
        return [set() for _ in kind.members]
    of, rows = column
    if core(of) is not terrain or isinstance(of, ListOf):
        head = next(table for table in ctx.tables if table.kind is kind).head_of("apart")
        raise error("bad-table.apart", head, found=describe(of), kind=terrain.name)
    return [set(values.members(of, row)) for row in rows]


def _cells(ctx: Checker, kind: Kind, line: syntax.Tiles) -> tuple[list[Cell], int | None]:
    if line.columns and line.rows:
        columns, rows = constant_number(ctx, line.columns), constant_number(ctx, line.rows)
        if min(columns, rows) < 1:
            raise error("empty.board", line.span)
        within_limit(columns * rows, limits.MEMBERS, Phrase("size/fields"), line.span)
        return cells_on_table(columns, rows), None
    copies = _column(ctx, kind, "copies", line)
    count = sum(row[0] for row in copies[1]) if copies else len(kind)
    if count > _MOST_WITHOUT_A_SIZE:
        raise error(
            "limit.tiles", line.span, count=count, limit=_MOST_WITHOUT_A_SIZE, name=kind.name
        )
    return cells_within(count), count


def declare_directions(ctx: Checker, board: Board, tiles: TileBoard) -> None:
    """Once the board has lost the fields that a house rule removes."""
    if MIDDLE not in board.fields:
        raise error("incomplete.middle", tiles.span)
    tiles.cells = [cell for cell in tiles.cells if place_name(*cell) in board.fields]
    ctx.label_kind = tiles.directions
    for name in ("Direction", "Region"):
        if declared := ctx.rules.declarations.get(("kind", name)):
            problem = error("duplicate.name", syntax.head_of(declared), name=name)
            raise problem.also(tiles.span, Phrase("tiles/brings-it"))
    declare_kind(ctx, tiles.directions, tiles.span)
    declare_members(ctx, tiles.directions, [tiles.span] * len(SIDES))
    ctx.types["Region"] = lambda: tiles.regions


def check_attributes(ctx: Checker, tiles: TileBoard) -> None:
    """The piles may hold more tiles than the table says, and a region does not keep its name."""
    for attribute in ctx.attributes:
        if core(attribute.type) is tiles.regions:
            raise error("misplaced.kept-region", attribute.node.type.span)
    piles = [a for a in ctx.attributes if isinstance(a.node.type, syntax.PileType)]
    count = sum(words[0] for a in piles if core(a.type) is tiles.kind for words in a.start)
    if tiles.reach is not None and count > tiles.reach and LAID_TILES in ctx.brought:
        raise error("incomplete.room", tiles.span, count=count, name=tiles.kind.name)
