"""Blocks, locals, conditions, loops and procedures."""

from collections.abc import Iterable

from ruleplay.compiler.check import additions
from ruleplay.compiler.check.collections import selected
from ruleplay.compiler.check.constants import resolve_type
from ruleplay.compiler.check.context import Checker, Trigger, checks, signature
from ruleplay.compiler.check.convert import condition, items_of, number_of, typed, value_of
from ruleplay.compiler.check.definitions import arguments_for, declare_parameters
from ruleplay.compiler.check.survey import survey
from ruleplay.compiler.keys import Key
from ruleplay.diagnostics.record import RuleplayError, error, unknown
from ruleplay.diagnostics.spans import Span
from ruleplay.diagnostics.words import Phrase
from ruleplay.model import tree
from ruleplay.model.attributes import Attribute
from ruleplay.model.summary import written_by
from ruleplay.model.tree import Expr, Lines
from ruleplay.model.types import TRUTH, ListOf, Number, Optional, Type, core
from ruleplay.syntax import tree as syntax

_ALLOWED_IN_A_RULE = (
    *(syntax.Let, syntax.Conditional, syntax.ForEach),
    *(syntax.Must, syntax.Prefer, syntax.PreferRanked),
)


def lines_of(ctx: Checker, body: syntax.Nodes) -> Lines:
    """Statements in the present scope, each followed by a look at the `when`s that it concerns."""
    lines: list[tree.Node] = []
    for line in body:
        if isinstance(line, syntax.Perform) and isinstance(line.call, syntax.Text):
            line = syntax.Sentence(line.span, line.call.text)  # on the line of its colon
        with ctx.findings.gathering():
            if ctx.scene.in_rule and not isinstance(line, (syntax.Sentence, *_ALLOWED_IN_A_RULE)):
                raise error("misplaced.in-rule", line.span)
            lines += additions.beside_decision(ctx, line, "before")
            known = len(ctx.chosen_again)
            lines.append(ctx.check(line))
            if again := ctx.chosen_again[known:]:
                ctx.scene = ctx.scene._replace(overtaken=(*ctx.scene.overtaken, *again))
            if ctx.triggers and not isinstance(lines[-1], tree.Move):
                lines += settle(ctx, written_by(lines[-1]), line.span)
            lines += additions.beside_decision(ctx, line, "after")
    return tuple(lines)


def block(ctx: Checker, body: syntax.Nodes | None, **changes: object) -> Lines:
    """Statements in a scope of their own."""
    with ctx.inside(**changes):
        return lines_of(ctx, body or ())


def extended(ctx: Checker, key: Key, body: syntax.Nodes) -> Lines:
    """A block's own lines in the present scope, with what is added to them."""
    added, sort = ctx.rules.added_to(key), key[0]
    ends_itself = sort in ("event", "ability") and any(
        one.scope == sort for one in survey(body).all(syntax.End)
    )
    if not (added or ends_itself):
        return lines_of(ctx, body)
    outer = ctx.scene
    ctx.scene = outer._replace(assigned={*outer.assigned, *additions.assigned_in(added)})
    before, lines = additions.beside(ctx, key, "before"), lines_of(ctx, body)
    ctx.scene = ctx.scene._replace(assigned=outer.assigned)
    return additions.around(ctx, key, before, lines)


@checks(syntax.Addition)
def _addition(ctx: Checker, node: syntax.Addition) -> tree.Added:
    return tree.Added(node.span, lines_of(ctx, node.body))


def settle(
    ctx: Checker, changed: Iterable[object], span: Span, among: list[Trigger] | None = None
) -> Lines:
    """The look at the `when`s that read something which changed, or which those may change."""
    if ctx.scene.around.in_when or ctx.scene.around.in_setup:
        return ()
    changed, due, among = set(changed), list[Trigger](), ctx.triggers if among is None else among
    while len(due) < len(watching := [t for t in among if t.condition.reads & changed]):
        due = watching
        changed = changed.union(*(trigger.body.writes for trigger in due))
    chaining = (any(one.body.writes & other.condition.reads for other in due) for one in due)
    watches = tuple(ctx.check(one.node) for one in due)
    return (tree.Settle(span, watches, tuple(chaining)),) if due else ()


def refuse_reuse(ctx: Checker, name: syntax.Name, key: str = "duplicate.local") -> None:
    """A second `let` of one name is nearly always meant as an assignment."""
    if name.text in ctx.scene.names:
        problem = error(key, name.span, name=name.text)
        raise problem.also(ctx.scene.names[name.text][1], Phrase("label/first-one"))
    for symbol, declared in ctx.symbols.get(name.text, ()):
        if isinstance(symbol, Attribute):
            problem = error("duplicate.attribute", name.span, name=name.text)
            raise problem.also(declared, Phrase("label/attribute"))


