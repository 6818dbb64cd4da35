"""Card and dice games beside what is published about them, or was worked out separately."""

import pytest

import ruleplay
from benchmarks import game_values
from tests.helpers import play_out

RANKS = [
    "ace",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "jack",
    "queen",
    "king",
]


@pytest.mark.parametrize(
    ("name", "value", "information_sets"),
    [("kuhn-poker", -1 / 18, 6), ("leduc-poker", -0.085606424, 468)],
)
def test_the_value_of_poker(name, value, information_sets):
    found = game_values.solve(ruleplay.load(name), game_values.first_score)
    assert found == (pytest.approx(value, abs=1e-9), [information_sets] * 2)


def test_clock_patience_comes_out_once_in_13():
    """Four standard errors are 0.0024, and 1/12 and 1/14 are over twice as far."""
    sample = ruleplay.simulate(ruleplay.load("clock-patience"), 200_000, seed=1, workers=1)
    assert sample.wins[0].value == pytest.approx(1 / 13, abs=0.0024)


def test_clock_patience_comes_out_if_the_bottom_cards_lead_to_the_middle():
    game, endings = ruleplay.load("clock-patience"), set()
    for seed in range(60):
        play = play_out(game, seed)
        dealt = play.after_turn(0)
        lines = [line for line in dealt.view().history if line.startswith("deal ")]
        bottoms = [line.split()[-1].split("_of_")[0] for line in lines[::4]]
        leads_to = dict(zip(RANKS[:12], bottoms, strict=False))
        reached = set(RANKS)
        for _ in RANKS:
            reached = {leads_to.get(rank, "king") for rank in reached}
        assert play.result.ending == ("win" if reached == {"king"} else "loss")
        endings.add(play.result.ending)
    assert endings == {"win", "loss"}


@pytest.mark.parametrize(("seed", "twin"), [(0, "a4"), (1, "c4"), (2, "e4")])
def test_a_bot_at_memory_forgets_no_card(seed, twin):
    """Three pairs are left. The twin of the bot's first card was shown ten turns ago."""
    others = [field for field in ("a4", "b4", "c4", "d4", "e4") if field != twin]
    pictures = dict(zip([twin, "f4", *others], ["owl", "owl", *["leaf", "moon"] * 2], strict=True))
    play = ruleplay.load("memory").start(seed)
    while isinstance(play.next, ruleplay.Chance):
        play.apply(pictures.get(play.next.name.removesuffix(".card"), play.next.outcomes[0]))
    pairs = [f"{column}{row}" for row in (1, 2, 3) for column in "abcdef"]
    misses = others[:2] * 10
    for field in (*pairs[:10], twin, others[0], *pairs[10:], *misses, "f4"):
        play.apply(field)
    assert (play.next.seat, len(play.values()["Player2.found"])) == (1, 8)
    assert ruleplay.Bot("mcts:300").choose(play) == twin
