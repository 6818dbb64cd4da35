"""Bots in games with piles, looks and secret rolls."""

from collections import Counter

import pytest

import ruleplay
from ruleplay import Bot, simulate
from ruleplay.analysis.bots.belief import Belief
from ruleplay.model import piles
from tests.helpers import after, game_from, play_out


def guesses(play, seat, count=16):
    return Belief(play.game, seat).states(play, count)


def played(game, inputs, seed=0):
    play = game.start(seed)
    for _ in range(inputs):
        if play.next:
            play.step()
    return play


def laid_out(seed):
    """A game of memory after its deal, and what lies on each field."""
    play = played(ruleplay.load("memory", players=2), 24, seed)
    cards = {
        path.removesuffix(".card"): v[0] for path, v in play.values().items() if ".card" in path
    }
    return play, cards


@pytest.mark.parametrize("seed", range(4))
def test_mcts_takes_a_pair_that_it_has_seen(seed):
    play, cards = laid_out(seed)
    one, two, three = ([f for f in cards if cards[f] == p] for p in ("apple", "key", "owl"))
    for field in (one[0], two[0], three[0], one[1]):
        play.apply(field)
    bot = Bot("mcts:2000")
    for _ in range(2):
        play.apply(bot.choose(play))
    assert play.values()["Player1.found"] == ("apple", "apple")


PEEK = """
    game "Peek"
    players 2
    kind Card: 1 to 8
    the table has stock: pile of Card = Card, face down
    each player has hand: pile of Card, {sight}
    turn:
      shuffle stock
      draw 2 from stock to after(active).hand
      {line}
      guess: active chooses card from Card
      if card is first(after(active).hand): active wins
      opponents win
"""


@pytest.mark.parametrize(
    ("sight", "line"),
    [
        ("seen by others", "wait"),
        ("top face up", "wait"),
        ("seen by owner", "show after(active).hand to active"),
        ("face down", "show 1 from after(active).hand to active"),
    ],
)
def test_mcts_uses_what_it_may_see(sight, line):
    game = game_from(PEEK.format(sight=sight, line=line).replace("      wait\n", ""))
    assert simulate(game, 12, bots="mcts:50").wins[0].count == 12


def test_mcts_does_not_use_a_look_that_another_gets():
    game = game_from(PEEK.format(sight="face down", line="show after(active).hand to opponents"))
    assert len({Bot("mcts:50").choose(after(game, 1, top)) for top in range(2, 9)}) == 1


def test_mcts_sees_a_partners_hand_but_no_other():
    teams = "players 3\n    team us: seats 1, {}\n    team them: seats {}"
    text = PEEK.format(sight="seen by team", line="wait").replace("      wait\n", "")
    ours, theirs = (game_from(text.replace("players 2", teams.format(*s))) for s in ("23", "32"))
    assert [Bot("mcts:50").choose(after(ours, 1, top)) for top in (3, 6)] == [3, 6]
    assert len({Bot("mcts:50").choose(after(theirs, 1, top)) for top in range(2, 9)}) == 1


def test_guesses_at_an_unseen_card_are_even():
    game = game_from(PEEK.format(sight="face down", line="show 1 from stock to active"))
    play, hand = after(game, 1, 2, 3), game.compiled.attributes[1]
    states = guesses(play, 0, 700)
    tops = Counter(piles.cells(hand.type, hand.words(state, 1))[0] for state in states)
    assert len(tops) == 7 and len(set(tops.values())) == 1


SHUFFLING = """
    game "Round and round"
    players 3
    kind Card: 1 to 12
    the table has stock: pile of Card = copies(2, Card), face down, refilled from discards
    the table has discards: pile of Card
    each player has hand: pile of Card, seen by owner
    setup dealing:
      shuffle stock
      for each player in players: draw 4 from stock to player.hand
    turn:
      lay: active chooses 2 laid from active.hand
      put laid from active.hand on discards
      draw 2 from stock to active.hand
      if turn_number is 60: active wins
"""


def effort_an_input(play):
    belief = Belief(play.game, 0, most_listed=1)
    assert len(belief.states(play, 1)) == 1
    return belief._recorder.evidence.game.effort / belief._recorder.step_count


@pytest.mark.parametrize("turns", ["60", pytest.param("600", marks=pytest.mark.slow)])
def test_the_work_for_an_input_is_bounded_however_long_the_game(turns):
    assert effort_an_input(play_out(game_from(SHUFFLING.replace("60", turns)))) < 1_000_000


def test_mcts_goes_on_from_cards_that_are_given(tmp_path):
    (tmp_path / "round.rules").write_text(SHUFFLING.replace("\n    ", "\n"))

    deals = (
        "".join(f"deal {name}.hand: 1, 2, 3, 4\n" for name in "AB") + "deal C.hand: 5, 6, 7, 8\n"
    )

    def resumed(kept):
        head = f'game "round.rules"\nplayers A, B, C\n{deals}given B.hand = [9, 9, 10, {kept}]\n'
        rest = "A lay: 1, 2\ndeal A.hand: 5, 6\nB lay: 9, 9\ndeal B.hand: 7, 8\n"
        (tmp_path / "x.trace").write_text(head + rest)
        return ruleplay.replay(tmp_path / "x.trace").play

    one, other = (guesses(resumed(kept), 2) for kept in (11, 12))
    assert one == other and len(one) == 16 and len(set(one)) > 1


OWN_DECKS = """
    game "Own decks"
    players 2
    kind Card: 1 to 9
    each player has deck: pile of Card = copies(2, Card), face down, refilled from discards
    each player has hand: pile of Card, seen by owner
    each player has glimpse: pile of Card, seen by owner
    each player has discards: pile of Card
    setup dealing:
      for each player in players: shuffle player.deck
    turn:
      {line}
      draw 5 from active.deck to active.hand
      let cash = piece in active.hand where piece < 3
      put cash from active.hand on active.discards
      pause: active chooses going from yes, no
      put all from active.hand on active.discards
      if turn_number is 14: active wins
"""
SORTING = """draw 3 from active.deck to active.glimpse
      while active.glimpse is not empty:
        put_back: active secretly chooses star from active.glimpse
        put star from active.glimpse on active.deck"""


@pytest.mark.parametrize("line", ["", SORTING], ids=["plain", "sorted"])
def test_guesses_follow_a_hand_of_copies_from_two_shuffles(line):
    assert effort_an_input(play_out(game_from(OWN_DECKS.format(line=line)))) < 200_000
