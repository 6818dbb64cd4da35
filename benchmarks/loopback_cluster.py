"""`dask scheduler` and `dask worker`, listening on the loopback only. The tests use it too."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from distributed import Client

_LISTENING = ("--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0")
_PATIENCE = 120


class LoopbackCluster:
    """Each worker has a folder and a cache of its own, as if on another machine."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.address = ""
        self.processes: dict[str, subprocess.Popen[bytes]] = {}

    def _start(self, name: str, *arguments: str, **env: str) -> None:
        (home := self.folder / name).mkdir(exist_ok=True)
        env = os.environ | {"RULEPLAY_CACHE": str(home / "cache"), **env}
        with (home / "log").open("w") as log:
            command = [sys.executable, "-m", "dask", *arguments, *_LISTENING]
            self.processes[name] = subprocess.Popen(
                command, cwd=home, env=env, stdout=log, stderr=log
            )

    def start_scheduler(self) -> None:
        """On a free port."""
        self._start("scheduler", "scheduler", "--port=0", "--scheduler-file=address.json")
        file, deadline = self.folder / "scheduler" / "address.json", time.monotonic() + _PATIENCE
        while not (file.exists() and file.read_text().endswith("}")):
            if self.processes["scheduler"].poll() is not None or time.monotonic() > deadline:
                raise RuntimeError((file.parent / "log").read_text())
            time.sleep(0.05)
        self.address = json.loads(file.read_text())["address"]

    def start_worker(self, name: str, *flags: str, threads: int = 1, **env: str) -> None:
        """Waits until it has joined."""
        own = f"--nthreads={threads}", "--no-nanny", "--local-directory=."
        self._start(name, "worker", self.address, *own, *flags, **env)
        with Client(self.address, set_as_default=False) as client:  # type: ignore[no-untyped-call]
            client.wait_for_workers(len(self.processes) - 1, _PATIENCE)

    def kill(self, name: str) -> None:
        """Without warning."""
        process = self.processes.pop(name)
        process.kill()
        process.wait()


@contextmanager
def loopback_cluster(folder: Path) -> Iterator[LoopbackCluster]:
    """A scheduler without workers."""
    cluster = LoopbackCluster(folder)
    try:
        cluster.start_scheduler()
        yield cluster
    finally:
        for name in list(cluster.processes):
            cluster.kill(name)
