"""A game, with its bases and house rules, can come from memory."""

import pickle
from pathlib import Path

import pytest

import ruleplay
from ruleplay.diagnostics import limits
from ruleplay.sources.layers import open_stack, with_house_rule
from ruleplay.sources.loader import UnsavedLoader
from tests.helpers import RULESETS, play_out

TEXTS = {
    "base.rules": (RULESETS / "pig/pig.rules").read_text(encoding="utf-8"),
    "club/ours.rules": '\ufeffextends "../base.rules"\r\ngame "Ours"\r\n',
    "./short.rules": 'extends "club\\\\ours.rules"\nset target = 20\n',
    "shipped.rules": "extends pig\nset target = 30\n",
}


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def refused(game, texts):
    with pytest.raises(ruleplay.RuleplayError) as caught:
        ruleplay.load(game, texts=texts)
    return caught.value.diagnostics[0]


def test_a_game_with_its_base_and_a_house_rule():
    game = ruleplay.load("club/ours.rules", house_rules=["short.rules"], texts=TEXTS)
    assert (game.title, game.options["target"]) == ("Ours", 20)
    play = play_out(pickle.loads(pickle.dumps(game)))
    assert play.result == play_out(ruleplay.load("pig", options={"target": 20})).result
    assert ruleplay.replay(play.trace()).play.result == play.result


def test_texts_and_shipped_games_build_on_each_other():
    assert ruleplay.load("shipped.rules", texts=TEXTS).options["target"] == 30
    assert ruleplay.load("pig", house_rules="shipped.rules", texts=TEXTS).options["target"] == 30


def test_a_later_house_rule_comes_from_the_same_loader():
    stack = ruleplay.load("base.rules", texts=TEXTS).stack
    assert with_house_rule(stack, "short.rules")[-1].source.name == "short.rules"


@pytest.mark.parametrize("absolute", [False, True])
def test_no_file_on_disk_is_read_or_named(absolute, tmp_path):
    Path("disk.rules").write_text(TEXTS["base.rules"])
    name = tmp_path.as_posix() + "/disk.rules" if absolute else "disk.rules"
    found = refused("a.rules", {"a.rules": f'extends "{name}"\n'})
    assert (found.code, found.file, found.line) == ("missing-file", "a.rules", 1)
    assert "disk.rules" not in refused("disk", {}).help


def test_mistakes_name_the_text():
    assert refused("bsae.rules", TEXTS).help == 'Did you mean "base.rules"?'
    assert refused("a.rules", {"a.rules": 'extends "x/../a.rules"\n'}).code == "extends-cycle"
    assert refused("a.rules", {"a.rules": 'extends ""\n'}).code == "missing-file"
    large = refused("a.rules", {"a.rules": "ä" * (limits.RULE_FILE_BYTES // 2 + 1)})
    assert large.message == "The size of a.rules in bytes is over the limit of 1,000,000."


@pytest.mark.parametrize("texts", ["game", {"pig": ""}, {"a.rules": b""}, {1: ""}])
def test_texts_of_the_wrong_shape(texts):
    assert refused("pig", texts).code == "bad-request"


def test_unsaved_texts_stand_in_for_their_files_and_no_others(tmp_path):
    Path("base.rules").write_text("not saved yet")
    Path("top.rules").write_text('extends "base.rules"\n')
    loader = UnsavedLoader({str(tmp_path / "base.rules"): TEXTS["base.rules"]})
    assert open_stack("top.rules", loader=loader)[0].source.text == TEXTS["base.rules"]
