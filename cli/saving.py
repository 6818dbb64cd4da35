"""The files that commands write: their flags."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path

import click

from ruleplay.cli import output
from ruleplay.cli.flags import Command
from ruleplay.diagnostics.words import say
from ruleplay.sources import writing
from ruleplay.sources.output_names import check_name


def save(path: Path, content: str | bytes, suffix: str, inputs: Iterable[str]) -> None:
    """Writes the file of `output_flag`, if its name passes `check_name`, and says so."""
    check_name(path, suffix, map(Path, inputs))
    writing.write_atomically(path, content)
    output.say(say("saving/wrote", file=path))


def output_flag(suffix: str, about: str) -> Callable[[Command], Command]:
    """`-o`, for a command whose whole result is one file."""
    kind = click.Path(path_type=Path)
    return click.option(
        "-o", "--output", "file", metavar=f"FILE{suffix}", type=kind, required=True, help=about
    )


paper_flag = click.option(
    "--paper",
    type=click.Choice(["a4", "letter"], case_sensitive=False),
    default="a4",
    show_default=True,
    help="The size of the pages of a PDF.",
)


def in_a_folder(_ctx: click.Context, _flag: click.Parameter, path: Path | None) -> Path | None:
    """The callback of a flag that names a file to write."""
    if path and not os.path.isdir(path.parent):
        raise click.BadParameter(say("flags/no-folder", folder=str(path.parent)))
    return path


def _file_flag(name: str, about: str) -> Callable[[Command], Command]:
    """A file to write. It is looked at first, so that a slip does not waste a long run."""
    kind = click.Path(path_type=Path, dir_okay=False, writable=True, readable=False)
    return click.option(f"--{name}", f"{name}_file", type=kind, callback=in_a_folder, help=about)


csv_flag = _file_flag("csv", "Also write all figures to this file, for a spreadsheet.")
html_flag = _file_flag("html", "Also write a page with plots to this file.")
