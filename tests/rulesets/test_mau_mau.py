"""Mau-Mau keeps its cards in sets and counts them itself, since house rules rely on both."""

from pathlib import Path

import pytest

import ruleplay
from tests.helpers import after

FIRST_RELEASE = Path(__file__).parent.parent / "frozen" / "release-1"
RANKS = ("seven", "eight", "nine", "ten", "king")
DEALT = """\
game mau-mau
players Ann, Ben
deal Ann.hand: seven_of_clubs, eight_of_clubs, nine_of_clubs, ten_of_clubs, king_of_clubs
deal Ben.hand: seven_of_spades, eight_of_spades, nine_of_spades, ten_of_spades, king_of_spades
deal top: nine_of_hearts
given Ann.hand, Ann.cards = Ann.hand + ace_of_hearts, 6
"""


@pytest.mark.parametrize("players", [2, 4])
def test_every_seat_sees_the_right_counts_at_every_step(players):
    game = ruleplay.load("mau-mau", players=players)
    for seed in range(4):
        play = game.start(seed, max_turns=150)
        while not play.turns:
            play.step()
        while play.next:
            play.step()
            truth, seen = play.values(), play.values(0)
            for name in game.players:
                assert seen[f"{name}.cards"] == len(truth[f"{name}.hand"])


@pytest.mark.parametrize("then", ["ace_of_hearts", "keep"])
def test_a_card_cannot_turn_up_twice(then):
    moves = (
        f"Ann play: ace_of_hearts\nBen play: draw\ndeal Ben.drawn: ace_of_hearts\nBen play: {then}"
    )
    found = ruleplay.replay(DEALT + moves).divergence
    assert (found.kind, found.diagnostic.code) == ("fault", "broken-always")


@pytest.mark.parametrize("honesty", ["given stock = stock - ace_of_hearts\n", ""])
def test_a_given_card_can_be_played_once(honesty):
    moves = "Ann play: ace_of_hearts\nBen play: draw\ndeal Ben.drawn: ten_of_hearts\nBen play: keep"
    assert ruleplay.replay(DEALT + honesty + moves).divergence is None


def test_a_printed_trace_that_counts_at_the_end_of_each_turn_follows_the_shipped_rules():
    recorded = (FIRST_RELEASE / "mau-mau.trace").read_text()
    again = ruleplay.replay(recorded[: recorded.index("\nfile ")])
    assert (again.divergence, again.turns) == (None, 25)


@pytest.mark.parametrize(
    "lines",
    [
        "Ann play: keep\nAnn.cards: 6 -> 8",
        "Ann play: keep\nAnn.cards: 5 -> 7",
        "Ann.cards: 6 -> 7\nAnn play: keep\nAnn.cards: 6 -> 7",
        "Ann play: keep\nturn 2\nAnn.cards: 6 -> 7",
        "Ann play: ten_of_hearts\nAnn.cards: 6 -> 7",
    ],
    ids=["to", "from", "twice", "next turn", "outdated"],
)
def test_a_late_count_must_be_true(lines):
    drawn = "Ann play: draw\ndeal Ann.drawn: ten_of_hearts\n"
    assert ruleplay.replay(DEALT + drawn + lines).divergence.kind == "effect"


def test_a_house_rule_that_counts_for_itself_does_not_count_twice():
    text = (
        "extends mau-mau\nadd phase tens after winning:\n"
        "  if played.rank is ten:\n    draw_card\n    active.cards += 1\n"
    )
    game = ruleplay.load("tens.rules", texts={"tens.rules": text})
    hands = [f"{rank}_of_{suit}" for suit in ("clubs", "spades") for rank in RANKS]
    play = after(game, *hands, "ace_of_clubs", "ten_of_clubs", "ace_of_hearts")
    assert play.values()["Player1.cards"] == len(play.values()["Player1.hand"]) == 5
