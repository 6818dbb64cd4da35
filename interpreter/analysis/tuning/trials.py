"""Plays the games of one setting: few to screen it, or fresh ones to confirm it."""

from collections.abc import Callable, Mapping
from functools import partial

import numpy as np
from attrs import evolve

from ruleplay.analysis.balance.watching import pace_of, watch
from ruleplay.analysis.bots import quick_bots
from ruleplay.analysis.bots.learning.course import carried_over
from ruleplay.analysis.bots.learning.experience import Experience
from ruleplay.analysis.simulation.batches import Crew, Progress
from ruleplay.analysis.simulation.matches import Match
from ruleplay.analysis.simulation.tally import Histogram, Tally
from ruleplay.analysis.tuning.defaults import FEWEST_GAMES
from ruleplay.analysis.tuning.space import Point, Space
from ruleplay.analysis.tuning.wishes import TICKS_A_MINUTE, Reading, Wishes, reading_of
from ruleplay.analysis.variations import with_values
from ruleplay.diagnostics.record import RuleplayError
from ruleplay.runtime.game import Game

_FIRST_SCREENED = 1 << 40
"""The index of a game. Confirming begins at 0, as `simulate` does, and never gets this far."""
_GROWTH = 4
"""Each stage of a trial has so many times the games of the one before."""
_HOPELESS = 3.5
"""Standard errors. One trial looks several times at several figures."""


def game_with(game: Game, changes: Mapping[str, object]) -> Game:
    """Without any, it is the same game, with all that was learned for it."""
    return Game(game.stack, with_values(game.setup, changes)) if changes else game


class Trials:
    """Remembers what came of each setting. One that cannot be played has no reading."""

    def __init__(
        self,
        match: Match,
        space: Space,
        wishes: Wishes,
        games: int,
        crew: Crew,
        progress: Progress | None,
    ) -> None:
        self._match, self._space, self._wishes = match, space, wishes
        self._games, self._crew, self._progress = games, crew, progress
        self.screened: dict[Point, Reading] = {}
        self.confirmed: dict[Point, Reading] = {}
        self.passed_over: dict[Point, RuleplayError] = {}
        self._lessons: dict[Point, dict[str, Experience]] = {}

    @property
    def tried(self) -> set[Point]:
        """In any way."""
        return {*self.screened, *self.confirmed, *self.passed_over}

    @property
    def bots_learn(self) -> bool:
        """If so, they screen without practice, and their figures are only a guide."""
        return any(self._lessons.values())

    def screen(self, point: Point, leeway: float) -> Reading | None:
        """Ends as soon as it is plain whether the wishes are missed by more than the leeway."""
        if point not in self.tried:
            self._try(point, self.screened, partial(self._screened, leeway=leeway))
        return self.confirmed.get(point) or self.screened.get(point)

    def confirm(self, point: Point, to_the_end: bool = False) -> Reading | None:
        """With the bots and the games of `simulate`. A close call gets one stage more, and a
        hopeless one fewer, unless it is played `to_the_end`."""
        known = self.confirmed.get(point)
        is_due = not known or (to_the_end and known.games < self._games)
        if is_due and point not in self.passed_over:
            self._try(point, self.confirmed, partial(self._confirmed, to_the_end=to_the_end))
        return self.confirmed.get(point)

    def _try(
        self, point: Point, readings: dict[Point, Reading], play: Callable[[Point], Reading]
    ) -> None:
        is_new = point not in self.tried
        try:
            readings[point] = play(point)
        except RuleplayError as problem:
            self.passed_over[point] = problem.with_traceback(None)
            self.screened.pop(point, None)
            self.confirmed.pop(point, None)
        if is_new and self._progress:
            self._progress(1)

    def _screened(self, point: Point, leeway: float) -> Reading:
        match = self._match_at(point)
        if self._lessons:
            teacher = min(self._lessons, key=partial(self._space.distance, point))
            lessons = self._lessons[teacher].items()
            carried = {name: carried_over(match.game, known) for name, known in lessons}
            quick_bots.pass_on(match.game, carried)
        series = _Series(match, self._wishes, self._crew, _FIRST_SCREENED)
        for games in self._stages():
            reading = series.up_to(games)
            if not reading.miss(-_HOPELESS) <= leeway < reading.miss(_HOPELESS):
                break
        return reading

    def _confirmed(self, point: Point, to_the_end: bool) -> Reading:
        match = self._match_at(point)
        series = _Series(match, self._wishes, self._crew, 0)
        self._lessons[point] = match.lessons
        for games in self._stages():
            reading = series.up_to(games)
            if reading.miss(-_HOPELESS) > 0 and (not to_the_end or reading.seldom_ends):
                return reading
        if reading.is_clearly_met or reading.is_clearly_missed:
            return reading
        return series.up_to(_GROWTH * self._games)

    def _stages(self) -> list[int]:
        stages = [self._games]
        while stages[0] >= _GROWTH * FEWEST_GAMES:
            stages.insert(0, stages[0] // _GROWTH)
        return stages

    def _match_at(self, point: Point) -> Match:
        game = game_with(self._match.game, self._space.changes(point))
        return evolve(self._match, start=game, counting=False, quick=True)


_Sums = tuple[Tally, Histogram, int | None]
"""With the times, and the index of a game that broke down."""


class _Series:
    """Games from some index on, to which more can be added."""

    def __init__(self, match: Match, wishes: Wishes, crew: Crew, first: int) -> None:
        self._match, self._wishes, self._crew, self._first = match, wishes, crew, first
        self._tally, self._ticks = Tally(), Histogram()
        match.prepare()

    def up_to(self, games: int) -> Reading:
        match, played = self._match, self._tally.games
        job = partial(_sums, match, self._wishes, self._first + played)
        self._crew.run(job, games - played, match.native, self._take)
        return reading_of(match.game, self._wishes, self._tally, self._ticks.moments)

    def _take(self, sums: _Sums) -> None:
        tally, ticks, broken = sums
        if broken is not None:
            self._match.fail(broken)
        self._tally.add(tally)
        self._ticks.add(ticks)


def _sums(match: Match, wishes: Wishes, first: int, batch: range) -> _Sums:
    game, games, ticks = match.game, range(first + batch.start, first + batch.stop), Histogram()
    if wishes.minutes:
        seen = watch(game, match.players(), match.seed, games, match.max_turns)
        minutes = seen.minutes(pace_of(game, wishes.pace)[0])[seen.finished]
        ticks = Histogram.of(np.rint(minutes * TICKS_A_MINUTE).astype(np.int64))
        tally = seen.tally(game.compiled.scoring)
    else:
        tally = Tally.of(match.play(games), game.compiled.scoring)
    return tally, ticks, games[tally.games] if tally.games < len(games) else None
