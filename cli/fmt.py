"""`ruleplay fmt`."""

import os
from collections.abc import Iterable
from pathlib import Path

import click

from ruleplay.cli import output
from ruleplay.diagnostics.record import RuleplayError, UsageError, error
from ruleplay.diagnostics.words import say
from ruleplay.sources import loader, reading, writing


@click.command("fmt")
@click.argument(
    "paths",
    metavar="FILE|FOLDER...",
    nargs=-1,
    required=True,
    type=click.Path(path_type=Path, readable=False),
)
@click.option("--check", is_flag=True, help="Change nothing, and fail if a file would change.")
def command(paths: tuple[Path, ...], check: bool) -> None:
    """Give rule files the standard layout.

    A folder stands for all the .rules files in it and below it. Comments and meaning stay as they
    are, and a file with errors is left alone.
    """
    changed = unchanged = failed = status = 0
    for path in _rule_files(paths):
        try:
            text = _formatted(path)
            if path.read_bytes() == text.encode():
                unchanged += 1
                continue
            if not check:
                writing.write_atomically(path, text)
            changed += 1
            output.say(say("fmt/not-formatted" if check else "fmt/formatted", file=path))
        except RuleplayError as problem:
            output.diagnostics(problem.diagnostics)
            output.say(say("fmt/left", file=path))
            failed += 1
            status = max(status, 2 if isinstance(problem, UsageError) else 1)
    counts = (
        (changed, "fmt/would-change" if check else "fmt/changed"),
        (unchanged, "fmt/unchanged"),
        (failed, "fmt/failed"),
    )
    output.say(", ".join(say(key, count=n) for n, key in counts if n))
    raise SystemExit(max(status, int(check and changed > 0)))


def _rule_files(paths: Iterable[Path]) -> list[Path]:
    """Each file once. Hidden files and folders, such as a .venv, are taken only by name."""
    found: dict[str, Path] = {}
    for path in paths:
        inside = [path]
        if os.path.isdir(path):
            inside = [
                file
                for file in sorted(path.rglob(f"*{loader.SUFFIX}"))
                if not os.path.isdir(file)
                and not any(part.startswith(".") for part in file.relative_to(path).parts)
            ]
        if not inside:
            raise error("missing-file.in-folder", None, folder=path)
        for file in inside:
            found.setdefault(os.path.realpath(file), file)
    return list(found.values())


def _formatted(path: Path) -> str:
    from ruleplay.editor.formatter import format_checked

    if path.suffix.lower() == ".trace":
        raise error("unformattable.trace", None, file=path)
    return format_checked(reading.read(path))
