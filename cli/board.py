"""`ruleplay board`."""

from pathlib import Path

import click

from ruleplay.cli.flags import Choices, game_flags
from ruleplay.cli.saving import output_flag, save


@click.command("board")
@click.argument("game")
@output_flag(".svg", "Where to write the picture.")
@game_flags
def command(game: str, file: Path, choices: Choices) -> None:
    """Draw a game's board as an SVG picture."""
    from ruleplay.render.board import board_svg

    save(file, board_svg(choices.load(game)), ".svg", [game, *choices.house_rules])
