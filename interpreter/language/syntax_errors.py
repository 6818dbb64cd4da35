"""Says in plain words why a line cannot be read."""

from ruleplay.language import lalr
from ruleplay.language.diagnostics import Diagnostic, diagnostic
from ruleplay.language.layout import lay_out, token_span
from ruleplay.language.source import Source


def explain(source: Source, start: str) -> list[Diagnostic]:
    """The mistakes in a text that the parser cannot read."""
    tokens = list(lay_out(source, start))
    token = tokens[lalr.advance(lalr.first_states(start), (t.type for t in tokens))[0]]
    return [diagnostic("syntax.unexpected", token_span(source, token), found=f'"{token.text}"')]
