"""Shows on a terminal that a bot is learning."""

import sys
from collections.abc import Iterable
from typing import Any

from ruleplay.analysis.bots.learning import progress
from ruleplay.diagnostics.words import say


def show_learning() -> None:
    """For the rest of the command."""
    if sys.stderr.isatty():
        progress.watcher.set(_with_bar)


def _with_bar(rounds: Iterable[Any], goes_on: bool) -> Iterable[Any]:
    from tqdm import tqdm

    tqdm.monitor_interval = 0  # No thread of its own, since workers may be forked.
    label = say("learning/goes-on" if goes_on else "learning/begins")
    return tqdm(rounds, label, progress.ROUNDS, False, bar_format="{l_bar}{bar}| {remaining}")
