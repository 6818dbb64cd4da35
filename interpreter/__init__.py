"""ruleplay: load a game from its rule file, play it, record it and replay it. See docs/api.md."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ruleplay.analysis.bots import Bot
    from ruleplay.analysis.exact import Solution
    from ruleplay.analysis.simulation import Simulation, simulate
    from ruleplay.analysis.solving import solve
    from ruleplay.language.diagnostics import Diagnostic, RuleplayError
    from ruleplay.traces.game import Game, load
    from ruleplay.traces.play import Chance, Decision, Play, Result, View
    from ruleplay.traces.replay import Replay, replay

_MODULES = {
    "analysis.bots": ("Bot",),
    "analysis.exact": ("Solution",),
    "analysis.simulation": ("Simulation", "simulate"),
    "analysis.solving": ("solve",),
    "language.diagnostics": ("Diagnostic", "RuleplayError"),
    "traces.game": ("Game", "load"),
    "traces.play": ("Chance", "Decision", "Play", "Result", "View"),
    "traces.replay": ("Replay", "replay"),
}
"""Each is imported when it is first used, so that a command loads only what it needs."""

__all__ = [
    "Bot",
    "Chance",
    "Decision",
    "Diagnostic",
    "Game",
    "Play",
    "Replay",
    "Result",
    "RuleplayError",
    "Simulation",
    "Solution",
    "View",
    "load",
    "replay",
    "simulate",
    "solve",
]


def __getattr__(name: str) -> object:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"ruleplay.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__all__)
