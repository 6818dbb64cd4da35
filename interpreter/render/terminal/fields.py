"""A board as text: tiles of any shape, fields at their drawn places, or tracks in strips."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from ruleplay.diagnostics.words import say
from ruleplay.model.board import Board, Field, FieldName, Link, Point, Side
from ruleplay.model.compiled import Compiled
from ruleplay.model.types import Number, PileOf
from ruleplay.render.covers import holds_placements, pieces_on
from ruleplay.render.palette import INK, Paint, ink_on
from ruleplay.render.stacks import LONG_SHAPES, LONGEST_COLUMN, Stack
from ruleplay.render.terminal.covers import covered, open_grid, side_by_side
from ruleplay.render.terminal.honeycomb import honeycomb
from ruleplay.render.terminal.signs import Contents, Signs, Token, legend
from ruleplay.render.terminal.stacks import (
    LongField,
    columns_of,
    in_a_line,
    is_whole_in_a_line,
    listed,
)
from ruleplay.render.terminal.text import Ink, Line, centred, columns, joined, width_of, wrapped

_BLANK = Ink(" ")
_BOWL = Ink(" ", INK, "#e4d5b7")
"""For a field without a colour that holds something."""
_NARROWEST, _WIDEST, _WIDEST_WITH_CARDS = 4, 10, 18
_MOST_ROOMY_ROWS = 8
"""A board with more rows gets one line for each."""
_MOST_ROWS = 60


def board_lines(signs: Signs, width: int) -> list[Line]:
    """The board, or each player's copy of it, and its key."""
    board = signs.game.board
    assert board
    drawing = _Drawing(signs, board, width)
    if board.for_each_player:
        copies = [
            [
                [signs.token(Token(seat)), Ink(f" {name}", bold=True)],
                *_field_lines(_Drawing(signs.on_board_of(seat), board, width), board, width),
            ]
            for seat, name in enumerate(signs.game.players.members)
        ]
        lines = list(side_by_side(copies, width))
    else:
        lines = _field_lines(drawing, board, width)
    keys = [*legend(signs, drawing.contents), *drawing.sides()]
    return [*lines, [], *wrapped([], keys, width, 0, 3)] if keys else lines


def _field_lines(drawing: "_Drawing", board: Board, width: int) -> list[Line]:
    """Whatever does not fit the width at its own place comes in strips."""
    fields = list(board.fields.values())
    lines: list[Line] = []
    rest = dict(board.fields)
    for draw, group in (
        (drawing.hexagons, [field for field in fields if field.shape == "hexagon"]),
        (drawing.grid, [field for field in fields if field.shape == "square"]),
        (drawing.triangles, [field for field in fields if field.shape in ("up", "down")]),
        (drawing.points, [field for field in fields if drawing.is_long(field)]),
        (drawing.scattered, [field for field in fields if field.position or field.places]),
    ):
        group = [field for field in group if field.name in rest]
        block = draw(group) if group else []
        if block and max(map(width_of, block)) <= width:
            lines += block
            for field in group:
                del rest[field.name]
    return [*lines, *drawing.strips(rest), *drawing.tall_stacks()]


