"""Words, expressions and types."""

from ruleplay.syntax.node import Node, walk

Nodes = tuple[Node, ...]


class Name(Node):
    text: str


class Text(Node):
    """A quoted string."""

    text: str


class Sentence(Node):
    """A string alone on its line: it documents what it stands under or before."""

    text: str


Doc = tuple[Sentence, ...] | None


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


def has_no_names(root: Node | Nodes) -> bool:
    """Whether it is written with numbers alone."""
    return not any(isinstance(node, Name) for node in walk(root))
