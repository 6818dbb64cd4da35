"""The names and types in examples. Whether an example holds is for `test` to say."""

from ruleplay.language import syntax
from ruleplay.language.compose import variants_of
from ruleplay.language.diagnostics import Findings, unknown
from ruleplay.language.lowering import Context
from ruleplay.language.lowering.context import Value
from ruleplay.language.lowering.convert import condition, face, typed, value_of
from ruleplay.language.lowering.routines import each_round
from ruleplay.language.lowering.turns import winners_of
from ruleplay.language.pipeline import seat_players
from ruleplay.language.scan import scan
from ruleplay.language.types import Kind


def check_examples(ctx: Context, findings: Findings) -> None:
    """Those of the last file that are for this variant and this number of players."""
    stack = ctx.rules.stack
    if len(stack[-1].ancestors) < len(stack) - 1:
        return
    variants, usual = list(variants_of(stack)), seat_players(ctx.rules, None, None)
    for example in stack[-1].tree.declarations:
        if isinstance(example, syntax.Example):
            with findings.gathering(), ctx.unreachable(), ctx.inside(in_setup=True):
                _example(ctx, example, variants, usual, findings)


def _require(what: str, name: syntax.Name | syntax.Text, known: list[str]) -> None:
    if name.text not in known:
        raise unknown(what, name.text, name.span, known)


def _example(
    ctx: Context, example: syntax.Example, variants: list[str], usual: Kind, findings: Findings
) -> None:
    variant = next(iter(variants), None)
    players = list(usual.texts)
    sized = False
    for line in example.lines:
        if isinstance(line, syntax.UseHouseRule):
            return
        if isinstance(line, syntax.UseVariant):
            _require("variant", line.name, variants)
            variant = line.name.text
        elif isinstance(line, syntax.Seating):
            players = [name.text for name in line.names]
        elif isinstance(line, syntax.SetOption):
            # A number can change the size of a board or a kind, and so what names there are.
            sized = sized or not isinstance(line.values[0], syntax.Name | syntax.Constant)
    if variant != ctx.rules.variant or len(players) != len(ctx.players):
        return
    for seat, name in enumerate(players):
        ctx.bind(name, Value(ctx.players, (seat,)), example.span)
    for line in example.lines:
        with findings.gathering():
            _names(ctx, line, players)
            if not sized:
                _values(ctx, line)


def _names(ctx: Context, line: syntax.Node, players: list[str]) -> None:
    declared = ctx.rules.declarations
    if isinstance(line, syntax.Refuse):
        if line.rule:
            _require("rule", line.rule, [name for sort, name in declared if sort == "rule"])
        line = line.line
    if isinstance(line, syntax.SetOption):
        _require("option", line.name, list(ctx.options))
    elif isinstance(line, syntax.RollLine):
        _require("die", line.die, list(ctx.die_kind.texts))
    elif isinstance(line, syntax.DecisionLine):
        _require("player", line.player, players)
    if isinstance(line, syntax.DecisionLine | syntax.ExpectDecision):
        decisions = {name for node in declared.values() for name in scan(node).decisions}
        _require("decision", line.decision, sorted(decisions))


def _given(ctx: Context, node: syntax.Assign) -> None:
    for place, value in zip(node.places, node.values, strict=False):
        held = value_of(ctx, place)
        typed(ctx, value, (face(ctx, held, None, place.span) if held.named_die else held).type)


def _values(ctx: Context, line: syntax.Node) -> None:
    if isinstance(line, syntax.Given):
        each_round(ctx, line, lambda: _given(ctx, line.assignment))
    elif isinstance(line, syntax.Expect):
        condition(ctx, line.condition)
    elif isinstance(line, syntax.ExpectEnding) and isinstance(line.ending, syntax.Win):
        winners_of(ctx, line.ending)
    elif isinstance(line, syntax.ExpectDecision):
        typed(ctx, line.player, ctx.players)
