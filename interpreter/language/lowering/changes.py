"""Statements that change attributes and variables."""

from ruleplay.language import syntax
from ruleplay.language.diagnostics import error, warning
from ruleplay.language.lowering import bitsets
from ruleplay.language.lowering.collection_values import is_collection, position_in
from ruleplay.language.lowering.context import Context, Operands, Owned, Place, Value, statement
from ruleplay.language.lowering.convert import append, convert, mismatch, stream, typed, value_of
from ruleplay.language.lowering.operators import calculate
from ruleplay.language.lowering.places import load, place_of, store, type_of
from ruleplay.language.scan import scan
from ruleplay.language.source import Span
from ruleplay.language.types import ListOf, Number, SetOf, Type, core
from ruleplay.machine.instructions import Op, Operand


class _Target:
    """The left side of an assignment: a place, or one item of the list in a place."""

    def __init__(self, ctx: Context, node: syntax.Node) -> None:
        self._ctx, self.span = ctx, node.span
        self.place = place_of(ctx, node.owner if isinstance(node, syntax.Index) else node)
        self._item: Operand | None = None
        self.type: Type = type_of(self.place)
        if isinstance(node, syntax.Index):
            self._item = position_in(ctx, load(ctx, self.place, node.span), node)
            self.type = core(self.type) or self.type

    def load(self) -> Value:
        whole = load(self._ctx, self.place, self.span)
        if self._item is None:
            return whole
        return Value(self.type, (self._ctx.code.pick(whole.words[1:], self._item),))

    def store(self, words: Operands, span: Span) -> None:
        code = self._ctx.code
        if self._item is not None:
            whole = code.copy(load(self._ctx, self.place, self.span).words)
            code.store(whole[1:], self._item, words[0])
            words = whole
        store(self._ctx, self.place, words, span)


@statement(syntax.Assign)
def _assign(ctx: Context, node: syntax.Assign) -> None:
    if len(node.places) != len(node.values):
        raise error(
            "argument-count.assign", node.span, places=len(node.places), values=len(node.values)
        )
    targets = [_Target(ctx, place) for place in node.places]
    results = []
    for target, value in zip(targets, node.values, strict=True):
        words = typed(ctx, value, target.type).words
        results.append(tuple(map(ctx.code.snapshot, words)) if len(targets) > 1 else words)
    for target, words in zip(targets, results, strict=True):
        target.store(words, node.span)
    for target, value in zip(targets, node.values, strict=True):
        _doubt_secret(ctx, target.place, value)


def _doubt_secret(ctx: Context, place: Place, value: syntax.Node) -> None:
    """A roll does not become secret by being kept in a secret."""
    if isinstance(place, Owned) and place.attribute.secret:
        dice = scan(value).names & {"dice", *ctx.die_kind.texts} - set(ctx.scene.names)
        if dice:
            found = warning("leak.roll", value.span, name=place.attribute.name)
            ctx.doubts.append((ctx.code.current, found))


@statement(syntax.Adjust)
def _adjust(ctx: Context, node: syntax.Adjust) -> None:
    target = _Target(ctx, node.place)
    if isinstance(target.type, SetOf | ListOf):
        raise error("type-mismatch.adjust", node.span, text=node.place.span.text)
    result = calculate(ctx, target.load(), target.span, node.operator[0], node.amount, node.span)
    target.store(convert(ctx, result, target.type, node.span).words, node.span)


@statement(syntax.Add, syntax.Take)
def _add_or_remove(ctx: Context, node: syntax.Add | syntax.Take) -> None:
    place = place_of(ctx, node.place)
    of, adding = type_of(place), isinstance(node, syntax.Add)
    if isinstance(of, Number):
        raise error("type-mismatch.add", node.span, text=node.place.span.text)
    if not isinstance(of, SetOf | ListOf):
        raise mismatch(of, "a set or a list", node.place.span)
    if adding:
        _doubt_secret(ctx, place, node.item)
    if isinstance(of, SetOf):
        held = load(ctx, place, node.place.span)
        result = calculate(ctx, held, node.place.span, "+" if adding else "-", node.item, node.span)
        store(ctx, place, convert(ctx, result, of, node.span).words, node.span)
        return
    things = value_of(ctx, node.item, of)
    slots = ctx.code.copy(load(ctx, place, node.place.span).words)

    def one(thing: Value) -> None:
        word = convert(ctx, thing, of.item or of, node.item.span).word
        if adding:
            append(ctx, slots, word, node.span)
        else:
            ctx.code.put_all(slots, without_item(ctx, slots, word))

    if is_collection(things):
        stream(ctx, things, node.item.span).each(one)
    else:
        one(things)
    store(ctx, place, slots, node.span)


def without_item(ctx: Context, words: Operands, unwanted: Operand) -> Operands:
    """A list without the first item of that value, if it has one."""
    code = ctx.code
    length, *items = words
    found: Operand = 0
    kept = []
    for place, (item, following) in enumerate(zip(items, [*items[1:], 0], strict=True)):
        hit = code.op(Op.AND, code.op(Op.LT, place, length), code.op(Op.EQ, item, unwanted))
        found = code.op(Op.OR, found, hit)
        kept.append(code.select(found, following, item))
    return (code.op(Op.SUB, length, found), *kept)


def put_into(ctx: Context, place: Place, item: Value, span: Span, note: str) -> None:
    """Adds one thing to the set or list in a place, or else assigns it."""
    of = type_of(place)
    if isinstance(of, SetOf | ListOf):
        word, held = (
            convert(ctx, item, of.item or of, span).word,
            ctx.code.copy(load(ctx, place, span).words),
        )
        if isinstance(of, SetOf):
            bitsets.include(ctx.code, held, word)
        else:
            append(ctx, held, word, span)
        store(ctx, place, held, span, note)
    else:
        store(ctx, place, convert(ctx, item, of, span).words, span, note)
