"""Learning in the background, for a table at which people must not be kept waiting."""

import time
from contextlib import suppress
from threading import Event, Thread, main_thread

from ruleplay.analysis.bots import arena
from ruleplay.analysis.bots.learning.course import experience_of
from ruleplay.analysis.bots.learning.experience import Experience
from ruleplay.analysis.bots.names import BotName
from ruleplay.analysis.bots.native_game import take
from ruleplay.analysis.bots.quick_bots import has_to_learn, option_of, player_with
from ruleplay.analysis.native_cache import once
from ruleplay.machine.native.kernel_compiler import native
from ruleplay.runtime.game import Game
from ruleplay.runtime.play import Play

_PATIENCE = 1.5
"""Seconds, for all its moves together."""
_ENOUGH_ROUNDS = 8


class _Ended(Exception):
    """The program has."""


def hurry_for(game: Game, name: BotName) -> "Hurry":
    """One for all who need it. Its thread lets go of the game when it ends."""
    return once(game, ("hurry", name), lambda: Hurry(game, name))


class Hurry:
    """Begins at once, and plays with what it knows so far."""

    def __init__(self, game: Game, name: BotName) -> None:
        self._latest: Experience | None = None
        self._playing: tuple[Experience, arena.Player] | None = None
        self._rounds, self._patience, self._is_fit = 0, _PATIENCE, Event()
        if has_to_learn(game, name):
            Thread(target=self._learn, args=(game, name)).start()

    def so_far(self) -> Experience | None:
        """None while the rules are still being compiled."""
        began = time.monotonic()
        self._is_fit.wait(self._patience)
        self._patience -= time.monotonic() - began
        return self._latest

    def option(self, play: Play) -> int:
        """Until it has practised at all, it knows no move from another."""
        if not (latest := self.so_far()):
            return play.random_option()
        if not self._playing or self._playing[0] is not latest:
            self._playing = latest, player_with(play.game, latest)
        return option_of(self._playing[1], play)

    def _learn(self, game: Game, name: BotName) -> None:
        with suppress(_Ended):
            native(arena.choose), native(take)
            self._latest = experience_of(game, name.strength, name.seed, self._hear)
            self._is_fit.set()

    def _hear(self, experience: Experience) -> None:
        if not main_thread().is_alive():
            raise _Ended
        self._latest, self._rounds = experience.copy(), self._rounds + 1
        if self._rounds >= _ENOUGH_ROUNDS:
            self._is_fit.set()
