"""A board of tiles as text: what has grown, and the tiles that are to be had in every turning."""

from collections.abc import Iterator, Sequence

from ruleplay.diagnostics.words import say
from ruleplay.model.tile_board import SIDES, Cell, place_name
from ruleplay.model.types import PileOf, core
from ruleplay.model.values import members
from ruleplay.render.palette import Paint
from ruleplay.render.piles import spread
from ruleplay.render.terminal.signs import Contents, Signs, chip, legend
from ruleplay.render.terminal.text import (
    Ink,
    Line,
    centred,
    columns,
    joined,
    plain,
    width_of,
    wrapped,
)
from ruleplay.render.tiles import Landscape, comes_with_tiles, terrain_paints

_BLANK, _RIM = Ink(" "), "▒"
_APART = "'"
_CORE = 3
_MOST_TURNED = 8
"""More tiles than this are shown only as they face north."""
_MOST_SHOWN = 24

Block = Sequence[Line]
"""Three lines of one width."""


def landscape_lines(signs: Signs, width: int) -> list[Line]:
    """A landscape that is too wide comes in several parts, from west to east."""
    drawing = _Drawing(signs)
    return [*drawing.board(width), [], *drawing.key(width), *drawing.supply(width)]


class _Drawing:
    def __init__(self, signs: Signs) -> None:
        self._signs, self._land = signs, Landscape(signs.game)
        self._board, self._contents = self._land.board, signs.contents()
        self._terrains = terrain_paints(signs.palette, self._board.terrain)
        self._side = max(columns(paint.sign) for paint in self._terrains) + len(_APART)
        self._size = _CORE + 2 * self._side
        shown = self._land.shown(signs.standing)
        self._shown = {self._board.cells[field]: field for field in shown}
        self._at_rim = any(None in self._land.beside(field) for field in shown)

    def board(self, width: int) -> Iterator[Line]:
        across, up = (range(min(axis), max(axis) + 1) for axis in zip(*self._shown, strict=True))
        margin = max(len(place_name(0, north)) if north else 0 for north in up) + 1
        fit = max(1, (width - margin - 2) // self._size)
        for start in range(0, len(across), fit):
            part = across[start : start + fit]
            yield from [[]] * bool(start)
            yield from self._rim_line(part, up[-1], 1, margin)
            for north in reversed(up):
                blocks = [self._place((east, north)) for east in part]
                west, east = self._rim((part[0], north), -1, 0), self._rim((part[-1], north), 1, 0)
                for at, pieces in enumerate(zip(*blocks, strict=True)):
                    name = place_name(0, north) if north and at == 1 else ""
                    head = Ink(f"{name:<{margin}}{west}", dim=True)
                    body = joined(pieces, "")
                    if at == 1 or any(ink.text.strip() for ink in body):
                        yield [head, *body, Ink(east.strip(), dim=True)]
            yield from self._rim_line(part, up[0], -1, margin)
            names = "".join(f"{place_name(east, 0) if east else '':^{self._size}}" for east in part)
            yield [Ink(" " * (margin + 1) + names, dim=True)]

    def _rim(self, cell: Cell, east: int, north: int) -> str:
        is_last = (cell[0] + east, cell[1] + north) not in self._board.field_at
        return _RIM if cell in self._shown and is_last else " "

    def _rim_line(self, part: range, north: int, step: int, margin: int) -> list[Line]:
        text = "".join(self._rim((east, north), 0, step) * self._size for east in part)
        return [[Ink(" " * (margin + 1) + text, dim=True)]] if text.strip() else []

    def _place(self, cell: Cell) -> Block:
        if cell not in self._shown:
            is_hole = self._at_rim and cell not in self._board.field_at
            return [[Ink((_RIM if is_hole else " ") * self._size, dim=True)]] * 3
        contents = self._contents[place_name(*cell)]
        if laid := self._land.tile_on(self._shown[cell], self._signs.standing):
            return self._tile(*laid, self._things(contents, _CORE))
        rows = [[], [Ink(contents.name, dim=True)], self._things(contents, self._size)]
        return [centred(row, self._size, _BLANK) for row in rows]

    def _things(self, contents: Contents, room: int) -> Line:
        """Pieces, or else whatever else is there."""
        if contents.tokens:
            return self._signs.crowd(contents.tokens, room)
        colours = [Ink(paint.sign, paint.ink, paint.colour) for paint in contents.paints]
        marks = [Ink(mark, paint.colour, bold=True) for paint, mark in contents.marks]
        values = (value for value in contents.values if plain([value]) != "0")
        return joined([*values, colours, marks])

    def _tile(self, tile: int, facing: int, things: Line) -> Block:
        board, edges = self._board, self._board.edges(tile, facing)

        def edge(side: int, width: int, filler: str) -> Line:
            paint = self._terrains[edges[side]]
            apart = len(board.joined(tile, facing, side)) < edges.count(edges[side])
            text = paint.sign + _APART * apart
            spare = width - columns(text)
            left = spare if side == 1 else 0 if side == 3 else (spare + 1) // 2
            shown, bare = (one * left + text + one * (spare - left) for one in (" ", filler))
            return [Ink(shown, paint.ink, paint.colour, bare=bare)]

        def row(side: int, corners: str) -> Line:
            first, last = (Ink(corner, dim=True) for corner in corners)
            return [first, *edge(side, self._size - 2, "─"), last]

        symbol = self._signs.palette.look(board.kind.name, board.kind.members[tile]).symbol
        middle = centred(things or [Ink(symbol or "")], _CORE, _BLANK)
        sides = [*edge(3, self._side, " "), *middle, *edge(1, self._side, " ")]
        return [row(0, "┌┐"), sides, row(2, "└┘")]

    def _to_be_had(self) -> list[int]:
        """The different tiles that the onlooker sees off the board."""
        game, standing, found = self._signs.game, self._signs.standing, list[int]()
        for attribute in game.in_sight:
            if core(attribute.type) is self._board.kind and not comes_with_tiles(game, attribute):
                for slot in ((attribute, index) for index in range(attribute.count)):
                    cards, words = spread(standing, slot), standing.values[slot]
                    if cards:
                        runs = (run for run in cards.runs if not run.covered)
                        found += (run.card for run in runs if run.card is not None)
                    elif words and not isinstance(attribute.type, PileOf):
                        found += members(attribute.type, words)
        return list(dict.fromkeys(found))[:_MOST_SHOWN]

    def supply(self, width: int) -> Iterator[Line]:
        """Each tile under its name, and above the direction that it faces."""
        tiles, rows, used = self._to_be_had(), list[list[Line]](), width
        for tile in tiles:
            facings = self._board.turnings(tile) if len(tiles) <= _MOST_TURNED else [0]
            name = self._signs.game.words.title(self._board.kind, tile)
            size = max(len(facings) * (self._size + 1) - 1, columns(name))
            if used + size > width:
                rows, used = [*rows, [[], [], [], [], [], []]], 0
            blocks = [self._turned(tile, facing) for facing in facings]
            lines = [[Ink(name, bold=True)], *map(joined, zip(*blocks, strict=True))]
            for line, more in zip(rows[-1][1:], lines, strict=True):
                line += [Ink("   " * bool(used)), *more]
                line.append(Ink(" " * (size - width_of(more))))
            used += size + 3
        return (line for row in rows for line in row)

    def _turned(self, tile: int, facing: int) -> Block:
        name = [Ink(list(SIDES)[facing], dim=True)]
        return [*self._tile(tile, facing, []), centred(name, self._size, _BLANK)]

    def key(self, width: int) -> list[Line]:
        def entry(paint: Paint) -> Line:
            return [chip(paint.sign, paint), Ink(f" {paint.name}", dim=True)]

        keys = [*map(entry, self._terrains), *legend(self._signs, self._contents)]
        if self._board.keeps_apart:
            keys.append([Ink(_APART, bold=True), Ink(f" {say('tiles/apart')}", dim=True)])
        if self._at_rim:
            keys.append([Ink(f"{_RIM} {say('tiles/rim')}", dim=True)])
        return wrapped([], keys, width, 0, 3)
