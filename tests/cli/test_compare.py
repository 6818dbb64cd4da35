import csv
import json

import pytest

from tests.analysis import small_games
from tests.helpers import run_cli


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "roll.rules").write_text(small_games.ONE_ROLL)
    (tmp_path / "hard.rules").write_text('game "Hard"\nextends "roll.rules"\nset needed = 6\n')
    return tmp_path


def compare(*arguments):
    result = run_cli("compare", *arguments, "--json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def figure(rules, measure, seat=None):
    return next(f for f in rules["figures"] if (f["measure"], f["seat"]) == (measure, seat))


def test_vary_all_tries_every_option_and_says_what_it_left_out():
    found = compare("roll.rules", "--vary", "all")
    rules = {one["name"]: one for one in found["rules"]}
    assert list(rules) == [
        "unchanged",
        *("needed=3", "needed=5", "needed=6", "idle=tails"),
        *("lucky=[]", "lucky=[1,2]", "bonus=-1", "bonus=1"),
    ]
    reasons = {one["name"]: one["reason"] for one in found["skipped"]}
    assert "must be able to lose" in reasons.pop("needed=1")
    assert list(reasons) == ["prizes"]
    for needed in (3, 5, 6):
        wins = figure(rules[f"needed={needed}"], "wins", 0)
        assert wins["interval"][0] < (4 - needed) / 6 < wins["interval"][1]
        assert wins["noise"] is False
    assert figure(rules["idle=tails"], "wins", 0)["noise"] is True


@pytest.mark.parametrize(
    ("flags", "names"),
    [
        (("--vary", "needed=2,6"), ["needed=2", "needed=6"]),
        (("--vary", "prizes=1,1,2"), ["prizes=[1,1,2]"]),
        (
            ("--vary", "prizes=3", "--vary", "prizes=[1],[]"),
            ["prizes=3", "prizes=[1]", "prizes=[]"],
        ),
        (("--vary", "idle", "--set", "needed=2"), ["idle=tails"]),
    ],
)
def test_the_values_can_be_given(flags, names):
    assert [one["name"] for one in compare("roll.rules", *flags)["rules"][1:]] == names


def test_a_house_rule_can_be_named_in_several_ways():
    ways = ("hard.rules",), ("--with", "hard.rules"), ("--set", "needed=6"), ("--vary", "needed=6")
    first, *others = (compare("roll.rules", *way)["rules"][1]["figures"] for way in ways)
    assert all(other == first for other in others)


def test_a_shipped_house_rule_needs_only_its_own_name():
    found = compare("ludo", "barriers", "ludo/barriers", "--games", 3, "--engine", "python")
    _, short, long = found["rules"]
    assert short["figures"] == long["figures"]
    assert short["changed"] > 0


def test_games_with_other_numbers_of_players_share_what_they_can():
    found = compare("snakes-and-ladders", "--vary", "players=1,3", "--games", 500)
    _, solo, three = found["rules"]
    assert figure(solo, "wins", 0)["value"] == 1
    assert figure(three, "wins", 2)["difference"] is None
    assert figure(three, "turns")["noise"] is False
    assert "Player3 wins" in run_cli("compare", "snakes-and-ladders", "--vary", "players").stdout


def test_a_value_that_is_also_a_keyword_is_named_plainly():
    found = compare("pig", "--vary", "first_roll=optional", "--games", 5, "--engine", "python")
    assert found["rules"][1]["name"] == "first_roll=optional"


def test_variants_can_be_varied():
    found = compare("safiras", "--vary", "variant", "--games", 20, "--engine", "python")
    assert [one["name"] for one in found["rules"][1:]] == [
        "variant=colour-die",
        "variant=number-die",
    ]


def test_skill_is_compared():
    found = compare("roll.rules", "tic-tac-toe", "--skill-games", 80, "--games", 100)
    assert figure(found["rules"][1], "skill")["interval"][0] > 0


def test_the_table_marks_noise_and_the_spreadsheet_agrees(folder):
    text = run_cli("compare", "roll.rules", "--vary", "idle", "--vary", "needed=6", "--csv", "c")
    section = text.stdout.partition("Player1 wins")[2].partition("\n\n")[0].splitlines()
    assert [line.endswith("may be noise") for line in section[1:]] == [False, True, False]
    assert "A clear difference: needed=6." in text.stdout
    assert "Every game came out the same: idle=tails." in text.stdout
    rows = csv.DictReader((folder / "c").read_text("utf-8-sig").splitlines())
    wins = [row for row in rows if (row["measure"], row["name"]) == ("wins", "Player1")]
    assert [row["noise"] for row in wins] == ["", "yes", "no"]


def test_the_cut_off_is_named_in_place_of_a_difference(folder):
    arguments = "pig", "--vary", "target=150", "--max-turns", 40, "--games", 1_000
    turns = figure(compare(*arguments)["rules"][1], "turns")
    assert [turns[key] for key in ("difference", "interval", "noise")] == [None] * 3
    assert turns["doubt"] == "cut-off"
    text = run_cli("compare", *arguments, "--csv", "c.csv").stdout
    row = next(line for line in text.splitlines() if "target=150" in line)
    assert row.split()[2:] == ["unknown", "some", "games", "unfinished"]
    rows = csv.DictReader((folder / "c.csv").read_text("utf-8-sig").splitlines())
    stated = {row["measure"] for row in rows if row["difference"]}
    assert stated == {"unfinished"}


def test_games_that_were_all_stopped_are_not_called_the_same():
    text = run_cli("compare", "roll.rules", "hard.rules", "--max-turns", 0).stdout
    assert "No clear difference as far as the games were played: hard.rules." in text


def test_one_game_proves_nothing():
    result = run_cli("compare", "roll.rules", "hard.rules", "--games", 1)
    assert result.exit_code == 0
    assert "A clear difference" not in result.stdout


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (("roll.rules",), "Name a second GAME"),
        (("roll.rules", "hard.rules", "--vary", "all"), "--vary works on one GAME"),
        (("roll.rules", "--vary", "neded"), 'Did you mean "needed"'),
        (("roll.rules", "--vary", "needed=7"), "from 1 to 6"),
        (("roll.rules", "--vary", "needed=1"), "must be able to lose"),
        (("roll.rules", "--vary", "needed="), "--vary"),
        (("roll.rules", "--vary", "prizes"), "Give the values to try"),
        (("roll.rules", "--vary", "players=two"), "players=3,4"),
        (("roll.rules", "--vary", "bonus=" + ",".join(map(str, range(300)))), "limit of 200"),
        (("tic-tac-toe", "--vary", "all"), "no other value to try"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_wrong_request_is_explained(arguments, said):
    result = run_cli("compare", *arguments)
    assert result.exit_code in (1, 2)
    assert said in result.stderr
