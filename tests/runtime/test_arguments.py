"""What the Python API makes of its arguments."""

import numpy as np
import pytest

import ruleplay
from tests.helpers import RULESETS, play_out


@pytest.mark.parametrize(
    "call",
    [
        lambda: ruleplay.load("pig", players="AB"),
        lambda: ruleplay.load("pig", players=[1, 2]),
        lambda: ruleplay.load("pig").start(seed=None),
        lambda: ruleplay.load("pig").start(seed=2**80),
        lambda: ruleplay.load("pig").start(index=-1),
        lambda: ruleplay.load("pig").start(max_turns=-1),
        lambda: ruleplay.simulate("pig"),
        lambda: ruleplay.solve("pig"),
    ],
)
def test_a_senseless_argument_is_refused_at_once(call):
    with pytest.raises(ruleplay.RuleplayError) as caught:
        call()
    assert caught.value.diagnostics[0].code == "bad-request"


def test_numpy_integers_are_whole_numbers():
    game = ruleplay.load("pig", players=np.int64(2), options={"target": np.int64(20)})
    assert play_out(game, np.int64(3)).trace() == play_out(game, 3).trace()
    play = game.start()
    for value in ("roll", np.int64(5), "hold"):
        play.apply(value)
    assert play.values()["Player1.banked"] == 5


def test_one_house_rule_may_be_given_as_a_path():
    game = ruleplay.load("ludo", house_rules=RULESETS / "ludo" / "barriers.rules")
    assert game.title == "Ludo, barriers"
