"""One variant of a game, checked for given players and options: all that lowering needs."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from ruleplay.diagnostics.record import Diagnostic
from ruleplay.diagnostics.spans import Span
from ruleplay.model import tree
from ruleplay.model.aims import Scoring
from ruleplay.model.attributes import Attribute, OptionValue, Placed, Words
from ruleplay.model.board import Board, FieldName
from ruleplay.model.columns import Column
from ruleplay.model.declarations import Declaration, RuleFile
from ruleplay.model.looks import Looks
from ruleplay.model.measures import Measure, Pace
from ruleplay.model.types import Kind, PileOf, Plain
from ruleplay.model.wording import Wording

if TYPE_CHECKING:
    from ruleplay.model.outline import Outline


class Die(NamedTuple):
    """A face that is there twice is twice as likely. `span` is where the faces begin."""

    name: str
    type: Plain
    faces: Words
    span: Span
    written_out: bool = False
    """Whether its faces are the same under all options."""


class Standings(NamedTuple):
    """What else tells how a game has ended. Each has a value for every seat, or is empty. An END
    gives them in this order, after the scores."""

    tie_breaks: tuple[tuple[tree.Expr, ...], ...]
    final_places: tuple[tree.Expr, ...]
    """None for a player who has neither finished nor dropped out."""
    teams: tuple[tree.Expr, ...]


class ExampleLine(NamedTuple):
    """A `given` or an `expect`, or a part of an `expect` whose value can tell why it fails."""

    given: tree.Lines
    value: tree.Expr | None = None
    is_part: bool = False


class CheckedGame(NamedTuple):
    """With `errors`, the statements that have one are missing, and it cannot be lowered."""

    files: tuple[RuleFile, ...]
    """The base first."""
    variants: dict[str, Declaration]
    """All that can be played with these files. The first is the default."""
    variant: str | None
    player_counts: range
    declarations: dict[tuple[str, str], Declaration]
    """Those in force, by sort and name."""
    board_name: str | None
    kinds: tuple[Kind, ...]
    players: Kind
    options: dict[str, OptionValue]
    """With the cells of card tables that the caller sets."""
    columns: tuple[Column, ...]
    """Those of card tables that are used."""
    attributes: tuple[Attribute, ...]
    dice: tuple[Die, ...]
    board: Board | None
    fields: Kind | None
    labels: Kind | None
    events: dict[str, dict[FieldName, Placed]]
    """For each event, the fields that carry it."""
    looks: Looks
    setups: tuple[tree.Body, ...]
    turn: tree.Body
    after_turn: tree.Lines
    next_seat: tree.Expr
    """Who follows the active player in the order of play."""
    turns_to_miss: Attribute | None
    team: Attribute | None
    """Each player's, in a game with teams."""
    triggers: tuple[tree.Watch, ...]
    invariants: tuple[tree.Watch, ...]
    round_setups: tuple[tree.Body, ...]
    round_endings: tuple[tree.Body, ...]
    between_rounds: tuple[tree.Lines, ...]
    """The looks at the `when`s: after the endings, and after `round_number` has gone up."""
    round_number: Attribute | None
    scoring: Scoring
    scores: tuple[tree.Expr, ...]
    standings: Standings
    hidden_rolls: dict[tree.Roll, tree.Get | None]
    """Those whose faces go only into secrets, each with that secret if it is plain which."""
    example_lines: dict[tree.Node, ExampleLine]
    """By the line, or the part of one, as it was parsed."""
    bodies: tuple[tree.Body, ...]
    """Every one, in each way in which it is used."""
    references: dict[Span, Span]
    """From each use of a name to its declaration."""
    errors: tuple[Diagnostic, ...]
    make_outline: Callable[["CheckedGame"], "Outline"]
    """Few commands need it; see `Compiled.outline`."""
    measures: tuple[Measure, ...] = ()
    pace: Pace | None = None
    wording: Wording = Wording()
    """These three are no rules, and nothing above knows of them."""

    @property
    def has_piles(self) -> bool:
        """Whether some attribute is one."""
        return any(isinstance(one.type, PileOf) for one in self.attributes)

    def nodes(self) -> Iterator[tree.Node]:
        """Those of all rules."""
        return iter(_nodes(self.bodies, (*self.triggers, *self.invariants)))


@lru_cache(maxsize=1)
def _nodes(bodies: tuple[tree.Body, ...], watches: tuple[tree.Node, ...]) -> list[tree.Node]:
    """Lowering and several lints ask in a row."""
    return list(tree.walk((tuple(body.lines for body in bodies), watches)))
