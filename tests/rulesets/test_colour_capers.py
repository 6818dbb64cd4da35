"""Colour Capers against the sampled figures of docs/games/colour-capers.md."""

import math
import re

import pytest

import ruleplay
from ruleplay.machine.native.playouts import Playouts
from ruleplay.machine.results import ENDING, TURNS, UNFINISHED, Counter
from tests.helpers import play_out

BUSTS, CONTESTS = Counter(0), Counter(1)


def counters_for(compiled):
    """Only the busts of a turn's first payment count. Each contest reveals one `offer`."""
    payment = next(
        one.span for one in compiled.tree.turn.lines if getattr(one, "name", "") == "coins"
    )
    counters = {}
    for number, note in enumerate(compiled.notes):
        paying = any(payment.line <= call.line <= payment.end_line for call in note.calls)
        if (note.kind, note.name) == ("event", "bust") and paying:
            counters[number] = BUSTS
        elif (note.kind, note.name) == ("reveal", "offer"):
            counters[number] = CONTESTS
    return counters


@pytest.mark.slow
@pytest.mark.parametrize(
    ("players", "turns", "standard_error", "busts", "contests"),
    [(2, 111.3, 0.3, 2.89, 6.84), (3, 113.8, 0.2, 4.96, 13.76)],
)
def test_sampled_games_agree_with_the_figures(players, turns, standard_error, busts, contests):
    compiled, games = ruleplay.load("colour-capers", players=players).compiled, 20_000
    played = Playouts(compiled.program, counters_for(compiled)).play(1, range(games), 10_000)
    lengths = played.results[TURNS]
    assert len(lengths) == games
    assert UNFINISHED not in played.results[ENDING]
    error = math.hypot(standard_error, lengths.std() / math.sqrt(games))
    assert lengths.mean() == pytest.approx(turns, abs=3 * error)
    assert played.counts[BUSTS.first] / games == pytest.approx(busts, rel=0.08)
    assert played.counts[CONTESTS.first] / games == pytest.approx(contests, rel=0.08)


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
