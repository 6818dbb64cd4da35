"""Makes a value fit a type. What the types alone do not settle is left to a check at run time."""

from collections.abc import Callable

from ruleplay.compiler.check.context import Checker, read
from ruleplay.diagnostics import limits
from ruleplay.diagnostics.record import RuleplayError, error
from ruleplay.diagnostics.spans import Span
from ruleplay.diagnostics.suggestions import sort_named
from ruleplay.diagnostics.words import Phrase, Text
from ruleplay.model import card_nodes as cards
from ruleplay.model import tree
from ruleplay.model.regions import Regions
from ruleplay.model.tree import Expr, Items
from ruleplay.model.types import (
    TRUTH,
    ListOf,
    Number,
    Optional,
    Plain,
    SetOf,
    Type,
    bounds,
    core,
    describe,
    join,
)
from ruleplay.syntax import tree as syntax


def mismatch(found: Type, wanted: Type | Phrase, span: Span) -> RuleplayError:
    """The error for a value of the wrong type."""
    needed = wanted if isinstance(wanted, Phrase) else describe(wanted)
    form = _way_to(found, wanted)
    hint: Text = ""
    if form and len(span.text) < 40:
        hint = Phrase("hint/did-you-mean", name=form.format(span.text))
    return error(
        "type-mismatch", span, text=span.text, found=describe(found), wanted=needed, hint=hint
    )


def _way_to(found: Type, wanted: Type | Phrase) -> str:
    """What makes the one sort of value out of the other, where something obvious does."""
    many, inner = isinstance(found, SetOf | ListOf), core(found)
    if isinstance(wanted, Phrase) or inner is None:
        return ""
    if repr(found) == "Side" and repr(core(wanted)) == "Field":
        return "{}.fields"
    if wanted is TRUTH:
        if many:
            return "any({})"
        return (
            "{} is not none"
            if isinstance(found, Optional)
            else "{} > 0" * isinstance(found, Number)
        )
    if isinstance(wanted, SetOf | ListOf):
        fits = not many and wanted.item and join(inner, wanted.item)
        return ("{{{}}}" if isinstance(wanted, SetOf) else "[{}]") if fits else ""
    if isinstance(wanted, Number):
        return "count({})" if many else "{}.number" * (repr(inner) == "Field")
    if many and join(inner, wanted):
        return "first({})"
    return "field({})" * (isinstance(found, Number) and repr(core(wanted)) == "Field")


def is_collection(value: Expr) -> bool:
    """Whether it is a set or a list."""
    return isinstance(value.type, SetOf | ListOf)


def value_of(ctx: Checker, node: syntax.Node, wanted: Type | None = None) -> Expr:
    """An expression as a stored value. A die's name gives its face unless a die is wanted."""
    return stored(ctx, ctx.check(node, wanted), wanted)


def stored(ctx: Checker, found: Expr | Items, wanted: Type | None) -> Expr:
    """The same for an expression that is checked already."""
    if isinstance(found, Items):
        return collect(ctx, found, wanted)
    if isinstance(found, tree.NamedDie) and core(wanted) is not ctx.die_kind:
        return face(ctx, found, wanted)
    return found


def typed(ctx: Checker, node: syntax.Node, wanted: Type) -> Expr:
    """An expression that must have a type."""
    value = value_of(ctx, node, wanted)
    limit = core(wanted)
    literal = isinstance(node, syntax.Integer) and isinstance(value.type, Number)
    if literal and isinstance(limit, Number) and join(value.type, limit) != limit:
        raise error("out-of-range", node.span, value=node.span.text, **limit._asdict())
    return convert(ctx, value, wanted)


def condition(ctx: Checker, node: syntax.Node) -> Expr:
    """An expression that must be yes or no."""
    return typed(ctx, node, TRUTH)


def number_of(ctx: Checker, node: syntax.Node) -> Expr:
    """An expression that must be a number."""
    return convert(ctx, value_of(ctx, node, Number()), Number())


def plain(ctx: Checker, value: Expr) -> tuple[Expr, Plain]:
    """A value that must be one thing, and not none."""
    inner = core(value.type)
    if inner is None or is_collection(value):
        raise mismatch(value.type, Phrase("wanted/single-thing"), value.span)
    return convert(ctx, value, inner), inner


def face(ctx: Checker, die: Expr, wanted: Type | None) -> Expr:
    """What a die shows. If it could be any of several dice, they must have faces of one sort."""
    die, span = convert(ctx, die, ctx.die_kind), die.span
    ctx.refuse_if_static(span)
    if ctx.broken.intersection(ctx.die_kind.texts):
        raise RuleplayError()
    sorts = [one.type for one in ctx.dice]
    if die.constant and sorts:
        return tree.Face(span, sorts[die.constant[0]], die)
    likely = [core(wanted), *(sort for sort in sorts if isinstance(sort, Number)), *sorts]
    sample = next((one for one in likely if one and any(join(one, s) for s in sorts)), None)
    if sample is None:
        raise error("unknown-name", span, what=sort_named("die"), name=span.text, hint="")
    fits = tuple(int(join(sample, sort) is not None) for sort in sorts)
    shown: Type = sorts[fits.index(1)]
    for sort in sorts:
        shown = join(shown, sort) or shown
    return tree.Face(span, shown, die, fits)


def exact(number: Expr) -> Expr:
    """A number that is known has a range of one."""
    words = number.constant
    return number.but(type=Number(words[0], words[0])) if words else number


