"""The course of a game: set-up, turns, phases and the end."""

from ruleplay.compiler.check import additions, implied
from ruleplay.compiler.check.blocks import extended, lines_of, settle
from ruleplay.compiler.check.collections import as_set
from ruleplay.compiler.check.context import Checker, Trigger, checks
from ruleplay.compiler.check.convert import convert, typed, value_of
from ruleplay.compiler.check.standings import members_of
from ruleplay.compiler.check.survey import survey
from ruleplay.compiler.keys import keyed
from ruleplay.diagnostics import limits
from ruleplay.diagnostics.record import diagnostic, error, within_limit
from ruleplay.diagnostics.spans import Span
from ruleplay.diagnostics.suggestions import named, sort_named
from ruleplay.diagnostics.words import Phrase
from ruleplay.machine.instructions import Ending
from ruleplay.model import brought, tree
from ruleplay.model.summary import Fact, summary_of
from ruleplay.model.tree import Body, Role, Scope
from ruleplay.model.types import Optional, SetOf, core
from ruleplay.syntax import tree as syntax

_Block = syntax.Setup | syntax.RoundSetup | syntax.RoundEnding
OUTSIDE_TURNS: dict[type[_Block], Role] = {
    syntax.Setup: Role.SETUP,
    syntax.RoundSetup: Role.ROUND_SETUP,
    syntax.RoundEnding: Role.ROUND_ENDING,
}
_IN_THE_TURN = ("turn", "phase", "decision")


def declare_phases(ctx: Checker) -> None:
    """Their names, which any statement may use."""
    for node in ctx.rules.turn:
        if isinstance(node, syntax.Phase):
            if node.name.text in ctx.phases:
                twice = error("duplicate", node.name.span, what=named("phase", node.name.text))
                ctx.findings.add(*twice.diagnostics)
            else:
                ctx.phases.append(node.name.text)
            within_limit(len(ctx.phases), limits.PHASES, Phrase("size/phases"), node.span)


def bodies_of(ctx: Checker, sort: type[_Block]) -> tuple[Body, ...]:
    """The blocks of one sort that run outside any turn, and so set off nothing."""
    bodies = []
    for node in ctx.rules.all(sort):
        bodies.append(Body(OUTSIDE_TURNS[sort], node.name.text, node.span, syntax.doc_of(node)))
        with ctx.filling(node, bodies[-1], in_setup=True, assigned=survey(node).assigned()):
            bodies[-1].lines = extended(ctx, next(keyed(node))[0], node.body)
    return tuple(bodies)


def refuse_endless_round(ctx: Checker) -> None:
    """What is there for each round needs a statement that ends one."""
    heads = [one.head for one in ctx.attributes if one.per_round and one.name not in ctx.brought]
    for sort in (syntax.RoundSetup, syntax.RoundEnding):
        heads += map(syntax.head_of, ctx.rules.all(sort))
    if heads and not implied.has_rounds(ctx):
        ctx.findings.add(diagnostic("never-ends.round", heads[0]))


def turn_of(ctx: Checker, node: syntax.Turn) -> Body:
    """It begins with a look at the `when`s that the change of turns concerns."""
    body = Body(Role.TURN, "", node.span, syntax.doc_of(node))
    per_turn = [one for one in ctx.attributes if one.per_turn and one.address is not None]
    added = [one for one in ctx.rules.all(syntax.Addition) if one.sort.text in _IN_THE_TURN]
    assigned = survey(node).assigned() | additions.assigned_in(added)
    with ctx.filling(node, body, lasting=True, assigned=assigned):
        body.lines = settle(ctx, [Fact.ACTIVE, Fact.TURN_NUMBER, *per_turn], node.span)
        body.lines += additions.beside(ctx, ("turn", ""), "before") + lines_of(ctx, node.body)
        if closing := additions.beside(ctx, ("turn", ""), "after"):
            body.lines += (tree.Closing(closing[0].span, closing),)
    return body


def after_turn(ctx: Checker, span: Span) -> tree.Lines:
    """A `when` that ends the turn cuts short the look at the others, so all get another."""
    if any(map(_ends_turn, ctx.triggers)):
        return settle(ctx, (fact for one in ctx.triggers for fact in one.condition.reads), span)
    return ()


