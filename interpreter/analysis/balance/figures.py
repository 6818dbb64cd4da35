"""All the figures on which a verdict rests."""

from typing import NamedTuple

from attrs import frozen

from ruleplay.analysis.balance.course import Leaders, Measured, Minutes
from ruleplay.analysis.balance.effects import Effect
from ruleplay.analysis.balance.seats import Seats
from ruleplay.analysis.balance.stakes import Estimate, Stake
from ruleplay.analysis.simulation.estimates import Share
from ruleplay.analysis.simulation.outcomes import Outcomes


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
