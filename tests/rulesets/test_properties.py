"""What holds for any game of any shipped rules. The machine checks each `always` as it plays."""

import os
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

import ruleplay
from ruleplay.compiler.compose import compose
from ruleplay.compiler.variants import variants_of
from ruleplay.sources.layers import open_stack
from ruleplay.sources.loader import shipped_games, shipped_house_rules
from ruleplay.syntax import tree as syntax
from tests.helpers import EVERY_GAME, play_out, run_cli


@st.composite
def games(draw, name):
    """A shipped game with any house rules, variant, number of players and words for its options."""
    known = shipped_house_rules(name)
    house_rules = draw(st.lists(st.sampled_from(known), unique=True, max_size=3)) if known else []
    stack = open_stack(name, house_rules)
    variant = draw(st.sampled_from(list(variants_of(stack)) or [None]))
    rules = compose(stack, variant)
    (seats,) = rules.all(syntax.Players)
    players = draw(st.integers(seats.fewest.value, (seats.most or seats.fewest).value))
    options = {
        option.name.text: draw(st.sampled_from([word.text for word in option.words]))
        for option in rules.all(syntax.WordOption)
    }
    return ruleplay.load(
        name, variant=variant, house_rules=house_rules, players=players, options=options
    )


def check_a_random_game(name, examples):
    @settings(
        max_examples=examples,
        derandomize=True,
        database=None,
        phases=[Phase.generate],
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    @given(games(name), st.integers(0, 2**32), st.integers(0, 10**6))
    def check(game, seed, index):
        play = play_out(game, seed, index)
        assert play.result is not None
        assert bool(play.result.winners) == (play.result.ending == "win")
        trace = play.trace()
        again = ruleplay.replay(trace)
        assert again.divergence is None
        assert again.play.result == play.result
        assert again.play.values() == play.values()
        assert again.play.trace() == trace

    check()


@pytest.mark.parametrize("name", EVERY_GAME)
def test_a_random_game_ends_and_replays(name):
    check_a_random_game(name, examples=2)


@pytest.mark.slow
@pytest.mark.parametrize("name", shipped_games())
def test_many_random_games_end_and_replay(name):
    check_a_random_game(name, examples=40)


RUN_EACH = """
import sys
from ruleplay.cli.main import ruleplay
for name in sys.argv[1:]:
    ruleplay(["run", name, "--seed", "7", "--index", "3"], standalone_mode=False)
"""


@pytest.mark.slow
def test_a_seed_gives_the_same_bytes_in_any_process():
    """The processes differ in how they hash text, in their locale and in what they ran before."""
    names = shipped_games()
    here = {name: run_cli("run", name, "--seed", 7, "--index", 3).stdout_bytes for name in names}
    for order, hash_seed, locale in ((names, "1", "C"), (names[::-1], "2", "C.UTF-8")):
        there = subprocess.run(
            [sys.executable, "-c", RUN_EACH, *order],
            env={**os.environ, "PYTHONHASHSEED": hash_seed, "LC_ALL": locale},
            capture_output=True,
            check=True,
        )
        assert there.stdout == b"".join(here[name] for name in order)


@pytest.mark.parametrize("name", EVERY_GAME)
def test_the_seed_and_the_index_each_change_the_game(name):
    game = ruleplay.load(name)
    for streams in ([(0, 0), (1, 0), (2, 0)], [(0, 0), (0, 1), (0, 2)]):
        assert len({play_out(game, *stream).view().history for stream in streams}) > 1
