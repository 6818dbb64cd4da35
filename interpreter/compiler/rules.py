"""One set of named declarations, as a variant and house rules leave it."""

from typing import TypeVar

from ruleplay.compiler.keys import Key
from ruleplay.diagnostics import limits
from ruleplay.diagnostics.record import Diagnostic, error, unknown, within_limit
from ruleplay.diagnostics.spans import Source, Span
from ruleplay.diagnostics.words import Phrase
from ruleplay.sources.layers import Stack
from ruleplay.syntax import tree as syntax

_N = TypeVar("_N", bound=syntax.Node)


class Rules:
    """The declarations in force."""

    def __init__(self, stack: Stack, variant: str | None) -> None:
        self.stack = stack
        self.variant = variant
        self.declarations: dict[Key, syntax.Node] = {}
        self.strategies: dict[str, syntax.Strategy] = {}
        self.helpers: dict[str, syntax.Definition] = {}
        """The definitions that only strategies use. Like those, they are no part of the rules."""
        self.wording: list[syntax.Calling | syntax.Tell] = []
        """Nor are these."""
        self.settings: dict[str, syntax.SetOption] = {}
        self.board_choice: syntax.Name | None = None
        self.board_changes: dict[str, list[syntax.ChangeBoard]] = {}
        self.kind_changes: dict[str, list[syntax.Node]] = {}
        self.removed: dict[Key, Span] = {}
        self.changed: dict[Key, Span] = {}
        """Where a variant or a house rule last replaced, removed or set each thing."""
        self.warnings: list[Diagnostic] = []
        self.additions: dict[Key, dict[Key, syntax.Addition]] = {}
        """For each block, those that add to it, by their own keys."""

    def all(self, *sorts: type[_N]) -> list[_N]:
        """The declarations of some classes, in order."""
        return [node for node in self.declarations.values() if isinstance(node, sorts)]

    def added_to(self, key: Key) -> list[syntax.Addition]:
        """What is added to a block, a statement or a value, in the order of the files."""
        return list(self.additions.get(key, {}).values())

    @property
    def turn(self) -> syntax.Nodes:
        """The statements and phases of a turn."""
        return next((turn.body for turn in self.all(syntax.Turn)), ())

    @property
    def score(self) -> syntax.Score | None:
        """The `score` line."""
        return next(iter(self.all(syntax.Score)), None)

    @property
    def board(self) -> syntax.Board | None:
        """The board in use: the chosen one, or else the first."""
        boards = {board.name.text: board for board in self.all(syntax.Board)}
        choice = self.board_choice
        if choice and choice.text not in boards:
            raise unknown("board", choice.text, choice.span, boards)
        return boards[choice.text] if choice else next(iter(boards.values()), None)

    def refuse_rivals(self, earlier: Span | None, later: Span, what: Phrase) -> None:
        """Two house rules that know nothing of each other may not both decide one thing."""
        if earlier and earlier.source not in (*self.bases_of(later), later.source):
            problem = error("conflict", later, what=what, other=earlier.source.name)
            raise problem.also(earlier, Phrase("label/it-is-changed-here-too"))

    def bases_of(self, span: Span) -> tuple[Source, ...]:
        """The files that the one with a span builds on."""
        return next(layer.ancestors for layer in self.stack if layer.source is span.source)


def player_counts(rules: Rules) -> range:
    """How many may play."""
    (declared,) = rules.all(syntax.Players)
    fewest, most = declared.fewest.value, (declared.most or declared.fewest).value
    within_limit(most, limits.PLAYERS, Phrase("size/players"), declared.span)
    if not 1 <= fewest <= most:
        raise error("empty.players", declared.span)
    return range(fewest, most + 1)
