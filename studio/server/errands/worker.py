"""The process of a job. It reads its order, writes its messages, and ends with the studio."""

import gc
import json
import os
import shutil
import sys
import tempfile
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from threading import Thread

from ruleplay.diagnostics.languages import speaking
from ruleplay.diagnostics.record import RuleplayError
from ruleplay.studio.errands.bench import Bench
from ruleplay.studio.folder import Folder
from ruleplay.studio.hub import Json, explained

ERRANDS = {
    "examples": "checks",
    "deep": "checks",
    "balance": "figures",
    "compare": "figures",
    "tune": "figures",
    "book": "paper",
    "kit": "paper",
}
"""The module of each, which has it as a function of that name."""
_MODULES = ERRANDS | {"film": "replays", "page": "replays"}


def work(bench: Bench, kind: str, order: Json) -> None:
    """Whatever goes wrong becomes the result."""
    try:
        module = import_module(f"ruleplay.studio.errands.{_MODULES[kind]}")
        for result in getattr(module, kind)(bench, **order):
            bench.send({"result": result})
    except Exception as problem:
        known = (
            problem if isinstance(problem, RuleplayError) else RuleplayError(*explained(problem))
        )
        bench.send({"failure": bench.failure(known)})


def _send(message: Json) -> None:
    with suppress(BrokenPipeError):  # The studio has ended.
        sys.stdout.buffer.write(json.dumps(message).encode() + b"\n")
        sys.stdout.buffer.flush()


def _end_with_the_studio(scratch: str) -> None:
    """However it ends, its end of the pipe is closed."""
    sys.stdin.buffer.read()
    shutil.rmtree(scratch, ignore_errors=True)
    os._exit(1)


def _main() -> None:
    if not (brief := sys.stdin.buffer.readline()):
        return
    gc.set_threshold(100_000)  # Starting up and replaying make many objects and little garbage.
    kind, order, language, tempfile.tempdir = json.loads(brief)
    Thread(target=_end_with_the_studio, args=(tempfile.tempdir,), daemon=True).start()
    status = 1
    try:
        with speaking(language):
            work(Bench(Folder(Path.cwd()), _send), kind, order)
        status = 0
    finally:
        os._exit(status)  # Python would wait for the input that the other thread holds.


if __name__ == "__main__":
    _main()
