"""Both executors against docs/internals/random.md, whose vectors come from a program in C."""

import re

import pytest

from ruleplay.machine import stream
from ruleplay.machine.native.playouts import Playouts
from ruleplay.machine.results import SCORES
from tests.helpers import ROOT, game_from, play_out

PAGE = (ROOT / "docs/internals/random.md").read_text(encoding="utf-8")
VECTORS = re.findall(r"^\| (-?\d+) \| (\d+) \| `(\w+)` \| (.*) \| (.*) \|$", PAGE, re.MULTILINE)
SPECIFIED = {}
exec(re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1], SPECIFIED)

DIGITS = """
    game "Digits"
    players 1
    die die: {faces}
    each player has digits: 0 to 99999999
    score = player.digits
    turn:
      phase only:
        repeat 8 times:
          forced: active chooses one from 1
          roll die
          active.digits = 10 * active.digits + die
        active wins
"""


def rolls_on_both_executors(faces, seed, index):
    game = game_from(DIGITS.format(faces=faces))
    played = Playouts(game.compiled.program, {}).play(seed, range(index, index + 1), 1)
    assert (played.results[SCORES, 0],) == play_out(game, seed, index).result.scores
    return list(map(int, str(played.results[SCORES, 0])))


def test_the_page_has_its_vectors():
    assert len(VECTORS) == 5


@pytest.mark.parametrize(("seed", "index", "key", "numbers", "rolls"), VECTORS)
def test_vectors(seed, index, key, numbers, rolls):
    seed, index, key = int(seed), int(index), int(key, 16)
    assert stream.game_key(seed, index) == SPECIFIED["key"](seed, index) == key
    for position, number in enumerate(map(int, numbers.split(","))):
        assert stream.below(key, position, 2**31) == SPECIFIED["number"](key, position) == number
    assert rolls_on_both_executors("1 to 6", seed, index) == list(map(int, rolls.split(",")))


def test_repeated_faces_are_weights_in_rising_order():
    key = SPECIFIED["key"](3, 4)
    expected = [(1, 2, 5)[SPECIFIED["pick"](key, position, [1, 2, 3])] for position in range(8)]
    assert rolls_on_both_executors("5, 2, 5, 1, 5, 2", 3, 4) == expected
