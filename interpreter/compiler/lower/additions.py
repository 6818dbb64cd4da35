"""A block with the lines that are added before and after it."""

from ruleplay.compiler.lower.blocks import run_block, run_lines
from ruleplay.compiler.lower.context import Emitter, emits
from ruleplay.model import tree
from ruleplay.model.compiled import Mark


@emits(tree.Added)
def _added(ctx: Emitter, node: tree.Added) -> None:
    with ctx.inside(sentence=""):
        ctx.mark(node.span, Mark.ADDITION)
        run_lines(ctx, node.body)


@emits(tree.Extended)
def _extended(ctx: Emitter, node: tree.Extended) -> None:
    """An `end` before the block skips all of it; any other leaves only the lines that it is in."""
    code, end = ctx.code, f"{node.scope.value}_end"
    skipped, done = code.label(), code.label()
    with ctx.inside(**{end: skipped}):
        for line in node.before:
            ctx.emit(line)
    match node.body:
        case (tree.EndGame() as ending,):  # It counts as reached even if it is always overruled.
            ctx.emit(ending)
        case _:
            run_block(ctx, node.body, Mark.REST, **{end: done})
    code.enter(done)
    for line in node.after:
        done = code.label()
        with ctx.inside(**{end: done}):
            ctx.emit(line)
        code.enter(done)
    code.enter(skipped)
