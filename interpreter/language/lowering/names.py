"""Expressions that name something: locals, declarations, attributes and definitions."""

from ruleplay.language import syntax
from ruleplay.language.compiled import Attribute
from ruleplay.language.diagnostics import RuleplayError, error, listing, unknown
from ruleplay.language.lowering import builtins
from ruleplay.language.lowering.constants import resolve_type
from ruleplay.language.lowering.context import Context, Owned, Stream, Value, expression
from ruleplay.language.lowering.convert import condition, convert, face, mismatch, typed, value_of
from ruleplay.language.lowering.places import (
    from_table,
    load,
    no_such_member,
    owner_of,
    refuse_in_plan,
)
from ruleplay.language.source import Span
from ruleplay.language.types import Kind, Type, core, describe, join, width


@expression(syntax.Name, syntax.Text)
def _name(ctx: Context, node: syntax.Name | syntax.Text, wanted: Type | None) -> Value | Stream:
    name, span = node.text, node.span
    if name in ctx.scene.names:
        local, place = ctx.scene.names[name]
        if local is None:
            raise RuleplayError()
        if again := dict(ctx.scene.overtaken).get(place):
            problem = error("ambiguous.choice", span, name=name).also(place, "the first choice")
            raise problem.also(again, "the second choice")
        if not isinstance(local, Value):
            return load(ctx, local, span)
        if local.secret:
            refuse_in_plan(ctx, "a secret", span)
        return local
    if isinstance(node, syntax.Text):
        raise error("misplaced.text", span)
    meanings = ctx.symbols.get(name, [])
    goal = core(wanted)
    if len(meanings) > 1:
        members = [symbol for symbol, _ in meanings if isinstance(symbol, Value)]
        fitting = [member for member in members if member.type is goal]
        fitting = fitting or [member for member in members if member.named_die]
        if not fitting:
            sorts = listing((describe(member.type) for member in members), "or")
            raise error("ambiguous", span, name=name, sorts=sorts)
        return fitting[0]
    if meanings:
        symbol = meanings[0][0]
        if isinstance(symbol, Attribute):
            return load(ctx, Owned(symbol, 0), span)
        return symbol if isinstance(symbol, Value) else symbol()
    declared = ctx.callables.get(name)
    if isinstance(declared, syntax.Definition):
        return _definition(ctx, declared, (), span, wanted)
    if declared:
        raise error("misplaced.procedure", span, name=name)
    if found := builtins.named_value(ctx, node):
        return found
    raise _unknown_value(ctx, node, goal)


def _unknown_value(ctx: Context, node: syntax.Name, goal: Type | None) -> RuleplayError:
    name, span = node.text, node.span
    owners = [kind.name.lower() for kind, member in ctx.members if member == name]
    if owners:
        hint = f"Put the {owners[0]} and a dot before it."
        if owners[0] == "player":
            hint = f'For the player whose turn it is, write "active.{name}".'
        return error("unknown-name.needs-owner", span, name=name, owner=owners[0], hint=hint)
    known = [*ctx.scene.names, *ctx.symbols, *ctx.callables, *ctx.types, *builtins.VALUES]
    problem = unknown("thing", name, span, known)
    if isinstance(goal, Kind) and goal.name[0].isupper() and goal.name not in ("Truth", "Player"):
        narrower = unknown(goal.name.lower(), name, span, goal.texts)
        if "Did you mean" in narrower.diagnostics[0].help or not problem.diagnostics[0].help:
            problem = narrower
    removed = next((at for key, at in ctx.rules.removed.items() if key[1] == name), None)
    return problem.also(removed, "it is removed here")


@expression(syntax.Member)
def _member(ctx: Context, node: syntax.Member, wanted: Type | None) -> Value:
    owner, kind = owner_of(ctx, node)
    member = ctx.members.get((kind, node.name.text))
    if isinstance(member, Attribute):
        return load(ctx, Owned(member, owner), node.span)
    if member:
        of, rows = member
        return Value(of, from_table(ctx, rows(), owner))
    if kind is ctx.players and node.name.text == "score":
        return builtins.score_of(ctx, owner, node.span)
    if kind is ctx.die_kind and node.name.text == "face":
        return face(ctx, Value(kind, (owner,)), wanted, node.span)
    if kind is ctx.die_kind and isinstance(owner, int):
        shown = syntax.Member(node.owner.span, node.owner, syntax.Name(node.owner.span, "face"))
        return _member(ctx, syntax.Member(node.span, shown, node.name), wanted)
    raise no_such_member(ctx, kind, node.name)


