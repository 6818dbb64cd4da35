"""A syntax tree for any text at all.

Each line keeps the tokens that fit the grammar, and is finished with blank ones. The result serves
hover, completion and the outline; mistakes are reported by the real parser.
"""

import heapq
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache

from ruleplay.diagnostics import limits
from ruleplay.diagnostics.record import RuleplayError
from ruleplay.diagnostics.spans import Source
from ruleplay.syntax import lalr
from ruleplay.syntax import tree as syntax
from ruleplay.syntax.lalr import States
from ruleplay.syntax.lexer import (
    CLOSER,
    CLOSERS,
    GOES_ON,
    OPERATORS,
    Token,
    tokens_of,
    with_rankings,
)
from ruleplay.syntax.parser import parse_tokens
from ruleplay.syntax.tables import keywords, tables

_EMPTY_BLOCK = ("_INDENT", "SENTENCE", "_NL", "_DEDENT")
_BLANKS = {"STRING": '""', "SENTENCE": '""', "INT": "0", "RANKING": "most"}
_ESCAPE = re.compile(r'(\\[\\"])|\\')
_MOST_TRIES = 300


class Draft:
    """A file's tree, and what could have stood in each token's place."""

    def __init__(self, source: Source) -> None:
        self._states = lalr.first_states("rule_file")
        self._states_before: dict[tuple[int, int], States] = {}
        self._tokens: list[Token] = []
        self._margins = [1]
        for line in with_rankings(_logical_lines(source)):
            self._take(line)
        self._leave_blocks(1)
        self.tree = syntax.RuleFile(source.line_span(), None, ())
        with suppress(RuleplayError):
            self.tree = parse_tokens(source, [*self._tokens, Token("$END", "", 1, 1)])

    def keywords_at(self, line: int, column: int) -> list[str]:
        """Those that mean something of their own in the place of the token that begins there."""
        states = self._states_before.get((line, column))
        return [
            word
            for word in sorted(keywords())
            if states and (after := _after(states, word)) and not _is_only_a_name(after[-1])
        ]

    def _take(self, line: list[Token]) -> None:
        margin = line[0].column
        self._leave_blocks(margin)
        inside = _after(self._states, "_INDENT") if margin > self._margins[-1] else None
        stages = [inside or self._states]
        for token in line:
            self._states_before[token.line, token.column] = stages[-1]
            after = _after(stages[-1], token.type)
            if not after or len(after) > 2 * limits.NESTING:
                break
            stages.append(after)
        count = len(stages) - 1
        if count and (ending := _ending(stages[-1])):
            if inside:
                self._margins.append(margin)
                self._feed([line[0]._replace(type="_INDENT")])
            self._feed(line[:count])
            self._make_up(ending)

    def _leave_blocks(self, margin: int) -> None:
        wants_block = list(tables().rows[self._states[-1]]) == ["_INDENT"]
        if wants_block and margin <= self._margins[-1]:
            self._make_up(_EMPTY_BLOCK)
        while margin < self._margins[-1]:
            self._margins.pop()
            self._make_up(["_DEDENT"])

    def _make_up(self, types: Sequence[str]) -> None:
        for sort in types:
            self._feed([self._tokens[-1].after(sort, _BLANKS.get(sort, ""))])

    def _feed(self, tokens: list[Token]) -> None:
        count, self._states = lalr.advance(self._states, (token.type for token in tokens))
        assert count == len(tokens)
        self._tokens += tokens


def _logical_lines(source: Source) -> Iterator[list[Token]]:
    """A line goes on only in rows that are indented further, so an open bracket spoils little."""
    line: list[Token] = []
    brackets = 0
    for number, text in enumerate(source.lines, 1):
        row = _tokens(text, number) if len(text) <= limits.LINE else []
        if not row:
            continue
        if line:
            dangles = line[-1].type in OPERATORS and not _is_a_statement(row)
            goes_on = brackets > 0 or line[-1].type in GOES_ON or dangles
            hangs = row[0].column > line[0].column or row[0].type in CLOSERS
            if not (goes_on and hangs):
                yield line
                line, brackets = [], 0
        if not line and len(row) == 1 and row[0].type == "STRING":
            row[0] = row[0]._replace(type="SENTENCE")
        line += row
        brackets += sum((token.type in CLOSER) - (token.type in CLOSERS) for token in row)
    if line:
        yield line


def _is_a_statement(row: list[Token]) -> bool:
    """The row under a half-typed `if a >` may be its block, and not the rest of the condition."""
    sorts = [token.type for token in row]
    two_words = sorts[1:2] == ["NAME"] and sorts[0].isalpha() and sorts[0] != "not"
    return two_words or sorts == ["STRING"] or not {"=", "+=", "-="}.isdisjoint(sorts)


def _tokens(row: str, number: int) -> list[Token]:
    """Text that is still open is closed, and a backslash that might be wrong becomes a slash."""
    row = _ESCAPE.sub(lambda escape: escape[1] or "/", row)
    return [token for token in tokens_of(row + '"', number) if token.column <= len(row)]


def _after(states: States, sort: str) -> States | None:
    count, after = lalr.advance(states, [sort])
    return after if count else None


def _is_only_a_name(state: int) -> bool:
    known = tables()
    actions = known.rows[state].values()
    return all(a < 0 and known.rules[~a].name in ("name", "reserved") for a in actions)


@lru_cache(maxsize=4096)
def _ending(states: States) -> tuple[str, ...] | None:
    """A short run of tokens that finishes the line, its end included."""
    waiting: list[tuple[int, tuple[str, ...], States]] = [(0, (), states)]
    seen = {states}
    while waiting and len(seen) < _MOST_TRIES:
        _, types, states = heapq.heappop(waiting)
        if _after(states, "_NL"):
            return (*types, "_NL")
        # Where a name fits, every other start of a value is only a longer way round.
        for sort in ["NAME"] if _after(states, "NAME") else lalr.possible(states):
            if (after := _after(states, sort)) and after not in seen:
                seen.add(after)
                heapq.heappush(waiting, (len(types) + 2 * len(after), (*types, sort), after))
    return None
