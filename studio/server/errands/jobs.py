"""A piece of work in a process of its own, so that no rules can hold up the studio."""

import json
import os
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from tempfile import TemporaryDirectory
from threading import Thread

from ruleplay.diagnostics.languages import language
from ruleplay.diagnostics.record import cause_of, error
from ruleplay.machine.native.disk_cache import DiskCache
from ruleplay.studio.folder import Folder
from ruleplay.studio.hub import Json

NICENESS = 19


class Job:
    """`hear` is given each message of the worker, and at last None. Another thread calls it."""

    def __init__(
        self, folder: Folder, kind: str, order: Json, hear: Callable[[Json], None], is_urgent: bool
    ) -> None:
        self._hear, self.is_cancelled = hear, False
        home = DiskCache("errands").folder.absolute()
        try:
            home.mkdir(parents=True, exist_ok=True)
            self._scratch = TemporaryDirectory(dir=home, ignore_cleanup_errors=True)
        except OSError as problem:
            raise error("unwritable-file", None, file=home, cause=cause_of(problem)) from None
        self.process = subprocess.Popen(
            # Without -P, a Python file in the folder could stand in for one of the library's.
            [sys.executable, "-P", "-m", "ruleplay.studio.errands.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=folder.root,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
            process_group=0,  # Ctrl-C is for the studio alone.
            creationflags=0 if is_urgent else getattr(subprocess, "IDLE_PRIORITY_CLASS", 0),
        )
        if not is_urgent:
            self.give_way()
        self._brief = [kind, order, language(), self._scratch.name]

    def start(self) -> None:
        """Until now the worker only waits."""
        Thread(target=self._follow, daemon=True).start()

    def give_way(self) -> None:
        """To every other process, from now on. Windows is told that only at the start."""
        if sys.platform != "win32":
            with suppress(ProcessLookupError):
                os.setpriority(os.PRIO_PROCESS, self.process.pid, NICENESS)

    def cancel(self) -> None:
        """At once, whatever it is doing."""
        self.is_cancelled = True
        self.process.kill()

    def _follow(self) -> None:
        assert self.process.stdin and self.process.stdout
        # A pipe breaks, or a line is cut short, if the worker is killed.
        with suppress(OSError, ValueError), self._scratch, self.process:
            self.process.stdin.write(json.dumps(self._brief).encode() + b"\n")
            self.process.stdin.flush()
            for line in self.process.stdout:
                self._hear(json.loads(line))
        self._hear(None)
