"""In a plan, small definitions are looked up in tables, which must not hide their errors."""

import pytest

from ruleplay.runtime.play import GameFault
from tests.helpers import after, game_from

RULES = """
    game "Shares"
    players 1
    the table has total: Number
    define share(parts: Number):
      7 if parts is 3
      12 / parts otherwise
    turn:
      pick: active chooses parts from 0 to 4
      plan:
        total = share(parts)
        must total > 0
      active wins
"""


@pytest.mark.parametrize(("parts", "share"), [(1, 12), (2, 6), (3, 7), (4, 3)])
def test_a_definition_gives_its_value(parts, share):
    assert after(game_from(RULES), parts).values()["total"] == share


def test_a_definition_that_fails_stops_the_game_at_its_line():
    with pytest.raises(GameFault) as caught:
        after(game_from(RULES), 0)
    (found,) = caught.value.diagnostics
    assert (found.code, found.span.text) == ("division-by-zero", "parts")
