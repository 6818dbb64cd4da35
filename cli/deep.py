"""`ruleplay check --deep`: the progress bar, the printing and the saving."""

from collections.abc import Iterator
from pathlib import Path

from ruleplay.analysis.explore import Effort, Exploration, explore
from ruleplay.analysis.trace_saving import save_trace
from ruleplay.cli import output
from ruleplay.cli.interrupts import ending_at_once_on_ctrl_c
from ruleplay.cli.progress import progress_bar
from ruleplay.diagnostics.record import cause_of, error
from ruleplay.diagnostics.words import say
from ruleplay.model.setup import Setup
from ruleplay.render.figures import exploration
from ruleplay.sources.layers import Stack


def explored(stack: Stack, setup: Setup, games: int, max_states: int, seed: int) -> Exploration:
    """With a progress bar on a terminal."""
    layout = say("progress/exploring") + " {bar} {percentage:3.0f}%"
    with (
        ending_at_once_on_ctrl_c(),
        progress_bar(bar_format=layout, delay=0.5, miniters=1) as bar,
    ):

        def progress(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        return explore(stack, setup, Effort(games, max_states, seed), progress)


def save_traces(found: Exploration, folder: Path, earlier: int) -> Iterator[Path]:
    """Writes each trace with its rule files in it. They are numbered on from `earlier`."""
    for finding in found.findings:
        for text in exploration.traces(finding, with_rules=True):
            earlier += 1
            path = folder / f"{earlier}-{finding.diagnostic.code}.trace"
            try:
                folder.mkdir(parents=True, exist_ok=True)
            except OSError as problem:
                raise error("unwritable-file", None, file=folder, cause=cause_of(problem)) from None
            save_trace(path, text)
            yield path


def show(found: Exploration) -> None:
    """The findings with their traces, what was explored and what not, and what may never fire."""
    for finding in found.findings:
        output.diagnostics([finding.diagnostic])
        for text in exploration.games_shown(finding):
            output.say(text, err=True)
    output.say("\n".join(exploration.summary(found)))
