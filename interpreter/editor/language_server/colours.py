"""The Pygments lexer's colours as semantic tokens, for editors without a grammar of their own."""

from lsprotocol import types
from pygments.token import Token

from ruleplay.editor.highlight import RulesLexer
from ruleplay.editor.language_server.pages import Page

_TYPES = {
    Token.Comment.Single: "comment",
    Token.String.Doc: "string",
    Token.String.Double: "string",
    Token.Number.Integer: "number",
    Token.Keyword: "keyword",
    Token.Keyword.Constant: "keyword",
    Token.Name.Function: "function",
    Token.Name.Class: "type",
}
LEGEND = types.SemanticTokensLegend(list(dict.fromkeys(_TYPES.values())), [])


def semantic_tokens(page: Page) -> types.SemanticTokens:
    """Five numbers a token; each place is counted from the token before."""
    data: list[int] = []
    last, lexer = types.Position(0, 0), RulesLexer()
    for line, row in enumerate(page.source.lines, 1):
        for offset, token, text in lexer.get_tokens_unprocessed(row):
            if token in _TYPES:
                start, end = (page.position(line, offset + n + 1) for n in (0, len(text)))
                gap = start.character - (last.character if start.line == last.line else 0)
                sort = LEGEND.token_types.index(_TYPES[token])
                data += (start.line - last.line, gap, end.character - start.character, sort, 0)
                last = start
    return types.SemanticTokens(data)
