"""The bot that learns a game by playing it against itself."""

import os
import pickle
import time
from pathlib import Path

import numpy as np
import pytest

import ruleplay
from ruleplay.analysis.bots import arena, hurry, native_game, quick_bots
from ruleplay.analysis.bots.learning import course, progress
from ruleplay.analysis.simulation.matches import Match
from ruleplay.machine.native.kernels import Floats, Ints
from ruleplay.machine.native.rows import STATE
from ruleplay.runtime.audiences import places_counted, places_seen
from ruleplay.runtime.play import GameFault
from ruleplay.sources.loader import shipped_games
from tests.helpers import game_from, play_out

BRIEFLY = "learned:1"
QUICK = ("kuhn-poker", "safiras", "courtiers")
SOME_OR_ALL = [
    pytest.param(name, marks=[pytest.mark.slow] * (name not in QUICK)) for name in shipped_games()
]

DOORS = """
game "Doors"
players 2
kind Door: left, middle, right
option prize: Door = left
the table has secret hidden: optional Door
the table has secret doors: set of Door = Door
each player has secret told: optional Door
turn:
  deal from doors to hidden
  active.told = hidden
  pick: active chooses door from Door
  if door is hidden: active wins
  after(active) wins
"""
NIM = """
game "Nim"
players 2
option heap: 1 to 20 = 9
the table has left: 0 to 20 = heap
turn:
  take: active chooses sticks from 1 to min(3, left)
  left -= sticks
  if left is 0: active wins
"""


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    """Of what was learned. Compiled code is shared, to save time."""
    shared = Path(os.environ["RULEPLAY_CACHE"], "code")
    shared.mkdir(exist_ok=True)
    (tmp_path / "code").symlink_to(shared)
    monkeypatch.setenv("RULEPLAY_CACHE", str(tmp_path))


@pytest.fixture
def courses():
    """For each time that rules are learned, whether it goes on from what was known."""
    heard = []
    token = progress.watcher.set(lambda rounds, goes_on: heard.append(goes_on) or rounds)
    yield heard
    progress.watcher.reset(token)


def first_seat(game, bots, games=1000):
    return ruleplay.simulate(game, games, bots=bots, workers=1).wins[0].count / games


def test_it_finds_the_known_way_to_win_nim():
    assert first_seat(game_from(NIM), ["learned:10", "learned:10"]) == 1


def test_it_uses_what_its_seat_sees_and_no_other_secret():
    assert first_seat(game_from(DOORS), "learned:10") > 0.99
    blind = game_from(DOORS.replace("active.told", "after(active).told"))
    assert first_seat(blind, "learned:10", 3000) == pytest.approx(1 / 3, abs=0.03)


def test_it_plays_for_a_low_score_if_the_file_says_so():
    game = game_from("""
        game "Golf"
        players 2
        players play for a low score
        each player has strokes: Number
        score = player.strokes
        turn:
          hit: active chooses more from 3, 1, 2
          active.strokes += more
          if turn_number is 4: leaders win
    """)
    scores = ruleplay.simulate(game, 50, bots="learned:10", workers=1).scores
    assert [score.max for score in scores] == [2, 2]


def test_a_little_practice_beats_random_play_at_safiras():
    assert first_seat(ruleplay.load("safiras"), ["learned:2", "random"]) > 0.7


@pytest.mark.parametrize("name", SOME_OR_ALL)
def test_whole_games_in_native_code_are_those_of_single_moves(name):
    game = ruleplay.load(name)
    bots = [BRIEFLY, "random"] * 3
    found = [
        Match.of(game, bots[: len(game.players)], 3, 60, engine).play(range(2, 5))
        for engine in ("native", "python")
    ]
    assert found[0].results.tolist() == found[1].results.tolist()
    assert found[0].counts.tolist() == found[1].counts.tolist()


def payoffs(game: native_game.NativeGame, row: Ints, worths: Floats, leads: Floats) -> int:
    native_game.payoffs(game, row, worths, leads)
    return 0


@pytest.mark.parametrize(
    ("name", "house_rules"),
    [("banquet", []), ("safiras", ["play-on"]), ("ludo", ["teams"]), ("beacons", [])],
)
def test_native_payoffs_are_those_of_the_one_definition(name, house_rules):
    game = ruleplay.load(name, players=4, house_rules=house_rules)
    scoring, native = game.compiled.scoring, quick_bots.own_game(game, 10_000)
    for index in range(3):
        play, found = play_out(game, 0, index), np.zeros((2, 4))
        native_game.run(native, payoffs, native_game.row_of(play), *found)
        expected = scoring.payoffs(game.executor.args(play.position.state))
        expected = expected[:: -1 if scoring.is_for_score else 1]
        assert found[: len(expected)] == pytest.approx(np.array(expected))


