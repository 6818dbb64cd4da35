"""Expressions that make or look into sets and lists."""

from ruleplay.compiler.check.context import Checker, checks, read
from ruleplay.compiler.check.convert import (
    collect,
    condition,
    convert,
    face,
    is_collection,
    items_of,
    members,
    mismatch,
    number_of,
    plain,
    set_type,
    stored,
    typed,
    value_of,
)
from ruleplay.compiler.check.places import contents, of_two_owners
from ruleplay.diagnostics import limits
from ruleplay.diagnostics.record import error, within_limit
from ruleplay.diagnostics.spans import Span
from ruleplay.diagnostics.words import Phrase
from ruleplay.machine.instructions import Op, split_words
from ruleplay.model import card_nodes as cards
from ruleplay.model import tree
from ruleplay.model.tree import Expr, Items, range_of
from ruleplay.model.types import (
    TRUTH,
    Kind,
    ListOf,
    Number,
    Plain,
    SetOf,
    Type,
    bounds,
    core,
    join,
    width,
)
from ruleplay.syntax import tree as syntax


def constant_set(item: Plain, mask: int, span: Span, *parts: Expr) -> tree.Literal:
    """The set with these bits."""
    return tree.Literal(span, SetOf(item), split_words(mask, width(SetOf(item))), parts)


def everything(item: Plain, span: Span, *parts: Expr) -> tree.Literal:
    """The set of all values of a type."""
    low, high = bounds(item)
    return constant_set(item, (1 << high + 1) - (1 << low), span, *parts)


def as_set(ctx: Checker, value: Expr, like: Type | None) -> Expr:
    """A set as it is, a list's items, or the set of one thing."""
    goal, sort = core(like), core(value.type)
    if isinstance(value.type, SetOf):
        return value
    if isinstance(value.type, ListOf):
        if sort is None:
            return tree.Literal(value.span, SetOf(None), (0,), (value,))
        return collect(ctx, members(value), SetOf(goal))
    if goal and sort is ctx.die_kind and goal is not sort:
        value = face(ctx, value, goal)
    elif isinstance(sort, Number) and (sort.low < 0 or sort.high > limits.MEMBERS):
        bounded = isinstance(goal, Number) and goal.low >= 0 and goal.high <= limits.MEMBERS
        value = convert(ctx, value, goal) if goal and bounded else value
    value, item = plain(ctx, value)
    return ctx.fold(tree.Single(value.span, set_type(item, value.span), value), value)


def contains(ctx: Checker, item: Expr, among: Expr, span: Span) -> Expr:
    """Whether a thing, or each of several, is in a collection."""
    sort = core(among.type)
    if not is_collection(among):
        raise mismatch(among.type, Phrase("wanted/set-or-a-list"), among.span)
    if sort and item.type is ctx.die_kind and sort is not ctx.die_kind:
        item = face(ctx, item, sort)
    known = core(item.type)
    if sort and known and join(sort, known) is None:
        raise mismatch(among.type, SetOf(known), among.span)
    if is_collection(item):
        item, among = as_set(ctx, item, None), as_set(ctx, among, None)
    return ctx.fold(tree.Contains(span, TRUTH, item, among), item, among)


@checks(syntax.SetOf)
def _set(ctx: Checker, node: syntax.SetOf, wanted: Type | None) -> Expr:
    of: Type = SetOf(None)
    sets = []
    for item in node.items or ():
        known = core(of)
        like = SetOf(core(wanted) or (known if isinstance(known, Kind) else None))
        more = as_set(ctx, value_of(ctx, item, like), like)
        both = join(of, more.type)
        if both is None:
            raise mismatch(core(more.type) or more.type, known or of, item.span)
        of = both
        sets.append(more)
    return ctx.fold(tree.Union(node.span, of, tuple(sets)), *sets)


@checks(syntax.ListOf)
def _list(ctx: Checker, node: syntax.ListOf, wanted: Type | None) -> Expr:
    items = node.items or ()
    within_limit(len(items), limits.LIST_ITEMS, Phrase("size/length-of-a-list"), node.span)
    if len(items) == 1 and isinstance(items[0], syntax.Mapping | syntax.Where | syntax.Range):
        made = value_of(ctx, items[0], ListOf(core(wanted), limits.LIST_ITEMS))
        return ctx.fold(tree.Convert(node.span, made.type, made, made.type), made)
    sort: Plain | None = None
    values = []
    for item in items:
        value, found = plain(ctx, value_of(ctx, item, core(wanted) or sort))
        if sort and join(sort, found) is None:
            raise mismatch(found, sort, item.span)
        sort = core(join(sort or found, found))
        values.append(value)
    return ctx.fold(tree.Listed(node.span, ListOf(sort, len(values)), tuple(values)))


