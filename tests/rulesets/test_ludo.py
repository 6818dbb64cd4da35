"""Ludo against its figures, and every stack of its house rules against a second ludo."""

import itertools
import json
import math
import random

import pytest

import ruleplay
from ruleplay.sources.loader import shipped_house_rules
from tests.helpers import RULESETS, run_cli
from tests.rulesets.ludo_referee import Referee
from tests.rulesets.test_shipped import lines_of_rules

HOUSE_RULES = (
    "three-tries",
    "all-in-the-yard",
    "must-capture",
    "no-jumping-home",
    "barriers",
    "safe-start",
    "backward-capture",
    "three-sixes",
)
STACKS = [stack for size in range(9) for stack in itertools.combinations(HOUSE_RULES, size)]
SAMPLE = [*STACKS[:9], *random.Random(1).sample(STACKS[9:-1], 8)]


def play_beside_the_referee(house_rules, players, seed):
    """Both must ask for the same rolls and offer the same moves, from the set-up to the win."""
    game = ruleplay.load("ludo", house_rules=house_rules, players=players)
    play, referee, chance = game.start(), Referee(players, house_rules), random.Random(seed)

    def roll():
        face = chance.randint(1, 6)
        assert play.next.name == "die"
        play.apply(face)
        return face

    def choose(seat, moves):
        name = game.players[seat]
        options = {(f"{name}.pawns[{pawn + 1}]", far): (pawn, far) for pawn, far in moves}
        assert (play.next.seat, set(play.next.options)) == (seat, set(options))
        option = chance.choice(sorted(options))
        play.apply(option)
        return options[option]

    for turn in itertools.count():
        assert play.turns == turn + 1
        if referee.turn(turn % players, roll, choose):
            break
    values = play.values()
    squares = [[values[f"{name}.pawns[{n}].place"] for n in (1, 2, 3, 4)] for name in game.players]
    assert squares == referee.squares()
    assert play.result.winners == (turn % players,)
    return play


def check_stack(house_rules, players, seed):
    play = play_beside_the_referee(house_rules, players, seed)
    again = ruleplay.replay(play.trace())
    assert again.divergence is None
    assert (again.play.result, again.play.turns) == (play.result, play.turns)


def named(stack):
    return "+".join(stack) or "plain"


@pytest.mark.parametrize("stack", SAMPLE, ids=named)
@pytest.mark.slow
def test_a_sample_of_stacks_plays_and_replays(stack):
    check_stack(stack, players=2, seed=STACKS.index(stack))


@pytest.mark.parametrize(("stack", "players"), [(HOUSE_RULES, 2), (HOUSE_RULES[::-1], 3), ((), 4)])
def test_all_eight_in_either_order_and_more_players(stack, players):
    check_stack(stack, players, seed=1)


@pytest.mark.slow
@pytest.mark.parametrize("stack", STACKS, ids=named)
def test_every_stack_plays_and_replays(stack):
    seed = STACKS.index(stack)
    check_stack(random.Random(seed).sample(stack, len(stack)), players=2 + seed % 3, seed=seed)


def test_the_house_rules_are_short():
    assert shipped_house_rules("ludo") == sorted([*HOUSE_RULES, "teams"])
    for name in HOUSE_RULES:
        assert len(lines_of_rules(RULESETS / "ludo" / f"{name}.rules")) <= 10


@pytest.mark.parametrize(("players", "mean", "sd"), [(2, 117.8, 24.5), (4, 347.3, 86.6)])
def test_sampled_games_agree_with_the_figures(players, mean, sd):
    """The figures come from 40,000 games, and are rounded to a tenth."""
    games = 10_000
    arguments = ("--players", players, "--games", games, "--seed", 1, "--workers", 1, "--json")
    report = json.loads(run_cli("simulate", "ludo", *arguments).stdout)
    error = sd * math.sqrt(1 / games + 1 / 40_000)
    assert report["unfinished"] == 0
    assert report["turns"]["mean"] == pytest.approx(mean, abs=3 * error + 0.05)
    assert report["turns"]["sd"] == pytest.approx(sd, rel=0.04)
