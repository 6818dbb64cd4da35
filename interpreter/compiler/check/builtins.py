"""The names and functions that every game has. A game's own declaration hides any of them."""

from collections.abc import Callable

from ruleplay.compiler.check import geometry, rays, regions, tiles
from ruleplay.compiler.check.collections import as_set, everything
from ruleplay.compiler.check.constants import constant_number
from ruleplay.compiler.check.context import Checker
from ruleplay.compiler.check.convert import (
    collect,
    convert,
    exact,
    is_collection,
    items_of,
    mapped,
    members,
    mismatch,
    number_of,
    one_or_many,
    plain,
    size_of,
    value_of,
)
from ruleplay.compiler.check.implied import has_rounds
from ruleplay.compiler.check.operators import number
from ruleplay.compiler.check.placements import placements
from ruleplay.compiler.check.standings import leaders, opponents, remaining, seat_after
from ruleplay.diagnostics import limits
from ruleplay.diagnostics.record import error, within_limit
from ruleplay.diagnostics.spans import Span
from ruleplay.diagnostics.words import Phrase
from ruleplay.machine.instructions import WORD_BITS, bits, join_words
from ruleplay.model import card_nodes as cards
from ruleplay.model import tree
from ruleplay.model.tree import Expr, Items, range_of
from ruleplay.model.types import TRUTH, Kind, ListOf, Number, Optional, SetOf, Type, bounds, core
from ruleplay.syntax import tree as syntax

VALUES = (
    "active",
    "players",
    "opponents",
    "remaining",
    "leaders",
    "turn_number",
    "dice",
    "empty",
    "free_places",
    *geometry.VALUES,
)
_MOST_IN_SUBSETS = 16
_HIGHEST_SUMMED_BY_TABLE = 23


def named_value(ctx: Checker, node: syntax.Name) -> Expr | None:
    """A built-in name, or a kind's name, which stands for the set of all its members."""
    name, span = node.text, node.span
    if name in ("active", "opponents"):
        ctx.refuse_if_static(span)
        return tree.Active(span, ctx.players) if name == "active" else opponents(ctx, span)
    if name == "remaining":
        return remaining(ctx, span)
    if name == "turn_number":
        ctx.refuse_if_static(span)
        return tree.TurnNumber(span, Number(1, limits.NUMBER))
    if name == "round_number" and not has_rounds(ctx):
        raise error("never-ends.round", span)
    if name in ("players", "dice"):
        return everything(ctx.players if name == "players" else ctx.die_kind, span)
    if name == "empty":
        return tree.Literal(span, SetOf(None), (0,))
    if name == "free_places":
        return tiles.free_places(ctx, span)
    if name == "leaders":
        return leaders(ctx, span)
    of = ctx.types[name]() if name in ctx.types else None
    if isinstance(of, Kind | Number) and 0 <= bounds(of).low <= bounds(of).high <= limits.MEMBERS:
        return everything(of, span)
    return geometry.named_value(ctx, node)


def _made(ctx: Checker, span: Span, of: Type, name: str, *arguments: Expr | Items) -> Expr:
    """What `lower/builtins.py` emits under that name."""
    return ctx.fold(tree.Builtin(span, of, name, arguments), *arguments)


def _neighbour(ctx: Checker, node: syntax.Call, _wanted: Type | None) -> Expr:
    value, kind = plain(ctx, value_of(ctx, node.arguments[0]))
    if not isinstance(kind, Kind):
        raise mismatch(kind, Phrase("wanted/player-or-a-member-of-a-kind"), value.span)
    if kind is ctx.fields:
        steps = 1 if node.name.text == "after" else -1
        raise error("type-mismatch.after", node.span, text=value.span.text, steps=steps)
    if kind is ctx.players:
        return seat_after(ctx, value, node.span, node.name.text == "before")
    return _made(ctx, node.span, kind, node.name.text, value)


def _counted(ctx: Checker, node: syntax.Call) -> Expr | Items:
    """`any` and `count` look for a yes among truths, and for anything at all among the rest."""
    found = ctx.expression(node.arguments[0])
    if isinstance(found, Expr) and is_collection(found) and core(found.type) is not TRUTH:
        return found
    return members(found)


