"""The syntax tree. A class's fields are the children of the grammar rule of the same name."""

from ruleplay.diagnostics.spans import Span
from ruleplay.syntax.node import Node as Node
from ruleplay.syntax.node import walk as walk

Nodes = tuple[Node, ...]
Doc = tuple["Sentence", ...] | None
Parameters = tuple["Parameter", ...] | None


# Words and expressions


class Name(Node):
    text: str


class Text(Node):
    """A quoted string."""

    text: str


class Sentence(Node):
    """A string alone on its line: it documents what it stands under or before."""

    text: str


class Integer(Node):
    value: int


class Constant(Node):
    """`yes`, `no` or `none`."""

    text: str


class FieldNumber(Node):
    number: Integer


class Call(Node):
    name: Name
    arguments: Nodes


class Member(Node):
    owner: Node
    name: Name


class Index(Node):
    owner: Node
    position: Node


class SetOf(Node):
    items: Nodes | None


class ListOf(Node):
    items: Nodes | None


class Minus(Node):
    operand: Node


class Arithmetic(Node):
    left: Node
    operator: str
    right: Node


class Range(Node):
    first: Node
    last: Node


class Compare(Node):
    left: Node
    operator: str
    right: Node


class NegationOf(Node):
    operand: Node


class Logic(Node):
    left: Node
    operator: str
    right: Node


class Where(Node):
    subject: Node
    condition: Node


class Mapping(Node):
    value: Node
    variable: Name
    among: Node
    condition: Node | None


class OptionalType(Node):
    inner: Node


class SetType(Node):
    item: Node


class ListType(Node):
    capacity: Node
    item: Node


class PileType(Node):
    capacity: Node | None
    item: Name


# Statements


class Let(Node):
    name: Name
    type: Node | None
    value: Node


class Assign(Node):
    places: Nodes
    values: Nodes


class Adjust(Node):
    place: Node
    operator: str
    amount: Node


class Add(Node):
    item: Node
    place: Node


class Take(Node):
    """`remove ... from ...`"""

    item: Node
    place: Node


class Perform(Node):
    call: Node


class PerformQuietly(Node):
    call: Node


class Roll(Node):
    dice: Nodes


class Deal(Node):
    count: Node | None
    stock: Node
    place: Node


class Draw(Node):
    count: Node | None
    stock: Node
    place: Node


class SecretRoll(Node):
    player: Node
    dice: Nodes


class Shuffle(Node):
    piles: Nodes


class Lay(Node):
    tile: Node
    source: Node | None
    end: str
    place: Node
    facing: Node


class Put(Node):
    cards: Node
    source: Node | None
    end: str
    target: Node
    riders: Name | None


class Show(Node):
    places: Nodes
    viewers: Node


class ShowTop(Node):
    count: Node
    pile: Node
    viewers: Node


class Do(Node):
    call: Node
    card: Node


class Reveal(Node):
    places: Nodes


class MoveTo(Node):
    piece: Node
    target: Node
    quietly: str | None


class Steps(Node):
    count: Node


class Until(Node):
    condition: Node


class MoveAlong(Node):
    piece: Node
    route: Node | None
    leg: Steps | Until
    then_until: Node | None
    quietly: str | None


class Must(Node):
    condition: Node


class Prefer(Node):
    condition: Node


class PreferRanked(Node):
    end: str
    """`most` or `least`."""
    value: Node


class Win(Node):
    winners: Node


class NoWinner(Node):
    outcome: str


class PlaysNext(Node):
    player: Node


class MissesTurn(Node):
    player: Node


class DropsOut(Node):
    player: Node
    this_round: str | None


class Finishes(Node):
    player: Node


class ChangeDirection(Node):
    pass


class End(Node):
    scope: str


class SetUpAgain(Node):
    kept: tuple[Name, ...] | None


class GoTo(Node):
    phase: Name


class Part(Node):
    """`name from ...` in a decision."""

    variable: Name
    options: Node
    condition: Node | None


class Several(Node):
    """`3 gifts from ...` in a decision. `any` is a name here, and `up to 3` a range."""

    count: Node
    variable: Name
    options: Node
    condition: Node | None


