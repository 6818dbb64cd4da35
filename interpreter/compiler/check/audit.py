"""What only `ruleplay check` asks for: the examples, and the declarations that nothing reaches."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from ruleplay.compiler.check.abilities import body_of
from ruleplay.compiler.check.blocks import procedure
from ruleplay.compiler.check.constants import constant_number
from ruleplay.compiler.check.context import Checker, Plan, read
from ruleplay.compiler.check.definitions import parameter_types, stand_in, use_definition
from ruleplay.compiler.check.examples import check_examples
from ruleplay.compiler.check.geometry import board_of, route_of
from ruleplay.compiler.check.later import check_put_off
from ruleplay.compiler.check.misspellings import used_names
from ruleplay.compiler.check.movement import handler
from ruleplay.compiler.check.places import owned
from ruleplay.compiler.check.survey import survey
from ruleplay.diagnostics.record import Diagnostic, Findings
from ruleplay.diagnostics.spans import Span
from ruleplay.model import tree
from ruleplay.model.board import Board
from ruleplay.model.checked import CheckedGame
from ruleplay.model.types import Kind, Number
from ruleplay.syntax import tree as syntax


class Audit(NamedTuple):
    """The sets of names are those of all files, variants and examples."""

    in_examples: list[Diagnostic]
    unreached: dict[Span, list[Diagnostic]]
    """The errors of each declaration that this variant does not run, by its name."""
    lines: tuple[tree.Lines, ...]
    """What all declarations say, reached or not."""
    used: set[str]
    assigned: set[str]
    placed: set[str]
    """The events that lie on some board, or that only watch and need no field."""


def audit(ctx: Checker, game: CheckedGame, usual_players: Kind | None) -> Audit:
    """The examples are checked if it is said whom they seat by default."""
    in_examples = _errors(ctx, partial(check_examples, ctx, usual_players)) if usual_players else []
    bodies = list(ctx.instances.values())
    reached = {body.span for body in bodies} | {board.span for board in [ctx.rules.board] if board}
    events = tuple(body.lines for body in bodies if body.role is tree.Role.EVENTS)
    reached.update(node.span for node in tree.walk(events) if isinstance(node, tree.Handler))
    unreached = {}
    for node in ctx.rules.declarations.values():
        parts = node.body if isinstance(node, syntax.Event) else [node]
        waiting = [p for p in parts if isinstance(p, _RUN_ON_DEMAND) and p.span not in reached]
        if waiting:
            work = partial(check_alone, ctx, node, waiting)
            unreached[syntax.head_of(node)] = _errors(ctx, work)
    lines = [(watch,) for watch in (*game.triggers, *game.invariants)]
    files = [survey(layer.tree) for layer in ctx.rules.stack]
    items = (item for file in files for line in file.all(syntax.Placement) for item in line.items)
    return Audit(
        in_examples,
        unreached,
        (*lines, *ctx.loose.values(), *(body.lines for body in ctx.instances.values())),
        used_names(ctx.rules.stack),
        {name.lstrip(".") for file in files for name in file.assigned()},
        {getattr(item, "name", item).span.text for item in items}
        | {event.name.text for event in ctx.rules.all(syntax.Event) if _only_watches(event)},
    )


_RUN_ON_DEMAND = (syntax.Definition, syntax.Procedure, syntax.OnMove, syntax.Board, syntax.Ability)


def _only_watches(event: syntax.Event) -> bool:
    return {type(part) for part in event.body} - {syntax.Sentence} == {syntax.When}


def _errors(ctx: Checker, work: Callable[[], object]) -> list[Diagnostic]:
    ctx.findings = Findings()
    with ctx.findings.gathering():
        work()
    check_put_off(ctx)
    ctx.findings.forget_unknown(ctx.broken)
    return list(ctx.findings.found.values())


def check_alone(ctx: Checker, node: syntax.Node, parts: Sequence[syntax.Node]) -> None:
    """With arguments of the declared types, and wherever it is most likely allowed."""
    span, types = node.span, parameter_types(ctx, getattr(node, "parameters", None))
    given = tuple(read(tree.Local("", span, stand_in(of))) for of in types)
    plan = Plan(span) if survey(node).all(syntax.Must, syntax.Prefer) else None
    piece = next((attribute for attribute in ctx.attributes if attribute.is_piece), None)
    with ctx.inside(in_phase=True, quiet=True, plan=plan):
        for part in parts:
            if isinstance(part, syntax.Definition):
                use_definition(ctx, part, given, span, None)
            elif isinstance(part, syntax.Procedure):
                procedure(ctx, part, given, span, quiet=True)
            elif isinstance(part, syntax.Ability):
                body_of(ctx, part, span)
            elif isinstance(part, syntax.Board):
                board = Board(partial(constant_number, ctx), ctx.rules.refuse_rivals)
                for line in part.body:
                    ctx.budget.spend(len(board.fields) // 10, line.span)
                    board.apply(line, changing=False)
            elif isinstance(node, syntax.Event) and isinstance(part, syntax.OnMove) and piece:
                owner = tree.Local("", span, piece.owner or Number(0, 0))
                here = tree.Local("here", span, board_of(ctx, span)[1])
                route = tree.Local("route", span, route_of(ctx, None, span).type)
                with ctx.inside(passing=part.moment == "passing"):
                    moved = owned(piece, read(owner), span)
                    ctx.loose[part] = (handler(ctx, node, part, moved, here, route),)
