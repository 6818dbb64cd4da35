"""What the second release promised. Never edit this file or the folder release-2: add new ones.

The traces in games/ are recorded ones without their rule files, and the studio wrote the playtest.
"""

import json
import pickle
from pathlib import Path

import pytest

import ruleplay
from tests.helpers import run_cli

FOLDER = Path(__file__).parent / "release-2"
EXAMPLES = {
    "language/abilities": 5,
    "language/additions": 28,
    "language/hexagons": 5,
    "language/later": 6,
    "language/leavers": 12,
    "language/piles": 13,
    "language/plans": 4,
    "language/preferring-plans": 6,
    "language/rays": 4,
    "language/regions": 7,
    "language/rounds": 13,
    "language/secret-teams": 1,
    "language/shapes": 5,
    "language/stacks": 7,
    "language/teams": 7,
    "language/tiles": 9,
}
CREWS = ["Ada", "Ben", "Cem", "Dora"]
DEAL = ["salt", "silk", "green_tea", "salt", "green_tea", "salt", "silk", "ships_cat"]
SALE = """game "Sale"
players 2
kind Good: salt, silk, tea
each player has goods: set of Good = Good
each player has cash: Number = 5000
turn:
  sell: active chooses up to 2 lot from active.goods, price from 0 to active.cash * count(lot)
  active wins
"""
DUEL = """game "Duel"
players 2
option least: 1 to 6 = 2
die die: 1 to 6
turn:
  roll die
  if die >= least: active wins
  otherwise: after(active) wins
"""


@pytest.fixture(autouse=True)
def in_the_folder(monkeypatch):
    monkeypatch.chdir(FOLDER)


@pytest.fixture(scope="module")
def harbour():
    return ruleplay.load(FOLDER / "harbour.rules", players=CREWS)


def command(*arguments):
    done = run_cli(*arguments, "--json")
    assert done.exit_code == 0, done.output
    return json.loads(done.stdout)


def has(document, keys):
    return set(keys.split()) <= set(document)


def from_text(text):
    return ruleplay.load("game.rules", texts={"game.rules": text})


def after(game, *inputs):
    play = game.start()
    for value in inputs:
        play.apply(value)
    return play


@pytest.mark.parametrize(("name", "passed"), [("harbour", 1), ("spices", 1)])
def test_rule_files_open_and_mean_the_same(name, passed):
    assert command("check", f"{name}.rules")["ok"]
    counts = command("test", f"{name}.rules")
    assert counts["passed"] >= passed and counts["failed"] == 0


@pytest.mark.slow
@pytest.mark.parametrize(("name", "passed"), EXAMPLES.items())
def test_each_construct_means_the_same(name, passed):
    test_rule_files_open_and_mean_the_same(name, passed)


@pytest.mark.slow
@pytest.mark.parametrize("name", sorted(path.stem for path in FOLDER.glob("games/*.rules")))
def test_the_examples_of_whole_games_hold(name):
    test_rule_files_open_and_mean_the_same(f"games/{name}", 1)


@pytest.mark.parametrize(
    ("name", "ending", "winners", "turns"),
    [
        ("harbour", "win", [0, 2], 16),
        ("workbook", "win", [1, 3], 16),
        ("typed", None, [], 2),
        ("playtests/harbour-1", "win", [0, 2], 16),
        ("games/backgammon", None, [], 14),
        ("games/beacons", "loss", [], 33),
        ("games/bent-ships", None, [], 20),
        ("games/draughts", "win", [0], 46),
        ("games/factions", "win", [2], 55),
        ("games/guilds", None, [], 10),
        ("games/meadows", "win", [0], 36),
    ],
)
def test_traces_replay_with_every_effect(name, ending, winners, turns):
    found = ruleplay.replay(FOLDER / f"{name}.trace")
    result = found.play.result
    assert (found.divergence, found.slips, found.turns) == (None, (), turns)
    assert ((result.ending, list(result.winners)) if result else (None, [])) == (ending, winners)


