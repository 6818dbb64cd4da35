"""Numbers, comparisons and logic."""

from ruleplay.compiler.check.collections import as_set, contains
from ruleplay.compiler.check.context import Checker, checks
from ruleplay.compiler.check.convert import (
    collect,
    condition,
    convert,
    face,
    is_collection,
    mapped,
    mismatch,
    number_of,
    one_or_many,
    plain,
    size_of,
    stored,
    value_of,
)
from ruleplay.compiler.check.places import may_name_a_pile
from ruleplay.diagnostics import limits
from ruleplay.diagnostics.record import RuleplayError, error, unknown, within_limit
from ruleplay.diagnostics.spans import Span
from ruleplay.diagnostics.words import Phrase
from ruleplay.machine.instructions import Op
from ruleplay.model import card_nodes as cards
from ruleplay.model import tree
from ruleplay.model.tree import Expr, Items, range_of
from ruleplay.model.types import (
    NONE,
    TRUTH,
    Kind,
    ListOf,
    Number,
    Optional,
    SetOf,
    Type,
    core,
    join,
)
from ruleplay.syntax import tree as syntax

_ARITHMETIC = {"+": Op.ADD, "-": Op.SUB, "*": Op.MUL, "/": Op.DIV, "mod": Op.MOD}


def number(value: int, span: Span) -> Expr:
    """A constant number."""
    return tree.Literal(span, Number(value, value), (value,))


@checks(syntax.Integer)
def _integer(ctx: Checker, node: syntax.Integer, wanted: Type | None) -> Expr:
    within_limit(node.value, limits.NUMBER, Phrase("size/number"), node.span)
    if ctx.fields and core(wanted) is ctx.fields:
        return _field(ctx, node.value, node.span)
    return number(node.value, node.span)


@checks(syntax.FieldNumber)
def _field_number(ctx: Checker, node: syntax.FieldNumber, _wanted: Type | None) -> Expr:
    return _field(ctx, node.number.value, node.span)


def _field(ctx: Checker, name: int, span: Span) -> Expr:
    if ctx.fields is None:
        raise error("no-board", span)
    if name not in ctx.fields.index:
        raise unknown("field", str(name), span, ctx.fields.texts)
    return tree.Literal(span, ctx.fields, (ctx.fields.index[name],))


@checks(syntax.Constant)
def _constant(_ctx: Checker, node: syntax.Constant, _wanted: Type | None) -> Expr:
    if node.text == "none":
        return tree.Literal(node.span, Optional(None), (NONE,))
    return tree.Literal(node.span, TRUTH, (int(node.text == "yes"),))


@checks(syntax.Minus)
def _minus(ctx: Checker, node: syntax.Minus, _wanted: Type | None) -> Expr:
    return arithmetic(ctx, node.span, Op.SUB, number(0, node.span), number_of(ctx, node.operand))


@checks(syntax.Arithmetic)
def _arithmetic(ctx: Checker, node: syntax.Arithmetic, wanted: Type | None) -> Expr:
    left = value_of(ctx, node.left, wanted if isinstance(wanted, SetOf) else None)
    return calculate(ctx, left, node.operator, node.right, node.span)


def calculate(ctx: Checker, left: Expr, operator: str, right: syntax.Node, span: Span) -> Expr:
    """Arithmetic on numbers, or a set with something added or taken away."""
    if isinstance(left.type, ListOf) and operator == "+":
        return _joined(ctx, left, value_of(ctx, right, left.type), span)
    if not (isinstance(left.type, SetOf) and operator in "+-"):
        left = convert(ctx, left, Number())
        return arithmetic(ctx, span, _ARITHMETIC[operator], left, number_of(ctx, right))
    other = as_set(ctx, value_of(ctx, right, left.type), left.type)
    both = join(left.type, other.type)
    if both is None:
        raise mismatch(other.type, left.type, right.span)
    if operator == "-":
        return ctx.fold(tree.Without(span, left.type, left, other), left, other)
    return ctx.fold(tree.Union(span, both, (left, other)), left, other)


