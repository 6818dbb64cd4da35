"""Who plays the games: `--workers` on this machine, or `--cluster`."""

import functools
import logging
import os
import re
import sys
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Executor
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from ruleplay.cli.flags import Command
from ruleplay.cli.progress import progress_bar
from ruleplay.diagnostics.limits import MOST_WORKERS
from ruleplay.diagnostics.record import error
from ruleplay.diagnostics.words import say

if TYPE_CHECKING:
    from ruleplay.analysis.simulation.batches import Crew

_MOST_PROCESSES_ON_WINDOWS = 61
"""`ProcessPoolExecutor` refuses more."""
_ADDRESS = re.compile(r"(?:(tcp|tls)://)?([\w.-]+|\[[0-9a-f:.]+\])(?::([0-9]{1,5}))?/?")
_DASKS_PORT = 8786


class Staff(NamedTuple):
    """Those at hand for one command."""

    workers: int | None
    cluster: Executor | None = None

    @contextmanager
    def crew(self, games: int, native: bool, label: str = "", unit: str = "") -> Iterator["Crew"]:
        """Without a cluster, threads for native games and processes for others. There is a
        progress bar on a terminal."""
        from ruleplay.analysis.simulation.batches import Crew, cores

        workers = min(self.workers or cores(), games)
        if sys.platform == "win32" and not native:
            workers = min(workers, _MOST_PROCESSES_ON_WINDOWS)
        with ExitStack() as stack:
            executor, progress = self.cluster, None
            if workers > 1 and not (native or executor):
                executor = stack.enter_context(_processes(workers))
            if sys.stderr.isatty():
                unit = " " + (unit or say("progress/games"))
                bar = progress_bar(desc=label, total=games, unit=unit, delay=0.3, miniters=1)
                progress = stack.enter_context(bar).update
            yield Crew(executor, workers, progress)


class Workers(NamedTuple):
    """What the two flags say."""

    number: int | None
    address: str | None

    @contextmanager
    def hired(self) -> Iterator[Staff]:
        """Connects to the cluster, if there is one."""
        if self.address is None:
            try:
                yield Staff(self.number)
            except BrokenExecutor:
                raise click.ClickException(say("simulate/worker-ended")) from None
            return
        try:
            from ruleplay.analysis.simulation.cluster import cluster_at
        except ImportError:
            raise error(
                "bad-request.extra", None, what="--cluster", package="distributed", extra="dask"
            ) from None
        for name in ("distributed", "asyncio"):  # They log tracebacks of what is reported anyway.
            logging.getLogger(name).setLevel(logging.CRITICAL + 1)
        with cluster_at(self.address) as cluster:
            yield Staff(None, cluster)


def full_address(text: str) -> str:
    """As `dask scheduler` prints it, from `HOST` or `HOST:PORT` too."""
    found = _ADDRESS.fullmatch(text.strip().lower())
    if not found or not 0 < (port := int(found[3] or _DASKS_PORT)) < 1 << 16:
        raise click.BadParameter(say("cluster/address", text=text), param_hint="--cluster")
    return f"{found[1] or 'tcp'}://{found[2]}:{port}"


def workers_flags(command: Command) -> Command:
    """Adds the two flags, and hands them to the command as `workers`."""

    @click.option(
        "--workers",
        type=click.IntRange(1, MOST_WORKERS),
        metavar="N",
        help="Default: one for each core. The result does not depend on it.",
    )
    @click.option(
        "--cluster",
        metavar="ADDRESS",
        help="Play the games on the workers of this Dask scheduler, such as tcp://host:8786.",
    )
    @functools.wraps(command)
    def with_workers(workers: int | None, cluster: str | None, **rest: Any) -> Any:
        if workers and cluster is not None:
            raise click.UsageError(say("cluster/with-workers"))
        address = None if cluster is None else full_address(cluster)
        return command(workers=Workers(workers, address), **rest)

    return with_workers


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
