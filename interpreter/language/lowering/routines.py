"""The `given` and `expect` lines of an example, as side programs on a stopped game."""

from ruleplay.language import syntax
from ruleplay.language.diagnostics import error
from ruleplay.language.lowering.context import Context, Operands, Value
from ruleplay.language.lowering.convert import condition, typed, value_of
from ruleplay.language.lowering.triggers import take_as_given
from ruleplay.language.lowering.turns import winners_of
from ruleplay.language.types import Type
from ruleplay.machine.instructions import NOWHERE, Instruction, Op


def lower_routines(ctx: Context, lines: syntax.Nodes) -> dict[syntax.Node, tuple[int, Type | None]]:
    """For each line that needs a routine: its first block, and the type of what it shows."""
    routines = {}
    for line in lines:
        with ctx.findings.gathering(), ctx.inside(in_setup=True):
            for seat, name in enumerate(ctx.players.members):
                ctx.bind(str(name), Value(ctx.players, (seat,)), line.span)
            ctx.code.current = first = ctx.code.label()
            ctx.read = set()
            found = _routine(ctx, line)
            if "dice" in ctx.read:
                raise error("misplaced.die-in-example", line.span)
            if found:
                ctx.code.close(Instruction(Op.END, NOWHERE, found[0]))
                routines[line] = (first, found[1])
    return routines


def _routine(ctx: Context, line: syntax.Node) -> tuple[Operands, Type | None] | None:
    if isinstance(line, syntax.Given):
        assignment = line.assignment
        if [place.span.text for place in assignment.places] == ["active"] and len(
            assignment.values
        ) == 1:
            ctx.code.put(ctx.active, typed(ctx, assignment.values[0], ctx.players).word)
        else:
            ctx.perform(assignment)
        take_as_given(ctx, line.span)
        return (), None
    if isinstance(line, syntax.Expect):
        holds = ctx.code.snapshot(condition(ctx, line.condition))
        if isinstance(line.condition, syntax.Compare) and not isinstance(
            line.condition.left, syntax.Integer
        ):
            shown = value_of(ctx, line.condition.left)
            return (holds, *shown.words), shown.type
        return (holds,), None
    if isinstance(line, syntax.ExpectEnding) and isinstance(line.ending, syntax.Win):
        return (winners_of(ctx, line.ending),), None
    if isinstance(line, syntax.ExpectDecision):
        return typed(ctx, line.player, ctx.players).words, None
    return None
