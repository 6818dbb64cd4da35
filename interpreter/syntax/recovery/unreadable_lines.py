"""Finds every line that cannot be read, without errors that only follow from an earlier one."""

from collections.abc import Iterator

from ruleplay.diagnostics.record import Diagnostic, diagnostic
from ruleplay.diagnostics.spans import Source, Span
from ruleplay.diagnostics.words import Phrase
from ruleplay.syntax import lalr
from ruleplay.syntax.lexer import (
    BETWEEN,
    MIXED,
    Margins,
    Token,
    logical_lines,
    margin_of,
    token_span,
    tokens_of,
)
from ruleplay.syntax.recovery.explain import explain_line
from ruleplay.syntax.recovery.repair import BrokenLine, misspelt_keyword, wants_block
from ruleplay.syntax.recovery.trace_idioms import trace_slip

MOST_REPORTED = 20
ONE_CAUSE = ("indentation.mixed", "syntax.curly-quotes", "syntax.invisible", "syntax.rich-text")
"""These come from the program that saved the file, so they would be on line after line."""


def explain(source: Source, start: str) -> list[Diagnostic]:
    """The mistakes in a text that the parser cannot read."""
    found: list[Diagnostic] = []
    row: int | None = 1
    for _ in range(MOST_REPORTED):
        if row is None or len(found) >= MOST_REPORTED:
            break
        reading = _Reading(source, start, row)
        for mistake in reading.mistakes():
            if mistake.key not in ONE_CAUSE or all(old.key != mistake.key for old in found):
                found.append(mistake)
            if len(found) >= MOST_REPORTED or mistake.key == "syntax.rich-text":
                return found
        row = reading.resume
    return found


class _Reading:
    """From one row on, up to a mistake that leaves the rest of its declaration in doubt."""

    def __init__(self, source: Source, start: str, row: int) -> None:
        self._source, self._start, self._row = source, start, row
        self._margins = Margins(source)
        self._states = lalr.first_states(start)
        self._above: list[list[Token]] = []
        """The last line, after the lines that open the blocks in which it stands."""
        self._left_out = False
        self.resume: int | None = None

    def mistakes(self) -> Iterator[Diagnostic]:
        lines = logical_lines(self._source, self._start, self._row)
        line = next(lines, None)
        if self._start == "values":
            tokens = line or [Token("_NL", "", 1, 1)]
            yield explain_line(self._source, BrokenLine(self._states, tokens, ("$END",)), "")[0]
            return
        while line:
            following = next(lines, None)
            if problem := self._enter(line[0]):
                yield from [problem] * (not self._left_out)
                self.resume = self._next_declaration(line[0].line, known_only=True)
                return
            deeper = following and self._depth(following[0]) > self._depth(line[0])
            whole = BrokenLine(self._states, line, ("_NL", "_INDENT") if deeper else ("_NL",))
            count, states = lalr.advance(self._states, [*(token.type for token in line), "_NL"])
            if count > len(line) and not (deeper and self._no_block(whole)):
                self._states = states
                self._above[len(self._margins.open) - 1 :] = [line]
            else:
                mistake, plain = explain_line(self._source, whole, self._start)
                if self._start == "trace_file" and mistake.key not in ONE_CAUSE:
                    mistake = trace_slip(self._source, line[0].line) or mistake
                yield self._with_surroundings(mistake)
                if not plain:
                    row = max(line[0].line, mistake.span.line if mistake.span else 0)
                    self.resume = self._next_declaration(row + 1, known_only=False)
                    return
                while following and self._belongs_to(line[0], following[0]):
                    following = next(lines, None)
                self._left_out = line[0].column > 1
                self._above[len(self._margins.open) - 1 :] = [line]
            line = following
        if not self._left_out and (problem := self._enter(None)):
            yield problem

    def _depth(self, first: Token) -> int:
        return first.column if self._start == "rule_file" else 1

    def _belongs_to(self, broken: Token, first: Token) -> bool:
        """Whether a line makes no sense without a broken one above it."""
        deeper = self._depth(first) - self._depth(broken)
        return deeper > 0 or (deeper == 0 and first.type == "otherwise")

    def _no_block(self, line: BrokenLine) -> bool:
        """Whether the lines below are a block, and a slip keeps this line from opening one."""
        if line.stuck > len(line.tokens) + 1 or line.tokens[0].type == "SENTENCE":
            return False
        colon = line.tokens[-1].after(":", ":")
        opens = line._replace(tokens=[*line.tokens, colon]).fits()
        return (opens and line.tokens[0].type != "NAME") or bool(misspelt_keyword(line))

    def _span(self, line: list[Token]) -> Span:
        return token_span(self._source, line[0], line[-1])

    def _with_surroundings(self, mistake: Diagnostic) -> Diagnostic:
        """A good line in the wrong place may be the fault of the one that opens its block."""
        blocks = self._above[: len(self._margins.open) - 1]
        if mistake.key == "syntax.belongs-after-if" and self._above:
            beside = self._above[min(len(blocks), len(self._above) - 1)]
            return mistake.also(self._span(beside), Phrase("syntax/follows"))
        if mistake.key.startswith("syntax.belongs") and blocks:
            return mistake.also(self._span(blocks[-1]), Phrase("syntax/stands-under"))
        return mistake

    def _enter(self, first: Token | None) -> Diagnostic | None:
        """Reads the indentation before a line, or the end of the file."""
        if self._start != "rule_file":
            return None
        source, above = self._source, self._above[-1] if self._above else None
        before = self._span(above) if above else None
        steps = [token.type for token in self._margins.before(first, Token("", "", 1, 1))]
        place = token_span(source, first) if first else source.line_span()
        margin = place._replace(column=1, end_column=place.column)
        if steps == [MIXED]:
            return diagnostic("indentation.mixed", margin).also(before, Phrase("syntax/line-above"))
        if steps == [BETWEEN]:
            found = diagnostic("indentation.between", place)
            return found.also(
                self._span(self._above[self._outer(place)]), Phrase("syntax/goes-with")
            )
        if above and wants_block(self._states) and steps != ["_INDENT"]:
            found = diagnostic("indentation.no-block", self._span(above))
            return found.also(place if first else None, Phrase("syntax/not-indented"))
        count, self._states = lalr.advance(self._states, steps)
        if count == len(steps):
            return None
        if steps == ["_INDENT"]:
            key = "indentation.too-deep" if above else "indentation.first"
            return diagnostic(key, place).also(before, Phrase("syntax/opens-no-block"))
        opener = self._above[max(len(self._above) - count - 2, 0)]
        return diagnostic("indentation.no-block", self._span(opener))

    def _outer(self, place: Span) -> int:
        """Which of the lines above is the least indented of those that are deeper than a place."""
        deeper = (n for n, line in enumerate(self._above) if line[0].column > place.column)
        return next(deeper, -1)

    def _next_declaration(self, row: int, known_only: bool) -> int | None:
        """Where reading can begin afresh."""
        fresh = lalr.first_states(self._start)
        for number in range(max(row, self._row + 1), len(self._source.lines) + 1):
            tokens = tokens_of(self._source.lines[number - 1][:200], number)
            if not tokens or (self._start == "rule_file" and margin_of(self._source, tokens[0])):
                continue
            known = any(
                lalr.advance(fresh, [t])[0] for t in (tokens[0].type, tokens[0].text.lower())
            )
            if known or (not known_only and tokens[0].type == "NAME" and self._after_gap(number)):
                return number
        return None

    def _after_gap(self, row: int) -> bool:
        above = self._source.lines[row - 2]
        return not above.strip() or above[0].isspace()
