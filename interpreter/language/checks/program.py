"""What the instructions of one variant show: no way to an end, and values that cannot be right."""

from collections.abc import Iterator

from ruleplay.language import syntax
from ruleplay.language.diagnostics import Diagnostic, as_warning, diagnostic, warning
from ruleplay.language.lowering import Context
from ruleplay.language.mentions import mentions
from ruleplay.language.scan import scan
from ruleplay.language.types import blank
from ruleplay.machine.assemble import reachable
from ruleplay.machine.instructions import INPUTS


def program_faults(ctx: Context) -> Iterator[Diagnostic]:
    """For a game that lowering has found no error in."""
    reached = reachable(ctx.code.blocks, [0])
    doubts = [found for block, found in ctx.doubts if block in reached]
    if ctx.game_end not in reached:
        # A statement that always fails is the cause, and the missing end only follows from it.
        yield from [found for found in doubts if found.severity == "error"] or [_no_end(ctx)]
        return
    yield from map(as_warning, doubts)
    yield from _dice(ctx, reached)
    yield from _constant_attributes(ctx)


def _no_end(ctx: Context) -> Diagnostic:
    (turn,) = ctx.rules.all(syntax.Turn)
    endings = ctx.occurrences(syntax.Win, syntax.NoWinner)
    found = diagnostic("never-ends.unreached" if endings else "never-ends.no-ending", turn.span)
    for ending in endings[:3]:
        found = found.also(ending.span, "the game never comes here")
    return found


def _dice(ctx: Context, reached: set[int]) -> Iterator[Diagnostic]:
    ends = (ctx.code.blocks[block][-1] for block in reached if ctx.code.blocks[block])
    sites = [ctx.sites[end.data[0]] for end in ends if end.op in INPUTS]
    rolled = {site.name for site in sites if site.kind == "roll"}
    for block, index, span in ctx.faces_read:
        if block in reached and (name := ctx.die_kind.members[index]) not in rolled:
            rolled.add(str(name))
            yield warning("no-effect.never-rolled", span, name=name)
    for node, (_, faces, _) in zip(ctx.rules.all(syntax.Dice), ctx.dice, strict=True):
        if len(faces) == 1 and isinstance(node.faces[0], syntax.Integer | syntax.Arithmetic):
            yield warning("no-effect.one-face", node.faces[0].span)


def _constant_attributes(ctx: Context) -> Iterator[Diagnostic]:
    """Those that rules ask about, though nothing in any file gives them a value."""
    files = [layer.tree for layer in ctx.rules.stack]
    for attribute in ctx.attributes:
        node, name = attribute.node, attribute.name
        if (
            attribute.address is not None
            or node.start
            or set(attribute.start) - {blank(attribute.type)}
        ):
            continue
        changed = any({name, f".{name}"} & scan(tree).assigned for tree in files)
        on_boards = attribute.owner is not None and attribute.owner is ctx.fields
        if not changed and not on_boards and any(mentions(tree).uses[name] for tree in files):
            yield warning("unused.never-set", node.name.span, name=name)
