import json

import pytest

from tests.helpers import EVERY_GAME, run_cli


def assert_works(path):
    assert json.loads(run_cli("check", path, "--json").stdout)["diagnostics"] == []
    counts = json.loads(run_cli("test", path, "--json").stdout)
    assert counts["passed"] >= 1
    assert (counts["failed"], counts["changed"]) == (0, 0)
    assert run_cli("fmt", "--check", path).exit_code == 0


@pytest.mark.parametrize("name", ["race", "my game", 'Würfel "x" #1', "7"])
def test_a_new_game_works(tmp_path, name):
    assert run_cli("new", tmp_path / name).exit_code == 0
    assert_works(tmp_path / name / f"{name}.rules")


@pytest.mark.parametrize(("code", "sheet"), [("en", "cards.csv"), ("de", "karten.csv")])
def test_a_new_card_game_works_and_excel_can_read_its_sheet(tmp_path, code, sheet):
    assert run_cli("new", tmp_path / "fair", "--cards", "--lang", code).exit_code == 0
    assert_works(tmp_path / "fair/fair.rules")
    assert (tmp_path / "fair" / sheet).read_bytes().startswith(b"\xef\xbb\xbfName")


def test_a_new_card_game_leaves_a_sheet_of_that_name_alone(tmp_path):
    (tmp_path / "cards.csv").write_text("mine")
    assert "cards.csv" in run_cli("new", tmp_path, "--cards").stderr
    assert [(one.name, one.read_text()) for one in tmp_path.iterdir()] == [("cards.csv", "mine")]
    assert run_cli("new", tmp_path / "ours", "--cards", "--extends", "pig").exit_code == 2


@pytest.mark.parametrize("game", [*EVERY_GAME, "ludo/barriers"])
def test_a_new_house_rule_works(tmp_path, game):
    assert run_cli("new", tmp_path / "ours", "--extends", game).exit_code == 0
    assert_works(tmp_path / "ours/ours.rules")


def test_a_house_rule_finds_a_base_in_another_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run_cli("new", "race")
    run_cli("new", "more/fast", "--extends", "race/race.rules")
    text = (tmp_path / "more/fast/fast.rules").read_text()
    assert 'extends "../../race/race.rules"' in text
    assert "# phases: moving, finishing" in text
    assert_works("more/fast/fast.rules")


def test_nothing_is_overwritten(tmp_path):
    path = tmp_path / "race/race.rules"
    path.parent.mkdir()
    path.write_text("mine")
    result = run_cli("new", path.parent)
    assert (result.exit_code, path.read_text()) == (2, "mine")
    assert "exists already" in result.stderr


def test_a_file_in_place_of_the_folder(tmp_path):
    (tmp_path / "race").write_text("mine")
    assert run_cli("new", tmp_path / "race").exit_code == 2


def test_an_unknown_base_leaves_no_folder(tmp_path):
    result = run_cli("new", tmp_path / "ours", "--extends", "safira")
    assert result.exit_code == 2
    assert 'Did you mean "safiras"?' in result.stderr
    assert not (tmp_path / "ours").exists()
