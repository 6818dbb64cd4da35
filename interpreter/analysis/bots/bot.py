"""Bots for every game. A choice depends only on the play's seed and index and on the game so far,
so a game that is resumed goes on exactly as an unbroken one."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ruleplay.diagnostics.record import diagnostic, error
from ruleplay.diagnostics.suggestions import suggestion
from ruleplay.diagnostics.words import Phrase
from ruleplay.model.inputs import SiteKind
from ruleplay.model.values import Data
from ruleplay.runtime.game import Game
from ruleplay.runtime.history import MomentKind
from ruleplay.runtime.play import Play

if TYPE_CHECKING:
    from ruleplay.analysis.bots.mcts import Searcher
    from ruleplay.analysis.solver.equilibrium import Equilibrium
    from ruleplay.analysis.solver.solve import Solver

KINDS = ("random", "mcts", "best")
DEFAULT_STRENGTH = 1_000
MOST_STRENGTH = 1_000_000


def parse_bot(name: str) -> tuple[str, int]:
    """The kind of a bot and its strength. Raises `UsageError` for what names no bot."""
    kind, colon, strength = name.partition(":")
    if kind not in KINDS:
        raise error("bad-request.bot", None, name=name, hint=suggestion(kind, KINDS) or "")
    if not colon:
        return kind, DEFAULT_STRENGTH
    if kind != "mcts":
        raise error("bad-request.bot", None, name=name, hint=Phrase("bots/no-strength"))
    if not re.fullmatch("[0-9]{1,7}", strength) or not 1 <= int(strength) <= MOST_STRENGTH:
        raise error("bad-request.bot-strength", None, name=name, most=MOST_STRENGTH)
    return kind, int(strength)


def seat_names(game: Game, names: str | Sequence[str]) -> tuple[str, ...]:
    """A bot's name for each seat, from one name for all or from one for each."""
    names = (names,) if isinstance(names, str) else tuple(names)
    for name in names:
        parse_bot(name)
    players = len(game.players)
    if len(names) not in (1, players):
        raise error("bad-request.bot-count", None, bots=len(names), players=players)
    return names * (players // len(names))


class Bot:
    """`random`, `mcts`, `mcts:STRENGTH` or `best`. One bot serves any games and seats, but only
    one thread. It never sees a secret of another seat, nor a future roll."""

    def __init__(self, name: str = "mcts") -> None:
        self.name = name
        self._kind, self._strength = parse_bot(name)
        self._searchers: dict[int, Searcher] = {}

    def __repr__(self) -> str:
        return f"Bot({self.name!r})"

    def choose(self, play: Play) -> Data:
        """One of the options of the decision that a play waits for. The play stays as it is."""
        site = play.site
        if site is None or site.kind is not SiteKind.DECISION:
            raise error("bad-request.no-decision", None)
        return site.data(self.option(play))

    # What follows is for the rest of ruleplay, and is no part of the public API.

    def prepare(self, play: Play) -> None:
        """Does the slow work that all later choices share. `best` may raise `Unsolvable`."""
        if self._kind == "best":
            _solver(play)
        elif self._kind == "mcts":
            self._searcher(play.game, 0)

    def option(self, play: Play) -> int:
        """`choose`, as the machine's number for `Play.answer`."""
        legal = play.legal
        if len(legal) == 1:
            return legal[0]
        if self._kind == "mcts":
            return self._searcher(play.game, play.subject).option(play)
        if self._kind == "random":
            return play.random_option()
        return _solver(play).option(play)

    def _searcher(self, game: Game, seat: int) -> "Searcher":
        from ruleplay.analysis.bots.mcts import Searcher

        if seat not in self._searchers or self._searchers[seat].game is not game:
            self._searchers[seat] = Searcher(game, seat, self._strength)
        return self._searchers[seat]


def _solver(play: Play) -> "Solver | Equilibrium":
    from ruleplay.analysis.solver.solve import Unsolvable, best_player

    try:
        return best_player(play)
    except Unsolvable as refusal:
        found = refusal.diagnostics[0]
        because = Phrase(found.key, **found.facts)
        raise Unsolvable(diagnostic("unsolvable.bot", found.span, because)) from None


def play_on(play: Play, bots: Sequence[Bot]) -> None:
    """Plays to the end or to the limit of turns, with a bot for each seat."""
    play.bots = tuple(bot.name for bot in bots)
    while site := play.site:
        if site.kind is SiteKind.DECISION:
            play.answer(bots[play.subject].option(play))
        else:
            play.step()


def restarted(play: Play, seed: int, index: int, max_turns: int) -> Play:
    """A copy that goes on with another random stream and another limit of turns."""
    play = play.copy()
    play.seed, play.index, play.max_turns = seed, index, max_turns
    while play.last.kind is MomentKind.TURN and play.turns > max_turns and play.last.previous:
        play.last = play.last.previous
    play.release()
    return play
