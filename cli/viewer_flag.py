"""`--as PLAYER`, for the commands that go on from a trace."""

import click

from ruleplay.cli.flags import Origin
from ruleplay.diagnostics.words import say
from ruleplay.runtime.game import Game
from ruleplay.runtime.play import Play

viewer_flag = click.option(
    "--as",
    "viewer",
    metavar="PLAYER",
    help="With --from: the odds as this player knows them. Without it, every secret is seen.",
)


def start_and_seat(origin: Origin, viewer: str | None) -> tuple[Game | Play, int | None]:
    """Where a command begins, and whose view it takes."""
    if viewer is not None and origin.trace is None:
        raise click.UsageError(say("viewpoints/as-alone"))
    start = origin.load()
    if viewer is None or isinstance(start, Game):
        return start, None
    return start, start.game.seat_of(viewer)
