"""The syntax tree. A class's fields are the children of the grammar rule of the same name."""

from collections.abc import Iterator
from typing import TypeVar, dataclass_transform

import attrs

from ruleplay.language.source import Span

_T = TypeVar("_T")


@dataclass_transform(frozen_default=True, eq_default=False)
def _node(cls: type[_T]) -> type[_T]:
    # Every command would pay for making all these classes, so each is made at its first use.
    def made() -> type[_T]:
        return attrs.frozen(cls, eq=False, repr=False, slots=False, match_args=False, init=True)

    def first_init(self: _T, *parts: object, **named: object) -> None:
        made().__init__(self, *parts, **named)

    if cls.__bases__ == (object,):
        return made()
    cls.__init__ = first_init  # type: ignore[assignment]
    return cls


@_node
class Node:
    """Anything with a place in a file. Nodes are equal only to themselves."""

    span: Span

    def __repr__(self) -> str:
        parts = ", ".join(repr(value) for name, value in vars(self).items() if name != "span")
        return f"{type(self).__name__}({parts})"


def walk(root: object) -> Iterator[Node]:
    """Every node in a node or a tuple of them, parents first."""
    waiting = [root]
    while waiting:
        item = waiting.pop()
        if isinstance(item, Node):
            yield item
            waiting += reversed(vars(item).values())
        elif type(item) is tuple:
            waiting += reversed(item)


Nodes = tuple[Node, ...]
Doc = tuple["Sentence", ...] | None
Parameters = tuple["Parameter", ...] | None


# Words and expressions


@_node
class Name(Node):
    text: str


@_node
class Text(Node):
    """A quoted string."""

    text: str


@_node
class Sentence(Node):
    """A string alone on its line: it documents what it stands under or before."""

    text: str


@_node
class Integer(Node):
    value: int


@_node
class Constant(Node):
    """`yes`, `no` or `none`."""

    text: str


@_node
class FieldNumber(Node):
    number: Integer


@_node
class Call(Node):
    name: Name
    arguments: Nodes


@_node
class Member(Node):
    owner: Node
    name: Name


@_node
class Index(Node):
    owner: Node
    position: Node


@_node
class SetOf(Node):
    items: Nodes | None


@_node
class ListOf(Node):
    items: Nodes | None


@_node
class Minus(Node):
    operand: Node


@_node
class Arithmetic(Node):
    left: Node
    operator: str
    right: Node


@_node
class Range(Node):
    first: Node
    last: Node


@_node
class Compare(Node):
    left: Node
    operator: str
    right: Node


@_node
class NegationOf(Node):
    operand: Node


@_node
class Logic(Node):
    left: Node
    operator: str
    right: Node


@_node
class Where(Node):
    subject: Node
    condition: Node


@_node
class Mapping(Node):
    value: Node
    variable: Name
    among: Node
    condition: Node | None


@_node
class OptionalType(Node):
    inner: Node


@_node
class SetType(Node):
    item: Node


@_node
class ListType(Node):
    capacity: Node
    item: Node


# Statements


@_node
class Let(Node):
    name: Name
    type: Node | None
    value: Node


@_node
class Assign(Node):
    places: Nodes
    values: Nodes


@_node
class Adjust(Node):
    place: Node
    operator: str
    amount: Node


@_node
class Add(Node):
    item: Node
    place: Node


@_node
class Take(Node):
    """`remove ... from ...`"""

    item: Node
    place: Node


@_node
class Perform(Node):
    call: Node


@_node
class PerformQuietly(Node):
    call: Node


@_node
class Roll(Node):
    dice: Nodes


@_node
class Deal(Node):
    count: Node | None
    stock: Node
    place: Node


@_node
class Reveal(Node):
    places: Nodes


@_node
class MoveTo(Node):
    piece: Node
    target: Node
    quietly: str | None


@_node
class Steps(Node):
    count: Node


@_node
class Until(Node):
    condition: Node


@_node
class MoveAlong(Node):
    piece: Node
    route: Node | None
    leg: Steps | Until
    then_until: Node | None
    quietly: str | None


@_node
class Must(Node):
    condition: Node


