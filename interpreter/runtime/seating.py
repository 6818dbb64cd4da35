"""A game for as many as may play it."""

from ruleplay.compiler.compose import compose
from ruleplay.compiler.rules import player_counts
from ruleplay.model.setup import Setup
from ruleplay.runtime.game import Game
from ruleplay.sources.layers import Stack


def fully_seated(stack: Stack, setup: Setup, wanted: int = 0) -> Game:
    """With the players of `setup`, or else as many as are `wanted`, or else the most allowed."""
    if setup.players is None:
        counts = player_counts(compose(stack, setup.variant))
        setup = setup._replace(players=wanted if wanted in counts else counts[-1])
    return Game(stack, setup)
