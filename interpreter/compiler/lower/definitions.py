"""The values of definitions, which are written out wherever they are used."""

from functools import partial
from itertools import groupby

from ruleplay.compiler.lower import bitsets
from ruleplay.compiler.lower.blocks import in_turn
from ruleplay.compiler.lower.context import Emitter, Operands, Visit, emits
from ruleplay.compiler.lower.definition_tables import by_table
from ruleplay.compiler.lower.joined import each_joined
from ruleplay.model import tree
from ruleplay.model.compiled import Mark
from ruleplay.model.tree import Role
from ruleplay.model.types import width


@emits(tree.Use)
def _use(ctx: Emitter, node: tree.Use, visit: Visit | None = None) -> Operands:
    arguments = [ctx.value(argument) for argument in node.arguments]
    if fields := ctx.scene.filled_for.get(node):
        slots = ctx.code.copy([0] * width(node.type))
        with ctx.code.when(bitsets.has(ctx.code, fields, arguments[0][0])):
            ctx.code.put_all(slots, bitsets.padded(_work_out(ctx, node, arguments), len(slots)))
        return slots
    if ctx.scene.plan and ctx.for_speed and not (ctx.marks or visit):
        return by_table(ctx, node, arguments, partial(_work_out, ctx, node))
    return _work_out(ctx, node, arguments, visit)


def _work_out(
    ctx: Emitter, node: tree.Use, arguments: list[Operands], visit: Visit | None = None
) -> Operands:
    body, scene = node.body, ctx.scene
    ctx.locals.update(zip(body.parameters, arguments, strict=True))
    sentence = body.doc if body.role is Role.DEFINITION else scene.sentence
    with ctx.inside(calls=(*scene.calls, node.span), sentence=sentence):
        *lets, last = (line for line in body.lines if not isinstance(line, tree.Sentence))
        if any(isinstance(line, tree.Case) for line in lets):
            return _first_case(ctx, node, [*lets, last])
        for let in lets:
            ctx.emit(let)
        assert isinstance(last, tree.Case)
        if body.role is Role.DEFINITION:
            ctx.mark(last.span, Mark.DEFINITION)
        if visit is None:
            return ctx.value(last.value)
        each_joined(ctx, last.value, visit)
        return ()


def _first_case(ctx: Emitter, node: tree.Use, lines: list[tree.Node]) -> Operands:
    code, after = ctx.code, ctx.code.label()
    slots = tuple(code.temporary() for _ in range(width(node.type)))
    for is_case, run in groupby(lines, lambda line: isinstance(line, tree.Case)):
        if not is_case:
            for let in run:
                ctx.emit(let)
            continue
        for case in in_turn(ctx, [line for line in run if isinstance(line, tree.Case)]):
            ctx.mark(case.span, Mark.CASE)
            code.put_all(slots, ctx.value(case.value))
            code.jump(after)
    code.current = after
    known = node.known or (None,) * len(slots)
    return tuple(slot if word is None else word for slot, word in zip(slots, known, strict=True))
