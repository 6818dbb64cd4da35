"""ruleplay: load a game from its rule file, play it, record it and replay it. See docs/api.md."""

from importlib import import_module
from typing import TYPE_CHECKING

from ruleplay.language.diagnostics import Diagnostic, RuleplayError
from ruleplay.traces.game import Game, load
from ruleplay.traces.parting import Parting, Side
from ruleplay.traces.play import Chance, Decision, Play, Result, View
from ruleplay.traces.replay import Divergence, Replay, replay

if TYPE_CHECKING:
    from ruleplay.analysis.bots import Bot
    from ruleplay.analysis.estimates import Distribution, Share
    from ruleplay.analysis.simulation import Simulation, simulate

_IMPORTED_WHEN_USED = {
    "Bot": "bots",
    "Distribution": "estimates",
    "Share": "estimates",
    "Simulation": "simulation",
    "simulate": "simulation",
}
"""By their module in `analysis`, which would slow every start by importing NumPy."""

__all__ = [
    "Bot",
    "Chance",
    "Decision",
    "Diagnostic",
    "Distribution",
    "Divergence",
    "Game",
    "Parting",
    "Play",
    "Replay",
    "Result",
    "RuleplayError",
    "Share",
    "Side",
    "Simulation",
    "View",
    "load",
    "replay",
    "simulate",
]


def __getattr__(name: str) -> object:
    if name not in _IMPORTED_WHEN_USED:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"ruleplay.analysis.{_IMPORTED_WHEN_USED[name]}"), name)
