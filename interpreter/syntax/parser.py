"""Text to syntax tree."""

import json
import re
from collections.abc import Callable, Iterable
from typing import Any, cast

from ruleplay.diagnostics.record import Findings, RuleplayError, error, within_limit
from ruleplay.diagnostics.spans import Source, Span
from ruleplay.diagnostics.words import Phrase
from ruleplay.syntax import lalr
from ruleplay.syntax import tree as syntax
from ruleplay.syntax.lexer import Token, lay_out

LANGUAGE_VERSION = 1
_MOST_DIGITS = 20


def parse_rules(source: Source) -> syntax.RuleFile:
    """A rule file."""
    tree = cast(syntax.RuleFile, _parse(source, "rule_file"))
    check_version(tree.version, "rules")
    return tree


def parse_trace(source: Source) -> syntax.TraceFile:
    """A trace."""
    return cast(syntax.TraceFile, _parse(source, "trace_file"))


def parse_exact_trace(source: Source) -> syntax.TraceFile | None:
    """None if anything is wrong with it, without the cost of saying what."""
    try:
        return cast(syntax.TraceFile, _parse(source, "trace_file", explains=False))
    except RuleplayError:
        return None


def parse_trace_line(source: Source, tokens: list[Token]) -> syntax.Nodes:
    """From the tokens of one line, which are known to fit the grammar."""
    whole = [*tokens, tokens[-1].after("_NL"), tokens[-1].after("$END")]
    return cast(syntax.TraceFile, _parse(source, "trace_file", whole)).lines


def parse_values(source: Source) -> syntax.Nodes:
    """Values with commas between them, as after `--set option=`."""
    return cast(syntax.Nodes, _parse(source, "values"))


def check_version(version: syntax.Version | None, sort: str) -> None:
    """Refuses a file from the future. Its sort is `rules` or `trace`."""
    if version and version.number.value != LANGUAGE_VERSION:
        raise error(f"version.{sort}", version.span, number=version.number.value)


def parse_tokens(source: Source, tokens: Iterable[Token]) -> syntax.RuleFile:
    """A rule file from tokens that are known to fit the grammar."""
    return cast(syntax.RuleFile, _parse(source, "rule_file", tokens))


def _parse(
    source: Source, start: str, tokens: Iterable[Token] = (), explains: bool = True
) -> object:
    findings = Findings()

    def make(rule: str, span: Span, children: list[Any]) -> object:
        """Rules without a class give their keywords as one string, or else a tuple of children."""
        if rule not in _BUILDERS:
            return " ".join(children) if children and type(children[0]) is str else tuple(children)
        try:
            return _BUILDERS[rule](span, *children)
        except RuleplayError as problem:
            findings.add(*problem.diagnostics)
            return syntax.Integer(span, 0)

    tree = lalr.build(source, start, tokens or lay_out(source, start), make)
    if tree is None and explains:
        from ruleplay.syntax.recovery.unreadable_lines import explain

        findings.add(*explain(source, start))
    findings.raise_errors()
    return tree


def _unquote(span: Span, quoted: str) -> str:
    try:
        text: str = json.loads(quoted, strict=False)
        text.encode()
    except ValueError:
        raise error("syntax.backslash", span) from None
    return text


def _integer(span: Span, digits: str) -> syntax.Integer:
    within_limit(len(digits), _MOST_DIGITS, Phrase("syntax/digits"), span)
    return syntax.Integer(span, int(digits))


def _slug(span: Span, *parts: str | syntax.Name) -> syntax.Name:
    return syntax.Name(span, "".join(p if isinstance(p, str) else p.text for p in parts))


def _phrase(span: Span, *parts: str | syntax.Name) -> syntax.Name:
    return syntax.Name(span, " ".join(p if isinstance(p, str) else p.text for p in parts))


def _remove_ability(span: Span, sort: syntax.Name, *name: syntax.Name) -> syntax.Remove:
    place = name[0].span._replace(end_column=name[1].span.end_column)
    return syntax.Remove(span, sort, syntax.Name(place, f"{name[0].text} of {name[1].text}"))


def _counted(span: Span, verb: syntax.Name, counts: syntax.Nodes, *places: syntax.Node) -> object:
    """`deal (n) from ...` looks like a use of something called `deal`."""
    sort = {"deal": syntax.Deal, "draw": syntax.Draw, "show": syntax.ShowTop}.get(verb.text)
    if sort is None or counts[1:]:
        raise error("syntax.counted", span)
    return sort(span, counts[0], *places)