def between_rounds(ctx: Checker, endings: tuple[Body, ...], span: Span) -> tuple[tree.Lines, ...]:
    """The looks at the `when`s after a round's endings, and after its number has gone up. Those
    that need a turn are left out."""
    free = [one for one in ctx.triggers if not (_ends_turn(one) or one.body.puts_off)]
    written = [fact for body in endings for fact in summary_of(body).writes]
    counted = [ctx.brought.get(brought.ROUND_NUMBER)]
    return tuple(settle(ctx, changed, span, free) for changed in (written, counted))


def _ends_turn(trigger: Trigger) -> bool:
    nodes = tree.walk((trigger.watch.body, *(body.lines for body in trigger.body.runs)))
    return any(
        isinstance(one, tree.Leave) and one.scope in (Scope.TURN, Scope.ROUND) for one in nodes
    )


@checks(syntax.Phase)
def _phase(ctx: Checker, node: syntax.Phase) -> tree.Phase:
    if node not in ctx.rules.turn:
        raise error("misplaced.phase", node.name.span)
    outer = ctx.scene
    ctx.scene = outer._replace(around=outer.around._replace(in_phase=True))
    body = extended(ctx, ("phase", node.name.text), node.body)
    ctx.scene = outer
    return tree.Phase(node.span, node.name.text, node.name.span, syntax.doc_of(node), body)


def _refuse_outside_turn(ctx: Checker, node: syntax.Node, in_when_too: bool) -> None:
    if ctx.scene.around.in_setup:
        key = "misplaced.between-rounds" if implied.has_rounds(ctx) else "misplaced.in-setup"
        raise error(key, node.span, text=node.span.text)
    if ctx.scene.around.in_when and in_when_too:
        raise error("misplaced.in-when", node.span, text=node.span.text)


@checks(syntax.End)
def _end(ctx: Checker, node: syntax.End) -> tree.Leave:
    scene, of_block = ctx.scene, node.scope in ("event", "ability")
    scope = Scope.PROCEDURE if of_block else Scope(node.scope)
    if scope in (Scope.ROUND, Scope.TURN, Scope.PHASE):
        _refuse_outside_turn(ctx, node, in_when_too=scope is Scope.PHASE)
    inside = {
        Scope.PHASE: scene.around.in_phase,
        Scope.LOOP: scene.in_loop,
        Scope.PROCEDURE: scene.block == node.scope,
    }
    if not inside.get(scope, True):
        raise error("misplaced.end", node.span, scope=sort_named(node.scope))
    return tree.Leave(node.span, scope)


@checks(syntax.GoTo)
def _go_to(ctx: Checker, node: syntax.GoTo) -> tree.GoTo:
    _refuse_outside_turn(ctx, node, in_when_too=True)
    if node.phase.text not in ctx.phases:
        raise ctx.unknown_phase(node.phase)
    return tree.GoTo(node.span, node.phase.text)


@checks(syntax.PlaysNext)
def _plays_next(ctx: Checker, node: syntax.PlaysNext) -> tree.PlaysNext:
    return tree.PlaysNext(node.span, typed(ctx, node.player, ctx.players))


def players_in(ctx: Checker, node: syntax.Node) -> tree.Expr:
    """A player, a team or several players, as a set."""
    return _as_players(ctx, value_of(ctx, node, SetOf(ctx.players)), node.span)


def _as_players(ctx: Checker, named: tree.Expr, span: Span) -> tree.Expr:
    everyone, teams = SetOf(ctx.players), implied.teams(ctx)
    if teams and named.type in (teams, Optional(teams)):
        return members_of(ctx, convert(ctx, named, teams), span)
    if core(named.type) is not ctx.players:
        convert(ctx, named, ctx.players)
    return convert(ctx, as_set(ctx, named, everyone), everyone)


@checks(syntax.Win)
def _win(ctx: Checker, node: syntax.Win) -> tree.Node:
    everyone, teams = SetOf(ctx.players), implied.teams(ctx)
    named = value_of(ctx, node.winners, everyone)
    as_team = teams is not None and named.type in (teams, Optional(teams))
    winners = _as_players(ctx, named, node.winners.span)
    return additions.ending(ctx, tree.EndGame(node.span, Ending.WIN, winners, as_team))


@checks(syntax.NoWinner)
def _no_winner(ctx: Checker, node: syntax.NoWinner) -> tree.Node:
    return additions.ending(ctx, tree.EndGame(node.span, Ending[node.outcome.upper()], None))
