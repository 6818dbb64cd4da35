"""`ruleplay book`."""

from pathlib import Path

import click

from ruleplay.cli import output
from ruleplay.cli.flags import Choices, game_flags


@click.command("book")
@click.argument("game")
@click.option(
    "-o",
    "--output",
    "file",
    metavar="FILE.html",
    type=click.Path(path_type=Path),
    required=True,
    help="Where to write the book.",
)
@game_flags
def command(game: str, file: Path, choices: Choices) -> None:
    """Write a printable rule book, with pictures of the examples."""
    from ruleplay.render.book.page import book_page
    from ruleplay.render.files import save

    save(
        file,
        book_page(choices.stack(game), choices.setup),
        ".html",
        inputs=map(Path, [game, *choices.house_rules]),
    )
    output.say(f"Wrote {file}.")
