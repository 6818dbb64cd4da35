"""Sets, lists, and loops over their items."""

from ruleplay.compiler.lower import bitsets
from ruleplay.compiler.lower.context import Emitter, Operands, Visit, emits
from ruleplay.compiler.lower.joined import each_joined, joined_in
from ruleplay.compiler.lower.operators import in_range
from ruleplay.compiler.lower.pile_storage import Pile
from ruleplay.compiler.lower.rays import set_from_table
from ruleplay.compiler.lower.whole_board import Question
from ruleplay.diagnostics.spans import Span
from ruleplay.machine.instructions import Op, Operand, Slot
from ruleplay.model import card_nodes as cards
from ruleplay.model import tree
from ruleplay.model.types import NONE, ListOf, Optional, PileOf, SetOf, blank, bounds, core, width


@emits(tree.Contains)
def _contains(ctx: Emitter, node: tree.Contains) -> Operands:
    if pile := _short_pile(node):
        card = ctx.word(node.item)
        return (Pile.at(ctx, pile).holds(card),)
    code, item, among = ctx.code, ctx.value(node.item), ctx.value(node.among)
    known, sort = core(node.item.type), core(node.among.type)
    if isinstance(node.item.type, SetOf):
        return (code.negate(bitsets.occupied(code, bitsets.without(code, item, among))),)
    if sort is None or known is None:
        return (0,)
    if isinstance(node.among.type, ListOf):
        hits = [
            code.op(Op.AND, code.op(Op.LT, place, among[0]), code.op(Op.EQ, word, item[0]))
            for place, word in enumerate(among[1:])
        ]
        return (code.fold(Op.OR, hits),)
    reach = bounds(known)
    reach = reach._replace(low=NONE) if isinstance(node.item.type, Optional) else reach
    inside = in_range(ctx, item[0], reach, 0, bounds(sort).high)
    if inside == 0:
        return (0,)
    found = bitsets.has(code, among, code.select(inside, item[0], 0))
    return (found if inside == 1 else code.op(Op.AND, inside, found),)


def _short_pile(node: tree.Contains) -> tree.Get | None:
    """The pile that is searched, if `Pile.holds` can do that."""
    match node.among:
        case tree.Collect(items=cards.Cards(pile=tree.Get(type=PileOf() as of) as pile)):
            fits = node.item.type == of.item and of.cell_words == 1 and not of.shuffled
            return pile if fits else None
    return None


@emits(tree.Single)
def _single(ctx: Emitter, node: tree.Single) -> Operands:
    return bitsets.single(ctx.code, width(node.type), ctx.word(node.item))


@emits(tree.Union)
def _union(ctx: Emitter, node: tree.Union) -> Operands:
    words: Operands = (0,)
    for more in node.sets:
        words = bitsets.combine(ctx.code, Op.OR, words, ctx.value(more))
    return words


@emits(tree.Without)
def _without(ctx: Emitter, node: tree.Without) -> Operands:
    return bitsets.without(ctx.code, ctx.value(node.left), ctx.value(node.right))


@emits(tree.MemberRange)
def _member_range(ctx: Emitter, node: tree.MemberRange) -> Operands:
    code, first, last = ctx.code, ctx.word(node.first), ctx.word(node.last)
    words = code.copy(blank(node.type))
    bitsets.count_up(code, first, last, lambda at: bitsets.include(code, words, at))
    return words


@emits(tree.Listed)
def _listed(ctx: Emitter, node: tree.Listed) -> Operands:
    return (len(node.items), *map(ctx.word, node.items))


def position_in(ctx: Emitter, items: Operands, node: tree.Index) -> Operand:
    """Which of a list's items is meant, from 0. A rule file counts from 1."""
    position = ctx.word(node.position)
    fits = in_range(ctx, position, tree.range_of(node.position), 1, items[0])
    ctx.ensure(fits, "out-of-range.item", node.span, position, text=node.items.span.text)
    if isinstance(position, int):
        position = min(max(position, 1), len(items) - 1)
    return ctx.code.op(Op.SUB, position, 1)


@emits(tree.Index)
def _index(ctx: Emitter, node: tree.Index) -> Operands:
    items = ctx.value(node.items)
    return (ctx.code.pick(items[1:], position_in(ctx, items, node)),)


def append(ctx: Emitter, slots: tuple[Slot, ...], word: Operand, span: Span) -> None:
    """Adds an item to the end of a list in adjacent slots."""
    code = ctx.code
    length, *items = slots
    ctx.ensure(code.op(Op.LT, length, len(items)), "list-full", span, capacity=len(items))
    code.store(items, length, word)
    code.put(length, code.op(Op.ADD, length, 1))