def _any(ctx: Checker, node: syntax.Call, _wanted: Type | None) -> Expr:
    things = _counted(ctx, node)
    if isinstance(things, cards.Cards):
        return tree.Compare(node.span, TRUTH, ">", size_of(things), number(0, node.span))
    return _made(ctx, node.span, TRUTH, "any", things)


def _all(ctx: Checker, node: syntax.Call, _wanted: Type | None) -> Expr:
    items = items_of(ctx, node.arguments[0])
    if items.item is not TRUTH:
        raise error("type-mismatch.all", items.span)
    return _made(ctx, node.span, TRUTH, "all", items)


def _count(ctx: Checker, node: syntax.Call, _wanted: Type | None) -> Expr:
    things = _counted(ctx, node)
    if isinstance(things, cards.Cards):
        return size_of(things).but(span=node.span)
    size = _made(ctx, node.span, Number(), "count", things)
    if size.constant:
        return exact(size)
    return convert(ctx, size.but(type=Number(0, members(things).most)), Number())


def _sum(ctx: Checker, node: syntax.Call, _wanted: Type | None) -> Expr:
    found = ctx.expression(node.arguments[0])
    if isinstance(found, Expr) and isinstance(found.type, SetOf):
        item = found.type.item
        if isinstance(item, Number) and item.high <= _HIGHEST_SUMMED_BY_TABLE:
            most = sum(range(item.low, item.high + 1))
            return _made(ctx, node.span, Number(0, most), "sum", found)
    items = mapped(members(found), lambda item: convert(ctx, item, Number()))
    assert isinstance(items.item, Number)
    reach = Number(min(0, items.item.low * items.most), max(0, items.item.high * items.most))
    return convert(ctx, _made(ctx, node.span, reach, "sum", items), Number())


def _extreme(ctx: Checker, node: syntax.Call, _wanted: Type | None) -> Expr:
    """`min` or `max`: of several numbers, or of a collection, which gives none if it is empty."""
    name = node.name.text
    if len(node.arguments) > 1:
        numbers = [number_of(ctx, argument) for argument in node.arguments]
        ends = zip(*map(range_of, numbers), strict=True)
        reach = Number(*(min(end) if name == "min" else max(end) for end in ends))
        return _made(ctx, node.span, reach, name, *numbers)
    items = items_of(ctx, node.arguments[0])
    if items.item is ctx.die_kind:
        items = mapped(items, lambda die: convert(ctx, die, Number()))
    return _one_of(ctx, node, items)


def _one_of(ctx: Checker, node: syntax.Call, items: Items) -> Expr:
    items = mapped(items, lambda item: plain(ctx, item)[0])
    return _made(ctx, node.span, Optional(core(items.item)), node.name.text, items)


def _end(ctx: Checker, node: syntax.Call, wanted: Type | None) -> Expr:
    """`first` or `last` of a collection; none if it is empty."""
    hint = core(wanted)
    found = ctx.expression(node.arguments[0], SetOf(hint) if isinstance(hint, Kind) else None)
    if isinstance(found, cards.Cards):
        position = number(1, node.span) if node.name.text == "first" else size_of(found)
        return cards.CardAt(node.span, Optional(core(found.item)), found.pile, position)
    if node.name.text == "first" and isinstance(found, Expr) and isinstance(found.type, SetOf):
        item = found.type.item
        if item is None or bounds(item).high < WORD_BITS:
            return _made(ctx, node.span, Optional(item), "first", found)
    return _one_of(ctx, node, members(found))


def _abs(ctx: Checker, node: syntax.Call, _wanted: Type | None) -> Expr:
    value = number_of(ctx, node.arguments[0])
    low, high = range_of(value)
    return _made(ctx, node.span, Number(0, max(-low, high)), "abs", value)


