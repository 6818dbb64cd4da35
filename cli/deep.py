"""`ruleplay check --deep`: runs the exploration, and says what it did and found."""

from collections.abc import Iterator
from pathlib import Path

from tqdm import tqdm

from ruleplay.analysis.explore import Effort, Exploration, Run, explore
from ruleplay.analysis.explore.findings import Finding, abridged
from ruleplay.analysis.trace_saving import save_trace
from ruleplay.cli import gaps, output
from ruleplay.cli.interrupts import ending_at_once_on_ctrl_c
from ruleplay.diagnostics import report
from ruleplay.diagnostics.record import UsageError, counted, diagnostic
from ruleplay.model.setup import Setup
from ruleplay.runtime.transcript import trace_text
from ruleplay.sources.layers import Stack

_MOST_LINES_SHOWN = 400
_TRACE_KEYS = ("trace", "other_trace")


def explored(stack: Stack, setup: Setup, games: int, max_states: int, seed: int) -> Exploration:
    """With a progress bar on a terminal."""
    layout = "exploring {bar} {percentage:3.0f}%"
    with (
        ending_at_once_on_ctrl_c(),
        tqdm(bar_format=layout, disable=None, leave=False, delay=0.5, miniters=1) as bar,
    ):

        def progress(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        return explore(stack, setup, Effort(games, max_states, seed), progress)


def _traces(finding: Finding, with_rules: bool) -> list[str]:
    found = finding.diagnostic
    last_word = report.printable(f"{found.severity}[{found.code}]: {found.message}")
    return [
        trace_text(abridged(play), with_rules=with_rules, last_word=last_word)
        for play in finding.plays
    ]


def save_traces(found: Exploration, folder: Path, earlier: int) -> Iterator[Path]:
    """Writes each trace with its rule files in it. They are numbered on from `earlier`."""
    for finding in found.findings:
        for text in _traces(finding, with_rules=True):
            earlier += 1
            path = folder / f"{earlier}-{finding.diagnostic.code}.trace"
            try:
                folder.mkdir(parents=True, exist_ok=True)
            except OSError as problem:
                cause = problem.strerror
                raise UsageError(
                    diagnostic("unwritable-file", None, file=folder, cause=cause)
                ) from None
            save_trace(path, text)
            yield path


def show(found: Exploration) -> None:
    """The findings with their traces, what was explored and what not, and what may never fire."""
    for finding in found.findings:
        output.diagnostics([finding.diagnostic])
        texts = _traces(finding, with_rules=False)
        titles = ["This game gets there:"] if len(texts) == 1 else ["One game:", "The other:"]
        for title, text in zip(titles, texts, strict=False):
            lines = [line for line in text.splitlines() if line and not line.startswith("#")]
            if len(lines) > _MOST_LINES_SHOWN:
                left_out = counted(len(lines) - 40, "line")
                lines[10:-30] = [f"... {left_out} more; --traces FOLDER saves the whole trace"]
            output.say("\n  ".join([title, *lines]) + "\n", err=True)
    for run in found.runs:
        output.say(f"{_which(run)}: {_how(run)}")
    if found.untried:
        output.say("Not tried (--set tries a value):")
    for option, values, reason in found.untried:
        refused = f", which the rules refuse. {reason}" if reason else ""
        output.say(f"  {option}: {values}{refused}" if option else f"  {values}")
    unsure = [gap for gap, certain in found.never_fired.items() if not certain]
    if unsure:
        gaps.show("Never fired in the games that were tried:", unsure)


def _which(run: Run) -> str:
    game = run.game
    settings = [
        f"{name}={option.text}"
        for name, option in game.compiled.options.items()
        if name in game.setup.settings
    ]
    variant = [f"variant {game.variant}"] if game.variant else []
    return ", ".join([*variant, counted(len(game.players), "player"), *settings])


def _how(run: Run) -> str:
    if run.states is not None:
        how = f"all {counted(run.states, 'state')}"
    else:
        why = "and all states up to the first fault" if run.stopped else "too many states for all"
        unfinished = f" ({run.unfinished:,} unfinished)" if run.unfinished else ""
        how = f"{counted(run.games, 'random game')}{unfinished}, {why}"
    if isinstance(run.secrets, int):
        return f"{how}; secrets compared in {counted(run.secrets, 'game')}"
    return f"{how}; secrets compared in all games" if run.secrets else how


def diagnostics_json(found: Exploration) -> Iterator[dict[str, object]]:
    """Each finding as `check` gives it, with its traces."""
    for finding in found.findings:
        traces = zip(_TRACE_KEYS, _traces(finding, with_rules=True), strict=False)
        yield {**report.as_json(finding.diagnostic), **dict(traces)}


def runs_json(name: str, found: Exploration) -> Iterator[dict[str, object]]:
    """What was explored, and how."""
    for run in found.runs:
        options = run.game.compiled.options
        yield {
            "game": name,
            "variant": run.game.variant,
            "players": len(run.game.players),
            "options": {name: options[name].text for name in run.game.setup.settings},
            "method": "playouts" if run.states is None else "states",
            "states": run.states,
            "games": run.games,
            "unfinished": run.unfinished,
            "secrets": run.secrets,
        }


def untried_json(name: str, found: Exploration) -> Iterator[dict[str, object]]:
    """The values of options that were left out."""
    return ({"game": name, **one._asdict()} for one in found.untried)


def never_fired_json(found: Exploration) -> Iterator[dict[str, object]]:
    """The certain ones are among the diagnostics too."""
    return ({**gaps.as_json(gap), "certain": sure} for gap, sure in found.never_fired.items())
