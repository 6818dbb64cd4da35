"""What an example's `expect` line claims, in words."""

import re
from collections.abc import Iterator

from ruleplay.diagnostics.spans import Span
from ruleplay.render.palette import spoken
from ruleplay.syntax import tree as syntax

_PIECES = re.compile(r'"(?P<text>(?:[^"\\]|\\.)*)"|(?P<comment>#.*)|(?P<dot>\.)|\w+|\s+')


def claims(line: syntax.Node) -> Iterator[str]:
    """One for each part that `and` joins. An ending has none, since the story closes with it."""
    if isinstance(line, syntax.Expect):
        yield from (_in_words(part.span) for part in _joined_by_and(line.condition))
    elif isinstance(line, syntax.ExpectDecision):
        yield f"{_in_words(line.player.span)} decides next: {spoken(line.decision.text)}"
    elif isinstance(line, syntax.ExpectPlaying):
        yield "The game goes on"


def _joined_by_and(condition: syntax.Node) -> list[syntax.Node]:
    parts: list[syntax.Node] = []
    while isinstance(condition, syntax.Logic) and condition.operator == "and":
        parts.append(condition.right)
        condition = condition.left
    return [condition, *reversed(parts)]


def _in_words(span: Span) -> str:
    """`Ada.upper_total` becomes `Ada's upper total`. A name in quotes stays as it is."""
    rows = list(span.source.lines[span.line - 1 : span.end_line])
    rows[-1] = rows[-1][: span.end_column - 1]
    rows[0] = rows[0][span.column - 1 :]
    return " ".join(_PIECES.sub(_piece, "\n".join(rows)).split())


def _piece(found: re.Match[str]) -> str:
    if found.lastgroup == "text":
        return re.sub(r"\\(.)", r"\1", found["text"])
    return {"comment": "", "dot": "'s "}.get(found.lastgroup or "", spoken(found[0]))
