"""Reversi and draughts beside OpenSpiel's, move for move, on seeded random games."""

import random
import re

import pyspiel
import pytest

import ruleplay
from ruleplay.model.looks import COLOURS
from ruleplay.render.board import board_svg
from ruleplay.render.terminal.position import position_lines
from ruleplay.render.terminal.text import plain
from tests.helpers import game_from


def cells(rows, signs):
    """The names of the cells with one of some signs. `rows` begins with row 1."""
    return {
        f"{column}{number}"
        for number, row in enumerate(rows, 1)
        for column, sign in zip("abcdefgh", row, strict=True)
        if sign in signs
    }


def discs(state):
    rows = [line.split()[1:-1] for line in str(state).splitlines()[2:10]]
    return {"Player1.discs": cells(rows, "x"), "Player2.discs": cells(rows, "o")}


def men_and_kings(state):
    rows = [line[1:] for line in str(state).splitlines()[7::-1]]
    signs = {"Player1.men": "o", "Player1.kings": "8", "Player2.men": "+", "Player2.kings": "*"}
    return {name: cells(rows, sign) for name, sign in signs.items()}


def compare(ours, theirs, position, games):
    """Gives the winners of each game, and how often a player moved twice in a row or passed."""
    game, peer, chooser = ruleplay.load(ours), pyspiel.load_game(theirs), random.Random(ours)
    outcomes, unusual = set(), 0
    for _ in range(games):
        play, state, mover = game.start(), peer.new_initial_state(), None
        while waiting := play.next:
            assert waiting.seat == state.current_player()
            actions = {state.action_to_string(action): action for action in state.legal_actions()}
            assert sorted(map("".join, waiting.options)) == sorted(actions)
            option = chooser.choice(waiting.options)
            unusual, mover = unusual + (option == "pass" or waiting.seat == mover), waiting.seat
            play.apply(option)
            state.apply_action(actions["".join(option)])
            values, expected = play.values(), position(state)
            assert {name: set(values[name]) for name in expected} == expected
        assert state.is_terminal()
        returns = state.returns()
        assert play.result.winners == tuple(seat for seat in (0, 1) if returns[seat] > 0)
        assert (play.result.ending == "draw") == (returns == [0, 0])
        outcomes.add(play.result.winners)
    return outcomes, unusual


each_game = pytest.mark.parametrize(
    ("ours", "theirs", "position"),
    [("reversi", "othello", discs), ("draughts", "checkers", men_and_kings)],
    ids=["reversi", "draughts"],
)


@each_game
def test_a_few_games(ours, theirs, position):
    compare(ours, theirs, position, 4)


@pytest.mark.slow
@each_game
def test_many_games(ours, theirs, position):
    outcomes, unusual = compare(ours, theirs, position, 200)
    assert outcomes == {(0,), (1,), ()}
    assert unusual > 20


def test_a_king_is_drawn_with_a_crown_in_its_players_colour():
    game = game_from("""
        game "Kings"
        extends draughts
        setup crowning: active.kings, rival.kings = {d4}, {g5}
    """)
    text = plain(position_lines(game.start(), None, 79))
    assert [text.count(piece) for piece in ("│(A) │", "│(A♛)│", "│(B♛)│")] == [12, 1, 1]
    discs = [disc for disc in board_svg(game).split('class="body"') if "♛" in disc]
    fills = [re.search('fill="(#.{6})"', disc)[1] for disc in discs]
    assert fills == [COLOURS["black"], COLOURS["white"], COLOURS["grey"]]
