"""Editors know the names in a strategy."""

import pytest
from pygments.token import Token

from ruleplay.diagnostics.spans import Source
from ruleplay.editor.highlight import RulesLexer
from ruleplay.editor.lookup import meaning_at
from ruleplay.editor.renaming import rename

GAME = """\
game "Count"
players 2
the table has total: Number
turn:
  act: active chooses amount from 1 to 3
  total += amount
  if total > 9: active wins
strategy greedy:
  for act:
    let gain = amount + 1
    if chance(1 in 2): prefer most afterwards(total) + gain
strategy other, then greedy:
  for act: prefer least amount
"""


def at(text):
    before = GAME[: GAME.index(text)].split("\n")
    return len(before), len(before[-1]) + 1


@pytest.mark.parametrize(
    ("word", "lines"),
    [
        ("amount", [5, 6, 10, 13]),
        ("total", [3, 6, 7, 11]),
        ("gain", [10, 11]),
        ("greedy", [8, 12]),
    ],
)
def test_a_name_is_renamed_in_strategies_too(tmp_path, word, lines):
    path = tmp_path / "count.rules"
    edits = rename([Source(str(path), GAME, path)], *at(word), word + "s")
    assert sorted(edit.span.line for edit in edits) == lines


@pytest.mark.parametrize(("word", "said"), [("afterwards", "move leads"), ("chance", "so many")])
def test_the_built_in_names_are_explained(word, said):
    (symbol,) = meaning_at(Source("count.rules", GAME), *at(word)).symbols
    assert said in symbol.sentence


def test_the_keywords_are_coloured():
    words = {word for token, word in RulesLexer().get_tokens(GAME) if token is Token.Keyword}
    assert {"strategy", "prefer most", "prefer least", "then"} <= words
