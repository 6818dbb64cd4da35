"""ruleplay: load a game, play it, record it and replay it. See docs/reference/api.md."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ruleplay.adapters.encoding import Encoding, Node
    from ruleplay.adapters.frameworks import to_openspiel, to_pettingzoo
    from ruleplay.analysis.balance.verdict import Balance, balance
    from ruleplay.analysis.bots.bot import Bot
    from ruleplay.analysis.simulation.summary import Simulation, simulate
    from ruleplay.analysis.solver.solution import Situation, Solution
    from ruleplay.analysis.solving import solve
    from ruleplay.analysis.tuning.tune import Tuning, tune
    from ruleplay.diagnostics.record import Diagnostic, RuleplayError
    from ruleplay.model.measures import Pace
    from ruleplay.render.narration.narrator import Sentence, narrate
    from ruleplay.runtime.game import Game, in_language, load
    from ruleplay.runtime.play import Chance, Decision, Play, View
    from ruleplay.runtime.result import Result
    from ruleplay.runtime.wide_moves import Offer
    from ruleplay.traces.replay import Replay, replay

_MODULES = {
    "adapters.encoding": ("Encoding", "Node"),
    "adapters.frameworks": ("to_openspiel", "to_pettingzoo"),
    "analysis.balance.verdict": ("Balance", "balance"),
    "analysis.bots.bot": ("Bot",),
    "analysis.solver.solution": ("Situation", "Solution"),
    "analysis.simulation.summary": ("Simulation", "simulate"),
    "analysis.solving": ("solve",),
    "analysis.tuning.tune": ("Tuning", "tune"),
    "diagnostics.record": ("Diagnostic", "RuleplayError"),
    "model.measures": ("Pace",),
    "render.narration.narrator": ("Sentence", "narrate"),
    "runtime.game": ("Game", "in_language", "load"),
    "runtime.play": ("Chance", "Decision", "Play", "View"),
    "runtime.result": ("Result",),
    "runtime.wide_moves": ("Offer",),
    "traces.replay": ("Replay", "replay"),
}
"""Each is imported when it is first used, so that a command loads only what it needs."""

__all__ = [
    "Balance",
    "Bot",
    "Chance",
    "Decision",
    "Diagnostic",
    "Encoding",
    "Game",
    "Node",
    "Offer",
    "Pace",
    "Play",
    "Replay",
    "Result",
    "RuleplayError",
    "Sentence",
    "Simulation",
    "Situation",
    "Solution",
    "Tuning",
    "View",
    "balance",
    "in_language",
    "load",
    "narrate",
    "replay",
    "simulate",
    "solve",
    "to_openspiel",
    "to_pettingzoo",
    "tune",
]


def __getattr__(name: str) -> object:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"ruleplay.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__all__)
