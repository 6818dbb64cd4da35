"""Procedures, events and abilities. Small ones are written out where they are used; a body whose
copies would swell the program becomes a subroutine."""

from ruleplay.compiler.lower.blocks import bind, run_block, run_lines, spoken_by
from ruleplay.compiler.lower.context import SEARCH_WORK, Emitter, Operands, emits
from ruleplay.diagnostics.spans import Span
from ruleplay.machine.builder import Subroutine
from ruleplay.machine.instructions import Slot
from ruleplay.model import card_nodes as cards
from ruleplay.model import tree
from ruleplay.model.compiled import Mark, NoteKind
from ruleplay.model.tree import Body, Role
from ruleplay.model.types import width

_SMALLEST_CALLED = 24
"""In instructions. A call itself takes a few."""
_MOST_COPIED = 2_000
"""Instructions or nodes that the copies of one body may add to a program."""


@emits(tree.Perform)
def _perform(ctx: Emitter, node: tree.Perform) -> None:
    _enter(ctx, node.body, [ctx.value(argument) for argument in node.arguments], node.span)


@emits(cards.Do)
def _do(ctx: Emitter, node: cards.Do) -> None:
    arguments, kind = [ctx.value(argument) for argument in node.arguments], node.arguments[0].type
    if node.body is None:
        fault = ctx.fault(
            "limit.ability", node.span, ("card", kind), name=node.name, depth=node.depth
        )
        return ctx.code.fail(fault, *arguments[0])
    ctx.spend(SEARCH_WORK, node.span)
    ctx.code.emit(ctx.note(NoteKind.ABILITY, node.span, node.name, type=kind), *arguments[0])
    with ctx.inside(repeats=1):
        _enter(ctx, node.body, arguments, node.span)
    ctx.code.emit(ctx.note(NoteKind.DONE, node.span))


@emits(cards.Ability)
def _ability(ctx: Emitter, node: cards.Ability) -> None:
    with ctx.inside(card=node.card):
        ctx.scene = ctx.scene._replace(sentence=spoken_by(ctx, node.text))
        ctx.mark(node.head, Mark.ABILITY)
        run_lines(ctx, node.body)


def _enter(ctx: Emitter, body: Body, arguments: list[Operands], span: Span) -> None:
    code, scene = ctx.code, ctx.scene
    if scene.plan or not _is_worth_calling(ctx, body):
        before = code.size
        for parameter, words in zip(body.parameters, arguments, strict=True):
            bind(ctx, parameter, words)
        with ctx.inside(calls=(*scene.calls, span)):
            _run(ctx, body)
        ctx.inlined[body].append(code.size - before)
        return
    key = (body, scene.active, scene.phase_end, ctx.layout.turn_end, scene.repeats, scene.landings)
    routine, slots = ctx.once(key, lambda: _subroutine(ctx, body))
    for own, words in zip(slots, arguments, strict=True):
        code.put_all(own, words[: len(own)])
    code.call(routine)


def _is_worth_calling(ctx: Emitter, body: Body) -> bool:
    if body.role is Role.ABILITY:
        return body.uses > 1 or bool(ctx.inlined[body])
    copies = ctx.inlined[body]
    size = copies[0] if copies else body.weight
    return size >= _SMALLEST_CALLED and size * max(body.uses - 1, len(copies)) > _MOST_COPIED


def _subroutine(ctx: Emitter, body: Body) -> tuple[Subroutine, list[tuple[Slot, ...]]]:
    """With the slots of each parameter that is no constant. It serves many lines, so what happens
    in it is not put down to any of them."""
    code, routine, slots = ctx.code, ctx.code.subroutine(), []
    for parameter in body.parameters:
        known = parameter.value and parameter.value.constant
        slots.append(tuple(code.temporary() for _ in range(0 if known else width(parameter.type))))
        ctx.locals[parameter] = known or slots[-1]
    with code.aside(routine.entry), ctx.inside(calls=(), sentence="", card=""):
        _run(ctx, body)
        code.leave(routine)
    return routine, slots


def _run(ctx: Emitter, body: Body) -> None:
    if body.role is Role.EVENTS:
        with ctx.inside(active=None, card=""):
            run_lines(ctx, body.lines)
        return
    if body.role is Role.ABILITY:
        with ctx.inside():
            return run_lines(ctx, body.lines)
    after = ctx.code.label()
    run_block(ctx, body.lines, Mark.PROCEDURE, procedure_end=after)
    ctx.code.enter(after)
