"""`when` and `always`. A kept slot remembers whether a `when` held at the last look."""

from collections.abc import Callable, Iterable
from functools import partial

from ruleplay.compiler.lower import bitsets
from ruleplay.compiler.lower.blocks import run_block
from ruleplay.compiler.lower.context import ROUND_WORK, Emitter, emits
from ruleplay.diagnostics.spans import Span
from ruleplay.machine.instructions import Op, Operand
from ruleplay.model import tree
from ruleplay.model.compiled import Mark, NoteKind
from ruleplay.model.tree import Watch
from ruleplay.model.types import Kind


def subjects(watch: Watch) -> int:
    """How many things a condition is about."""
    return len(watch.subject.type) if watch.subject and isinstance(watch.subject.type, Kind) else 1


def _look(
    ctx: Emitter, watch: Watch, span: Span | None, then: Callable[[Operand, Operand], None]
) -> None:
    """Tells, for each subject, its index and whether the condition holds."""

    def visit(index: Operand) -> None:
        assert watch.subject
        ctx.locals[watch.subject] = (index,)
        with ctx.counting(subjects(watch), watch.condition.span):
            then(index, ctx.word(watch.condition))

    calls = (*ctx.scene.calls, span) if span else ()
    with ctx.inside(active=None, card="", sentence=watch.doc, calls=calls):
        if watch.subject:
            bitsets.count_up(ctx.code, 0, subjects(watch) - 1, visit)
        else:
            then(0, ctx.word(watch.condition))


@emits(tree.Settle)
def _settle(ctx: Emitter, node: tree.Settle) -> None:
    """In the order of the file. A trigger's own block runs to its end first."""
    code = ctx.code
    top, again = code.enter(code.label()), code.label()
    with code.aside(again):
        for watch in node.due if any(node.chaining) else ():
            _rearm(ctx, watch, node.span)
        code.jump(top)
    for watch, chains in zip(node.due, node.chaining, strict=True):
        _fire(ctx, watch, node.span, again if chains else None)


def _fire(ctx: Emitter, watch: Watch, span: Span, again: int | None) -> None:
    code, held = ctx.code, ctx.layout.held[watch.span]

    def fire(index: Operand, holds: Operand) -> None:
        holds = code.snapshot(holds)
        became_true = code.op(Op.LT, code.load(held, index), holds)
        code.store(held, index, holds)
        with code.when(0 if isinstance(holds, int) else became_true):
            code.emit(ctx.note(NoteKind.EVENT, watch.span, watch.name))
            run_block(ctx, watch.body, Mark.EVENT)
            if again is not None:
                ctx.spend(ROUND_WORK, watch.span)
                code.jump(again)

    _look(ctx, watch, span, fire)


def _rearm(ctx: Emitter, watch: Watch, span: Span) -> None:
    """Notes where a condition has ceased to hold, before an earlier trigger can restore it."""
    code, held = ctx.code, ctx.layout.held[watch.span]

    def rearm(index: Operand, holds: Operand) -> None:
        code.store(held, index, code.op(Op.AND, code.load(held, index), holds))

    _look(ctx, watch, span, rearm)


def take_as_given(ctx: Emitter, triggers: Iterable[Watch], span: Span) -> None:
    """Notes which conditions hold now, and fires nothing."""
    for watch in triggers:
        _look(ctx, watch, span, partial(ctx.code.store, ctx.layout.held[watch.span]))


def check_invariants(ctx: Emitter, invariants: Iterable[Watch]) -> None:
    """Stops the game unless each holds."""
    for watch in invariants:

        def ensure(_index: Operand, holds: Operand, watch: Watch = watch) -> None:
            ctx.ensure(holds, "broken-always", watch.condition.span, name=watch.name)

        _look(ctx, watch, None, ensure)
