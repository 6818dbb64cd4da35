"""The bots at a table."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from threading import Lock
from typing import TypeVar

from ruleplay.analysis.bots.bot import Bot
from ruleplay.analysis.bots.names import BotKind, parse_bot
from ruleplay.analysis.native_cache import once
from ruleplay.diagnostics.record import error
from ruleplay.model.inputs import SiteKind
from ruleplay.runtime.game import Game
from ruleplay.runtime.play import Play
from ruleplay.studio.tables.seating import HUMAN

_T = TypeVar("_T")
_LEARNED_SECONDS = 1.8


def check_seats(game: Game, seats: tuple[str, ...]) -> None:
    """Refuses what names neither a person nor a bot."""
    if len(seats) != len(game.players):
        raise error("bad-request.bot-count", None, bots=len(seats), players=len(game.players))
    for name in set(seats) - {HUMAN}:
        if parse_bot(name, game).strategy:
            game.compile_strategy(name)


class Bots:
    """They think in a thread of their own, one at a time."""

    def __init__(self, play: Play) -> None:
        assert play.bots
        self._seats, self._game = play.bots, play.game
        self._bots = {name: Bot(name) for name in play.bots if name != HUMAN}
        self._adviser = Bot("mcts")
        self._thread = ThreadPoolExecutor(1)
        for name, bot in self._bots.items():
            if parse_bot(name).kind is BotKind.LEARNED:
                self._think(bot.prepare_for_people, play)

    def option(self, play: Play) -> int:
        """For the waiting input. Until `learned` is ready, it knows no move from another."""
        if not play.site or play.site.kind is not SiteKind.DECISION:
            return play.random_option()
        bot = self._bots[self._seats[play.subject]]
        kind = parse_bot(bot.name).kind
        if kind is BotKind.RANDOM:
            return bot.option(play)
        thought = self._think(bot.option, play)
        try:
            return thought.result(_LEARNED_SECONDS if kind is BotKind.LEARNED else None)
        except TimeoutError:
            thought.cancel()
            return play.random_option()

    def advice(self, play: Play) -> int:
        """From what the deciding seat knows."""
        legal = play.legal
        return legal[0] if len(legal) == 1 else self._think(self._adviser.advice, play).result()

    def _think(self, about: Callable[[Play], _T], play: Play) -> Future[_T]:
        def alone(play: Play) -> _T:
            # Tables of the same game share its native code and that code's memory.
            with once(self._game, "thinking", Lock):
                return about(play)

        return self._thread.submit(alone, play.copy())
