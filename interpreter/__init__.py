"""ruleplay: load a game from its rule file, play it, record it and replay it. See docs/api.md."""

from ruleplay.language.diagnostics import Diagnostic, RuleplayError
from ruleplay.traces.game import Game, load
from ruleplay.traces.play import Chance, Decision, Play, Result, View
from ruleplay.traces.replay import Divergence, Replay, replay

__all__ = [
    "Chance",
    "Decision",
    "Diagnostic",
    "Divergence",
    "Game",
    "Play",
    "Replay",
    "Result",
    "RuleplayError",
    "View",
    "load",
    "replay",
]
