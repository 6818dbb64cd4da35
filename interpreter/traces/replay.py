"""Replays a trace, and says where it first leaves the rules."""

import os
from pathlib import Path

import attrs

from ruleplay.language import files, limits, syntax, values
from ruleplay.language.diagnostics import Diagnostic, RuleplayError
from ruleplay.language.source import Source
from ruleplay.machine.executor import DEFAULT_MAX_TURNS
from ruleplay.traces.follow import Follower
from ruleplay.traces.game import Game
from ruleplay.traces.play import GameFault, Play
from ruleplay.traces.read import Script, read_trace

_KINDS = {
    "illegal-move": "illegal",
    "unknown-name": "illegal",
    "unexpected-input": "missing",
    "surplus-input": "surplus",
    "different-effect": "effect",
    "different-turn": "effect",
}


@attrs.frozen
class Divergence:
    """`kind` is "illegal", "missing" or "surplus" (an input), "effect", or "fault" (the rules)."""

    kind: str
    line: int
    diagnostic: Diagnostic

    @property
    def message(self) -> str:
        """One sentence; `str(diagnostic)` gives the whole report."""
        return self.diagnostic.message


@attrs.frozen
class Replay:
    """`play` stands where the trace ends, or where it could no longer be followed."""

    play: Play
    divergence: Divergence | None


def start_for(script: Script, game: Game) -> Play:
    """A play that is ready for a script's lines, with the stream that its header names."""
    seed = script.one(syntax.Seed)
    numbers = [values.literal(seed.seed), seed.index.value] if seed else [0, 0]
    assert isinstance(numbers[0], int) and isinstance(numbers[1], int)
    play = Play(game, numbers[0], numbers[1], len(script.steps) + DEFAULT_MAX_TURNS, hold=True)
    play.bots = tuple(bot.text for bot in seed.bots) if seed and seed.bots else None
    return play


def divergence_at(follower: Follower, script: Script, problem: RuleplayError) -> Divergence:
    """What an error from following a script amounts to."""
    found = problem.diagnostics[0]
    line = script.steps[min(follower.at, len(script.steps) - 1)].span if script.steps else None
    if isinstance(problem, GameFault):
        return Divergence(
            "fault", line.line if line else 1, found.also(line, "it happens after this line")
        )
    if found.code not in _KINDS or line is None:
        raise problem
    return Divergence(_KINDS[found.code], line.line, found)


def replay_source(source: Source) -> Replay:
    """Follows a trace under its own rules."""
    script = read_trace(source)
    follower = Follower(
        start_for(script, Game(script.stack(), script.setup, script.givens)), script.steps
    )
    try:
        follower.follow_all()
    except RuleplayError as problem:
        return Replay(follower.play, divergence_at(follower, script, problem))
    return Replay(follower.play, None)


def replay(trace: str | os.PathLike[str]) -> Replay:
    """Follows a trace: a path, or the text itself if it has a line break."""
    if isinstance(trace, str) and "\n" in trace:
        return replay_source(Source("trace", trace))
    return replay_source(files.read(Path(trace), limits.TRACE_BYTES))
