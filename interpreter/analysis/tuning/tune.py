"""`ruleplay.tune`, and what it finds."""

import os
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor
from math import inf
from numbers import Real
from pathlib import Path

from attrs import field, frozen

from ruleplay.analysis.simulation.batches import Crew, Progress
from ruleplay.analysis.simulation.matches import Match
from ruleplay.analysis.tuning import defaults, house_rule
from ruleplay.analysis.tuning.search import Search
from ruleplay.analysis.tuning.space import Space, Wanted
from ruleplay.analysis.tuning.trials import Trials, game_with
from ruleplay.analysis.tuning.wishes import Reading, Wishes
from ruleplay.analysis.variations import why_refused
from ruleplay.diagnostics import limits
from ruleplay.diagnostics.record import error
from ruleplay.diagnostics.words import Phrase, Text, decimal, say
from ruleplay.machine.executor import DEFAULT_MAX_TURNS
from ruleplay.model.aims import Company
from ruleplay.model.measures import Pace
from ruleplay.model.values import Data
from ruleplay.runtime.arguments import refusal, whole_number
from ruleplay.runtime.game import Game
from ruleplay.runtime.play import GameFault

_GAMES, _GAMES_OF_SEARCH = 10_000, 1_000


@frozen
class PassedOver:
    """A setting that cannot be played."""

    changes: dict[str, Data]
    reason: Text
    broken_game: int | None
    """The index of the game in which the rules broke down; None if they refuse the setting."""


@frozen
class Tuning:
    """The smallest change that was found to meet the wishes, or else the nearest."""

    met: bool
    options: dict[str, Data]
    """The value of everything that was varied."""
    changes: dict[str, Data]
    """Those that differ from the rules as they are."""
    game: Game = field(eq=False)
    """With those values."""
    before: Reading | None
    """Of the rules as they are; None if they break down."""
    after: Reading
    is_smallest: bool
    """Whether every smaller change was tried."""
    tried: int
    settings: int
    """How many there are."""
    passed_over: tuple[PassedOver, ...]
    wishes: Wishes
    match: Match = field(eq=False, repr=False)
    space: Space = field(eq=False, repr=False)

    def house_rule(self, folder: str | os.PathLike[str] = ".") -> str:
        """The text of a rule file with these values, to be saved in a folder."""
        purpose = say(
            "tuned/met" if self.met else "tuned/nearest",
            count=len(self.game.players),
            bots=[*dict.fromkeys(self.match.lineups[0])],
            wishes=wishes_in_words(self.wishes),
        )
        return house_rule.text_of(self.game, self.match.game, [purpose], Path(folder))


def wishes_in_words(wishes: Wishes) -> list[Phrase]:
    """One for each."""

    def plain(value: float) -> str:
        return decimal(round(value, 6), ".12g")

    found = []
    if wishes.fair_within is not None:
        points = plain(100 * wishes.fair_within)
        found.append(Phrase("wish/fair", points=points, count=1 + (points != "1")))
    for key, ends in (("wish/turns", wishes.turns), ("wish/minutes", wishes.minutes)):
        if ends:
            found.append(Phrase(key, low=plain(ends[0]), high=plain(ends[1])))
    return found


def tune(
    game: Game,
    vary: str | Iterable[str] | Mapping[str, Iterable[object] | None],
    *,
    fair: bool = False,
    within: float = defaults.FAIR_POINTS,
    turns: tuple[float, float] | None = None,
    minutes: tuple[float, float] | None = None,
    pace: Pace | None = None,
    bots: str | Sequence[str] = "learned",
    games: int | None = None,
    trials: int = defaults.TRIALS,
    seed: int = 0,
    max_turns: int = DEFAULT_MAX_TURNS,
    workers: int | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> Tuning:
    """Searches options and cells for the smallest change that meets the wishes.

    `vary` names them, or maps each to the values to try. `progress` is told of each setting that
    has been tried. The result does not depend on `workers` or `executor`.
    """
    if not isinstance(game, Game):
        raise refusal("game", game, Phrase("argument/game"))
    crew = Crew.of(executor, workers)
    trials = whole_number("trials", trials, 2, limits.MOST_TRIALS)
    match = Match.of(game, bots, seed, max_turns, "native")
    if games is None:
        games = _GAMES if match.native else _GAMES_OF_SEARCH
    games = whole_number("games", games, defaults.FEWEST_GAMES, limits.MOST_GAMES)
    wishes = Wishes(
        _points(within) / 100 if fair else None,
        _ends("turns", turns),
        _ends("minutes", minutes),
        pace,
    )
    _check_wishes(wishes, match)
    space = Space(game, _wanted(vary))
    played = Trials(match, space, wishes, games, crew, progress)
    search = Search(space, played, trials, match.seed)
    if (point := search.best()) is None:
        raise played.passed_over[space.origin]
    changes, after = space.changes(point), played.confirmed[point]
    passed_over = [
        PassedOver(
            space.changes(where),
            why_refused(problem.diagnostics[0]),
            problem.play.index if isinstance(problem, GameFault) else None,
        )
        for where, problem in played.passed_over.items()
    ]
    return Tuning(
        met=after.met,
        options=space.settings(point),
        changes=changes,
        game=game_with(game, changes),
        before=played.confirmed.get(space.origin),
        after=after,
        is_smallest=after.met and search.is_smallest(point),
        tried=len(played.tried),
        settings=space.count,
        passed_over=tuple(passed_over),
        wishes=wishes,
        match=match,
        space=space,
    )


def _check_wishes(wishes: Wishes, match: Match) -> None:
    scoring = match.game.compiled.scoring
    if wishes.fair_within is None and not wishes.turns and not wishes.minutes:
        raise error("bad-request.no-wish", None)
    if wishes.fair_within and (scoring.seats < 2 or scoring.aim.company is Company.TOGETHER):
        raise error("bad-request.no-opponents", None)
    if wishes.minutes and not match.native:
        raise error("bad-request.untimed-bots", None)
    if wishes.pace is not None and not isinstance(wishes.pace, Pace):
        raise refusal("pace", wishes.pace, Phrase("argument/pace"))


def _points(within: object) -> float:
    if not isinstance(within, Real) or not 0 < float(within) <= 50:
        raise refusal("within", within, Phrase("argument/points"))
    return float(within)


def _ends(name: str, ends: object) -> tuple[float, float] | None:
    if ends is None:
        return None
    if isinstance(ends, tuple | list) and len(ends) == 2:
        low, high = (float(end) if isinstance(end, Real) else inf for end in ends)
        if 0 <= low <= high < inf:
            return low, high
    raise refusal(name, ends, Phrase("argument/ends"))


def _wanted(vary: object) -> dict[str, Wanted]:
    names = [vary] if isinstance(vary, str) or not isinstance(vary, Iterable) else [*vary]
    found: dict[str, Wanted] = {}
    for name in names:
        if not isinstance(name, str):
            raise refusal("vary", vary, Phrase("argument/vary"))
        given = vary[name] if isinstance(vary, Mapping) else None
        if given is None or isinstance(given, range):
            found[name] = given
        else:
            is_one = isinstance(given, str) or not isinstance(given, Iterable)
            found[name] = [given] if is_one else [*given]
    return found
