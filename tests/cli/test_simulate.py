import csv
import json
import shlex
from html.parser import HTMLParser

import pytest

from tests.analysis import small_games
from tests.helpers import run_cli
from tests.render.samples import HOSTILE


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "roll.rules").write_text(small_games.ONE_ROLL)
    (tmp_path / "fragile.rules").write_text(small_games.FRAGILE)
    (tmp_path / "race.rules").write_text(small_games.RACE)
    return tmp_path


def document(*arguments):
    result = run_cli(*arguments, "--json")
    assert result.exit_code == 0, result.output
    assert not result.stderr
    return json.loads(result.stdout)


def test_the_json_has_the_fixed_keys():
    found = document("simulate", "roll.rules", "--games", 60_000)
    assert found["games"] == 60_000
    assert [*found["wins"], found["draws"]] == pytest.approx([1 / 2, 1 / 3, 1 / 6], abs=0.01)
    assert found["unfinished"] == 0
    assert (found["turns"]["mean"], found["turns"]["sd"]) == (1, 0)
    assert found["games_per_second"] > 0
    low, high = found["intervals"]["wins"][0]
    assert low < found["wins"][0] < high


def test_without_a_finished_game_the_turns_are_null():
    arguments = "simulate", "roll.rules", "--max-turns", 0, "--html", "a.html", "--csv", "a.csv"
    found = document(*arguments)
    assert (found["unfinished"], found["turns"]["mean"], found["scores"]) == (1, None, None)
    assert "stopped after 0 turns" in run_cli(*arguments).stdout


@pytest.mark.parametrize(
    ("arguments", "doubt", "said"),
    [
        (("jackpot.rules", "--games", 100), "constant", "up to 3.70 % of all games may still"),
        (("jackpot.rules", "--games", 1_000), "skewed", "Too skewed: a few games decide"),
        (("roll.rules", "--max-turns", 1), "cut-off", ", if finished"),
    ],
)
def test_every_format_says_when_a_mean_is_in_doubt(folder, arguments, doubt, said):
    (folder / "jackpot.rules").write_text(small_games.JACKPOT)
    if doubt == "cut-off":
        slow = small_games.ONE_ROLL.replace("    after(active) wins\n", "")
        (folder / "roll.rules").write_text(slow)
    score = document("simulate", *arguments, "--csv", "a.csv", "--html", "a.html")["scores"][0]
    assert score["doubt"] == doubt
    assert score["interval"][0] < score["interval"][1]
    rows = csv.DictReader((folder / "a.csv").read_text("utf-8-sig").splitlines())
    row = next(row for row in rows if row["measure"] == "score_mean")
    assert [float(row["low"]), float(row["high"]), row["doubt"]] == [*score["interval"], doubt]
    assert said in (folder / "a.html").read_text("utf-8")
    assert said in run_cli("simulate", *arguments).stdout


def test_unfinished_games_for_skill_are_named():
    arguments = "simulate", "tic-tac-toe", "--max-turns", 4, "--skill-games", 2, "--games", 2
    assert document(*arguments)["skill"]["unfinished"] == 1
    assert "For skill, 2 games stopped unfinished" in run_cli(*arguments).stdout


@pytest.mark.parametrize("games", [1, 2])
def test_the_fewest_games_give_a_report(games):
    result = run_cli("simulate", "roll.rules", "--games", games, "--html", "a.html", "--csv", "a")
    assert result.exit_code == 0
    assert f"One roll: {games} game" in result.stdout


@pytest.mark.parametrize("flags", [(), ("--engine", "python"), ("--bots", "mcts:5,best")])
def test_the_workers_do_not_change_the_result(flags):
    found = [
        document("simulate", "tic-tac-toe", "--games", 60, "--workers", workers, *flags)
        | {"games_per_second": 0}
        for workers in (1, 3)
    ]
    assert found[0] == found[1]


@pytest.mark.parametrize("bots", ["random", "mcts:10,random"])
def test_game_57_can_be_run_alone(bots):
    def sums(games):
        found = document("simulate", "pig", *flags, "--games", games)
        return [round(mean * games) for mean in (found["turns"]["mean"], *found["wins"])]

    flags = "--seed", 8, "--bots", bots, "--set", "target=30"
    alone = document("run", "pig", *flags, "--index", 57)
    assert [more - fewer for more, fewer in zip(sums(58), sums(57), strict=True)] == [
        alone["turns"],
        *(seat in alone["winners"] for seat in (0, 1)),
    ]


@pytest.mark.parametrize(
    "arguments",
    [
        ("simulate", "fragile.rules", "--players", '"Ann, Jr.",O\'Neill', "--seed", 5),
        ("simulate", "fragile.rules", "--bots", "mcts:2,random", "--games", 5_000),
        ("compare", "fragile.rules", "--set", "room=100", "--vary", "room"),
    ],
)
def test_a_fault_comes_with_the_command_that_shows_it(arguments):
    result = run_cli(*arguments)
    assert result.exit_code == 1
    assert "error[out-of-range]" in result.stderr
    command = shlex.split(result.stderr.partition("To see it: ")[2])
    alone = run_cli(*command[1:])
    assert alone.exit_code == 1
    assert "roll die: 100" in alone.stdout
    assert "error[out-of-range]" in alone.stderr


