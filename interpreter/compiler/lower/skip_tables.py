"""`move ... until` passes over most fields for a reason that is printed on the board, such as their
colour. Where it does, a table can say how far the next field worth a look is."""

from math import prod
from typing import NamedTuple

from ruleplay.compiler.lower.context import Emitter
from ruleplay.machine.builder import evaluated
from ruleplay.machine.instructions import Op, Operand, Slot
from ruleplay.model import tree
from ruleplay.model.types import Kind, Number, bounds

_MOST_CASES = 2_000


class Landmarks(NamedTuple):
    """The fields on which a condition can hold."""

    cases: list[list[int]]
    """For each value of what else it depends on, a truth for each field."""
    case: Operand


def landmarks(ctx: Emitter, goal: tree.Expr, field: tree.Local) -> Landmarks | None:
    """Judged by the part before the first `and`, if that depends only on `here` and on a few
    small values, such as dice."""
    code, fields = ctx.code, field.type
    assert isinstance(fields, Kind)
    while isinstance(goal, tree.Logic) and goal.op is Op.AND:
        goal = goal.left
    here, small = code.temporary(), _small_values(ctx)
    start, real = code.label(), ctx.locals[field]
    with code.aside(start):
        ctx.locals[field] = (here,)
        holds = ctx.word(goal)
        ctx.locals[field] = real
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


def _small_values(ctx: Emitter) -> dict[Operand, range]:
    found: list[tuple[object, Operand]] = [(die.type, slot) for die, slot in ctx.layout.dice]
    found += [(one.type, slots[0][0]) for one, slots in ctx.layout.attributes.items()]
    for local, words in ctx.locals.items():
        if isinstance(local.type, Kind) and not local.changes:
            found.append((local.type, words[0]))
    return {
        word: range(bounds(of).low, bounds(of).high + 1)
        for of, word in found
        if isinstance(of, Kind | Number)
    }
