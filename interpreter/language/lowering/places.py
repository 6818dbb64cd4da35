"""Reads and writes what can change: attributes and variables."""

from ruleplay.language import syntax
from ruleplay.language.compiled import Attribute, Words
from ruleplay.language.diagnostics import RuleplayError, error, unknown
from ruleplay.language.lowering.context import Context, Operands, Owned, Place, Value, Variable
from ruleplay.language.lowering.convert import plain, value_of
from ruleplay.language.source import Span
from ruleplay.language.types import Kind, Type, describe
from ruleplay.machine.instructions import Operand


def type_of(place: Place) -> Type:
    """What a place holds."""
    return place.type if isinstance(place, Variable) else place.attribute.type


def from_table(ctx: Context, rows: list[Words], index: Operand) -> Operands:
    """A row of constants."""
    if isinstance(index, int):
        return rows[index]
    key = ("columns", id(rows))
    if key not in ctx.tables:
        ctx.tables[key] = (rows, list(zip(*rows, strict=True)))
    return tuple(
        column[0] if min(column) == max(column) else ctx.code.lookup(column, index)
        for column in ctx.tables[key][1]
    )


def load(ctx: Context, place: Place, span: Span) -> Value:
    """The present value."""
    if isinstance(place, Variable):
        return Value(place.type, place.slots)
    attribute, owner = place
    if attribute.secret:
        refuse_in_plan(ctx, "a secret", span)
    if attribute.address is None and attribute.start:
        return Value(attribute.type, from_table(ctx, attribute.start, owner))
    ctx.changing(attribute, span)
    columns = ctx.storage[attribute]
    return Value(attribute.type, tuple(ctx.code.load(column, owner) for column in columns))


def store(ctx: Context, place: Place, words: Operands, span: Span, note: str = "change") -> None:
    """Assigns words that fit the place's type, and reports the change of an attribute."""
    code = ctx.code
    if isinstance(place, Variable):
        code.put_all(place.slots, words)
        return
    attribute, owner = place
    if ctx.scene.passing and attribute.is_piece:
        raise error("misplaced.while-passing", span)
    old = load(ctx, place, span).words
    code.emit(ctx.note(note, span, attribute=attribute), owner, *old, *words)
    words = tuple(map(code.snapshot, words)) if len(words) > 1 else words
    for column, word in zip(ctx.storage[attribute], words, strict=True):
        code.store(column, owner, word)
    ctx.written.add(attribute)


def refuse_in_plan(ctx: Context, what: str, span: Span) -> None:
    """Looking ahead must not depend on what the player cannot know."""
    if ctx.scene.plan:
        raise error("misplaced.in-plan", span, what=what).also(
            ctx.scene.plan.span, "inside this plan"
        )


def owner_of(ctx: Context, node: syntax.Member) -> tuple[Operand, Kind]:
    """The thing before the dot."""
    name = node.name.text
    kinds = [kind for kind, member in ctx.members if member == name]
    hint = ctx.die_kind if name == "face" else kinds[0] if len(kinds) == 1 else None
    word, sort = plain(ctx, value_of(ctx, node.owner, hint), node.owner.span)
    if not isinstance(sort, Kind):
        raise error(
            "unknown-name.attribute", node.name.span, owner=describe(sort), name=name, hint=""
        )
    return word, sort


def no_such_member(ctx: Context, kind: Kind, name: syntax.Name) -> RuleplayError:
    """The error for a name after a dot."""
    known = [member for owner, member in ctx.members if owner is kind]
    hint = unknown("", name.text, name.span, known).diagnostics[0].help
    if getattr(ctx.callables.get(name.text), "parameters", None):
        hint = f'"{name.text}" is no attribute. It takes its values in brackets: {name.text}(...).'
    return error(
        "unknown-name.attribute", name.span, owner=describe(kind), name=name.text, hint=hint
    )


def place_of(ctx: Context, node: syntax.Node) -> Place:
    """What an assignment changes. Its owner is settled now, whatever changes later."""
    if isinstance(node, syntax.Name):
        if node.text in ctx.scene.names:
            local, declared = ctx.scene.names[node.text]
            if local is None:
                raise RuleplayError()
            if not isinstance(local, Value):
                return local
            raise error("not-changeable", node.span, text=node.text).also(declared, "named here")
        for symbol, _ in ctx.symbols.get(node.text, ()):
            if isinstance(symbol, Attribute):
                return Owned(symbol, 0)
    elif isinstance(node, syntax.Member):
        owner, kind = owner_of(ctx, node)
        member = ctx.members.get((kind, node.name.text))
        if isinstance(member, Attribute):
            return Owned(member, ctx.code.snapshot(owner))
        if member is None and kind is not ctx.die_kind and node.name.text != "score":
            raise no_such_member(ctx, kind, node.name)
    ctx.lower(node)
    raise error("not-changeable", node.span, text=node.span.text)
