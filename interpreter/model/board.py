"""A board as a graph: fields, links between them, and where each is drawn."""

import math
from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from ruleplay.diagnostics import limits
from ruleplay.diagnostics.record import error, unknown, within_limit
from ruleplay.diagnostics.spans import Span
from ruleplay.diagnostics.suggestions import named
from ruleplay.diagnostics.words import Phrase
from ruleplay.model.field_names import LETTERS, field_name, names_in
from ruleplay.model.tile_board import TileBoard
from ruleplay.model.tilings import ROW_HEIGHT, Cell, Tiling
from ruleplay.syntax import tree as syntax

FieldName = int | str
Point = tuple[float, float]
"""Across and down, where 1 is the distance between neighbouring fields."""


class Link(NamedTuple):
    """A way from one field to another."""

    end: FieldName
    label: str | None
    span: Span
    diagonal: bool = False


class Side(NamedTuple):
    """A named edge of a grid or of triangles."""

    name: str
    span: Span
    facing: int
    """In degrees, clockwise from up."""
    fields: list[FieldName]


class Field:
    """One field. `shape` is round, square, hexagon, or up or down for a triangle."""

    def __init__(self, name: FieldName, span: Span, shape: str = "round") -> None:
        self.name = name
        self.span = span
        self.shape = shape
        self.links: list[Link] = []
        self.position: Point | None = None
        self.places: dict[str, tuple[Point, Span]] = {}
        """Where it is drawn for the pieces of one colour, if each colour has its own."""
        self.cell: tuple[int, int] | None = None
        """Column and row on a grid, from 1."""
        self.corners: tuple[tuple[int, int], ...] = ()

    def way_on(self, label: str | None) -> FieldName | None:
        """Where a step leads: along the link with that label, or else along the one without."""
        ends = {link.label: link.end for link in reversed(self.links)}
        return ends.get(label, ends.get(None))


