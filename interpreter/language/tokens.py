"""The grammar's tokens, for the tools that work on a file's text: the formatter and editors."""

from collections.abc import Iterator
from typing import Any

from lark import Token

from ruleplay.language.tables import parser


def lex(text: str) -> Iterator[Token]:
    """The tokens, without comments. Lark raises an error at a character that begins none."""
    running: Any = parser().parse_interactive(text, "rule_file")
    tokens: Iterator[Token] = running.lexer_thread.lex(running.parser_state)
    return tokens
