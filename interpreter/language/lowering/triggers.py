"""`when`: runs a block each time its condition becomes true.

A kept slot remembers whether the condition held at the last look. Conditions are looked at again
only after a statement that changed something which they read.
"""

from collections.abc import Callable
from typing import NamedTuple

from ruleplay.language import syntax
from ruleplay.language.diagnostics import error
from ruleplay.language.lowering import bitsets
from ruleplay.language.lowering.context import ROUND_WORK, Context, Value
from ruleplay.language.lowering.convert import condition, counted
from ruleplay.language.scan import scan
from ruleplay.language.source import Span
from ruleplay.language.types import Kind
from ruleplay.machine.instructions import Op, Operand, Slot


class Trigger(NamedTuple):
    """One `when` of an event."""

    event: syntax.Event
    node: syntax.When
    subject: Kind | None
    held: tuple[Slot, ...]
    reads: set[object]
    writes: set[object]


def subject_of(ctx: Context, node: syntax.Node) -> Kind | None:
    """The kind that a condition is about, if it uses a word such as `player` for each of them."""
    kinds = {kind.name.lower(): kind for kind in ctx.kinds if kind.name.lower() not in ctx.symbols}
    bound = set()
    for inner in syntax.walk(node):
        if isinstance(inner, syntax.Mapping):
            bound.add(inner.variable.text)
        elif isinstance(inner, syntax.Where) and isinstance(inner.subject, syntax.Compare):
            bound.add(inner.subject.left.span.text)
    names = sorted((scan(node).names - bound - set(ctx.callables)) & set(kinds))
    if len(names) > 1:
        raise error("ambiguous.subject", node.span, one=names[0], other=names[1])
    return kinds[names[0]] if names else None


def for_each_subject(
    ctx: Context, subject: Kind | None, span: Span, body: Callable[[Operand], None]
) -> None:
    """Runs a body once, or once for each member of a kind under the kind's own word."""
    if subject is None:
        body(0)
        return

    def visit(index: Operand) -> None:
        def inner() -> None:
            ctx.bind(subject.name.lower(), Value(subject, (index,)), span)
            body(index)

        counted(ctx, len(subject), span, inner)

    bitsets.count_up(ctx.code, 0, len(subject) - 1, visit)


def declare_triggers(ctx: Context) -> None:
    """Checks each `when`, and learns what it reads and writes."""
    for event in ctx.rules.all(syntax.Event):
        for node in event.body:
            if isinstance(node, syntax.When):
                with ctx.findings.gathering():
                    if event.parameters:
                        raise error("misplaced.when", node.span)
                    subject = subject_of(ctx, node.condition)
                    held = ctx.code.keep(len(subject) if subject else 1)
                    trigger = Trigger(event, node, subject, held, set(), set())
                    with ctx.unreachable():
                        ctx.read, ctx.written = trigger.reads, set()
                        _look(ctx, trigger, node.span, fire=False)
                        ctx.read, ctx.written = set(), trigger.writes
                        _look(ctx, trigger, node.span, fire=True)
                    ctx.triggers.append(trigger)
    ctx.read, ctx.written = set(), set()


def _look(ctx: Context, trigger: Trigger, span: Span, fire: bool, again: int | None = None) -> None:
    from ruleplay.language.lowering.blocks import run_block

    code, event, node = ctx.code, trigger.event, trigger.node

    def look(index: Operand) -> None:
        holds = code.snapshot(condition(ctx, node.condition))
        became_true = code.op(Op.LT, code.load(trigger.held, index), holds)
        code.store(trigger.held, index, holds)
        with code.when(became_true if fire and not isinstance(holds, int) else 0):
            if fire:
                code.emit(ctx.note("event", node.span, event.name.text))
                run_block(ctx, node.body, "event")
                if again is not None:
                    ctx.spend(ROUND_WORK, node.span)
                    code.jump(again)

    with ctx.elsewhere(
        span,
        in_when=True,
        quiet=False,
        procedures=(),
        assigned=scan(node).assigned,
        sentence=syntax.doc_of(event),
    ):
        for_each_subject(ctx, trigger.subject, node.condition.span, look)


def settle(ctx: Context, span: Span) -> None:
    """Fires whatever the changes so far have made true, in the order of the file, until all is
    quiet. A trigger's own block runs to its end first."""
    if not ctx.written or ctx.scene.in_when or ctx.scene.in_setup:
        return
    changed, due = ctx.written, list[Trigger]()
    while True:
        watching = [trigger for trigger in ctx.triggers if trigger.reads & changed]
        if len(watching) == len(due):
            break
        due = watching
        changed = changed.union(*(trigger.writes for trigger in due))
    code = ctx.code
    chaining = [one for one in due if any(one.writes & other.reads for other in due)]
    top = again = code.enter(code.label()) if due else None
    if chaining and top is not None:
        again = code.label()
        with code.aside(again):
            for trigger in due:
                _rearm(ctx, trigger, span)
            code.jump(top)
    for trigger in due:
        _look(ctx, trigger, span, fire=True, again=again if trigger in chaining else None)
    ctx.written = set()


def _rearm(ctx: Context, trigger: Trigger, span: Span) -> None:
    """Notes where a condition has ceased to hold, before an earlier trigger can restore it."""
    code = ctx.code

    def look(index: Operand) -> None:
        holds = condition(ctx, trigger.node.condition)
        code.store(trigger.held, index, code.op(Op.AND, code.load(trigger.held, index), holds))

    with ctx.elsewhere(span, in_when=True, procedures=(), sentence=syntax.doc_of(trigger.event)):
        for_each_subject(ctx, trigger.subject, trigger.node.condition.span, look)


def settle_all(ctx: Context, span: Span) -> None:
    """Looks at every trigger."""
    ctx.written = set().union(*(trigger.reads for trigger in ctx.triggers))
    settle(ctx, span)


def take_as_given(ctx: Context, span: Span) -> None:
    """Notes which conditions hold now, and fires nothing."""
    for trigger in ctx.triggers:
        _look(ctx, trigger, span, fire=False)
    ctx.written = set()
