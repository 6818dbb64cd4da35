"""Bots for every game. A choice depends only on the play's seed and index and on the game so far,
so a game that is resumed goes on exactly as an unbroken one."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ruleplay.analysis.bots.names import BotKind, parse_bot
from ruleplay.diagnostics.record import diagnostic, error
from ruleplay.diagnostics.words import Phrase
from ruleplay.model.inputs import SiteKind
from ruleplay.model.values import Data
from ruleplay.runtime.game import Game
from ruleplay.runtime.history import MomentKind
from ruleplay.runtime.play import Play

if TYPE_CHECKING:
    from ruleplay.analysis.bots.hurry import Hurry
    from ruleplay.analysis.bots.learning.experience import Experience
    from ruleplay.analysis.bots.mcts import Searcher
    from ruleplay.analysis.solver.equilibrium import Equilibrium
    from ruleplay.analysis.solver.solve import Solver


class Bot:
    """`random`, `learned`, `mcts`, `mcts:STRENGTH`, `best`, or a strategy of the game. One bot
    serves any games and seats, but only one thread. It never sees a secret of another seat, nor a
    future roll."""

    def __init__(self, name: str = "mcts") -> None:
        self.name = name
        self._parsed = parse_bot(name)
        self._kind = self._parsed.kind
        self._hurry: Hurry | None = None
        self._searchers: dict[int, Searcher] = {}

    def __repr__(self) -> str:
        return f"Bot({self.name!r})"

    def choose(self, play: Play) -> Data:
        """One of the options of the decision that a play waits for. The play stays as it is."""
        parse_bot(self.name, play.game)
        site = play.site
        if site is None or site.kind is not SiteKind.DECISION:
            raise error("bad-request.no-decision", None)
        return site.data(self.option(play))

    # What follows is for the rest of ruleplay, and is no part of the public API.

    def prepare(self, play: Play) -> None:
        """Does the slow work that all later choices share. `best` may raise `Unsolvable`."""
        if self._kind is BotKind.BEST:
            _solver(play)
        elif self._kind is BotKind.MCTS:
            self._searcher(play.game, 0)
            self._guide(play.game)
        elif self._kind is not BotKind.RANDOM:
            from ruleplay.analysis.bots.quick_bots import own_player

            own_player(play.game, self._parsed)

    def prepare_for_people(self, play: Play) -> None:
        """`prepare`, but `learned` learns while they play, so its first moves follow the clock."""
        if self._kind is not BotKind.LEARNED:
            return self.prepare(play)
        from ruleplay.analysis.bots.hurry import hurry_for

        self._hurry = hurry_for(play.game, self._parsed)

    def advice(self, play: Play) -> int:
        """`option`, without waiting until the guide of `mcts` has learned all."""
        from ruleplay.analysis.bots.hurry import hurry_for
        from ruleplay.analysis.bots.quick_bots import guide_for

        name = guide_for(play.game, self._parsed.strength)
        guide = hurry_for(play.game, name).so_far() if name else None
        return self._searcher(play.game, play.subject).option(play, guide)

    def option(self, play: Play) -> int:
        """`choose`, as the machine's number for `Play.answer`."""
        legal = play.legal
        if len(legal) == 1:
            return legal[0]
        if self._kind is BotKind.MCTS:
            return self._searcher(play.game, play.subject).option(play, self._guide(play.game))
        if self._kind is BotKind.RANDOM:
            return play.random_option()
        if self._hurry:
            return self._hurry.option(play)
        if self._parsed.is_quick:
            from ruleplay.analysis.bots.quick_bots import option_of, own_player

            return option_of(own_player(play.game, self._parsed), play)
        return _solver(play).option(play)

    def _guide(self, game: Game) -> "Experience | None":
        from ruleplay.analysis.bots.learning.course import experience_of
        from ruleplay.analysis.bots.quick_bots import guide_for

        name = guide_for(game, self._parsed.strength)
        return experience_of(game, name.strength) if name else None

    def _searcher(self, game: Game, seat: int) -> "Searcher":
        from ruleplay.analysis.bots.mcts import Searcher

        if seat not in self._searchers or self._searchers[seat].game is not game:
            self._searchers[seat] = Searcher(game, seat, self._parsed.strength)
        return self._searchers[seat]


def _solver(play: Play) -> "Solver | Equilibrium":
    from ruleplay.analysis.solver.refusals import Unsolvable
    from ruleplay.analysis.solver.solve import best_player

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
