"""Blocks, locals, conditions, loops and procedures."""

from ruleplay.language import syntax
from ruleplay.language.compiled import Attribute
from ruleplay.language.diagnostics import RuleplayError, error, unknown
from ruleplay.language.lowering import bitsets
from ruleplay.language.lowering.collection_values import selected
from ruleplay.language.lowering.constants import resolve_type
from ruleplay.language.lowering.context import ROUND_WORK, Context, Value, Variable, statement
from ruleplay.language.lowering.convert import (
    condition,
    counted,
    items_of,
    number_of,
    typed,
    value_of,
)
from ruleplay.language.lowering.names import arguments_for
from ruleplay.language.scan import scan
from ruleplay.language.source import Span
from ruleplay.language.types import ListOf, Number, Optional, Type, core
from ruleplay.machine.instructions import Operand

_ALLOWED_IN_A_RULE = (syntax.Let, syntax.Conditional, syntax.ForEach, syntax.Must, syntax.Prefer)
_MAY_LEAVE = {
    *(syntax.End, syntax.GoTo, syntax.Win, syntax.NoWinner),
    *(syntax.DecisionOtherwise, syntax.Perform, syntax.PerformQuietly),
}


def run_lines(ctx: Context, body: syntax.Nodes) -> None:
    """Statements in the present scope. A sentence speaks for what follows it."""
    from ruleplay.language.lowering.triggers import settle

    end = ctx.code.label()
    ctx.scene = ctx.scene._replace(block_end=end)
    after_sentence = may_have_left = False
    for line in body:
        if isinstance(line, syntax.Sentence):
            text = f"{ctx.scene.sentence} {line.text}" if after_sentence else line.text
            ctx.scene = ctx.scene._replace(sentence=text)
        else:
            with ctx.findings.gathering():
                if ctx.scene.rule and not isinstance(line, _ALLOWED_IN_A_RULE):
                    raise error("misplaced.in-rule", line.span)
                if may_have_left:
                    ctx.mark(line.span, "rest")
                may_have_left = ctx.marks and not _MAY_LEAVE.isdisjoint(scan(line).classes)
                known = len(ctx.chosen_again)
                ctx.perform(line)
                overtaken = (*ctx.scene.overtaken, *ctx.chosen_again[known:])
                ctx.scene = ctx.scene._replace(overtaken=overtaken)
                settle(ctx, line.span)
        after_sentence = isinstance(line, syntax.Sentence)
    ctx.code.enter(end)


def run_block(ctx: Context, body: syntax.Nodes, what: str = "branch", **changes: object) -> None:
    """Statements in a scope of their own."""
    with ctx.inside(**changes):
        first = next((line for line in body if not isinstance(line, syntax.Sentence)), None)
        if first:
            ctx.mark(first.span, what)
        run_lines(ctx, body)


def refuse_reuse(ctx: Context, name: syntax.Name) -> None:
    """A second `let` of one name is nearly always meant as an assignment."""
    if name.text in ctx.scene.names:
        problem = error("duplicate.local", name.span, name=name.text)
        raise problem.also(ctx.scene.names[name.text][1], "the first one")
    for symbol, declared in ctx.symbols.get(name.text, ()):
        if isinstance(symbol, Attribute):
            problem = error("duplicate.attribute", name.span, name=name.text)
            raise problem.also(declared, "the attribute")


def declare_local(
    ctx: Context, name: syntax.Name, value: Value, declared: Type | None = None
) -> None:
    """Names a value, in slots of its own if it changes later or outlasts its phase."""
    code = ctx.code
    changes = name.text in ctx.scene.assigned
    if changes:
        inner = core(value.type)
        of = declared or value.type
        if declared is None and inner is None:
            raise error("incomplete.type", name.span, name=name.text)
        if declared is None and isinstance(inner, Number):
            if isinstance(of, Number | Optional):
                of = Number() if isinstance(of, Number) else Optional(Number())
            elif isinstance(of, ListOf):
                of = of._replace(item=Number())
        variable = Variable(of, code.copy(value.words))
    elif ctx.scene.lasting and not all(isinstance(word, int) for word in value.words):
        variable = Variable(value.type, code.copy(value.words))
    else:
        ctx.bind(name.text, value._replace(words=tuple(map(code.snapshot, value.words))), name.span)
        return
    if ctx.scene.lasting:
        ctx.lasting.append(variable)
    ctx.bind(name.text, variable if changes else value._replace(words=variable.slots), name.span)


