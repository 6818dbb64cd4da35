"""Strategies. They are checked after the rules, which they leave as they are."""

import re
from collections import ChainMap

from ruleplay.compiler.check.blocks import block
from ruleplay.compiler.check.context import Checker, Scene, checks
from ruleplay.compiler.check.convert import number_of, value_of
from ruleplay.compiler.check.survey import survey
from ruleplay.compiler.rules import Rules
from ruleplay.diagnostics.record import error, unknown
from ruleplay.model import tree
from ruleplay.model.strategies import TAKEN_NAMES, Advice, After, Chance, Rank, nodes_in
from ruleplay.model.types import TRUTH, Kind, ListOf, SetOf, Type, core
from ruleplay.syntax import tree as syntax

_ALLOWED = (syntax.Sentence, syntax.Let, syntax.Prefer, syntax.PreferRanked)
_LAST_RESORT = "random|learned(:[1-9][0-9]{0,3}(:[0-9]{1,7})?)?"


def blocks_of(rules: Rules, name: str) -> tuple[list[syntax.Advice], str]:
    """Those of a strategy and of all that it falls back on, and the bot that comes last."""
    chain = [rules.strategies[name]]
    if name in TAKEN_NAMES:
        raise error("duplicate.bot", chain[0].name.span, name=name)
    while (then := chain[-1].then) and not re.fullmatch(_LAST_RESORT, then.text):
        if then.text not in rules.strategies:
            others = [one for one in rules.strategies if one != chain[-1].name.text]
            if then.text.partition(":")[0] in TAKEN_NAMES:
                raise error("misplaced.last-resort", then.span, name=then.text)
            raise unknown("strategy", then.text, then.span, [*others, "learned"])
        if rules.strategies[then.text] in chain:
            raise error("recursion.strategy", then.span, name=then.text)
        chain.append(rules.strategies[then.text])
    blocks = [line for one in chain for line in one.body if isinstance(line, syntax.Advice)]
    known = {d.name.text for layer in rules.stack for d in survey(layer.tree).all(syntax.Decision)}
    for one in blocks:
        if one.decision.text not in known:
            raise unknown("decision", one.decision.text, one.decision.span, sorted(known))
        _refuse_other_statements(one.body)
    return blocks, then.text if then else "random"


def _refuse_other_statements(body: syntax.Nodes) -> None:
    for line in body:
        if isinstance(line, syntax.Conditional):
            for lines in (*(branch.body for branch in line.branches), line.otherwise or ()):
                _refuse_other_statements(lines)
        elif not isinstance(line, _ALLOWED):
            raise error("misplaced.in-strategy", line.span)


def advice_for(ctx: Checker, decision: tree.Decision, blocks: list[syntax.Advice]) -> Advice:
    """The blocks see what the decision sees, and its parts."""
    scene = ctx.scenes[decision.chooser]
    ctx.scene = Scene(ChainMap({}, *scene.names.maps), overtaken=scene.overtaken, in_strategy=True)
    ctx.callables.update(ctx.rules.helpers)
    chooser = tree.Local("chooser", decision.chooser.span, ctx.players)
    if "chooser" not in ctx.scene.names and "chooser" not in ctx.symbols:
        ctx.declare(chooser)
    parts = tuple(ctx.declare(tree.Local(c.name, c.span, c.type)) for c in decision.choices)
    own = (one for one in blocks if _is_about(ctx, one, decision))
    lines = (line for one in own for line in block(ctx, one.body, in_rule=True))
    return Advice(decision, chooser, parts, tuple(lines))


def _is_about(ctx: Checker, advice: syntax.Advice, decision: tree.Decision) -> bool:
    """Decisions may share a name and differ in their parts. A block is about those whose parts it
    names."""
    if advice.decision.text != decision.name:
        return False
    alike = (one for one in ctx.survey.all(syntax.Decision) if one.name.text == decision.name)
    words = survey(advice.body).words()
    found = (p for one in alike for p in one.parts if isinstance(p, syntax.Part | syntax.Several))
    named = words & {part.variable.text for part in found}
    return not named or not named.isdisjoint(choice.name for choice in decision.choices)


@checks(syntax.PreferRanked)
def _ranked(ctx: Checker, node: syntax.PreferRanked) -> Rank:
    value = value_of(ctx, node.value)
    of = core(value.type)
    if isinstance(value.type, SetOf | ListOf) or of in (None, TRUTH, ctx.players, ctx.die_kind):
        value = number_of(ctx, node.value)
    elif isinstance(of, Kind) and of is ctx.fields:
        raise error("type-mismatch.ranked-field", node.value.span, text=node.value.span.text)
    return Rank(node.span, value, node.end == "most")


def call(ctx: Checker, node: syntax.Call, wanted: Type | None) -> tree.Expr:
    """`afterwards(...)` or `chance(1 in 3)`."""
    name, span, (argument, *more) = node.name.text, node.span, node.arguments
    if not ctx.scene.in_strategy:
        raise error("misplaced.outside-strategy", node.name.span, name=name)
    if name == "chance":
        if more or not isinstance(argument, syntax.Compare) or argument.operator != "in":
            raise error("argument-count.chance", span)
        times, out_of = number_of(ctx, argument.left), number_of(ctx, argument.right)
        return Chance(span, TRUTH, times, out_of)
    if more:
        raise error("argument-count.after", span)
    winners = tree.Local("winners", span, SetOf(ctx.players))
    with ctx.inside():
        if not any("winners" in names for names in (ctx.scene.names, ctx.symbols, ctx.callables)):
            ctx.declare(winners)
        value = value_of(ctx, argument, wanted)
    if any(isinstance(inner, After) for inner in nodes_in(value)):
        raise error("misplaced.second-look", span)
    return After(span, value.type, value, winners)