def test_skill_is_measured_in_every_seat():
    skill = document("simulate", "tic-tac-toe", "--skill-games", 39)["skill"]
    assert skill["games"] == 40
    assert skill["wins"] == pytest.approx(sum(skill["by_seat"]) / 2)
    assert skill["interval"][0] > skill["random_wins"]
    assert skill["random_wins"] == pytest.approx((737 / 1260 + 121 / 420) / 2, abs=0.01)


def test_a_spreadsheet_runs_no_name_as_a_formula(folder):
    found = document("simulate", "roll.rules", "--players", "=1+1,Zoë", "--csv", "out.csv")
    rows = list(csv.DictReader((folder / "out.csv").read_text("utf-8-sig").splitlines()))
    wins = {row["name"]: float(row["value"]) for row in rows if row["measure"] == "wins"}
    assert wins == {"'=1+1": found["wins"][0], "Zoë": found["wins"][1]}
    lengths = [row for row in rows if row["measure"] == "turns_count"]
    assert [(row["at"], row["value"]) for row in lengths] == [("1", "10000")]


def test_the_page_keeps_text_as_text_and_needs_nothing_else(folder):
    (folder / "race.rules").write_text(small_games.RACE.replace("Race", HOSTILE))
    document("simulate", "race.rules", "--players", HOSTILE, "--skill", "--html", "out.html")
    tags, links, text = set(), [], []

    class Reader(HTMLParser):
        def handle_starttag(self, tag, attributes):
            tags.add(tag)
            links.extend(value for name, value in attributes if name in ("src", "href"))

        def handle_data(self, data):
            text.append(data)

    Reader().feed((folder / "out.html").read_text("utf-8"))
    assert not tags & {"script", "img"}
    assert links == ["data:,"]
    assert {HOSTILE, f"{HOSTILE} wins", "shortcut", "goal", "Length in turns"} <= set(text)


@pytest.mark.parametrize(
    ("flags", "status", "said"),
    [
        (("--games", 0), 2, "--games"),
        (("--bots", "random,random,random"), 2, "3 bots for 2 seats"),
        (("--bots", "clever"), 2, 'no bot called "clever"'),
        (("--csv", "nowhere/out.csv"), 2, "There is no folder"),
        (("--html", "."), 2, "is a directory"),
        (("--csv", "out", "--html", "./out"), 2, "the same file"),
        (("--turn", 3), 2, "--turn needs --from"),
        (("--from", "missing.trace"), 2, "missing.trace"),
    ],
)
def test_a_wrong_request_is_explained(flags, status, said):
    result = run_cli("simulate", "kuhn-poker", *flags)
    assert result.exit_code == status
    assert said in result.stderr


class TestFromATrace:
    @pytest.fixture(autouse=True)
    def trace(self, folder):
        (folder / "pig.trace").write_text(
            "game pig\nset target = 10\nplayers Ann, Ben\n"
            "roll die: 6\nAnn act: hold\n"
            "roll die: 5\nBen act: roll\nroll die: 4\n"
        )

    def test_simulate_and_solve_agree(self):
        for flags in ((), ("--turn", 1), ("--set", "target=20"), ("pig", "--turn", 0)):
            exact = document("solve", "--from", "pig.trace", *flags)
            found = document("simulate", "--from", "pig.trace", *flags, "--games", 40_000)
            assert found["players"] == ["Ann", "Ben"]
            assert found["wins"] == pytest.approx(exact["wins"], abs=0.01)

    def test_turn_0_is_the_whole_game(self):
        whole = document("simulate", "pig", "--set", "target=10")
        assert document("simulate", "--from", "pig.trace", "--turn", 0)["wins"] == whole["wins"]

    def test_run_keeps_the_beginning_and_records_its_bots(self, folder):
        flags = "--bots", "mcts:20,best", "--seed", 4
        document("run", "--from", "pig.trace", *flags, "--trace", "on.trace")
        text = (folder / "on.trace").read_text()
        assert 'seed 4, index 0, bots "mcts:20", best' in text
        assert text.index("roll die: 6") < text.index("roll die: 5") < text.index("roll die: 4")
        assert document("replay", "on.trace")["finished"]

    def test_a_recorded_game_goes_on_as_it_did(self, folder):
        flags = "--bots", "mcts:20,random", "--seed", 4
        document("run", "pig", *flags, "--trace", "whole.trace")
        document("run", "--from", "whole.trace", "--turn", 5, *flags, "--trace", "again.trace")
        whole, again = ((folder / name).read_text() for name in ("whole.trace", "again.trace"))
        assert again.partition("players")[2] == whole.partition("players")[2]

    def test_inputs_that_the_other_rules_refuse_are_a_finding(self):
        flags = "simulate", "--from", "pig.trace", "--set", "target=6"
        result = run_cli(*flags)
        assert result.exit_code == 1
        assert "pig.trace:5" in result.stderr

    def test_a_turn_that_is_not_over_is_refused(self):
        result = run_cli("simulate", "--from", "pig.trace", "--turn", 2)
        assert result.exit_code == 2
        assert "from 0 to 1" in result.stderr


def test_shared_wins_are_explained_only_where_they_occur(folder):
    (folder / "all.rules").write_text('game "All"\nplayers 2\nturn: players win\n')
    assert "Some wins were shared." in run_cli("simulate", "all.rules", "--games", 10).stdout
    assert "shared" not in run_cli("simulate", "roll.rules", "--games", 100).stdout
