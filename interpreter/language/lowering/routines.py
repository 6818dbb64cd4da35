"""The `given` and `expect` lines of an example, as side programs on a stopped game."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from ruleplay.language import syntax
from ruleplay.language.diagnostics import RuleplayError
from ruleplay.language.lowering.collection_values import selected
from ruleplay.language.lowering.context import Context, Operands, Value
from ruleplay.language.lowering.convert import condition, items_of, typed, value_of
from ruleplay.language.lowering.triggers import take_as_given
from ruleplay.language.lowering.turns import winners_of
from ruleplay.language.scan import scan
from ruleplay.language.types import Type
from ruleplay.machine.instructions import NOWHERE, Instruction, Op, Slot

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
            found = _routine(ctx, line)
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


def need_dice(ctx: Context, lines: syntax.Nodes) -> bool:
    """Whether some line sets or looks at a die, so that old faces must stay in the state."""
    asking = [line for line in lines if isinstance(line, syntax.Given | syntax.Expect)]
    waiting, seen = {name for line in asking for name in scan(line).used}, set[str]()
    if asking:
        waiting |= {name for score in ctx.rules.all(syntax.Score) for name in scan(score).used}
    while waiting:
        seen.add(name := waiting.pop())
        if name in ctx.callables:
            waiting |= scan(ctx.callables[name]).used - seen
    return not seen.isdisjoint(("dice", *ctx.die_kind.texts))


def each_round(ctx: Context, line: syntax.Given, body: Callable[[], None]) -> None:
    """Once, or once for each item of a `given for each`."""
    if line.variable and line.among:
        selected(ctx, items_of(ctx, line.among), line.variable, None).each(lambda _item: body())
    else:
        body()


def _give(ctx: Context, node: syntax.Assign) -> None:
    """Unlike a rule, an example can say who is active and what a die shows."""
    names = [place.text if isinstance(place, syntax.Name) else "" for place in node.places]
    special: dict[str, tuple[Type, Slot]] = {"active": (ctx.players, ctx.active)}
    for name, (sort, _, slot) in zip(ctx.die_kind.texts, ctx.dice, strict=True):
        special[name] = (sort, slot)
    if len(names) != len(node.values) or special.keys().isdisjoint(names):
        ctx.perform(node)
        return
    for name, place, value in zip(names, node.places, node.values, strict=True):
        if name in special:
            of, slot = special[name]
            ctx.code.put(slot, typed(ctx, value, of).word)
        else:
            ctx.perform(syntax.Assign(node.span, (place,), (value,)))


def _routine(ctx: Context, line: syntax.Node) -> Operands | None:
    if isinstance(line, syntax.Given):
        each_round(ctx, line, lambda: _give(ctx, line.assignment))
        take_as_given(ctx, line.span)
        return ()
    if isinstance(line, syntax.Expect):
        return (condition(ctx, line.condition),)
    if isinstance(line, syntax.ExpectEnding) and isinstance(line.ending, syntax.Win):
        return (winners_of(ctx, line.ending),)
    if isinstance(line, syntax.ExpectDecision):
        return typed(ctx, line.player, ctx.players).words
    return None
