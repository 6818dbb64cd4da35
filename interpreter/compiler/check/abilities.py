"""What cards do. `do` runs the blocks that apply to a card, in the order of the files."""

from functools import partial
from itertools import groupby

from ruleplay.compiler.check.additions import around, beside
from ruleplay.compiler.check.blocks import extended
from ruleplay.compiler.check.constants import resolve_type
from ruleplay.compiler.check.context import Checker, checks, read
from ruleplay.compiler.check.convert import condition, mismatch, typed
from ruleplay.compiler.check.definitions import check_count, parameter_types
from ruleplay.compiler.check.survey import survey
from ruleplay.compiler.keys import keyed
from ruleplay.diagnostics import limits
from ruleplay.diagnostics.record import error, unknown, within_limit
from ruleplay.diagnostics.spans import Span
from ruleplay.diagnostics.words import Phrase
from ruleplay.model import card_nodes as cards
from ruleplay.model import tree
from ruleplay.model.types import TRUTH, Kind
from ruleplay.syntax import tree as syntax

_Block = syntax.OwnAbility | syntax.SharedAbility
_WEIGHT = 200
"""What a use counts as. It may come round again, so its real work is counted as the game runs."""


def _declared(ctx: Checker, name: syntax.Name) -> tuple[syntax.Ability, Kind]:
    known = ctx.once(_declared, lambda: {n.name.text: n for n in ctx.rules.all(syntax.Ability)})
    if name.text not in known:
        if not known:
            raise error("incomplete.ability", name.span, name=name.text)
        raise unknown("ability", name.text, name.span, known)
    declared = known[name.text]
    ctx.references[name.span] = declared.name.span
    kind = resolve_type(ctx, declared.kind)
    if not isinstance(kind, Kind):
        raise mismatch(kind, Phrase("wanted/kind-with-named-members"), declared.kind.span)
    return declared, kind


def _blocks(ctx: Checker) -> list[_Block]:
    """A card that a house rule has taken out of its table takes its own blocks along."""
    found = (node for node in ctx.rules.declarations.values() if isinstance(node, _Block))
    gone = {name for sort, name in ctx.rules.removed if sort == "card"}
    return [n for n in found if not (isinstance(n, syntax.OwnAbility) and n.card.text in gone)]


def check_ability_names(ctx: Checker) -> None:
    """Each block must be of a declared ability, and for its kind."""
    for node in _blocks(ctx):
        with ctx.findings.gathering():
            _, kind = _declared(ctx, node.name)
            if isinstance(node, syntax.OwnAbility) and node.card.text not in kind.index:
                raise unknown(kind.name.lower(), node.card.text, node.card.span, kind.texts)
            if isinstance(node, syntax.SharedAbility) and node.variable.text != kind.name.lower():
                raise unknown("kind", node.variable.text, node.variable.span, [kind.name.lower()])


@checks(syntax.Do)
def _do(ctx: Checker, node: syntax.Do) -> cards.Do:
    call = node.call
    name, given = (call.name, call.arguments) if isinstance(call, syntax.Call) else (call, ())
    if not isinstance(name, syntax.Name):
        raise error("no-effect.value", call.span)
    declared, kind = _declared(ctx, name)
    check_count(declared, len(given), call.span)
    types = parameter_types(ctx, declared.parameters)
    arguments = (typed(ctx, node.card, kind), *map(partial(typed, ctx), given, types))
    depth = declared.depth.value if declared.depth else 1
    within_limit(depth, limits.ABILITY_DEPTH, Phrase("size/ability-depth"), declared.span)
    if ctx.scene.around.abilities.count(name.text) < max(depth, 1):
        return cards.Do(node.span, name.text, body_of(ctx, declared, node.span), arguments, depth)
    if not declared.depth:
        problem = error(
            "recursion.ability", node.span, name=name.text, line=declared.span.line_text
        )
        raise problem.also(declared.name.span, Phrase("label/it-is-declared-here"))
    return cards.Do(node.span, name.text, None, arguments, depth)


def body_of(ctx: Checker, declared: syntax.Ability, span: Span) -> tree.Body:
    """One for all cards and arguments, at each depth."""
    name, (_, kind), outer = declared.name.text, _declared(ctx, declared.name), ctx.scene.around
    inner = outer._replace(abilities=tuple(sorted((*outer.abilities, name))))
    key = (declared, inner)
    if key not in ctx.instances:
        body = tree.Body(tree.Role.ABILITY, name, declared.span, syntax.doc_of(declared))
        with ctx.filling(key, body, around=inner, procedures=(), block="ability"):
            card = ctx.declare(tree.Local(kind.name.lower(), declared.kind.span, kind))
            named = zip(
                declared.parameters or (), parameter_types(ctx, declared.parameters), strict=True
            )
            others = (ctx.declare(tree.Local(p.name.text, p.span, of)) for p, of in named)
            body.parameters = (card, *others)
            before = beside(ctx, ("ability", name), "before")
            own = [node for node in _blocks(ctx) if node.name.text == name]
            for sort, run in groupby(own, type):
                branches = [one for node in run if (one := _branch(ctx, node, card, kind))]
                # A card has one block of its own at most, so a run of them is one choice.
                chains = [branches] if sort is syntax.OwnAbility else [[one] for one in branches]
                body.lines += tuple(tree.If(c[0].span, tuple(c), ()) for c in chains if c)
            if ctx.rules.added_to(("ability", name)):
                body.lines = around(ctx, ("ability", name), before, body.lines)
        body.weight = min(body.weight, _WEIGHT)
    return ctx.used(key, span)


def _branch(ctx: Checker, node: _Block, card: tree.Local, kind: Kind) -> tree.Branch | None:
    span, title, text = node.span, "", ""
    with ctx.findings.gathering(), ctx.inside(assigned=survey(node).assigned()):
        if isinstance(node, syntax.OwnAbility):
            name = node.card.text
            if name not in kind.index:
                return None
            own = tree.Literal(node.card.span, kind, (kind.index[name],))
            holds: tree.Expr = tree.Compare(span, TRUTH, "is", read(card), own)
            ctx.bind(card.name, own, card.span)
            title, text = kind.titles.get(name, name), kind.sentences.get(name, "")
        else:
            always = tree.Literal(span, TRUTH, (1,))
            holds = condition(ctx, node.condition) if node.condition else always
        lines = extended(ctx, next(keyed(node))[0], node.body)
        ability = cards.Ability(span, node.name.span, title, text, lines)
        return tree.Branch(span, holds, (ability,))
    return None
