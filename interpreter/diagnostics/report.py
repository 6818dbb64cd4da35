"""Lays a diagnostic out as text or as JSON."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from ruleplay.diagnostics.languages import ENGLISH, speaking
from ruleplay.diagnostics.spans import Span
from ruleplay.diagnostics.text_width import columns
from ruleplay.diagnostics.words import say

if TYPE_CHECKING:
    from ruleplay.diagnostics.record import Diagnostic

Paint = Callable[[str, str], str]
"""Colours a piece of text for its role: error, warning, frame or label."""

_CONTROL = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_LINE_BREAKS = {"\n": "\\n", "\r": "\\r"}
_WIDEST = 160


def printable(text: str) -> str:
    """One line that is safe for a terminal: control characters are spelled out."""
    return _CONTROL.sub(lambda found: _LINE_BREAKS.get(found[0], f"\\u{ord(found[0]):04x}"), text)


def render(found: "Diagnostic", paint: Paint = lambda text, _role: text) -> str:
    """The sentence, the marked source, and what to do about it."""
    title = paint(f"{say(f'report/{found.severity}')}[{found.code}]", found.severity)
    lines = [f"{title}: {printable(found.message)}"]
    if found.span:
        lines += _excerpt(found.span, "^", "", found.severity, paint)
    for span, label in found.related:
        lines += _excerpt(span, "-", str(label), "frame", paint)
    for label, text in ((say("report/because"), found.because), (say("report/help"), found.help)):
        if text:
            lines.append(f"{paint(label, 'label')}: {printable(text)}")
    return "\n".join(lines)


@speaking(ENGLISH)
def as_json(found: "Diagnostic") -> dict[str, object]:
    """The record that `--json` prints. It is the same in every language."""
    return {
        "severity": found.severity,
        "code": found.code,
        "message": found.message,
        **_place(found.span),
        "because": found.because,
        "help": found.help,
        "related": [{**_place(span), "message": str(label)} for span, label in found.related],
    }


def _place(span: Span | None) -> dict[str, object]:
    if span is None:
        return {"file": None, "line": None, "column": None}
    return {"file": span.source.name, "line": span.line, "column": span.column}


def _excerpt(span: Span, mark: str, label: str, role: str, paint: Paint) -> list[str]:
    def shown(text: str) -> str:
        return printable(text).replace("\t", "    ")

    line = span.source.lines[span.line - 1]
    before, marked = line[: span.column - 1], span.text[:_WIDEST]
    after = line[len(before) + len(marked) :]
    before = shown(before if len(before) <= _WIDEST else "..." + before[-_WIDEST:])
    after = shown(after if len(after) <= _WIDEST else after[:_WIDEST] + "...")
    marks = mark * max(1, columns(shown(marked))) + (f" {printable(label)}" if label else "")
    margin = " " * max(2, len(str(span.line)))
    bar = paint(f"{margin} |", "frame")
    return [
        f"{paint(margin + '-->', 'frame')} {printable(span.source.name)}:{span.line}:{span.column}",
        bar,
        f"{paint(f'{span.line:>2} |', 'frame')} {before}{shown(marked)}{after}".rstrip(),
        f"{bar} {' ' * columns(before)}{paint(marks, role)}",
    ]
