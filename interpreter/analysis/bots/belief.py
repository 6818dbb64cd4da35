"""What one seat may believe of the secrets, given all that it has observed.

Other players are taken to choose evenly among their legal options. While few states fit, all are
listed with their probabilities. Beyond that, a Markov chain wanders among the hidden inputs.
"""

from collections.abc import Callable
from enum import Enum, auto
from functools import partial
from itertools import groupby
from typing import NamedTuple

import numpy as np

from ruleplay.analysis.bots.guesses import census, mixing, story
from ruleplay.analysis.bots.guesses.evidence import Recorder
from ruleplay.analysis.bots.guesses.retelling import Retelling
from ruleplay.analysis.bots.native_game import run
from ruleplay.machine import stream
from ruleplay.machine.instructions import State
from ruleplay.machine.native.kernels import Floats, Ints, fraction, mixed
from ruleplay.machine.native.rows import STATE
from ruleplay.runtime.audiences import has_secrets
from ruleplay.runtime.game import Game
from ruleplay.runtime.history import Moment, MomentKind, since
from ruleplay.runtime.play import Play

_MOST_LISTED = 1_000
_MOST_WORDS = 1 << 25
"""In all the rows of one step."""
_EFFORT_A_REPAIR = 15_000_000_000
"""Instructions, which take a few seconds."""


class Pasts(Enum):
    """Which of the games that lead to one state are kept."""

    NONE = auto()
    ONE = auto()
    ALL = auto()


class Guess(NamedTuple):
    """A game that a seat cannot tell from the real one."""

    state: State
    played: Callable[[], Play]
    """Plays it from its beginning."""


class Belief:
    """Serves any plays of a game, and is quickest along one. Its answers depend only on the play's
    seed and index and on what the seat has observed."""

    def __init__(
        self, game: Game, seat: int, most_listed: int = _MOST_LISTED, pasts: Pasts = Pasts.NONE
    ) -> None:
        self.game, self._seat, self._most_listed, self._pasts = game, seat, most_listed, pasts
        self._recorder = Recorder(game, seat) if has_secrets(game.compiled) else None
        self._key = 0
        self._last: Moment | None = None
        self._census: census.Census
        self._teller: story.Teller | None = None

    def states(self, play: Play, count: int) -> list[State]:
        """So many equally likely states that the seat cannot tell from the play's; fewer only if
        they are all, in exact proportion.

        There is none if no hidden inputs were found that explain what the seat has observed.
        """
        if not self._catch_up(play):
            return [play.position.state]
        if self._teller:
            return self._states_in(self._wandered(self._teller, count, 1, 0)[0])
        rows, weights = census.listed(self._census)
        return self._states_in(rows[self._picked(weights, count)])

    def guesses(self, play: Play, count: int, care: int = 1) -> list[Guess]:
        """`states`, for a belief that keeps pasts. More `care` makes them less like each other."""
        if not (recorder := self._catch_up(play)):
            return [Guess(play.position.state, play.copy)]
        if not self._teller:
            picked = self._picked(census.listed(self._census)[1], count)
            return self._listed(play, recorder, picked)
        rows, hidden = self._wandered(self._teller, count, care, recorder.hidden_count)
        hidden[:, : self._teller.first] = census.past(self._census, self._census.sure_link)
        again = Retelling(play, recorder)
        pairs = zip(self._states_in(rows), hidden, strict=True)
        return [Guess(state, partial(again.played, options)) for state, options in pairs]

    def exactly(self, play: Play) -> list[tuple[Guess, float]] | None:
        """All `guesses` with their probabilities, unless they were ever too many to list."""
        if not (recorder := self._catch_up(play)):
            return [(Guess(play.position.state, play.copy), 1.0)]
        if self._teller:
            return None
        weights = census.listed(self._census)[1].tolist()
        return [*zip(self._listed(play, recorder, [*range(len(weights))]), weights, strict=True)]

    def _states_in(self, rows: Ints) -> list[State]:
        return [*map(tuple, rows[:, STATE : self._census.evidence.game.args_at].tolist())]

    def _picked(self, weights: Floats, count: int) -> list[int]:
        key, picks = mixed(self._key, self._census.done), [*range(len(weights))]
        if len(weights) > count or np.ptp(weights) > 1e-9 * weights[0]:
            # Evenly spaced, so that each comes as near to its share as can be.
            marks = (np.arange(count) + fraction(key, 0)) / count
            picks = np.searchsorted(np.cumsum(weights)[:-1], marks).tolist()
        return [picks[at] for at in sorted(range(len(picks)), key=partial(mixed, key))]

    def _listed(self, play: Play, recorder: Recorder, numbers: list[int]) -> list[Guess]:
        listing, again = self._census, Retelling(play, recorder)
        states = self._states_in(census.listed(listing)[0][numbers])
        links = listing.links[listing.first :][numbers].tolist()

        def played(link: int) -> Play:
            assert self._pasts is not Pasts.NONE
            return again.played(census.past(listing, link))

        return [Guess(s, partial(played, link)) for s, link in zip(states, links, strict=True)]

    def _wandered(
        self, teller: story.Teller, count: int, care: int, kept: int
    ) -> tuple[Ints, Ints]:
        """Rows, and so many hidden options for each."""
        game, count = teller.evidence.game, 0 if teller.story.cost else count
        rows, hidden = np.empty((count, game.args_at), np.int64), np.empty((count, kept), np.int64)
        last, self._last = self._last, None
        run(game, mixing.sample, teller, count, care, rows, hidden, kept)
        self._last = last
        return rows, hidden

    def _catch_up(self, play: Play) -> Recorder | None:
        if not (recorder := self._recorder):
            return None
        # A stream of its own, so that the guesses tell nothing of the rolls to come.
        key = stream.signed(stream.game_key(play.stream_key, self._seat))
        # `given` lines in a row are read as one, and more of them may have followed.
        goes_on = key == self._key and self._last and self._last.kind is not MomentKind.GIVEN
        fresh = since(self._last if goes_on else None, play.last)
        self._key, self._last = key, None  # An interrupted call must leave nothing half read.
        if fresh and fresh[0].previous is None:
            most = min(self._most_listed, _MOST_WORDS // recorder.evidence.game.width)
            first, self._teller = recorder.begin(fresh.pop(0)), None
            self._census = census.census_of(recorder.evidence, ~key, first, most)
            if self._pasts is not Pasts.NONE:
                census.keep_pasts(self._census, apart=self._pasts is Pasts.ALL)
        for are_given, moments in groupby(fresh, lambda one: one.kind is MomentKind.GIVEN):
            if are_given:
                recorder.record_givens([*moments], self._follow(recorder))
            else:
                for moment in moments:
                    recorder.record(moment)
        self._follow(recorder)
        self._last = play.last
        return recorder

    def _follow(self, recorder: Recorder) -> Ints:
        """Takes in all that is recorded, and gives the row of some guess."""
        evidence, listing, steps = recorder.evidence, self._census, recorder.step_count
        if not self._teller:
            if listing.done == steps or run(evidence.game, census.count_on, listing, steps):
                return listing.rows[listing.first * evidence.game.width :]
            row, step = listing.sure_row, listing.sure_step
            inputs = int(np.searchsorted(evidence.hidden[: recorder.hidden_count], step))
            self._teller = story.teller_of(evidence, self._key, row, step, inputs)
        if self._teller.steps < steps:
            story.make_room(self._teller, steps, recorder.hidden_count)
            run(evidence.game, mixing.tell_on, self._teller, steps, _EFFORT_A_REPAIR)
        return self._teller.story.last
