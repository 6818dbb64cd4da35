"""`ruleplay replay` for a folder or several traces."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from ruleplay.cli import output, verdicts
from ruleplay.language import report
from ruleplay.language.diagnostics import RuleplayError, UsageError, counted, error
from ruleplay.traces.read import open_trace
from ruleplay.traces.rejudge import Changes
from ruleplay.traces.replay import replay_script, sharing_games


def _traces_in(paths: tuple[Path, ...]) -> Iterator[Path]:
    for path in paths:
        inside = sorted(one for one in path.rglob("*.[tT][rR][aA][cC][eE]") if not one.is_dir())
        inside = [one for one in inside if not one.name.startswith(".")]
        if path.is_dir() and not inside:
            raise error("missing-file.traces", None, folder=path)
        yield from inside or [path]


def summarise(paths: tuple[Path, ...], changes: Changes, as_json: bool) -> int:
    """A line for each trace; gives the exit status. An unreadable one does not stop the rest."""
    make, counts = sharing_games(), Counter[str]()
    entries: list[dict[str, object]] = []
    unreadable = False
    for path in [*_traces_in(paths)]:
        try:
            found = replay_script(open_trace(path), changes, make)
            word, said = verdicts.summary(found, bool(changes))
            details = verdicts.as_json(found)
        except RuleplayError as problem:
            first = problem.diagnostics[0]
            word, said = "error", first.message + (f" ({first.span})" if first.span else "")
            details = {"ok": False, "diagnostics": list(map(report.as_json, problem.diagnostics))}
            unreadable |= isinstance(problem, UsageError)
        counts[word] += 1
        entries.append({"file": str(path), "status": word, **details})
        if not as_json:
            output.say(f"{word:<7}  {path}: {said}")
    fine = counts.keys() <= {"ok", "same"}
    if as_json:
        output.document({"ok": fine, "counts": counts, "traces": entries})
    else:
        tally = ", ".join(f"{count:,} {word}" for word, count in sorted(counts.items()))
        output.say(f"\n{counted(counts.total(), 'trace')}: {tally}.")
    return 2 if unreadable else int(not fine)
