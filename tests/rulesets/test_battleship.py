"""Battleship against a referee that knows only the names of the placements."""

import re

import pytest

import ruleplay
from tests.helpers import after, run_cli

LENGTHS = {"carrier": 5, "battleship": 4, "cruiser": 3, "submarine": 3, "destroyer": 2}
SEA = {(column, row) for column in range(10) for row in range(10)}


def cells(name):
    ends = [(ord(c) - ord("a"), int(r) - 1) for c, r in re.findall(r"([a-j])(\d+)", name)]
    (left, low), (right, high) = ends[0], ends[-1]
    return frozenset((c, r) for c in range(left, right + 1) for r in range(low, high + 1))


def berths(length, fleet, gap):
    near = range(-gap, gap + 1)
    free = SEA - {(c + x, r + y) for ship in fleet for c, r in ship for x in near for y in near}
    lines = (
        frozenset((c + step * x, r + step * y) for step in range(length))
        for c, r in SEA
        for x, y in ((1, 0), (0, 1))
    )
    return {line for line in lines if line <= free}


@pytest.mark.parametrize("games", [1, pytest.param(30, marks=pytest.mark.slow)])
@pytest.mark.parametrize("touch", [True, False])
def test_every_move_and_report_is_the_referees(touch, games):
    game = ruleplay.load("battleship", players=["A", "B"], options={"ships_touch": touch})
    for seed in range(games):
        play, fleets, shots = game.start(seed), ({}, {}), (set(), set())

        def step(play=play):
            site, option = play.site, play.legal[len(play.legal) * 7 // (11 + seed % 9)]  # noqa: B023
            play.answer(option)
            return cells(site.text(option))

        def offered(play=play):
            return {cells(play.site.text(option)) for option in play.legal}

        for fleet in fleets:
            for ship, length in LENGTHS.items():
                assert offered() == berths(length, fleet.values(), int(not touch))
                fleet[ship] = step()
        rival, sunk = 0, set()
        while len(sunk) < len(LENGTHS):
            rival = 1 - rival
            assert set().union(*offered()) == SEA - shots[rival]
            shots[rival].update(step())
            sunk = {ship for ship, under in fleets[rival].items() if under <= shots[rival]}
            seen, name = play.view(1 - rival).values, "AB"[rival]
            hits = set().union(*map(cells, seen[f"{name}.hits"]))
            assert hits == shots[rival] & set().union(*fleets[rival].values())
            assert len(seen[f"{name}.misses"]) == len(shots[rival] - hits)
            assert seen[f"{name}.wrecks"] == sunk and f"{name}.berth[carrier]" not in seen
        assert play.result.winners == (1 - rival,)


def test_a_seat_rejudges_its_hits_without_the_others_fleet(tmp_path):
    trace, rule = tmp_path / "game.trace", tmp_path / "count.rules"
    fleet = ["a1_to_e1", "b3_to_b6", "j8_to_j10", "d5_to_f5", "g3_to_h3"]
    play = after(ruleplay.load("battleship", players=["A", "B"]), *fleet, *fleet, "j9", "j9")
    trace.write_text(play.trace())
    rule.write_text("extends battleship\nthe table has n: Number\nafter phase firing: n += 1\n")
    shown = run_cli("replay", trace, "--as", "A", "--with", rule).output
    assert "in all that A sees" in shown and "B.hits: gains j9" in shown
    assert "B.berth" not in shown
