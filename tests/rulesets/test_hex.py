"""Hex beside OpenSpiel's, move for move, on seeded random games."""

import random

import pyspiel
import pytest

import ruleplay

SLOW = pytest.mark.slow


@pytest.mark.parametrize(
    ("size", "swap", "games"),
    [
        *[(2, False, 10), (11, False, 3), (19, False, 1), (4, True, 20)],
        *[pytest.param(size, False, 10, marks=SLOW) for size in range(2, 20)],
        *[pytest.param(11, swap, 100, marks=SLOW) for swap in (False, True)],
    ],
)
def test_move_for_move(size, swap, games):
    game = ruleplay.load("hex", options={"size": size}, house_rules=["swap"] * swap)
    peer, chooser = (
        pyspiel.load_game("hex", {"board_size": size, "swap": swap}),
        random.Random(size),
    )

    def action(cell):
        return ord(cell[0]) - ord("a") + size * (int(cell[1:]) - 1)

    for _ in range(games):
        play, state = game.start(), peer.new_initial_state()
        while waiting := play.next:
            assert waiting.seat == state.current_player()
            choice, legal = chooser.choice(waiting.options), state.legal_actions()
            play.apply(choice)
            if waiting.name == "swap":
                # OpenSpiel offers the swap as one more cell.
                assert size * size in legal
                if choice:
                    state.apply_action(size * size)
            else:
                assert list(map(action, waiting.options)) == [a for a in legal if a < size * size]
                state.apply_action(action(choice))
        assert state.is_terminal()
        assert play.result.winners == (state.returns().index(1),)
