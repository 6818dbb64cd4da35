"""The checked tree: every name is resolved, every value typed and every conversion spelled out.

A procedure or a definition is checked once for each way in which it is used, since the ranges of
its numbers follow from those of its arguments. Each result is a `Body`, which `walk` does not
enter.
"""

from enum import Enum, auto
from typing import Any

from ruleplay.diagnostics.spans import Span
from ruleplay.machine.instructions import Ending, Op
from ruleplay.model.attributes import Attribute, Words
from ruleplay.model.inputs import Domain
from ruleplay.model.types import Number, Type
from ruleplay.model.ways import Ways
from ruleplay.syntax.node import Node as Node
from ruleplay.syntax.node import Record
from ruleplay.syntax.node import walk as walk

Lines = tuple[Node, ...]
Known = tuple[int | None, ...]
"""The words of a value, as far as they are settled before the game begins."""


class Expr(Node):
    """A value."""

    type: Type

    @property
    def known(self) -> Known | None:
        """None if no word is."""
        return vars(self).get("folded")

    @property
    def constant(self) -> Words | None:
        """Its words, if all are known."""
        known: Any = self.known
        return None if known is None or None in known else known


class Items(Node):
    """Values that come one after the other, and are not stored."""

    item: Type
    most: int
    distinct: bool


class Local(Record):
    """A `let`, a parameter, a choice or the variable of a loop."""

    name: str
    span: Span
    type: Type
    value: Expr | None = None
    """What it stands for, if that never changes."""
    changes: bool = False
    lasting: bool = False
    """Whether it outlasts its phase."""
    secret: bool = False


class Role(Enum):
    """What a body belongs to."""

    SETUP = auto()
    TURN = auto()
    PROCEDURE = auto()
    DEFINITION = auto()
    SCORE = auto()
    EVENTS = auto()  # all that can happen when one sort of piece passes, or lands
    LATER = auto()
    ABILITY = auto()
    ROUND_SETUP = auto()
    ROUND_ENDING = auto()


class Body:
    """Lines with their parameters. The checker fills it in."""

    def __init__(self, role: Role, name: str, span: Span, doc: str = "") -> None:
        self.role, self.name, self.span, self.doc = role, name, span, doc
        self.parameters: tuple[Local, ...] = ()
        self.lines: Lines = ()
        self.uses = 0
        self.weight = self.depth = 0
        """How many nodes it has, and how deeply they nest, with the bodies that it uses."""


# Values


class Literal(Expr):
    words: Words
    parts: tuple[Expr, ...] = ()
    """What it was worked out from. They still run, since they may fail or count for coverage."""

    @property
    def known(self) -> Known:
        return self.words


class NamedDie(Literal):
    """A die's own name, which stands for its face unless a die is asked for."""


class Read(Expr):
    local: Local

    @property
    def known(self) -> Known | None:
        return self.local.value.known if self.local.value else None


class Get(Expr):
    """One owner's value of an attribute."""

    attribute: Attribute
    owner: Expr


class Pair(Expr):
    """The owner of a value that has two. Its type is a `Pairs`."""

    first: Expr
    second: Expr


class Table(Expr):
    """A row of constants."""

    rows: list[Words]
    index: Expr


class Active(Expr):
    pass


class Face(Expr):
    die: Expr
    fits: Words = ()
    """For each die, whether its faces are of this type; empty if the die is known."""


class Convert(Expr):
    """Stops the game if the value does not fit `to`. A number keeps its narrower range."""

    value: Expr
    to: Type
    attribute: Attribute | None = None
    """The one whose range that is."""
    fault: str = "out-of-range"
    """How a number that does not fit is told, if it is for no attribute."""


class Arithmetic(Expr):
    op: Op
    left: Expr
    right: Expr


class Compare(Expr):
    operator: str
    """`is`, `<` or `>`."""
    left: Expr
    right: Expr


class Within(Expr):
    number: Expr
    low: Expr
    high: Expr


class Contains(Expr):
    """Whether a thing, or each member of a set, is in a collection. None never is."""

    item: Expr
    among: Expr


class Not(Expr):
    operand: Expr


class Logic(Expr):
    op: Op
    left: Expr
    right: Expr


class Single(Expr):
    """The set of one thing."""

    item: Expr


class Union(Expr):
    sets: tuple[Expr, ...]


class Without(Expr):
    left: Expr
    right: Expr


class MemberRange(Expr):
    first: Expr
    last: Expr


class Listed(Expr):
    items: tuple[Expr, ...]


class Index(Expr):
    items: Expr
    position: Expr


class Collect(Expr):
    """Stores items as a set or a list. Items that are sets are united."""

    items: Items


class Builtin(Expr):
    name: str
    arguments: tuple[Expr | Items, ...]


class NextSeat(Expr):
    seat: Expr
    backwards: bool
    play_reversed: Expr | None
    among: Expr | None
    """The players who are still in, in a game that players can leave."""


class TurnNumber(Expr):
    pass


class NumberedField(Expr):
    number: Expr
    lowest: int
    fields: Words


class InARow(Expr):
    held: Expr
    starts: dict[Words, int]
    """By how far the later fields of a line lie from its first: the set of first fields."""


class Walk(Node):
    """Along the links of the board."""

    ways: Ways
    start: Expr
    route: Expr


class Ahead(Expr):
    walk: Walk
    steps: Expr


class Use(Expr):
    """The value of the first `Case` in a body whose condition holds."""

    body: Body
    arguments: tuple[Expr, ...]


class Case(Node):
    condition: Expr | None
    value: Expr


# Items


class Only(Items):
    value: Expr


class Members(Items):
    """Those that a set or a list has when the loop begins."""

    collection: Expr


