"""Gives the inputs of a game in progress to rules that have been edited."""

from ruleplay.diagnostics.spans import Source
from ruleplay.model.setup import Setup
from ruleplay.runtime.play import Play
from ruleplay.runtime.transcript import trace_text
from ruleplay.sources.layers import Stack
from ruleplay.traces.follow import Follower
from ruleplay.traces.read import read_trace
from ruleplay.traces.rejudge.first_difference import find_parting
from ruleplay.traces.rejudge.other_rules import Rejudger
from ruleplay.traces.replay import MakeGame, Replay, followed, start_for


def carried_over(play: Play, stack: Stack, setup: Setup, make: MakeGame) -> Replay:
    """The other rules are exactly these, with the same players: no option is kept."""
    script, old = read_trace(Source("trace", trace_text(play))), play.game
    seated = setup._replace(players=old.players)
    other_game = make(stack, seated, script.givens, True)
    recorded = Follower(start_for(script, make(old.stack, old.setup, script.givens, True)), script.steps)
    verified = followed(recorded, script)
    other = Rejudger(start_for(script, other_game), script, recorded)
    found = followed(other, script)
    parting = find_parting(recorded, other, found.stop, sound=True)
    return Replay(found.play, found.stop, found.stop, found.turns, verified, parting)
