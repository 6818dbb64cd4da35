"""Checks the declarations that the game never reaches, so that their mistakes show too."""

from ruleplay.language import syntax
from ruleplay.language.diagnostics import unknown
from ruleplay.language.lowering.blocks import expand_procedure
from ruleplay.language.lowering.context import Context, Owned, Value
from ruleplay.language.lowering.geometry import route_of
from ruleplay.language.lowering.movement import expand_handler
from ruleplay.language.lowering.names import expand_definition, parameter_types
from ruleplay.language.lowering.plans import Plan
from ruleplay.language.scan import scan
from ruleplay.language.types import Number, width


def check_leftovers(ctx: Context) -> None:
    """What another variant or board uses is left to that one."""
    rules = ctx.rules
    decisions = {name for layer in rules.stack for name in scan(layer.tree).decisions}
    for rule in rules.all(syntax.Rule, syntax.Allow):
        assert isinstance(rule, syntax.Rule | syntax.Allow)
        if rule.decision.text not in decisions:
            ctx.findings.add(
                *unknown(
                    "decision", rule.decision.text, rule.decision.span, sorted(decisions)
                ).diagnostics
            )
    mentioned = {name for layer in rules.stack for name in scan(layer.tree).used}
    for node in rules.all(syntax.Definition, syntax.Procedure, syntax.Event):
        assert isinstance(node, syntax.Definition | syntax.Procedure | syntax.Event)
        if node.name.text not in mentioned:
            with ctx.findings.gathering(), ctx.unreachable(), ctx.inside(phase_end=ctx.turn_end):
                _check(ctx, node)


def _check(ctx: Context, node: syntax.Definition | syntax.Procedure | syntax.Event) -> None:
    types = parameter_types(ctx, node.parameters)
    given = [
        Value(Number(0, 1) if of == Number() else of, ctx.code.variables(width(of))) for of in types
    ]
    if isinstance(node, syntax.Definition):
        expand_definition(ctx, node, given, node.span, None)
    elif isinstance(node, syntax.Procedure):
        with ctx.inside(plan=Plan(ctx, node.span) if syntax.Must in scan(node).classes else None):
            expand_procedure(ctx, node, given, node.span, quiet=True)
    elif piece := next((attribute for attribute in ctx.attributes if attribute.is_piece), None):
        for handler in node.body:
            if isinstance(handler, syntax.OnMove):
                with ctx.inside(quiet=True):
                    expand_handler(
                        ctx,
                        node,
                        handler,
                        given,
                        Owned(piece, 0),
                        0,
                        route_of(ctx, None),
                        node.span,
                    )
