"""Decisions: gathers the options, lets the rules narrow them, and waits for the choice."""

from math import prod
from typing import NamedTuple

from ruleplay.language import limits, syntax
from ruleplay.language.compiled import Domain, Site
from ruleplay.language.diagnostics import RuleplayError, error, unknown, within_limit
from ruleplay.language.lowering import bitsets
from ruleplay.language.lowering.blocks import declare_local, refuse_reuse, run_block
from ruleplay.language.lowering.chance import new_site
from ruleplay.language.lowering.context import Context, Operands, Stream, Value, statement
from ruleplay.language.lowering.convert import condition, counted, face, mismatch, stream, typed
from ruleplay.language.lowering.plans import Plan
from ruleplay.language.scan import scan
from ruleplay.language.source import Span
from ruleplay.language.types import (
    NONE,
    ListOf,
    Optional,
    SetOf,
    Type,
    blank,
    core,
    join,
    words_for,
)
from ruleplay.machine.instructions import Op, Operand, Slot


class _Source(NamedTuple):
    """Some options for one part of a decision, and the `where` that goes for them."""

    options: syntax.Node
    wishes: list[syntax.Node]
    allow: syntax.Allow | None = None


class _Judging(NamedTuple):
    """One rule looking at one option."""

    rule: syntax.Rule
    option: Operand
    refused: int
    size: int
    preferences: list[tuple[int, tuple[Slot, ...]]]
    """For each `prefer` of the decision, its note and the options that it would drop."""


def _sources(parts: syntax.Nodes) -> dict[str, tuple[syntax.Name, list[_Source]]]:
    found: dict[str, tuple[syntax.Name, list[_Source]]] = {}
    sources: list[_Source] = []
    for part in parts:
        if isinstance(part, syntax.Part):
            if part.variable.text in found:
                raise error("duplicate", part.variable.span, what=f"part {part.variable.text}")
            sources = []
            found[part.variable.text] = (part.variable, sources)
        if isinstance(part, syntax.Part | syntax.MoreOptions):
            sources.append(_Source(part.options, []))
            for source in sources if part.condition else ():
                source.wishes.append(part.condition or part)
        elif part is not parts[-1]:
            raise error("misplaced.way-out", part.span)
    return found


def _all_sources(ctx: Context, node: syntax.Decision) -> list[tuple[syntax.Name, list[_Source]]]:
    found = _sources(node.parts)
    for allow in ctx.rules.all(syntax.Allow):
        if allow.decision.text == node.name.text:
            if isinstance(allow.parts[-1], syntax.WayOut):
                raise error("misplaced.way-out", allow.parts[-1].span)
            for name, (variable, sources) in _sources(allow.parts).items():
                if name not in found:
                    problem = unknown("part of this decision", name, variable.span, found)
                    raise problem.also(node.span, "the decision")
                found[name][1].extend(source._replace(allow=allow) for source in sources)
    return list(found.values())


def _code(ctx: Context, domain: Domain, word: Operand) -> Operand:
    return ctx.code.op(Op.SHR if isinstance(domain.type, SetOf) else Op.SUB, word, domain.low)


def _value(ctx: Context, domain: Domain, code: Operand) -> Value:
    op = Op.SHL if isinstance(domain.type, SetOf) else Op.ADD
    return Value(domain.type, (ctx.code.op(op, code, domain.low),))


def _candidates(
    ctx: Context, variable: syntax.Name, sources: list[_Source]
) -> tuple[Domain, Operands]:
    """What one part could be. Its type is known only once every source is lowered, so the
    instructions that note an option go into gaps."""
    code = ctx.code
    start = code.gap()
    offers: list[tuple[Value, bool, tuple[int, int]]] = []
    sort: list[Type] = []

    def admit(found: Type, node: syntax.Node) -> None:
        both = join(sort[0], found) if sort else found
        if both is None or isinstance(both, ListOf):
            raise mismatch(found, sort[0] if sort else "a single thing or a set", node.span)
        sort[:] = [both]

    for options, wishes, allow in sources:
        hint = core(sort[0]) if sort else None
        found = ctx.lower(options, SetOf(hint) if isinstance(options, syntax.Range) else hint)

        def offer(
            item: Value,
            node: syntax.Node = options,
            wishes: list[syntax.Node] = wishes,
            allow: syntax.Allow | None = allow,
        ) -> None:
            if item.type is ctx.die_kind and sort and sort[0] is not ctx.die_kind:
                item = face(ctx, item, sort[0], node.span)
            of = item.type if isinstance(item.type, SetOf | ListOf) else core(item.type)
            if of is None:
                raise error("misplaced.none-option", node.span)
            admit(of, node)
            skip = code.label()
            if isinstance(item.type, Optional):
                code.jump_if(code.op(Op.EQ, item.word, NONE), skip)
            with ctx.inside():
                ctx.bind(variable.text, Value(of, item.words), variable.span)
                for wish in wishes:
                    code.jump_unless(condition(ctx, wish), skip)
            if allow:
                ctx.mark(allow.name.span, "allow")
            if item.word != NONE:
                offers.append((item, False, code.gap()))
            code.enter(skip)

        if (
            isinstance(found, Value)
            and isinstance(found.type, SetOf)
            and found.type.item
            and not wishes
            and not (allow and ctx.marks)
        ):
            admit(found.type.item, options)
            offers.append((found, True, code.gap()))
        elif isinstance(found, Stream) or isinstance(found.type, SetOf | ListOf):
            stream(ctx, found, options.span).each(offer)
        else:
            offer(found)

    assert not isinstance(sort[0], Optional | ListOf)
    domain = Domain(variable.text, sort[0])
    if domain.size > limits.OPTIONS or (
        isinstance(domain.type, SetOf) and len(blank(domain.type)) > 1
    ):
        raise error("limit.options", variable.span, name=variable.text, limit=f"{limits.OPTIONS:,}")
    slots = code.variables(words_for(domain.size))
    with code.filling(start):
        code.put_all(slots, [0] * len(slots))
    moved: Operands = ()
    for value, whole_set, gap in offers:
        with code.filling(gap):
            if not whole_set:
                bitsets.include(code, slots, _code(ctx, domain, value.word))
            elif domain.low < 0:
                bitsets.each_bit(
                    code,
                    value.words,
                    lambda bit: bitsets.include(code, slots, _code(ctx, domain, bit)),
                )
            else:
                moved = (
                    bitsets.shifted_down(code, value.words, domain.low)
                    if domain.low
                    else value.words
                )
                moved = bitsets.padded(moved, len(slots))
                code.put_all(slots, bitsets.combine(code, Op.OR, slots, moved))
    # One set alone is handed on as it is, so that a constant one gives a counted loop.
    return domain, moved if len(offers) == 1 and moved else slots