@emits(tree.Collect)
def _collect(ctx: Emitter, node: tree.Collect) -> Operands:
    code = ctx.code
    if (
        ctx.for_speed
        and isinstance(node.type, SetOf)
        and (words := set_from_table(ctx, node.items))
    ):
        return words
    slots = code.copy(blank(node.type))

    def keep(item: Operands) -> None:
        if isinstance(node.items.item, SetOf):
            code.put_all(slots, bitsets.combine(code, Op.OR, slots, item))
        elif isinstance(node.type, SetOf):
            bitsets.include(code, slots, item[0])
        else:
            append(ctx, slots, item[0], node.span)

    if not (isinstance(node.items, tree.Comprehension) and _sifted(ctx, node.items, keep)):
        ctx.emit(node.items, keep)
    return slots


@emits(tree.Only)
def _only(ctx: Emitter, node: tree.Only, visit: Visit) -> None:
    visit(ctx.value(node.value))


def each_member(ctx: Emitter, node: tree.Members, words: Operands, visit: Visit) -> None:
    """A loop over a set or a list with these words."""
    code, counted = ctx.code, ctx.counted(node, visit)
    if isinstance(node.collection.type, SetOf):
        bitsets.each_bit(code, words, counted)
    else:
        length, *items = map(code.snapshot, words)
        entry = code.picker(items or [0])
        bitsets.count_up(code, 0, code.op(Op.SUB, length, 1), lambda at: counted(entry(at)))


@emits(tree.Members)
def _members(ctx: Emitter, node: tree.Members, visit: Visit) -> None:
    if ctx.scene.only_reads and joined_in(node.collection):
        return each_joined(ctx, node.collection, visit)
    each_member(ctx, node, ctx.value(node.collection), visit)


@emits(tree.Numbers)
def _numbers(ctx: Emitter, node: tree.Numbers, visit: Visit) -> None:
    bitsets.count_up(ctx.code, ctx.word(node.first), ctx.word(node.last), ctx.counted(node, visit))


def _sifted(ctx: Emitter, node: tree.Comprehension, visit: Visit) -> bool:
    """A loop over just those fields of a set that fit, if they can be found all at once. Its body
    must change nothing."""
    source, condition = node.source, node.condition
    if not (condition and isinstance(source, tree.Members) and source.distinct):
        return False
    question = Question.about(ctx, node.local, condition)
    fitting = question and question.where(condition)
    if not fitting or not isinstance(source.collection.type, SetOf):
        return False

    def look(item: Operands) -> None:
        ctx.locals[node.local] = item
        visit(ctx.value(node.value))

    fitting = bitsets.combine(ctx.code, Op.AND, ctx.value(source.collection), fitting)
    each_member(ctx, source, fitting, look)
    return True


@emits(tree.Comprehension)
def _comprehension(ctx: Emitter, node: tree.Comprehension, visit: Visit) -> None:
    if ctx.scene.only_reads and _sifted(ctx, node, visit):
        return

    def look(item: Operands) -> None:
        ctx.locals[node.local] = item
        with ctx.code.when(ctx.word(node.condition) if node.condition else 1):
            visit(ctx.value(node.value))

    ctx.emit(node.source, look)


@emits(tree.Repeated)
def _repeated(ctx: Emitter, node: tree.Repeated, visit: Visit) -> None:
    count = ctx.code.snapshot(ctx.word(node.count))

    def counted(item: Operands) -> None:
        with ctx.counting(tree.range_of(node.count).high, node.span):
            visit(item)

    ctx.emit(
        node.source, lambda item: bitsets.count_up(ctx.code, 1, count, lambda _: counted(item))
    )


@emits(tree.Chained)
def _chained(ctx: Emitter, node: tree.Chained, visit: Visit) -> None:
    for part in node.parts:
        ctx.emit(part, visit)


@emits(tree.Subsets)
def _subsets(ctx: Emitter, node: tree.Subsets, visit: Visit) -> None:
    code = ctx.code
    full, part = code.snapshot(ctx.word(node.whole)), code.variable(0)
    top, after = code.enter(code.label()), code.label()
    with ctx.counting(node.most, node.whole.span):
        visit((part,))
    code.put(part, code.op(Op.AND, code.op(Op.SUB, part, full), full))
    code.branch(part, top, after, after)
