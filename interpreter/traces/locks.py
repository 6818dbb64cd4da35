"""Keeps two programs from writing one trace."""

import hashlib
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from platformdirs import user_cache_path

from ruleplay.diagnostics.record import error

_SECONDS_OF_PATIENCE = 1
"""Enough for a command that only writes the file, and is not playing."""


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """The system holds the lock, so it ends with the process. It cannot be on the trace itself,
    which each save replaces, and it is kept out of the user's folder."""
    from filelock import FileLock, Timeout

    real = os.path.realpath(path)
    name = hashlib.sha256(os.fsencode(real if sys.platform == "linux" else real.casefold()))
    folder = user_cache_path("ruleplay") / "locks"
    with ExitStack() as stack:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            stack.enter_context(FileLock(folder / name.hexdigest(), _SECONDS_OF_PATIENCE))
        except Timeout:
            raise error("unwritable-file.open", None, file=path) from None
        except OSError:
            pass  # People can play without a cache folder: a `Recorder` notices other writers.
        yield
