"""`ruleplay board`."""

from pathlib import Path

import click

from ruleplay.cli import output
from ruleplay.cli.flags import Choices, game_flags


@click.command("board")
@click.argument("game")
@click.option(
    "-o",
    "--output",
    "file",
    metavar="FILE.svg",
    type=click.Path(path_type=Path),
    required=True,
    help="Where to write the picture.",
)
@game_flags
def command(game: str, file: Path, choices: Choices) -> None:
    """Draw a game's board as an SVG picture."""
    from ruleplay.render.board import board_svg
    from ruleplay.render.files import save

    save(
        file, board_svg(choices.load(game)), ".svg", inputs=map(Path, [game, *choices.house_rules])
    )
    output.say(f"Wrote {file}.")
