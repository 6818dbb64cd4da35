"""Colour Capers against the sampled figures of docs/games/colour-capers.md."""

import math
import re
from statistics import fmean, stdev

import pytest

import ruleplay
from tests.helpers import play_out

BUST = re.compile(r"\.coins: \d\d+ -> 0$", re.MULTILINE)
WALK_OR_CONQUEST = re.compile(r" (?:step|attack): ")


def busts_and_contests(play):
    """Only the busts of a turn's first payment count, which comes before any step or attack."""
    story = "\n".join(play.view().history)
    turns = re.split(r"^turn \d+: ", story, flags=re.MULTILINE)
    busts = sum(len(BUST.findall(WALK_OR_CONQUEST.split(turn)[0])) for turn in turns)
    return busts, story.count(" claim: ")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("players", "turns", "standard_error", "busts", "contests"),
    [(2, 111.3, 0.3, 2.89, 6.84), (3, 113.8, 0.2, 4.96, 13.76)],
)
def test_sampled_games_agree_with_the_figures(players, turns, standard_error, busts, contests):
    game, games = ruleplay.load("colour-capers", players=players), 2000
    plays = (play_out(game, seed=1, index=index) for index in range(games))
    rows = [(play.turns, *busts_and_contests(play)) for play in plays]
    our_turns, our_busts, our_contests = zip(*rows, strict=True)
    error = math.hypot(standard_error, stdev(our_turns) / math.sqrt(games))
    assert fmean(our_turns) == pytest.approx(turns, abs=3 * error)
    assert fmean(our_busts) == pytest.approx(busts, rel=0.08)
    assert fmean(our_contests) == pytest.approx(contests, rel=0.08)


def test_the_triangles_share_the_right_sides():
    """The pairs are read off the picture: side by side in a row, or one on top of the other."""
    rows = [range(1, 2), range(2, 5), range(5, 10), range(10, 17), range(17, 26)]
    sides = [(left, left + 1) for row in rows for left in row[:-1]]
    sides += [(1, 3), (2, 6), (4, 8), (5, 11), (7, 13), (9, 15)]
    sides += [(10, 18), (12, 20), (14, 22), (16, 24)]
    game, walked = ruleplay.load("colour-capers", players=2), set()
    for index in range(3):
        story = "\n".join(play_out(game, seed=1, index=index).view().history)
        steps = re.findall(r"\.figure: (\d+) -> (\d+)", story)
        walked |= {tuple(sorted(map(int, step))) for step in steps}
    assert walked == set(sides)
