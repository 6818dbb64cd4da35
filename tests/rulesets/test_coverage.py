"""No rule of these games, or of their house rules, is without an example."""

import json

import pytest

from ruleplay.sources.loader import shipped_house_rules
from tests.helpers import run_cli

GAMES = (
    *("safiras", "colour-capers", "ludo", "courtiers", "beacons", "banquet", "guilds"),
    *("kuhn-poker", "leduc-poker", "liars-dice", "goofspiel", "clock-patience", "memory"),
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
    assert report["coverage"]["missing"] == []
