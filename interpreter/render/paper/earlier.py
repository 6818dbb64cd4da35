"""Finds the cards that `print --since` compares with."""

import os
from pathlib import Path

from ruleplay.diagnostics.record import error
from ruleplay.model.setup import Setup
from ruleplay.render.paper.changes import Listed, listed_in
from ruleplay.render.paper.kit import cards_of
from ruleplay.runtime.game import Game
from ruleplay.runtime.seating import fully_seated
from ruleplay.sources.layers import open_stack, sheet_paths
from ruleplay.sources.loader import SUFFIX, shipped_games


def earlier_cards(old: str, game: Game) -> list[Listed]:
    """Those of a kit, or of rules as they stand: with the game's variant and as many players, but
    without its house rules and settings."""
    path = Path(old)
    if path.suffix.lower() == ".pdf":
        return listed_in(path)
    is_folder = os.path.isdir(path) and old not in shipped_games()
    stack = open_stack(_rules_in(path, game) if is_folder else old, ())
    own = {os.path.realpath(layer.source.path or "") for layer in game.stack}
    copied = tuple(one for one in stack if os.path.realpath(one.source.path or "") not in own)
    tables = set(map(os.path.realpath, sheet_paths(game.stack)))
    for table in sheet_paths(copied):
        if os.path.realpath(table) in tables:  # Its changes would go unnoticed.
            raise error("bad-request.same-table", None, old=old, table=table)
    return cards_of(fully_seated(stack, Setup(game.setup.variant), len(game.players)))


def _rules_in(folder: Path, game: Game) -> Path:
    """The file that is called like one of the game's, or else the only one."""
    found = sorted(folder.glob(f"*{SUFFIX}"))
    names = [Path(layer.source.name).name for layer in reversed(game.stack)]
    found = [folder / name for name in names if folder / name in found][:1] or found
    if len(found) != 1:
        raise error("missing-file.old-rules", None, folder=folder, name=names[-1])
    return found[0]