def declare_local(
    ctx: Checker,
    name: syntax.Name,
    of: Type,
    value: Expr | None,
    declared: Type | None = None,
    secret: bool = False,
) -> tree.Local:
    """One that is assigned to can hold any number, unless its type is declared."""
    changes, lasting = name.text in ctx.scene.assigned, ctx.scene.lasting
    if changes and declared is None:
        if core(of) is None:
            raise error("incomplete.type", name.span, name=name.text)
        if isinstance(of, Number | Optional) and isinstance(core(of), Number):
            of = Number() if isinstance(of, Number) else Optional(Number())
        elif isinstance(of, ListOf) and isinstance(of.item, Number):
            of = of._replace(item=Number())
    if changes or (lasting and value and not value.constant):
        of, value = (declared or of) if changes else of, None
    return ctx.declare(tree.Local(name.text, name.span, of, value, changes, lasting, secret))


@checks(syntax.Sentence)
def _sentence(_ctx: Checker, node: syntax.Sentence) -> tree.Sentence:
    return tree.Sentence(node.span, node.text)


@checks(syntax.Let)
def _let(ctx: Checker, node: syntax.Let) -> tree.Let:
    refuse_reuse(ctx, node.name)
    try:
        declared = resolve_type(ctx, node.type) if node.type else None
        value = typed(ctx, node.value, declared) if declared else value_of(ctx, node.value)
        return tree.Let(
            node.span, declare_local(ctx, node.name, value.type, value, declared), value
        )
    except RuleplayError:
        ctx.bind(node.name.text, None, node.name.span)
        raise


def _guard(ctx: Checker, node: syntax.Node) -> Expr:
    """A condition whose mistakes do not keep the block under it from being checked."""
    with ctx.findings.gathering():
        return condition(ctx, node)
    return tree.Literal(node.span, TRUTH, (0,))


@checks(syntax.Conditional)
def _conditional(ctx: Checker, node: syntax.Conditional) -> tree.If:
    branches, in_plan = [], bool(ctx.scene.around.plan)
    settled = ctx.scene.around.ruled_out
    for one in node.branches:
        holds = _guard(ctx, one.condition)
        never = settled or (in_plan and holds.constant == (0,))
        branches.append(tree.Branch(one.span, holds, block(ctx, one.body, ruled_out=never)))
        settled = settled or (in_plan and holds.constant == (1,))
    return tree.If(node.span, tuple(branches), block(ctx, node.otherwise, ruled_out=settled))


@checks(syntax.ForEach)
def _for_each(ctx: Checker, node: syntax.ForEach) -> tree.ForEach:
    with ctx.inside():
        items = selected(ctx, items_of(ctx, node.among), node.variable, node.condition)
        return tree.ForEach(node.span, items, block(ctx, node.body, in_loop=True))


@checks(syntax.Repeat)
def _repeat(ctx: Checker, node: syntax.Repeat) -> tree.Repeat:
    count = number_of(ctx, node.count) if node.count else None
    return tree.Repeat(node.span, count, None, block(ctx, node.body, in_loop=True))


@checks(syntax.WhileLoop)
def _while(ctx: Checker, node: syntax.WhileLoop) -> tree.Repeat:
    holds = _guard(ctx, node.condition)
    return tree.Repeat(node.span, None, holds, block(ctx, node.body, in_loop=True))


@checks(syntax.Perform, syntax.PerformQuietly)
def _perform(ctx: Checker, node: syntax.Perform | syntax.PerformQuietly) -> tree.Perform:
    call = node.call
    name = call.name if isinstance(call, syntax.Call) else call
    if not isinstance(name, syntax.Name):
        raise error("no-effect.value", call.span)
    declared = ctx.callables.get(name.text)
    if isinstance(declared, syntax.Definition):
        problem = error("no-effect.value", call.span)
        raise problem.also(declared.name.span, Phrase("label/this-only-gives-a-value"))
    if declared is None:
        known = [key for key, other in ctx.callables.items() if isinstance(other, syntax.Procedure)]
        raise unknown("procedure", name.text, name.span, known)
    ctx.references[name.span] = declared.name.span
    nodes = call.arguments if isinstance(call, syntax.Call) else ()
    arguments = arguments_for(ctx, declared, nodes, call.span)
    quiet = isinstance(node, syntax.PerformQuietly)
    body = procedure(ctx, declared, arguments, call.span, quiet or ctx.scene.around.quiet)
    return tree.Perform(node.span, body, arguments, quiet)


def procedure(
    ctx: Checker, declared: syntax.Procedure, arguments: tuple[Expr, ...], span: Span, quiet: bool
) -> tree.Body:
    """A procedure's body for such arguments."""
    around, name = ctx.scene.around._replace(quiet=quiet), declared.name.text
    key = (declared, signature(ctx, arguments), around)
    if key not in ctx.instances:
        with ctx.filling(
            key,
            tree.Body(tree.Role.PROCEDURE, name, declared.span, syntax.doc_of(declared)),
            around=around,
            procedures=(*ctx.scene.procedures, name),
            block="procedure",
            assigned=survey(declared).assigned(),
        ) as body:
            body.parameters = declare_parameters(ctx, declared.parameters, arguments)
            body.lines = extended(ctx, ("procedure", name), declared.body)
    return ctx.used(key, span)
