"""Finds the cards that `print --since` compares with."""

import os
from pathlib import Path

from ruleplay.diagnostics import limits
from ruleplay.diagnostics.record import error
from ruleplay.model.setup import Setup
from ruleplay.render.paper.changes import Listed, listed_in
from ruleplay.render.paper.kit import cards_of
from ruleplay.runtime.game import Game
from ruleplay.runtime.seating import fully_seated
from ruleplay.sources import reading, sheet_files
from ruleplay.sources.layers import Stack, open_stack, sheet_paths
from ruleplay.sources.loader import SUFFIX, shipped_games


def earlier_cards(old: str, game: Game) -> list[Listed]:
    """Those of a kit, or of rules as they stand: with the game's variant and as many players, but
    without its house rules and settings."""
    path = Path(old)
    if path.suffix.lower() == ".pdf":
        return listed_in(path)
    if path.suffix.lower() in sheet_files.TEXT_SUFFIXES + sheet_files.WORKBOOK_SUFFIXES:
        return cards_of(Game(_with_table(game.stack, path), game.setup._replace(settings={})))
    is_folder = os.path.isdir(path) and old not in shipped_games()
    stack = open_stack(_rules_in(path, game) if is_folder else old, ())
    own = {os.path.realpath(layer.source.path or "") for layer in game.stack}
    copied = tuple(one for one in stack if os.path.realpath(one.source.path or "") not in own)
    tables = set(map(os.path.realpath, sheet_paths(game.stack)))
    for table in sheet_paths(copied):
        if os.path.realpath(table) in tables:  # Its changes would go unnoticed.
            raise error("bad-request.same-table", None, old=old, table=table)
    return cards_of(fully_seated(stack, Setup(game.setup.variant), len(game.players)))


def _with_table(stack: Stack, table: Path) -> Stack:
    """The same rules, with an older copy of their one spreadsheet."""
    nodes = [node for layer in stack for node in layer.sheet_kinds]
    if len(nodes) != 1:
        raise error("bad-request.which-table", None, old=table)
    (node,), name = nodes, str(table)
    content, tab = (
        reading.read_bytes(table, limits.SHEET_BYTES, name),
        getattr(node.tab, "text", None),
    )
    sheet = sheet_files.sheet_of(content, table, name, node.name.text, tab, node.file.span)
    return tuple(layer._replace(sheets=(sheet,) * len(layer.sheet_kinds)) for layer in stack)


def _rules_in(folder: Path, game: Game) -> Path:
    """The file that is called like one of the game's, or else the only one."""
    found = sorted(folder.glob(f"*{SUFFIX}"))
    names = [Path(layer.source.name).name for layer in reversed(game.stack)]
    found = [folder / name for name in names if folder / name in found][:1] or found
    if len(found) != 1:
        raise error("missing-file.old-rules", None, folder=folder, name=names[-1])
    return found[0]