def _joined(ctx: Checker, left: Expr, right: Expr, span: Span) -> Expr:
    """A list with a thing, or several, at its end."""
    parts = [
        one_or_many(side) for side in (left, right) if core(side.type) or not is_collection(side)
    ]
    if not parts:
        return left
    parts = [mapped(part, lambda item: plain(ctx, item)[0]) for part in parts]
    item = join(parts[0].item, parts[-1].item)
    if item is None:
        raise mismatch(right.type, left.type, right.span)
    parts = [inner for part in parts for inner in _links(part)]
    chained = tree.Chained(span, item, sum(part.most for part in parts), False, tuple(parts))
    return collect(ctx, chained, ListOf(None, 1))


def _links(part: Items) -> tuple[Items, ...]:
    """A pile, or lists that are joined, need not be stored just to be joined again."""
    whole = part.collection if isinstance(part, tree.Members) else None
    if isinstance(whole, tree.Collect) and isinstance(whole.type, ListOf):
        return whole.items.parts if isinstance(whole.items, tree.Chained) else (whole.items,)
    return (part,)


def arithmetic(ctx: Checker, span: Span, op: Op, left: Expr, right: Expr) -> Expr:
    """On two numbers. The range of the result follows from theirs."""
    a, b = range_of(left), range_of(right)
    if op is Op.MOD:
        ends = [min(0, b.low + 1), max(0, b.high - 1)]
    elif op is Op.DIV:
        divisors = [d for d in (b.low, -1, 1, b.high) if d and b.low <= d <= b.high] or [1]
        ends = [end // divisor for end in a for divisor in divisors]
    else:
        ends = [x * y if op is Op.MUL else x + y if op is Op.ADD else x - y for x in a for y in b]
    result = tree.Arithmetic(span, Number(min(ends), max(ends)), op, left, right)
    return convert(ctx, ctx.fold(result, left, right), Number())


def negated(ctx: Checker, truth: Expr, span: Span) -> Expr:
    """The opposite."""
    return ctx.fold(tree.Not(span, TRUTH, truth), truth)


@checks(syntax.NegationOf)
def _negation(ctx: Checker, node: syntax.NegationOf, _wanted: Type | None) -> Expr:
    return negated(ctx, condition(ctx, node.operand), node.span)


@checks(syntax.Logic)
def _logic(ctx: Checker, node: syntax.Logic, _wanted: Type | None) -> Expr:
    op = Op.AND if node.operator == "and" else Op.OR
    left = condition(ctx, node.left)
    try:
        right = condition(ctx, node.right)
    except RuleplayError as problem:
        first, span = node.left, node.right.span
        found = [(one.key, one.span) for one in problem.diagnostics]
        bare = op is Op.OR and found == [("type-mismatch", span)]
        if bare and isinstance(first, syntax.Compare) and first.operator == "is":
            texts = {"subject": first.left.span.text, "one": first.right.span.text}
            raise error("type-mismatch.or", span, "", other=span.text, **texts) from None
        raise
    return ctx.fold(tree.Logic(node.span, TRUTH, op, left, right), left if left.known else right)


@checks(syntax.Compare)
def _compare(ctx: Checker, node: syntax.Compare, _wanted: Type | None) -> Expr:
    operator = node.operator
    if operator.endswith("in"):
        holds = _membership(ctx, node)
    elif operator.startswith("is") and (pile := _pile_asked_if_empty(ctx, node)):
        holds = tree.Compare(node.span, TRUTH, "is", size_of(pile), number(0, node.right.span))
    elif operator.startswith("is"):
        holds = _equal(ctx, *_sides(ctx, node), node.span)
    else:
        (left, a), (right, b) = (plain(ctx, side) for side in _sides(ctx, node))
        if join(a, b) is None:
            raise mismatch(b, a, node.right.span)
        order = "<" if operator in ("<", ">=") else ">"
        holds = ctx.fold(tree.Compare(node.span, TRUTH, order, left, right), left, right)
    return negated(ctx, holds, node.span) if "not" in operator or "=" in operator else holds


def _pile_asked_if_empty(ctx: Checker, node: syntax.Compare) -> cards.Cards | None:
    """That needs no look at its cards."""
    if node.right.span.text != "empty" or not may_name_a_pile(ctx, node.left):
        return None
    found, other = ctx.expression(node.left), ctx.expression(node.right)
    return (
        found if isinstance(found, cards.Cards) and vars(other).get("type") == SetOf(None) else None
    )


def _among(ctx: Checker, node: syntax.Node, hint: Type | None) -> Expr:
    found = ctx.expression(node, hint)
    return stored(ctx, found, SetOf(None) if isinstance(found, cards.Cards) else hint)


def _needs_context(ctx: Checker, node: syntax.Node) -> bool:
    """Whether the other side of a comparison says how to read this one."""
    if isinstance(node, syntax.Name):
        return node.text not in ctx.scene.names and len(ctx.symbols.get(node.text, ())) > 1
    return isinstance(node, syntax.Integer)


def _side(ctx: Checker, node: syntax.Node, hint: Type | None) -> Expr:
    found: Expr | Items = ctx.check(node, hint)
    return collect(ctx, found, hint) if isinstance(found, Items) else found


def _sides(ctx: Checker, node: syntax.Compare) -> tuple[Expr, Expr]:
    """Both sides. Dice are compared as dice only if at least one is not called by its name."""
    swapped = _needs_context(ctx, node.left)
    one, other = (node.right, node.left) if swapped else (node.left, node.right)
    a = _side(ctx, one, None)
    b = _side(ctx, other, face(ctx, a, None).type if isinstance(a, tree.NamedDie) else a.type)
    a_die, b_die = (value.type in (ctx.die_kind, Optional(ctx.die_kind)) for value in (a, b))
    if not (a_die and b_die) or (isinstance(a, tree.NamedDie) and isinstance(b, tree.NamedDie)):
        a = face(ctx, a, b.type) if a_die and core(b.type) else a
        b = face(ctx, b, a.type) if b_die and core(a.type) else b
    return (b, a) if swapped else (a, b)


def _equal(ctx: Checker, left: Expr, right: Expr, span: Span) -> Expr:
    for one, other in ((left, right), (right, left)):
        if isinstance(one.type, ListOf) and other.type == SetOf(None):
            return negated(ctx, ctx.fold(tree.Builtin(span, TRUTH, "any", (one,)), one), span)
    both = join(left.type, right.type)
    if both is None:
        raise mismatch(right.type, left.type, right.span)
    if is_collection(left):
        left, right = convert(ctx, left, both), convert(ctx, right, both)
    return ctx.fold(tree.Compare(span, TRUTH, "is", left, right), left, right)


def _membership(ctx: Checker, node: syntax.Compare) -> Expr:
    right, span = node.right, node.span
    if _needs_context(ctx, node.left) and not isinstance(right, syntax.Range):
        among = _among(ctx, right, None)
        return contains(ctx, value_of(ctx, node.left, core(among.type)), among, span)
    item = _side(ctx, node.left, None)
    if isinstance(item, tree.NamedDie) and not isinstance(right, syntax.Range):
        shown = face(ctx, item, None)
        among = _among(ctx, right, SetOf(core(shown.type)))
        return contains(ctx, item if core(among.type) is ctx.die_kind else shown, among, span)
    sort = core(item.type)
    numeric = sort is ctx.die_kind or not isinstance(sort, Kind)
    if isinstance(right, syntax.Range) and numeric and not is_collection(item):
        item = convert(ctx, item, Number())
        low, high = number_of(ctx, right.first), number_of(ctx, right.last)
        return ctx.fold(tree.Within(span, TRUTH, item, low, high), low, high)
    among = _among(ctx, right, SetOf(sort) if isinstance(sort, Kind) else None)
    return contains(ctx, item, among, span)
