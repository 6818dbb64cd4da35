"""The canonical layout of a rule file.

The formatter moves tokens and comments about, and never spells out a construct. What it needs to
know about a token it learns from the spans of the syntax tree, so new grammar needs no code here.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from ruleplay.compiler.validate import validate
from ruleplay.diagnostics.record import RuleplayError, error
from ruleplay.diagnostics.spans import Source
from ruleplay.editor.formatter.card_tables import aligned
from ruleplay.editor.formatter.spacing import Word, logical_words
from ruleplay.editor.formatter.wrapping import fits, wrap
from ruleplay.model.setup import Setup
from ruleplay.sources.layers import stack_of
from ruleplay.sources.loader import DISK, Loader
from ruleplay.syntax import tree as syntax
from ruleplay.syntax.parser import parse_rules

INDENT = "  "


class _Line(NamedTuple):
    """A logical line, or else a comment between two of them."""

    depth: int
    words: Sequence[Word]
    comment: str = ""
    after_blank: bool = False


def format_checked(source: Source, loader: Loader = DISK) -> str:
    """The text in the canonical layout. Raises the errors that `check` would report, if any."""
    found = validate(stack_of(source, loader), Setup())
    if errors := [one for one in found if one.severity == "error"]:
        raise RuleplayError(*errors)
    return format_rules(source)


def format_rules(source: Source) -> str:
    """The text in the canonical layout. Raises an error if it cannot be parsed."""
    tree = parse_rules(source)
    lines = _set_apart([part for line in _read(source, tree) for part in _unfold(line)])
    text = "".join(f"{row}\n" for line in _in_columns(lines) for row in _rows(line))
    if text != source.text and not _says_the_same(source, tree, Source(source.name, text)):
        raise error("unformattable", source.line_span())
    return text


def _read(source: Source, tree: syntax.RuleFile) -> Iterator[_Line]:
    margins, done = [0], 0

    def after_blank(number: int) -> bool:
        return number > 1 and not source.lines[number - 2].strip()

    for words in (*logical_words(source, tree), None):
        number = words[0].line if words else len(source.lines) + 1
        margin = words[0].column - 1 if words else 0
        depth = sum(outer < margin for outer in margins)
        deepest = len(margins) - 1
        for between in range(done + 1, number):
            row = source.lines[between - 1]
            if row.strip():
                # A comment goes with the next line, unless it is indented into a block that ends.
                deepest = min(deepest, sum(outer <= row.index("#") for outer in margins) - 1)
                yield _Line(max(depth, deepest), (), row.strip(), after_blank(between))
        if words:
            yield _Line(depth, words, "", after_blank(number))
            margins[depth:], done = [margin], words[-1].line


def _unfold(line: _Line) -> Iterator[_Line]:
    """What is too long for one row parts at a block's colon, or at its semicolons."""
    words, margin = line.words, INDENT * line.depth
    if fits(words, margin):
        yield line
    elif block := next((n for n, word in enumerate(words) if word.begins_block), None):
        yield line._replace(words=words[:block])
        yield _Line(line.depth + 1, words[block:])
    else:
        start = 0
        cuts = [n for n, word in enumerate(words) if word.text == ";"]
        for cut, following in pairwise([*cuts, len(words)]):
            if not fits(words[start:following], margin):
                yield line._replace(words=words[start:cut])
                line, start = line._replace(after_blank=False), cut + 1
        yield line._replace(words=words[start:])


def _set_apart(lines: list[_Line]) -> list[_Line]:
    """A blank line goes round each declaration that has a block, and none opens a block."""
    blank = [line.after_blank for line in lines]
    in_block = False
    for n, line in enumerate(lines):
        if line.depth == 0 and in_block:
            blank[n], in_block = True, False
        if line.depth == 0 and line.words and line.words[-1].text == ":":
            first, in_block = n, True
            while first and not blank[first] and lines[first - 1][:2] == (0, ()):
                first -= 1
            blank[first] = True
    return [
        line._replace(after_blank=n > 0 and blank[n] and line.depth <= lines[n - 1].depth)
        for n, line in enumerate(lines)
    ]


def _in_columns(lines: list[_Line]) -> list[_Line]:
    """Comments and blank lines do not end a card table."""
    lines, worded = list(lines), [n for n, line in enumerate(lines) if line.words]
    for is_table, run in groupby(worded, lambda n: lines[n].words[0].begins_cell):
        rows = list(run) if is_table else []
        for n, words in zip(rows, aligned([lines[n].words for n in rows]), strict=True):
            lines[n] = lines[n]._replace(words=words)
    return lines


def _rows(line: _Line) -> Iterator[str]:
    if line.after_blank:
        yield ""
    margin = INDENT * line.depth
    if line.words:
        yield from wrap(line.words, margin, margin + 2 * INDENT)
    else:
        yield margin + line.comment


def _says_the_same(old: Source, tree: syntax.RuleFile, new: Source) -> bool:
    try:
        new_tree = parse_rules(new)
    except RuleplayError:
        return False
    return _shape(tree) == _shape(new_tree) and _ink(old) == _ink(new)


def _shape(item: object) -> object:
    """A tree without its places."""
    if isinstance(item, syntax.Node):
        return type(item), [_shape(part) for name, part in vars(item).items() if name != "span"]
    return [_shape(part) for part in item] if isinstance(item, tuple) else item


def _ink(source: Source) -> str:
    """All but the layout, so the comments too. A semicolon may have become a line break."""
    return "".join(source.text.replace(";", "").split())
