"""Turns text into tokens, and line breaks and indentation into tokens too.

Nothing here fails: what cannot be read becomes a token that the grammar has no use for.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from ruleplay.diagnostics import limits
from ruleplay.diagnostics.record import within_limit
from ruleplay.diagnostics.spans import Source, Span
from ruleplay.diagnostics.words import Phrase
from ruleplay.syntax.tables import tables

CLOSER = {"(": ")", "[": "]", "{": "}"}
CLOSERS = frozenset(CLOSER.values())
GOES_ON = frozenset({",", "and", "or"})
OPERATORS = frozenset({"+", "-", "*", "/", "=", "+=", "-=", "<", "<=", ">", ">="})
"""After one of these a line goes on only in a row that is indented further."""
_UNFINISHED = GOES_ON | OPERATORS
VERBS = ("do", "draw", "put", "show", "shuffle")
"""They are keywords where they begin a statement that goes on, and else names."""
_AFTER_A_NAME = (
    *(["without", "events"], ["wins"], ["win"]),
    *(["plays", "next"], ["misses", "a", "turn"], ["finishes"]),
    *(["drops", "out"], ["drops", "out", "for", "the", "round"]),
)
STRAY = "STRAY"
"""The type of a character that is no part of the language."""
MIXED, BETWEEN = "_MIXED", "_BETWEEN"
"""The types of indentation that mixes tabs and spaces, or that lines up with nothing."""
NESTING, _LENGTH = Phrase("syntax/nesting"), Phrase("syntax/line-length")


class Token(NamedTuple):
    """A word or a sign. Its type is its text, or else a name from words.lark such as NAME."""

    type: str
    text: str
    line: int
    column: int

    def after(self, type: str, text: str = "") -> "Token":
        """A token that begins where this one ends."""
        return Token(type, text, self.line, self.column + len(self.text))


def token_span(source: Source, token: Token, last: Token | None = None) -> Span:
    """Where a token stands, or a run of them."""
    last = last or token
    return Span(source, token.line, token.column, last.line, last.column + len(last.text))


@cache
def _scanner(carried_files: bool) -> re.Pattern[str]:
    known = tables()
    signs = sorted((text for text in known.literals if not text.isalpha()), key=len, reverse=True)
    patterns = {**known.patterns, "SIGN": "|".join(map(re.escape, signs)), STRAY: "."}
    if not carried_files:
        del patterns["FILE_LINE"]
    return re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in patterns.items()))


def tokens_of(text: str, line: int = 1, carried_files: bool = False) -> list[Token]:
    """The tokens of one line of text, without spaces and comments."""
    literals, _, ignored, *_ = tables()
    tokens = []
    for found in _scanner(carried_files).finditer(text):
        if (sort := found.lastgroup) not in ignored:
            word = found[0]
            tokens.append(
                Token(word if word in literals else str(sort), word, line, found.start() + 1)
            )
            if word == '"':
                break  # what follows a lone quote is text, not words
    return tokens


def logical_lines(source: Source, start: str, first: int = 1) -> Iterator[list[Token]]:
    """The tokens of each line that has any. It goes on inside brackets and after an operator."""
    return with_rankings(_joined_lines(source, start, first))


def with_rankings(lines: Iterable[list[Token]]) -> Iterator[list[Token]]:
    """Makes `most` and `least` keywords in strategies."""
    margin = 0  # that of the strategy that the line is in
    for line in lines:
        if margin and line[0].column > margin:
            _mark_rankings(line)
        else:
            opens = any(token.type == "strategy" for token in line[:2]) and line[-1].type == ":"
            margin = line[0].column * (opens and line[0].type in ("strategy", "replace"))
        yield line


def _mark_rankings(line: list[Token]) -> None:
    """Anywhere else, `prefer most (a)` would be about a game's own `most`."""
    for at in range(1, len(line) - 1):
        is_word = line[at - 1].type == "prefer" and line[at].text in ("most", "least")
        if is_word and line[at + 1].type not in {*OPERATORS, "is", "in", ".", "and", "or"} - {"-"}:
            line[at] = line[at]._replace(type="RANKING")


def _joined_lines(source: Source, start: str, first: int) -> Iterator[list[Token]]:
    line: list[Token] = []
    depth = 0
    for number in range(first, len(source.lines) + 1):
        text = source.lines[number - 1]
        if not text:
            continue
        if len(text) > limits.LINE:
            within_limit(len(text), limits.LINE, _LENGTH, source.line_span(number))
        tokens = tokens_of(text, number, start == "trace_file")
        dangling = line and depth <= 0 and line[-1].type in OPERATORS
        if dangling and tokens and tokens[0].column <= line[0].column:
            yield line
            line, depth = [], 0
        for token in tokens:
            if token.type in CLOSER:
                depth += 1
                if depth > limits.NESTING:
                    place = token_span(source, token)
                    within_limit(depth, limits.NESTING, NESTING, place)
            elif token.type in CLOSERS:
                depth -= 1
        line += tokens
        if len(line) > limits.LINE:
            break
        if line and depth <= 0 and line[-1].type not in _UNFINISHED:
            yield [line[0]._replace(type="SENTENCE")] if _is_sentence(line) else _named(line)
            line, depth = [], 0
    if line:
        yield line
    if len(line) > limits.LINE:
        within_limit(len(line), limits.LINE, _LENGTH, token_span(source, line[0]))


def _named(line: list[Token]) -> list[Token]:
    """In `draw without events` the verb is a game's own name, which one token of look-ahead cannot
    tell."""
    for at in range(max(0, len(line) - 6), len(line) - 1):
        if line[at].type in VERBS and [token.type for token in line[at + 1 :]] in _AFTER_A_NAME:
            line[at] = line[at]._replace(type="NAME")
    return line


def _is_sentence(line: list[Token]) -> bool:
    return len(line) == 1 and line[0].type == "STRING"


def margin_of(source: Source, token: Token) -> str:
    """The indentation before a line's first token. Any sort of space counts as a space."""
    return re.sub("[^\t]", " ", source.lines[token.line - 1][: token.column - 1])


class Margins:
    """The indentation of the blocks that are open."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self.open = [""]

    def before(self, first: Token | None, end: Token) -> list[Token]:
        """What stands between the end of one line and the first token of the next, if any."""
        margin = margin_of(self._source, first) if first else ""
        margins = self.open
        if margin == margins[-1]:
            return []
        if first and margin not in margins:
            if margin.startswith(margins[-1]):
                margins.append(margin)
                place = token_span(self._source, first)
                within_limit(len(margins), limits.NESTING, NESTING, place)
                return [first._replace(type="_INDENT")]
            return [first._replace(type=BETWEEN if margins[-1].startswith(margin) else MIXED)]
        closed = len(margins) - 1 - margins.index(margin)
        del margins[-closed:]
        return [end._replace(type="_DEDENT")] * closed


def lay_out(source: Source, start: str) -> Iterator[Token]:
    """All tokens, with line ends and, in a rule file, the starts and ends of blocks."""
    margins, end = Margins(source), Token("_NL", "", 1, 1)
    for line in logical_lines(source, start):
        if start == "rule_file":
            yield from margins.before(line[0], end)
        end = line[-1].after("_NL")
        if start == "values":
            yield from tokens_of(line[0].text) if line[0].type == "SENTENCE" else line
        else:
            yield from line
            yield end
    yield from margins.before(None, end)
    yield end._replace(type="$END")
