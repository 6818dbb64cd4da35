"""Plays all the games of a verdict."""

import numpy as np

from ruleplay.analysis.balance import course
from ruleplay.analysis.balance.effects import effects_of
from ruleplay.analysis.balance.figures import Figures, Skill
from ruleplay.analysis.balance.seats import seats_of, with_opinions
from ruleplay.analysis.balance.stakes import (
    Estimate,
    estimate,
    has_rivals,
    payoffs_of,
    stake_of,
    unit_of,
)
from ruleplay.analysis.balance.venue import Lineups, Venue
from ruleplay.analysis.balance.watching import Watched, pace_of
from ruleplay.analysis.bots.learning.course import experience_of
from ruleplay.analysis.bots.names import FULL_EFFORT, BotKind, BotName, parse_bot
from ruleplay.analysis.simulation.estimates import Share
from ruleplay.analysis.simulation.matches import Match
from ruleplay.analysis.simulation.outcomes import outcomes_of
from ruleplay.model.measures import Pace
from ruleplay.runtime.measuring import Measurer

_RANDOM = str(BotKind.RANDOM)
_BUDGET, _MOST_GAMES = 2 * 10**9, 40_000
_MOST_RANDOM_GAMES = 100_000
_SIDE_BUDGET, _MOST_SIDE_GAMES = 5 * 10**8, 4_000
_EFFORT_WITHOUT_DECISIONS = 20
"""Of a learner that only says who leads."""


def _lineups(match: Match) -> Lineups:
    """Different bots move round the seats, so that an edge is the seat's and not a bot's."""
    return match.rotated().lineups if len(set(match.lineups[0])) > 1 else match.lineups


def survey(venue: Venue, games: int | None, pace: Pace | None) -> Figures:
    """With so many `games` for the seats and the length, if that is given."""
    match, game = venue.match, venue.match.game
    scoring, bots = game.compiled.scoring, match.lineups[0]
    lineups, decides = _lineups(match), game.compiled.decides
    is_quick, is_random = match.native, set(bots) == {_RANDOM} or not decides
    measurer = Measurer(game) if game.compiled.tree.measures and is_quick else None
    slots = measurer.slots if measurer else 0
    played = venue.watch("seats", lineups, _BUDGET, _MOST_GAMES, games, slots=slots)
    measures = course.measures_of(game, measurer, played) if measurer else ()
    blind = played
    if not is_random:
        blind = venue.watch("random", [[_RANDOM] * len(bots)], _SIDE_BUDGET, _MOST_RANDOM_GAMES)
    unit, rivals = unit_of(played, blind, scoring), has_rivals(scoring)
    is_level = (np.ptp(payoffs_of(played, scoring), 0) == 0) & played.finished
    pace, is_guess = pace_of(game, pace)
    minutes = played.minutes(pace)
    if not is_quick:  # Their turns are taken to last as long as random ones.
        a_turn = blind.minutes(pace._replace(game=0)).sum() / max(1, blind.turns.sum())
        minutes = a_turn * played.turns + pace.game / 60
    seats, blind_seats = (
        seats_of(one, scoring, unit) if rivals else None for one in (played, blind)
    )
    if seats and blind_seats and (seats.shows_any or blind_seats.ahead or blind_seats.behind):
        seats = with_opinions(seats, blind_seats, venue, lineups, unit)
    has_leaders = rivals and course.has_a_course(played)
    asked = {"choices": decides, "leaders": has_leaders}
    asked["measures"] = bool(game.compiled.tree.measures)
    return Figures(
        stake=stake_of(scoring),
        unit=unit,
        outcomes=outcomes_of(match, played.tally(scoring)),
        level=Share(int(is_level.sum()), played.games),
        minutes=course.minutes_of(minutes[played.finished], pace, is_guess),
        seats=seats,
        skill=None if is_random else _skill(venue, played, blind, unit),
        leaders=_leaders(venue, lineups) if has_leaders and is_quick else None,
        choices=tuple(effects_of(venue, lineups, unit)) if is_quick and decides else (),
        measures=measures,
        random=None if is_random else outcomes_of(match, blind.tally(scoring)),
        random_seats=None if is_random else blind_seats,
        left_out=tuple(part for part, applies in asked.items() if applies and not is_quick),
    )


def _skill(venue: Venue, played: Watched, blind: Watched, unit: float) -> Skill:
    scoring = venue.match.game.compiled.scoring
    bot = next(name for name in venue.match.lineups[0] if name != _RANDOM)
    own = payoffs_of(played, scoring).mean(0)
    if has_rivals(scoring):
        lineups = venue.match.against_random(bot).lineups
        games = venue.watch("skill", lineups, _SIDE_BUDGET, _MOST_SIDE_GAMES)
        indices = np.arange(games.games)
        own = payoffs_of(games, scoring)[indices % scoring.seats, indices]
    skilled, unskilled = (
        estimate(one, unit=unit) for one in (own, payoffs_of(blind, scoring).mean(0))
    )
    gain, margin = (
        skilled.value - unskilled.value,
        np.hypot(skilled.margin, unskilled.margin).item(),
    )
    found = Estimate(gain, gain - margin, gain + margin)
    return Skill(bot, len(own), skilled.value, unskilled.value, found)


def _leaders(venue: Venue, lineups: Lineups) -> course.Leaders | None:
    game, bots = venue.match.game, map(parse_bot, lineups[0])
    usual = BotName(BotKind.LEARNED, max(1, round(FULL_EFFORT * min(1, venue.effort))))
    judge = next((bot for bot in bots if bot.kind is BotKind.LEARNED), usual)
    effort = (
        judge.strength if game.compiled.decides else min(judge.strength, _EFFORT_WITHOUT_DECISIONS)
    )
    critic = experience_of(game, effort, judge.seed)
    games = venue.watch("leaders", lineups, 2 * _SIDE_BUDGET, _MOST_SIDE_GAMES, critic=critic)
    return course.leaders_of(games, game.compiled.scoring)
