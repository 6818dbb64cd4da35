"""Who plays the games of `simulate` and `compare`."""

import os
import sys
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Executor
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

import click

from ruleplay.cli.plan_flags import Plan
from ruleplay.diagnostics.words import say

if TYPE_CHECKING:
    from ruleplay.analysis.simulation.batches import Crew

_MOST_PROCESSES_ON_WINDOWS = 61
"""`ProcessPoolExecutor` refuses more."""


@contextmanager
def crew_for(
    plan: Plan, games: int, native: bool, label: str = "", unit: str = ""
) -> Iterator["Crew"]:
    """Threads for native games and processes for others, with a progress bar on a terminal."""
    from ruleplay.analysis.simulation.batches import Crew, cores

    workers = min(plan.workers or cores(), games)
    if sys.platform == "win32" and not native:
        workers = min(workers, _MOST_PROCESSES_ON_WINDOWS)
    with ExitStack() as stack:
        executor = progress = None
        if workers > 1 and not native:
            executor = stack.enter_context(_processes(workers))
        if sys.stderr.isatty():
            from tqdm import tqdm

            tqdm.monitor_interval = 0  # No thread of its own, since workers may be forked.
            unit = " " + (unit or say("progress/games"))
            bar = tqdm(desc=label, total=games, unit=unit, leave=False, delay=0.3, miniters=1)
            progress = stack.enter_context(bar).update
        try:
            yield Crew(executor, workers, progress)
        except BrokenExecutor:
            raise click.ClickException(say("simulate/worker-ended")) from None


def _processes(workers: int) -> Executor:
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    # A forked worker begins with the compiled and the solved game. Only Linux forks safely.
    context = get_context("fork" if sys.platform == "linux" else None)
    return ProcessPoolExecutor(workers, context, _end_with_the_parent)


def _end_with_the_parent() -> None:
    import signal
    from multiprocessing import parent_process
    from threading import Thread

    def watch() -> None:
        parent = parent_process()
        assert parent
        parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=watch, daemon=True).start()
