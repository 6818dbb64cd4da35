"""What stands at the margin of a rule file."""

from ruleplay.diagnostics.spans import Span
from ruleplay.syntax.node import Node
from ruleplay.syntax.tree.boards import (
    FieldValue,
)
from ruleplay.syntax.tree.expressions import (
    Doc,
    Integer,
    Name,
    Nodes,
    Sentence,
    Text,
)


class Parameter(Node):
    name: Name
    type: Node


Parameters = tuple[Parameter, ...] | None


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
