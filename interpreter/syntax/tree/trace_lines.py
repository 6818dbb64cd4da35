"""The lines of traces and of examples."""

from ruleplay.syntax.node import Node
from ruleplay.syntax.tree.expressions import Integer, Name, Nodes, Text
from ruleplay.syntax.tree.statements import Assign, NoWinner, Win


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