def _short_definition(
    span: Span,
    name: syntax.Name,
    parameters: syntax.Parameters,
    value: syntax.Node,
    doc: syntax.Doc,
) -> syntax.Definition:
    case = syntax.Case(value.span, value, None)
    return syntax.Definition(span, name, parameters, (*(doc or ()), case))


def _addition(
    span: Span,
    side: str,
    words: tuple[syntax.Name, ...],
    card: syntax.Name | None,
    body: syntax.Nodes,
) -> syntax.Addition:
    if words[2:] and words[0].text == "round":
        words = words[1:]
    if words[2:] or (card and (words[0].text != "ability" or not words[1:])):
        raise error("syntax.addition", card.span if card else words[2].span)
    return syntax.Addition(span, side, words[0], words[1] if words[1:] else None, card, body)


def _change(span: Span, name: syntax.Name | None, body: syntax.Nodes) -> syntax.Addition:
    start = span._replace(end_line=span.line, end_column=span.column + len("change"))
    sort = syntax.Name(start, "define" if name else "score")
    return syntax.Addition(span, "change", sort, name, None, body)


def _short_change(
    span: Span, name: syntax.Name | None, value: syntax.Node, doc: syntax.Doc
) -> syntax.Addition:
    return _change(span, name, (*(doc or ()), syntax.Case(value.span, value, None)))


def _lines(_span: Span, *lines: syntax.Node | syntax.Nodes) -> syntax.Nodes:
    return tuple(node for line in lines for node in (line if isinstance(line, tuple) else (line,)))


def _roll_lines(
    span: Span, dice: tuple[syntax.Name, ...], faces: syntax.Nodes
) -> syntax.Node | syntax.Nodes:
    if len(dice) != len(faces):
        raise error("argument-count.roll", span, dice=len(dice), faces=len(faces))
    lines = tuple(syntax.RollLine(span, *pair) for pair in zip(dice, faces, strict=True))
    return lines if lines[1:] else lines[0]


def _deal_lines(span: Span, place: syntax.Node, things: syntax.Nodes) -> syntax.Node | syntax.Nodes:
    lines = tuple(syntax.DealLine(span, place, thing) for thing in things)
    return lines if lines[1:] else lines[0]


def _refuse(span: Span, line: Any, rule: syntax.Name | None) -> syntax.Refuse:
    if isinstance(line, tuple):
        raise error("argument-count.refuse", span)
    return syntax.Refuse(span, line, rule)


_BUILDERS: dict[str, Callable[..., object]] = {
    re.sub("(?<=.)(?=[A-Z])", "_", name).lower(): cls
    for name, cls in vars(syntax).items()
    if isinstance(cls, type) and issubclass(cls, syntax.Node)
}
_BUILDERS |= {
    "integer": _integer,
    "slug": _slug,
    "phrase": _phrase,
    "cell": lambda span, row, column: syntax.Name(span, f"{row.text}.{column.text}"),
    "remove_ability": _remove_ability,
    "counted": _counted,
    "addition": _addition,
    "change_definition": _change,
    "short_change": _short_change,
    "change_score": lambda span, value, doc: _short_change(span, None, value, doc),
    "lines": _lines,
    "trace_lines": _lines,
    "roll_lines": _roll_lines,
    "deal_lines": _deal_lines,
    "refuse": _refuse,
    "short_definition": _short_definition,
    "conditional": lambda span, *parts: syntax.Conditional(span, parts[:-1], parts[-1]),
    "last_case": lambda span, value: syntax.Case(span, value, None),
    "gains_line": lambda span, place, values: syntax.SetChangeLine(span, place, "gains", values),
    "loses_line": lambda span, place, values: syntax.SetChangeLine(span, place, "loses", values),
    "move_line": lambda span, place, to, cards: syntax.MoveLine(span, place, to, cards, False),
    "under_line": lambda span, place, to, cards: syntax.MoveLine(span, place, to, cards, True),
    "text": lambda span, quoted: syntax.Text(span, _unquote(span, quoted)),
    "sentence": lambda span, quoted: syntax.Sentence(span, _unquote(span, quoted)),
    "file_line": lambda span, line: syntax.FileLine(span, re.sub(r"^\|[^\S\t]?", "", line)),
}
