"""Backgammon beside OpenSpiel's: in seeded random games, each roll reaches the same positions."""

import random
import re

import pyspiel
import pytest

import ruleplay
from ruleplay.machine.executor import Executor
from ruleplay.machine.instructions import Op
from ruleplay.model import piles

WHITE, BLACK = 0, 1


class Ours:
    """On the bare machine, since a double can be played in thousands of ways."""

    def __init__(self):
        self.game = ruleplay.load("backgammon").compiled
        self.machine = Executor(self.game.program)
        (self.men,) = (one for one in self.game.attributes if one.name == "men")

    def waits_for(self, position):
        return self.machine.stop(position.state).op

    def rolled(self, position, dice):
        position = self.machine.begin_turn(position)
        for pips in dice:
            position = self.machine.answer(position, pips - 1)
        return position

    def board(self, position):
        """For each colour its men on the points 1 to 24, on the bar and off."""
        stacks = [piles.cells(self.men.type, self.men.words(position.state, n)) for n in range(26)]
        return tuple(tuple(stack.count(colour) for stack in stacks) for colour in (WHITE, BLACK))

    def turns(self, position):
        """Where the turn can end, by board."""
        ends, waiting = {}, {position.state: position}
        while waiting:
            following = []
            for one in waiting.values():
                if self.waits_for(one) is Op.DECIDE:
                    options, _ = self.machine.options(one.state)
                    following += (self.machine.answer(one, option) for option in options)
                else:
                    ends[self.board(one)] = one
            waiting = {one.state: one for one in following}
        return ends


def their_board(state):
    """Their first player is our white, and counts its points the other way."""
    text = str(state)
    bar = re.search(r"Bar:(.*)", text)[1]
    off = re.search(r"Scores, X: (\d+), O: (\d+)", text).groups()
    points = [[state.board(seat, 23 - n) for n in range(24)] for seat in (WHITE, BLACK)]
    return tuple((*points[n], bar.count("xo"[n]), int(off[n])) for n in (WHITE, BLACK))


def their_turns(state):
    """A double takes two actions."""
    ends, waiting = {}, [state]
    while waiting:
        following = (one.child(action) for one in waiting for action in one.legal_actions())
        by_board = {their_board(one): one for one in following}
        waiting = [one for one in by_board.values() if one.is_player_node()]
        ends |= {board: one for board, one in by_board.items() if not one.is_player_node()}
    return ends


def roll(state, chooser):
    state.apply_action(chooser.choices(*zip(*state.chance_outcomes(), strict=True))[0])
    return [int(pips) for pips in re.search(r"Dice: (\d)(\d)", str(state)).groups()]


@pytest.mark.parametrize("games", [1, pytest.param(100, marks=pytest.mark.slow)])
def test_each_roll_reaches_the_same_positions(games):
    ours, peer = Ours(), pyspiel.load_game("backgammon")
    for seed in range(games):
        chooser, state = random.Random(seed), peer.new_initial_state()
        opening = sorted(roll(state, chooser), reverse=state.current_player() == WHITE)
        position = ours.machine.start()
        for pips in opening:
            position = ours.machine.answer(position, pips - 1)
        position = ours.rolled(position, ())
        while True:
            mine, theirs = ours.turns(position), their_turns(state)
            assert mine.keys() == theirs.keys(), f"seed {seed}\n{state}"
            board = chooser.choice(sorted(mine))
            position, state = mine[board], theirs[board]
            assert (ours.waits_for(position) is Op.END) == state.is_terminal()
            if state.is_terminal():
                break
            position = ours.rolled(position, roll(state, chooser))
        winners = ours.machine.args(position.state)[1]
        assert winners == 1 << state.returns().index(1)
