"""Declares the attributes, and gives each its slots and its first values."""

from ruleplay.language import limits, syntax
from ruleplay.language.compiled import Attribute, Words
from ruleplay.language.diagnostics import error, unknown, within_limit
from ruleplay.language.lowering.builtins import PLAY_REVERSED
from ruleplay.language.lowering.constants import constant, resolve_type
from ruleplay.language.lowering.context import Context, Value
from ruleplay.language.lowering.declarations import declare
from ruleplay.language.lowering.turns import TURNS_TO_MISS
from ruleplay.language.scan import scan
from ruleplay.language.source import Span
from ruleplay.language.types import TRUTH, Kind, Number, Optional, blank, width

_MOST_MISSED_TURNS = 100
_SLOTS_A_STEP = 20


def declare_attributes(ctx: Context, givens: syntax.Nodes) -> None:
    """An attribute that nothing changes gets no slots: it becomes a table of constants."""
    scans = [scan(node) for node in (*ctx.rules.declarations.values(), *givens)]
    assigned = {name for found in scans for name in found.assigned}
    moved = {name for found in scans for name in found.moved}
    nodes = ctx.rules.all(syntax.Attribute)
    # Some statements bring an attribute with them, so that traces and pictures show it.
    if misses := ctx.occurrences(syntax.MissesTurn):
        nodes.append(_turns_to_miss(misses[0].span))
        assigned.add(f".{TURNS_TO_MISS}")
    if reversals := ctx.occurrences(syntax.ChangeDirection):
        nodes.append(_play_reversed(reversals[0].span))
        assigned.add(PLAY_REVERSED)
    for node in nodes:
        ctx.broken.add(node.name.text)
        with ctx.findings.gathering():
            attribute = _attribute(ctx, node)
            ctx.broken.discard(node.name.text)
            ctx.work(attribute.count * width(attribute.type) // _SLOTS_A_STEP, node.name.span)
            name = f".{attribute.name}" if attribute.owner else attribute.name
            attribute.is_piece = name in moved and attribute.type in (
                ctx.fields,
                Optional(ctx.fields),
            )
            if name in assigned:
                attribute.address = 1 + ctx.code.kept.bit_count()
                size = attribute.address + attribute.count * width(attribute.type)
                within_limit(
                    size, limits.KEPT_SLOTS, "The size of the game's state", node.name.span
                )
                ctx.storage[attribute] = [
                    ctx.code.keep(attribute.count) for _ in range(width(attribute.type))
                ]


def _play_reversed(span: Span) -> syntax.Attribute:
    owner, name = syntax.Owner(span, "the", syntax.Name(span, "table")), PLAY_REVERSED
    return syntax.Attribute(
        span, owner, None, syntax.Name(span, name), syntax.Name(span, "Truth"), None, None
    )


def _turns_to_miss(span: Span) -> syntax.Attribute:
    owner = syntax.Owner(span, "each", syntax.Name(span, "player"))
    count = syntax.Range(span, syntax.Integer(span, 0), syntax.Integer(span, _MOST_MISSED_TURNS))
    return syntax.Attribute(span, owner, None, syntax.Name(span, TURNS_TO_MISS), count, None, None)


def _attribute(ctx: Context, node: syntax.Attribute) -> Attribute:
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


def start_values(ctx: Context, attribute: Attribute, placed: dict[int, Words]) -> None:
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
    elif owner and owner.name.lower() in scan(node.start).names:
        found = []
        for index in range(len(owner)):
            with ctx.inside():
                ctx.bind(owner.name.lower(), Value(owner, (index,)), node.owner.span)
                found.append(constant(ctx, node.start, of)[1])
    else:
        found = [constant(ctx, node.start, of)[1]] * attribute.count
    attribute.start = [placed.get(index, words) for index, words in enumerate(found)]
