"""What a job works with: the folder, the way to the page, and the words for what it finds."""

import time
from collections.abc import Callable, Iterator

import attrs

from ruleplay.diagnostics.record import Diagnostic, RuleplayError
from ruleplay.diagnostics.report import printable
from ruleplay.diagnostics.spans import Span
from ruleplay.diagnostics.words import say
from ruleplay.runtime import history
from ruleplay.runtime.play import GameFault, Play
from ruleplay.runtime.transcript import moment_lines
from ruleplay.studio.folder import Folder
from ruleplay.studio.hub import Json

_SECONDS_BETWEEN_NEWS = 0.2
_MOST_QUOTED = 200


@attrs.define
class Bench:
    """Any thread may tell of progress."""

    folder: Folder
    send: Callable[[Json], None]
    _label: str = ""
    _told_at: float = 0

    def progress(self, label: str, done: int = 0, total: int = 0) -> None:
        """Without a total, nobody knows how long it takes."""
        if label != self._label or time.monotonic() > self._told_at + _SECONDS_BETWEEN_NEWS:
            self._label, self._told_at = label, time.monotonic()
            self.send({"progress": {"label": label, "share": done / total if total else None}})

    def counter(self, label: str, total: int) -> Callable[[int], None]:
        """To be told how many more are done."""
        done = 0

        def count(more: int) -> None:
            nonlocal done
            done += more
            self.progress(label, done, total)

        count(0)
        return count

    def failure(self, found: RuleplayError) -> list[Json]:
        """Rules that break down come with the game that gets there."""
        if not isinstance(found, GameFault):
            return [*map(problem, found.diagnostics)]
        from ruleplay.analysis.explore.findings import fault_finding

        return [problem(*fault_finding(found))]


def problem(found: Diagnostic, plays: tuple[Play, ...] = (), title: str = "") -> Json:
    """The block for a diagnostic, with the games that show it."""
    places = [(found.span, ""), *found.related]
    return {
        "kind": "problem",
        "severity": found.severity,
        "title": printable(title or say(f"report/{found.severity}")),
        "message": printable(found.message),
        "because": printable(found.because),
        "help": printable(found.help),
        "places": [place(span, label) for span, label in places if span],
        "games": [*_games(found, plays)] if plays else [],
    }


def _games(found: Diagnostic, plays: tuple[Play, ...]) -> Iterator[Json]:
    from ruleplay.analysis.explore.findings import Finding
    from ruleplay.render.figures.exploration import traces

    for play, trace in zip(plays, traces(Finding(found, plays), with_rules=True), strict=True):
        inputs = (one._replace(told=[]) for one in history.backwards(play.last) if one.site)
        lines = (line for one in inputs for line in moment_lines(play.game.compiled, one))
        yield {"trace": trace, "last": printable(next(lines, "").strip())}


def place(span: Span, label: object = "") -> Json:
    """A line of a file, quoted."""
    text, said = printable(span.line_text[:_MOST_QUOTED]), printable(str(label))
    return {"file": span.source.name, "line": span.line, "text": text, "label": said}
