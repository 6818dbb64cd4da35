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
    assert (len(found["options"]), len(found["house_rules"])) == (5, 6)
    assert "Who goes first?" in run_cli("list", "safiras").stdout


def test_it_shows_the_value_in_force():
    assert "target = 50" in run_cli("list", "pig", "--set", "target=50").stdout


@pytest.mark.parametrize("game", shipped_games())
def test_everything_that_is_listed_is_explained(game):
    found = json.loads(run_cli("list", game, "--json").stdout)
    assert all(one["about"] for one in (found, *found["variants"], *found["house_rules"]))
    assert all(option["question"] for option in found["options"])


def test_games_are_grouped_and_say_what_they_show():
    games = {one["name"]: one for one in json.loads(run_cli("list", "--json").stdout)["games"]}
    groups = {
        **{"pig": "dice", "ludo": "tracks", "tic-tac-toe": "grids", "mau-mau": "cards"},
        **{"clock-patience": "cards", "skat": "cards", "guilds": "card-abilities"},
    }
    assert {name: games[name]["group"] for name in groups} == groups
    assert games["tic-tac-toe"]["shows"] == ["grid", "lines"]
    assert {"spreadsheet", "abilities", "secrets"} <= set(games["guilds"]["shows"])
    shown = run_cli("list").stdout
    assert shown.index("Dice, without") < shown.index("  pig (") < shown.index("Boards with")
    assert "shapes" in games["battleship"]["shows"] and "list/" not in shown
    assert all(shown.count(f"\n  {name} (") == 1 for name in games)


def test_an_unknown_game_is_answered_with_all_that_there_are():
    said = run_cli("run", "no-such-game").output
    assert [name for name in shipped_games() if name not in said] == []
