"""Gives each option its value, and holds them to the `require` lines."""

from collections.abc import Mapping

from ruleplay.compiler.check.constants import constant, resolve_type
from ruleplay.compiler.check.context import Checker
from ruleplay.compiler.check.survey import survey
from ruleplay.compiler.check.symbols import declare, declare_members, when_needed
from ruleplay.compiler.keys import declaration
from ruleplay.diagnostics.record import error
from ruleplay.diagnostics.spans import Span
from ruleplay.diagnostics.suggestions import suggestion
from ruleplay.diagnostics.words import Phrase
from ruleplay.model import tree, values
from ruleplay.model.attributes import OptionValue, Words
from ruleplay.model.setup import Setting
from ruleplay.model.types import (
    TRUTH,
    Kind,
    Number,
    Type,
)
from ruleplay.syntax import tree as syntax


def declare_option(
    ctx: Checker, node: syntax.Option | syntax.WordOption, settings: Mapping[str, Setting]
) -> None:
    """Its value is worked out when it is first needed."""
    name = node.name.text
    words = None
    if isinstance(node, syntax.WordOption):
        words = Kind(f"value of {name}", [word.text for word in node.words])
        declare_members(ctx, words, [word.span for word in node.words])

    def compute() -> tree.Literal:
        of: Type
        if isinstance(node, syntax.Option):
            of, default = constant(ctx, node.default, resolve_type(ctx, node.type))
        else:
            of, default = words or TRUTH, (0,)
        line = ctx.rules.settings.get(name)
        if line:
            default = _set_value(node, of, values.literals(line.values), line.span)
        value = _set_value(node, of, *settings[name]) if name in settings else default
        declared = declaration(("option", name), node)
        ctx.options[name] = OptionValue(declared, bool(words), of, value, default)
        exact = Number(value[0], value[0]) if isinstance(of, Number) else of
        return tree.Literal(node.span, exact, value)

    declare(ctx, name, when_needed(ctx, node.name, compute), node.name.span)


def _set_value(
    node: syntax.Option | syntax.WordOption, of: Type, data: object, span: Span | None
) -> Words:
    words = values.encode(of, data)
    if words is None:
        texts = of.texts if isinstance(of, Kind) else ()
        hint = suggestion(data, texts) if isinstance(data, str) else ""
        problem = error(
            "bad-option", span, name=node.name.text, allowed=values.allowed(of), hint=hint
        )
        raise problem.also(node.name.span, Phrase("label/option-is-declared-here"))
    return words


def check_options(ctx: Checker, settings: Mapping[str, Setting]) -> None:
    """Works out every option, and holds them to the constraints."""
    declared = [name for sort, name in ctx.rules.declarations if sort == "option"]
    for name in declared:
        with ctx.findings.gathering():
            ctx.expression(syntax.Name(ctx.symbols[name][0][1], name))
    if len(ctx.options) < len(declared):
        return
    ctx.options = {name: ctx.options[name] for name in declared}
    for require in ctx.rules.all(syntax.Require):
        with ctx.findings.gathering():
            if constant(ctx, require.condition, TRUTH)[1] == (0,):
                involved = sorted(survey(require.condition).words() & set(declared))
                places = [settings[n][1] for n in involved if n in settings]
                places += [line.span for n in involved if (line := ctx.rules.settings.get(n))]
                shown = [f"{n} = {ctx.options[n].text}" for n in involved]
                span = require.condition.span
                problem = error(
                    "bad-option.require",
                    [*places, span][0],
                    syntax.doc_of(require),
                    name=require.name.text,
                    values="; ".join(shown) or Phrase("thing/these-rules"),
                )
                raise problem.also(span, Phrase("label/this-must-hold"))
