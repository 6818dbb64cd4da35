"""Lists the parts of the rules that never ran, for `test --coverage` and `check --deep`."""

from collections.abc import Iterable

from ruleplay.analysis.coverage import Gap
from ruleplay.cli import output


def show(heading: str, gaps: Iterable[Gap]) -> None:
    """Each with its place and its line."""
    output.say(heading)
    for point, what in gaps:
        span = point.span
        output.say(f"  {span}: {what}\n      {span.line_text}")


def as_json(gap: Gap) -> dict[str, object]:
    """The record that `--json` prints."""
    span = gap.point.span
    place = {"file": span.source.name, "line": span.line, "column": span.column}
    return {"kind": gap.point.sort, "message": gap.what, **place}