def _subsets(ctx: Checker, node: syntax.Call, _wanted: Type | None) -> Items:
    whole = as_set(ctx, value_of(ctx, node.arguments[0], SetOf(None)), None)
    size, span = members(whole).most, whole.span
    within_limit(size, _MOST_IN_SUBSETS, Phrase("size/things-in-subsets"), span)
    within_limit(
        bounds(core(whole.type) or TRUTH).high,
        WORD_BITS - 1,
        Phrase("size/number-in-subsets"),
        span,
    )
    return tree.Subsets(node.span, whole.type, 1 << size, False, whole)


def _copies(ctx: Checker, node: syntax.Call, wanted: Type | None) -> Expr:
    count = number_of(ctx, node.arguments[0])
    things = value_of(ctx, node.arguments[1], SetOf(core(wanted)))
    of, words = things.type, things.constant
    if words is None or not (count.constant or ctx.scene.static):
        return collect(ctx, _repeated(count, one_or_many(things), node.span), ListOf(None, 1))
    times = constant_number(ctx, node.arguments[0])
    if isinstance(of, SetOf):
        words = tuple(bits(join_words(words)))
    elif isinstance(of, ListOf):
        words = words[1 : words[0] + 1]
    else:
        things = plain(ctx, things)[0]
    within_limit(times * len(words), limits.LIST_ITEMS, Phrase("size/length-of-a-list"), node.span)
    items = [word for word in words for _ in range(times)]
    made = ListOf(core(of) if items else None, len(items))
    return tree.Literal(node.span, made, (len(items), *items), (things,))


def _repeated(count: Expr, items: Items, span: Span) -> Items:
    most = max(0, range_of(count).high) * items.most
    return tree.Repeated(span, items.item, most, False, items, count)


Function = Callable[[Checker, syntax.Call, Type | None], Expr | Items]

FUNCTIONS: dict[str, tuple[Function, tuple[str, ...]]] = {
    "any": (_any, ("things",)),
    "all": (_all, ("truths",)),
    "count": (_count, ("things",)),
    "sum": (_sum, ("numbers",)),
    "min": (_extreme, ("numbers", "...")),
    "max": (_extreme, ("numbers", "...")),
    "first": (_end, ("things",)),
    "last": (_end, ("things",)),
    "abs": (_abs, ("number",)),
    "after": (_neighbour, ("player",)),
    "before": (_neighbour, ("player",)),
    "subsets": (_subsets, ("things",)),
    "placements": (placements, ("thing",)),
    "copies": (_copies, ("number", "things")),
    "turnings": (tiles.turnings, ("tile",)),
    "fits": (tiles.fits, ("tile", "place", "direction")),
    "region_at": (tiles.region_at, ("place", "direction")),
    "regions_at": (tiles.regions_at, ("places",)),
    "field": (geometry.numbered_field, ("number",)),
    "ahead": (rays.ahead, ("field", "steps", "[label]")),
    "between": (rays.between, ("field", "steps", "[label]")),
    "ray": (rays.ray, ("field", "direction", "[fields]")),
    "beyond": (rays.beyond, ("field", "direction", "fields")),
    "connected": (regions.connected, ("from", "within")),
    "regions": (regions.regions_of, ("fields",)),
    "distance": (regions.distance, ("from", "to", "[label]")),
    "column": (geometry.line, ("number",)),
    "row": (geometry.line, ("number",)),
    "in_a_row": (geometry.in_a_row, ("number", "fields")),
}


def takes_one_value(name: str) -> bool:
    """Whether a built-in function can be used with just one."""
    return name in FUNCTIONS and sum(map(str.isalpha, FUNCTIONS[name][1])) <= 1


def call(ctx: Checker, node: syntax.Call, wanted: Type | None) -> Expr | Items:
    """A use of a built-in function."""
    name, given = node.name.text, len(node.arguments)
    function, parameters = FUNCTIONS[name]
    needed = sum(parameter.isalpha() for parameter in parameters)
    if given < needed or (given > len(parameters) and "..." not in parameters):
        form = f"{name}({', '.join(parameters)})"
        key = "argument-count.few" if given < needed else "argument-count"
        raise error(key, node.span, name=name, form=form)
    return function(ctx, node, wanted)
