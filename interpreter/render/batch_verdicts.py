"""What `ruleplay replay` says of a folder or several traces."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ruleplay.diagnostics import report
from ruleplay.diagnostics.record import RuleplayError, UsageError, error
from ruleplay.render import verdicts
from ruleplay.traces.read import open_trace
from ruleplay.traces.rejudge.other_rules import Changes
from ruleplay.traces.replay import replay_script, sharing_games


class Verdict(NamedTuple):
    """A word and a line on one trace, its part of the JSON, and the exit status that it earns."""

    path: Path
    word: str
    said: str
    details: dict[str, object]
    status: int


def _traces_in(paths: tuple[Path, ...]) -> Iterator[Path]:
    for path in paths:
        inside = sorted(one for one in path.rglob("*.[tT][rR][aA][cC][eE]") if not one.is_dir())
        inside = [one for one in inside if not one.name.startswith(".")]
        if path.is_dir() and not inside:
            raise error("missing-file.traces", None, folder=path)
        yield from inside or [path]


def verdicts_on(paths: tuple[Path, ...], changes: Changes) -> Iterator[Verdict]:
    """A trace that cannot be read does not stop the rest."""
    make = sharing_games()
    for path in [*_traces_in(paths)]:
        try:
            found = replay_script(open_trace(path), changes, make)
        except RuleplayError as problem:
            first = problem.diagnostics[0]
            said = first.message + (f" ({first.span})" if first.span else "")
            details = {"ok": False, "diagnostics": list(map(report.as_json, problem.diagnostics))}
            yield Verdict(path, "error", said, details, 1 + isinstance(problem, UsageError))
        else:
            word, said = verdicts.summary(found, bool(changes))
            yield Verdict(
                path, word, said, verdicts.as_json(found), int(word not in ("ok", "same"))
            )
