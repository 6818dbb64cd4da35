"""The measures, as a program of their own: that of the game has nothing of them."""

from ruleplay.compiler.lower.context import Emitter
from ruleplay.machine.instructions import NOWHERE, Instruction, Op
from ruleplay.model.checked import CheckedGame


def lower_measures(ctx: Emitter, game: CheckedGame) -> int:
    """Gives the first block of a routine that ends with all their values. Its state begins with
    the game's attributes, where the game has them, and its last kept slot is the turn's number."""
    code = ctx.code
    ctx.keep_attributes(game.attributes)
    (ctx.layout.turn_number,) = code.keep()
    code.close(Instruction(Op.END, NOWHERE, (0,)))
    code.current = first = code.label()
    values = [ctx.word(value) for measure in game.measures for value in measure.values]
    code.close(Instruction(Op.END, NOWHERE, tuple(values)))
    return first