class Board:
    """Built line by line. Events and attributes on the fields are not its concern."""

    def __init__(
        self, number: Callable[[syntax.Node], int], overrule: Callable[[Span, Span, Phrase], None]
    ) -> None:
        """`overrule` is told of each link that a change replaces, and may refuse."""
        self.fields: dict[FieldName, Field] = {}
        self.runs: list[tuple[str, list[FieldName]]] = []
        """Each `track`, `ring` and `fields` line, for drawing what has no position."""
        self.labels: dict[str, Span] = {}
        self.for_each_player = False
        """Whether it is drawn once for each, with what is theirs."""
        self.removed: set[FieldName] = set()
        self.tiling: Tiling | None = None
        self.directions: dict[str, Cell] = {}
        """Those of its grid."""
        self.sides: list[Side] = []
        self._rim: dict[int, list[FieldName]] = {}
        self.tiles: TileBoard | None = None
        """If it is a board that grows."""
        self._number = number
        self._overrule = overrule

    def apply(self, line: syntax.Node, changing: bool) -> None:
        """Takes in a line of `board`, or of `change board`, where a track also replaces ways."""
        if isinstance(line, syntax.Run):
            self._run(line, changing)
        elif isinstance(line, syntax.Grid | syntax.Hexagons):
            self._grid(line)
        elif isinstance(line, syntax.Sides):
            self._sides(line)
        elif isinstance(line, syntax.Triangles):
            self._triangles(line)
        elif isinstance(line, syntax.Links):
            self._links(line, changing)
        elif isinstance(line, syntax.DrawAlong):
            self._draw_along(line)
        elif isinstance(line, syntax.DrawRows):
            self._draw_rows(line)
        elif isinstance(line, syntax.DrawCopies):
            if line.owner.text != "player":
                raise error("unknown-name.copies", line.owner.span)
            self.for_each_player = True
        elif isinstance(line, syntax.RemoveLinks):
            for arrow in line.arrows:
                start, end = self._ends(arrow)
                if all(link.end != end.name for link in start.links):
                    problem = error(
                        "nothing-to-change", arrow.span, what=Phrase("thing/such-link"), hint=""
                    )
                    raise problem.also(start.span, Phrase("label/field-is-declared-here"))
                start.links = [link for link in start.links if link.end != end.name]
        elif isinstance(line, syntax.RemoveFields):
            for field in self.named(line.fields):
                self._remove(field)

    def named(self, ranges: Sequence[syntax.FieldRange]) -> list[Field]:
        """The fields in a list such as `start, 1 to 6, A1 to A3`."""
        return [self.existing(name, span) for name, span in names_in(ranges)]

    def neighbours(self, field: Field) -> list[FieldName]:
        """Where a field's links lead, diagonals aside."""
        return [link.end for link in field.links if not link.diagonal]

    def touching(self) -> dict[FieldName, set[FieldName]]:
        """Each field's neighbours, and the fields that share only a corner with it."""
        at_corner: dict[tuple[int, int], set[FieldName]] = {}
        for field in self.fields.values():
            for corner in field.corners:
                at_corner.setdefault(corner, set()).add(field.name)
        return {
            name: {link.end for link in field.links}.union(
                *map(at_corner.__getitem__, field.corners)
            )
            - {name}
            for name, field in self.fields.items()
        }

    def existing(self, name: FieldName, span: Span) -> Field:
        """The field with a name."""
        if name not in self.fields:
            problem = unknown("field", str(name), span, map(str, self.fields))
            first = next(iter(self.fields.values()), None)
            other_file = first and first.span.source is not span.source
            raise problem.also(
                first.span if first and other_file else None, Phrase("label/fields-begin-here")
            )
        return self.fields[name]

    def _ends(self, arrow: syntax.Arrow) -> tuple[Field, Field]:
        start, end = (self.existing(field_name(n), n.span) for n in (arrow.start, arrow.end))
        return start, end

    def _new(self, name: FieldName, span: Span, shape: str = "round") -> Field:
        if name in self.fields:
            problem = error("duplicate", span, what=named("field", name))
            raise problem.also(self.fields[name].span, Phrase("label/first-one"))
        within_limit(len(self.fields) + 1, limits.MEMBERS, Phrase("size/fields"), span)
        self.fields[name] = Field(name, span, shape)
        return self.fields[name]

    def _run(self, line: syntax.Run, changing: bool) -> None:
        run: dict[FieldName, Field] = {}
        for name, span in names_in(line.fields):
            if name in run:
                raise error("duplicate", span, what=Phrase("thing/field-in-line", name=name))
            known = line.shape != "fields" and name in self.fields
            run[name] = self.fields[name] if known else self._new(name, span)
        self.runs.append((line.shape, list(run)))
        fields = list(run.values())
        way = {"track": fields, "ring": fields + fields[:1]}.get(line.shape, [])
        for start, end in pairwise(way):
            if changing:
                for old in start.links:
                    if not old.label and old.end != end.name:
                        self._overrule(
                            old.span, line.span, Phrase("thing/way-on", field=start.name)
                        )
                start.links = [link for link in start.links if link.label]
            _connect(start, Link(end.name, None, line.span))

    def _links(self, line: syntax.Links, changing: bool) -> None:
        label = line.label.text if line.label else None
        if line.label:
            self.labels.setdefault(line.label.text, line.label.span)
            within_limit(len(self.labels), limits.LINKS, Phrase("size/labels"), line.label.span)
        for arrow in line.arrows:
            ends = self._ends(arrow)
            for start, end in (ends, ends[::-1]) if line.both_ways else (ends,):
                same = next((link for link in start.links if label and link.label == label), None)
                if same and not changing:
                    what = Phrase("thing/link-by", field=start.name, label=label)
                    raise error("duplicate", arrow.span, what=what).also(
                        same.span, Phrase("label/first-one")
                    )
                if same and same.end != end.name:
                    self._overrule(
                        same.span, arrow.span, Phrase("thing/way-by", field=start.name, label=label)
                    )
                start.links = [link for link in start.links if link is not same]
                _connect(start, Link(end.name, label, arrow.span))

    def _remove(self, gone: Field) -> None:
        """Ways that led to the field lead on to where it led, so that a track closes up."""
        self.fields.pop(gone.name, None)
        self.removed.add(gone.name)
        for side in self._rim.values():
            side[:] = [name for name in side if name != gone.name]
        onward = gone.way_on(None) if gone.shape == "round" else None
        for field in self.fields.values():
            if all(link.end != gone.name for link in field.links):
                continue
            links, field.links = field.links, []
            for link in links:
                if link.end != gone.name:
                    _connect(field, link)
                elif onward is not None and onward not in (field.name, gone.name):
                    _connect(field, link._replace(end=onward))
        self.runs = [(shape, [n for n in run if n != gone.name]) for shape, run in self.runs]

    def _grid(self, line: syntax.Grid | syntax.Hexagons) -> None:
        columns, hexagonal = self._number(line.columns), isinstance(line, syntax.Hexagons)
        if line.rows is None:
            tiling = Tiling.hexagon(columns)
        else:
            tiling = Tiling(columns, self._number(line.rows), int(hexagonal))
        if min(tiling.columns, tiling.rows) < 1:
            raise error("empty.board", line.span)
        within_limit(tiling.size, limits.MEMBERS, Phrase("size/fields"), line.span)
        within_limit(tiling.columns, len(LETTERS) ** 2, Phrase("size/columns"), line.span)
        letters = [*LETTERS, *(a + b for a in LETTERS for b in LETTERS)]
        cells, shape = {}, "hexagon" if hexagonal else "square"
        for column, row in tiling.cells:
            field = self._new(f"{letters[column - 1]}{row}", line.span, shape)
            field.cell, field.position = (column, row), tiling.position(column, row)
            cells[column, row] = field
        self.tiling, self.directions = tiling, tiling.directions
        for (column, row), field in cells.items():
            for label, (across, up) in self.directions.items():
                self.labels.setdefault(label, line.span)
                if end := cells.get((column + across, row + up)):
                    diagonal = bool(across and up) and not hexagonal
                    field.links.append(Link(end.name, label, line.span, diagonal))
        self._rim = {way: [cells[c].name for c in side] for way, side in tiling.sides.items()}

    def _sides(self, line: syntax.Sides) -> None:
        if not self._rim:
            raise error("no-board.sides", line.span)
        if len(line.names) != len(self._rim):
            raise error(
                "argument-count.sides", line.span, sides=len(self._rim), names=len(line.names)
            )
        if self.sides:
            problem = error("duplicate", line.span, what=Phrase("thing/line-of-sides"))
            raise problem.also(self.sides[0].span, Phrase("label/first-one"))
        rim = zip(line.names, self._rim.items(), strict=True)
        self.sides = [Side(name.text, name.span, *side) for name, side in rim]

    def _triangles(self, line: syntax.Triangles) -> None:
        rows = line.rows.value
        within_limit(rows * rows, limits.MEMBERS, Phrase("size/fields"), line.span)
        for row in range(rows):
            for place in range(2 * row + 1):
                number, down, left = row * row + place + 1, place % 2, place // 2
                field = self._new(number, line.span, "down" if down else "up")
                field.position = ((place - row + rows - 1) / 2, row * ROW_HEIGHT)
                third = (row, left + 1) if down else (row + 1, left)
                field.corners = ((row, left), (row + 1, left + 1), third)
                for other in [number - 1] * (place > 0) + [number - 2 * row] * down:
                    _connect(field, Link(other, None, line.span))
                    _connect(self.fields[other], Link(number, None, line.span))
        self._rim = {
            60: [row * row for row in range(1, rows + 1)],
            180: [*range((rows - 1) ** 2 + 1, rows * rows + 1, 2)],
            300: [row * row + 1 for row in range(rows)],
        }

    def _draw_along(self, line: syntax.DrawAlong) -> None:
        """Spreads the fields evenly along the line through the points."""
        points = [(self._number(point.x), self._number(point.y)) for point in line.points]
        reached = [0.0, *accumulate(math.dist(a, b) for a, b in pairwise(points))]
        fields = self.named(line.fields)
        leg = 0
        for place, field in enumerate(fields):
            far = reached[-1] * place / max(1, len(fields) - 1)
            while leg + 2 < len(points) and reached[leg + 1] < far:
                leg += 1
            (x, y), (to_x, to_y) = points[leg], points[min(leg + 1, len(points) - 1)]
            share = (far - reached[leg]) / (math.dist((x, y), (to_x, to_y)) or 1)
            point = (round(x + share * (to_x - x), 6), round(y + share * (to_y - y), 6))
            if line.colour:
                field.places[line.colour.text] = (point, line.colour.span)
            else:
                field.position = point

    def _draw_rows(self, line: syntax.DrawRows) -> None:
        """Back and forth, from the bottom left."""
        fields, width = self.named(line.fields), line.width.value
        if width < 1:
            raise error("empty.board", line.width.span)
        for place, field in enumerate(fields):
            row, column = divmod(place, width)
            across = width - 1 - column if row % 2 else column
            field.position = (across, (len(fields) - 1) // width - row)


def _connect(start: Field, link: Link) -> None:
    if all((known.end, known.label) != (link.end, link.label) for known in start.links):
        start.links.append(link)
        within_limit(len(start.links), limits.LINKS, Phrase("size/links-from-a-field"), link.span)
