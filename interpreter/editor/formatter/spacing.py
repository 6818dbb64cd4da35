"""The tokens of a file, each with what the syntax tree says about the gaps beside it."""

from collections import Counter
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from ruleplay.diagnostics.spans import Source, Span
from ruleplay.syntax import tree as syntax
from ruleplay.syntax.lexer import CLOSER, CLOSERS, GOES_ON, OPERATORS, Token, logical_lines

_OPENERS = frozenset(CLOSER)
_HUGS_LEFT = CLOSERS | frozenset(",;:.")
_HUGS_RIGHT = _OPENERS | {"."}
_CLAUSES = frozenset({"for", "where"})
_AWKWARD = 10
"""What a break costs that is neither after a comma, `and` or `or`, nor before a clause."""
_IN_PARAMETERS = 2 * _AWKWARD
"""What it costs on top to part a declaration's parameters, which read as part of its name."""

Place = tuple[int, int]


class Word(NamedTuple):
    """A token."""

    text: str
    line: int
    column: int
    spaced: bool
    """Whether a space stands before it."""
    begins_block: bool
    """Whether it is the first of a block that stands on its colon's line."""
    begins_cell: bool
    """Whether it is the first of a cell in a card table. A card's name is one."""
    break_cost: int | None
    """How much a line break after it tears apart; None if there can be none."""
    comment: str
    comments_below: tuple[str, ...]
    """Those on rows of their own, before the next token of the same logical line."""


class _Landmarks:
    """Where the nodes of a tree begin and end."""

    def __init__(self, tree: syntax.RuleFile) -> None:
        self.starts: Counter[Place] = Counter()
        self.ends: Counter[Place] = Counter()
        self.name_ends: set[Place] = set()
        self.glued: set[Place] = set()
        self.signs: set[Place] = set()
        self.blocks: set[Place] = set()
        self.parameters: set[Place] = set()
        self.rows: set[Place] = set()
        for node in syntax.walk(tree):
            _, line, column, end_line, end_column = node.span
            self.starts[line, column] += 1
            self.ends[end_line, end_column] += 1
            if isinstance(node, syntax.Name):
                self.name_ends.add((end_line, end_column))
                if " " not in node.text:  # A phrase such as `face down` is one name too.
                    self.glued.update(_inside(node.span))
            elif isinstance(node, syntax.Row):
                self.rows.add((line, column))
            elif isinstance(node, syntax.Minus):
                self.signs.add((line, column))
            elif isinstance(node, syntax.Parameter):
                self.parameters.add((line, column))
            for block in (getattr(node, "body", None), getattr(node, "otherwise", None)):
                if block:
                    self.blocks.add((block[0].span.line, block[0].span.column))

    def spaced(self, left: Token, right: Token) -> bool:
        if left.type in _HUGS_RIGHT or right.type in _HUGS_LEFT:
            return False
        if right.type == "(":
            return _end(left) not in self.name_ends and _start(left) not in self.signs
        if right.type == "[" and _end(left) in self.ends:
            return False
        return _start(left) not in self.signs and _start(right) not in self.glued


def logical_words(source: Source, tree: syntax.RuleFile) -> Iterator[list[Word]]:
    """The words of each logical line of a file that parses."""
    marks = _Landmarks(tree)
    for tokens in logical_lines(source, "rule_file"):
        words, nesting, in_parameters = [], 0, False
        depths = list(accumulate((t.type in _OPENERS) - (t.type in CLOSERS) for t in tokens))
        places = list(zip([None, *tokens], tokens, [*tokens[1:], None], depths, strict=False))
        # A line breaks at its operators only if its author has broken it at one.
        at_operators = any(
            token.type in OPERATORS and right and right.line > token.line and not brackets
            for _, token, right, brackets in places
        )
        is_row, begins_cell = _start(tokens[0]) in marks.rows, True
        for left, token, right, brackets in places:
            line, column = _start(token)
            nesting += marks.starts[line, column] - marks.ends[_end(token)]
            cost = None
            if right and token.type in GOES_ON:
                cost = nesting
            elif right and at_operators and token.type in OPERATORS and not brackets:
                cost = nesting if marks.spaced(token, right) else None
            elif right and brackets and (token.type in _OPENERS or marks.spaced(token, right)):
                cost = nesting + (right.type not in _CLAUSES) * _AWKWARD
            opens_parameter = right is not None and _start(right) in marks.parameters
            in_parameters = opens_parameter or (in_parameters and brackets > 0)
            if cost is not None and in_parameters:
                cost += _IN_PARAMETERS
            next_line = _start(right)[0] if right else line + 1
            rest = source.lines[line - 1][_end(token)[1] - 1 :] if next_line > line else ""
            below = (row.strip() for row in source.lines[line : next_line - 1])
            # Text alone on a line would turn into a sentence.
            stands_alone = bool(right) or token.type != "STRING"
            words.append(
                Word(
                    text=token.text,
                    line=line,
                    column=column,
                    spaced=bool(left and marks.spaced(left, token)),
                    begins_block=bool(left and left.type == ":")
                    and (line, column) in marks.blocks
                    and stands_alone,
                    begins_cell=is_row and begins_cell,
                    break_cost=cost,
                    comment=rest.strip(),
                    comments_below=tuple(filter(None, below)),
                )
            )
            begins_cell = token.type in (":", ",") and not brackets
        yield words


def _inside(span: Span) -> Iterator[Place]:
    """Its places after the first. A line goes on after the `and` of `snakes-and-ladders`."""
    for line, text in enumerate(span.whole_text.split("\n"), span.line):
        first = span.column if line == span.line else 1
        places = ((line, column) for column in range(first, first + len(text)))
        yield from (place for place in places if place != span[1:3])


def _start(token: Token) -> Place:
    return token.line, token.column


def _end(token: Token) -> Place:
    return token.line, token.column + len(token.text)
