"""Editors know the names in `shape` lines, and both owners of an attribute."""

import pytest

from ruleplay.diagnostics.spans import Source
from ruleplay.editor.lookup import meaning_at
from ruleplay.editor.renaming import rename

GAME = """\
game "Ferries"
players 2
kind Boat: ferry, raft
shape ferry: 2 in a row
board lake:
  grid 3 by 3
each player has berth for each boat: optional Placement
each player has crew for each Boat: 0 to 3
turn:
  moor: active chooses place from placements(ferry)
  active.berth[ferry], active.crew[raft] = place, count(place.fields)
  active wins
"""


def at(text):
    before = GAME[: GAME.index(text)].split("\n")
    return len(before), len(before[-1]) + 1


@pytest.mark.parametrize(
    ("word", "lines"), [("ferry", [3, 4, 10, 11]), ("Boat", [3, 7, 8]), ("berth", [7, 11])]
)
def test_a_name_is_renamed_wherever_it_stands(tmp_path, word, lines):
    path = tmp_path / "ferries.rules"
    edits = rename([Source(str(path), GAME, path)], *at(word), word + "s")
    assert sorted(edit.span.line for edit in edits) == lines


@pytest.mark.parametrize(
    ("word", "said"), [("Placement", "lie"), ("placements(", "lie"), ("fields)", "placement")]
)
def test_the_built_in_names_are_explained(word, said):
    (symbol,) = meaning_at(Source("ferries.rules", GAME), *at(word)).symbols
    assert said in symbol.sentence
