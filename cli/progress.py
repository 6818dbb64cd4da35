"""Progress bars. They show only on a terminal, and leave nothing behind."""

import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from ruleplay.analysis.bots.learning.progress import ROUNDS, watcher
from ruleplay.diagnostics.words import say

if TYPE_CHECKING:
    from tqdm import tqdm


def progress_bar(items: Iterable[Any] | None = None, **layout: Any) -> "tqdm[Any]":
    """With tqdm's own arguments. That is slow to import."""
    from tqdm import tqdm

    tqdm.monitor_interval = 0  # No thread of its own, since workers may be forked.
    return tqdm(items, disable=None, leave=False, **layout)


def show_learning() -> None:
    """For the rest of the command."""
    if sys.stderr.isatty():
        watcher.set(_with_bar)


def _with_bar(rounds: Iterable[Any], goes_on: bool) -> Iterable[Any]:
    label = say("learning/goes-on" if goes_on else "learning/begins")
    return progress_bar(rounds, desc=label, total=ROUNDS, bar_format="{l_bar}{bar}| {remaining}")