class _Drawing:
    def __init__(self, signs: Signs, board: Board, width: int) -> None:
        self._signs, self._board, self._width = signs, board, width
        self.contents = signs.contents()
        game, cells = signs.game, self.contents.values()
        has_cards = any(
            a.owner is game.fields and isinstance(a.type, PileOf) for a in game.in_sight
        )
        self._has_covers = any(map(holds_placements, game.in_sight))
        self._widest = _WIDEST_WITH_CARDS if has_cards else _WIDEST
        wanted = (width_of(_things(cell, _WIDEST - 2)) + 2 for cell in cells)
        self._for_cards = max(wanted) * has_cards
        self._cut: dict[tuple[str, Stack], bool] = {}
        """Whether each stack lacked room when it was last written."""

    def grid(self, fields: list[Field]) -> list[Line]:
        cells = {field.cell: self.contents[field.name] for field in fields if field.cell}
        across, up = (range(1, max(axis) + 1) for axis in zip(*cells, strict=True))
        widest = min(self._widest, max(_WIDEST, (self._width - 4) // len(across) - 1))
        size = min(widest, max(3, *(width_of(self._body(c, widest)) for c in cells.values())))
        letters = {cell[0]: c.name.rstrip("0123456789") for cell, c in cells.items()}
        if self._has_covers or self._board.for_each_player:
            faces = {at: self._face(c, self._body(c, size), size) for at, c in cells.items()}
            return open_grid(faces, letters, size)
        margin = len(str(up[-1])) + 1
        roomy = len(up) <= _MOST_ROOMY_ROWS

        def rule(left: str, middle: str, right: str) -> Line:
            bars = middle.join(["─" * size] * len(across))
            return [Ink(f"{' ' * margin}{left}{bars}{right}", dim=True)]

        def axis(labels: Sequence[object]) -> Line:
            names = "".join(f" {label!s:^{size}}" for label in labels)
            return [Ink(" " * margin + names, dim=True)]

        lines = [rule("┌", "┬", "┐")]
        for row in reversed(up):
            line = [Ink(f"{row:>{margin - 1}} │", dim=True)]
            for cell in (cells.get((column, row)) for column in across):
                body = self._body(cell, size) if cell else [Ink("░" * size, dim=True)]
                line += [*centred(body, size, self._ground(cell)), Ink("│", dim=True)]
            lines += [line, rule("├", "┼", "┤")] if roomy and row > 1 else [line]
        lines += [rule("└", "┴", "┘"), axis([letters.get(column, "") for column in across])]
        parts = (part for site in self._signs.game.sites for part in site.parts)
        by_column = any(part.type == Number(1, across[-1]) for part in parts)
        return [axis(across), *lines] if by_column else lines

    def hexagons(self, fields: list[Field]) -> list[Line]:
        """Each row is set off by half a field. If the width is short, the fields narrow."""
        tiling = self._board.tiling
        assert tiling
        cells = {field.cell: self.contents[field.name] for field in fields if field.cell}
        letters = {column: c.name.rstrip("0123456789") for (column, _), c in cells.items()}
        colours = {side.facing: self._side_colour(side) for side in self._board.sides}
        for most in (_WIDEST - 1, 3, 1):
            bodies = {at: self._body(c, most) for at, c in cells.items()}
            need = max(map(width_of, bodies.values()))
            size = min(most, max(need, 3) | 1)
            faces = {at: self._face(c, bodies[at], size) for at, c in cells.items()}
            lines = _assembled(honeycomb(tiling, faces, letters, colours))
            if max(map(width_of, lines), default=0) <= self._width:
                return lines if need <= size or most > 3 else []
        return []

    def _face(self, cell: Contents, body: Line, size: int) -> Line:
        """A field of a grid without lines, and the topmost piece that covers it."""
        signs, field = self._signs, self._board.fields[cell.name]
        assert signs.game.fields
        pieces = [*pieces_on(signs.game.fields.index[field.name], signs.standing, signs.palette)]
        if pieces:
            top = pieces[-1]
            sign = top.paint.name[:1].upper()
            if top.seat is not None:
                sign = (
                    "" if self._board.for_each_player else signs.token(Token(top.seat)).text[1:-1]
                )
            return covered(top, field, body, size, sign)
        return centred(body or [Ink("·", dim=True)], size, self._ground(cell))

    def _side_colour(self, side: Side) -> str | None:
        return self._signs.palette.look("Side", side.name).colour

    def sides(self) -> Iterator[Line]:
        """Where each named side runs."""
        for side in filter(lambda side: side.fields, self._board.sides):
            ends = {"first": side.fields[0], "last": side.fields[-1]}
            text = say("terminal/side", name=self._signs.game.words.spoken(side.name), **ends)
            yield [Ink("━ ", self._side_colour(side)), Ink(text, dim=True)]

    def triangles(self, fields: list[Field]) -> list[Line]:
        """Each is three lines high; the ones that point up draw the sides."""
        rows = 1 + max(field.corners[0][0] for field in fields)
        pieces: dict[int, list[tuple[int, Line]]] = defaultdict(list)
        for field in fields:
            (row, left), cell = field.corners[0], self.contents[field.name]
            tip, ground = 3 * (rows - row) + 6 * left, self._ground(cell)
            name = centred([Ink(cell.name[-2:], dim=True)], 2, ground)
            body = joined([self._letters(cell), self._body(cell, 3, letters=False)], "")
            if field.shape == "up":
                floor = centred(body, 4, ground._replace(text="_"))
                for down, inside in enumerate(([], name, floor)):
                    sides = [Ink("/", dim=True), *inside, Ink("\\", dim=True)]
                    pieces[3 * row + down].append((tip - down - 1, sides))
            else:
                pieces[3 * row].append((tip + 1, centred(body, 4, ground)))
                pieces[3 * row + 1].append((tip + 2, name))
        return _assembled(pieces) if len(fields) < 100 else []

    def is_long(self, field: Field) -> bool:
        shape = self._signs.palette.look("Field", field.name).shape
        return shape in LONG_SHAPES and bool(field.position or field.places)

    def points(self, fields: list[Field]) -> list[Line]:
        """With the first stack of each in a column."""
        found = []
        for field in fields:
            is_tray = self._signs.palette.look("Field", field.name).shape == "tray"
            for point, cell, _ in self._spots(field):
                stack, *others = cell.stacks or [()]
                self._cut[cell.name, stack] = len(stack) > LONGEST_COLUMN and len(set(stack)) > 1
                rest = self._body(cell._replace(stacks=others, marks=[]), 4, letters=False)
                found.append(LongField(complex(*point), self._label(cell), is_tray, stack, rest))
        return columns_of(found, self._width)

    def tall_stacks(self) -> Iterator[Line]:
        """Those whose order the board had no room for."""
        for (name, stack), is_cut in self._cut.items():
            yield from listed(name, stack, self._width) if is_cut else ()

    def scattered(self, fields: list[Field]) -> list[Line]:
        spots = [spot for field in fields for spot in self._spots(field)]
        xs, ys = ([point[axis] for point, *_ in spots] for axis in (0, 1))
        rows = round(max(ys) - min(ys)) + 1
        roomy = rows <= _MOST_ROOMY_ROWS or any(cell.values or cell.stacks for _, cell, _ in spots)
        filled = {(round(x), round(y)) for (x, y), *_ in spots}

        def is_alone(point: Point) -> bool:
            x, y = map(round, point)
            return filled.isdisjoint((x + step, y) for step in (-2, -1, 1, 2))

        close = (cell for point, cell, _ in spots if not is_alone(point))
        need = max([_NARROWEST, *(width_of(self._label(cell)) for cell in close)])
        step = min(
            max(need, self._for_cards) + 1 + roomy,
            self._widest,
            int((self._width + 1) / (max(xs) - min(xs) + 1)),
        )
        if step <= _NARROWEST or rows > _MOST_ROWS:
            return []
        edge = round((max(xs) - min(xs) + 1) * step) - 1
        pieces: dict[int, list[tuple[int, Line]]] = defaultdict(list)
        for (x, y), cell, large in spots:
            left, size = round((x - min(xs)) * step), step - 1
            if is_alone((x, y)):
                wanted = 3 * step - 3 if large else width_of(self._label(cell, 2 * step))
                wider = max(0, min(wanted, 3 * step - 3, edge) - size)
                left, size = max(0, min(left - wider // 2, edge - size - wider)), size + wider
            block = self._tile(cell, size) if roomy or large else [self._strip_of(cell, size)]
            top = round((y - min(ys)) * (2 if roomy else 1))
            for down, line in enumerate(block):
                pieces[top + down].append((left, line))
        return _assembled(pieces)

    def strips(self, rest: dict[FieldName, Field]) -> Iterator[Line]:
        """Each track from left to right, under a note on how it joins the others."""
        if not rest:
            return
        cells = [self.contents[name] for name in rest]
        need = max(max(width_of(self._label(cell)), len(cell.paints)) for cell in cells)
        need = max(need, self._for_cards)
        size, left = min(max(need, _NARROWEST + 1), self._widest), dict(rest)
        fit = max(1, (self._width + 1) // (size + 1))
        for names in [*(run for _, run in self._board.runs), list(rest)]:
            run = [left.pop(name) for name in names if name in left]
            if run and len(left) + len(run) < len(self.contents):
                yield []
            if run and (caption := self._caption(run)):
                yield [Ink(caption, dim=True)]
            each = -(-len(run) // -(-len(run) // fit)) if run else 1
            for start in range(0, len(run), each):
                tiles = [self._tile(self.contents[f.name], size) for f in run[start : start + each]]
                yield from (joined(row) for row in zip(*tiles, strict=True))

    def _caption(self, run: list[Field]) -> str:
        names = {field.name for field in run}
        following = {one.name: two.name for one, two in pairwise(run)}
        ways = [
            _way(self._signs.game, field, link)
            for field in self._board.fields.values()
            for link in field.links
            if link.end != following.get(field.name)
            and (field is run[-1] or (link.end == run[0].name and field.name not in names))
        ]
        caption = "; ".join(ways)
        return caption if columns(caption) <= self._width else ""

    def _spots(self, field: Field) -> Iterator[tuple[Point, Contents, bool]]:
        """Where a field is drawn, what is on it there, and whether it is a large one."""
        cell, palette = self.contents[field.name], self._signs.palette
        large = (palette.look("Field", field.name).size or 1) > 2
        colours = [palette.named(name) for name in field.places]

        def home(seat: int | None) -> int | None:
            colour = None if seat is None else palette.players[seat].colour
            return colours.index(colour) if colour in colours else None if field.position else 0

        if field.position:
            here = [token for token in cell.tokens if home(token.seat) is None]
            stacks = self._signs.stacks.share(cell.stacks, field, None)
            yield field.position, cell._replace(tokens=here, stacks=stacks), large
        for index, (name, (point, _)) in enumerate(field.places.items()):
            here = [token for token in cell.tokens if home(token.seat) == index]
            paint = Paint(name, "", colours[index], None)
            stacks = self._signs.stacks.share(cell.stacks, field, colours[index])
            copy = cell._replace(tokens=here, paints=cell.paints or [paint], stacks=stacks)
            yield point, copy, large

    def _ground(self, cell: Contents | None) -> Ink:
        """A blank in the field's colour, if it has just one."""
        if cell is None:
            return _BLANK
        colours = [paint.colour for paint in cell.paints]
        colour, *more = colours or [self._signs.palette.look("Field", _name(cell)).colour]
        return Ink(" ", ink_on(colour), colour) if colour and not more else _BLANK

    def _label(self, cell: Contents, size: int = _WIDEST) -> Line:
        """A name that is too long keeps its number, which is what tells it from the next."""
        name = self._signs.game.words.shown(cell.name)
        stem = name.rstrip("0123456789")
        number = name[len(stem) :]
        name = stem[: max(1, size - len(number))] + number if stem and number else name
        marks = (Ink(mark, paint.colour, bold=True) for paint, mark in cell.marks)
        gap = " " if any(mark[0].isalnum() for _, mark in cell.marks[:1]) else ""
        return joined([[Ink(name, dim=True)], list(marks)], gap)

    def _letters(self, cell: Contents) -> Line:
        return [Ink(paint.sign, paint.ink, paint.colour) for paint in cell.paints if paint.sign]

    def _body(self, cell: Contents, size: int, letters: bool = True) -> Line:
        """What lies on a field; on an empty one, its colours or its marks."""
        values = _things(cell, size)
        for stack in cell.stacks:
            self._cut[cell.name, stack] = width_of(values) > size or not is_whole_in_a_line(
                stack, size // len(cell.stacks)
            )
        room = size - width_of(values) - bool(values)
        body = joined([values, self._signs.crowd(cell.tokens, room) if cell.tokens else []])
        marks = [Ink(mark, paint.colour, bold=True) for paint, mark in cell.marks]
        return body or (letters and self._letters(cell)) or marks

    def _strip_of(self, cell: Contents, size: int) -> Line:
        """One line, in which pieces hide the name."""
        shown = self._signs.crowd(cell.tokens, size) or self._label(cell, size)
        return centred(shown, size, self._ground(cell))

    def _tile(self, cell: Contents, size: int) -> list[Line]:
        """Two lines: the name, and under it the field itself."""
        ground, letters = self._ground(cell), self._letters(cell)
        if ground is _BLANK and cell.values and not letters:
            ground = _BOWL
        body = self._body(cell._replace(marks=[]), size - min(1, len(letters)), letters=False)
        room = size - width_of(body)
        if len(letters) > 1 and not body:
            share = max(1, size // len(letters))
            letters = [ink._replace(text=ink.text.center(share)) for ink in letters]
        shown = [*letters[:room], *body] if width_of(letters[:room]) <= room else body
        empty = [Ink("·", dim=True)] if ground is _BLANK else []
        return [
            centred(self._label(cell, size), size, _BLANK),
            centred(shown or empty, size, ground),
        ]


def _things(cell: Contents, size: int) -> Line:
    return joined(
        [*(in_a_line(one, size // len(cell.stacks)) for one in cell.stacks), *cell.values]
    )


def _way(game: Compiled, start: Field, link: Link) -> str:
    key, shown = "terminal/way-by" if link.label else "terminal/way", game.words.shown
    return say(
        key, start=shown(start.name), end=shown(link.end), label=game.words.spoken(link.label or "")
    )


def _name(cell: Contents) -> FieldName:
    return int(cell.name) if cell.name.isdecimal() else cell.name


def _assembled(pieces: dict[int, list[tuple[int, Line]]]) -> list[Line]:
    """Pieces at their lines and columns; nothing at all, if two of them overlap."""
    lines = []
    for row in range(max(pieces) + 1):
        line: Line = []
        for column, piece in sorted(pieces.get(row, ()), key=lambda placed: placed[0]):
            if column < width_of(line):
                return []
            line += [Ink(" " * (column - width_of(line))), *piece]
        lines.append(line)
    return lines