@expression(syntax.Call)
def _call(ctx: Context, node: syntax.Call, wanted: Type | None) -> Value | Stream:
    name = node.name.text
    declared = ctx.callables.get(name)
    if isinstance(declared, syntax.Definition) and (
        declared.parameters or name not in builtins.FUNCTIONS
    ):
        return _definition(ctx, declared, node.arguments, node.span, wanted)
    if name in builtins.FUNCTIONS:
        return builtins.call(ctx, node, wanted)
    if declared:
        raise error("misplaced.procedure", node.name.span, name=name)
    raise unknown("definition", name, node.name.span, [*ctx.callables, *builtins.FUNCTIONS])


def parameter_types(ctx: Context, parameters: syntax.Parameters) -> list[Type]:
    """The declared types of parameters."""
    if parameters not in ctx.tables:
        seen: dict[str, Span] = {}
        for parameter in parameters or ():
            name = parameter.name
            if seen.setdefault(name.text, name.span) != name.span:
                raise error("duplicate", name.span, what=f"parameter {name.text}")
        ctx.tables[parameters] = [resolve_type(ctx, p.type) for p in parameters or ()]
    types: list[Type] = ctx.tables[parameters]
    return types


def check_count(
    declared: syntax.Definition | syntax.Procedure | syntax.Event, given: int, span: Span
) -> None:
    """A use must have one value for each parameter."""
    names = [parameter.name.text for parameter in declared.parameters or ()]
    if given != len(names):
        form = declared.name.text + (f"({', '.join(names)})" if names else "")
        amount = "few" if given < len(names) else "many"
        problem = error("argument-count", span, name=declared.name.text, amount=amount, form=form)
        raise problem.also(declared.name.span, "it is declared here")


def arguments_for(
    ctx: Context, declared: syntax.Definition | syntax.Procedure, nodes: syntax.Nodes, span: Span
) -> list[Value]:
    """The values for the parameters of a definition or a procedure."""
    name = declared.name.text
    if name in ctx.scene.procedures:
        raise error("recursion", span, name=name).also(declared.name.span, "it is declared here")
    check_count(declared, len(nodes), span)
    types = parameter_types(ctx, declared.parameters)
    try:
        return [typed(ctx, node, of) for node, of in zip(nodes, types, strict=True)]
    except RuleplayError as problem:
        if any(found.code == "type-mismatch" for found in problem.diagnostics):
            raise problem.also(declared.name.span, "it is declared here") from None
        raise


def _definition(
    ctx: Context, declared: syntax.Definition, nodes: syntax.Nodes, span: Span, wanted: Type | None
) -> Value:
    values = arguments_for(ctx, declared, nodes, span)
    return expand_definition(ctx, declared, values, span, wanted)


def expand_definition(
    ctx: Context, declared: syntax.Definition, values: list[Value], span: Span, wanted: Type | None
) -> Value:
    """The value of the first case whose condition holds."""
    code = ctx.code
    cases = [line for line in declared.body if isinstance(line, syntax.Case)]
    if not cases or cases[-1].condition or declared.body[-1] is not cases[-1]:
        raise error("incomplete.cases", declared.body[-1].span, name=declared.name.text)
    results: list[tuple[Value, Span, tuple[int, int]]] = []
    after, settled = code.label(), False
    result: Type | None = None
    procedures = (*ctx.scene.procedures, declared.name.text)
    with ctx.elsewhere(
        span, procedures=procedures, assigned=frozenset(), sentence=syntax.doc_of(declared)
    ):
        for parameter, value in zip(declared.parameters or (), values, strict=True):
            ctx.bind(parameter.name.text, value, parameter.span)
        for line in declared.body:
            if not isinstance(line, syntax.Case):
                ctx.perform(line)
                continue
            if line.condition is None and line is not cases[-1]:
                raise error("no-effect.case", cases[cases.index(line) + 1].span).also(
                    line.span, "this always applies"
                )
            holds = condition(ctx, line.condition) if line.condition else 1
            following = code.label()
            code.jump_unless(holds, following)
            ctx.mark(line.span, "case" if len(cases) > 1 else "definition")
            value = value_of(ctx, line.value, wanted or result)
            joined = join(result, value.type) if result else value.type
            if result and joined is None:
                raise mismatch(value.type, result, line.value.span)
            result = joined
            if len(cases) == 1:
                return value
            if holds != 0 and not settled:
                results.append((value, line.value.span, code.gap()))
            settled = settled or holds == 1
            code.jump(after, following)
    assert result is not None
    slots = [code.temporary() for _ in range(width(result))]
    for value, place, gap in results:
        with code.filling(gap):
            value = convert(ctx, value, result, place)
            if len(results) > 1:
                code.put_all(slots, value.words)
    code.current = after
    return Value(result, tuple(slots)) if len(results) > 1 else value