def convert(ctx: Checker, value: Expr, to: Type) -> Expr:
    """The value as one of a type. A number keeps its narrower range."""
    have, inner, span = value.type, core(value.type), value.span
    if have == to:
        return value
    if is_collection(value) != isinstance(to, SetOf | ListOf):
        raise mismatch(have, to, span)
    if isinstance(to, SetOf | ListOf):
        return _convert_collection(ctx, value, to)
    if inner is ctx.die_kind and core(to) is not inner:
        return convert(ctx, face(ctx, value, to), to)
    if join(have, to) is None or (inner is None and not isinstance(to, Optional)):
        raise mismatch(have, to, span)
    if not (isinstance(to, Number) and isinstance(inner, Number)):
        return ctx.fold(tree.Convert(span, to, value, to), value)
    narrowed = Number(*(min(max(end, to.low), to.high) for end in inner))
    fits = have == narrowed and join(have, to) == to
    if fits and (narrowed.low == narrowed.high or not value.constant):
        return value
    return exact(ctx.fold(tree.Convert(span, narrowed, value, to), value))


def _convert_collection(ctx: Checker, value: Expr, to: SetOf | ListOf) -> Expr:
    have, item = value.type, core(value.type)
    both = item and to.item and join(item, to.item)
    if item and (to.item is None or (both is None and item is not ctx.die_kind)):
        raise mismatch(have, to, value.span)
    sets = isinstance(have, SetOf) and isinstance(to, SetOf) and both
    longer = isinstance(have, ListOf) and isinstance(to, ListOf) and have.capacity <= to.capacity
    if item is None or sets or (longer and both == to.item):
        return ctx.fold(tree.Convert(value.span, to, value, to), value)
    return collect(ctx, members(value), to, exactly=True)


def set_type(item: Plain, span: Span) -> SetOf:
    """The type of sets of something, if there can be such sets."""
    if isinstance(item, Number) and (item.low < 0 or item.high > limits.MEMBERS):
        raise error("out-of-range.set-of-numbers", span, most=limits.MEMBERS)
    return SetOf(item)


def members(found: Expr | Items) -> Items:
    """The items of what must be a collection."""
    if isinstance(found, Items):
        return found
    of = found.type
    if not isinstance(of, SetOf | ListOf):
        raise mismatch(of, Phrase("wanted/set-or-a-list"), found.span)
    if of.item is None:
        raise error("empty.collection", found.span)
    low, high = bounds(of.item)
    most = of.capacity if isinstance(of, ListOf) else high - low + 1
    return tree.Members(found.span, of.item, most, isinstance(of, SetOf), found)


def one_or_many(found: Expr | Items) -> Items:
    """The items of a collection, or else the one thing."""
    if isinstance(found, Expr) and not is_collection(found):
        return tree.Only(found.span, found.type, 1, True, found)
    return members(found)


def size_of(pile: cards.Cards) -> Expr:
    """How many cards it has."""
    return cards.PileSize(pile.span, Number(0, pile.most), pile.pile)


def items_of(ctx: Checker, node: syntax.Node, wanted: Type | None = None) -> Items:
    """An expression that must be a collection."""
    return members(ctx.check(node, wanted))


def mapped(items: Items, change: Callable[[Expr], Expr]) -> Items:
    """The items, each converted."""
    if isinstance(items, tree.Only):
        value = change(items.value)
        return items.but(item=value.type, value=value)
    item = read(tree.Local("", items.span, items.item))
    value = change(item)
    if value is item:
        return items
    return tree.Comprehension(
        items.span, value.type, items.most, items.distinct, items, item.local, None, value
    )


def _are_regions(items: Items) -> bool:
    if isinstance(items, tree.Comprehension) and isinstance(items.value, tree.Read):
        return items.value.local is items.local and _are_regions(items.source)
    return isinstance(items, Regions)


def collect(ctx: Checker, items: Items, wanted: Type | None, exactly: bool = False) -> Expr:
    """Stores items: as what is wanted, or else as a set if they differ, or as a list."""
    sort, goal, span = core(items.item), core(wanted), items.span
    if sort is None or isinstance(items.item, ListOf):
        raise mismatch(items.item, Phrase("wanted/single-thing-or-a-set"), span)
    if isinstance(items.item, SetOf) and not isinstance(wanted, SetOf) and _are_regions(items):
        raise error("misplaced.regions", span)
    bounded = isinstance(wanted, SetOf) and isinstance(goal, Number) and goal != Number()
    if goal and (exactly or sort is ctx.die_kind or (bounded and bounds(sort).low < 0)):
        sort = goal
    as_set = isinstance(wanted, SetOf) or (items.distinct and not isinstance(wanted, ListOf))
    capacity = wanted.capacity if exactly and isinstance(wanted, ListOf) else items.most
    if capacity > limits.LIST_ITEMS and not exactly:
        of_piles = any(isinstance(node, cards.Cards) for node in tree.walk(items))
        capacity = min(capacity, limits.CARDS * limits.PLAYERS if of_piles else limits.LIST_ITEMS)
    of: Type = ListOf(sort, max(1, capacity))
    if as_set or isinstance(items.item, SetOf):
        of = set_type(sort, span)
    each = of if isinstance(items.item, SetOf) else sort
    return tree.Collect(span, of, mapped(items, lambda item: convert(ctx, item, each)))
