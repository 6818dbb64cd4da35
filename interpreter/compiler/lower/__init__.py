"""From the checked tree to instructions. Nothing here can be wrong with a game but its size."""

from ruleplay.compiler.lower import (  # noqa: F401 (they register themselves)
    builtins,
    calls,
    chance,
    decisions,
    definitions,
    movement,
    piles,
    plans,
    regions,
    tiles,
)
from ruleplay.compiler.lower.context import Emitter, emits
from ruleplay.compiler.lower.later import Queue
from ruleplay.compiler.lower.triggers import subjects, take_as_given
from ruleplay.compiler.lower.turns import write_game
from ruleplay.machine.instructions import NOWHERE, Instruction, Op
from ruleplay.model import tree
from ruleplay.model.checked import CheckedGame
from ruleplay.model.summary import Fact, Summary

__all__ = ["Emitter", "lower"]


def lower(ctx: Emitter, game: CheckedGame) -> list[int]:
    """Writes the game into `ctx.code`. Gives the first block of each of its example's lines, which
    are side programs on a stopped game."""
    _lay_out(ctx, game)
    write_game(ctx, game)
    routines = []
    for node, line in game.example_lines.items():
        routines.append(ctx.code.label())
        ctx.code.current = routines[-1]
        for statement in line.given:
            ctx.emit(statement)
            take_as_given(ctx, game.triggers, node.span)
        ctx.code.close(Instruction(Op.END, NOWHERE, ctx.value(line.value) if line.value else ()))
    return routines


@emits(tree.WideDecision)
def _wide_decision(ctx: Emitter, node: tree.WideDecision) -> None:
    from ruleplay.compiler.lower.wide_decisions import Asking  # Few games need it.

    Asking(ctx, node).emit()


def _lay_out(ctx: Emitter, game: CheckedGame) -> None:
    code, layout = ctx.code, ctx.layout
    ctx.keep_attributes(game.attributes)
    # Old faces stay in the state only if an example sets a die or looks at one.
    lines = [(line.given, line.value) for line in game.example_lines.values()]
    watched = [watch.condition for watch in game.triggers if any(given for given, _ in lines)]
    looks = Fact.DICE in Summary((*lines, *watched)).reads
    layout.dice = [(die, (code.keep if looks else code.variables)(1)[0]) for die in game.dice]
    layout.phases = {n.name: code.label() for n in game.turn.lines if isinstance(n, tree.Phase)}
    waiting = (body.name for body in game.bodies if body.role is tree.Role.LATER)
    layout.queues = {phase: Queue(ctx) for phase in dict.fromkeys(waiting)}
    layout.hidden_rolls = game.hidden_rolls
    lines_too = (*game.nodes(), *tree.walk(tuple(lines)))
    if any(isinstance(node, tree.TurnNumber) for node in lines_too):
        (layout.turn_number,) = code.keep()
    layout.held = {watch.span: code.keep(subjects(watch)) for watch in game.triggers}
