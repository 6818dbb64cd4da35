"""Nodes that a seat cannot tell from the real one, from the guesses that the bots make."""

from functools import lru_cache

from ruleplay.adapters.encoding import Node
from ruleplay.analysis.viewpoints import Viewpoint
from ruleplay.runtime import history
from ruleplay.runtime.audiences import has_secrets

_GUESSES = 512


def resampled(node: Node, seat: int, fraction: float) -> Node:
    """A number from 0 to 1 picks the guess."""
    if not has_secrets(node.encoding.game.compiled):
        return node
    guess = _viewpoint(node, seat).start(int(fraction * _GUESSES) % _GUESSES)
    twin, *path = [*node.backwards()][::-1]
    options = [moment.option for moment in history.moments(guess.last) if moment.site]
    for real in path:
        before = real.parent
        assert before
        if before.seat == seat:  # A seat remembers in which order it has picked several things.
            twin = twin.after(real.action)
        elif real.moves > before.moves:
            twin = twin.along(twin.actions_for(options[before.moves]))
    return twin


@lru_cache(maxsize=2)
def _viewpoint(node: Node, seat: int) -> Viewpoint:
    """A search asks at one node again and again."""
    play = node.play
    play.check_seat(seat)
    return Viewpoint(play, seat)
