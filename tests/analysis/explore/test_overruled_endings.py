"""A win that `before win` always gives to somebody else is still reached."""

import json

from tests.helpers import run_cli

LAST_LOSES = """game "Last loses"
players 2
the table has heap: 0 to 3 = 3
turn:
  take: active chooses amount from 1 to min(2, heap)
  heap -= amount
  if heap is 0: active wins
before win: players - winners win
"""


def test_it_is_not_said_never_to_fire(tmp_path):
    (tmp_path / "last.rules").write_text(LAST_LOSES)
    report = json.loads(run_cli("check", tmp_path / "last.rules", "--deep", "--json").stdout)
    assert report["diagnostics"] == report["never_fired"] == []
