"""What every part of lowering shares: the program so far, the names in scope, and the dispatch.

Procedures, definitions and events are written out where they are used, so the program has no
calls. Each construct is typed by the function that lowers it.
"""

from collections import ChainMap
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeVar, cast

from ruleplay.language import limits, syntax
from ruleplay.language.board import Board, FieldName
from ruleplay.language.compiled import Attribute, Fault, Note, OptionValue, Placed, Site, Words
from ruleplay.language.compose import Rules
from ruleplay.language.diagnostics import Diagnostic, Findings, RuleplayError, error, unknown
from ruleplay.language.looks import Looks
from ruleplay.language.scan import scan
from ruleplay.language.source import Span
from ruleplay.language.types import TRUTH, Kind, Number, Plain, Type
from ruleplay.machine.builder import Builder
from ruleplay.machine.instructions import Operand, Slot

# What a SPEND costs: MAX_WORK allows a turn 1,000,000 cheap steps or 10,000 rounds of a loop.
STEP_WORK = 1
SEARCH_WORK = 10
ROUND_WORK = 100
TURN_WORK = 1_000

Operands = tuple[Operand, ...]


class Value(NamedTuple):
    """The result of an expression."""

    type: Type
    words: Operands
    named_die: bool = False
    """A die's own name, which stands for its face unless a die is asked for."""
    secret: bool = False

    @property
    def word(self) -> Operand:
        """The one word of a plain or optional value."""
        return self.words[0]


class Variable(NamedTuple):
    """A local that is assigned to."""

    type: Type
    slots: tuple[Slot, ...]


class Owned(NamedTuple):
    """One owner's value of an attribute."""

    attribute: Attribute
    owner: Operand


class Stream(NamedTuple):
    """A collection that is not stored. `each` writes a loop; its argument writes the body."""

    each: Callable[[Callable[[Value], None]], None]
    most: int
    distinct: bool


Place = Variable | Owned
Local = Value | Place | None
"""None stands for a name whose declaration had an error, which is reported already."""

Symbol = Value | Attribute | Callable[[], Value]


class Scene(NamedTuple):
    """Where the statement being lowered stands."""

    names: "ChainMap[str, tuple[Local, Span]]"
    assigned: frozenset[str] = frozenset()
    sentence: str = ""
    calls: tuple[Span, ...] = ()
    procedures: tuple[str, ...] = ()
    block_end: int | None = None
    loop_end: int | None = None
    procedure_end: int | None = None
    phase_end: int | None = None
    lasting: bool = False
    """Whether a `let` here lasts for the rest of the turn."""
    static: Span | None = None
    """Set where a value must be known before the game begins."""
    in_setup: bool = False
    in_when: bool = False
    passing: bool = False
    quiet: bool = False
    repeats: int = 1
    """How often the surrounding loops run without counting their work."""
    plan: Any = None
    rule: Any = None
    landings: tuple[Any, ...] = ()
    overtaken: tuple[tuple[Span, Span], ...] = ()
    """Choices that may have been made again in a block that has ended, and where."""


_N = TypeVar("_N", bound=syntax.Node)
_F = TypeVar("_F", bound=Callable[..., Any])
_EXPRESSIONS: dict[type, Callable[["Context", Any, Type | None], Value | Stream]] = {}
_STATEMENTS: dict[type, Callable[["Context", Any], None]] = {}


def _registrar(table: dict[type, Any], classes: tuple[type, ...]) -> Callable[[_F], _F]:
    def register(function: _F) -> _F:
        table.update(dict.fromkeys(classes, function))
        return function

    return register


def expression(*classes: type) -> Callable[[_F], _F]:
    """Registers the function that lowers these expressions."""
    return _registrar(_EXPRESSIONS, classes)


def statement(*classes: type) -> Callable[[_F], _F]:
    """Registers the function that lowers these statements."""
    return _registrar(_STATEMENTS, classes)


