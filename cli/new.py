"""`ruleplay new`."""

import os
from pathlib import Path

import click

from ruleplay.cli import output
from ruleplay.cli.shell import command_line
from ruleplay.diagnostics.report import printable
from ruleplay.diagnostics.words import say
from ruleplay.editor import scaffold
from ruleplay.sources import loader, writing
from ruleplay.sources.layers import open_stack


@click.command("new")
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option("--extends", "base", metavar="GAME", help="Begin a house rule for this game.")
def command(folder: Path, base: str | None) -> None:
    """Write a short, working rule file to begin from.

    It goes into the folder DIR, and is named after it. No file is ever overwritten.
    """
    name = Path(os.path.abspath(folder)).name.removesuffix(loader.SUFFIX) or "game"
    path = folder / (name + loader.SUFFIX)
    title = printable(name.replace("-", " ").replace("_", " "))
    title = title[0].upper() + title[1:]
    text = scaffold.house_rule(title, open_stack(base), folder) if base else scaffold.game(title)
    writing.create(path, text)
    output.say(say("new/wrote", file=path) + "\n")
    for verb in ("run", "test", "check"):
        output.say(f"  {command_line(verb, path)}")
