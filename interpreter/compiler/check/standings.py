"""Who is still in, who is with whom, who leads, and what they all play for."""

from collections.abc import Callable

from ruleplay.compiler.check import implied
from ruleplay.compiler.check.assignments import update
from ruleplay.compiler.check.collections import everything
from ruleplay.compiler.check.context import Checker, checks
from ruleplay.compiler.check.convert import convert, typed
from ruleplay.compiler.check.definitions import scores
from ruleplay.compiler.check.operators import arithmetic, negated, number
from ruleplay.compiler.check.places import load, owned
from ruleplay.compiler.check.survey import survey
from ruleplay.diagnostics.record import RuleplayError, error
from ruleplay.diagnostics.spans import Span
from ruleplay.diagnostics.suggestions import suggestion
from ruleplay.machine.instructions import Op
from ruleplay.model import brought, tree
from ruleplay.model.aims import Aim, Company, Goal, Scoring
from ruleplay.model.checked import Standings
from ruleplay.model.tree import Expr
from ruleplay.model.types import NONE, TRUTH, Number, Optional, SetOf
from ruleplay.syntax import tree as syntax


def _of_each_seat(ctx: Checker, name: str, span: Span) -> tuple[Expr, ...]:
    """Nothing, if the game has no such attribute."""
    attribute = ctx.brought.get(name)
    seats = (tree.Literal(span, ctx.players, (seat,)) for seat in range(len(ctx.players)))
    return tuple(load(ctx, owned(attribute, seat, span)) for seat in seats) if attribute else ()


def _players_whose(ctx: Checker, name: str, span: Span, value: Expr | int) -> Expr:
    """Those who have a value in an attribute."""
    truths = []
    for held in _of_each_seat(ctx, name, span):
        other = tree.Literal(span, held.type, (value,)) if isinstance(value, int) else value
        truths.append(ctx.fold(tree.Compare(span, TRUTH, "is", held, other), held, other))
    return ctx.fold(tree.Builtin(span, SetOf(ctx.players), "seats", tuple(truths)), *truths)


def _without(ctx: Checker, players: Expr, others: Expr) -> Expr:
    return ctx.fold(tree.Without(players.span, players.type, players, others), players, others)


def remaining(ctx: Checker, span: Span) -> Expr:
    """The players who have neither finished nor dropped out."""
    players: Expr = everything(ctx.players, span)
    if brought.FINAL_PLACE in ctx.brought:
        players = _players_whose(ctx, brought.FINAL_PLACE, span, NONE)
    if brought.OUT_OF_ROUND in ctx.brought:
        players = _without(ctx, players, _players_whose(ctx, brought.OUT_OF_ROUND, span, 1))
    return players


def members_of(ctx: Checker, team: Expr, span: Span) -> Expr:
    """The players in a team."""
    return _players_whose(ctx, brought.TEAM, span, team)


def opponents(ctx: Checker, span: Span) -> Expr:
    """Those who are still in, but for the active player and whoever is openly in their team."""
    active, team = tree.Active(span, ctx.players), ctx.brought.get(brought.TEAM)
    others = _without(ctx, remaining(ctx, span), tree.Single(span, SetOf(ctx.players), active))
    if team is None or team.secret:
        return others
    own = load(ctx, owned(team, active, span))
    mates = _without(ctx, members_of(ctx, own, span), _players_whose(ctx, team.name, span, NONE))
    return _without(ctx, others, mates)


def seat_after(ctx: Checker, seat: Expr, span: Span, backwards: bool = False) -> Expr:
    """The next seat that is still in, in the direction of play or against it."""
    reversed_ = ctx.brought.get(brought.PLAY_REVERSED) if len(ctx.players) != 2 else None
    turned = load(ctx, owned(reversed_, None, span)) if reversed_ else None
    among = remaining(ctx, span)
    following = tree.NextSeat(
        span, ctx.players, seat, backwards, turned, None if among.constant else among
    )
    return ctx.fold(following, seat)


def first_to_finish(ctx: Checker, otherwise: Expr) -> Expr:
    """The player with the first place, as a set; while nobody has it, some others."""
    first = _players_whose(ctx, brought.FINAL_PLACE, otherwise.span, 1)
    return tree.Builtin(otherwise.span, SetOf(ctx.players), "first-filled", (first, otherwise))


