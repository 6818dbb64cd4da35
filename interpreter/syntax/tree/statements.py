"""What the blocks of a game do."""

from ruleplay.syntax.node import Node
from ruleplay.syntax.tree.expressions import Name, Nodes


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