def _options(
    ctx: Context, node: syntax.Decision, spare: int
) -> tuple[tuple[Domain, ...], Operands]:
    """The legal options, as a set with room for `spare` more."""
    code = ctx.code
    parts = _all_sources(ctx, node)
    rules = [rule for rule in ctx.rules.all(syntax.Rule) if rule.decision.text == node.name.text]
    for rule in rules:
        _refuse_foreign_parts(ctx, node, rule)
    if len(parts) == 1 and not rules:
        domain, words = _candidates(ctx, *parts[0])
        return (domain,), bitsets.padded(words, words_for(domain.size + spare))
    start = code.gap()
    domains: list[Domain] = []
    legal: list[Slot] = []
    preferences: list[tuple[int, tuple[Slot, ...]]] = []

    def judge(option: Operand) -> None:
        size = prod(domain.size for domain in domains) + spare
        within_limit(size, limits.OPTIONS + spare, "The number of options of a decision", node.span)
        legal.extend(code.variables(words_for(size)))
        refused = code.label()
        for rule in rules:
            judging = _Judging(rule, option, refused, len(legal), preferences)
            calls = (*ctx.scene.calls, node.span)
            run_block(
                ctx, rule.body, "rule", rule=judging, sentence="", assigned=frozenset(), calls=calls
            )
        bitsets.include(code, legal, option)
        code.enter(refused)

    def combine(so_far: Operand) -> None:
        if len(domains) == len(parts):
            judge(so_far)
            return
        variable, sources = parts[len(domains)]
        domain, words = _candidates(ctx, variable, sources)
        domains.append(domain)

        def visit(found: Operand) -> None:
            def body() -> None:
                ctx.bind(variable.text, _value(ctx, domain, found), variable.span)
                combine(code.op(Op.ADD, code.op(Op.MUL, so_far, domain.size), found))

            counted(ctx, domain.size, node.span, body)

        bitsets.each_bit(code, words, visit)

    combine(0)
    with code.filling(start):
        for slots in (legal, *(dropped for _, dropped in preferences)):
            code.put_all(slots, [0] * len(slots))
    for note, dropped in preferences:
        rest = bitsets.without(code, legal, dropped)
        with code.when(bitsets.occupied(code, rest)):
            outranked = bitsets.combine(code, Op.AND, legal, dropped)
            code.emit(note, *outranked)
            if ctx.marks:
                with code.when(bitsets.occupied(code, outranked)):
                    ctx.mark(ctx.notes[note].span, "refuses")
            code.put_all(legal, rest)
    return tuple(domains), tuple(legal)


def _parts_by_decision(ctx: Context) -> dict[str, dict[Span, str]]:
    """For each name of a decision, the parts of all decisions with that name."""
    if "parts" not in ctx.tables:
        found: dict[str, dict[Span, str]] = ctx.tables.setdefault("parts", {})
        for node in ctx.occurrences(syntax.Decision):
            names = [part.variable for part in node.parts if isinstance(part, syntax.Part)]
            found.setdefault(node.name.text, {}).update({n.span: n.text for n in names})
    parts: dict[str, dict[Span, str]] = ctx.tables["parts"]
    return parts


