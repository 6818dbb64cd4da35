"""Timing and tables, for all the benchmarks."""

import os
import platform
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

RULEPLAY = (sys.executable, "-m", "ruleplay.cli")
IMPORT_BASELINE = (sys.executable, "-c", "import lark, attrs, click")
"""The yardstick for start-up times."""

Command = Sequence[str | Path]


class Run(NamedTuple):
    """What a process printed, and what it cost."""

    output: str
    seconds: float
    cpu_seconds: float
    mebibytes: float
    """Its peak of resident memory."""


def run(command: Command, status: int = 0, env: Mapping[str, str] | None = None) -> Run:
    """Runs a command, which must end with this exit status."""
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
        began = time.perf_counter()
        process = subprocess.Popen(
            command, stdout=out, stderr=err, env=os.environ | dict(env or {})
        )
        _, ended, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
        process.returncode = os.waitstatus_to_exitcode(ended)
        out.seek(0)
        err.seek(0)
        if process.returncode != status:
            raise RuntimeError(f"{command} ended with status {process.returncode}:\n{err.read()}")
        peak = usage.ru_maxrss / (1 << (20 if sys.platform == "darwin" else 10))
        return Run(out.read(), seconds, usage.ru_utime + usage.ru_stime, peak)


def with_bytecode(folder: Path) -> dict[str, str]:
    """An installed package has its bytecode, so after one run with this environment a checkout
    has it too, whatever the shell says."""
    return {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(folder / "bytecode")}


def in_turns(measures: Sequence[Callable[[], float]], rounds: int) -> list[float]:
    """The median of each measure. They take turns, so that a busy moment hits all alike."""
    found = [[measure() for measure in measures] for _ in range(rounds)]
    return [median(column) for column in zip(*found, strict=True)]


def verdict(met: bool) -> str:
    """The last column of a table."""
    return "met" if met else "MISSED"


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """In Markdown. Each row appears as soon as it is measured."""
    print(f"| {' | '.join(header)} |\n|{'---|' * len(header)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)


def machine() -> str:
    """The hardware and the Python that the figures belong to."""
    from llvmlite.binding import get_host_cpu_name

    processor = f"{platform.machine()} ({get_host_cpu_name()}), {os.cpu_count()} cores"
    return f"{processor}, {platform.system()}, Python {platform.python_version()}"
