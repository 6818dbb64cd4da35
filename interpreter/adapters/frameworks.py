"""The doors to OpenSpiel and PettingZoo, which are imported only on the way through."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from ruleplay.adapters.encoding import DEFAULT_DEPTH, DEFAULT_MAX_MOVES, Encoding
from ruleplay.diagnostics.record import error
from ruleplay.runtime.game import Game

if TYPE_CHECKING:
    from ruleplay.adapters.openspiel import SpielGame
    from ruleplay.adapters.pettingzoo import Environment


def to_openspiel(
    game: Game, *, max_moves: int = DEFAULT_MAX_MOVES, depth: int = DEFAULT_DEPTH
) -> "SpielGame":
    """A `pyspiel.Game`. The other arguments are those of `Encoding`."""
    with _needing("pyspiel", package="open-spiel", extra="openspiel"):
        from ruleplay.adapters.openspiel import registered
    return registered(Encoding(game, max_moves=max_moves, depth=depth))


def to_pettingzoo(
    game: Game,
    *,
    max_moves: int = DEFAULT_MAX_MOVES,
    depth: int = DEFAULT_DEPTH,
    render_mode: str | None = None,
) -> "Environment":
    """A `pettingzoo.AECEnv`. `max_moves` and `depth` are those of `Encoding`."""
    with _needing("pettingzoo", "gymnasium", package="pettingzoo", extra="pettingzoo"):
        from ruleplay.adapters.pettingzoo import Environment
    return Environment(Encoding(game, max_moves=max_moves, depth=depth), render_mode)


@contextmanager
def _needing(*modules: str, package: str, extra: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as missing:
        if missing.name not in modules:
            raise
        facts = {"what": f"to_{extra}", "package": package, "extra": extra}
        raise error("bad-request.extra", None, "", **facts) from None
