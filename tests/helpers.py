"""What many tests need."""

import textwrap
from pathlib import Path

import pytest
from click.testing import CliRunner

from ruleplay.cli.main import ruleplay
from ruleplay.diagnostics.spans import Source
from ruleplay.model.setup import Setup
from ruleplay.runtime.game import Game
from ruleplay.sources.layers import stack_of
from ruleplay.sources.loader import shipped_games

ROOT = Path(__file__).parent.parent
RULESETS = ROOT / "rulesets"
SHIPPED_FILES = sorted(RULESETS.glob("*/*.rules"))
TRICKS = ("hearts", "skat")
QUICK_GAMES = ("courtiers", "four-in-a-row", "kuhn-poker", "ludo", "mau-mau", "pig", "safiras")
EVERY_GAME = [
    pytest.param(name, marks=[pytest.mark.slow] * (name not in QUICK_GAMES))
    for name in shipped_games()
]
"""For tests that take long over all: `make test` tries one game of each sort."""
EVERY_FILE = [
    pytest.param(path, marks=[pytest.mark.slow] * (path.parent.name not in QUICK_GAMES))
    for path in SHIPPED_FILES
]
"""Likewise, with house rules."""


def shipped_id(path):
    return f"{path.parent.name}/{path.stem}"


def stack_from(text, name="test.rules"):
    return stack_of(Source(name, textwrap.dedent(text).lstrip("\n")))


def game_from(text, **setup):
    return Game(stack_from(text), Setup(**setup))


def run_cli(*arguments, **options):
    """A command's result. An exception other than an exit fails the test."""
    return CliRunner().invoke(
        ruleplay, list(map(str, arguments)), catch_exceptions=False, **options
    )


def after(game, *inputs, seed=0):
    play = game.start(seed)
    for value in inputs:
        play.apply(value)
    return play


def play_out(game, seed=0, index=0, **limit):
    play = game.start(seed, index, **limit)
    while play.next:
        play.step()
    return play