@statement(syntax.Sentence)
def _sentence(_ctx: Context, _node: syntax.Sentence) -> None:
    """Between the cases of a definition, a sentence is only for the reader."""


@statement(syntax.Let)
def _let(ctx: Context, node: syntax.Let) -> None:
    refuse_reuse(ctx, node.name)
    try:
        declared = resolve_type(ctx, node.type) if node.type else None
        value = typed(ctx, node.value, declared) if declared else value_of(ctx, node.value)
        declare_local(ctx, node.name, value, declared)
    except RuleplayError:
        ctx.bind(node.name.text, None, node.name.span)
        raise


def checked_condition(ctx: Context, node: syntax.Node) -> Operand:
    """A condition whose mistakes do not keep the block under it from being checked."""
    with ctx.findings.gathering():
        return condition(ctx, node)
    return 0


@statement(syntax.Conditional)
def _conditional(ctx: Context, node: syntax.Conditional) -> None:
    code = ctx.code
    otherwise, after = code.label(), code.label()
    code.jump_unless(checked_condition(ctx, node.condition), otherwise)
    run_block(ctx, node.body)
    code.jump(after, otherwise)
    if node.otherwise:
        run_block(ctx, node.otherwise)
    code.enter(after)


@statement(syntax.ForEach)
def _for_each(ctx: Context, node: syntax.ForEach) -> None:
    items = selected(ctx, items_of(ctx, node.among), node.variable, node.condition)
    after = ctx.code.label()
    items.each(lambda _item: run_block(ctx, node.body, "loop", loop_end=after))
    ctx.code.enter(after)


@statement(syntax.Repeat, syntax.WhileLoop)
def _repeat(ctx: Context, node: syntax.Repeat | syntax.WhileLoop) -> None:
    code = ctx.code
    after = code.label()

    def body() -> None:
        run_block(ctx, node.body, "loop", loop_end=after)

    if isinstance(node, syntax.Repeat) and node.count:
        times, known = number_of(ctx, node.count)
        bitsets.count_up(code, 1, times, lambda _round: counted(ctx, known.high, node.span, body))
        code.enter(after)
        return
    top = code.enter(code.label())
    if isinstance(node, syntax.WhileLoop):
        code.jump_unless(checked_condition(ctx, node.condition), after)
    ctx.spend(ROUND_WORK, node.span)
    body()
    code.jump(top, after)


@statement(syntax.Perform, syntax.PerformQuietly)
def _perform(ctx: Context, node: syntax.Perform | syntax.PerformQuietly) -> None:
    call = node.call
    name = call.name if isinstance(call, syntax.Call) else call
    if not isinstance(name, syntax.Name):
        raise error("no-effect.value", call.span)
    declared = ctx.callables.get(name.text)
    if isinstance(declared, syntax.Definition):
        raise error("no-effect.value", call.span).also(
            declared.name.span, "this only gives a value"
        )
    if declared is None:
        known = [key for key, other in ctx.callables.items() if isinstance(other, syntax.Procedure)]
        raise unknown("procedure", name.text, name.span, known)
    values = arguments_for(
        ctx, declared, call.arguments if isinstance(call, syntax.Call) else (), call.span
    )
    quiet = ctx.scene.quiet or isinstance(node, syntax.PerformQuietly)
    expand_procedure(ctx, declared, values, call.span, quiet)


def expand_procedure(
    ctx: Context, declared: syntax.Procedure, values: list[Value], span: Span, quiet: bool
) -> None:
    """A procedure's body, with values for its parameters."""
    after = ctx.code.label()
    procedures = (*ctx.scene.procedures, declared.name.text)
    assigned = scan(declared).assigned
    with ctx.elsewhere(
        span, procedures=procedures, procedure_end=after, assigned=assigned, quiet=quiet
    ):
        for parameter, value in zip(declared.parameters or (), values, strict=True):
            words = tuple(map(ctx.code.snapshot, value.words))
            ctx.bind(parameter.name.text, Value(value.type, words), parameter.span)
        run_block(ctx, declared.body, "procedure")
    ctx.code.enter(after)
