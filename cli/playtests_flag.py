"""`--playtests`."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ruleplay.diagnostics.record import error
from ruleplay.diagnostics.words import Phrase
from ruleplay.runtime.game import Game

if TYPE_CHECKING:
    from ruleplay.analysis.balance.playtests import Playtests

playtests_flag = click.option(
    "--playtests",
    metavar="FOLDER",
    multiple=True,
    type=click.Path(exists=True, path_type=Path),
    help="Traces of real games, or a folder of them."
    " They give the pace, and stand beside the bots' games.",
)


def playtests_in(paths: tuple[Path, ...], game: Game) -> "Playtests | None":
    """None without any path. A trace that is named twice counts once."""
    if not paths:
        return None
    from ruleplay.analysis.balance.playtests import playtests_of
    from ruleplay.render.batch_verdicts import traces_in
    from ruleplay.traces.read import open_trace

    files = {path.resolve(): path for path in traces_in(paths)}.values()
    found = playtests_of(game, {str(path): partial(open_trace, path) for path in files})
    if not found.games:
        causes = [Phrase("playtests/left-out", file=f, cause=why) for f, why in found.left_out]
        raise error("bad-request.no-playtests", None, causes[0] if causes else "", title=game.title)
    return found
