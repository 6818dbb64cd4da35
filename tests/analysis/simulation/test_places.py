"""Places, payoffs and the wins of teams, from the end of one game to the reports on many."""

import csv
import json
from collections import Counter
from pathlib import Path

import pytest

import ruleplay
from tests.helpers import run_cli

SEMANTICS = Path(__file__).parents[2] / "compiler" / "semantics"
NAMES = ["Ada", "Ben", "Cem", "Dora"]
TEAMS = "team north: seats 1, 3\nteam east: seats 2, 4"
POINTS = "score = [5, 9, 7, 7][player.seat]"
LOW, HIGH = (f"{POINTS}\nplayers play for a {which} score" for which in ("low", "high"))
RACE = "seat(3) finishes\n  seat(1) drops out\n  "
OTHERS = "{seat(2), seat(3), seat(4)} win"


def ended(declarations, ending, players=4):
    text = f'game "Over"\nplayers 1 to 4\n{declarations}\nturn:\n  {ending}\n'
    text += "define seat(n: Number) = first(p in players where p.seat is n)\n"
    return ruleplay.load("a.rules", texts={"a.rules": text}, players=NAMES[:players]).start()


def payoffs(play):
    return play.game.compiled.scoring.payoffs(play.game.executor.args(play.position.state))


@pytest.mark.parametrize(
    ("declarations", "ending", "places"),
    [
        ("", "seat(2) wins", (2, 1, 2, 2)),
        ("", "{seat(1), seat(4)} win", (1, 3, 3, 1)),
        (POINTS, "game ends in a draw", (1, 1, 1, 1)),
        (HIGH, "game ends in a draw", (4, 1, 2, 2)),
        (POINTS, "game ends in a loss", None),
        (POINTS, "leaders win", (4, 1, 2, 2)),
        (POINTS, "{seat(1), seat(3)} win", (1, 3, 1, 4)),
        (f"{POINTS}, then player.seat", "leaders win", (4, 1, 3, 2)),
        (LOW, "leaders win", (1, 4, 2, 2)),
        (LOW.replace("]\n", "], then player.seat\n"), "leaders win", (1, 4, 3, 2)),
        ("", RACE + "leaders win", (4, 2, 1, 2)),
        (POINTS, RACE + "leaders win", (4, 2, 1, 3)),
        ("", RACE + OTHERS, (4, 1, 1, 1)),
        ("players play for a good place", RACE + OTHERS, (4, 2, 1, 2)),
        (f"{TEAMS}\n{POINTS}", "north wins", (1, 3, 1, 3)),
        (f"{TEAMS}\n{POINTS}\nteams are secret", "north wins", (1, 3, 1, 4)),
        (f"{TEAMS}\nplayers play alone", "seat(1) wins", (1, 2, 2, 2)),
    ],
)
def test_places(declarations, ending, places):
    play = ended(declarations, ending)
    assert play.result.places == places
    found = ruleplay.simulate(play.game, 3, engine="python").places
    expected = [[3 * (place == at) for at in (1, 2, 3, 4)] for place in places or [0] * 4]
    assert [[share.count for share in row] for row in found] == expected


@pytest.mark.parametrize(
    ("declarations", "ending", "players", "expected"),
    [
        ("", "active wins", 2, [[1, 0]]),
        ("", "players win", 2, [[1, 1]]),
        ("", "game ends in a draw", 2, [[0.5, 0.5]]),
        ("", "game ends in a loss", 2, [[0, 0]]),
        ("", "{seat(1), seat(2)} win", 3, [[0.5, 0.5, 0]]),
        (POINTS, "leaders win", 2, [[0, 1], [-4, 4]]),
        (POINTS, "leaders win", 1, [[1], [5]]),
        ("score = 9", "game ends in a loss", 2, [[0, 0], [9, 9]]),
        (HIGH, "active wins", 3, [[-3, 3, 0], [1, 0, 0]]),
        (LOW, "leaders win", 2, [[4, -4], [1, 0]]),
        (f"{HIGH}, together", "active wins", 2, [[7, 7], [1, 1]]),
        (f"{TEAMS}\n{POINTS}", "active wins", 4, [[1, 0, 1, 0], [-2, 2, -2, 2]]),
        ("players play for a good place", RACE + "leaders win", 4, [[0, 0.5, 1, 0.5]]),
    ],
)
def test_payoffs(declarations, ending, players, expected):
    assert payoffs(ended(declarations, ending, players)) == expected