def _refuse_foreign_parts(ctx: Context, node: syntax.Decision, rule: syntax.Rule) -> None:
    """Such a rule would judge this decision by what was chosen in another."""
    own = {part.variable.text for part in node.parts if isinstance(part, syntax.Part)}
    foreign = set(_parts_by_decision(ctx)[node.name.text].values()) - own
    for name in syntax.walk(rule.body) if foreign & scan(rule).names else ():
        if isinstance(name, syntax.Name) and name.text in foreign:
            problem = error("unknown-name.part", name.span, name=name.text, decision=node.name.text)
            raise problem.also(node.span, "this one")


@statement(syntax.Decision, syntax.DecisionOtherwise)
def _decision(ctx: Context, whole: syntax.Decision | syntax.DecisionOtherwise) -> None:
    node = whole.decision if isinstance(whole, syntax.DecisionOtherwise) else whole
    otherwise = whole.otherwise if isinstance(whole, syntax.DecisionOtherwise) else None
    variables = [part.variable for part in node.parts if isinstance(part, syntax.Part)]
    shared = _parts_by_decision(ctx).get(node.name.text, {})
    for variable in variables:
        earlier = ctx.scene.names.get(variable.text)
        if earlier is None or earlier[1] not in shared:
            refuse_reuse(ctx, variable)
        else:
            ctx.chosen_again.append((earlier[1], variable.span))
    try:
        chosen = _decide(ctx, node, otherwise)
    except RuleplayError:
        for variable in variables:
            ctx.bind(variable.text, None, variable.span)
        raise
    for variable, value in zip(variables, chosen, strict=True):
        declare_local(ctx, variable, value._replace(secret=bool(node.secretly)))


def _decide(ctx: Context, node: syntax.Decision, otherwise: syntax.Nodes | None) -> list[Value]:
    code, plan = ctx.code, ctx.scene.plan
    chooser = typed(ctx, node.chooser, ctx.players).word
    if plan:
        plan.admit(node, chooser)
    last = node.parts[-1]
    way_out = last.word.text if isinstance(last, syntax.WayOut) else None
    first_block = code.enter(code.label())
    with ctx.inside():
        if "chooser" not in ctx.scene.names and "chooser" not in ctx.symbols:
            ctx.bind("chooser", Value(ctx.players, (chooser,)), node.chooser.span)
        domains, legal = _options(ctx, node, bool(way_out))
    site = Site(
        "decision",
        node.name.text,
        node.span,
        ctx.scene.sentence,
        domains,
        bool(node.secretly),
        way_out,
    )
    if way_out:
        if otherwise:
            raise error("no-effect.otherwise", otherwise[0].span, word=way_out)
        legal = bitsets.combine(
            code, Op.OR, legal, bitsets.single(code, len(legal), site.combinations)
        )
    else:
        with code.when(code.negate(bitsets.occupied(code, legal))):
            if otherwise:
                block_end = ctx.scene.block_end
                assert block_end is not None
                code.emit(ctx.note("jump", node.span))
                run_block(ctx, otherwise, "no-option")
                code.jump(block_end)
            elif plan:
                plan.give_up(node.span)
            else:
                code.fail(
                    ctx.fault("no-option", node.span, ("player", ctx.players), name=site.name),
                    chooser,
                )
    if plan:
        plan.choices.append((code.current, ctx.note("dead_end", node.span, site.name)))
        if way_out:
            plan.ways_out[first_block] = code.current
    option = code.stop(Op.DECIDE, new_site(ctx, site), chooser, *legal)

    chosen = []
    rest: Operand = option
    nothing = code.op(Op.EQ, option, site.combinations) if way_out else 0
    for place, domain in reversed(list(enumerate(domains))):
        value = _value(ctx, domain, code.op(Op.MOD, rest, domain.size) if place else rest)
        rest = code.op(Op.DIV, rest, domain.size)
        if way_out and isinstance(domain.type, SetOf):
            raise error("misplaced.way-out-of-sets", last.span)
        if way_out:
            value = Value(Optional(core(domain.type)), (code.select(nothing, NONE, value.word),))
        chosen.append(value)
    return chosen[::-1]


@statement(syntax.Must)
def _must(ctx: Context, node: syntax.Must) -> None:
    code = ctx.code
    judging: _Judging | None = ctx.scene.rule
    plan: Plan | None = ctx.scene.plan
    if not judging and not plan:
        raise error("misplaced.must", node.span)
    with code.when(code.negate(condition(ctx, node.condition))):
        if judging:
            code.emit(ctx.note("refusal", node.span, judging.rule.name.text), judging.option)
            ctx.mark(node.span, "refuses")
            code.jump(judging.refused)
        elif plan:
            plan.give_up(node.span, by_must=True)
    if not isinstance(node.condition, syntax.Constant):
        ctx.mark(node.span, "allows")


@statement(syntax.Prefer)
def _prefer(ctx: Context, node: syntax.Prefer) -> None:
    code = ctx.code
    judging: _Judging | None = ctx.scene.rule
    if not judging:
        raise error("misplaced.prefer", node.span)
    dropped = code.variables(judging.size)
    judging.preferences.append((ctx.note("outranked", node.span, judging.rule.name.text), dropped))
    with code.when(code.negate(condition(ctx, node.condition))):
        bitsets.include(code, dropped, judging.option)
