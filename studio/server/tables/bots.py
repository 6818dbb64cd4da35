"""The bots at a table. Nobody waits two seconds for one: if it is late, a quicker one moves."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import cache
from threading import Lock, Thread
from time import monotonic

from ruleplay.analysis.bots.bot import Bot
from ruleplay.analysis.bots.names import BotKind, parse_bot
from ruleplay.analysis.native_cache import once
from ruleplay.diagnostics.record import error
from ruleplay.model.inputs import SiteKind
from ruleplay.runtime.game import Game
from ruleplay.runtime.history import Moment
from ruleplay.runtime.play import Play
from ruleplay.studio.tables.seating import HUMAN

SECONDS_TO_THINK, SECONDS_IN_ALL = 1.3, 1.6
_LEAST_STRENGTH = 60
_STAND_IN = str(BotKind.LEARNED)


def check_seats(game: Game, seats: tuple[str, ...]) -> None:
    """Refuses what names neither a person nor a bot."""
    if len(seats) != len(game.players):
        raise error("bad-request.bot-count", None, bots=len(seats), players=len(game.players))
    for name in set(seats) - {HUMAN}:
        if parse_bot(name, game).strategy:
            game.compile_strategy(name)


class _Thinker:
    """A thread with one thought at a time. Native code cannot be called off, so a late thought
    runs on, and serves whoever asks about the same position again."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1)
        self._latest: tuple[Moment, Future[int | None]] | None = None

    def option(self, think: Callable[[Play], int | None], play: Play, due: float) -> int | None:
        """None if it is not there in time."""
        if self._latest and self._latest[0] is play.last:
            thought = self._latest[1]
        else:
            thought = self._thread.submit(think, play.copy())
        if wait([thought], max(0, due - monotonic())).done:
            self._latest = None
            return thought.result()
        if not thought.cancel():
            self._latest = play.last, thought
        return None


class Bots:
    """One table's."""

    def __init__(self, play: Play) -> None:
        assert play.bots
        self._seats, self._game = play.bots, play.game
        self._bot = cache(Bot)
        self._slow, self._quick = _Thinker(), _Thinker()
        self._halvings = 0
        """Of the strength of searches, so that they fit into the time."""

    def warm_up(self) -> None:
        """They begin to learn while the people settle down."""
        if any(name not in (HUMAN, BotKind.RANDOM) for name in self._seats):
            Thread(target=self._prepare).start()

    def option(self, play: Play) -> int:
        """For the waiting input. Until any bot knows the game, it is a random one."""
        is_decision = play.site and play.site.kind is SiteKind.DECISION
        name = self._seats[play.subject] if is_decision else BotKind.RANDOM
        if name == BotKind.RANDOM or len(play.legal) == 1:
            return play.random_option()
        option = self._in_time(name, play)
        return play.random_option() if option is None else option

    def advice(self, play: Play) -> int:
        """From what the deciding seat knows."""
        legal = play.legal
        option = legal[0] if len(legal) == 1 else self._in_time(BotKind.MCTS, play)
        if option is None:
            raise error("bad-request.studio-learning", None)
        return option

    def _in_time(self, name: str, play: Play) -> int | None:
        began, option = monotonic(), None
        if parse_bot(name).kind is not BotKind.LEARNED:
            option = self._slow.option(
                lambda play: self._thought(name, play), play, began + SECONDS_TO_THINK
            )
            name = _STAND_IN
        if option is None:
            option = self._quick.option(
                lambda play: self._learned(name, play), play, began + SECONDS_IN_ALL
            )
        return option

    def _thought(self, name: str, play: Play) -> int:
        kind, strength, *_ = parse_bot(name)
        if kind is not BotKind.MCTS:
            return self._bot(name).option(play)
        eased = max(strength >> self._halvings, min(strength, _LEAST_STRENGTH))
        began = monotonic()
        option = self._bot(f"{kind}:{eased}").advice(play)
        if (seconds := monotonic() - began) > SECONDS_TO_THINK and eased > _LEAST_STRENGTH:
            self._halvings += 1
        elif seconds < SECONDS_TO_THINK / 3 and self._halvings:
            self._halvings -= 1
        return option

    def _prepare(self) -> None:
        from ruleplay.analysis.bots.hurry import hurry_for

        learners = [name for name in self._seats if name.startswith(BotKind.LEARNED)]
        for name in learners or [_STAND_IN]:
            hurry_for(self._game, parse_bot(name))

    def _learned(self, name: str, play: Play) -> int | None:
        from ruleplay.analysis.bots.hurry import hurry_for

        hurry = hurry_for(self._game, parse_bot(name))
        if not hurry.so_far():
            return None
        with once(self._game, "thinking", Lock):  # Tables of the same game share it.
            return hurry.option(play)
