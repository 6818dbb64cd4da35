"""A small game with a hole, and the messages about errands and replays."""

import pytest

HOLES = """\
game "Holes"
players 2
option target: 3 to 30 = 9
  "How many coins win?"
die die: 1 to 6
each player has coins: 0 to 12
turn:
  act: active chooses way from 1, 2
  roll die
  "Take as many coins as the die shows."
  active.coins += die
  if active.coins >= target: active wins

example "A three gives three":
  players Ann, Ben
  Ann act: 1
  roll die: 3
  expect Ann.coins is 3

example "A six gives <img src=x onerror=alert(1)>":
  players Ann, Ben
  Ann act: 1
  roll die: 6
  expect Ann.coins is 5
"""
SOUND = HOLES.replace("0 to 12", "0 to 40")


def rules_of(game, **switches):
    return {
        "game": game,
        "variant": None,
        "players": None,
        "options": {},
        "house_rules": [],
    } | switches


def viewing_of(name, text=None, viewer=None, **changes):
    unchanged = {"rules": None, "variant": None, "house_rules": [], "options": {}}
    return {"name": name, "text": text, "viewer": viewer, "changes": unchanged | changes}


@pytest.fixture
def at_usual_priority(tmp_path, monkeypatch):
    """For a studio that starts after it. Beside other tests, an errand would hardly get a turn."""
    (site := tmp_path / "site").mkdir()
    (site / "sitecustomize.py").write_text("import os\nos.setpriority = lambda *_: None\n")
    monkeypatch.setenv("PYTHONPATH", str(site))
