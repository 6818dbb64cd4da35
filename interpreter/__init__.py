"""ruleplay: load a game from its rule file, play it, record it and replay it. See docs/api.md."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ruleplay.analysis.bots import Bot
    from ruleplay.analysis.estimates import Distribution, Share
    from ruleplay.analysis.simulation import Simulation, simulate
    from ruleplay.language.diagnostics import Diagnostic, RuleplayError
    from ruleplay.traces.game import Game, load
    from ruleplay.traces.parting import Parting, Side
    from ruleplay.traces.play import Chance, Decision, Play, Result, View
    from ruleplay.traces.replay import Divergence, Replay, replay

_MODULES = {
    "analysis.bots": ("Bot",),
    "analysis.estimates": ("Distribution", "Share"),
    "analysis.simulation": ("Simulation", "simulate"),
    "language.diagnostics": ("Diagnostic", "RuleplayError"),
    "traces.game": ("Game", "load"),
    "traces.parting": ("Parting", "Side"),
    "traces.play": ("Chance", "Decision", "Play", "Result", "View"),
    "traces.replay": ("Divergence", "Replay", "replay"),
}
"""Each is imported when it is first used, so that a command loads only what it needs."""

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
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"ruleplay.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__all__)
