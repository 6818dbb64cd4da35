"""Expressions that make or look into sets and lists."""

from collections.abc import Callable

from ruleplay.language import limits, syntax
from ruleplay.language.diagnostics import error, within_limit
from ruleplay.language.lowering import bitsets
from ruleplay.language.lowering.context import Context, Stream, Value, expression
from ruleplay.language.lowering.convert import (
    as_number,
    collect,
    condition,
    convert,
    counted,
    face,
    in_range,
    items_of,
    mismatch,
    number_of,
    plain,
    set_type,
    stream,
    typed,
    value_of,
)
from ruleplay.language.source import Span
from ruleplay.language.types import (
    NONE,
    Kind,
    ListOf,
    Number,
    Optional,
    Plain,
    SetOf,
    Type,
    blank,
    bounds,
    core,
    join,
    width,
)
from ruleplay.machine.instructions import Op, Operand, split_words


def is_collection(value: Value) -> bool:
    """Whether it is a set or a list."""
    return isinstance(value.type, SetOf | ListOf)


def constant_set(item: Plain, mask: int) -> Value:
    """The set with these bits."""
    return Value(SetOf(item), split_words(mask, width(SetOf(item))))


def everything(item: Plain) -> Value:
    """The set of all values of a type."""
    low, high = bounds(item)
    return constant_set(item, (1 << high + 1) - (1 << low))


def as_set(ctx: Context, value: Value, like: Type | None, span: Span) -> Value:
    """A set as it is, a list's items, or the set of one thing."""
    goal = core(like)
    if isinstance(value.type, SetOf):
        return value
    if isinstance(value.type, ListOf):
        if value.type.item is None:
            return Value(SetOf(None), (0,))
        return collect(ctx, stream(ctx, value, span), SetOf(goal), span)
    sort = core(value.type)
    if goal and sort is ctx.die_kind and goal is not sort:
        value = face(ctx, value, goal, span)
    elif isinstance(sort, Number) and (sort.low < 0 or sort.high > limits.MEMBERS):
        bounded = isinstance(goal, Number) and goal.low >= 0 and goal.high <= limits.MEMBERS
        value = convert(ctx, value, goal, span) if goal and bounded else value
    word, item = plain(ctx, value, span)
    of = set_type(item, span)
    return Value(of, bitsets.single(ctx.code, width(of), word))


def contains(ctx: Context, among: Value, item: Value, span: Span) -> Operand:
    """Whether a thing, or each of several, is in a collection. None never is."""
    code, sort = ctx.code, core(among.type)
    if not is_collection(among):
        raise mismatch(among.type, "a set or a list", span)
    if sort and item.type is ctx.die_kind and sort is not ctx.die_kind:
        item = face(ctx, item, sort, span)
    known = core(item.type)
    if sort and known and join(sort, known) is None:
        raise mismatch(among.type, SetOf(known), span)
    if is_collection(item):
        part, whole = (as_set(ctx, side, None, span).words for side in (item, among))
        return code.negate(bitsets.occupied(code, bitsets.without(code, part, whole)))
    if sort is None or known is None:
        return 0
    if isinstance(among.type, ListOf):
        length, *items = among.words
        hits = [
            code.op(Op.AND, code.op(Op.LT, place, length), code.op(Op.EQ, word, item.word))
            for place, word in enumerate(items)
        ]
        return code.fold(Op.OR, hits)
    reach = bounds(known)._replace(low=NONE) if isinstance(item.type, Optional) else bounds(known)
    inside = in_range(ctx, item.word, reach, 0, bounds(sort).high)
    if inside == 0:
        return 0
    found = bitsets.has(code, among.words, code.select(inside, item.word, 0))
    return found if inside == 1 else code.op(Op.AND, inside, found)


@expression(syntax.SetOf)
def _set(ctx: Context, node: syntax.SetOf, wanted: Type | None) -> Value:
    result = Value(SetOf(None), (0,))
    for item in node.items or ():
        known = core(result.type)
        like = SetOf(core(wanted) or (known if isinstance(known, Kind) else None))
        more = as_set(ctx, value_of(ctx, item, like), like, item.span)
        both = join(result.type, more.type)
        if both is None:
            raise mismatch(core(more.type) or more.type, known or result.type, item.span)
        result = Value(both, bitsets.combine(ctx.code, Op.OR, result.words, more.words))
    return result


@expression(syntax.ListOf)
def _list(ctx: Context, node: syntax.ListOf, wanted: Type | None) -> Value:
    items = node.items or ()
    within_limit(len(items), limits.LIST_ITEMS, "The length of a list", node.span)
    if len(items) == 1 and isinstance(items[0], syntax.Mapping | syntax.Where | syntax.Range):
        return value_of(ctx, items[0], ListOf(core(wanted), limits.LIST_ITEMS))
    sort: Plain | None = None
    words = []
    for item in items:
        word, found = plain(ctx, value_of(ctx, item, core(wanted) or sort), item.span)
        if sort and join(sort, found) is None:
            raise mismatch(found, sort, item.span)
        sort = core(join(sort or found, found))
        words.append(word)
    return Value(ListOf(sort, len(words)), (len(words), *words))