def test_a_trace_needs_no_spreadsheet(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    found = ruleplay.replay((FOLDER / "workbook.trace").read_text(encoding="utf-8"))
    assert found.divergence is None and found.play.game.options["salt.worth"] == 3


@pytest.mark.parametrize(("variant", "worth"), [("excel", 7), ("open-document", 8)])
def test_workbooks_are_read(variant, worth):
    play = after(ruleplay.load("workbooks.rules", variant=variant), *DEAL, "silk", 1)
    assert play.values()["north.purse"] == worth + 1


def test_a_seed_gives_the_same_game():
    ran = command("run", "harbour.rules", "--seed", 2)
    assert (ran["scores"], ran["places"]) == ([24, 13, 24, 13], [1, 3, 1, 3])
    assert ran["teams"] == ["north", "south", "north", "south"]


def test_json_of_replay():
    found = command("replay", "harbour.trace", "--as", "Ada", "--turn", 1, "--tell")
    assert found["position"]["Ada.hand"] == ["salt"] and found["sizes"]["Ben.hand"] == 2
    assert found["position"]["Ben.hand"] == [None, None] and found["slips"] == []
    assert has(found["sentences"][0], "text kind turn moment seat rule place")
    many = command("replay", "playtests")
    assert many["ok"] and has(many, "counts") and has(many["traces"][0], "file status")


def test_a_playtest_keeps_its_times_and_remarks():
    text = command("replay", "playtests/harbour-1.trace", "--trace", "-")["trace"]
    assert "Ada ship: green_tea  # +1.1s" in text
    assert '# remark by "Mary Ann": Die Katze ist "zu" schwach # wirklich' in text


@pytest.mark.slow
def test_balance_reads_them():
    flags = ("--bots", "random", "--effort", 1, "--workers", 1, "--playtests", "playtests")
    found = command("balance", "harbour.rules", *flags)
    assert has(found, "findings remarks team_wins stake edges minutes skill leaders choices")
    assert found["measures"]["voyages"]["mean"] == 4
    (game,) = found["playtests"]["games"]
    assert (game["people"], game["same_rules"], game["winners"]) == (4, True, [0, 2])
    assert game["minutes"] == pytest.approx(13.7 / 60)
    assert [(one["player"], one["text"]) for one in game["remarks"]] == [
        (None, "Two of the four are new to the game."),
        ("Mary Ann", 'Die Katze ist "zu" schwach # wirklich'),
    ]


def test_the_api_shows_piles_teams_and_places(harbour):
    play = pickle.loads(pickle.dumps(after(harbour, *DEAL, "silk", 2)))
    view = play.view(1)
    assert sorted(view.values["Ben.hand"]) == ["green_tea", "salt"] == sorted(view.options)
    assert (view.values["Ada.hand"], view.values["quay"]) == ((None,), ("silk",))
    assert view.sizes["stock"] == play.sizes(1)["stock"] == 2
    assert "deal Ada.hand: ?" in play.trace(1)
    result = ruleplay.replay("harbour.trace").play.result
    assert (result.places, result.teams[:2]) == ((1, 3, 1, 3), ("north", "south"))


def test_the_api_narrates_and_translates(harbour):
    play = after(harbour, *DEAL, "silk", 1)
    told = {one.text: one for one in ruleplay.narrate(play, seat=1)}
    shipped = told["Ada ships the Silk."]
    assert (shipped.kind, shipped.turn, shipped.seat) == ("input", 1, 0)
    assert told["The sea is calm."].moment == 10
    with ruleplay.in_language("de"):
        assert (harbour.title, harbour.translate("stock")) == ("Hafen", "Stapel")
        assert "Ada verschifft Seide." in [one.text for one in ruleplay.narrate(play)]
    assert (harbour.title, harbour.language) == ("Harbour", "en")


def test_the_api_sets_cells_and_follows_strategies(harbour):
    assert "greedy" in harbour.strategies
    assert ruleplay.Bot("greedy").choose(after(harbour, *DEAL)) == "silk"
    dear = ruleplay.load("harbour.rules", options={"salt.worth": 9})
    assert ruleplay.Bot("greedy").choose(after(dear, *DEAL)) == "salt"


def test_the_api_offers_a_wide_decision():
    sale = from_text(SALE).start()
    assert (sale.next.options, sale.next.parts, sale.next.way_out) == ((), ("lot", "price"), None)
    assert sale.offer() == ruleplay.Offer("lot", ("salt", "silk", "tea"), counts=(0, 1, 2))
    assert sale.offer({"tea"}).among == range(5001)
    sale.apply(({"tea", "salt"}, 7500))
    assert ruleplay.replay(sale.trace()).play.result.winners == (0,)


def test_the_api_simulates_teams(harbour):
    bots = ["greedy", "random", "random", "random"]
    sample = ruleplay.simulate(harbour, 40, seed=1, bots=bots, rotate=True, engine="python")
    assert set(sample.by_bot) == {"greedy", "random"} and sample.turns.mean == 16
    assert sample.team_wins["north"].count == sample.wins[0].count == sample.places[0][0].count


def test_the_api_balances_and_tunes():
    duel, pace = from_text(DUEL), ruleplay.Pace(decision=10, roll=30)
    found = ruleplay.balance(duel, bots="random", games=600, seed=1, pace=pace, effort=1)
    assert found.figures.outcomes.wins[0].value == pytest.approx(5 / 6, abs=0.06)
    assert found.figures.minutes.mean == pytest.approx(0.5)
    assert found.findings[0].kind and found.findings[0].message
    tuning = ruleplay.tune(duel, "least", fair=True, bots="random", games=2000, seed=1, workers=1)
    assert tuning.met and tuning.options == tuning.game.options == {"least": 4}
    assert "set least = 4" in tuning.house_rule()


def test_actions_keep_their_numbers(harbour):
    numbers = ruleplay.Encoding(harbour)
    cards = ("salt", "green_tea", "silk", "ships_cat")
    assert numbers.actions == tuple(f"ship: {card}" for card in cards)
    node = numbers.node_of(after(harbour, *DEAL))
    assert (node.seat, node.mask(0).tolist()) == (0, [1, 0, 1, 0])
    assert numbers.start().along(node.history).information_state(0) == node.information_state(0)
    hands = numbers.layout["hand"].of(node.observation(0))
    assert hands.tolist() == [[1, 0, 1, 0], *[[0, 0, 0, 0]] * 3]
    assert node.after(2).probabilities == pytest.approx([1 / 3] * 3)
    assert numbers.node_of(ruleplay.replay("harbour.trace").play).payoffs == (1, -1, 1, -1)


def test_openspiel_takes_a_game():
    pyspiel = pytest.importorskip("pyspiel")
    state = ruleplay.to_openspiel(from_text(DUEL)).new_initial_state()
    assert state.current_player() == pyspiel.PlayerId.CHANCE
    assert [state.child(face).returns()[0] for face in state.legal_actions()] == [-1, *[1] * 5]


def test_pettingzoo_takes_a_game(harbour):
    pytest.importorskip("pettingzoo")
    env = ruleplay.to_pettingzoo(harbour)
    env.reset(seed=2)
    assert (env.agent_selection, env.last()[0]["action_mask"].tolist()) == (
        "player_0",
        [1, 0, 1, 0],
    )
    env.step(2)
    assert env.agent_selection == "player_1"