def leaders(ctx: Checker, span: Span) -> Expr:
    """Whoever has finished first, or else the best by score and tie-breaks of those without a
    place."""
    best: Expr = everything(ctx.players, span)
    if placing := brought.FINAL_PLACE in ctx.brought:
        best = first_to_finish(ctx, _players_whose(ctx, brought.FINAL_PLACE, span, NONE))
    declared = ctx.rules.score
    for rank in range(1 + len(declared.tie_breaks) if declared else not placing):
        points = scores(ctx, span, rank)
        if rank == 0 and aim_of(ctx).goal is Goal.LOW_SCORE:
            points = tuple(arithmetic(ctx, span, Op.SUB, number(0, span), one) for one in points)
        best = ctx.fold(tree.Builtin(span, best.type, "leaders", (best, *points)), best, *points)
    return best


def standings(ctx: Checker, span: Span) -> Standings:
    """What the end of a game reports besides its winners and scores."""
    tie_breaks = []
    for declared in ctx.rules.all(syntax.Score):
        for rank in range(len(declared.tie_breaks)):
            with ctx.findings.gathering():
                tie_breaks.append(scores(ctx, span, rank + 1))
    places, teams = (_of_each_seat(ctx, name, span) for name in (brought.FINAL_PLACE, brought.TEAM))
    return Standings(tuple(tie_breaks), places, teams)


def scoring(ctx: Checker) -> Scoring:
    """How to read what `standings` reports."""
    declared, teams = ctx.rules.score, implied.teams(ctx)
    names = survey((declared.value, *ctx.rules.added_to(("score", "")))).words() if declared else ()
    return Scoring(
        len(ctx.players),
        aim_of(ctx),
        score_rows=1 + len(declared.tie_breaks) if declared else 0,
        has_leavers=brought.FINAL_PLACE in ctx.brought,
        team_names=tuple(map(str, teams.members)) if teams else (),
        teams_are_secret=bool(ctx.rules.all(syntax.SecretTeams)),
        score_is_shared=bool(declared) and "player" not in names,
    )


def aim_of(ctx: Checker) -> Aim:
    """What the `players play` line says."""
    aim, known = Aim(), (*Goal, *Company)
    for phrase in (phrase for line in ctx.rules.all(syntax.Aim) for phrase in line.phrases):
        text, span = phrase.text, phrase.span
        with ctx.findings.gathering():
            if text not in known:
                hint = suggestion(text, known)
                raise error("unknown-name.phrase", span, name=text, hint=hint, phrases=known)
            if aim.goal if text in tuple(Goal) else aim.company:
                raise error("duplicate.aim", span)
            if text in (Goal.HIGH_SCORE, Goal.LOW_SCORE) and not ctx.rules.score:
                raise error("incomplete.aim", span, aim=text)
            if text == Company.TEAMS and not implied.teams(ctx):
                raise error("incomplete.teams", span)
            aim = (
                aim._replace(goal=Goal(text))
                if text in tuple(Goal)
                else aim._replace(company=Company(text))
            )
    return aim


def _changed(
    ctx: Checker, name: str, player: syntax.Node | None, span: Span, change: Callable[[Expr], Expr]
) -> tree.Assign:
    if name not in ctx.brought:
        raise RuleplayError()  # The game has its own use for the name, which is reported already.
    owner = typed(ctx, player, ctx.players) if player else None
    return update(ctx, owned(ctx.brought[name], owner, span), span, change)


@checks(syntax.ChangeDirection)
def _change_direction(ctx: Checker, node: syntax.ChangeDirection) -> tree.Assign:
    span = node.span
    return _changed(ctx, brought.PLAY_REVERSED, None, span, lambda old: negated(ctx, old, span))


@checks(syntax.MissesTurn)
def _misses_turn(ctx: Checker, node: syntax.MissesTurn) -> tree.Assign:
    def one_more(old: Expr) -> Expr:
        return arithmetic(ctx, node.span, Op.ADD, convert(ctx, old, Number()), number(1, node.span))

    return _changed(ctx, brought.TURNS_TO_MISS, node.player, node.span, one_more)


@checks(syntax.DropsOut, syntax.Finishes)
def _leaves(ctx: Checker, node: syntax.DropsOut | syntax.Finishes) -> tree.Assign:
    """For the game, a player takes the worst or the best place that is free."""
    span = node.span
    if isinstance(node, syntax.DropsOut) and node.this_round:
        if not implied.has_rounds(ctx):
            raise error("never-ends.round", span)
        yes = tree.Literal(span, TRUTH, (1,))
        return _changed(ctx, brought.OUT_OF_ROUND, node.player, span, lambda _old: yes)

    def place(old: Expr) -> Expr:
        which = "best-place" if isinstance(node, syntax.Finishes) else "worst-place"
        taken = _of_each_seat(ctx, brought.FINAL_PLACE, span)
        return tree.Builtin(span, Optional(Number(1, len(taken))), which, (old, *taken))

    return _changed(ctx, brought.FINAL_PLACE, node.player, span, place)
