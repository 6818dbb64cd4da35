"""`move ... until` passes over most fields for a reason that is printed on the board, such as their
colour. Where it does, a table can say how far the next field worth a look is."""

from math import prod
from typing import NamedTuple

from ruleplay.language import syntax
from ruleplay.language.lowering.context import Context, Value
from ruleplay.language.lowering.convert import condition
from ruleplay.language.types import Kind, Number, bounds
from ruleplay.machine.builder import evaluated
from ruleplay.machine.instructions import Op, Operand, Slot

_MOST_CASES = 2_000


class Landmarks(NamedTuple):
    """The fields on which a condition can hold."""

    cases: list[list[int]]
    """For each value of what else it depends on, a truth for each field."""
    case: Operand


def landmarks(ctx: Context, goal: syntax.Node, fields: Kind) -> Landmarks | None:
    """Judged by the part before the first `and`, if that depends only on `here` and on a few
    small values, such as dice."""
    code = ctx.code
    while isinstance(goal, syntax.Logic) and goal.operator == "and":
        goal = goal.left
    here, small = code.temporary(), _small_values(ctx)
    with ctx.unreachable(), ctx.inside():
        start = code.current
        ctx.bind("here", Value(fields, (here,)), goal.span)
        holds = condition(ctx, goal)
        if code.current != start:
            return None
    block = code.blocks[start]
    read = {arg for step in block for arg in (*step.args, holds) if isinstance(arg, Slot)}
    inputs = sorted(read - {Slot(step.out) for step in block} - {here})
    if not block or any(slot not in small for slot in inputs):
        return None
    if prod(len(small[slot]) for slot in inputs) * len(fields) > _MOST_CASES:
        return None
    columns: dict[Operand, list[int]] = {here: list(range(len(fields)))}
    case: Operand = 0
    for slot in inputs:
        values, size = small[slot], len(columns[here])
        offset = code.op(Op.SUB, slot, values.start)
        case = code.op(Op.ADD, case, code.op(Op.MUL, offset, size // len(fields)))
        columns = {known: column * len(values) for known, column in columns.items()}
        columns[slot] = [value for value in values for _ in range(size)]
    truths = evaluated(block, columns, holds)
    if truths is None:
        return None
    return Landmarks(
        [truths[n : n + len(fields)] for n in range(0, len(truths), len(fields))], case
    )


def _small_values(ctx: Context) -> dict[Operand, range]:
    found: list[tuple[object, Operand]] = [(sort, slot) for sort, _, slot in ctx.dice]
    found += [(attribute.type, slots[0][0]) for attribute, slots in ctx.storage.items()]
    for local, _ in ctx.scene.names.values():
        if isinstance(local, Value) and isinstance(local.type, Kind):
            found.append((local.type, local.word))
    return {
        word: range(bounds(of).low, bounds(of).high + 1)
        for of, word in found
        if isinstance(of, Kind | Number)
    }
