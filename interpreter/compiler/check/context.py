"""What every part of the checker shares: the meanings of names, the place, and the dispatch."""

from collections import ChainMap
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence, Set
from contextlib import contextmanager
from typing import Any, NamedTuple, Protocol, TypeVar

from ruleplay.compiler.budget import Budget, too_deep, too_large
from ruleplay.compiler.check.survey import survey
from ruleplay.compiler.rules import Rules
from ruleplay.diagnostics import limits
from ruleplay.diagnostics.record import Findings, RuleplayError, error, unknown
from ruleplay.diagnostics.spans import Span
from ruleplay.diagnostics.words import Phrase
from ruleplay.model import tree
from ruleplay.model.attributes import Attribute, OptionValue, Placed, Words
from ruleplay.model.board import Board, FieldName
from ruleplay.model.checked import Die
from ruleplay.model.columns import Column
from ruleplay.model.looks import Looks
from ruleplay.model.summary import Summary
from ruleplay.model.types import Kind, Type
from ruleplay.syntax import tree as syntax

Symbol = tree.Literal | Attribute | Callable[[], tree.Literal]
Rows = Callable[[], list[Words]]
_F = TypeVar("_F", bound=Callable[..., Any])
_E = TypeVar("_E", bound=tree.Expr)
_T = TypeVar("_T")
CHECKERS: dict[type, Callable[..., Any]] = {}
_MOST_WEIGHT = 100 * limits.INSTRUCTIONS
"""Calls keep a program small, but must not make a single statement run for hours."""


class Evaluator(Protocol):
    """Works out values on the machine, so that no expression has a second implementation."""

    def fold(self, value: tree.Expr) -> tree.Known | None:
        """What follows from the known words of its operands, without running anything."""

    def evaluate(self, value: tree.Expr, budget: Budget) -> Words:
        """The value of an expression that reads nothing which changes."""


class CardTable(Protocol):
    """A kind with columns. Each is read when it is first used, so notes are never an error."""

    kind: Kind
    headings: Collection[str]
    read: dict[str, Column]
    settings: dict[str, OptionValue]

    def use(self, heading: str, span: Span) -> None:
        """Makes a column an attribute of the kind."""

    def head_of(self, heading: str) -> Span:
        """Where a column is named."""

    def check(self) -> None:
        """Reads the columns that count even if no rule names them."""


class Plan:
    """A plan being checked, and the player whose it is."""

    def __init__(self, span: Span) -> None:
        self.span = span
        self.planner: tuple[object, Span] | None = None


class Circumstances(NamedTuple):
    """What a body takes over from the line that uses it."""

    in_setup: bool = False
    in_phase: bool = False
    in_when: bool = False
    passing: bool = False
    quiet: bool = False
    landings: tuple[Attribute, ...] = ()
    plan: Plan | None = None
    abilities: tuple[str, ...] = ()
    """Those that are being done, outermost first."""
    adding: frozenset[syntax.Addition] = frozenset()
    """The added lines that have led here, and are not run again."""
    ruled_out: bool = False
    """In a plan: whether this is in a branch that can never be taken."""


class Scene(NamedTuple):
    """Where the line being checked stands."""

    names: "ChainMap[str, tuple[tree.Expr | None, Span]]"
    """None stands for a name whose declaration had an error, which is reported already."""
    around: Circumstances = Circumstances()
    assigned: Set[str] = frozenset()
    procedures: tuple[str, ...] = ()
    in_loop: bool = False
    block: str = ""
    """`procedure`, `event` or `ability`, in the lines of one."""
    in_rule: bool = False
    in_strategy: bool = False
    lasting: bool = False
    """Whether a `let` here lasts for the rest of the turn."""
    static: Span | None = None
    """Set where a value must be known before the game begins."""
    overtaken: tuple[tuple[Span, Span], ...] = ()
    """Choices that may have been made again in a block that has ended, and where."""


class Trigger(NamedTuple):
    """A `when`, with what its condition reads and what its block writes."""

    event: syntax.Event
    node: syntax.When
    watch: tree.Watch
    condition: Summary
    body: Summary


def checks(*classes: type) -> Callable[[_F], _F]:
    """Registers the function for some syntax. That of an expression also takes the wanted type."""

    def register(function: _F) -> _F:
        CHECKERS.update(dict.fromkeys(classes, function))
        return function

    return register


