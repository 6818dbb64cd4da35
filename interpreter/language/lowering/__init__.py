"""Checks the declarations, then types each construct and turns it into instructions."""

from collections.abc import Callable, Mapping

from ruleplay.language import syntax
from ruleplay.language.compose import Rules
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
from ruleplay.language.lowering.routines import lower_routines
from ruleplay.language.lowering.turns import lower_game
from ruleplay.language.types import Kind, Type

__all__ = ["Context", "Setting", "check", "lower"]


def check(
    rules: Rules, players: Kind, settings: Mapping[str, Setting], lines: syntax.Nodes, marks: bool
) -> Context:
    """Resolves the declarations. Each stage builds on the one before, so errors stop it there."""
    ctx = Context(rules, players, marks)
    stages: tuple[Callable[[], None], ...] = (
        lambda: declare_names(ctx, settings),
        lambda: declare_dice(ctx),
        lambda: declare_board(ctx),
        lambda: check_options(ctx, settings),
        lambda: declare_attributes(ctx, lines),
        lambda: furnish(ctx),
        lambda: declare_looks(ctx),
    )
    for stage in stages:
        with ctx.findings.gathering():
            stage()
        ctx.findings.raise_errors()
    return ctx


def lower(ctx: Context, lines: syntax.Nodes) -> dict[syntax.Node, tuple[int, Type | None]]:
    """Writes the game into `ctx.code`, and a routine for each line of an example that needs one."""
    lower_game(ctx)
    check_leftovers(ctx)
    routines = lower_routines(ctx, lines)
    ctx.findings.raise_errors()
    return routines
