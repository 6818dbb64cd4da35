"""`ruleplay book`."""

from pathlib import Path

import click

from ruleplay.cli import output
from ruleplay.cli.flags import Choices, game_flags
from ruleplay.cli.saving import output_flag, save


@click.command("book")
@click.argument("game")
@output_flag(".html", "Where to write the book.")
@game_flags
def command(game: str, file: Path, choices: Choices) -> None:
    """Write a printable rule book, with pictures of the examples."""
    from ruleplay.render.book.page import page_of
    from ruleplay.render.book.whole import book_of

    book = book_of(choices.stack(game), choices.setup)
    output.diagnostics(book.gaps)
    save(file, page_of(book), ".html", [game, *choices.house_rules])
