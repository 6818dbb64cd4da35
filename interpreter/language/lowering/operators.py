"""Numbers, comparisons and logic."""

from ruleplay.language import limits, syntax
from ruleplay.language.diagnostics import RuleplayError, error, unknown, warning, within_limit
from ruleplay.language.lowering import bitsets
from ruleplay.language.lowering.collection_values import as_set, contains, is_collection
from ruleplay.language.lowering.context import Context, Stream, Value, expression, number, truth
from ruleplay.language.lowering.convert import (
    as_number,
    collect,
    condition,
    convert,
    face,
    in_range,
    mismatch,
    narrow,
    number_of,
    plain,
    value_of,
)
from ruleplay.language.source import Span
from ruleplay.language.types import NONE, Kind, ListOf, Number, Optional, SetOf, Type, core, join
from ruleplay.machine.instructions import Op, Operand

_ARITHMETIC = {"+": Op.ADD, "-": Op.SUB, "*": Op.MUL, "/": Op.DIV, "mod": Op.MOD}


@expression(syntax.Integer)
def _integer(ctx: Context, node: syntax.Integer, wanted: Type | None) -> Value:
    within_limit(node.value, limits.NUMBER, "A number", node.span)
    if ctx.fields and core(wanted) is ctx.fields:
        return _field(ctx, node.value, node.span)
    return number(node.value)


@expression(syntax.FieldNumber)
def _field_number(ctx: Context, node: syntax.FieldNumber, _wanted: Type | None) -> Value:
    return _field(ctx, node.number.value, node.span)


def _field(ctx: Context, name: int, span: Span) -> Value:
    if ctx.fields is None:
        raise error("no-board", span)
    if name not in ctx.fields.index:
        raise unknown("field", str(name), span, ctx.fields.texts)
    return Value(ctx.fields, (ctx.fields.index[name],))


@expression(syntax.Constant)
def _constant(_ctx: Context, node: syntax.Constant, _wanted: Type | None) -> Value:
    return Value(Optional(None), (NONE,)) if node.text == "none" else truth(int(node.text == "yes"))


@expression(syntax.Minus)
def _minus(ctx: Context, node: syntax.Minus, _wanted: Type | None) -> Value:
    word, known = number_of(ctx, node.operand)
    return Value(Number(-known.high, -known.low), (ctx.code.op(Op.SUB, 0, word),))


@expression(syntax.Arithmetic)
def _arithmetic(ctx: Context, node: syntax.Arithmetic, wanted: Type | None) -> Value:
    left = value_of(ctx, node.left, wanted if isinstance(wanted, SetOf) else None)
    return calculate(ctx, left, node.left.span, node.operator, node.right, node.span)


