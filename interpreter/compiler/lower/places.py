"""Reads and writes what can change: attributes, variables, dice and who is active."""

from typing import NamedTuple, cast

from ruleplay.compiler.lower.collections import position_in
from ruleplay.compiler.lower.context import Emitter, Operands, emits
from ruleplay.diagnostics.spans import Span
from ruleplay.machine.instructions import Op, Operand, Slot
from ruleplay.model import tree
from ruleplay.model.attributes import Attribute, Pairs, Words
from ruleplay.model.compiled import NoteKind
from ruleplay.model.types import describe


class Place(NamedTuple):
    """Where an assignment goes: to one owner's value of an attribute, or else to slots. With
    `item`, only to that item of the list there."""

    target: Attribute | tuple[Slot, ...]
    owner: Operand = 0
    item: Operand | None = None


def place_of(ctx: Emitter, node: tree.Expr) -> Place:
    """Its owner and its item are settled now, whatever changes later."""
    if isinstance(node, tree.Index):
        whole = place_of(ctx, node.items)
        return whole._replace(item=position_in(ctx, load(ctx, whole), node))
    if isinstance(node, tree.Get):
        return Place(node.attribute, ctx.code.snapshot(ctx.word(node.owner)))
    return Place(cast(tuple[Slot, ...], ctx.value(node)))


def load(ctx: Emitter, place: Place) -> Operands:
    """The present value."""
    target, owner, item = place
    if item is not None:
        return (ctx.code.pick(load(ctx, Place(target, owner))[1:], item),)
    if not isinstance(target, Attribute):
        return target
    if target.address is None:
        return _from_table(ctx, target.start, owner)
    return tuple([ctx.code.load(column, owner) for column in ctx.layout.attributes[target]])


def store(
    ctx: Emitter, place: Place, words: Operands, span: Span, note: NoteKind = NoteKind.CHANGE
) -> None:
    """Assigns words that fit the place's type, and reports the change of an attribute."""
    code, (target, owner, item) = ctx.code, place
    if item is not None:
        place = Place(target, owner)
        whole = code.copy(load(ctx, place))
        code.store(whole[1:], item, words[0])
        words = whole
    if not isinstance(target, Attribute):
        code.put_all(target, words)
        return
    code.emit(ctx.note(note, span, attribute=target), owner, *load(ctx, place), *words)
    words = tuple(map(code.snapshot, words)) if len(words) > 1 else words
    for column, word in zip(ctx.layout.attributes[target], words, strict=True):
        code.store(column, owner, word)


def _from_table(ctx: Emitter, rows: list[Words], index: Operand) -> Operands:
    if isinstance(index, int):
        return rows[index]

    def transposed() -> tuple[object, list[int | Words]]:
        columns = zip(*rows, strict=True)
        # The rows are kept too, so that their id stays theirs.
        return rows, [column[0] if len(set(column)) == 1 else column for column in columns]

    _, columns = ctx.once(id(rows), transposed)
    return tuple(one if isinstance(one, int) else ctx.code.lookup(one, index) for one in columns)


@emits(tree.Table)
def _table(ctx: Emitter, node: tree.Table) -> Operands:
    return _from_table(ctx, node.rows, ctx.word(node.index))


@emits(tree.Get)
def _get(ctx: Emitter, node: tree.Get) -> Operands:
    return load(ctx, Place(node.attribute, ctx.word(node.owner)))


@emits(tree.Pair)
def _pair(ctx: Emitter, node: tree.Pair) -> Operands:
    row = ctx.code.op(Op.MUL, ctx.word(node.first), len(cast(Pairs, node.type).second))
    return (ctx.code.op(Op.ADD, row, ctx.word(node.second)),)


@emits(tree.Read)
def _read(ctx: Emitter, node: tree.Read) -> Operands:
    return ctx.locals[node.local]


@emits(tree.Active)
def _active(ctx: Emitter, _node: tree.Active) -> Operands:
    return (ctx.scene.active or ctx.layout.active,)


@emits(tree.Face)
def _face(ctx: Emitter, node: tree.Face) -> Operands:
    index = ctx.word(node.die)
    if not all(node.fits):
        fits = ctx.code.lookup(node.fits, index)
        ctx.ensure(fits, "type-mismatch.die", node.span, wanted=describe(node.type))
    known = node.die.constant or (index,)
    return (ctx.code.pick([slot for _, slot in ctx.layout.dice], known[0]),)
