"""Where the games of one verdict are played: by whom, and how many there is effort for."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from functools import partial
from threading import local
from typing import TypeVar

import attrs
import numpy as np

from ruleplay.analysis.balance import trials, watching
from ruleplay.analysis.balance.watching import Watched
from ruleplay.analysis.bots import quick_bots
from ruleplay.analysis.bots.judgement.policy import Mind
from ruleplay.analysis.bots.learning.experience import Experience
from ruleplay.analysis.bots.learning.learner import mind_of
from ruleplay.analysis.bots.native_game import worths_and_leads
from ruleplay.analysis.native_cache import once
from ruleplay.analysis.simulation.batches import Crew
from ruleplay.analysis.simulation.matches import Match
from ruleplay.machine.native.kernels import Floats, Ints, ints
from ruleplay.machine.results import ENDING, UNFINISHED, ends
from ruleplay.runtime.game import Game

_T = TypeVar("_T")

Lineups = Sequence[Sequence[str]]
Hire = Callable[[str, int, bool], AbstractContextManager[Crew]]
"""Gives the crew for a part of the work: its name, its size, and whether it is native."""

_PILOT, _FEWEST, _LARGEST_STEP = 8, 24, 8
_GAMES_OF_SEARCH = 200
_MOST_BLOCKS = 64


@attrs.frozen
class Venue:
    """`effort` scales every budget; 1 is the usual."""

    match: Match
    hire: Hire
    effort: float

    def _between(self, lineups: Lineups) -> Match:
        match = attrs.evolve(self.match, lineups=tuple(map(tuple, lineups)), counting=False)
        if match.native:
            names = sorted({name for lineup in lineups for name in lineup})
            match.lessons.update(quick_bots.lessons_of(match.game, names))
        else:
            match.prepare()
        return match

    def _run(
        self, part: str, job: Callable[[range], _T], size: int, native: bool, block: int = 1
    ) -> list[_T]:
        found: list[_T] = []
        with self.hire(part, size * block, native) as crew:
            told = crew.progress
            crew = crew._replace(progress=told and (lambda blocks: told(blocks * block)))
            crew.run(job, size, native, found.append)
        return found

    def watch(
        self,
        part: str,
        lineups: Lineups,
        budget: float,
        most: int,
        games: int | None = None,
        critic: Experience | None = None,
        slots: int = 0,
    ) -> Watched:
        """So many `games`, or else as many as a budget of instructions pays for, up to `most`."""
        match, parts, played = self._between(lineups), list[Watched](), 0
        if not (match.native or games):
            games = max(_FEWEST, round(_GAMES_OF_SEARCH * self.effort))
        most = games or max(_FEWEST, round(most * self.effort))
        wanted = games or _PILOT
        while wanted > played:
            job = partial(_watched, match, critic, slots, played)
            for batch, found in self._run(part, job, wanted - played, match.native):
                if found.games < len(batch):
                    match.fail(batch[found.games])
                parts.append(found)
            played, spent = wanted, sum(int(one.effort.sum()) for one in parts)
            paid = int(budget * self.effort * played / max(1, spent))
            wanted = min(most, max(_FEWEST, paid), _LARGEST_STEP * _LARGEST_STEP * played)
            if not games:
                wanted -= wanted % len(lineups)
            if wanted < played * 1.2:
                break
        return watching.joined(parts)

    def try_choices(self, lineups: Lineups, tried: Ints, games: range) -> tuple[Floats, int]:
        """The sums of `trials.try_choices`, and the effort. The games are added up in blocks of a
        fixed size, so that the rounding does not depend on the workers."""
        match, size = self._between(lineups), -(-len(games) // _MOST_BLOCKS)
        blocks = [games[first : first + size] for first in range(0, len(games), size)]
        job = partial(_tried, match, tried, blocks)
        batches = self._run("choices", job, len(blocks), True, size)
        found = [one for batch in batches for one in batch]
        for block, (_, _, played) in zip(blocks, found, strict=True):
            if played < len(block):
                index, seats = block[played], len(match.game.players)
                self._between([lineups[index // seats % len(lineups)]]).fail(index)
        return np.sum([sums for sums, _, _ in found], 0), sum(effort for _, effort, _ in found)


def _mind(game: Game, critic: Experience) -> Mind:
    """The calling thread's. Making one takes longer than many games."""
    own = vars(once(game, "critics", local))
    if own.get("critic") is not critic:
        own.update(critic=critic, mind=mind_of(game, critic))
    mind: Mind = own["mind"]
    return mind


def _watched(
    match: Match, critic: Experience | None, slots: int, first: int, batch: range
) -> tuple[range, Watched]:
    games = range(first + batch.start, first + batch.stop)
    if not match.native:
        return games, _of_searchers(match, games)
    mind = _mind(match.game, critic) if critic else None
    players = match.players()
    return games, watching.watch(
        match.game, players, match.seed, games, match.max_turns, mind, slots
    )


def _of_searchers(match: Match, games: range) -> Watched:
    """Only how they ended is known."""
    scoring, results = match.game.compiled.scoring, match.play(games).results
    count = results.shape[1]
    worths = np.full((scoring.seats, count), 1 / max(2, scoring.seats))
    leads = np.zeros_like(worths)
    for index, end in enumerate(np.array(ends(results)).T.tolist()):
        if end[ENDING] != UNFINISHED:
            worths[:, index], leads[:, index] = worths_and_leads(scoring, end)
    nobody, none = np.full((watching.TENTHS, count), -1), ints(count)
    return Watched(results, worths, leads, none, none, none, nobody, nobody, nobody[:0])


def _tried(
    match: Match, tried: Ints, blocks: list[range], batch: range
) -> list[tuple[Floats, int, int]]:
    players = match.players()
    return [
        trials.try_choices(match.game, players, tried, match.seed, blocks[at], match.max_turns)
        for at in batch
    ]