class Context:
    """The lowering of one game."""

    def __init__(self, rules: Rules, players: Kind, marks: bool) -> None:
        self.rules = rules
        self.code = Builder()
        self.findings = Findings()
        self.scene = Scene(ChainMap())
        self.marks = marks
        self.for_speed = True
        """Whether to work out tables that only make the game faster. `check` does without."""
        self._depth = self._work = 0

        self.players = players
        self.die_kind = Kind("Die", [die.names[0].text for die in rules.all(syntax.Dice)])
        self.kinds: list[Kind] = []
        self.fields: Kind | None = None
        self.board: Board | None = None
        self.label_kind: Kind | None = None
        self.types: dict[str, Callable[[], Type]] = {}
        self.symbols: dict[str, list[tuple[Symbol, Span]]] = {}
        self.callables: dict[str, syntax.Definition | syntax.Procedure] = {}
        self.members: dict[
            tuple[Kind, str], Attribute | tuple[Type, Callable[[], list[Words]]]
        ] = {}
        self.options: dict[str, OptionValue] = {}
        self.attributes: list[Attribute] = []
        self.storage: dict[Attribute, list[tuple[Slot, ...]]] = {}
        """For each word of an attribute, its slot for each owner."""
        self.dice: list[tuple[Plain, Words, Slot]] = []
        self.events: dict[str, dict[FieldName, Placed]] = {}
        self.looks: Looks = {}
        self.tables: dict[object, Any] = {}
        """Whatever is worked out once and used in many places."""

        self.active_address = 1
        (self.active,) = self.code.keep()
        self.next_player, self.outcome, self.winners = self.code.variables(3)
        self.turn_end, self.game_end = self.code.label(), self.code.label()
        self.phases: dict[str, int] = {}
        self.lasting: list[Variable] = []
        self.triggers: list[Any] = []
        self.when_ends_turn = False
        self.queues: dict[str, Any] = {}

        self.read: set[object] = set()
        self.written: set[object] = set()
        self.chosen_again: list[tuple[Span, Span]] = []
        self.broken: set[str] = set()
        """Names whose declarations have an error. Using one is no further mistake."""
        self.doubts: list[tuple[int, Diagnostic]] = []
        """What is wrong if the game ever comes to a block."""
        self.faces_read: list[tuple[int, int, Span]] = []
        """A block, and the die whose face it reads."""
        self.sites: list[Site] = []
        self.notes: list[Note] = []
        self.faults: list[Fault] = []

    def lower(self, node: syntax.Node, wanted: Type | None = None) -> Value | Stream:
        """An expression. `wanted` only helps to read it: `3` may be a field, `red` of two kinds."""
        self._descend(node)
        try:
            return _EXPRESSIONS[type(node)](self, node, wanted)
        except RecursionError:
            raise error("limit.expansion", node.span, limit=limits.EXPANSION) from None
        finally:
            self._depth -= 1

    def perform(self, node: syntax.Node) -> None:
        """A statement."""
        self._descend(node)
        try:
            _STATEMENTS[type(node)](self, node)
        except RecursionError:
            raise error("limit.expansion", node.span, limit=limits.EXPANSION) from None
        finally:
            self._depth -= 1

    def _descend(self, node: syntax.Node) -> None:
        self._work += 1
        size = max(self.code.size, self._work)
        if self._depth > limits.EXPANSION or size > limits.INSTRUCTIONS:
            self.work(0, node.span)
            raise error("limit.expansion", node.span, limit=limits.EXPANSION)
        self._depth += 1

    def work(self, amount: int, span: Span) -> None:
        """Counts what is written out, even if it leaves no instruction."""
        self._work += amount
        if max(self.code.size, self._work) > limits.INSTRUCTIONS:
            raise error("limit.program", span, limit=f"{limits.INSTRUCTIONS:,}")

    @contextmanager
    def inside(self, **changes: Any) -> Iterator[None]:
        """A nested scope."""
        outer = self.scene
        self.scene = outer._replace(
            **{"names": outer.names.new_child(), "lasting": False, **changes}
        )
        try:
            yield
        finally:
            self.scene = outer

    @contextmanager
    def elsewhere(self, called_at: Span | None, **changes: Any) -> Iterator[None]:
        """The body of another declaration, which sees none of the present locals."""
        calls = (*self.scene.calls, called_at) if called_at else ()
        fresh: dict[str, Any] = {
            "names": ChainMap(),
            "loop_end": None,
            "procedure_end": None,
            "calls": calls,
        }
        with self.inside(**{**fresh, **changes}):
            yield

    @contextmanager
    def unreachable(self) -> Iterator[None]:
        """Checks code without making it part of the game."""
        with self.code.aside(self.code.label()):
            yield

    def occurrences(self, *sorts: type[_N]) -> list[_N]:
        """The statements of these classes, wherever in the rules they stand."""
        declared = self.rules.declarations.values()
        using = tuple(node for node in declared if not scan(node).classes.isdisjoint(sorts))
        return [node for node in syntax.walk(using) if isinstance(node, sorts)]

    def unknown_phase(self, name: syntax.Name) -> RuleplayError:
        """The error for a phase that the turn lacks."""
        problem = unknown("phase", name.text, name.span, self.phases)
        return problem.also(self.rules.changed.get(("phase", name.text)), "it is removed here")

    def bind(self, name: str, local: Local, span: Span) -> None:
        """Gives a name a meaning in the present scope."""
        self.scene.names[name] = (local, span)

    def note(self, kind: str, span: Span, name: str = "", **details: Any) -> int:
        """A new note about the present place."""
        scene = self.scene
        self.notes.append(Note(kind, span, scene.sentence, name, calls=scene.calls, **details))
        return len(self.notes) - 1

    def mark(self, span: Span, what: str) -> None:
        """Lets coverage see that this place was reached."""
        if self.marks and not self.scene.static:
            self.code.emit(self.note("mark", span, what))

    def fault(self, key: str, span: Span, *shown: tuple[str, Type], **facts: object) -> int:
        """A new run-time error at the present place."""
        self.faults.append(Fault(key, span, self.scene.sentence, facts, shown))
        return len(self.faults) - 1

    def ensure(self, truth: Operand, key: str, span: Span, *args: Operand, **facts: object) -> None:
        """Stops the game with an error unless something holds. An arg is shown as `value`."""
        if truth == 0 and all(isinstance(arg, int) for arg in args):
            fault = Fault(key, span, self.scene.sentence, facts, (("value", Number()),))
            self.doubts.append((self.code.current, fault.explain(cast(Words, args))))
        if truth != 1:
            with self.code.when(self.code.negate(truth)):
                self.code.fail(self.fault(key, span, ("value", Number()), **facts), *args)

    def spend(self, work: int, span: Span) -> None:
        """Counts a round of a loop."""
        self.code.spend(work, self.fault("endless-loop", span))

    def changing(self, what: object, span: Span) -> None:
        """Records a read of something that changes during the game."""
        if self.scene.static:
            raise error("not-constant", span, text=span.text).also(self.scene.static, "needed here")
        self.read.add(what)


def number(value: int) -> Value:
    """A constant number."""
    return Value(Number(value, value), (value,))


def truth(word: Operand) -> Value:
    """Yes or no."""
    return Value(TRUTH, (word,))
