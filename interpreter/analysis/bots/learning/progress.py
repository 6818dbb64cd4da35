"""How a caller hears that learning takes its time. It is quick to import."""

from collections.abc import Callable, Iterable
from contextvars import ContextVar
from typing import Any

ROUNDS = 100

Watcher = Callable[[Iterable[Any], bool], Iterable[Any]]
"""Passes on the `ROUNDS` rounds. It is told whether they go on from what was known."""

watcher: ContextVar[Watcher] = ContextVar("watcher", default=lambda rounds, _goes_on: rounds)
