"""`ruleplay new`."""

import os
from pathlib import Path

import click

from ruleplay.cli import output
from ruleplay.cli.shell import command_line
from ruleplay.diagnostics.record import error
from ruleplay.diagnostics.report import printable
from ruleplay.diagnostics.words import say
from ruleplay.editor import scaffold
from ruleplay.sources import loader, writing
from ruleplay.sources.layers import open_stack


@click.command("new")
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option("--extends", "base", metavar="GAME", help="Begin a house rule for this game.")
@click.option("--cards", is_flag=True, help="Begin a card game, with a spreadsheet.")
def command(folder: Path, base: str | None, cards: bool) -> None:
    """Write a short, working rule file to begin from.

    It goes into the folder DIR, and is named after it. No file is ever overwritten.
    """
    if base and cards:
        raise click.UsageError(say("new/cards-or-base"))
    name = Path(os.path.abspath(folder)).name.removesuffix(loader.SUFFIX) or "game"
    path = folder / (name + loader.SUFFIX)
    title = printable(name.replace("-", " ").replace("_", " "))
    title = title[0].upper() + title[1:]
    if base:
        files = {path: scaffold.house_rule(title, open_stack(base), folder)}
    else:
        files = scaffold.card_game(title, path) if cards else {path: scaffold.game(title)}
    for taken in filter(os.path.lexists, files):
        raise error("unwritable-file.exists", None, file=taken)
    for file, text in files.items():
        writing.create(file, text)
    output.say(say("new/wrote", file=path) + "\n")
    for verb in ("run", "test", "check"):
        output.say(f"  {command_line(verb, path)}")
