"""Decisions, with their options and the rules that narrow them, and plans."""

from collections import ChainMap
from typing import NamedTuple

from ruleplay.compiler.check import tiles, wide_parts
from ruleplay.compiler.check.blocks import block, declare_local, refuse_reuse
from ruleplay.compiler.check.context import Checker, Plan, checks
from ruleplay.compiler.check.convert import condition, face, mapped, mismatch, one_or_many, typed
from ruleplay.compiler.check.survey import survey
from ruleplay.diagnostics import limits
from ruleplay.diagnostics.record import RuleplayError, error, unknown
from ruleplay.diagnostics.spans import Span
from ruleplay.diagnostics.suggestions import named
from ruleplay.diagnostics.words import Phrase
from ruleplay.model import card_nodes as cards
from ruleplay.model import tree
from ruleplay.model.attributes import Sight
from ruleplay.model.inputs import Domain
from ruleplay.model.summary import Summary
from ruleplay.model.tree import Expr
from ruleplay.model.types import ListOf, Optional, PileOf, SetOf, Type, core, join, width
from ruleplay.syntax import tree as syntax


class _Source(NamedTuple):
    """Some options for one part of a decision, and the `where` that goes for them."""

    options: syntax.Node
    wishes: list[syntax.Node]
    allow: syntax.Allow | None = None
    how_many: syntax.Node | None = None


_Part = syntax.Part | syntax.Several


def _sources(parts: syntax.Nodes) -> dict[str, tuple[syntax.Name, list[_Source]]]:
    found: dict[str, tuple[syntax.Name, list[_Source]]] = {}
    sources: list[_Source] = []
    for part in parts:
        if isinstance(part, _Part):
            if part.variable.text in found:
                raise error("duplicate", part.variable.span, what=named("part", part.variable.text))
            sources = []
            found[part.variable.text] = (part.variable, sources)
        if isinstance(part, _Part | syntax.MoreOptions):
            count = part.count if isinstance(part, syntax.Several) else None
            sources.append(_Source(part.options, [], how_many=count))
            for source in sources if part.condition else ():
                source.wishes.append(part.condition or part)
        elif part is not parts[-1]:
            raise error("misplaced.way-out", part.span)
    return found


def _all_sources(ctx: Checker, node: syntax.Decision) -> list[tuple[syntax.Name, list[_Source]]]:
    found = _sources(node.parts)
    for allow in ctx.rules.all(syntax.Allow):
        if allow.decision.text == node.name.text:
            if isinstance(allow.parts[-1], syntax.WayOut):
                raise error("misplaced.way-out", allow.parts[-1].span)
            for name, (variable, sources) in _sources(allow.parts).items():
                if name not in found:
                    problem = unknown("part-of-this-decision", name, variable.span, found)
                    raise problem.also(node.span, Phrase("label/decision"))
                if sources[0].how_many:
                    raise error("misplaced.count-in-allow", sources[0].how_many.span, name=name)
                found[name][1].extend(source._replace(allow=allow) for source in sources)
    return list(found.values())


def _offer(ctx: Checker, variable: syntax.Name, source: _Source, sort: Type | None) -> tree.Offer:
    """`sort` is the type of the options before these."""
    options, hint = source.options, core(sort)
    wanted = SetOf(hint) if isinstance(options, syntax.Range) else hint
    found = wide_parts.subsets(ctx, options) or ctx.expression(options, wanted)
    items = one_or_many(found)
    if items.item is ctx.die_kind and sort and sort is not ctx.die_kind:
        items = mapped(items, lambda die: face(ctx, die, sort))
    of = items.item if isinstance(items.item, SetOf | ListOf) else core(items.item)
    if of is None:
        raise error("misplaced.none-option", options.span)
    if isinstance(of, ListOf) or (sort and join(sort, of) is None):
        raise mismatch(of, sort or Phrase("wanted/single-thing-or-a-set"), options.span)
    with ctx.inside():
        value = items.value if isinstance(items, tree.Only) and items.item == of else None
        local = ctx.declare(tree.Local(variable.text, variable.span, of, value))
        wishes = tuple(condition(ctx, wish) for wish in source.wishes)
    allow = source.allow.name.span if source.allow else None
    return tree.Offer(options.span, items, local, wishes, allow)


def _part(ctx: Checker, variable: syntax.Name, sources: list[_Source]) -> tree.Part:
    """Its variable stays in the present scope."""
    if sources[0].how_many:
        return _several(ctx, variable, sources)
    sort: Type | None = None
    offers = []
    for source in sources:
        offers.append(_offer(ctx, variable, source, sort))
        sort = join(sort or offers[-1].local.type, offers[-1].local.type)
    assert sort and not isinstance(sort, Optional | ListOf | PileOf)
    of_turnings = all(tiles.is_turnings(ctx, source.options) for source in sources)
    domain = Domain(variable.text, sort, of_turnings=of_turnings)
    subsets = len(offers) == 1 and isinstance(offers[0].items, tree.Subsets)
    if (
        isinstance(sort, SetOf)
        and not subsets
        and (width(sort) > 1 or domain.size > limits.OPTIONS)
    ):
        raise error("limit.options", variable.span, name=variable.text, limit=limits.OPTIONS)
    local = ctx.declare(tree.Local(variable.text, variable.span, sort))
    return tree.Part(variable.span, domain, tuple(offers), local)


