"""Gives the inputs of a game in progress to rules that have been edited."""

from typing import NamedTuple

from ruleplay.diagnostics.spans import Source
from ruleplay.model.setup import Setup
from ruleplay.runtime import history
from ruleplay.runtime.game import Game
from ruleplay.runtime.play import Play
from ruleplay.runtime.transcript import trace_text
from ruleplay.sources.layers import Stack
from ruleplay.traces.divergence import Divergence
from ruleplay.traces.follow import Follower
from ruleplay.traces.read import Script, read_trace
from ruleplay.traces.rejudge.first_difference import Parting, find_parting
from ruleplay.traces.rejudge.other_rules import Rejudger
from ruleplay.traces.replay import MakeGame, followed, start_for


class Carried(NamedTuple):
    """`play` has the inputs for as long as the new rules take them; `stop` says why no longer."""

    play: Play
    parting: Parting | None
    stop: Divergence | None

    @property
    def differs(self) -> bool:
        """Whether anything goes otherwise than it did."""
        return bool(self.parting or self.stop)


def carried_over(play: Play, stack: Stack, setup: Setup, make: MakeGame) -> Carried:
    """The other rules are exactly these, with the same players: no option is kept."""
    script, old = _script(play), play.game
    own = make(old.stack, old.setup, script.givens, True)
    recorded = Follower(start_for(script, own), script.steps)
    followed(recorded, script)
    seated = setup._replace(players=old.players)
    other = Rejudger(start_for(script, make(stack, seated, script.givens, True)), script, recorded)
    found = followed(other, script)
    carried = Carried(found.play, find_parting(recorded, other, found.stop, True), found.stop)
    # A reader goes on through forced inputs, which the game may still be waiting for.
    were, read, are = (history.moments(one.last) for one in (play, recorded.play, found.play))
    if not carried.differs and len(read) == len(are) > len(were):
        found.play.last = are[len(were) - 1]
    return carried


def game_for(play: Play, stack: Stack, setup: Setup, make: MakeGame) -> Game:
    """The one that `carried_over` will ask for."""
    return make(stack, setup._replace(players=play.game.players), _script(play).givens, True)


def _script(play: Play) -> Script:
    return read_trace(Source("trace", trace_text(play)))
