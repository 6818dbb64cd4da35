"""The files that commands write: their flags, and the guard on their names."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ruleplay.cli import output
from ruleplay.cli.flags import Command
from ruleplay.language import files
from ruleplay.language.diagnostics import RuleplayError, error

if TYPE_CHECKING:
    from ruleplay.traces.replay import Replay

_SORTS = {".rules", ".trace", ".svg", ".html", ".csv", ".pdf", ".png", ".jpg", ".jpeg"}


def check_name(path: Path | None, suffix: str, inputs: Iterable[Path]) -> None:
    """Refuses a name that promises another format, and any file that the content is made from."""
    if path is None or not path.name:
        return
    own = os.path.realpath(path) in map(os.path.realpath, inputs)
    if own or path.suffix.lower() in _SORTS - {suffix}:
        better = path.with_name(f"{path.stem}{'-2' * (path.suffix == suffix)}{suffix}")
        key = "unwritable-file.input" if own else "unwritable-file.format"
        sort = "a trace" if suffix == ".trace" else suffix[1:].upper()
        raise error(key, None, file=path, format=sort, better=better)


def save(path: Path, content: str, suffix: str, inputs: Iterable[str]) -> None:
    """Writes the file of `output_flag`, if its name passes `check_name`, and says so."""
    check_name(path, suffix, map(Path, inputs))
    files.write_atomically(path, content)
    output.say(f"Wrote {path}.")


def save_replay(target: Path, text: str, source: Path, found: "Replay", seat: int | None) -> None:
    """A trace may replace its own file only if nothing of it is lost."""
    if target.exists() and target.samefile(source):
        if found.stop and not found.recorded:
            raise RuleplayError(found.stop.diagnostic)
        if found.divergence or seat is not None:
            raise error("unwritable-file.own-trace", None, file=target)
    files.write_atomically(target, text)


def output_flag(suffix: str, about: str) -> Callable[[Command], Command]:
    """`-o`, for a command whose whole result is one file."""
    kind = click.Path(path_type=Path)
    return click.option(
        "-o", "--output", "file", metavar=f"FILE{suffix}", type=kind, required=True, help=about
    )


def _in_a_folder(_ctx: click.Context, _flag: click.Parameter, path: Path | None) -> Path | None:
    if path and not os.path.isdir(path.parent):
        raise click.BadParameter(f"There is no folder {str(path.parent)!r}.")
    return path


def file_flag(name: str, about: str) -> Callable[[Command], Command]:
    """A file to write. It is looked at first, so that a slip does not waste a long run."""
    kind = click.Path(path_type=Path, dir_okay=False, writable=True, readable=False)
    return click.option(f"--{name}", f"{name}_file", type=kind, callback=_in_a_folder, help=about)
