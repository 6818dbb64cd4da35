"""What the first release promised. Never edit this file or the folder release-1: add new ones."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import ruleplay

FOLDER = Path(__file__).parent / "release-1"
EXAMPLES = {
    "backward-capture": 15,
    "colour-capers": 39,
    "draft": 0,
    "fair": 1,
    "hunt": 0,
    "kalah": 8,
    "ludo": 14,
    "market": 0,
    "mau-mau": 10,
    "safiras": 28,
    "shut-the-box": 6,
    "yacht": 8,
}


def command(*arguments, status=0):
    call = [sys.executable, "-m", "ruleplay.cli", *map(str, arguments), "--json"]
    done = subprocess.run(call, cwd=FOLDER, capture_output=True, text=True, check=False)
    assert done.returncode == status, done.stderr
    return json.loads(done.stdout)


def has(document, keys):
    return set(keys.split()) <= set(document)


@pytest.mark.parametrize(("name", "passed"), EXAMPLES.items())
def test_rule_files_open_and_mean_the_same(name, passed):
    assert command("check", f"{name}.rules")["ok"]
    counts = command("test", f"{name}.rules")
    assert counts["passed"] >= passed and counts["failed"] == 0


@pytest.mark.parametrize(
    ("name", "winners", "turns"),
    [("market", [0], 29), ("mau-mau", [], 25), ("safiras", [1], 8), ("typed", [1], 2)],
)
def test_traces_replay_with_every_effect(name, winners, turns):
    found = command("replay", f"{name}.trace")
    assert (found["ok"], found["divergence"]) == (True, None)
    assert (found["finished"], found["winners"], found["turns"]) == (bool(winners), winners, turns)


def test_a_seed_gives_the_same_game():
    flags = ("--players", "3", "--seed", "2", "--index", "0", "--variant", "long")
    ran, replayed = command("run", "market.rules", *flags), command("replay", "market.trace")
    assert (ran["winners"], ran["turns"]) == (replayed["winners"], replayed["turns"])
    assert has(ran, "finished ending scores players bots seed index")


def test_json_of_list_and_check():
    assert has(command("list")["games"][0], "name title about players")
    listed = command("list", "safiras")
    assert has(listed["options"][0], "name value allowed question")
    assert has(listed["variants"][0], "name about") and has(listed["house_rules"][0], "name about")
    found = command("check", "typed.trace", status=1)
    assert not found["ok"]
    assert has(found["diagnostics"][0], "severity code message file line column because help")
    deep = command("check", "kuhn-poker", "--deep", "--games", "10", "--max-states", "1000")
    assert has(deep, "ok diagnostics explored never_fired")
    assert has(command("test", "pig", "--coverage")["coverage"], "exercised total missing")


def test_json_of_rejudging():
    found = command("replay", "typed.trace", "--set", "target=4", status=1)
    assert found["winners"] == [0] and has(found["divergence"], "kind line message")
    assert has(found, "stop parting recorded odds ending scores players")


def test_json_of_the_analyses():
    exact = command("solve", "tic-tac-toe", "--play", "random")
    assert exact["wins"] == pytest.approx([737 / 1260, 121 / 420])
    assert has(exact, "draws losses endless turns scores states error")
    flags = ("--games", "200", "--seed", "1", "--workers", "1", "--engine", "python")
    sample = command("simulate", "ludo.rules", "--with", "backward-capture.rules", *flags[:6])
    assert has(sample, "games wins draws unfinished turns games_per_second events landings")
    assert has(sample["turns"], "mean sd") and sum(sample["wins"]) == pytest.approx(1)
    compared = command("compare", "pig", "--set", "target=9", "--vary", "first_roll", *flags)
    assert has(compared["rules"][1]["figures"][0], "measure seat value difference interval noise")


def test_the_api_plays():
    game = ruleplay.load("pig", players=["Ada", "Ben"], options={"target": 10}, house_rules=[])
    assert (game.title, game.variant, game.players) == ("Pig", None, ("Ada", "Ben"))
    assert game.options["target"] == 10
    play = game.start(seed=1, index=0, max_turns=100)
    assert play.next == ruleplay.Decision(0, "act", ("roll",))
    play.apply("roll")
    assert isinstance(play.next, ruleplay.Chance) and play.next.name == "die"
    assert (play.next.outcomes[0], play.next.probabilities[0]) == (1, 1 / 6)
    before = play.copy()
    play.step()
    play.undo()
    assert play.key == before.key and {play.key}
    for value in (6, "hold", "roll", 1, "roll", 4):
        play.apply(value)
    assert (play.next, play.turns, play.result) == (None, 3, ruleplay.Result("win", (0,), None))
    assert play.after_turn(1).values()["Ada.banked"] == 6
    again = ruleplay.replay(play.trace())
    assert (again.divergence, again.turns, again.play.result) == (None, 3, play.result)
    other = ruleplay.replay(FOLDER / "typed.trace", options={"target": 4})
    assert (other.parting.turn, other.recorded.play.result.winners) == (1, (1,))
    assert other.stop.kind == "surplus" and other.parting.other.sentence


def test_the_api_keeps_secrets_and_refuses():
    play = ruleplay.load("kuhn-poker").start()
    play.apply("king")
    play.apply("jack")
    view = play.view(1)
    assert view.values["Player2.card"] == "jack" and "Player1.card" not in view.values
    assert view.options == () and "king" not in "".join(view.history)
    with pytest.raises(ruleplay.RuleplayError) as raised:
        play.apply("call")
    found = raised.value.diagnostics[0]
    assert (found.severity, found.code, found.file, found.line) == (
        "error",
        "illegal-move",
        None,
        None,
    )


def test_the_api_gives_odds():
    game = ruleplay.load("kuhn-poker")
    exact = ruleplay.solve(game, "random", max_states=1000, engine="python")
    assert (exact.wins[0], exact.scores[0]) == pytest.approx((9 / 16, 1 / 8))
    with ThreadPoolExecutor(2) as executor:
        sample = ruleplay.simulate(game, 4000, seed=1, executor=executor, workers=2)
    assert sample.wins[0].value == pytest.approx(9 / 16, abs=0.04)
    assert sample.wins[0].count + sample.wins[1].count == sample.games
    assert sample.scores[0].min == -2 and 1 <= sample.turns.mean <= 2
    play = ruleplay.load("tic-tac-toe").start()
    assert ruleplay.Bot("mcts:50").choose(play) in play.next.options
