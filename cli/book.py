"""`ruleplay book`."""

from pathlib import Path

import click

from ruleplay.cli import output
from ruleplay.cli.flags import Choices, game_flags
from ruleplay.cli.saving import output_flag, paper_flag, save


@click.command("book")
@click.argument("game")
@output_flag(".html|.pdf", "Where to write the book.")
@paper_flag
@game_flags
def command(game: str, file: Path, paper: str, choices: Choices) -> None:
    """Write a printable rule book, with pictures of the examples."""
    from ruleplay.render.book.page import page_of
    from ruleplay.render.book.whole import book_of

    stack, inputs = choices.stack(game), [game, *choices.house_rules]
    book = book_of(stack, choices.setup)
    output.diagnostics(book.gaps)
    if file.suffix.lower() == ".pdf":
        from ruleplay.render.paper.book import book_pdf

        printed = book_pdf(book, stack, paper)
        output.diagnostics(printed.warnings)
        save(file, printed.pdf, ".pdf", inputs)
    else:
        save(file, page_of(book), ".html", inputs)