class Checker:
    """The check of one game."""

    def __init__(self, rules: Rules, players: Kind, evaluator: Evaluator) -> None:
        self.rules, self.evaluator = rules, evaluator
        self.survey = survey(tuple(rules.declarations.values()))
        self.findings, self.budget = Findings(), Budget()
        self.scene = Scene(ChainMap())
        self.broken: set[str] = set()
        """Names whose declarations have an error. Using one is no further mistake."""
        self._depth = self._deepest = self._weight = 0
        self._known: dict[Hashable, Any] = {}

        self.players = players
        self.die_kind = Kind("Die", [die.names[0].text for die in rules.all(syntax.Dice)])
        self.kinds: list[Kind] = []
        self.fields: Kind | None = None
        self.board: Board | None = None
        self.label_kind: Kind | None = None
        self.types: dict[str, Callable[[], Type]] = {}
        self.symbols: dict[str, list[tuple[Symbol, Span]]] = {}
        self.callables: dict[str, syntax.Definition | syntax.Procedure] = {}
        self.members: dict[tuple[Kind, str], Attribute | tuple[Type, Rows]] = {}
        self.tables: list[CardTable] = []
        self.options: dict[str, OptionValue] = {}
        self.attributes: list[Attribute] = []
        self.dice: list[Die] = []
        self.events: dict[str, dict[FieldName, Placed]] = {}
        self.events_placed = False
        self.looks: Looks = {}
        self.phases: list[str] = []
        self.triggers: list[Trigger] = []
        self.brought: dict[str, Attribute] = {}
        """The attributes that some statement or declaration brings with it, by name."""

        self.instances: dict[Hashable, tree.Body] = {}
        self.scenes: dict[tree.Let, Scene] = {}
        """Where each decision stands, by its chooser."""
        self.put_off: list[Callable[[], None]] = []
        self.arranged: list[tuple[Attribute, int]] = []
        """The piles that `given` lines have filled so far, with their owners."""
        self.chosen_again: list[tuple[Span, Span]] = []
        self.loose: dict[syntax.Node, tree.Lines] = {}
        """What was checked outside the rules that run: constants, examples and idle events."""
        self.references: dict[Span, Span] = {}

    def check(self, node: syntax.Node, *wanted: Type | None) -> Any:
        """A statement, or an expression. `wanted` only helps to read it: `3` may be a field."""
        self._reach(1, 1, node.span)
        self.budget.spend(1, node.span)
        self._depth += 1
        try:
            return CHECKERS[type(node)](self, node, *wanted)
        except RecursionError:
            raise too_deep(node.span) from None
        finally:
            self._depth -= 1

    def expression(self, node: syntax.Node, wanted: Type | None = None) -> tree.Expr | tree.Items:
        """`check`, for the type checker."""
        found: tree.Expr | tree.Items = self.check(node, wanted)
        return found

    def _reach(self, weight: int, depth: int, span: Span) -> None:
        self._weight += weight
        self._deepest = max(self._deepest, self._depth + depth)
        if self._depth + depth > limits.EXPANSION + 1:
            raise too_deep(span)
        if self._weight > _MOST_WEIGHT:
            raise too_large(span)

    def fold(self, value: _E, *operands: tree.Expr | tree.Items) -> _E:
        """Notes what is known of a value, if something is known of each of these operands."""
        if all(isinstance(operand, tree.Expr) and operand.known for operand in operands):
            vars(value)["folded"] = self.evaluator.fold(value)
        return value

    def once(self, key: Hashable, work_out: Callable[[], _T]) -> _T:
        """Whatever is used in many places."""
        if key not in self._known:
            self._known[key] = work_out()
        found: _T = self._known[key]
        return found

    def used(self, key: Hashable, span: Span) -> tree.Body:
        """A body that `filling` made, with one more use counted."""
        body = self.instances[key]
        body.uses += 1
        self._reach(body.weight, body.depth, span)
        return body

    @contextmanager
    def filling(self, key: Hashable, body: tree.Body, **changes: Any) -> Iterator[tree.Body]:
        """The scope of a body, which is kept under a key unless an error gets out of it."""
        weight, deepest, self._deepest = self._weight, self._deepest, self._depth
        try:
            with self.elsewhere(**changes):
                yield body
            body.weight, body.depth = self._weight - weight, self._deepest - self._depth
            self.instances[key] = body
        finally:
            self._weight, self._deepest = weight, deepest

    @contextmanager
    def inside(self, **changes: Any) -> Iterator[None]:
        """A nested scope. The changes are to the scene or to its circumstances."""
        outer = self.scene
        if around := {name: changes.pop(name) for name in Circumstances._fields if name in changes}:
            changes["around"] = changes.get("around", outer.around)._replace(**around)
        self.scene = outer._replace(
            **{"names": outer.names.new_child(), "lasting": False, **changes}
        )
        try:
            yield
        finally:
            self.scene = outer

    def elsewhere(self, **changes: Any) -> Any:
        """The scope of another declaration, which sees none of the present locals."""
        fresh = {"names": ChainMap(), "in_loop": False, "block": "", "overtaken": ()}
        return self.inside(**fresh | changes)

    def bind(self, name: str, meaning: tree.Expr | None, span: Span) -> None:
        """Gives a name a meaning in the present scope."""
        self.scene.names[name] = (meaning, span)

    def declare(self, local: tree.Local) -> tree.Local:
        """Makes a local's name stand for it."""
        self.bind(local.name, read(local), local.span)
        return local

    def unknown_phase(self, name: syntax.Name) -> RuleplayError:
        """The error for a phase that the turn lacks."""
        problem = unknown("phase", name.text, name.span, self.phases)
        return problem.also(
            self.rules.changed.get(("phase", name.text)), Phrase("label/it-is-removed-here")
        )

    def refuse_if_static(self, span: Span) -> None:
        """Before reading something that changes during the game."""
        if self.scene.static:
            raise error("not-constant", span, text=span.text).also(
                self.scene.static, Phrase("label/needed-here")
            )

    def refuse_in_plan(self, what: Phrase, span: Span) -> None:
        """Looking ahead must not depend on what the player cannot know."""
        if plan := self.scene.around.plan:
            raise error("misplaced.in-plan", span, what=what).also(
                plan.span, Phrase("label/inside-this-plan")
            )


def read(local: tree.Local, span: Span | None = None) -> tree.Read:
    """A local's value."""
    return tree.Read(span or local.span, local.type, local)


def signature(ctx: Checker, arguments: Sequence[tree.Expr]) -> Hashable:
    """All about some arguments that the check of a body can depend on. In a plan that includes
    who they are, since its decisions must be one player's, so no two uses are alike."""
    if ctx.scene.around.plan:
        return object()
    return tuple((value.type, value.known) for value in arguments)
