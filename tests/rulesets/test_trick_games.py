"""Hearts and skat beside OpenSpiel's, and skat's values beside a calculation of their own."""

import random
from functools import cache

import pyspiel
import pytest

import ruleplay
from ruleplay.machine.instructions import Ending
from ruleplay.model.types import NONE

RANKS = (
    *("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("jack", "queen", "king", "ace"),
)
HEARTS_PACK = [
    f"{rank}_of_{suit}" for rank in RANKS for suit in ("clubs", "diamonds", "hearts", "spades")
]
SUITS = ("diamonds", "hearts", "spades", "clubs")
AUGEN = {"seven": 0, "eight": 0, "nine": 0, "queen": 3, "king": 4, "ten": 10, "ace": 11, "jack": 2}
SKAT_PACK = [f"{rank}_of_{suit}" for suit in SUITS for rank in AUGEN]
BASE_VALUES = {"diamonds": 9, "hearts": 10, "spades": 11, "clubs": 12, "grand": 24}
NULL_VALUES = {(False, False): 23, (True, False): 35, (False, True): 46, (True, True): 59}
ANNOUNCEMENTS = ("nothing", "schneider", "schwarz", "ouvert")
SPIEL_PASS = len(SKAT_PACK)


def few_or_many(few, many):
    return pytest.mark.parametrize("games", [few, pytest.param(many, marks=pytest.mark.slow)])


@cache
def skat(deals=1):
    return ruleplay.load("skat", options={"deals": deals})


def points(play):
    return [value for name, value in play.values().items() if name.endswith(".points")]


def deal(play, cards):
    for card in cards:
        play.apply(card)


def play_tricks(play, state, pack, chooser):
    """Both wait for the same player, with the same cards to choose from."""
    played = []
    while not state.is_terminal():
        assert play.next.seat == state.current_player()
        assert sorted(map(pack.index, play.next.options)) == sorted(state.legal_actions())
        played.append(chooser.choice(play.next.options))
        play.apply(played[-1])
        state.apply_action(pack.index(played[-1]))
    return played


def hearts_deal(play, number, chooser):
    """What the deal with this number costs each seat in OpenSpiel."""
    state, cards = pyspiel.load_game("hearts").new_initial_state(), chooser.sample(HEARTS_PACK, 52)
    direction = {1: "Left", 2: "Right", 3: "Across", 0: "No Pass"}[number % 4]
    state.apply_action(state.string_to_action(direction))
    deal(play, [card for seat in range(4) for card in cards[seat::4]])
    for card in cards:
        state.apply_action(HEARTS_PACK.index(card))
    for seat in range(4 if number % 4 else 0):
        offer = play.offer()
        assert play.next.seat == state.current_player() == seat
        assert offer.counts == (3,)
        assert sorted(map(HEARTS_PACK.index, offer.among)) == state.legal_actions()
        gifts = chooser.sample(offer.among, 3)
        play.apply(gifts)
        for card in gifts:
            state.apply_action(HEARTS_PACK.index(card))
    play_tricks(play, state, HEARTS_PACK, chooser)
    return [26 - reward for reward in state.returns()]


@few_or_many(1, 30)
def test_each_deal_of_hearts_move_for_move(games):
    game, chooser, deals = ruleplay.load("hearts"), random.Random("hearts"), []
    for _ in range(games):
        play, totals, number = game.start(), [0] * 4, 0
        while max(totals) < 100:
            number += 1
            deals.append(hearts_deal(play, number, chooser))
            totals = [total + cost for total, cost in zip(totals, deals[-1], strict=True)]
            assert points(play) == totals
        assert play.result.winners == tuple(s for s in range(4) if totals[s] == min(totals))
    assert len(deals) >= 4 * games
    assert games == 1 or [0, 26, 26, 26] in map(sorted, deals)


def win_the_bidding(play, declarer, bid=18):
    for move in (
        [bid, True, "pass", "pass"],
        [bid, False, "pass"],
        ["pass", bid, False],
    )[declarer]:
        play.apply(move)
    assert play.next.seat == declarer


def augen(cards):
    return sum(AUGEN[card.split("_")[0]] for card in cards)


@few_or_many(18, 360)
def test_the_tricks_of_skat_move_for_move(games):
    """OpenSpiel has no bids, hand games or values: the first to name a game takes the skat."""
    chooser = random.Random("skat")
    for number in range(games):
        declarer, contract = number % 3, number // 3 % 6
        name = [*BASE_VALUES, "null"][contract]
        play, state = skat().start(), pyspiel.load_game("skat").new_initial_state()
        cards = chooser.sample(SKAT_PACK, 32)
        hands = [iter(cards[at : at + 10]) for at in (0, 10, 20, 30)]
        deal(play, cards)
        for receivers, count in (((0, 1, 2), 3), ((3,), 2), ((0, 1, 2), 4), ((0, 1, 2), 3)):
            for receiver in receivers:
                for _ in range(count):
                    state.apply_action(SKAT_PACK.index(next(hands[receiver])))
        win_the_bidding(play, declarer)
        play.apply("pick_up")
        for action in [SPIEL_PASS] * declarer + [SPIEL_PASS + 1 + contract]:
            state.apply_action(action)
        among = play.offer().among
        assert sorted(map(SKAT_PACK.index, among)) == state.legal_actions()
        away = chooser.sample(among, 2)
        deal(play, [away, name, "nothing"])
        for card in away:
            state.apply_action(SKAT_PACK.index(card))
        play_tricks(play, state, SKAT_PACK, chooser)
        assert play.result
        reward = state.returns()[declarer]
        assert (play.result.scores[declarer] > 0) == (reward > 0)
        if name != "null":
            taken = play.values()["soloist.tricks"]
            assert augen([*taken, *away]) == round(60 + 120 * reward)


def trumps_of(contract):
    """From the top down."""
    plain = ("ace", "ten", "king", "queen", "nine", "eight", "seven") if contract in SUITS else ()
    return [f"jack_of_{suit}" for suit in SUITS[::-1]] + [f"{r}_of_{contract}" for r in plain]


def written_down(contract, cards, hand, announced, bid, taken, skat_cards):
    """What the list shows by the International Skat Order, and the reason."""
    if contract == "null":
        value = NULL_VALUES[hand, announced == "ouvert"]
        return (-2 * value, "null lost") if taken else (value, "null won")
    held = "".join("+" if trump in cards else "-" for trump in trumps_of(contract))
    matadors = len(held) - len(held.lstrip(held[0]))
    eyes, promised = augen([*taken, *skat_cards]), ANNOUNCEMENTS.index(announced)
    reached = 2 if len(taken) in (0, 30) else 1 if not 30 < eyes < 90 else 0
    # Game, schneider and schwarz; from the hand also hand, the two announcements and ouvert.
    steps = 1 + max(reached, min(promised, 2)) + hand + promised
    value = BASE_VALUES[contract] * (matadors + steps)
    if value < bid:
        return -2 * (bid + -bid % BASE_VALUES[contract]), "overbid"
    won = [eyes > 60, eyes >= 90, len(taken) == 30, len(taken) == 30][promised]
    outcome = ("plain", "schneider", "schwarz")[reached]
    return (value, f"won {outcome}") if won else (-2 * value, f"lost {outcome}")


def lopsided_pack(chooser, contract, declarer):
    """The declarer's cards range from hopeless to unbeatable."""
    luck = chooser.choice([-3, 0, 1, 2, 10])
    trumps = [] if contract == "null" else trumps_of(contract)
    cards = sorted(
        SKAT_PACK,
        key=lambda card: chooser.random() - luck * ((card in trumps) + augen([card]) / 15),
    )
    rest = chooser.sample(cards[10:], 22)
    return [*rest[: 10 * declarer], *cards[:10], *rest[10 * declarer :]]


@few_or_many(60, 1500)
def test_the_values_of_skat_are_those_of_the_order(games):
    chooser, reasons = random.Random("values"), set()
    for number in range(games):
        play, declarer = skat().start(), number % 3
        contract = chooser.choice([*BASE_VALUES, "null"])
        bid = chooser.choice([18, 18, 23] + [36, 59, 100] * (contract != "null"))
        cards, hand = lopsided_pack(chooser, contract, declarer), chooser.random() < 0.5
        own, skat_cards = cards[10 * declarer :][:10] + cards[30:], cards[30:]
        deal(play, cards)
        win_the_bidding(play, declarer, bid)
        play.apply("hand" if hand else "pick_up")
        if not hand:
            play.apply(skat_cards := chooser.sample(own, 2))
        play.apply(contract)
        allowed = ("nothing", "ouvert") if contract == "null" else ANNOUNCEMENTS[: 1 + 3 * hand]
        assert play.next.options == allowed
        play.apply(announced := chooser.choice(allowed))
        while play.next:
            play.apply(chooser.choice(play.next.options))
        taken = play.values()["soloist.tricks"]
        score, reason = written_down(contract, own, hand, announced, bid, taken, skat_cards)
        assert list(play.result.scores) == [score * (seat == declarer) for seat in range(3)]
        reasons.add(reason)
    assert len(reasons) >= (9 if games > 100 else 7)


def test_the_bids_of_skat_are_the_published_ones():
    play = skat().start()
    deal(play, SKAT_PACK)
    assert " ".join(map(str, play.next.options)) == (
        "18 20 22 23 24 27 30 33 35 36 40 44 45 46 48 50 54 55 59 60 63 66 70 72 77 80 81 84 88 90 "
        "96 99 100 108 110 117 120 121 126 130 132 135 140 143 144 150 153 154 156 160 162 165 168 "
        "170 176 180 187 192 198 204 216 240 264 pass"
    )


def test_a_grand_ouvert_with_four_is_worth_264():
    own, play = trumps_of("clubs")[:10], skat().start()
    pack = own + [card for card in SKAT_PACK if card not in own]
    deal(play, pack)
    win_the_bidding(play, 0, 264)
    deal(play, ["hand", "grand", "ouvert"])
    while play.next:
        play.apply(min(play.next.options, key=pack.index))
    assert play.result.scores == (264, 0, 0)


def test_only_an_ouvert_shows_the_declarers_cards_and_nobody_sees_the_skat_of_a_hand_game():
    for announced in ("schwarz", "ouvert"):
        play = skat().start()
        deal(play, SKAT_PACK)
        win_the_bidding(play, 0)
        deal(play, ["hand", "grand", announced])
        assert (SKAT_PACK[0] in repr(play.view(1))) == (announced == "ouvert")
        assert not any(SKAT_PACK[-1] in repr(play.view(seat)) for seat in range(3))
        assert not any("matadors" in play.values(seat) for seat in range(3))


def test_the_defenders_gain_alike_whatever_the_earlier_deals_brought():
    scoring, nobody = skat(3).compiled.scoring, [NONE] * 3
    won, lost = (
        scoring.payoffs([Ending.WIN.value, 0b010, ada, 96, -46, *nobody])[0] for ada in (48, -96)
    )
    assert [after - before for before, after in zip(won, lost, strict=True)] == [-144, 72, 72]


def test_the_sides_of_a_deal_have_no_share_of_the_wins():
    assert ruleplay.simulate(skat(), 3, seed=1, engine="python").team_wins == {}
