"""The shipped classics beside OpenSpiel's, move for move, on seeded random games."""

import random
from collections.abc import Callable
from typing import NamedTuple

import pyspiel
import pytest

import ruleplay

GAMES = 150


class Pairing(NamedTuple):
    ours: str
    theirs: str
    action: Callable
    """OpenSpiel's number for one of our options, given what the game waits for."""
    options: tuple = ()


def cell(_waiting, name):
    return "abc".index(name[0]) + 3 * (int(name[1]) - 1)


def pig(waiting, option):
    return option - 1 if isinstance(waiting, ruleplay.Chance) else ["roll", "hold"].index(option)


def kuhn(waiting, option):
    if isinstance(waiting, ruleplay.Chance):
        return ["jack", "queen", "king"].index(option)
    return int(option in ("bet", "call"))


def leduc(waiting, option):
    if isinstance(waiting, ruleplay.Chance):
        rank, suit = option.split("_of_")
        return 2 * ["jack", "queen", "king"].index(rank) + ["spades", "hearts"].index(suit)
    return {"fold": 0, "check": 1, "call": 1, "raise": 2}[option]


def liars_dice(waiting, option):
    if isinstance(waiting, ruleplay.Chance):
        return option - 1
    return 12 if option == "liar" else 6 * (option[0] - 1) + option[1] - 1


def seeds(play):
    """In OpenSpiel's order, which begins with the second player's store."""
    *others, last = (count for name, count in play.values().items() if name.endswith(".seeds"))
    return [last, *others]


PAIRINGS = [
    Pairing("tic-tac-toe", "tic_tac_toe", cell),
    Pairing("four-in-a-row", "connect_four", lambda _, column: column - 1),
    Pairing("pig", "pig(horizon=100000)", pig, (("first_roll", "optional"),)),
    Pairing("kuhn-poker", "kuhn_poker", kuhn),
    Pairing("leduc-poker", "leduc_poker", leduc),
    Pairing("liars-dice", "liars_dice", liars_dice, (("dice_each", 1),)),
    Pairing("kalah", "mancala", lambda _, pit: pit + (pit > 6)),
]


@pytest.mark.parametrize("pairing", PAIRINGS, ids=lambda pairing: pairing.ours)
def test_move_for_move(pairing):
    game = ruleplay.load(pairing.ours, options=dict(pairing.options))
    peer, chooser = pyspiel.load_game(pairing.theirs), random.Random(pairing.ours)
    for _ in range(GAMES):
        play, state = game.start(), peer.new_initial_state()
        while waiting := play.next:
            assert not state.is_terminal()
            if isinstance(waiting, ruleplay.Chance):
                options = waiting.outcomes
                actions = [pairing.action(waiting, option) for option in options]
                chances = dict(zip(actions, waiting.probabilities, strict=True))
                assert chances == pytest.approx(dict(state.chance_outcomes()))
            else:
                options = waiting.options
                actions = [pairing.action(waiting, option) for option in options]
                assert waiting.seat == state.current_player()
                assert sorted(actions) == state.legal_actions()
            pick = chooser.randrange(len(options))
            play.apply(options[pick])
            state.apply_action(actions[pick])
            if pairing.ours == "kalah":
                assert seeds(play) == state.observation_tensor(0)[:14]
        if pairing.ours == "pig":
            # OpenSpiel asks the winner for one last hold.
            assert state.legal_actions() == [1]
            state.apply_action(1)
        assert state.is_terminal()
        returns = state.returns()
        assert play.result.winners == tuple(seat for seat in (0, 1) if returns[seat] > 0)
        assert (play.result.ending == "draw") == (returns == [0, 0])
        if pairing.ours in ("kuhn-poker", "leduc-poker"):
            assert list(play.result.scores) == returns


@pytest.mark.parametrize(
    "pairing", [one for one in PAIRINGS if one.action in (leduc, liars_dice)], ids=lambda p: p.ours
)
def test_a_seat_tells_the_same_situations_apart(pairing):
    game = ruleplay.load(pairing.ours, options=dict(pairing.options))
    peer, chooser, seen = pyspiel.load_game(pairing.theirs), random.Random(1), set()
    for _ in range(GAMES):
        play, state = game.start(), peer.new_initial_state()
        while waiting := play.next:
            if isinstance(waiting, ruleplay.Chance):
                option = chooser.choice(waiting.outcomes)
            else:
                option, view = chooser.choice(waiting.options), play.view(waiting.seat)
                seen.add((repr(view), state.information_state_string(waiting.seat)))
            play.apply(option)
            state.apply_action(pairing.action(waiting, option))
    ours, theirs = zip(*seen, strict=True)
    assert len(set(ours)) == len(set(theirs)) == len(seen)


def test_goofspiel_move_for_move():
    """OpenSpiel takes both bids as one move, and plays the forced last turn by itself."""
    game, peer = ruleplay.load("goofspiel"), pyspiel.load_game("goofspiel")
    chooser, endings = random.Random("goofspiel"), set()
    for number in range(GAMES):
        play, state = game.start(), peer.new_initial_state()
        while not state.is_terminal():
            prizes = [prize - 1 for prize in play.next.outcomes]
            chances = dict(zip(prizes, play.next.probabilities, strict=True))
            assert chances == pytest.approx(dict(state.chance_outcomes()))
            prize, bids = chooser.choice(prizes), {}
            play.apply(prize + 1)
            state.apply_action(prize)
            for _ in range(2):
                seat, cards = play.next.seat, [card - 1 for card in play.next.options]
                assert cards == state.legal_actions(seat)
                # Draws are rare, so in the first game both bid alike.
                bids[seat] = chooser.choice(cards) if number else cards[0]
                play.apply(bids[seat] + 1)
            state.apply_actions([bids[0], bids[1]])
        while play.next:
            play.step()
        assert play.turns == 13
        assert "Points: {} {} ".format(*play.result.scores) in str(state)
        returns = state.returns()
        assert play.result.winners == tuple(seat for seat in (0, 1) if returns[seat] > 0)
        endings.add(play.result.ending)
    assert endings == {"win", "draw"}
