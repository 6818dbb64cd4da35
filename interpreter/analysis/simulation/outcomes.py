"""The shares and means that a simulation and a verdict both report."""

from typing import NamedTuple

from ruleplay.analysis.simulation.estimates import Distribution, Share
from ruleplay.analysis.simulation.matches import Match
from ruleplay.analysis.simulation.tally import Tally
from ruleplay.machine.instructions import Ending
from ruleplay.machine.results import UNFINISHED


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


def outcomes_of(match: Match, tally: Tally) -> Outcomes:
    """Of all the games that were counted."""
    scoring, count = match.game.compiled.scoring, tally.games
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
