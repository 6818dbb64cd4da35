"""Declares the attributes, and gives each its slots and its first values."""

from ruleplay.compiler.check.builtins import PLAY_REVERSED
from ruleplay.compiler.check.constants import constant, resolve_type
from ruleplay.compiler.check.context import Checker
from ruleplay.compiler.check.declarations import declare
from ruleplay.compiler.check.survey import Survey, survey
from ruleplay.compiler.check.turns import TURNS_TO_MISS
from ruleplay.diagnostics import limits
from ruleplay.diagnostics.record import error, unknown, within_limit
from ruleplay.diagnostics.spans import Span
from ruleplay.diagnostics.words import Phrase
from ruleplay.model import tree
from ruleplay.model.attributes import ACTIVE_ADDRESS, Attribute, Words
from ruleplay.model.types import TRUTH, Kind, Number, Optional, blank, width
from ruleplay.syntax import tree as syntax

_MOST_MISSED_TURNS = 100
_SLOTS_A_STEP = 20


def declare_attributes(ctx: Checker, givens: syntax.Nodes) -> None:
    """An attribute that nothing changes gets no slots: it becomes a table of constants."""
    assigned, moved = ctx.survey.assigned() | Survey(givens).assigned(), ctx.survey.moved()
    address = ACTIVE_ADDRESS + 1
    nodes = ctx.rules.all(syntax.Attribute)
    # Some statements bring an attribute with them, so that traces and pictures show it.
    if misses := ctx.survey.all(syntax.MissesTurn):
        nodes.append(_turns_to_miss(misses[0].span))
        assigned.add(f".{TURNS_TO_MISS}")
    if reversals := ctx.survey.all(syntax.ChangeDirection):
        nodes.append(_play_reversed(reversals[0].span))
        assigned.add(PLAY_REVERSED)
    for node in nodes:
        ctx.broken.add(node.name.text)
        with ctx.findings.gathering():
            attribute = _attribute(ctx, node)
            ctx.broken.discard(node.name.text)
            ctx.budget.spend(
                attribute.count * width(attribute.type) // _SLOTS_A_STEP, node.name.span
            )
            name = f".{attribute.name}" if attribute.owner else attribute.name
            attribute.is_piece = name in moved and attribute.type in (
                ctx.fields,
                Optional(ctx.fields),
            )
            if name in assigned:
                attribute.address = address
                address += attribute.count * width(attribute.type)
                what = Phrase("size/size-of-the-games-state")
                within_limit(address, limits.KEPT_SLOTS, what, node.name.span)


def _play_reversed(span: Span) -> syntax.Attribute:
    owner, name = syntax.Owner(span, "the", syntax.Name(span, "table")), PLAY_REVERSED
    return syntax.Attribute(
        span, owner, None, syntax.Name(span, name), syntax.Name(span, "Truth"), None, None
    )


def _turns_to_miss(span: Span) -> syntax.Attribute:
    owner = syntax.Owner(span, "each", syntax.Name(span, "player"))
    count = syntax.Range(span, syntax.Integer(span, 0), syntax.Integer(span, _MOST_MISSED_TURNS))
    return syntax.Attribute(span, owner, None, syntax.Name(span, TURNS_TO_MISS), count, None, None)


def _attribute(ctx: Checker, node: syntax.Attribute) -> Attribute:
    word, name = node.owner.name, node.name
    kinds = {kind.name.lower(): kind for kind in ctx.kinds}
    if node.owner.article == "the":
        if word.text not in ("table", "turn"):
            raise error("unknown-name.owner", node.owner.span)
        attribute = Attribute(node, None, resolve_type(ctx, node.type))
        declare(ctx, name.text, attribute, name.span)
    else:
        if word.text not in kinds:
            raise (
                error("no-board", word.span)
                if word.text == "field"
                else unknown("kind", word.text, word.span, kinds)
            )
        owner = kinds[word.text]
        attribute = Attribute(node, owner, resolve_type(ctx, node.type))
        if isinstance(ctx.members.get((owner, name.text)), Attribute) or (owner, name.text) == (
            ctx.die_kind,
            "face",
        ):
            raise error("duplicate.name", name.span, name=name.text)
        belonging = ctx.members.get((owner, "owner"))
        if owner is ctx.players:
            attribute.seats = tuple(range(len(owner)))
        elif isinstance(belonging, tuple) and belonging[0] is ctx.players:
            attribute.seats = tuple(row[0] for row in belonging[1]())
        ctx.members[owner, name.text] = attribute
    ctx.attributes.append(attribute)
    return attribute


def start_values(ctx: Checker, attribute: Attribute, placed: dict[int, Words]) -> None:
    """Works out an attribute's first values. `placed` has those that the board gives."""
    node, of, owner = attribute.node, attribute.type, attribute.owner
    if node.start is None:
        needs_one = (isinstance(of, Kind) and of is not TRUTH) or (
            isinstance(of, Number) and blank(of) != (0,)
        )
        if needs_one and len(placed) < attribute.count and not ctx.findings.found:
            raise error(
                "incomplete.start", node.name.span, name=attribute.name, type=node.type.span.text
            )
        found = [blank(of)] * attribute.count
    elif owner and owner.name.lower() in survey(node.start).words():
        found = []
        for index in range(len(owner)):
            with ctx.inside():
                ctx.bind(
                    owner.name.lower(), tree.Literal(node.span, owner, (index,)), node.owner.span
                )
                found.append(constant(ctx, node.start, of)[1])
    else:
        found = [constant(ctx, node.start, of)[1]] * attribute.count
    attribute.start = [placed.get(index, words) for index, words in enumerate(found)]
