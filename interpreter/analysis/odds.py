"""Each player's chances from a position: exact where that is quick, and else from many games."""

from collections.abc import Iterator
from enum import StrEnum, auto
from typing import NamedTuple

from ruleplay.analysis.simulation.summary import simulate
from ruleplay.analysis.solver.refusals import Unsolvable
from ruleplay.analysis.solving import solve
from ruleplay.machine.executor import DEFAULT_MAX_TURNS
from ruleplay.runtime.play import Play

QUICK_STATES = 100_000
GAMES = 2_000


class Method(StrEnum):
    """How odds were found. There is nothing to find in a game that is over."""

    EXACT = auto()
    SIMULATED = auto()
    OVER = auto()


class Odds(NamedTuple):
    """Under random play."""

    wins: list[float]
    draws: float
    method: Method
    games: int | None = None
    margin: float = 0.0
    """The most by which a chance to win may be off, at 95 %."""


def odds_from(plays: list[Play]) -> Iterator[Odds]:
    """For positions of one game or of near kin: once one is too large to solve, the rest are
    not tried. Raises `GameFault` if the rules can break down."""
    too_large = False
    for play in plays:
        seats = range(len(play.game.players))
        if result := play.result:
            wins = [float(seat in result.winners) for seat in seats]
            yield Odds(wins, float(result.ending == "draw"), Method.OVER)
            continue
        if not too_large:
            try:
                exact = solve(play, max_states=QUICK_STATES)
            except Unsolvable:
                too_large = True
            else:
                yield Odds(exact.wins, exact.draws, Method.EXACT)
                continue
        tried = simulate(play, GAMES, max_turns=play.turns + DEFAULT_MAX_TURNS)
        margin = max(abs(end - share.value) for share in tried.wins for end in share.interval)
        wins = [share.value for share in tried.wins]
        yield Odds(wins, tried.draws.value, Method.SIMULATED, GAMES, margin)
