"""Games with piles, against figures that are worked out by hand or by trying every order."""

from fractions import Fraction
from itertools import permutations

import pytest

from ruleplay import solve
from tests.helpers import after, game_from

CLOCK = """
    game "Clock"
    players 1
    kind Rank: 1 to {ranks}
    the table has pack: pile of Rank = copies(2, Rank), face down
    the table has done: pile of Rank
    each rank has waiting: pile of Rank, face down
    the table has hour: Rank = 1
    setup dealing:
      shuffle pack
      for each rank in Rank: draw 2 from pack to rank.waiting
    turn:
      if count(done) is 2 * {ranks}: active wins
      if hour.waiting is empty: game ends in a loss
      draw from hour.waiting to done
      hour = first(done)
"""

HEAD = """
    game "Cards"
    players {players}
    kind Card: 1 to {cards}
    the table has stock: pile of Card = {start}, face down{refill}
    the table has discards: pile of Card
    setup shuffling: shuffle stock
"""


def cards(rest, cards=4, start="Card", refill="", players=1):
    return game_from(HEAD.format(**locals()) + rest)


@pytest.mark.parametrize("ranks", [2, 3, 4])
def test_clock_patience_comes_out_once_in_its_number_of_ranks(ranks):
    assert solve(game_from(CLOCK.format(ranks=ranks))).wins[0] == pytest.approx(1 / ranks)


@pytest.mark.parametrize("engine", ["native", "python"])
def test_cards_are_drawn_without_replacement(engine):
    rest = """
    turn:
      draw 2 from stock to discards
      if discards[1] is discards[2]: active wins
      game ends in a loss
    """
    assert solve(cards(rest, 4, "copies(3, Card)"), engine=engine).wins[0] == pytest.approx(2 / 11)


def test_a_shuffle_adds_no_state_and_leaves_no_trace_of_the_order():
    """The first card, then for each of 40 cards the second; and the end."""
    rest = """
    turn:
      draw 2 from stock to discards
      let won = discards[1] is 1 and discards[2] is 2
      put all from discards under stock
      shuffle stock
      if won: active wins
    """
    found = solve(cards(rest, 40))
    assert (found.states, found.turns) == (1 + 40 + 1, pytest.approx(40 * 39))


def test_a_refill_leaves_the_top_card():
    """Of three cards, the 1 comes in each of the first three turns with chance 1/3. After that
    the stock has the two that are not on top."""
    rest = """
    turn:
      draw from stock to discards
      if turn_number is 4 and first(discards) is 1: active wins
      if turn_number is 4 and count(stock) is 1: game ends in a draw
      if turn_number is 4: game ends in a loss
    """
    found = solve(cards(rest, 3, refill=", refilled from discards but its top"))
    assert [found.wins[0], found.draws] == pytest.approx([2 / 3 * 1 / 2, 2 / 3])


def test_best_play_counts_the_cards_but_does_not_see_the_next():
    rest = """
    turn:
      if discards is empty: draw from stock to discards
      call: active chooses higher from yes, no
      draw from stock to discards
      if higher and discards[1] < discards[2]: game ends in a loss
      if not higher and discards[1] > discards[2]: game ends in a loss
      if stock is empty: active wins
    """

    def best(last, left):
        sides = [c for c in left if c > last], [c for c in left if c < last]
        return max(sum(best(c, left - {c}) for c in s) for s in sides) / len(left) if left else 1.0

    pack = set(range(1, 7))
    expected = sum(best(card, pack - {card}) for card in pack) / 6
    assert solve(cards(rest, 6), "best").wins[0] == pytest.approx(expected)


def test_a_card_that_is_put_under_comes_last():
    rest = """
    turn:
      draw from stock to discards
      if turn_number < 3: put first(discards) under stock
      if stock is empty and discards[1] > discards[2] + 1: active wins
      if stock is empty: game ends in a loss
    """
    wins = [order[1] > order[0] + 1 for order in permutations(range(4))]
    assert solve(cards(rest)).wins[0] == pytest.approx(Fraction(sum(wins), len(wins)))


def test_a_plan_tries_moves_of_cards_and_takes_them_back():
    game = game_from("""
        game "Seven"
        players 1
        kind Card: 1 to 5
        the table has row: pile of Card = Card
        the table has taken: pile of Card
        turn:
          plan:
            repeat 2 times:
              take: active chooses card from row
              put card from row on taken
            must sum(card for each card in taken) is 8
          active wins
    """)
    assert (game.start().next.options, after(game, 5).next.options) == ((3, 5), (3,))
    assert solve(game).wins == [1]


@pytest.mark.parametrize(
    ("declared", "line"),
    [
        *(
            (f"each player has hand: pile of Card, {sight}", "draw 2 from stock to active.hand")
            for sight in ("seen by owner", "seen by others", "face down", "top face up")
        ),
        (
            "team one: seats 1\n    each player has hand: pile of Card, seen by team",
            "draw from stock to active.hand",
        ),
        ("", "show 1 from stock to active"),
        ("die die: 1 to 6", "active secretly rolls die"),
    ],
)
def test_every_sort_of_secret_makes_best_play_an_equilibrium(declared, line):
    game = cards(f"    {declared}\n    turn:\n      {line}\n      active wins\n", players=2)
    assert solve(game, "best").exploitability is not None
    assert solve(game).wins == [1, 0]
