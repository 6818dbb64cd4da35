"""Cuts a run of games into batches by index, for any `concurrent.futures` executor."""

import os
import time
from collections.abc import Callable, Generator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import closing
from typing import Any, Generic, NamedTuple, TypeVar

from ruleplay.analysis.simulation.worker_pickling import Parcel, opened
from ruleplay.diagnostics.languages import language, speaking
from ruleplay.diagnostics.limits import MOST_WORKERS
from ruleplay.runtime.arguments import whole_number

_T = TypeVar("_T")

Progress = Callable[[int], object]
"""Is told how many more games have been played, or settings tried."""

_SECONDS_A_BATCH, _SECONDS_A_REMOTE_BATCH = 0.05, 0.4
"""Long enough to hide the cost of handing it over, and short enough to stop at once."""
_LARGEST_BATCH = 1 << 16
_MOST_AHEAD = 16
"""Of the finished batches that wait for a slow one, for each worker."""


def cores() -> int:
    """How many this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Remote(Executor):
    """An executor on other machines, whose workers come and go."""

    threads: int
    """How many batches it can run at once, just now."""


class Crew(NamedTuple):
    """Who does the work. Without an executor, threads do whatever releases the GIL."""

    executor: Executor | None = None
    workers: int | None = None
    progress: Progress | None = None

    @classmethod
    def of(
        cls, executor: Executor | None, workers: int | None, progress: Progress | None = None
    ) -> "Crew":
        """From the arguments of a caller."""
        if workers is not None:
            workers = whole_number("workers", workers, 1, MOST_WORKERS)
        return cls(executor, workers, progress)

    def run(
        self, job: Callable[[range], _T], games: int, native: bool, take: Callable[[_T], object]
    ) -> None:
        """Hands the job's results to `take`, in the order of the games.

        The batches' sizes follow the clock, so what is made of them must not depend on the cuts.
        """
        workers = self.workers or cores()
        if self.executor:
            batches = _Handout(job, games, self.executor, workers).results()
        elif native and workers > 1:
            with ThreadPoolExecutor(workers) as threads:
                return self._replace(executor=threads).run(job, games, native, take)
        else:
            batches = _done_here(job, games)
        with closing(batches):
            for batch, result in batches:
                take(result)
                if self.progress:
                    self.progress(len(batch))


def _done_here(job: Callable[[range], _T], games: int) -> Generator[tuple[range, _T], None, None]:
    batch = range(1)
    while batch:
        seconds, result = _timed(job, batch)
        yield batch, result
        size = _fitting_size(batch, seconds / _SECONDS_A_BATCH)
        batch = range(batch.stop, min(games, batch.stop + size))


class _Handout(Generic[_T]):
    """Only a few batches exist at any time. A job may be large, so it goes only with the first
    ones, and again with any that comes back from a worker who lacks it."""

    def __init__(
        self, job: Callable[[range], _T], games: int, executor: Executor, workers: int
    ) -> None:
        self._parcel, self._games = Parcel(job), games
        self._executor, self._workers = executor, workers
        self._seconds = _SECONDS_A_BATCH
        self._given, self._size = 0, 1
        self._running: dict[Future[tuple[float, _T] | None], range] = {}
        self._ready: dict[int, tuple[range, Future[Any]]] = {}
        """By their first game."""

    def results(self) -> Generator[tuple[range, _T], None, None]:
        taken = 0
        try:
            while taken < self._games:
                self._hand_out()
                self._collect()
                while taken in self._ready:
                    batch, future = self._ready.pop(taken)
                    yield batch, future.result()[1]
                    taken = batch.stop
        finally:
            for future in self._running:
                future.cancel()

    def _hand_out(self) -> None:
        if isinstance(self._executor, Remote):
            self._workers, self._seconds = self._executor.threads, _SECONDS_A_REMOTE_BATCH
        while (
            (left := self._games - self._given)
            and len(self._running) < 3 * self._workers
            and len(self._ready) < _MOST_AHEAD * self._workers
        ):
            batch = range(self._given, self._given + min(self._size, -(-left // self._workers)))
            self._submit(batch, with_job=batch.start < self._workers)
            self._given = batch.stop

    def _submit(self, batch: range, with_job: bool) -> None:
        label, parcel = self._parcel.label, self._parcel if with_job else None
        self._running[self._executor.submit(_done_there, label, parcel, batch, language())] = batch

    def _collect(self) -> None:
        """An error waits for its turn too, so that it is always the same one that is raised."""
        for future in wait(self._running, return_when=FIRST_COMPLETED).done:
            batch = self._running.pop(future)
            if not future.exception():
                if not (done := future.result()):
                    self._submit(batch, with_job=True)
                    continue
                self._size = _fitting_size(batch, done[0] / self._seconds)
            self._ready[batch.start] = batch, future


def _fitting_size(last: range, share_of_its_time: float) -> int:
    fitting = int(len(last) / max(share_of_its_time, 1e-5))
    return max(1, min(fitting, 8 * len(last), _LARGEST_BATCH))


def _done_there(
    label: bytes, parcel: Parcel | bytes | None, batch: range, code: str
) -> tuple[float, Any] | None:
    with speaking(code):
        job = opened(label, parcel)
        return job and _timed(job, batch)


def _timed(job: Callable[[range], _T], batch: range) -> tuple[float, _T]:
    began = time.perf_counter()
    result = job(batch)
    return time.perf_counter() - began, result
