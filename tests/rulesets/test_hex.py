"""Hex beside OpenSpiel's, move for move, on seeded random games."""

import random

import pyspiel
import pytest

import ruleplay

SLOW = pytest.mark.slow


@pytest.mark.parametrize(
    ("size", "swap", "games"),
    [
        *[(2, False, 10), (11, False, 3), (4, True, 20)],
        *[pytest.param(size, False, 2, marks=SLOW) for size in range(2, 20)],
        *[pytest.param(11, swap, 100, marks=SLOW) for swap in (False, True)],
    ],
)
def test_move_for_move(size, swap, games):
    game = ruleplay.load("hex", options={"size": size}, house_rules=["swap"] * swap)
    peer, chooser = (
        pyspiel.load_game("hex", {"board_size": size, "swap": swap}),
        random.Random(size),
    )

    def number(cell):
        return ord(cell[0]) - ord("a") + size * (int(cell[1:]) - 1)

    for index in range(games):
        play, state = game.start(), peer.new_initial_state()
        while waiting := play.next:
            cells = {number(cell): cell for cell in waiting.options}
            if swap and len(state.history()) == 1:
                # OpenSpiel offers the swap as one more cell.
                cells[size * size] = cells.pop(state.history()[0])
            assert (waiting.seat, sorted(cells)) == (state.current_player(), state.legal_actions())
            swaps = size * size in cells and index % 2
            action = size * size if swaps else chooser.choice(sorted(cells))
            play.apply(cells[action])
            state.apply_action(action)
        assert state.is_terminal()
        assert play.result.winners == (state.returns().index(1),)
