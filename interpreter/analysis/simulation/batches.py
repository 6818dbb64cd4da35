"""Cuts a run of games into batches by index, for any `concurrent.futures` executor."""

import os
import time
from collections import deque
from collections.abc import Callable, Generator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import closing
from typing import NamedTuple, TypeVar

from ruleplay.analysis.simulation.worker_pickling import Parcel
from ruleplay.diagnostics.languages import language, speaking

_T = TypeVar("_T")

Progress = Callable[[int], object]
"""Is told how many more games have been played."""

_SECONDS_A_BATCH = 0.05
"""Long enough to hide the cost of handing it over, and short enough to stop at once."""
_LARGEST_BATCH = 1 << 16


def cores() -> int:
    """How many this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Crew(NamedTuple):
    """Who does the work. Without an executor, threads do whatever releases the GIL."""

    executor: Executor | None = None
    workers: int | None = None
    progress: Progress | None = None

    def run(
        self, job: Callable[[range], _T], games: int, native: bool, take: Callable[[_T], object]
    ) -> None:
        """Hands the job's results to `take`, in the order of the games.

        The batches' sizes follow the clock, so what is made of them must not depend on the cuts.
        """
        workers = self.workers or cores()
        if self.executor:
            batches = _handed_out(Parcel(job), games, self.executor, workers)
        elif native and workers > 1:
            with ThreadPoolExecutor(workers) as threads:
                return self._replace(executor=threads).run(job, games, native, take)
        else:
            batches = _done_here(Parcel(job), games)
        with closing(batches):
            for batch, result in batches:
                take(result)
                if self.progress:
                    self.progress(len(batch))


def _done_here(
    job: Parcel[Callable[[range], _T]], games: int
) -> Generator[tuple[range, _T], None, None]:
    batch = range(1)
    while batch:
        seconds, result = _timed(job, batch, language())
        yield batch, result
        batch = range(batch.stop, min(games, batch.stop + _fitting_size(batch, seconds)))


def _handed_out(
    job: Parcel[Callable[[range], _T]], games: int, executor: Executor, workers: int
) -> Generator[tuple[range, _T], None, None]:
    """Only a few batches exist at any time."""
    running: deque[tuple[range, Future[tuple[float, _T]]]] = deque()
    given, size = 0, 1
    try:
        while running or given < games:
            while given < games and len(running) < 3 * workers:
                batch = range(given, min(games, given + size))
                running.append((batch, executor.submit(_timed, job, batch, language())))
                given = batch.stop
            batch, future = running.popleft()
            seconds, result = future.result()
            size = _fitting_size(batch, seconds)
            yield batch, result
    finally:
        for _, future in running:
            future.cancel()


def _fitting_size(last: range, seconds: float) -> int:
    fitting = int(len(last) * _SECONDS_A_BATCH / max(seconds, 1e-6))
    return max(1, min(fitting, 8 * len(last), _LARGEST_BATCH))


def _timed(job: Parcel[Callable[[range], _T]], batch: range, code: str) -> tuple[float, _T]:
    began = time.perf_counter()
    with speaking(code):
        result = job.content(batch)
    return time.perf_counter() - began, result
