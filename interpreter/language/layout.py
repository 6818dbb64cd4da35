"""Turns line breaks and indentation into tokens.

Lark's own Indenter adds tabs and spaces up silently and raises errors that have no place.
"""

from collections.abc import Iterable, Iterator

from lark import Token

from ruleplay.language import limits
from ruleplay.language.diagnostics import error, within_limit
from ruleplay.language.source import Source, Span

_CLOSER = {"(": ")", "[": "]", "{": "}"}
_GOES_ON = frozenset({",", "and", "or"})


def token_span(source: Source, token: Token) -> Span:
    """Where a token stands."""
    line, column = token.line or 1, token.column or 1
    return Span(source, line, column, line, column + len(token))


def logical_lines(source: Source, tokens: Iterable[Token]) -> Iterator[list[Token]]:
    """The tokens of each line that has any. It goes on inside brackets and after `, and or`."""
    line: list[Token] = []
    opened: list[Token] = []
    for token in tokens:
        if token.type == "_NL":
            if line and not opened and line[-1] not in _GOES_ON:
                yield line
                line = []
            continue
        line.append(token)
        if token in _CLOSER:
            opened.append(token)
            within_limit(len(opened), limits.NESTING, "Nesting", token_span(source, token))
        elif token in (")", "]", "}"):
            if not opened:
                raise error("bracket.surplus", token_span(source, token), closer=token)
            opener = opened.pop()
            if _CLOSER[opener] != token:
                problem = error("bracket.open", token_span(source, opener), closer=_CLOSER[opener])
                raise problem.also(token_span(source, token), "this does not close it")
    if opened:
        raise error("bracket.open", token_span(source, opened[0]), closer=_CLOSER[opened[0]])
    if line:
        yield line


def lay_out(source: Source, lines: Iterable[list[Token]], indented: bool) -> Iterator[Token]:
    """The tokens with line ends and, if indentation matters, the starts and ends of blocks."""
    margins = [""]
    end = Token("_NL", "", 0, 1, 1, 1, 1, 0)
    for line in lines:
        first, last = line[0], line[-1]
        if indented:
            place = token_span(source, first)
            margin = source.lines[place.line - 1][: place.column - 1]
            if not (margin.startswith(margins[-1]) or margins[-1].startswith(margin)):
                raise error("indentation.mixed", place._replace(column=1, end_column=place.column))
            if len(margin) > len(margins[-1]):
                margins.append(margin)
                within_limit(len(margins), limits.NESTING, "Nesting", place)
                yield Token.new_borrow_pos("_INDENT", "", first)
            if margin not in margins:
                raise error("indentation.between", place)
            while margin != margins[-1]:
                margins.pop()
                yield end.update("_DEDENT")
        if len(line) == 1 and first.type == "STRING":
            first.type = "SENTENCE"
        yield from line
        after = (last.end_pos, last.end_line, last.end_column)
        end = Token("_NL", "", *after, last.end_line, last.end_column, last.end_pos)
        yield end
    for _ in margins[1:]:
        yield end.update("_DEDENT")
