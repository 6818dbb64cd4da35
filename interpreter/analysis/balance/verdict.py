"""From a game to its verdict."""

from collections.abc import Sequence
from concurrent.futures import Executor
from contextlib import nullcontext

from attrs import evolve, frozen

from ruleplay.analysis.balance.choice_findings import choice_findings
from ruleplay.analysis.balance.effects import effects_of
from ruleplay.analysis.balance.figures import Figures
from ruleplay.analysis.balance.finding import Finding
from ruleplay.analysis.balance.game_findings import game_findings
from ruleplay.analysis.balance.survey import survey
from ruleplay.analysis.balance.venue import Venue
from ruleplay.analysis.bots.names import BotKind
from ruleplay.analysis.simulation.batches import Crew
from ruleplay.analysis.simulation.matches import Match
from ruleplay.diagnostics.limits import MOST_BALANCE_EFFORT, MOST_BALANCE_GAMES
from ruleplay.diagnostics.words import Phrase
from ruleplay.machine.executor import DEFAULT_MAX_TURNS
from ruleplay.model.measures import Pace
from ruleplay.runtime.arguments import refusal, whole_number
from ruleplay.runtime.game import Game


@frozen
class Balance:
    """What `balance` found."""

    findings: tuple[Finding, ...]
    """The weightiest first."""
    remarks: tuple[Phrase, ...]
    """Sentences on the topics that gave no finding; `str` words each."""
    figures: Figures


def balance(
    game: Game,
    *,
    bots: str | Sequence[str] = "learned",
    seed: int = 0,
    pace: Pace | None = None,
    effort: int = 100,
    games: int | None = None,
    max_turns: int = DEFAULT_MAX_TURNS,
    workers: int | None = None,
    executor: Executor | None = None,
) -> Balance:
    """Says whether a game is fair, how long it takes and which choices matter.

    The result does not depend on `workers` or `executor`. Raises `GameFault` if the rules break
    down.
    """
    if not isinstance(game, Game):
        raise refusal("game", game, Phrase("argument/game-to-balance"))
    crew = Crew.of(executor, workers)
    if games is not None:
        games = whole_number("games", games, 1, MOST_BALANCE_GAMES)
    if pace is not None and not isinstance(pace, Pace):
        raise refusal("pace", pace, Phrase("argument/pace"))
    share = whole_number("effort", effort, 1, MOST_BALANCE_EFFORT) / 100
    match = Match.of(game, bots, seed, max_turns, "native")
    venue = Venue(match, lambda *_: nullcontext(crew), share)
    return balance_of(venue, games, pace)


def balance_of(venue: Venue, games: int | None, pace: Pace | None) -> Balance:
    """`balance`, for arguments that are bundled already."""
    figures = survey(venue, games, pace)
    said = list(game_findings(venue.match, figures))
    findings = [one for one in said if isinstance(one, Finding)]
    of_choices = list(choice_findings(venue.match.game.compiled, figures))
    findings += _beside_random_play(venue, figures, of_choices) if figures.random else of_choices
    remarks = tuple(one for one in said if not isinstance(one, Finding))
    return Balance(tuple(sorted(findings, key=lambda one: -one.weight)), remarks, figures)


def _beside_random_play(venue: Venue, figures: Figures, findings: list[Finding]) -> list[Finding]:
    """Each says so if, between random players, one of its choices surely does the opposite."""
    named = [choice for one in findings for choice in one.choices]
    lineups = [[str(BotKind.RANDOM)] * len(venue.match.game.players)]
    blind = effects_of(venue, lineups, figures.unit, named) if named else []
    gains = {one.choice: one.gain.value for one in figures.choices if one.gain}
    turned = {
        one.choice for one in blind if one.gain and one.gain.sure * gains.get(one.choice, 0) < 0
    }
    found = []
    for one in findings:
        labels = [choice.called_label for choice in one.choices if choice in turned]
        more = Phrase("finding/random-opposite", labels=labels)
        both = Phrase("list/sentences", sentences=(one.phrase, more))
        found.append(evolve(one, phrase=both) if labels else one)
    return found