@pytest.mark.parametrize(
    ("declarations", "ending", "line"),
    [
        ("", "active wins", "Ada wins after 1 turn."),
        ("", "game ends in a draw", "The game is drawn after 1 turn."),
        (
            "",
            RACE + "leaders win",
            "Cem wins after 1 turn. Places: 1. Cem, 2. Ben and Dora, 4. Ada.",
        ),
        (TEAMS, "east wins", "Ben and Dora win as team east after 1 turn."),
        (f"{TEAMS}\nteams are secret", "east wins", "Ben and Dora win after 1 turn."),
    ],
)
def test_the_last_line_of_a_trace(declarations, ending, line):
    assert f"# {line}" in ended(declarations, ending).trace().splitlines()


@pytest.mark.parametrize("name", ["leavers", "teams", "secret-teams"])
def test_both_executors_count_what_single_games_give(name):
    game, games = ruleplay.load(SEMANTICS / f"{name}.rules", players=4), 150
    found = ruleplay.simulate(game, games)
    assert found == ruleplay.simulate(game, games, engine="python")
    places, sole, shared = Counter(), Counter(), Counter()
    for index in range(games):
        play = game.start(index=index)
        while play.next:
            play.step()
        places.update(enumerate(play.result.places or ()))
        (shared if play.result.winners[1:] else sole).update(play.result.winners)
    for seat in range(4):
        assert [one.count for one in found.places[seat]] == [places[seat, n] for n in (1, 2, 3, 4)]
        assert found.sole_wins[seat].count == sole[seat]
        assert found.shared_wins[seat].count == shared[seat]


def test_a_turn_for_nobody_is_an_error():
    with pytest.raises(ruleplay.RuleplayError, match="every player has finished or dropped out"):
        ended("", "active drops out\n  if count(remaining) is 3 and active.seat is 2: active wins")


@pytest.mark.parametrize("name", ["round_number", "turn_number"])
def test_a_number_that_nothing_reads_is_not_kept(name):
    text = 'game "G"\nplayers 1\nturn:\n  go: active chooses more from yes, no\n  if {}: end round'

    def keys(condition):
        texts = {"a.rules": text.format(condition) + "\n  active wins\n"}
        play = ruleplay.load("a.rules", texts=texts).start()
        before = play.key
        play.apply(True)
        return {before, play.key}

    assert (len(keys("more")), len(keys(f"more and {name} < 5"))) == (1, 2)


def test_the_commands_report_places_and_teams(tmp_path):
    rules, trace, table, page = (tmp_path / f"a.{to}" for to in ("rules", "trace", "csv", "html"))
    rules.write_text(
        f'game "G"\nplayers 4\n{TEAMS}\noption luck: 0 to 1 = 0\n{POINTS}\n'
        "turn:\n  if luck is 0: north wins\n  east wins\n"
    )
    for command in ("run", rules, "--trace", trace), ("replay", trace):
        found = json.loads(run_cli(*command, "--json").stdout)
        assert (found["places"], found["teams"]) == ([1, 3, 1, 3], ["north", "east"] * 2)

    flags = "--games", "20", "--engine", "python", "--workers", "1"
    found = json.loads(run_cli("simulate", rules, *flags, "--json").stdout)
    assert found["team_wins"] == {"north": 1, "east": 0}
    assert (found["sole_wins"], found["shared_wins"]) == ([0] * 4, [1, 0, 1, 0])
    assert found["places"] == [[1, 0, 0, 0], [0, 0, 1, 0]] * 2
    said = run_cli("simulate", rules, *flags, "--csv", table, "--html", page).stdout
    for text in said, page.read_text("utf-8"):
        assert "Team north wins" in text and "Places" in text
    rows = [row[:4] for row in csv.reader(table.read_text("utf-8-sig").splitlines())]
    assert ["place", "Player2", "3", "1.0"] in rows and ["team_wins", "east", "", "0.0"] in rows

    compared = run_cli("compare", rules, "--vary", "luck=1", "--games", "20", "--json")
    figures = json.loads(compared.stdout)["rules"][1]["figures"]
    gains = {(one["measure"], one["team"] or one["seat"]): one["difference"] for one in figures}
    assert (gains["team_wins", "east"], gains["place", 0], gains["place", 1]) == (1, 2, -2)
