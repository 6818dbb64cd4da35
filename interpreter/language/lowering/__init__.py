"""Checks the declarations, then types each construct and turns it into instructions."""

from collections.abc import Mapping

from ruleplay.language import syntax
from ruleplay.language.compose import Rules
from ruleplay.language.diagnostics import RuleplayError
from ruleplay.language.lowering import (  # noqa: F401 (importing these registers their constructs)
    chance,
    changes,
    decisions,
    movement,
    operators,
)
from ruleplay.language.lowering.attributes import declare_attributes
from ruleplay.language.lowering.boards import declare_board, furnish
from ruleplay.language.lowering.context import Context
from ruleplay.language.lowering.declarations import (
    Setting,
    check_options,
    declare_dice,
    declare_names,
)
from ruleplay.language.lowering.leftovers import check_leftovers
from ruleplay.language.lowering.looks import declare_looks
from ruleplay.language.lowering.routines import lower_routines, need_dice
from ruleplay.language.lowering.turns import lower_game
from ruleplay.language.types import Kind, Type

__all__ = ["Context", "Setting", "check", "lower"]


def check(
    rules: Rules, players: Kind, settings: Mapping[str, Setting], lines: syntax.Nodes, marks: bool
) -> Context:
    """Resolves the declarations. Errors wait for `lower`, unless they leave names in doubt."""
    ctx = Context(rules, players, marks)
    with ctx.findings.gathering():
        declare_names(ctx, settings)
    ctx.findings.forget_unknown(ctx.broken)
    ctx.findings.raise_errors()
    with ctx.findings.gathering():
        declare_dice(ctx, need_dice(ctx, lines))
        declare_board(ctx)
        check_options(ctx, settings)
        declare_attributes(ctx, lines)
        furnish(ctx)
        declare_looks(ctx)
        return ctx
    raise RuleplayError(*ctx.findings.in_order())


def lower(ctx: Context, lines: syntax.Nodes) -> dict[syntax.Node, tuple[int, Type | None]]:
    """Writes the game into `ctx.code`, and a routine for each line of an example that needs one."""
    lower_game(ctx)
    check_leftovers(ctx)
    routines = lower_routines(ctx, lines)
    ctx.findings.forget_unknown(ctx.broken)
    ctx.findings.raise_errors()
    return routines
