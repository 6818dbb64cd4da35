"""Numbers, masks, payoffs and bounds."""

import pickle
import re

import numpy as np
import pytest

import ruleplay
from ruleplay import Encoding, RuleplayError
from tests.adapters.games import after, load, path, tree, written
from tests.helpers import EVERY_GAME, play_out


def test_the_numbers_of_kuhn_poker():
    encoding = Encoding(load("kuhn-poker"))
    assert encoding.actions == ("answer: fold", "answer: call", "open: check", "open: bet")
    assert encoding.outcomes == ("deal card: jack", "deal card: queen", "deal card: king")
    dealt = encoding.start().after(2)
    assert (dealt.seat, dealt.legal, dealt.probabilities) == (None, (0, 1), (0.5, 0.5))
    first = dealt.after(0)
    assert (first.seat, first.legal, first.probabilities) == (0, (2, 3), ())
    assert first.mask(0).tolist() == [0, 0, 1, 1] and first.mask(1).tolist() == [0, 0, 0, 0]
    assert first.along([3, 1]).payoffs == (2, -2) and first.along([2, 3, 0]).payoffs == (-1, 1)


def test_numbers_do_not_depend_on_the_order_of_the_rules_or_on_the_language():
    lines = [
        "  b: active chooses x from 1 to 2\n",
        "  a: active chooses y from {yes, no}, or out\n",
    ]
    one, other = (
        written(f'game "G"\nplayers 2\nturn:\n{"".join(order)}  active wins\n')
        for order in (lines, lines[::-1])
    )
    assert Encoding(one).actions == Encoding(other).actions
    assert Encoding(one).actions == ("a: no", "a: yes", "a: out", "b: 1", "b: 2")
    english = path(Encoding(load("skat"), max_moves=80))[-1]
    assert "round_number: 1 -> 2" in english.play.view(1).history
    with ruleplay.in_language("de"):
        german = path(Encoding(load("skat"), max_moves=80))[-1]
        state = german.information_state(1)
    assert german.encoding.actions == english.encoding.actions
    assert state == english.information_state(1)


def test_a_choice_has_one_number_however_many_statements_offer_it():
    actions = Encoding(load("mau-mau")).actions
    assert len(actions) == 32 + 2 + 4 and {"play: draw", "play: keep"} < set(actions)


def test_a_loaded_die_has_its_probabilities():
    assert after(Encoding(load("smuggling")), "hide: nothing").probabilities == (2 / 3, 1 / 3)


@pytest.mark.parametrize("name", [*EVERY_GAME, "market", "smuggling"])
def test_random_actions_make_the_game_that_the_stream_makes(name):
    encoding = Encoding(load(name), max_moves=150)
    last, play = path(encoding)[-1], encoding.game.start()
    for _ in range(last.moves):
        play.step()
    assert last.play.view() == play.view()
    assert encoding.node_of(play).play.view() == play.view()


def test_a_wide_decision_is_several_actions():
    encoding = Encoding(load("market"))
    picked = after(encoding, "sell count(lot): 2", "sell lot: tea", "sell lot: salt")
    assert (picked.seat, picked.moves) == (0, 0)
    steps = encoding.layout["(steps)"]
    assert steps.of(picked.observation(0)).sum() == 3 and not steps.of(picked.observation(1)).any()
    digits = ["12", "+ 10 * 32", "+ 7 * 1024", "+ 0 * 32768"]
    sold = picked.along(encoding.actions.index(f"sell price: {digit}") for digit in digits)
    assert sold.is_over and sold.play.values()["Player1.cash"] == 7500
    assert encoding.max_actions == 7 * encoding.max_moves


def test_every_move_of_a_wide_decision_can_be_made_and_no_other():
    ends = (node for node in tree(Encoding(load("smuggling"), max_moves=1).start()) if node.is_over)
    lines = {line for node in ends for line in node.play.view().history if " hide: " in line}
    goods = ["salt", "silk", "tea", "salt, silk", "salt, tea", "silk, tea"]
    assert lines == {f"Player1 hide: [{some}]" for some in goods} | {"Player1 hide: nothing"}


@pytest.mark.parametrize(
    ("name", "actions", "outcomes"),
    # As OpenSpiel's own games of these names have them.
    [("kuhn-poker", 3, 2), ("leduc-poker", 8, 3), ("tic-tac-toe", 9, 0)],
)
def test_small_games_have_exact_lengths(name, actions, outcomes):
    encoding = Encoding(load(name))
    assert (encoding.max_actions, encoding.max_outcomes) == (actions, outcomes)
    assert not encoding.may_be_cut_off


def test_other_games_are_cut_off_at_the_stated_length():
    encoding = Encoding(load("pig"), max_moves=7)
    last = path(encoding)[-1]
    assert encoding.may_be_cut_off and encoding.max_actions == 7
    assert (last.moves, last.is_cut_off, last.legal, last.payoffs) == (7, True, (), (0, 0))
    with pytest.raises(RuleplayError, match="cut off after move 7"):
        last.after(0)