@checks(syntax.Range)
def _range(ctx: Checker, node: syntax.Range, wanted: Type | None) -> Expr | Items:
    by_name = not isinstance(node.first, syntax.Integer) and isinstance(core(wanted), Kind)
    first = value_of(ctx, node.first, core(wanted) if by_name else None)
    if isinstance(first.type, Kind) and first.type is not ctx.die_kind:
        return _members_between(ctx, first.type, first, node)
    first, last = convert(ctx, first, Number()), number_of(ctx, node.last)
    if first.constant and last.constant:
        (low,), (high,) = first.constant, last.constant
        if ctx.fields and core(wanted) is ctx.fields:
            return constant_set(
                ctx.fields, _numbered(ctx.fields, low, high), node.span, first, last
            )
        if 0 <= low <= high <= limits.MEMBERS and not isinstance(wanted, ListOf):
            return everything(Number(low, high), node.span, first, last)
    low = range_of(first).low
    item = Number(low, max(low, range_of(last).high))
    return tree.Numbers(node.span, item, item.high - low + 1, low >= 0, first, last)


def _members_between(ctx: Checker, kind: Kind, first: Expr, node: syntax.Range) -> Expr:
    """In the order of the kind; between two numbered fields, by their numbers, as on a board."""
    last = typed(ctx, node.last, kind)
    if not (first.constant and last.constant):
        return tree.MemberRange(node.span, SetOf(kind), first, last)
    (start,), (end,) = first.constant, last.constant
    low, high = kind.members[start], kind.members[end]
    mask = sum(1 << index for index in range(start, end + 1))
    if kind is ctx.fields and isinstance(low, int) and isinstance(high, int):
        mask = _numbered(kind, low, high)
    return constant_set(kind, mask, node.span, first, last)


def _numbered(fields: Kind, low: int, high: int) -> int:
    return sum(1 << at for n, at in fields.index.items() if isinstance(n, int) and low <= n <= high)


def selected(
    ctx: Checker, items: Items, variable: syntax.Name, wish: syntax.Node | None
) -> tree.Comprehension:
    """The items for which a condition holds. The variable stays in the present scope."""
    local = ctx.declare(tree.Local(variable.text, variable.span, items.item))
    holds = condition(ctx, wish) if wish else None
    return tree.Comprehension(
        items.span, items.item, items.most, items.distinct, items, local, holds, read(local)
    )


@checks(syntax.Where)
def _where(ctx: Checker, node: syntax.Where, wanted: Type | None) -> Items:
    head = node.subject
    if not (
        isinstance(head, syntax.Compare)
        and head.operator == "in"
        and isinstance(head.left, syntax.Name)
    ):
        raise error("misplaced.where", head.span)
    hint = SetOf(core(wanted)) if isinstance(wanted, SetOf | ListOf) else None
    items = items_of(ctx, head.right, hint if not isinstance(head.right, syntax.Range) else None)
    with ctx.inside():
        return selected(ctx, items, head.left, node.condition).but(span=node.span)


@checks(syntax.Mapping)
def _mapping(ctx: Checker, node: syntax.Mapping, wanted: Type | None) -> Items:
    with ctx.inside():
        items = selected(ctx, items_of(ctx, node.among), node.variable, node.condition)
        value = value_of(ctx, node.value, core(wanted))
    return items.but(span=node.span, item=value.type, distinct=False, value=value)


def item_of(ctx: Checker, items: Expr, node: syntax.Index) -> tree.Index:
    """One item of what must be a list."""
    if not isinstance(items.type, ListOf) or items.type.item is None:
        raise mismatch(items.type, Phrase("wanted/list"), node.owner.span)
    return tree.Index(node.span, items.type.item, items, number_of(ctx, node.position))


@checks(syntax.Index)
def _index(ctx: Checker, node: syntax.Index, wanted: Type | None) -> Expr | Items:
    if place := of_two_owners(ctx, node):
        return contents(ctx, place)
    hint = ListOf(core(wanted), limits.LIST_ITEMS)
    found = ctx.expression(node.owner, hint)
    if isinstance(found, cards.Cards):
        return cards.CardAt(node.span, found.item, found.pile, number_of(ctx, node.position))
    if node.owner.span.text == "players" and isinstance(found, tree.Literal):
        seat = convert(ctx, number_of(ctx, node.position), Number(1, len(ctx.players)))
        if isinstance(seat, tree.Convert):
            seat = seat.but(fault="out-of-range.seat")
        first = tree.Literal(node.span, Number(1, 1), (1,))
        return ctx.fold(tree.Arithmetic(node.span, ctx.players, Op.SUB, seat, first), seat)
    item = item_of(ctx, stored(ctx, found, hint), node)
    return ctx.fold(item, item.items, item.position)