def calculate(
    ctx: Context, left: Value, left_span: Span, operator: str, right: syntax.Node, span: Span
) -> Value:
    """Arithmetic on numbers, or a set with something added or taken away."""
    code = ctx.code
    if isinstance(left.type, SetOf) and operator in "+-":
        other = as_set(ctx, value_of(ctx, right, left.type), left.type, right.span)
        both = join(left.type, other.type)
        if both is None:
            raise mismatch(other.type, left.type, right.span)
        if operator == "-":
            return Value(left.type, bitsets.without(code, left.words, other.words))
        return Value(both, bitsets.combine(code, Op.OR, left.words, other.words))
    a, (a_low, a_high) = as_number(ctx, left, left_span)
    b, (b_low, b_high) = number_of(ctx, right)
    op = _ARITHMETIC[operator]
    if op in (Op.DIV, Op.MOD) and b_low <= 0 <= b_high:
        ctx.ensure(code.negate(code.op(Op.EQ, b, 0)), "division-by-zero", right.span)
        b = 1 if b == 0 else b
    if op is Op.MOD:
        ends = [min(0, b_low + 1), max(0, b_high - 1)]
    elif op is Op.DIV:
        divisors = [d for d in (b_low, -1, 1, b_high) if d and b_low <= d <= b_high] or [1]
        ends = [end // divisor for end in (a_low, a_high) for divisor in divisors]
    else:
        corners = [(x, y) for x in (a_low, a_high) for y in (b_low, b_high)]
        ends = [x * y if op is Op.MUL else x + y if op is Op.ADD else x - y for x, y in corners]
    return narrow(ctx, code.op(op, a, b), Number(min(ends), max(ends)), Number(), span)


@expression(syntax.NegationOf)
def _negation(ctx: Context, node: syntax.NegationOf, _wanted: Type | None) -> Value:
    return truth(ctx.code.negate(condition(ctx, node.operand)))


@expression(syntax.Logic)
def _logic(ctx: Context, node: syntax.Logic, _wanted: Type | None) -> Value:
    op = Op.AND if node.operator == "and" else Op.OR
    left = condition(ctx, node.left)
    try:
        return truth(ctx.code.short_circuit(op, left, lambda: condition(ctx, node.right)))
    except RuleplayError as problem:
        first, span = node.left, node.right.span
        found = [(one.key, one.span) for one in problem.diagnostics]
        bare = op is Op.OR and found == [("type-mismatch", span)]
        if bare and isinstance(first, syntax.Compare) and first.operator == "is":
            texts = {"subject": first.left.span.text, "one": first.right.span.text}
            raise error("type-mismatch.or", span, "", other=span.text, **texts) from None
        raise


@expression(syntax.Compare)
def _compare(ctx: Context, node: syntax.Compare, _wanted: Type | None) -> Value:
    code, operator = ctx.code, node.operator
    if operator.endswith("in"):
        holds = _membership(ctx, node)
    elif operator.startswith("is"):
        left, right = _sides(ctx, node)
        holds = _equal(ctx, left, right, node)
        _doubt_equal(ctx, left, node)
    else:
        left, right = _sides(ctx, node)
        (a, a_type), (b, b_type) = (
            plain(ctx, left, node.left.span),
            plain(ctx, right, node.right.span),
        )
        if join(a_type, b_type) is None:
            raise mismatch(b_type, a_type, node.right.span)
        holds = code.op(Op.LT, a, b) if operator in ("<", ">=") else code.op(Op.LT, b, a)
    return truth(code.negate(holds) if "not" in operator or "=" in operator else holds)


def _doubt_equal(ctx: Context, left: Value, node: syntax.Compare) -> None:
    """A number that a die cannot show, or that an attribute cannot hold."""
    of, written = left.type, node.right
    if not (isinstance(of, Number) and isinstance(written, syntax.Integer)):
        return
    name = getattr(getattr(node.left, "name", node.left), "text", None)
    if of.low <= written.value <= of.high or name in ctx.scene.names:
        return
    declared: list[object] = [a.node.type for a in ctx.attributes if a.name == name]
    declared += [die.faces for die in ctx.rules.all(syntax.Dice) if die.names[0].text == name]
    # A range that depends on an option may hold the number under another setting.
    if declared and not any(isinstance(part, syntax.Name) for part in syntax.walk(tuple(declared))):
        facts = {"text": node.left.span.text, "value": written.value, **of._asdict()}
        ctx.doubts.append((ctx.code.current, warning("no-effect.never-equal", node.span, **facts)))


def _needs_context(ctx: Context, node: syntax.Node) -> bool:
    """Whether the other side of a comparison says how to read this one."""
    if isinstance(node, syntax.Name):
        return node.text not in ctx.scene.names and len(ctx.symbols.get(node.text, ())) > 1
    return isinstance(node, syntax.Integer)


def _sides(ctx: Context, node: syntax.Compare) -> tuple[Value, Value]:
    """Both sides. Dice are compared as dice only if at least one is not called by its name."""
    swapped = _needs_context(ctx, node.left)
    one, other = (node.right, node.left) if swapped else (node.left, node.right)

    def side(part: syntax.Node, hint: Type | None) -> Value:
        found = ctx.lower(part, hint)
        return collect(ctx, found, hint, part.span) if isinstance(found, Stream) else found

    a = side(one, None)
    b = side(other, face(ctx, a, None, one.span).type if a.named_die else a.type)
    a_die, b_die = (value.type in (ctx.die_kind, Optional(ctx.die_kind)) for value in (a, b))
    if not (a_die and b_die) or (a.named_die and b.named_die):
        a = face(ctx, a, b.type, one.span) if a_die and core(b.type) else a
        b = face(ctx, b, a.type, other.span) if b_die and core(a.type) else b
    return (b, a) if swapped else (a, b)


def _equal(ctx: Context, left: Value, right: Value, node: syntax.Compare) -> Operand:
    code = ctx.code
    for one, other in ((left, right), (right, left)):
        if isinstance(one.type, ListOf) and other.type == SetOf(None):
            return code.negate(code.op(Op.LT, 0, one.word))
    both = join(left.type, right.type)
    if both is None:
        raise mismatch(right.type, left.type, node.right.span)
    if is_collection(left):
        left, right = convert(ctx, left, both, node.span), convert(ctx, right, both, node.span)
    first, *rest = (code.op(Op.EQ, a, b) for a, b in zip(left.words, right.words, strict=True))
    return code.fold(Op.AND, rest, first)


def _membership(ctx: Context, node: syntax.Compare) -> Operand:
    if _needs_context(ctx, node.left) and not isinstance(node.right, syntax.Range):
        among = value_of(ctx, node.right)
        return contains(ctx, among, value_of(ctx, node.left, core(among.type)), node.right.span)
    found = ctx.lower(node.left)
    if isinstance(found, Value) and found.named_die and not isinstance(node.right, syntax.Range):
        shown = face(ctx, found, None, node.left.span)
        among = value_of(ctx, node.right, SetOf(core(shown.type)))
        return contains(
            ctx, among, found if core(among.type) is ctx.die_kind else shown, node.right.span
        )
    item = collect(ctx, found, None, node.left.span) if isinstance(found, Stream) else found
    sort = core(item.type)
    numeric = sort is ctx.die_kind or not isinstance(sort, Kind)
    if isinstance(node.right, syntax.Range) and numeric and not is_collection(item):
        word, known = as_number(ctx, item, node.left.span)
        low, high = (number_of(ctx, end)[0] for end in (node.right.first, node.right.last))
        return in_range(ctx, word, known, low, high)
    among = value_of(ctx, node.right, SetOf(sort) if isinstance(sort, Kind) else None)
    return contains(ctx, among, item, node.right.span)
