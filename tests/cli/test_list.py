import json

import pytest

from ruleplay.sources.loader import shipped_games
from tests.helpers import run_cli


def test_all_games():
    games = json.loads(run_cli("list", "--json").stdout)["games"]
    assert [game["name"] for game in games] == shipped_games()
    assert "safiras (2 to 4 players)" in run_cli("list").stdout


def test_variants_options_and_house_rules():
    found = json.loads(run_cli("list", "safiras", "--json").stdout)
    assert [one["name"] for one in found["variants"]] == ["both-dice", "colour-die", "number-die"]
    assert (len(found["options"]), len(found["house_rules"])) == (5, 4)
    assert "Who goes first?" in run_cli("list", "safiras").stdout


def test_it_shows_the_value_in_force():
    assert "target = 50" in run_cli("list", "pig", "--set", "target=50").stdout


@pytest.mark.parametrize("game", shipped_games())
def test_everything_that_is_listed_is_explained(game):
    found = json.loads(run_cli("list", game, "--json").stdout)
    assert all(one["about"] for one in (found, *found["variants"], *found["house_rules"]))
    assert all(option["question"] for option in found["options"])
