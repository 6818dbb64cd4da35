"""The public API of a game in progress."""

import copy

import pytest

import ruleplay
from ruleplay import Chance, Decision, Result, RuleplayError
from tests.helpers import after, game_from, play_out
from tests.traces.games import CARDS, THREE_RULES


@pytest.fixture(scope="module")
def stones():
    return game_from(THREE_RULES, players=["Ann", "Ben"])


@pytest.fixture(scope="module")
def cards():
    return game_from(CARDS, players=["Ann", "Ben"])


def everything(play):
    return play.key, play.turns, play.next, play.result, play.trace()


def refusal(play, value):
    with pytest.raises(RuleplayError) as raised:
        play.apply(value)
    return raised.value


def test_next_is_a_chance_event_then_a_decision_then_nothing(stones):
    play = stones.start()
    assert play.next == Chance("die", (1, 2, 3, 4, 5, 6), (1 / 6,) * 6)
    play.apply(2)
    assert play.next == Decision(0, "take", (1, 3, 4, 6))
    play = after(stones, *[1, 6] * 5)
    assert (play.next, play.result, play.turns) == (None, Result("win", (0,), None), 5)
    assert refusal(play, 1).diagnostics[0].code == "surplus-input"


def test_weighted_dice_and_decks_give_their_probabilities():
    game = game_from(THREE_RULES.replace("die die: 1 to 6", "die die: 2, 3, 3, 4"))
    assert game.start().next == Chance("die", (2, 3, 4), (0.25, 0.5, 0.25))
    play = after(ruleplay.load("colour-capers"), "red")
    assert play.next.name == "field 2.colour"
    assert play.next.probabilities == (3 / 23, *[4 / 23] * 5)


def test_options_with_parts_sets_and_a_way_out_are_plain_data():
    ludo = after(ruleplay.load("ludo", players=["Ann", "Ben"]), 3)
    assert ludo.next.options == (("Ann.pawns[1]", 3),)
    box = after(ruleplay.load("shut-the-box"), 2, 1, 2)
    assert set(box.next.options) == {frozenset({3}), frozenset({1, 2})}
    box.apply([2, 1])
    assert box.values()["open"] == frozenset(range(3, 10))


@pytest.mark.parametrize("wrong", [5, 2, 7, 0, 99, "two", None, True, 1.0, (1,), [], object()])
def test_an_illegal_move_then_a_legal_one_equals_the_legal_one_alone(stones, wrong):
    tried, clean = after(stones, 2, seed=9), after(stones, 2, seed=9)
    assert refusal(tried, wrong).diagnostics[0].code == "illegal-move"
    assert everything(tried) == everything(clean)
    for play in (tried, clean):
        play.apply(4)
        while play.next:
            play.step()
    assert everything(tried) == everything(clean)


def test_a_run_time_error_leaves_the_play_as_it_was():
    play = after(game_from(THREE_RULES + "always plenty: heap > 25\n"), 1)
    before = everything(play)
    assert refusal(play, 6).diagnostics[0].code == "broken-always"
    assert everything(play) == before


@pytest.mark.parametrize("make_copy", [ruleplay.Play.copy, copy.copy, copy.deepcopy])
def test_a_copy_goes_its_own_way(stones, make_copy):
    play = after(stones, 2)
    before, other = everything(play), make_copy(play)
    other.apply(6)
    assert everything(play) == before
    play.undo()
    assert (other.values()["heap"], play.values()["heap"]) == (24, 30)


@pytest.mark.parametrize("name", ["safiras", "colour-capers", "kuhn-poker"])
def test_undo_retraces_a_whole_game_and_each_step_comes_again(name):
    play, trail = ruleplay.load(name).start(seed=4, max_turns=12), []
    while play.next:
        trail.append((play.key, play.turns, play.next))
        play.step()
    for earlier in reversed(trail):
        later = play.view()
        play.undo()
        assert (play.key, play.turns, play.next) == earlier
        again = play.copy()
        again.step()
        assert again.view() == later
    with pytest.raises(RuleplayError, match="nothing to undo"):
        play.undo()


def test_roll_undo_roll_gives_the_same_face(stones):
    faces = set()
    for seed in range(30):
        play = stones.start(seed)
        play.step()
        first = play.view().history[-1]
        play.undo()
        play.step()
        assert play.view().history[-1] == first
        faces.add(first)
    assert len(faces) == 6


