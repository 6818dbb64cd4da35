"""Expressions that name something: locals, declarations, attributes and definitions."""

import re

from ruleplay.compiler.check import builtins, implied, strategies, tiles
from ruleplay.compiler.check.context import Checker, checks
from ruleplay.compiler.check.convert import face, typed
from ruleplay.compiler.check.definitions import arguments_for, score_of, use_definition
from ruleplay.compiler.check.places import (
    contents,
    load,
    local_named,
    no_such_member,
    of_one_owner,
    owned,
    owner_of,
)
from ruleplay.compiler.check.standings import members_of
from ruleplay.diagnostics.record import RuleplayError, error, unknown
from ruleplay.diagnostics.suggestions import nearest
from ruleplay.diagnostics.words import Phrase
from ruleplay.model import tree
from ruleplay.model.attributes import Attribute
from ruleplay.model.tree import Expr, Items
from ruleplay.model.types import TRUTH, Kind, Number, Type, core, describe
from ruleplay.syntax import tree as syntax


@checks(syntax.Name, syntax.Text)
def _name(ctx: Checker, node: syntax.Name | syntax.Text, wanted: Type | None) -> Expr | Items:
    name, span, goal = node.text, node.span, core(wanted)
    if name in ctx.scene.names:
        local, place = local_named(ctx, name, span), ctx.references[span]
        if again := dict(ctx.scene.overtaken).get(place):
            problem = error("ambiguous.choice", span, name=name).also(
                place, Phrase("label/first-choice")
            )
            raise problem.also(again, Phrase("label/second-choice"))
        return load(ctx, local)
    if isinstance(node, syntax.Text):
        raise error("misplaced.text", span)
    meanings = ctx.symbols.get(name, [])
    if len(meanings) > 1:
        members = [pair for pair in meanings if isinstance(pair[0], tree.Literal)]
        types = [vars(member)["type"] for member, _ in members]
        meanings = [pair for pair, of in zip(members, types, strict=True) if of is goal]
        meanings = meanings or [pair for pair in members if isinstance(pair[0], tree.NamedDie)]
        if not meanings:
            raise error("ambiguous", span, name=name, sorts=list(map(describe, types)))
    if meanings:
        symbol, ctx.references[span] = meanings[0]
        if isinstance(symbol, Attribute):
            return contents(ctx, owned(symbol, None, span))
        return (symbol if isinstance(symbol, tree.Literal) else symbol()).but(span=span)
    declared = ctx.callables.get(name)
    if isinstance(declared, syntax.Definition):
        ctx.references[span] = declared.name.span
        return use_definition(ctx, declared, arguments_for(ctx, declared, (), span), span, wanted)
    if declared:
        raise error("misplaced.procedure", span, name=name)
    if found := builtins.named_value(ctx, node):
        return found
    raise _unknown_value(ctx, node, goal)


def _unknown_value(ctx: Checker, node: syntax.Name, goal: Type | None) -> RuleplayError:
    name, span = node.text, node.span
    owners = [kind.name.lower() for kind, member in ctx.members if member == name]
    if owners:
        hint = Phrase("hint/put-the-owner", owner=owners[0])
        if owners[0] == "player":
            hint = Phrase("hint/active-owner", name=name)
        return error("unknown-name.needs-owner", span, name=name, owner=owners[0], hint=hint)
    in_example = any(player in ctx.scene.names for player in ctx.players.texts)
    if not in_example and (seat := re.fullmatch("[Pp]layer_?([1-9][0-9]?)", name)):
        return error("unknown-name.seat", span, name=name, seat=seat[1])
    known = [*ctx.scene.names, *ctx.symbols, *ctx.callables, *ctx.types, *builtins.VALUES]
    problem = unknown("thing", name, span, known)
    if isinstance(goal, Kind) and goal.name[0].isupper() and goal.name not in ("Truth", "Player"):
        narrower = unknown(goal.name.lower(), name, span, goal.texts)
        if nearest(name, goal.texts) or not problem.diagnostics[0].facts["hint"]:
            problem = narrower
    removed = next((at for key, at in ctx.rules.removed.items() if key[1] == name), None)
    return problem.also(removed, Phrase("label/it-is-removed-here"))


@checks(syntax.Member)
def _member(ctx: Checker, node: syntax.Member, wanted: Type | None) -> Expr | Items:
    owner, kind = owner_of(ctx, node)
    member = ctx.members.get((kind, node.name.text))
    if isinstance(member, Attribute):
        return contents(ctx, of_one_owner(member, owner, node.span))
    if member:
        of, rows = member
        if wanted is TRUTH and any(table.kind is kind for table in ctx.tables):
            # A sheet may say yes and no with 1 and 0, and a column without a cross is all 0.
            of = TRUTH if isinstance(of, Number) and 0 <= of.low <= of.high <= 1 else of
        return ctx.fold(tree.Table(node.span, of, rows(), owner))
    if tiles.is_region(ctx, kind):
        return tiles.region_member(ctx, owner, node)
    if kind is ctx.players and node.name.text == "score":
        return score_of(ctx, owner, node.span)
    if node.name.text == "members" and kind is implied.teams(ctx):
        return members_of(ctx, owner, node.span)
    if kind is ctx.die_kind and node.name.text == "face":
        return face(ctx, owner, wanted).but(span=node.span)
    if kind is ctx.die_kind and owner.constant:
        shown = syntax.Member(node.owner.span, node.owner, syntax.Name(node.owner.span, "face"))
        return _member(ctx, syntax.Member(node.span, shown, node.name), wanted)
    raise no_such_member(ctx, kind, node.name)


@checks(syntax.Call)
def _call(ctx: Checker, node: syntax.Call, wanted: Type | None) -> Expr | Items:
    name = node.name.text
    declared = ctx.callables.get(name)
    if isinstance(declared, syntax.Definition) and (
        declared.parameters or name not in builtins.FUNCTIONS
    ):
        ctx.references[node.name.span] = declared.name.span
        arguments = arguments_for(ctx, declared, node.arguments, node.span)
        return use_definition(ctx, declared, arguments, node.span, wanted)
    for kind in (kind for kind, _ in ctx.members if kind not in ctx.kinds):
        own = kind.name.lower() == name and not builtins.takes_one_value(name)
        if own and not (declared or node.arguments[1:]):
            return typed(ctx, node.arguments[0], ctx.types[kind.name]()).but(span=node.span)
    if name in builtins.FUNCTIONS:
        return builtins.call(ctx, node, wanted)
    if declared:
        raise error("misplaced.procedure", node.name.span, name=name)
    if name in ("afterwards", "chance"):
        return strategies.call(ctx, node, wanted)
    raise unknown("definition", name, node.name.span, [*ctx.callables, *builtins.FUNCTIONS])