@pytest.mark.parametrize("name", SOME_OR_ALL)
def test_no_secret_of_another_seat_changes_a_rating(name):
    game = ruleplay.load(name)
    player = quick_bots.player_with(game, course.experience_of(game, 1))
    native, play, draw = (
        quick_bots.own_game(game, 100),
        game.start(1, 0, 30),
        np.random.default_rng(0),
    )
    while play.site:
        if play.site.kind == "decision" and not player.mind.looks_ahead:
            row, rated = native_game.row_of(play), []
            for _ in range(2):
                native_game.run(native, arena.choose, player, row, 0)
                rated.append(player.mind.ratings.tolist())
                for address in unseen(game, play):
                    row[STATE + address] = draw.integers(2)
            assert rated[0] == rated[1]
        play.step()


def unseen(game, play):
    compiled, seat = game.compiled, play.subject
    seen = {*places_seen(compiled, seat, play.position.state)}
    counted = {*places_counted(compiled, seat, play.position.state)}
    yield from range(compiled.program.kept + 1, compiled.program.state_size)
    for place in places_seen(compiled, None):
        attribute, owner = place
        if attribute.address and place not in seen and attribute.sight != "top face up":
            words = len(attribute.start[0])
            is_set = type(attribute.type).__name__ == "SetOf"
            first = (words if is_set else 1) if place in counted else 0
            yield from (
                attribute.address + w * attribute.count + owner for w in range(first, words)
            )


def test_rules_are_learned_once_and_alike_from_a_seed(empty_cache, courses):
    one, again = (course.experience_of(game_from(NIM), 2) for _ in range(2))
    assert courses == [False]
    anew, other = (course.learned(game_from(NIM), iter(()), 2, seed) for seed in (0, 1))
    assert one.actor.weights.tolist() == again.actor.weights.tolist() == anew.actor.weights.tolist()
    assert one.critic.weights.tolist() != other.critic.weights.tolist()


def test_an_option_goes_on_from_the_base_whether_or_not_that_was_known(empty_cache, courses):
    game = game_from(NIM, settings={"heap": (10, None)})
    assert first_seat(game, "learned:10") == 1
    assert courses == [False, True]


def test_an_edited_file_goes_on_from_its_last_version_unless_all_is_different(empty_cache, courses):
    longer = NIM + "".join(f"define spare{number} = {number}\n" for number in range(9))
    for text in (longer, longer.replace("= 9", "= 10")):
        assert first_seat(game_from(text), "learned:10") == 1
    assert courses == [False, True]
    last_loses = longer.replace("= 9", "= 10").replace("active wins", "after(active) wins")
    assert first_seat(game_from(last_loses), "learned:10") == 1
    assert courses[2:] == [False]


def test_a_worker_is_sent_what_was_learned(empty_cache, courses, monkeypatch):
    match = Match.of(game_from(NIM), ["random", BRIEFLY], 0, 100, "native")
    match.prepare()
    monkeypatch.setattr(course, "Shelf", None)
    sent = pickle.loads(pickle.dumps(match))
    assert sent.play(range(50)).results.tolist() == match.play(range(50)).results.tolist()


def test_people_do_not_wait_until_it_has_learned(monkeypatch):
    waited = []
    monkeypatch.setattr(hurry.Thread, "start", lambda _thread: None)
    monkeypatch.setattr(hurry.Event, "wait", lambda _event, seconds: waited.append(seconds))
    monkeypatch.setattr(time, "monotonic", lambda: sum(max(0, one) for one in waited))
    bot, play = ruleplay.Bot("learned"), game_from(NIM).start()
    bot.prepare_for_people(play)
    while play.next:
        play.apply(bot.choose(play))
    assert sum(max(0, one) for one in waited) < 2


def test_rules_that_break_down_are_reported_and_not_learned_around():
    game = game_from(NIM.replace("min(3, left)", "3").replace("= 9", "= 2"))
    with pytest.raises(GameFault):
        ruleplay.simulate(game, 200, bots=["random", BRIEFLY], workers=1)


def test_it_remembers_the_cards_that_it_was_shown():
    scores = ruleplay.simulate(ruleplay.load("memory"), 50, bots=["learned:5", "random"]).scores
    assert scores[0].mean > 10
