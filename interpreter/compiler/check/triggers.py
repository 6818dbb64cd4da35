"""`when` and `always`: conditions that are watched."""

from ruleplay.compiler.check.blocks import extended
from ruleplay.compiler.check.context import Checker, Trigger, checks
from ruleplay.compiler.check.convert import condition
from ruleplay.compiler.check.survey import survey
from ruleplay.diagnostics.record import error
from ruleplay.model import tree
from ruleplay.model.summary import Summary
from ruleplay.model.types import Kind
from ruleplay.syntax import tree as syntax


def subjects(ctx: Checker) -> dict[str, Kind]:
    """The words that a condition can be about."""
    return {kind.name.lower(): kind for kind in ctx.kinds if kind.name.lower() not in ctx.symbols}


def _subject(ctx: Checker, node: syntax.Node) -> tree.Local | None:
    """If a condition uses a word such as `player`, it is about each member of that kind."""
    kinds = subjects(ctx)
    names = sorted((survey(node).free_words() - set(ctx.callables)) & set(kinds))
    if len(names) > 1:
        raise error("ambiguous.subject", node.span, one=names[0], other=names[1])
    return ctx.declare(tree.Local(names[0], node.span, kinds[names[0]])) if names else None


def _watch(ctx: Checker, event: syntax.Event, node: syntax.When) -> tree.Watch:
    with ctx.elsewhere(in_when=True, quiet=False, procedures=(), assigned=survey(node).assigned()):
        subject, holds = _subject(ctx, node.condition), condition(ctx, node.condition)
        with ctx.inside(block="event"):
            body = extended(ctx, ("event", event.name.text), node.body)
    return tree.Watch(node.span, event.name.text, syntax.doc_of(event), subject, holds, body)


def declare_triggers(ctx: Checker) -> None:
    """Checks each `when`, and learns what it reads and writes."""
    for event in ctx.rules.all(syntax.Event):
        for node in event.body:
            if isinstance(node, syntax.When):
                with ctx.findings.gathering():
                    if event.parameters:
                        raise error("misplaced.when", node.span)
                    watch = _watch(ctx, event, node)
                    summaries = Summary(watch.condition), Summary(watch.body)
                    ctx.triggers.append(Trigger(event, node, watch, *summaries))


@checks(syntax.When)
def _when(ctx: Checker, node: syntax.When) -> tree.Watch:
    """What a `when` may do depends on what set it off."""
    trigger, around = next(one for one in ctx.triggers if one.node is node), ctx.scene.around
    if around.plan:
        return _watch(ctx, trigger.event, node)
    if around.passing or around.landings:
        return ctx.once((node, around), lambda: _watch(ctx, trigger.event, node))
    return trigger.watch


def invariants(ctx: Checker) -> tuple[tree.Watch, ...]:
    """Each `always`."""
    found = []
    for node in ctx.rules.all(syntax.Always):
        with ctx.findings.gathering(), ctx.elsewhere():
            subject, holds = _subject(ctx, node.condition), condition(ctx, node.condition)
            doc = syntax.doc_of(node)
            found.append(tree.Watch(node.span, node.name.text, doc, subject, holds, ()))
    return tuple(found)