def test_a_game_that_ends_with_its_last_allowed_move_is_not_cut_off():
    encoding = Encoding(load("kuhn-poker"), max_moves=4)
    last = encoding.start().along([2, 0, 3, 1])
    assert encoding.may_be_cut_off and not last.is_cut_off and last.payoffs == (2, -2)


def test_turns_without_any_input_do_not_hang():
    with pytest.raises(RuleplayError, match="endless"):
        Encoding(
            written('game "G"\nplayers 2\nthe table has on: Truth\nturn:\n  on = not on\n')
        ).start()


TEAMS = "team north: seats 1, 3\nteam south: seats 2, 4"
SCORES = "each player has gold: 0 to 9 = player.seat * 2\nscore = player.gold"


@pytest.mark.parametrize(
    ("head", "ending", "payoffs", "zero_sum"),
    [
        ("players 2", "active wins", (1, -1), True),
        ("players 3", "active wins", (1, -0.5, -0.5), True),
        ("players 3", "opponents win", (-0.5, 0.25, 0.25), True),
        ("players 3", "game ends in a draw", (0, 0, 0), True),
        (f"players 2\n{SCORES}", "active.gold = 4\n  leaders win", (0, 0), True),
        ("players 2", "players win", (1, 1), False),
        ("players 2", "game ends in a loss", (-1, -1), False),
        ("players 1", "active wins", (1,), False),
        ("players 2\nplayers play together", "game ends in a loss", (-1, -1), False),
        (f"players 4\n{TEAMS}", "active wins", (1, -1, 1, -1), True),
        ("players 3\nteam a: seats 1\nteam b: seats 2, 3", "active wins", (1, -1, -1), False),
        (f"players 3\nplayers play for a high score\n{SCORES}", "leaders win", (-2, 0, 2), True),
        (f"players 3\nplayers play for a low score\n{SCORES}", "leaders win", (2, 0, -2), True),
        (f"players 1\nplayers play for a low score\n{SCORES}", "leaders win", (-2,), False),
        (f"players 3\nplayers play for a good place\n{SCORES}", "leaders win", (-1, 0, 1), True),
        (
            f"players 4\nplayers play for a high score\n{TEAMS}\n{SCORES}",
            "leaders win",
            (-1, 1, -1, 1),
            True,
        ),
    ],
)
def test_payoffs(head, ending, payoffs, zero_sum):
    encoding = Encoding(written(f'game "G"\n{head}\nturn:\n  {ending}\n'))
    low, high = encoding.payoff_range
    assert encoding.start().payoffs == pytest.approx(payoffs)
    assert encoding.is_zero_sum == zero_sum
    assert all(low <= one <= high for one in (0, *encoding.start().payoffs))


@pytest.mark.parametrize("action", [0, 4, -1, 2.0, "2", None, True, [2]])
def test_what_is_not_legal_is_refused_with_what_is(action):
    node = Encoding(load("kuhn-poker")).start().along([0, 1])
    with pytest.raises(RuleplayError, match=re.escape("2 (open: check), 3 (open: bet)")):
        node.after(action)
    assert node.after(np.int32(2)).history == (0, 1, 2)


def test_an_illegal_action_is_refused_with_its_rule():
    with pytest.raises(RuleplayError, match="You cannot drop a disc into a full column"):
        Encoding(load("four-in-a-row")).start().along([0] * 7)


@pytest.mark.parametrize(
    ("call", "said"),
    [
        (lambda pig: Encoding("pig"), "a Game from ruleplay.load"),
        (lambda pig: Encoding(pig, max_moves=0), "max_moves cannot be 0"),
        (lambda pig: Encoding(pig, depth=None), "depth cannot be None"),
        (lambda pig: Encoding(pig).start().observation(2), "seat"),
        (lambda pig: Encoding(pig).start().information_state(-1), "seat"),
        (lambda pig: Encoding(pig).start().history_tensor(0), "smaller max_moves"),
        (lambda pig: Encoding(pig).node_of(load("kuhn-poker").start()), "of the same game"),
        (lambda pig: Encoding(pig, max_moves=3).node_of(play_out(pig)), "cut off"),
    ],
)
def test_bad_arguments(call, said):
    with pytest.raises(RuleplayError, match=said):
        call(load("pig"))


def test_a_tensor_past_the_limit_is_refused_by_name():
    things = ", ".join(f"t{number}" for number in range(2001))
    rules = f"kind Thing: {things}\neach thing has twin: optional Thing\nturn:\n  t1.twin = t2\n"
    with pytest.raises(RuleplayError, match='largest piece is "twin"'):
        Encoding(written(f'game "G"\nplayers 2\n{rules}  active wins\n'))


def test_a_node_deep_in_a_game_can_be_pickled():
    node = Encoding(load("pig"), max_moves=1500).start().along([0] * 1500)
    again = pickle.loads(pickle.dumps(node))
    assert again.is_cut_off and again.information_state(0) == node.information_state(0)