class Numbers(Items):
    first: Expr
    last: Expr


class Comprehension(Items):
    source: Items
    local: Local
    condition: Expr | None
    value: Expr


class Repeated(Items):
    """Each item so many times."""

    source: Items
    count: Expr


class Subsets(Items):
    whole: Expr


class Chained(Items):
    parts: tuple[Items, ...]


class Between(Items):
    walk: Walk
    steps: Expr


# Statements


class Sentence(Node):
    """It speaks for the lines that follow it."""

    text: str


class Let(Node):
    local: Local
    value: Expr


class Assign(Node):
    """A place is a `Get`, a `Read` or an `Index` of one; in a `given` also `Active` or a `Face`."""

    places: tuple[Expr, ...]
    values: tuple[Expr, ...]
    before: Local | None = None
    """What the one place held, as `+=` needs it."""


class ChangeList(Node):
    place: Expr
    items: Items
    adding: bool


class Roll(Node):
    dice: tuple[Items, ...]
    viewer: Expr | None = None
    """The player who rolls secretly."""


class Deal(Node):
    count: Expr | None
    stock: Expr
    place: Expr
    dealt: Local
    value: Expr
    """What was dealt, made to fit the place."""


class Move(Node):
    """Straight to a field or along the links. It gives `owner` and `here` their values."""

    piece: Get
    owner: Local
    here: Local
    route: Let
    way: Expr | Walk
    steps: Expr | None
    until: Expr | None
    then_until: Expr | None
    passing: Lines
    arrival: Lines
    quiet: bool
    """Whether it sets off no events."""


class Landing(Node):
    """Runs the handlers, and again for each landing that they cause."""

    attribute: Attribute
    owner: Local
    here: Local
    route: Local
    handlers: Lines


class LandAgain(Node):
    """Waits until the handlers of the `Landing` around it are done."""

    attribute: Attribute
    owner: Expr
    route: Expr


class Handler(Node):
    """An `on landing` or an `on passing`."""

    event: str
    doc: str
    conditions: tuple[Expr, ...]
    arguments: tuple[Let, ...]
    body: Lines


class Watch(Node):
    """A `when` or an `always`, perhaps about each member of a kind."""

    name: str
    doc: str
    subject: Local | None
    condition: Expr
    body: Lines


class Settle(Node):
    """Looks at the `when`s that a change may have made true, until all is quiet."""

    due: tuple[Watch, ...]
    chaining: tuple[bool, ...]
    """For each, whether it changes what one of them reads."""


class Perform(Node):
    body: Body
    arguments: tuple[Expr, ...]
    quiet: bool = False
    """Whether it says `without events`."""


class Branch(Node):
    condition: Expr
    body: Lines


class If(Node):
    branches: tuple[Branch, ...]
    otherwise: Lines


class ForEach(Node):
    items: Items
    body: Lines


class Repeat(Node):
    count: Expr | None
    condition: Expr | None
    body: Lines


class Offer(Node):
    """Some options for a part of a decision. `allow` is the name of the line that adds them."""

    items: Items
    local: Local
    wishes: tuple[Expr, ...]
    allow: Span | None


class Part(Node):
    domain: Domain
    offers: tuple[Offer, ...]
    local: Local
    """The option that the later parts and the rules are looking at."""
    counts: tuple[Expr, ...] = ()
    """The fewest and the most, if it is several of the offers' items. Wishes are about them all."""


class Rule(Node):
    name: str
    head: Span
    body: Lines


class Decision(Node):
    head: Span
    """Without the `otherwise`."""
    name: str
    chooser: Let
    secret: bool
    parts: tuple[Part, ...]
    rules: tuple[Rule, ...]
    way_out: str | None
    otherwise: Lines
    choices: tuple[Local, ...]
    way_out_if: Expr | None


class WideDecision(Decision):
    """One whose options are never listed."""


class Must(Node):
    condition: Expr


class Prefer(Node):
    condition: Expr


class Plan(Node):
    body: Lines
    otherwise: Lines


class Later(Node):
    """The body's name is that of the phase."""

    body: Body
    arguments: tuple[Expr, ...]
    first_if: Expr | None


class Phase(Node):
    name: str
    head: Span
    doc: str
    body: Lines


class Scope(Enum):
    """What an `end` leaves."""

    ROUND = "round"
    TURN = "turn"
    PHASE = "phase"
    LOOP = "loop"
    PROCEDURE = "procedure"  # or the block of an event or an ability


class Leave(Node):
    scope: Scope


class Added(Node):
    """Lines that a house rule or a variant adds before or after something."""

    body: Lines


class Extended(Node):
    """A block or an ending, with what is added to it. `scope` is the `end` that leaves it."""

    before: Lines
    body: Lines
    after: Lines
    scope: Scope


class Closing(Node):
    """The last line of a turn that has lines added after it. `end turn` comes here too."""

    body: Lines


class SetUpAgain(Node):
    kept: frozenset[str]
    """The names of the attributes that do not go back to their start."""
    in_turn: bool


class GoTo(Node):
    phase: str


class PlaysNext(Node):
    player: Expr


class EndGame(Node):
    ending: Ending
    winners: Expr | None
    as_team: bool = False


def bare(value: Expr) -> Expr:
    """A value as it was written, before any conversion."""
    while isinstance(value, Convert):
        value = value.value
    return value


def range_of(number: Expr) -> Number:
    """The values that a number can have."""
    assert isinstance(number.type, Number)
    return number.type


def whole(place: Expr) -> Expr:
    """The list, for a place that is one of its items, and else the place itself."""
    return place.items if isinstance(place, Index) else place
