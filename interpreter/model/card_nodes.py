"""The nodes of the checked tree for piles, abilities and showing."""

from ruleplay.diagnostics.spans import Span
from ruleplay.model.attributes import Attribute
from ruleplay.model.tree import Body, Expr, Get, Items, Lines, Node


class Cards(Items):
    """Those of a pile, from the top down. Undecided ones come in the order of their kind."""

    pile: Get


class PileSize(Expr):
    pile: Get


class CardAt(Expr):
    """Counted from the top, from 1. If the type is optional, it is none in an empty pile."""

    pile: Get
    position: Expr


class Shuffle(Node):
    piles: tuple[Get, ...]


class Draw(Node):
    """As many as there are. `refill` is shuffled into an empty source."""

    count: Expr | None
    source: Get
    target: Get
    refill: Get | None
    at_random: bool


class Put(Node):
    """Cards by name, the card at one position, or with None all of them."""

    cards: Items | CardAt | None
    source: Get
    target: Get
    under: bool
    with_riders: bool = False
    """Whether all that lies above the one card goes with it."""


class Arrange(Node):
    """A `given` for a pile. It takes its cards out of `piles`, and gives its own to the first."""

    pile: Get
    cards: Expr
    piles: tuple[Attribute, ...]
    spared: tuple[tuple[Attribute, int], ...]
    """The piles of earlier `given`s, with their owners. They are the last to lose a card."""
    from_the_box: bool
    """Whether one that no other pile can spare is simply added, as to a board that was cleared."""


class Top(Node):
    """The first cards of a pile; with None, all."""

    pile: Get
    count: Expr | None


class Show(Node):
    """To a set of players, or with None to all. A `CardAt` decides the cards above it too."""

    shown: tuple[Top | Expr, ...]
    viewers: Expr | None


class Do(Node):
    """Runs an ability, whose first argument is the card. Without a body it would go too deep."""

    name: str
    body: Body | None
    arguments: tuple[Expr, ...]
    depth: int


class Ability(Node):
    """One block of an ability. `card` is the title of the card, if the block is that card's own."""

    head: Span
    card: str
    text: str
    body: Lines
