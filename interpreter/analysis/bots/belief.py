"""What one seat may believe of the secrets, given all that it has observed."""

from ruleplay.analysis.bots.beliefs import Worlds
from ruleplay.analysis.bots.card_beliefs import worlds_for
from ruleplay.analysis.bots.information_sets import Sight, steps_of
from ruleplay.machine import stream
from ruleplay.machine.instructions import State
from ruleplay.runtime.audiences import has_secrets
from ruleplay.runtime.game import Game
from ruleplay.runtime.history import Moment, since
from ruleplay.runtime.play import Play
from ruleplay.runtime.wide_moves import in_steps


class Belief:
    """Serves any plays of a game, and is quickest along one."""

    def __init__(self, game: Game, seat: int) -> None:
        self.game, self._seat = game, seat
        self._sight = Sight(game.compiled, game.executor, seat)
        self._key = 0
        self._last: Moment | None = None
        self._worlds: Worlds | None = None

    def states(self, play: Play, count: int) -> list[State]:
        """So many equally likely states that the seat cannot tell from the play's; fewer only if
        they are all, in exact proportion. They depend only on the play's seed and index and on
        what the seat has observed."""
        if not has_secrets(self.game.compiled):
            return [play.position.state]
        # A stream of its own, so that the guesses tell nothing of the rolls to come.
        key = stream.game_key(play.stream_key, self._seat)
        fresh = since(self._last if key == self._key else None, play.last)
        steps = list(steps_of([*in_steps(self.game.executor, fresh)]))
        if fresh and fresh[0].previous is None:
            first = steps[0].before if steps else play.position.state
            self._worlds = worlds_for(self.game, self._sight, first, key)
        assert self._worlds
        self._last = None  # An interrupted call must leave nothing half read.
        for step in steps:
            self._worlds.see(self._sight.seen(step))
        self._key, self._last = key, play.last
        return (self._worlds.states() * count)[:count]
