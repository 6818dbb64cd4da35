"""What can change: attributes and variables."""

from ruleplay.compiler.check.context import Checker
from ruleplay.compiler.check.convert import convert, plain, typed, value_of
from ruleplay.diagnostics.record import RuleplayError, error
from ruleplay.diagnostics.spans import Span
from ruleplay.diagnostics.suggestions import help_for
from ruleplay.diagnostics.words import Phrase
from ruleplay.machine.instructions import Op
from ruleplay.model import card_nodes as cards
from ruleplay.model import tree
from ruleplay.model.attributes import Attribute, Pairs
from ruleplay.model.tree import Expr
from ruleplay.model.types import Kind, Number, Optional, PileOf, core, describe
from ruleplay.syntax import tree as syntax


def owned(attribute: Attribute, owner: Expr | None, span: Span) -> tree.Get:
    """The place of one owner's value; without an owner, of the table's or the turn's."""
    return tree.Get(
        span, attribute.type, attribute, owner or tree.Literal(span, Number(0, 0), (0,))
    )


def contents(ctx: Checker, place: Expr) -> Expr | tree.Items:
    """What a place stands for in an expression. A pile is no value, but its cards."""
    if not (isinstance(place, tree.Get) and isinstance(place.type, PileOf)):
        return load(ctx, place)
    ctx.refuse_if_static(place.span)
    return cards.Cards(place.span, place.type.item, place.type.capacity, False, place)


def load(ctx: Checker, place: Expr) -> Expr:
    """The present value, if it may be read here."""
    if isinstance(place, tree.Get):
        attribute = place.attribute
        if attribute.secret:
            ctx.refuse_in_plan(Phrase("unplannable/secret"), place.span)
        if attribute.address is None and attribute.start:
            return ctx.fold(place)
        ctx.refuse_if_static(place.span)
    elif isinstance(place, tree.Read) and place.local.secret and not place.local.changes:
        ctx.refuse_in_plan(Phrase("unplannable/secret"), place.span)
    return place


def refuse_to_store(ctx: Checker, place: Expr, span: Span) -> None:
    """Where a statement may not change a place."""
    place = tree.whole(place)
    if isinstance(place, tree.Get) and place.attribute.is_piece and ctx.scene.around.passing:
        raise error("misplaced.while-passing", span)
    load(ctx, place.but(span=span))


def owner_of(ctx: Checker, node: syntax.Member) -> tuple[Expr, Kind]:
    """The thing before the dot."""
    name = node.name.text
    tables = {table.kind: table for table in ctx.tables if name in table.headings}
    kinds = [kind for kind, member in ctx.members if member == name and kind not in tables]
    kinds += tables
    named = [kind for kind in kinds if kind in ctx.kinds or kind is ctx.label_kind]
    hint = ctx.die_kind if name == "face" else named[0] if len(named) == len(kinds) == 1 else None
    owner, sort = plain(ctx, value_of(ctx, node.owner, hint))
    if isinstance(sort, Number) and len(kinds) == len(named) + 1:
        sort = next(kind for kind in kinds if kind not in named)
        owner = _numbered(ctx, sort, owner)
    if not isinstance(sort, Kind):
        raise error(
            "unknown-name.attribute", node.name.span, owner=describe(sort), name=name, hint=""
        )
    if sort in tables and (sort, name) not in ctx.members:
        tables[sort].use(name, node.name.span)
    if isinstance(member := ctx.members.get((sort, name)), Attribute):
        ctx.references[node.name.span] = member.head
    return owner, sort


def _numbered(ctx: Checker, kind: Kind, number: Expr) -> Expr:
    """The member of a kind of numbers."""
    span, low, high = number.span, int(kind.members[0]), int(kind.members[-1])
    number = convert(ctx, number, Number(low, high))
    first = tree.Literal(span, Number(low, low), (low,))
    return ctx.fold(tree.Arithmetic(span, kind, Op.SUB, number, first), number)


def of_one_owner(attribute: Attribute, owner: Expr, span: Span) -> tree.Get:
    """`active.coins`, where no second owner follows."""
    if isinstance(attribute.owner, Pairs):
        word = attribute.owner.second.name.lower()
        raise error("incomplete.second-owner", span, text=span.text, owner=word)
    return owned(attribute, owner, span)


