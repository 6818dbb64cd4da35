"""Traces that a release recorded with a result that contradicted the manual. Never edit them."""

from pathlib import Path

import ruleplay

FOLDER = Path(__file__).parent / "corrected"


def test_active_in_a_later_block():
    found = ruleplay.replay(FOLDER / "later-active.trace").divergence
    assert (found.kind, found.line) == ("effect", 9)
    assert 'Here they give "A.coins: 0 -> 1"' in found.diagnostic.help
