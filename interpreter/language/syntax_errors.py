"""Says in plain words why a line cannot be read."""

from lark import UnexpectedCharacters, UnexpectedToken

from ruleplay.language.diagnostics import RuleplayError, error
from ruleplay.language.layout import token_span
from ruleplay.language.source import Source, Span


def explain(source: Source, problem: UnexpectedCharacters | UnexpectedToken) -> RuleplayError:
    """The error for what the lexer or the parser stumbled over."""
    if isinstance(problem, UnexpectedCharacters):
        span = Span(source, problem.line, problem.column, problem.line, problem.column + 1)
        return error("syntax.unexpected", span, found=f'"{problem.char}"')
    found = f'"{problem.token}"' if problem.token else "the end of the line"
    return error("syntax.unexpected", token_span(source, problem.token), found=found)
