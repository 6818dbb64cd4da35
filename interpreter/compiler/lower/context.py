"""What every part of lowering shares: the program so far, the place, and the dispatch."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, ClassVar, NamedTuple, TypeVar, cast

from ruleplay.compiler.budget import Budget, too_deep, too_large
from ruleplay.diagnostics import limits
from ruleplay.diagnostics.record import Diagnostic
from ruleplay.diagnostics.spans import Span
from ruleplay.machine.builder import Builder
from ruleplay.machine.instructions import Operand, Slot
from ruleplay.model import tree
from ruleplay.model.attributes import Attribute, Words
from ruleplay.model.checked import Die
from ruleplay.model.compiled import Fault, Mark, Note, NoteKind
from ruleplay.model.inputs import Site
from ruleplay.model.types import Number, Type, width

# What a SPEND costs: MAX_WORK allows a turn 1,000,000 cheap steps or 10,000 rounds of a loop.
STEP_WORK = 1
SEARCH_WORK = 10
ROUND_WORK = 100
TURN_WORK = 1_000
_UNCOUNTED_REPEATS = 512

Operands = tuple[Operand, ...]
Visit = Callable[[Operands], object]
"""Writes the body of a loop, for the words of an item."""

_F = TypeVar("_F", bound=Callable[..., Any])
_T = TypeVar("_T")
_EMITTERS: dict[type, Callable[..., Any]] = {}


class Scene(NamedTuple):
    """Where the line being lowered stands. The ends are labels."""

    active: Slot | None = None
    """Whom `active` means, where that is not the player whose turn it is."""
    sentence: str = ""
    card: str = ""
    """The title of the card whose ability this is. Its sentences begin with that."""
    calls: tuple[Span, ...] = ()
    block_end: int = 0
    loop_end: int = 0
    procedure_end: int = 0
    phase_end: int = 0
    repeats: int = 1
    """How often the surrounding loops run without counting their work."""
    only_reads: bool = False
    """Whether the surrounding loop over items changes nothing, so that they need not be stored."""
    plan: Any = None
    rule: Any = None
    remembered: Mapping[tree.Local, tuple[Slot, ...]] = {}
    """For some `let`s, whether they have been worked out, and then their words."""
    filled_for: Mapping[tree.Use, Operands] = {}
    """For some uses of a definition with one field: the fields for which it is not empty."""
    landings: tuple[Any, ...] = ()


class Layout:
    """The slots and labels that the course of a game has."""

    def __init__(self, code: Builder) -> None:
        (self.active,) = code.keep()
        self.next_player, self.outcome, self.winners = code.variables(3)
        self.round_is_over = code.variables(1)[0]
        self.turn_number: Slot | None = None
        self.hidden_rolls: dict[tree.Roll, tree.Get | None] = {}
        self.turn_end, self.game_end = code.label(), code.label()
        self.attributes: dict[Attribute, list[tuple[Slot, ...]]] = {}
        """For each word of an attribute, its slot for each owner."""
        self.dice: list[tuple[Die, Slot]] = []
        self.held: dict[Span, tuple[Slot, ...]] = {}
        """Whether the condition of each `when` held at the last look."""
        self.phases: dict[str, int] = {}
        self.restarts: dict[tree.SetUpAgain, int] = {}
        self.queues: dict[str, Any] = {}
        self.lasting: list[tuple[Type, tuple[Slot, ...]]] = []


def emits(*classes: type) -> Callable[[_F], _F]:
    """Registers the function for some nodes. That of a value gives its words, and that of items
    also takes a `Visit`."""

    def register(function: _F) -> _F:
        _EMITTERS.update(dict.fromkeys(classes, function))
        return function

    return register


class Emitter:
    """The lowering of one game. With `marks`, every block reports that it ran. Unless it is
    `for_speed`, it does without the tables that only make a game faster, and fills `visited`."""

    def __init__(self, marks: bool = False, for_speed: bool = False) -> None:
        self.marks, self.for_speed = marks, for_speed
        self.code, self.budget, self.scene = Builder(), Budget(), Scene()
        self.layout = Layout(self.code)
        self.locals: dict[tree.Local, Operands] = {}
        self.inlined: dict[tree.Body, list[int]] = defaultdict(list)
        """The number of instructions in each copy of a body."""
        self._known: dict[Hashable, Any] = {}

        self.sites: list[Site] = []
        self.notes: list[Note] = []
        self.faults: list[Fault] = []
        self.visited: list[tuple[int, tree.Node]] = []
        """Each node, with the block in which it begins."""
        self.certain_faults: list[tuple[int, Diagnostic]] = []
        """What goes wrong whenever the game comes to a block."""

    def emit(self, node: tree.Node, *visit: Visit) -> Any:
        """A statement, a value, or a loop over items."""
        self.budget.spend(1, node.span)
        if self.code.size > limits.INSTRUCTIONS:
            raise too_large(node.span)
        if not self.for_speed:
            self.visited.append((self.code.current, node))
        try:
            return _EMITTERS[type(node)](self, node, *visit)
        except RecursionError:
            raise too_deep(node.span) from None

    value: ClassVar[Callable[["Emitter", tree.Expr], Operands]] = emit

    def word(self, node: tree.Expr) -> Operand:
        """The one word of a plain or optional value."""
        return self.value(node)[0]

    def once(self, key: Hashable, work_out: Callable[[], _T]) -> _T:
        """Whatever is used in many places."""
        if key not in self._known:
            self._known[key] = work_out()
        found: _T = self._known[key]
        return found

    @contextmanager
    def inside(self, **changes: Any) -> Iterator[None]:
        """Another scene, for a while."""
        outer, self.scene = self.scene, self.scene._replace(**changes)
        yield
        self.scene = outer

    @contextmanager
    def counting(self, most: int, span: Span) -> Iterator[None]:
        """The body of a bounded loop. Only loops that may be long pay for counting their work."""
        repeats = self.scene.repeats * max(most, 1)
        if repeats > _UNCOUNTED_REPEATS:
            self.spend(STEP_WORK, span)
            repeats = 1
        with self.inside(repeats=repeats):
            yield

    def counted(self, items: tree.Items, visit: Visit) -> Callable[[Operand], None]:
        """The body of a loop over items of one word."""

        def body(word: Operand) -> None:
            with self.counting(items.most, items.span):
                visit((word,))

        return body

    def keep_attributes(self, attributes: Iterable[Attribute]) -> None:
        """Gives those that change the slots that their addresses name."""
        for one in (one for one in attributes if one.address is not None):
            words = range(width(one.type))
            self.layout.attributes[one] = [self.code.keep(one.count) for _ in words]

    def site(self, site: Site) -> int:
        """Registers a place where the game waits."""
        self.sites.append(site)
        return len(self.sites) - 1

    def note(self, kind: NoteKind, span: Span, name: str = "", **details: Any) -> int:
        """A new note about the present place."""
        scene = self.scene
        self.notes.append(Note(kind, span, scene.sentence, name, calls=scene.calls, **details))
        return len(self.notes) - 1

    def mark(self, span: Span, what: Mark) -> None:
        """Lets coverage see that this place was reached."""
        if self.marks:
            self.code.emit(self.note(NoteKind.MARK, span, what))

    def fault(self, key: str, span: Span, *shown: tuple[str, Type], **facts: object) -> int:
        """A new run-time error at the present place."""
        self.faults.append(Fault(key, span, self.scene.sentence, facts, shown))
        return len(self.faults) - 1

    def ensure(self, truth: Operand, key: str, span: Span, *args: Operand, **facts: object) -> None:
        """Stops the game with an error unless something holds. An arg is shown as `value`."""
        if truth != 1:
            fault = self.fault(key, span, ("value", Number()), **facts)
            if truth == 0 and all(isinstance(arg, int) for arg in args):
                found = self.faults[fault].explain(cast(Words, args))
                self.certain_faults.append((self.code.current, found))
            with self.code.when(self.code.negate(truth)):
                self.code.fail(fault, *args)

    def spend(self, work: int, span: Span) -> None:
        """Counts a round of a loop."""
        self.code.spend(work, self.fault("endless-loop", span))