def test_keys_are_equal_for_one_position_however_it_was_reached():
    game = ruleplay.load("tic-tac-toe")
    one, other = after(game, "a1", "b2", "c3"), after(game, "c3", "b2", "a1")
    assert len({one.key, other.key}) == 1
    assert one.key != after(game, "a1", "c3", "b2").key


def test_tic_tac_toe_has_its_published_number_of_positions():
    seen, waiting = set(), [ruleplay.load("tic-tac-toe").start()]
    while waiting:
        play = waiting.pop()
        if play.key not in seen:
            seen.add(play.key)
            for option in play.next.options if play.next else ():
                waiting.append(play.copy())
                waiting[-1].apply(option)
    assert len(seen) == 5478


def test_a_spent_roll_is_no_part_of_the_key(stones):
    assert after(stones, 1, 4).key == after(stones, 2, 4).key
    assert after(stones, 1).key != after(stones, 2).key


def test_after_turn_goes_back_without_changing_the_play(stones):
    play = after(stones, 1, 6, 1, 4, 1, 3, 1)
    assert [play.after_turn(turn).values()["heap"] for turn in range(4)] == [30, 24, 20, 17]
    assert everything(play.after_turn(1)) == everything(after(stones, 1, 6))
    assert play.next.name == "take"
    for turn in (4, 5, -1):
        with pytest.raises(RuleplayError, match="does not reach"):
            play.after_turn(turn)


def test_a_view_has_what_a_player_knows(cards):
    play = after(cards, "two", "three", "four", "five")
    ann, ben = play.view(0), play.view(1)
    assert ann.values == {"Ann.hand": {"two", "three"}, "Ann.shown": None, "Ben.shown": None}
    assert (ann.options, ben.options) == (("two", "three"), ())
    assert ben.history == (
        "deal Ann.hand: ?",
        "deal Ann.hand: ?",
        "deal Ben.hand: four",
        "deal Ben.hand: five",
        "turn 1: Ann",
    )
    assert play.view().values["deck"] == {"six", "seven"}
    assert hash(ann) == hash(play.copy().view(0))


@pytest.mark.parametrize("seat", [2, -1, "Ann"])
def test_there_is_no_view_from_a_seat_that_is_not_there(cards, seat):
    for ask in (cards.start().view, cards.start().values, cards.start().trace):
        with pytest.raises(RuleplayError, match="no seat"):
            ask(seat)


def known_to(play, seat, attempts):
    refused = [str(refusal(play, value)) for value in attempts]
    return play.view(seat), play.values(seat), play.trace(seat), refused


def test_two_deals_that_differ_in_a_secret_look_the_same_to_the_other_player(cards):
    one = after(cards, "two", "three", "four", "five", "two", "four", seed=1)
    other = after(cards, "two", "three", "four", "six", "two", "four", seed=2)
    attempts = ["four", "five", "six", "seven", "eight"]
    assert known_to(one, 0, attempts) == known_to(other, 0, attempts)
    assert one.view(1) != other.view(1)


def test_a_secret_bid_shows_only_when_it_is_revealed():
    play = ruleplay.load("colour-capers", players=["Ann", "Ben"]).start(seed=1)
    while not (getattr(play.next, "name", "") == "bid" and len(play.next.options) > 1):
        play.step()
    defender = 1 - play.next.seat
    low, high = play.copy(), play.copy()
    low.apply(0)
    high.apply(1)
    assert low.next.seat == defender
    assert known_to(low, defender, [99]) == known_to(high, defender, [99])
    for one in (low, high):
        one.apply(0)
    assert "reveal offer: 1" in high.view(defender).history


def test_a_view_does_not_give_the_seed_away():
    play = play_out(ruleplay.load("kuhn-poker"), seed=77)
    assert "seed 77" in play.trace()
    assert "seed" not in play.trace(0).partition("\nfile ")[0]


def test_a_view_does_not_tell_whether_a_revealed_secret_has_changed_since():
    game = game_from("""
        game "Cups"
        players 2
        each player has secret cup: 1 to 2 = 1
        turn:
          reveal active.cup
          swap: active secretly chooses swapping from yes, no
          if swapping: active.cup = 3 - active.cup
          guess: after(active) chooses cup_number from 1 to 2
          if cup_number is active.cup: after(active) wins
          active wins
    """)
    kept, swapped = game.start(), game.start()
    assert kept.values(1) == {"Player1.cup": 1, "Player2.cup": 1}
    kept.apply(False)
    swapped.apply(True)
    assert kept.view(1) == swapped.view(1)
    assert kept.values(1) == {"Player2.cup": 1}
