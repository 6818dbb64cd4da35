"""All shipped examples pass. No rule of these games or their house rules is without one."""

import json

import pytest

from ruleplay.sources.loader import shipped_games, shipped_house_rules
from tests.helpers import run_cli

GAMES = (
    *("safiras", "colour-capers", "ludo", "courtiers", "beacons", "banquet", "guilds"),
    *("kuhn-poker", "leduc-poker", "liars-dice", "goofspiel", "clock-patience", "memory"),
    *("battleship", "hearts", "skat"),
)
HOUSE_RULES = [
    pytest.param(f"{game}/{rule}", marks=pytest.mark.slow)
    for game in GAMES
    for rule in shipped_house_rules(game)
]


@pytest.mark.parametrize("name", [*GAMES, *HOUSE_RULES])
def test_the_examples_exercise_every_part(name):
    report = json.loads(run_cli("test", name, "--coverage", "--json").stdout)
    assert report["failed"] == 0
    assert report["passed"] >= 5 or name not in GAMES
    assert report["coverage"]["missing"] == []


@pytest.mark.parametrize("game", [name for name in shipped_games() if name not in GAMES])
def test_the_examples_of_the_other_games_pass(game):
    counts = json.loads(run_cli("test", game, "--json").stdout)
    assert counts["failed"] == 0
    assert counts["passed"] >= 5
