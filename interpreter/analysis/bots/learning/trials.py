"""A few games against random players, to take the measure of a game or of a player."""

from statistics import fmean, pstdev
from typing import NamedTuple

import numpy as np

from ruleplay.analysis.bots import arena, native_game
from ruleplay.analysis.native_cache import once
from ruleplay.machine.results import ENDING, TURNS, UNFINISHED, ends
from ruleplay.runtime.game import Game

HORIZON = 1_000
"""Turns after which a game that a bot only imagines counts as undecided."""
_GAMES, _GAMES_AT_ONCE = 300, 10
_MOST_EFFORT = 4 * 10**8


class Trial(NamedTuple):
    """Means over the games. Those that break down or do not end are left out of the payoffs."""

    worth: float
    lead: float
    lead_spread: float
    """Its standard deviation, and at least 1."""
    turns: float
    effort: float


def random_play(game: Game) -> Trial:
    """Of a random player."""
    return once(game, "random trial", lambda: trial(game, arena.Player(kind=arena.RANDOM)))


def trial(game: Game, player: arena.Player) -> Trial:
    """It takes the seats in turn."""
    scoring, anybody = game.compiled.scoring, arena.Player(kind=arena.RANDOM)
    seats = range(scoring.seats)
    lineups = [[player if seat == own else anybody for seat in seats] for own in seats]
    native, start = native_game.native_game(game, HORIZON), native_game.first_row(game)
    found, turns = [], []
    for first in range(0, _GAMES, _GAMES_AT_ONCE):
        results = arena.play(
            native, lineups, start, 0, range(first, first + _GAMES_AT_ONCE)
        ).results
        turns += results[TURNS].tolist()
        for index, end in enumerate(np.array(ends(results)).T.tolist(), first):
            if end[ENDING] != UNFINISHED:
                worth, lead = native_game.worths_and_leads(scoring, end)
                found.append((worth[index % scoring.seats], lead[index % scoring.seats]))
        if native.effort > _MOST_EFFORT:
            break
    worths, leads = zip(*found or [(1 / max(2, scoring.seats), 0)], strict=True)
    effort = native.effort / max(1, len(turns))
    return Trial(fmean(worths), fmean(leads), max(1, pstdev(leads)), fmean(turns or [0]), effort)