@_node
class Prefer(Node):
    condition: Node


@_node
class Win(Node):
    winners: Node


@_node
class NoWinner(Node):
    outcome: str


@_node
class PlaysNext(Node):
    player: Node


@_node
class MissesTurn(Node):
    player: Node


@_node
class ChangeDirection(Node):
    pass


@_node
class End(Node):
    scope: str


@_node
class GoTo(Node):
    phase: Name


@_node
class Part(Node):
    """`name from ...` in a decision."""

    variable: Name
    options: Node
    condition: Node | None


@_node
class MoreOptions(Node):
    options: Node
    condition: Node | None


@_node
class WayOut(Node):
    """`or stop`: a word for choosing nothing."""

    word: Name


@_node
class Decision(Node):
    name: Name
    chooser: Node
    secretly: str | None
    parts: Nodes


@_node
class DecisionOtherwise(Node):
    decision: Decision
    otherwise: Nodes


@_node
class Conditional(Node):
    condition: Node
    body: Nodes
    otherwise: Nodes | None


@_node
class ForEach(Node):
    variable: Name
    among: Node
    condition: Node | None
    body: Nodes


@_node
class Repeat(Node):
    count: Node | None
    body: Nodes


@_node
class WhileLoop(Node):
    condition: Node
    body: Nodes


@_node
class Plan(Node):
    body: Nodes
    otherwise: Nodes | None


@_node
class Later(Node):
    phase: Name
    first_if: Node | None
    body: Nodes


@_node
class Phase(Node):
    name: Name
    body: Nodes


# Boards and events


@_node
class FieldRange(Node):
    first: Name | Integer
    last: Name | Integer | None


@_node
class Arrow(Node):
    start: Name | Integer
    end: Name | Integer


@_node
class Point(Node):
    x: Node
    y: Node


@_node
class Run(Node):
    """`track`, `ring` or `fields`."""

    shape: str
    fields: tuple[FieldRange, ...]


@_node
class Grid(Node):
    columns: Node
    rows: Node


@_node
class Triangles(Node):
    rows: Integer


@_node
class Links(Node):
    arrows: tuple[Arrow, ...]
    label: Name | None
    both_ways: str | None


@_node
class DrawAlong(Node):
    fields: tuple[FieldRange, ...]
    points: tuple[Point, ...]
    colour: Name | None


@_node
class DrawRows(Node):
    fields: tuple[FieldRange, ...]
    width: Integer


@_node
class RemoveLinks(Node):
    arrows: tuple[Arrow, ...]


@_node
class RemoveFields(Node):
    fields: tuple[FieldRange, ...]


@_node
class RemoveItem(Node):
    item: Name
    fields: tuple[FieldRange, ...]


@_node
class Placement(Node):
    fields: tuple[FieldRange, ...]
    in_order: str | None
    items: Nodes


@_node
class FieldValue(Node):
    name: Name
    value: Node


@_node
class OnMove(Node):
    moment: str
    body: Nodes


@_node
class When(Node):
    condition: Node
    body: Nodes


# Declarations


@_node
class Version(Node):
    number: Integer


@_node
class Game(Node):
    title: Text
    doc: Doc


@_node
class Extends(Node):
    base: Name | Text
    variant: Name | None


@_node
class Players(Node):
    fewest: Integer
    most: Integer | None
    doc: Doc


@_node
class Kind(Node):
    name: Name
    members: Nodes
    doc: Doc


@_node
class ProductKind(Node):
    name: Name
    first: Name
    second: Name
    doc: Doc


@_node
class Dice(Node):
    names: tuple[Name, ...]
    faces: Nodes
    doc: Doc


@_node
class Option(Node):
    name: Name
    type: Node
    default: Node
    doc: Doc


@_node
class WordOption(Node):
    name: Name
    words: tuple[Name, ...]
    doc: Doc


@_node
class Require(Node):
    name: Name
    condition: Node
    doc: Doc


@_node
class Always(Node):
    name: Name
    condition: Node
    doc: Doc


@_node
class Score(Node):
    value: Node
    doc: Doc


@_node
class Owner(Node):
    article: str
    name: Name


