"""Lines of a typed trace that the parser cannot read, but whose meaning is plain to see."""

import re

from ruleplay.diagnostics.record import Diagnostic, diagnostic
from ruleplay.diagnostics.spans import Source

_HEADER = "trace|game|variant|with|set|players|turn"
_SLIPS = {
    "header-colon": rf"(?P<word>{_HEADER}) *: *(?P<rest>\S.*)",
    "player-count": r"players +[0-9]+",
    "player-quotes": r'players +(?!.* and )(?:.*?, *)??(?P<name>\w+[^\w,"][^,"]*?\w) *(,.*)?',
    "which-die": r"roll *:.*",
    "nobody-rolls": r"\w+ +rolls? +(?P<rest>\w+ *: *\w+)",
    "only-examples": r"(?P<word>expect|refuse) +\w.*",
    "result": r"\w+ +(wins|won)\W*",
    "remark": r'"[^"]*"',
    "old-value": r"(?P<place>\w+(\[[0-9]+\])?(\.\w+(\[[0-9]+\])?)+) *: *(?P<value>\w+)",
    "who": r"(?P<word>\w+) *: *(?P<value>[\w.\[\]]+( *, *[\w.\[\]]+)*)",
}
"""By the last part of their wording's key. The first that fits the whole line counts."""
_LONGEST = 200


def trace_slip(source: Source, row: int) -> Diagnostic | None:
    """What to say of a broken line, if it is one of these."""
    span = source.line_span(row)
    text = span.text.partition("#")[0].rstrip()
    for key, pattern in _SLIPS.items() if len(text) <= _LONGEST else ():
        if found := re.fullmatch(pattern, text):
            marked = span._replace(end_column=span.column + len(text))
            return diagnostic(f"syntax.trace-{key}", marked, **found.groupdict())
    return None
