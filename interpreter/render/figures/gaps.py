"""The parts of the rules that never ran, for `test --coverage` and `check --deep`."""

from collections.abc import Iterable

from ruleplay.analysis.coverage import Gap


def listed(heading: str, gaps: Iterable[Gap]) -> str:
    """Each with its place and its line."""
    lines = (f"  {point.span}: {what}\n      {point.span.line_text}" for point, what in gaps)
    return "\n".join([heading, *lines])


def as_json(gap: Gap) -> dict[str, object]:
    """The record that `--json` prints."""
    span = gap.point.span
    place = {"file": span.source.name, "line": span.line, "column": span.column}
    return {"kind": gap.point.sort, "message": str(gap.what), **place}