@expression(syntax.Range)
def _range(ctx: Context, node: syntax.Range, wanted: Type | None) -> Value | Stream:
    by_name = not isinstance(node.first, syntax.Integer)
    start = value_of(
        ctx, node.first, core(wanted) if by_name and isinstance(core(wanted), Kind) else None
    )
    if isinstance(start.type, Kind) and start.type is not ctx.die_kind:
        return _members_between(ctx, start.type, start.word, node)
    first, first_range = as_number(ctx, start, node.first.span)
    last, last_range = number_of(ctx, node.last)
    item = Number(first_range.low, max(first_range.low, last_range.high))
    if isinstance(first, int) and isinstance(last, int):
        if ctx.fields and core(wanted) is ctx.fields:
            return _numbered(ctx.fields, first, last)
        if 0 <= first <= last <= limits.MEMBERS and not isinstance(wanted, ListOf):
            return everything(Number(first, last))
    most = item.high - item.low + 1

    def each(body: Callable[[Value], None]) -> None:
        def visit(word: Operand) -> None:
            counted(ctx, most, node.span, lambda: body(Value(item, (word,))))

        bitsets.count_up(ctx.code, first, last, visit)

    return Stream(each, most, item.low >= 0)


def _members_between(ctx: Context, kind: Kind, first: Operand, node: syntax.Range) -> Value:
    """In the order of the kind; between two numbered fields, by their numbers, as on a board."""
    last = typed(ctx, node.last, kind).word
    if not (isinstance(first, int) and isinstance(last, int)):
        words = ctx.code.copy(blank(SetOf(kind)))
        bitsets.count_up(ctx.code, first, last, lambda at: bitsets.include(ctx.code, words, at))
        return Value(SetOf(kind), words)
    low, high = kind.members[first], kind.members[last]
    if kind is ctx.fields and isinstance(low, int) and isinstance(high, int):
        return _numbered(kind, low, high)
    return constant_set(kind, sum(1 << index for index in range(first, last + 1)))


def _numbered(fields: Kind, low: int, high: int) -> Value:
    inside = (at for n, at in fields.index.items() if isinstance(n, int) and low <= n <= high)
    return constant_set(fields, sum(1 << index for index in inside))


def selected(
    ctx: Context, items: Stream, variable: syntax.Name, wish: syntax.Node | None
) -> Stream:
    """The items for which a condition holds. The loop's body sees the variable too."""

    def each(body: Callable[[Value], None]) -> None:
        def visit(item: Value) -> None:
            with ctx.inside():
                ctx.bind(variable.text, item, variable.span)
                with ctx.code.when(condition(ctx, wish) if wish else 1):
                    body(item)

        items.each(visit)

    return items._replace(each=each)


def _sealed(ctx: Context, items: Stream) -> Stream:
    """The same stream, whose own variables the loop's body does not see."""

    def each(body: Callable[[Value], None]) -> None:
        names = ctx.scene.names

        def visit(item: Value) -> None:
            with ctx.inside(names=names.new_child()):
                body(item)

        items.each(visit)

    return items._replace(each=each)


@expression(syntax.Where)
def _where(ctx: Context, node: syntax.Where, wanted: Type | None) -> Stream:
    head = node.subject
    if not (
        isinstance(head, syntax.Compare)
        and head.operator == "in"
        and isinstance(head.left, syntax.Name)
    ):
        raise error("misplaced.where", head.span)
    hint = SetOf(core(wanted)) if isinstance(wanted, SetOf | ListOf) else None
    items = items_of(ctx, head.right, hint if not isinstance(head.right, syntax.Range) else None)
    return _sealed(ctx, selected(ctx, items, head.left, node.condition))


@expression(syntax.Mapping)
def _mapping(ctx: Context, node: syntax.Mapping, wanted: Type | None) -> Stream:
    items = selected(ctx, items_of(ctx, node.among), node.variable, node.condition)

    def each(body: Callable[[Value], None]) -> None:
        items.each(lambda _item: body(value_of(ctx, node.value, core(wanted))))

    return _sealed(ctx, Stream(each, items.most, False))


def position_in(ctx: Context, items: Value, node: syntax.Index) -> Operand:
    """Which of a list's items is meant, from 0. A rule file counts from 1."""
    if not isinstance(items.type, ListOf) or items.type.item is None:
        raise mismatch(items.type, "a list", node.owner.span)
    position, known = number_of(ctx, node.position)
    fits = in_range(ctx, position, known, 1, items.word)
    ctx.ensure(fits, "out-of-range.item", node.span, position, text=node.owner.span.text)
    if isinstance(position, int):
        position = min(max(position, 1), items.type.capacity)
    return ctx.code.op(Op.SUB, position, 1)


@expression(syntax.Index)
def _index(ctx: Context, node: syntax.Index, wanted: Type | None) -> Value:
    items = value_of(ctx, node.owner, ListOf(core(wanted), limits.LIST_ITEMS))
    position = position_in(ctx, items, node)
    return Value(core(items.type) or items.type, (ctx.code.pick(items.words[1:], position),))
