"""Text to syntax tree."""

import json
import re
from collections.abc import Callable
from typing import Any, cast

from lark import Token, Tree, UnexpectedCharacters, UnexpectedToken

from ruleplay.language import limits, syntax
from ruleplay.language.diagnostics import error, within_limit
from ruleplay.language.layout import lay_out, logical_lines
from ruleplay.language.source import Source, Span
from ruleplay.language.tables import parser

LANGUAGE_VERSION = 1
_MOST_DIGITS = 20


def parse_rules(source: Source) -> syntax.RuleFile:
    """A rule file."""
    tree = cast(syntax.RuleFile, _parse(source, "rule_file"))
    check_version(tree.version, "rule file")
    return tree


def parse_trace(source: Source) -> syntax.TraceFile:
    """A trace."""
    return cast(syntax.TraceFile, _parse(source, "trace_file"))


def parse_values(source: Source) -> syntax.Nodes:
    """Values with commas between them, as after `--set option=`."""
    return cast(syntax.Nodes, _parse(source, "values"))


def check_version(version: syntax.Version | None, what: str) -> None:
    """Refuses a file from the future."""
    if version and version.number.value != LANGUAGE_VERSION:
        raise error("version", version.span, what=what, number=version.number.value)


def _parse(source: Source, start: str) -> object:
    running: Any = parser().parse_interactive(source.text, start)
    last = None
    try:
        lines = logical_lines(source, running.lexer_thread.lex(running.parser_state))
        for last in lay_out(source, lines, indented=start == "rule_file"):
            if start != "values" or last.type != "_NL":
                running.feed_token(last)
        tree = running.feed_eof(last)
    except (UnexpectedCharacters, UnexpectedToken) as problem:
        from ruleplay.language.syntax_errors import explain

        raise explain(source, problem) from None
    return _build(tree, source, 0)


def _unquote(span: Span, quoted: str) -> str:
    try:
        text: str = json.loads(quoted, strict=False)
        text.encode()
    except ValueError:
        raise error("syntax.backslash", span) from None
    return text


def _integer(span: Span, digits: str) -> syntax.Integer:
    within_limit(len(digits), _MOST_DIGITS, "The number of digits", span)
    return syntax.Integer(span, int(digits))


def _slug(span: Span, *parts: str | syntax.Name) -> syntax.Name:
    return syntax.Name(span, "".join(p if isinstance(p, str) else p.text for p in parts))


def _short_definition(
    span: Span,
    name: syntax.Name,
    parameters: syntax.Parameters,
    value: syntax.Node,
    doc: syntax.Doc,
) -> syntax.Definition:
    case = syntax.Case(value.span, value, None)
    return syntax.Definition(span, name, parameters, (*(doc or ()), case))


def _lines(_span: Span, *lines: syntax.Node | syntax.Nodes) -> syntax.Nodes:
    return tuple(node for line in lines for node in (line if isinstance(line, tuple) else (line,)))


_BUILDERS: dict[str, Callable[..., object]] = {
    re.sub("(?<=.)(?=[A-Z])", "_", name).lower(): cls
    for name, cls in vars(syntax).items()
    if isinstance(cls, type) and issubclass(cls, syntax.Node)
}
_BUILDERS |= {
    "integer": _integer,
    "slug": _slug,
    "lines": _lines,
    "short_definition": _short_definition,
    "last_case": lambda span, value: syntax.Case(span, value, None),
    "gains_line": lambda span, place, values: syntax.SetChangeLine(span, place, "gains", values),
    "loses_line": lambda span, place, values: syntax.SetChangeLine(span, place, "loses", values),
    "text": lambda span, quoted: syntax.Text(span, _unquote(span, quoted)),
    "sentence": lambda span, quoted: syntax.Sentence(span, _unquote(span, quoted)),
    "file_line": lambda span, line: syntax.FileLine(span, line[1:].removeprefix(" ")),
}


def _build(item: Any, source: Source, depth: int) -> object:
    """Rules without a class give their keywords as one string, or else a tuple of children."""
    if not isinstance(item, Tree):
        return None if item is None else str(item)
    meta, children = item.meta, item.children
    if meta.empty:
        span = source.line_span()
    else:
        span = Span(source, meta.line, meta.column, meta.end_line, meta.end_column)
    within_limit(depth, 2 * limits.NESTING, "Nesting", span)
    parts = [_build(child, source, depth + 1) for child in children]
    if item.data in _BUILDERS:
        return _BUILDERS[item.data](span, *parts)
    if children and isinstance(children[0], Token):
        return " ".join(cast(list[str], parts))
    return tuple(parts)