class MoreOptions(Node):
    options: Node
    condition: Node | None


class WayOut(Node):
    """`or stop`: a word for choosing nothing."""

    word: Name
    condition: Node | None


class Decision(Node):
    name: Name
    chooser: Node
    secretly: str | None
    parts: Nodes


class DecisionOtherwise(Node):
    decision: Decision
    otherwise: Nodes


class Branch(Node):
    condition: Node
    body: Nodes


class Conditional(Node):
    """An `if`, with each `otherwise if` as one more branch."""

    branches: tuple[Branch, ...]
    otherwise: Nodes | None


class ForEach(Node):
    variable: Name
    among: Node
    condition: Node | None
    body: Nodes


class Repeat(Node):
    count: Node | None
    body: Nodes


class WhileLoop(Node):
    condition: Node
    body: Nodes


class Plan(Node):
    body: Nodes
    otherwise: Nodes | None


class Later(Node):
    phase: Name
    first_if: Node | None
    body: Nodes


class Phase(Node):
    name: Name
    body: Nodes


# Boards and events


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


# Declarations


class Version(Node):
    number: Integer


class Game(Node):
    title: Text
    doc: Doc


class Language(Node):
    code: Name


class Extends(Node):
    base: Name | Text
    variant: Name | None


class Players(Node):
    fewest: Integer
    most: Integer | None
    doc: Doc


class Kind(Node):
    name: Name
    members: Nodes
    doc: Doc


class ProductKind(Node):
    name: Name
    first: Name
    second: Name
    doc: Doc


class SheetKind(Node):
    name: Name
    file: Text
    tab: Text | None
    columns: tuple["Column", ...] | None
    doc: Doc


class Column(Node):
    name: Name
    type: Node | None


class Row(Node):
    name: Name
    cells: Nodes


class TableKind(Node):
    name: Name
    columns: tuple[Column, ...]
    doc: Doc
    rows: tuple[Row, ...]


class AddRow(Node):
    name: Name
    cells: tuple[FieldValue, ...] | None


class RemoveRows(Node):
    names: tuple[Name, ...]


class SetCell(Node):
    row: Name
    column: Name
    value: Node


class ChangeKind(Node):
    name: Name
    body: Nodes


class Ability(Node):
    name: Name
    parameters: Parameters
    kind: Name
    depth: Integer | None
    doc: Doc


class OwnAbility(Node):
    name: Name
    card: Name
    body: Nodes


class SharedAbility(Node):
    name: Name
    variable: Name
    condition: Node | None
    body: Nodes


class Aim(Node):
    phrases: tuple[Name, ...]
    doc: Doc


class Team(Node):
    name: Name
    seats: Nodes | None
    doc: Doc


class SecretTeams(Node):
    doc: Doc


class RoundSetup(Node):
    name: Name
    body: Nodes


class RoundEnding(Node):
    name: Name
    body: Nodes


class Dice(Node):
    names: tuple[Name, ...]
    faces: Nodes
    doc: Doc


class Option(Node):
    name: Name
    type: Node
    default: Node
    doc: Doc


class WordOption(Node):
    name: Name
    words: tuple[Name, ...]
    doc: Doc


class Require(Node):
    name: Name
    condition: Node
    doc: Doc


class Always(Node):
    name: Name
    condition: Node
    doc: Doc


class Measure(Node):
    name: Name
    value: Node
    doc: Doc


class Duration(Node):
    count: Integer
    words: Name


class Pace(Node):
    durations: tuple[Duration, ...]
    doc: Doc


class Score(Node):
    value: Node
    tie_breaks: Nodes
    doc: Doc


class Owner(Node):
    article: str
    name: Name


class Attribute(Node):
    owner: Owner
    secret: str | None
    name: Name
    second_owner: Name | None
    type: Node
    start: Node | None = None
    phrases: tuple[Name, ...] | None = None
    doc: Doc = None


class Pieces(Node):
    owner: Owner
    count: Node
    name: Name
    kind: Name
    doc: Doc


class Board(Node):
    name: Name
    body: Nodes


class Parameter(Node):
    name: Name
    type: Node