def _several(ctx: Checker, variable: syntax.Name, sources: list[_Source]) -> tree.Part:
    """A part such as `3 gifts from hand`."""
    assert sources[0].how_many
    offers: list[tree.Offer] = []
    sort: Type | None = None
    for source in sources:
        offers.append(_offer(ctx, variable, source._replace(wishes=[]), sort))
        if isinstance(offers[-1].local.type, SetOf):
            raise mismatch(offers[-1].local.type, Phrase("wanted/single-thing"), offers[-1].span)
        sort = join(sort or offers[-1].local.type, offers[-1].local.type)
    domain, counts = wide_parts.several(ctx, variable, sources[0].how_many, core(sort), offers)
    local = ctx.declare(tree.Local(variable.text, variable.span, domain.type))
    try:
        offers = [
            offer.but(local=local, wishes=tuple(condition(ctx, wish) for wish in source.wishes))
            for offer, source in zip(offers, sources, strict=True)
        ]
    except RuleplayError as problem:
        label = Phrase("wide/where-is-about-all", source=sources[0].options.span.text)
        raise problem.also(variable.span, label) if problem.diagnostics else problem from None
    return tree.Part(variable.span, domain, tuple(offers), local, counts)


def _variables(node: syntax.Decision) -> list[syntax.Name]:
    return [part.variable for part in node.parts if isinstance(part, _Part)]


def _shared_parts(ctx: Checker, name: str) -> dict[Span, str]:
    """The parts of all decisions with one name."""

    def by_decision() -> dict[str, dict[Span, str]]:
        found: dict[str, dict[Span, str]] = {}
        for node in ctx.survey.all(syntax.Decision):
            found.setdefault(node.name.text, {}).update({n.span: n.text for n in _variables(node)})
        return found

    return ctx.once(_shared_parts, by_decision)[name]


def _rules_of(ctx: Checker, node: syntax.Decision) -> list[syntax.Rule]:
    """One about another decision's part would judge this one by what was chosen there."""
    name = node.name.text
    rules = [rule for rule in ctx.rules.all(syntax.Rule) if rule.decision.text == name]
    own = {variable.text for variable in _variables(node)}
    foreign = set(_shared_parts(ctx, name).values()) - own if rules else ()
    for rule in rules if foreign else ():
        for word in survey(rule.body).names():
            if word.text in foreign:
                problem = error("unknown-name.part", word.span, name=word.text, decision=name)
                raise problem.also(node.span, Phrase("label/this-one"))
    return rules


@checks(syntax.Decision, syntax.DecisionOtherwise)
def _decision(ctx: Checker, whole: syntax.Decision | syntax.DecisionOtherwise) -> tree.Decision:
    node = whole.decision if isinstance(whole, syntax.DecisionOtherwise) else whole
    otherwise = whole.otherwise if isinstance(whole, syntax.DecisionOtherwise) else None
    variables = _variables(node)
    for variable in variables:
        earlier = ctx.scene.names.get(variable.text)
        if earlier is None or earlier[1] not in _shared_parts(ctx, node.name.text):
            refuse_reuse(ctx, variable, "duplicate.name")
        else:
            ctx.chosen_again.append((earlier[1], variable.span))
    try:
        decision = _decide(ctx, node, otherwise)
    except RuleplayError:
        for variable in variables:
            ctx.bind(variable.text, None, variable.span)
        raise
    ctx.scenes[decision.chooser] = ctx.scene._replace(names=ChainMap(dict(ctx.scene.names)))
    choices = []
    for variable, part in zip(variables, decision.parts, strict=True):
        of = (
            Optional(core(part.domain.type))
            if decision.way_out and not part.counts
            else part.domain.type
        )
        choices.append(declare_local(ctx, variable, of, None, secret=decision.secret))
    return decision.but(span=whole.span, choices=tuple(choices))


