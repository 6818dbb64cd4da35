"""The `given` and `expect` lines of an example, as side programs on a stopped game."""

from collections.abc import Iterator
from contextlib import suppress

from ruleplay.language import syntax
from ruleplay.language.diagnostics import RuleplayError, error
from ruleplay.language.lowering.context import Context, Operands, Value
from ruleplay.language.lowering.convert import condition, typed, value_of
from ruleplay.language.lowering.triggers import take_as_given
from ruleplay.language.lowering.turns import winners_of
from ruleplay.language.types import Type
from ruleplay.machine.instructions import NOWHERE, Instruction, Op

_WRITTEN_OUT = (
    *(syntax.Integer, syntax.Constant, syntax.FieldNumber, syntax.Text),
    *(syntax.Minus, syntax.Range, syntax.SetOf, syntax.ListOf),
)


def lower_routines(ctx: Context, lines: syntax.Nodes) -> dict[syntax.Node, tuple[int, Type | None]]:
    """For each line that needs a routine, and each part of an `expect`: its first block, and for
    a part its type."""
    routines: dict[syntax.Node, tuple[int, Type | None]] = {}
    for line in lines:
        with ctx.findings.gathering(), ctx.inside(in_setup=True):
            for seat, name in enumerate(ctx.players.members):
                ctx.bind(str(name), Value(ctx.players, (seat,)), line.span)
            ctx.code.current = first = ctx.code.label()
            ctx.read = set()
            found = _routine(ctx, line)
            if "dice" in ctx.read:
                raise error("misplaced.die-in-example", line.span)
            if found is not None:
                ctx.code.close(Instruction(Op.END, NOWHERE, found))
                routines[line] = (first, None)
            for part in parts_of(line.condition) if isinstance(line, syntax.Expect) else ():
                # Some parts mean nothing by themselves, such as a member of two kinds.
                with suppress(RuleplayError):
                    ctx.code.current = first = ctx.code.label()
                    shown = value_of(ctx, part)
                    ctx.code.close(Instruction(Op.END, NOWHERE, shown.words))
                    routines[part] = (first, shown.type)
    return routines


def parts_of(node: syntax.Node) -> Iterator[syntax.Node]:
    """The pieces of an expected condition whose values can tell why it does not hold."""
    if not isinstance(node, _WRITTEN_OUT):
        yield node
    if isinstance(node, syntax.Logic | syntax.Compare | syntax.Arithmetic):
        yield from (*parts_of(node.left), *parts_of(node.right))
    elif isinstance(node, syntax.NegationOf):
        yield from parts_of(node.operand)
    elif isinstance(node, syntax.Call):
        yield from (a for a in node.arguments if isinstance(a, syntax.Member | syntax.Name))


def _routine(ctx: Context, line: syntax.Node) -> Operands | None:
    if isinstance(line, syntax.Given):
        assignment = line.assignment
        if [place.span.text for place in assignment.places] == ["active"] and len(
            assignment.values
        ) == 1:
            ctx.code.put(ctx.active, typed(ctx, assignment.values[0], ctx.players).word)
        else:
            ctx.perform(assignment)
        take_as_given(ctx, line.span)
        return ()
    if isinstance(line, syntax.Expect):
        return (condition(ctx, line.condition),)
    if isinstance(line, syntax.ExpectEnding) and isinstance(line.ending, syntax.Win):
        return (winners_of(ctx, line.ending),)
    if isinstance(line, syntax.ExpectDecision):
        return typed(ctx, line.player, ctx.players).words
    return None
