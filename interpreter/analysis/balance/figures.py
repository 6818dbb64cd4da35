"""All the figures on which a verdict rests."""

from typing import NamedTuple

import numpy as np
from attrs import frozen

from ruleplay.analysis.balance.course import Leaders, Measured, Minutes
from ruleplay.analysis.balance.effects import Effect
from ruleplay.analysis.balance.seats import Seats
from ruleplay.analysis.balance.stakes import Estimate, Stake
from ruleplay.analysis.balance.watching import Watched
from ruleplay.analysis.simulation.estimates import Distribution, Share
from ruleplay.analysis.simulation.matches import Match
from ruleplay.analysis.simulation.tally import Tally
from ruleplay.machine.instructions import Ending
from ruleplay.machine.results import UNFINISHED, Played


class Outcomes(NamedTuple):
    """How some games ended, as in a `Simulation`."""

    games: int
    wins: tuple[Share, ...]
    team_wins: dict[str, Share]
    draws: Share
    losses: Share
    unfinished: Share
    turns: Distribution | None
    scores: tuple[Distribution, ...]


def outcomes_of(match: Match, games: Watched) -> Outcomes:
    """Of all of them."""
    scoring, count = match.game.compiled.scoring, games.games
    tally = Tally.of(Played(games.results, np.zeros(0, np.int64)), scoring)
    endings = (Ending.DRAW.value, Ending.LOSS.value, UNFINISHED)
    draws, losses, unfinished = (Share(tally.endings[ending], count) for ending in endings)
    cut_off = unfinished.count > 0
    scores = (one.distribution(match.limits(seat), cut_off) for seat, one in tally.scores.items())
    return Outcomes(
        count,
        tuple(Share(tally.wins(seat), count) for seat in range(scoring.seats)),
        {team: Share(tally.team_wins[team], count) for team in scoring.competing_teams},
        draws,
        losses,
        unfinished,
        tally.turns.distribution(match.limits(), cut_off),
        tuple(filter(None, scores)),
    )


class Skill(NamedTuple):
    """What a bot wins of the stake among random players, in each seat in turn. Without rivals, bots
    have all seats."""

    bot: str
    games: int
    skilled: float
    unskilled: float
    """What a random player wins in its place."""
    gain: Estimate


@frozen
class Figures:
    """Whatever is None or empty does not apply to the game, or is named in `left_out`."""

    stake: Stake
    unit: float
    """So much of the stake counts as a whole win."""
    outcomes: Outcomes
    level: Share
    """The games that came to their end with the same payoff for all."""
    minutes: Minutes | None
    seats: Seats | None
    skill: Skill | None
    leaders: Leaders | None
    choices: tuple[Effect, ...]
    measures: tuple[Measured, ...]
    random: Outcomes | None
    random_seats: Seats | None
    """The same between random players."""
    left_out: tuple[str, ...]
    """Of `choices`, `leaders` and `measures`."""
