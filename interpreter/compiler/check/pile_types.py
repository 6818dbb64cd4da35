"""The cards that piles begin with. No statement makes or destroys a card, so these are all that
there ever are, and no pile needs more room."""

from collections import Counter

from ruleplay.compiler.check.attributes import for_each_owner
from ruleplay.compiler.check.constants import constant, constant_number
from ruleplay.compiler.check.context import Checker
from ruleplay.compiler.check.convert import mismatch
from ruleplay.diagnostics import limits
from ruleplay.diagnostics.record import RuleplayError, error, unknown, within_limit
from ruleplay.diagnostics.words import Phrase
from ruleplay.model import piles, values
from ruleplay.model.attributes import Attribute, Words
from ruleplay.model.types import Kind, PileOf, Plain, SetOf, Type, bounds, core, join
from ruleplay.syntax import tree as syntax

_REFILLED, _BUT_TOP = "refilled from ", " but its top"


def declare_piles(
    ctx: Checker,
    declared: list[tuple[Attribute, syntax.Attribute]],
    placed: dict[Attribute, dict[int, Words]],
) -> None:
    """Gives each its real type and its first cards. `placed` has those that the board gives."""
    shuffled = {name.lstrip(".") for name in ctx.survey.shuffled()}
    starts = {attribute: _first_cards(ctx, attribute, node) for attribute, node in declared}
    for attribute, piles_of_fields in starts.items():
        for field, cards in placed.get(attribute, {}).items():
            piles_of_fields[field] = list(cards)
    for attribute, node in declared:
        item = core(attribute.type)
        assert item and isinstance(node.type, syntax.PileType)
        alike = [other for other in starts if core(other.type) == item]
        pack = Counter(card for other in alike for cards in starts[other] for card in cards)
        if not pack and ctx.findings.found:
            raise RuleplayError()  # the pile with the cards may be the one that has an error
        if not pack:
            raise error("empty.pack", node.type.span, kind=node.type.item.text)
        within_limit(pack.total(), limits.CARDS, Phrase("size/cards"), node.type.span)
        if other := next((one for one in alike if one.per_round != attribute.per_round), None):
            problem = error(
                "conflict.round-piles", attribute.head, name=attribute.name, other=other.name
            )
            raise problem.also(other.head, Phrase("label/it-is-declared-here"))
        capacity = constant_number(ctx, node.type.capacity) if node.type.capacity else pack.total()
        if capacity < max(1, *map(len, starts[attribute])):
            raise error(
                "list-full.pile", node.type.span, name=attribute.name, count=max(capacity, 0)
            )
        attribute.refill = _refill(attribute, node, alike)
        is_shuffled = attribute.name in shuffled or attribute.refill is not None
        of = PileOf(item, min(capacity, pack.total()), max(pack.values()) == 1, is_shuffled)
        attribute.type, attribute.start = of, [piles.pack(of, cards) for cards in starts[attribute]]


def _first_cards(ctx: Checker, attribute: Attribute, node: syntax.Attribute) -> list[list[int]]:
    item = core(attribute.type)
    assert item
    if node.start is None:
        return [[]] * attribute.count
    starts = for_each_owner(ctx, attribute, node.start, None, SetOf(item))
    return [_cards(ctx, item, *start, node.start) for start in starts]


def placed_cards(ctx: Checker, of: PileOf, node: syntax.Node) -> Words:
    """Those that a line of the board puts on a field, from the top down."""
    return tuple(_cards(ctx, of.item, *constant(ctx, node, None, SetOf(of.item)), node))


def _cards(ctx: Checker, item: Plain, of: Type, words: Words, node: syntax.Node) -> list[int]:
    """A set has each card as often as its table says."""
    if (inner := core(of)) and join(inner, item) is None:
        raise mismatch(of, SetOf(item), node.span)
    cards = values.members(of, words)
    low, high = bounds(item)
    if stray := [card for card in cards if not low <= card <= high]:
        raise error("out-of-range", node.span, value=stray[0], low=low, high=high)
    copies = ctx.members.get((item, "copies")) if isinstance(item, Kind) else None
    if not isinstance(of, SetOf) or copies is None:
        return cards
    rows = copies.start if isinstance(copies, Attribute) else copies[1]()
    within_limit(
        sum(rows[card][0] for card in cards), limits.CARDS, Phrase("size/cards"), node.span
    )
    return [card for card in cards for _ in range(rows[card][0])]


def _refill(
    pile: Attribute, node: syntax.Attribute, alike: list[Attribute]
) -> tuple[Attribute, int] | None:
    """The same owner's pile of that name, or else the table's."""
    for phrase in node.phrases or ():
        if phrase.text.startswith(_REFILLED):
            name = phrase.text.removeprefix(_REFILLED).removesuffix(_BUT_TOP)
            near = [one for one in alike if one.owner in (None, pile.owner) and one is not pile]
            for other in sorted(near, key=lambda one: one.owner is None):
                if other.name == name:
                    return other, int(phrase.text.endswith(_BUT_TOP))
            raise unknown("pile", name, phrase.span, (one.name for one in near))
    return None
