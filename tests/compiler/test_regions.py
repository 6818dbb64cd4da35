"""Regions and distances on boards of every sort and size, beside SciPy's graph routines."""

import random

import numpy as np
import pytest
from scipy.sparse.csgraph import connected_components, shortest_path

from ruleplay.machine.native.playouts import Playouts
from ruleplay.machine.results import SCORES
from tests.helpers import game_from, play_out


def tangle(count):
    chance = random.Random(count)
    pairs = (chance.sample(range(1, count + 1), 2) for _ in range(2 * count))
    return f"fields 1 to {count}\n  link " + ", ".join(f"{a} to {b}" for a, b in pairs)


BOARDS = {
    "one word": "grid 9 by 7",
    "holes and walls": "grid 8 by 8\n  remove fields c3 to c6\n  remove link e1 to f1, f1 to e1",
    "rhombus": "hexagons 12 by 11",
    "hexagon": "hexagons 6",
    "triangles": "triangles 9",
    "ring": "ring 1 to 130",
    "small tangle": tangle(20),
    "large tangle": tangle(140),
}
RULES = """
game "Probe"
players 1
board b:
  {board}
the table has stones: set of Field
the table has one: Field = first(fields)
the table has two: Field = first(fields)
the table has region: set of Field
the table has sizes: list of up to 140 Number
the table has steps: list of up to 5 Number
define known(steps: optional Number):
  -1 if steps is none
  steps otherwise
score = count(region) + 200 * count(sizes) + 30000 * sum(steps)
turn:
  repeat count(fields) / 2 times:
    put: active chooses cell from fields - stones
    add cell to stones
    two, one = one, cell
  region = connected(one, stones)
  sizes = [count(group) for each group in regions(stones)]
  steps = [known(distance(one, two)), known(distance(one, last(fields))),
      known(distance(first(fields), two)), known(distance(one, stones - region)),
      known(distance(region, two))]
  active wins
"""


@pytest.mark.parametrize("name", BOARDS)
def test_random_sets(name):
    game = game_from(RULES.format(board=BOARDS[name]))
    board, index = game.compiled.board, game.compiled.fields.index
    links = np.zeros((len(index), len(index)))
    for field in board.fields.values():
        links[index[field.name], [index[end] for end in board.neighbours(field)]] = 1
    far = shortest_path(links, unweighted=True)
    for seed in range(3):
        values = play_out(game, seed).values()
        stones = sorted(index[stone] for stone in values["stones"])
        one, two = index[values["one"]], index[values["two"]]
        _, labels = connected_components(links[np.ix_(stones, stones)], directed=False)
        region = [s for s, n in zip(stones, labels, strict=True) if n == labels[stones.index(one)]]
        assert sorted(index[field] for field in values["region"]) == region
        assert list(values["sizes"]) == list(np.bincount(labels))
        steps = [far[one, two], far[one, -1], far[0, two]]
        steps += [min(far[one, [s for s in stones if s not in region]], default=np.inf)]
        steps += [min(far[region, two])]
        assert list(values["steps"]) == [-1 if n == np.inf else n for n in steps]


@pytest.mark.parametrize("name", ["large tangle", pytest.param("rhombus", marks=pytest.mark.slow)])
def test_native_code_agrees(name):
    game = game_from(RULES.format(board=BOARDS[name]))
    native = Playouts(game.compiled.program, {}).play(1, range(3), 10)
    scores = [play_out(game, 1, index).result.scores[0] for index in range(3)]
    assert native.results[SCORES].tolist() == scores
