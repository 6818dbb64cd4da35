"""A Dask cluster as an executor that never waits for ever, nor lets another ruleplay play."""

import asyncio
import pickle
import time
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import contextmanager, suppress
from functools import partial
from threading import Thread
from typing import Any, TypeVar

from distributed import Client, KilledWorker
from distributed.client import FutureCancelledError

from ruleplay.analysis.simulation.batches import Remote
from ruleplay.analysis.simulation.edition import edition, if_edition_is
from ruleplay.diagnostics.record import UsageError, diagnostic

_T = TypeVar("_T")

_SECONDS_AT_FIRST, _SECONDS_LATER = 5, 30
"""How long it waits for the scheduler, and for a worker. Later there is work to lose."""
_SECONDS_BETWEEN_LOOKS = 0.5


class _Broken(BrokenExecutor):
    """No `RuleplayError` until the work is given up: `tune` would blame it on one setting."""


class _Call:
    """Loading its pickle makes the call. The scheduler sees only bytes, and needs no ruleplay."""

    def __init__(self, function: Callable[..., object], *arguments: object) -> None:
        self._recipe = function, arguments

    def __reduce__(self) -> tuple[Callable[..., object], tuple[object, ...]]:
        return self._recipe


@contextmanager
def cluster_at(address: str) -> Iterator[Remote]:
    """Raises `UsageError` if the cluster cannot do the work, at once or later."""
    loop = asyncio.new_event_loop()
    thread = Thread(target=loop.run_forever, daemon=True)
    thread.start()
    cluster = _Cluster(address, loop)
    try:
        asyncio.run_coroutine_threadsafe(cluster.connect(), loop).result()
        yield cluster
    except _Broken as broken:
        raise UsageError(*broken.args) from None
    finally:
        asyncio.run_coroutine_threadsafe(cluster.close(), loop).result()
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()


class _Cluster(Remote):
    """Dask's client runs on a loop of our own: its blocking form has no limit on a handshake."""

    def __init__(self, address: str, loop: asyncio.AbstractEventLoop) -> None:
        self._address, self._loop = address, loop
        self._client: Any = None

    def _broken(self, what: str, /, **facts: Any) -> _Broken:
        return _Broken(diagnostic(f"cluster.{what}", None, address=self._address, **facts))

    async def connect(self) -> None:
        try:
            async with asyncio.timeout(_SECONDS_AT_FIRST):
                self._client = Client(  # type: ignore[no-untyped-call]
                    self._address, asynchronous=True, set_as_default=False
                )
                await self._client
        except TimeoutError:
            raise self._broken("no-answer", seconds=_SECONDS_AT_FIRST) from None
        except Exception as problem:  # Whatever else listens there may say anything.
            raise self._broken("refused", cause=str(problem) or repr(problem)) from None
        await self._count_threads(_SECONDS_AT_FIRST)
        await self._check_editions()
        self._watching = asyncio.create_task(self._watch())

    async def close(self) -> None:
        """The scheduler drops the work of a client that has gone, in whatever way."""
        with suppress(Exception):
            await self._client.close(timeout=1)
        tasks = asyncio.all_tasks() - {asyncio.current_task()}
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def _count_threads(self, patience: float) -> None:
        deadline = time.monotonic() + patience
        while True:
            try:
                async with asyncio.timeout(patience):
                    threads = await self._client.nthreads()
            except Exception:
                raise self._broken("lost") from None
            if threads:
                self.threads = sum(threads.values())
                return
            if time.monotonic() > deadline:
                raise self._broken("no-workers", seconds=patience)
            await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)

    async def _watch(self) -> None:
        while True:
            await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
            await self._count_threads(_SECONDS_LATER)

    async def _check_editions(self) -> None:
        """A worker that is slow to answer, or comes later, is checked with each batch."""
        found = {}
        with suppress(OSError):
            async with asyncio.timeout(_SECONDS_AT_FIRST):
                call = pickle.dumps(_Call(edition))
                found = await self._client.run(pickle.loads, call, on_error="return")
        for worker, theirs in found.items():
            if isinstance(theirs, ImportError | AttributeError):
                raise self._broken("no-ruleplay", ours=edition(), cause=str(theirs))
            if isinstance(theirs, str) and theirs != edition():
                raise self._broken("other-version", worker=worker, ours=edition(), theirs=theirs)

    def submit(self, fn: Callable[..., _T], /, *args: Any, **kwargs: Any) -> Future[_T]:
        work = pickle.dumps(partial(fn, *args, **kwargs))
        call = pickle.dumps(_Call(if_edition_is, edition(), work))
        return asyncio.run_coroutine_threadsafe(self._unless_broken(call), self._loop)

    async def _unless_broken(self, call: bytes) -> Any:
        result = asyncio.create_task(self._result(call))
        try:
            await asyncio.wait([result, self._watching], return_when=asyncio.FIRST_COMPLETED)
            return (self._watching if self._watching.done() else result).result()
        finally:
            result.cancel()

    async def _result(self, call: bytes) -> Any:
        if self._client.status != "running":
            raise self._broken("lost")
        try:
            return await self._client.submit(pickle.loads, call, pure=False)
        except KilledWorker:
            raise self._broken("killed") from None
        except (FutureCancelledError, OSError):
            raise self._broken("lost") from None
        except ImportError as problem:
            await self._check_editions()
            raise self._broken("no-ruleplay", ours=edition(), cause=str(problem)) from None