class Event(Node):
    name: Name
    parameters: Parameters
    body: Nodes


class Case(Node):
    value: Node
    condition: Node | None


class Definition(Node):
    name: Name
    parameters: Parameters
    body: Nodes


class Procedure(Node):
    name: Name
    parameters: Parameters
    body: Nodes


class Rule(Node):
    name: Name
    decision: Name
    body: Nodes


class Advice(Node):
    decision: Name
    body: Nodes


class Strategy(Node):
    name: Name
    then: Name | Text | None
    body: Nodes


class Allow(Node):
    name: Name
    decision: Name
    parts: Nodes
    doc: Doc


class Setup(Node):
    name: Name
    body: Nodes


class Turn(Node):
    body: Nodes


class Look(Node):
    name: Name | Integer
    settings: tuple[FieldValue, ...]


class Calling(Node):
    name: Name | Integer
    words: tuple[Text, Text | None]


class Clause(Node):
    left: Name
    operator: str
    right: Node


class Tell(Node):
    name: Name
    clauses: tuple[Clause, ...] | None
    text: Text


class Variant(Node):
    name: Name
    doc: Doc
    changes: Nodes


class Example(Node):
    title: Text
    lines: Nodes


class SetOption(Node):
    name: Name
    values: Nodes


class Replace(Node):
    declaration: Node


class Remove(Node):
    sort: Name
    name: Name


class AddPhase(Node):
    name: Name
    side: str
    neighbour: Name
    body: Nodes


class Addition(Node):
    """Lines `before` or `after` a block or a statement, or the cases that `change` a value."""

    side: str
    sort: Name
    target: Name | None
    card: Name | None
    body: Nodes


class ChangeType(Node):
    owner: Owner
    name: Name
    second_owner: Name | None
    type: Node
    doc: Doc


class ChangeBoard(Node):
    name: Name
    body: Nodes


class UseBoard(Node):
    name: Name


class RuleFile(Node):
    version: Version | None
    declarations: Nodes


# Lines of traces and examples


class Hidden(Node):
    """`?`: a value that the viewer did not see."""


class UseGame(Node):
    game: Name | Text
    variant: Name | None


class UseVariant(Node):
    name: Name


class UseHouseRule(Node):
    rule: Name | Text


class Seating(Node):
    names: tuple[Name | Text, ...]


class Seed(Node):
    seed: Node
    index: Integer
    bots: tuple[Name | Text, ...] | None


class SeenBy(Node):
    player: Name | Text


class RollBy(Node):
    means: Name


class FileHeading(Node):
    name: Text


class SheetHeading(FileHeading):
    pass


class FileLine(Node):
    text: str


class TurnHeading(Node):
    number: Integer
    player: Name | Text | None


class RollLine(Node):
    die: Name
    value: Node


class DealLine(Node):
    place: Node
    value: Node


class DecisionLine(Node):
    player: Name | Text
    decision: Name
    values: Nodes


class ChangeLine(Node):
    place: Node
    old: Node
    new: Node
    via: Nodes | None


class SetChangeLine(Node):
    place: Node
    direction: str
    values: Nodes


class RevealLine(Node):
    place: Node
    viewers: tuple[Name | Text, ...] | None
    values: Nodes


class MoveLine(Node):
    place: Node
    target: Node
    values: Nodes
    under: bool


class PileLine(Node):
    """Such as `stock is shuffled`."""

    place: Node
    state: Name


class AbilityLine(Node):
    name: Name
    card: Node


class Given(Node):
    variable: Name | None
    among: Node | None
    assignment: Assign


class Expect(Node):
    condition: Node


class ExpectEnding(Node):
    ending: Win | NoWinner


class ExpectDecision(Node):
    player: Node
    decision: Name


class ExpectPlaying(Node):
    pass


class Refuse(Node):
    line: RollLine | DealLine | DecisionLine
    rule: Name | None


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
    name = node.target or node.sort if isinstance(node, Addition) else getattr(node, "name", None)
    return name.span if isinstance(name, Node) else node.span


def has_no_names(root: Node | Nodes) -> bool:
    """Whether it is written with numbers alone."""
    return not any(isinstance(node, Name) for node in walk(root))
