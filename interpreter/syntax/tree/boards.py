"""The lines of boards and of events."""

from ruleplay.syntax.node import Node
from ruleplay.syntax.tree.expressions import Doc, Integer, Name, Nodes


class FieldRange(Node):
    first: Name | Integer
    last: Name | Integer | None


class Arrow(Node):
    start: Name | Integer
    end: Name | Integer


class Point(Node):
    x: Node
    y: Node


class Run(Node):
    """`track`, `ring` or `fields`."""

    shape: str
    fields: tuple[FieldRange, ...]


class Grid(Node):
    columns: Node
    rows: Node


class Hexagons(Node):
    """A rhombus or, without `rows`, a hexagon with so many fields on a side."""

    columns: Node
    rows: Node | None


class Sides(Node):
    names: tuple[Name, ...]


class Tiles(Node):
    kind: Name
    columns: Node | None
    rows: Node | None


class Triangles(Node):
    rows: Integer


class Links(Node):
    arrows: tuple[Arrow, ...]
    label: Name | None
    both_ways: str | None


class DrawAlong(Node):
    fields: tuple[FieldRange, ...]
    points: tuple[Point, ...]
    colour: Name | None


class DrawRows(Node):
    fields: tuple[FieldRange, ...]
    width: Integer


class DrawCopies(Node):
    owner: Name


class InARow(Node):
    length: Node


class Layout(Node):
    fields: tuple[FieldRange, ...]
    mirrored: str | None


class ShapeOf(Node):
    name: Name
    form: InARow | Layout
    doc: Doc


class RemoveLinks(Node):
    arrows: tuple[Arrow, ...]


class RemoveFields(Node):
    fields: tuple[FieldRange, ...]


class RemoveItem(Node):
    item: Name
    fields: tuple[FieldRange, ...]


class Placement(Node):
    fields: tuple[FieldRange, ...]
    in_order: str | None
    items: Nodes


class FieldValue(Node):
    name: Name
    value: Node


class OnMove(Node):
    moment: str
    body: Nodes


class When(Node):
    condition: Node
    body: Nodes