def of_two_owners(ctx: Checker, node: syntax.Node) -> tree.Get | None:
    """`active.marker[lane]`, unless that is something else, such as an item of a list."""
    if not (isinstance(node, syntax.Index) and (name := _name_with_two_owners(ctx, node))):
        return None
    assert isinstance(node.owner, syntax.Member)
    first, kind = owner_of(ctx, node.owner)
    attribute = ctx.members.get((kind, name))
    if not (isinstance(attribute, Attribute) and isinstance(pairs := attribute.owner, Pairs)):
        return None
    if pairs.second in ctx.kinds:
        second = typed(ctx, node.position, pairs.second)
    else:
        numbers = ctx.types[pairs.second.name]()
        second = _numbered(ctx, pairs.second, typed(ctx, node.position, numbers))
    pair = ctx.fold(tree.Pair(node.span, pairs, first, second), first, second)
    return owned(attribute, pair, node.span)


def _name_with_two_owners(ctx: Checker, node: syntax.Node) -> str:
    if not (isinstance(node, syntax.Index) and isinstance(node.owner, syntax.Member)):
        return ""
    name = node.owner.name.text
    return name if any(one.name == name and one.kinds[1:] for one in ctx.attributes) else ""


def no_such_member(ctx: Checker, kind: Kind, name: syntax.Name) -> RuleplayError:
    """The error for a name after a dot."""
    known = [member for owner, member in ctx.members if owner is kind]
    known += [heading for table in ctx.tables if table.kind is kind for heading in table.headings]
    hint = help_for("", name.text, known)
    if getattr(ctx.callables.get(name.text), "parameters", None):
        hint = Phrase("hint/not-an-attribute", name=name.text)
    return error(
        "unknown-name.attribute", name.span, owner=describe(kind), name=name.text, hint=hint
    )


def local_named(ctx: Checker, name: str, span: Span) -> Expr:
    """What a name in scope stands for."""
    meaning, ctx.references[span] = ctx.scene.names[name]
    if meaning is None:
        raise RuleplayError()
    return meaning.but(span=span)


def may_name_a_pile(ctx: Checker, node: syntax.Node) -> bool:
    """By its last word alone, so that nothing else is checked twice."""
    name = (node.name if isinstance(node, syntax.Member) else node).span.text
    name = _name_with_two_owners(ctx, node) or name
    return any(one.name == name and isinstance(one.type, PileOf) for one in ctx.attributes)


def pile_of(ctx: Checker, node: syntax.Node) -> tree.Get:
    """What must be a pile."""
    found = ctx.expression(node)
    if isinstance(found, Expr) and core(found.type) is ctx.fields and ctx.board and ctx.board.tiles:
        raise error("incomplete.facing", node.span, text=node.span.text)
    if not isinstance(found, cards.Cards):
        raise error("type-mismatch.no-pile", node.span, text=node.span.text)
    return found.pile


def place_of(ctx: Checker, node: syntax.Node) -> Expr:
    """What an assignment changes."""
    place = any_place(ctx, node)
    if isinstance(place.type, PileOf):
        raise error("not-changeable.pile", node.span, text=node.span.text)
    return place


def any_place(ctx: Checker, node: syntax.Node) -> Expr:
    """The same, or a pile."""
    if isinstance(node, syntax.Name):
        if node.text in ctx.scene.names:
            place = local_named(ctx, node.text, node.span)
            if isinstance(place, tree.Get) or (
                isinstance(place, tree.Read) and place.local.changes
            ):
                return place
            problem = _not_changeable(ctx, place, node.span)
            raise problem.also(ctx.references[node.span], Phrase("label/named-here"))
        for symbol, declared in ctx.symbols.get(node.text, ()):
            if isinstance(symbol, Attribute):
                ctx.references[node.span] = declared
                return owned(symbol, None, node.span)
    elif isinstance(node, syntax.Member):
        owner, kind = owner_of(ctx, node)
        member = ctx.members.get((kind, node.name.text))
        if isinstance(member, Attribute):
            return of_one_owner(member, owner, node.span)
        if member is None and kind is not ctx.die_kind and node.name.text != "score":
            raise no_such_member(ctx, kind, node.name)
    elif place_of_two := of_two_owners(ctx, node):
        return place_of_two
    raise _not_changeable(ctx, ctx.expression(node), node.span)


def _not_changeable(ctx: Checker, value: Expr | tree.Items, span: Span) -> RuleplayError:
    """Of a piece, what is meant is mostly the field that it stands on."""
    of = value.type if isinstance(value, Expr) and core(value.type) is not ctx.fields else None
    places = (ctx.fields, Optional(ctx.fields)) if ctx.fields else ()
    for (kind, name), member in ctx.members.items():
        if kind is of and isinstance(member, Attribute) and member.type in places:
            return error("not-changeable.piece", span, text=span.text, name=name)
    return error("not-changeable", span, text=span.text)