def _decide(ctx: Checker, node: syntax.Decision, otherwise: syntax.Nodes | None) -> tree.Decision:
    who = typed(ctx, node.chooser, ctx.players)
    _admit_to_plan(ctx, node, who)
    chooser = tree.Local("chooser", who.span, ctx.players, who)
    last = node.parts[-1]
    way_out = last.word.text if isinstance(last, syntax.WayOut) else None
    with ctx.inside():
        if "chooser" not in ctx.scene.names and "chooser" not in ctx.symbols:
            ctx.declare(chooser)
        wanted = last.condition if isinstance(last, syntax.WayOut) else None
        way_out_if = condition(ctx, wanted) if wanted else None
        sources, judges = _all_sources(ctx, node), _rules_of(ctx, node)
        parts = tuple([_part(ctx, *source) for source in sources])
        if wide := wide_parts.is_wide(parts):
            parts = tuple(map(wide_parts.one_by_one, parts))
        rules = []
        for rule in judges:
            body = block(ctx, rule.body, in_rule=True, assigned=frozenset())
            rules.append(tree.Rule(rule.span, rule.name.text, rule.name.span, body))
    if way_out and otherwise and not way_out_if:
        raise error("no-effect.otherwise", otherwise[0].span, word=way_out)
    sets = any(isinstance(part.domain.type, SetOf) and not part.counts for part in parts)
    if way_out and (sets or all(part.counts and part.counts[0].constant == (0,) for part in parts)):
        raise error("misplaced.way-out-of-sets", last.span)
    return (tree.WideDecision if wide else tree.Decision)(
        node.span,
        node.span,
        node.name.text,
        tree.Let(who.span, chooser, who),
        bool(node.secretly),
        parts,
        tuple(rules),
        way_out,
        block(ctx, otherwise),
        (),
        way_out_if,
    )


@checks(syntax.Must)
def _must(ctx: Checker, node: syntax.Must) -> tree.Must:
    if not ctx.scene.in_rule and not ctx.scene.around.plan:
        raise error("misplaced.must", node.span)
    return tree.Must(node.span, condition(ctx, node.condition))


@checks(syntax.Prefer)
def _prefer(ctx: Checker, node: syntax.Prefer) -> tree.Prefer:
    if not ctx.scene.in_rule and not ctx.scene.around.plan:
        raise error("misplaced.prefer", node.span)
    return tree.Prefer(node.span, condition(ctx, node.condition))


@checks(syntax.Plan)
def _plan(ctx: Checker, node: syntax.Plan) -> tree.Plan:
    ctx.refuse_in_plan(Phrase("unplannable/another-plan"), node.span)
    body = block(ctx, node.body, plan=Plan(node.span))
    _refuse_hidden_cards(ctx, node.span, body)
    return tree.Plan(node.span, body, block(ctx, node.otherwise))


def _refuse_hidden_cards(ctx: Checker, span: Span, body: tree.Lines) -> None:
    """A plan may count a pile that is not seen by all, but not look into it."""
    for node in tree.walk((body, *(used.lines for used in Summary(body).runs))):
        if isinstance(node, cards.Cards | cards.CardAt | cards.PileSize):
            pile = node.pile.attribute
            top = isinstance(node, cards.CardAt) and node.position.constant == (1,)
            counted = isinstance(node, cards.PileSize) and not pile.size_hidden
            if pile.secret and not counted and not (top and pile.sight is Sight.TOP):
                problem = error("misplaced.in-plan", node.span, what=Phrase("unplannable/secret"))
                raise problem.also(span, Phrase("label/inside-this-plan"))


def _admit_to_plan(ctx: Checker, node: syntax.Decision, chooser: Expr) -> None:
    """Only one player's open decisions can be planned."""
    if node.secretly:
        ctx.refuse_in_plan(Phrase("unplannable/secret"), node.span)
    if (plan := ctx.scene.around.plan) and not ctx.scene.around.ruled_out:
        who = _identity(chooser)
        plan.planner = plan.planner or (who, chooser.span)
        if plan.planner[0] != who:
            problem = error(
                "misplaced.in-plan",
                chooser.span,
                what=Phrase("unplannable/another-players-decision"),
            )
            raise problem.also(plan.planner[1], Phrase("label/plan-belongs-to-this-player"))


def _identity(player: Expr) -> object:
    """Equal for two expressions that surely name the same player."""
    player = tree.bare(player)
    match player:
        case tree.Expr(constant=(seat,)):
            return seat
        case tree.Read(local=local):
            return _identity(local.value) if local.value else local
        case tree.Active():
            return tree.Active
        case tree.Get() if player.owner.constant:
            return player.attribute, player.owner.constant
        case tree.Table():
            return id(player.rows), _identity(player.index)
        case tree.Use(body=body):
            cases = (line for line in body.lines if isinstance(line, tree.Case))
            case = next(one for one in cases if not one.condition or one.condition.known != (0,))
            if not case.condition or case.condition.constant:
                return _identity(case.value)
    return player


def refuse_unknown_decisions(ctx: Checker) -> None:
    """A rule for a decision of another variant is left to that one."""
    known = {node.name.text for node in ctx.survey.all(syntax.Decision)}
    rules = [rule.decision for rule in ctx.rules.all(syntax.Rule)]
    for name in rules + [allow.decision for allow in ctx.rules.all(syntax.Allow)]:
        for layer in ctx.rules.stack if name.text not in known else ():
            known.update(node.name.text for node in survey(layer.tree).all(syntax.Decision))
        if name.text not in known:
            ctx.findings.add(*unknown("decision", name.text, name.span, sorted(known)).diagnostics)
