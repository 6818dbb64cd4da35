"""`measure` and `pace` in an editor."""

import pytest

from ruleplay.diagnostics.spans import Source
from ruleplay.editor.lookup import meaning_at

LINES = [
    'game "Purses"',
    "players 2",
    "each player has coins: 0 to 9",
    '  "What you own."',
    "measure wealth = player.coins",
    '  "How rich do players get?"',
    "pace: 10 seconds a turn",
    "turn: active wins",
]


@pytest.mark.parametrize(
    ("line", "word", "said"),
    [(5, "wealth", "How rich"), (5, "coins", "What you own"), (7, "seconds", "How long a turn")],
)
def test_their_words_are_explained(line, word, said):
    source = Source("a.rules", "\n".join(LINES) + "\n")
    meaning = meaning_at(source, line, LINES[line - 1].index(word) + 2)
    assert meaning.symbols[0].sentence.startswith(said)