@_node
class Attribute(Node):
    owner: Owner
    secret: str | None
    name: Name
    type: Node
    start: Node | None
    doc: Doc


@_node
class Pieces(Node):
    owner: Owner
    count: Node
    name: Name
    kind: Name
    doc: Doc


@_node
class Board(Node):
    name: Name
    body: Nodes


@_node
class Parameter(Node):
    name: Name
    type: Node


@_node
class Event(Node):
    name: Name
    parameters: Parameters
    body: Nodes


@_node
class Case(Node):
    value: Node
    condition: Node | None


@_node
class Definition(Node):
    name: Name
    parameters: Parameters
    body: Nodes


@_node
class Procedure(Node):
    name: Name
    parameters: Parameters
    body: Nodes


@_node
class Rule(Node):
    name: Name
    decision: Name
    body: Nodes


@_node
class Allow(Node):
    name: Name
    decision: Name
    parts: Nodes
    doc: Doc


@_node
class Setup(Node):
    name: Name
    body: Nodes


@_node
class Turn(Node):
    body: Nodes


@_node
class Look(Node):
    name: Name | Integer
    settings: tuple[FieldValue, ...]


@_node
class Variant(Node):
    name: Name
    doc: Doc
    changes: Nodes


@_node
class Example(Node):
    title: Text
    lines: Nodes


@_node
class SetOption(Node):
    name: Name
    values: Nodes


@_node
class Replace(Node):
    declaration: Node


@_node
class Remove(Node):
    sort: Name
    name: Name


@_node
class AddPhase(Node):
    name: Name
    side: str
    neighbour: Name
    body: Nodes


@_node
class ChangeBoard(Node):
    name: Name
    body: Nodes


@_node
class UseBoard(Node):
    name: Name


@_node
class RuleFile(Node):
    version: Version | None
    declarations: Nodes


# Lines of traces and examples


@_node
class Hidden(Node):
    """`?`: a value that the viewer did not see."""


@_node
class UseGame(Node):
    game: Name | Text
    variant: Name | None


@_node
class UseVariant(Node):
    name: Name


@_node
class UseHouseRule(Node):
    rule: Name | Text


@_node
class Seating(Node):
    names: tuple[Name | Text, ...]


@_node
class Seed(Node):
    seed: Node
    index: Integer
    bots: tuple[Name | Text, ...] | None


@_node
class SeenBy(Node):
    player: Name | Text


@_node
class RollBy(Node):
    means: Name


@_node
class FileHeading(Node):
    name: Text


@_node
class FileLine(Node):
    text: str


@_node
class TurnHeading(Node):
    number: Integer
    player: Name | Text | None


@_node
class RollLine(Node):
    die: Name
    value: Node


@_node
class DealLine(Node):
    place: Node
    value: Node


@_node
class DecisionLine(Node):
    player: Name | Text
    decision: Name
    values: Nodes


@_node
class ChangeLine(Node):
    place: Node
    old: Node
    new: Node
    via: Nodes | None


@_node
class SetChangeLine(Node):
    place: Node
    direction: str
    values: Nodes


@_node
class RevealLine(Node):
    place: Node
    value: Node


@_node
class Given(Node):
    variable: Name | None
    among: Node | None
    assignment: Assign


@_node
class Expect(Node):
    condition: Node


@_node
class ExpectEnding(Node):
    ending: Win | NoWinner


@_node
class ExpectDecision(Node):
    player: Node
    decision: Name


@_node
class ExpectPlaying(Node):
    pass


@_node
class Refuse(Node):
    line: RollLine | DealLine | DecisionLine
    rule: Name | None


@_node
class TraceFile(Node):
    lines: Nodes


def doc_of(node: Node) -> str:
    """The sentences that open a declaration or a phase, as one paragraph."""
    found = []
    for line in getattr(node, "doc", None) or getattr(node, "body", ()):
        if not isinstance(line, Sentence):
            break
        found.append(line.text)
    return " ".join(found)


def head_of(node: Node) -> Span:
    """Where to point at a declaration: its name, if it has one."""
    name = getattr(node, "name", None)
    return name.span if isinstance(name, Node) else node.span
