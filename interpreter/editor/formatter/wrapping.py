"""Breaks a logical line into rows, for the formatter."""

from collections.abc import Iterator, Sequence

from ruleplay.diagnostics.text_width import columns
from ruleplay.editor.formatter.spacing import Word

WIDTH = 100
_ROW_COST = 6
"""One more row is as bad as cutting through this many more levels of the syntax tree."""


def fits(words: Sequence[Word], margin: str) -> bool:
    """Whether the words can stand in one row. A comment at its end may stick out."""
    commented = any(word.comment or word.comments_below for word in words[:-1])
    return not commented and len(margin) + columns(joined(words)) <= WIDTH


def wrap(words: Sequence[Word], margin: str, hanging: str) -> Iterator[str]:
    """The rows. A comment ends its row, and between comments the breaks are chosen afresh."""
    start = 0
    for end, word in enumerate(words, 1):
        if word.comment or word.comments_below or end == len(words):
            piece = words[start:end]
            for row in [piece] if fits(piece, margin) else _best_rows(piece, margin, hanging):
                yield margin + joined(row) + (f"  {row[-1].comment}" if row[-1].comment else "")
                margin = hanging
            yield from (hanging + comment for comment in word.comments_below)
            start = end


def _best_rows(words: Sequence[Word], margin: str, hanging: str) -> Iterator[Sequence[Word]]:
    """Least overhang first, then few and shallow cuts, then full rows at the top."""
    ends = [n for n, word in enumerate(words[:-1], 1) if word.break_cost is not None] + [len(words)]
    offsets = [0]
    for word in words:
        offsets.append(offsets[-1] + word.spaced + columns(word.text))
    # For each place where a row may begin: the overhang and cost from there on, and -(its end).
    best = {len(words): (0, 0, 0)}
    for first, start in reversed(list(enumerate([0, *ends[:-1]]))):
        room = WIDTH - len(hanging if start else margin) + words[start].spaced
        choices = []
        for index in range(first, len(ends)):
            end = ends[index]
            overhang = max(0, offsets[end] - offsets[start] - room)
            cut = _ROW_COST + (words[end - 1].break_cost or 0) if end < len(words) else 0
            choices.append((overhang + best[end][0], cut + best[end][1], -end))
            if overhang:
                break
        best[start] = min(choices)
    start = 0
    while start < len(words):
        end = -best[start][2]
        yield words[start:end]
        start = end


def joined(words: Sequence[Word]) -> str:
    """In one row, without comments."""
    return "".join(" " * word.spaced + word.text for word in words).lstrip(" ")
