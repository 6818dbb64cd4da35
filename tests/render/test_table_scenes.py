"""A scene shows what its seat sees: all of that, nothing else, and at a steady cost."""

import json
import random
import sys
from collections import Counter
from functools import cache
from itertools import pairwise

import pytest

import ruleplay
from ruleplay.diagnostics.languages import speaking
from ruleplay.model import values
from ruleplay.model.attributes import Sight
from ruleplay.model.types import Kind, core
from ruleplay.render.table.choosing import choose
from ruleplay.render.table.patches import patch
from ruleplay.render.table.stage import Stage
from ruleplay.render.table.things import word_of
from ruleplay.runtime import history
from ruleplay.runtime.audiences import ONLOOKER, has_secrets
from ruleplay.runtime.view import marks_fields
from tests.helpers import EVERY_GAME, game_from
from tests.render.table_touches import cells_of, things_of
from tests.studio.helpers import patched

LENGTHS = [40, pytest.param(250, marks=pytest.mark.slow)]


@cache
def plays_of(name, inputs):
    """One game after each of its inputs."""
    plays = [ruleplay.load(name).start(seed=5)]
    while plays[-1].site and len(plays) < inputs:
        plays.append(plays[-1].copy())
        plays[-1].step()
    return plays


def listed(value):
    return [*value] if isinstance(value, tuple | list | frozenset | set) else [value]


def check_cell(cell, attribute, seen, sizes, whole):
    path, kind, items = cell["path"], core(attribute.type), cell["items"]
    truth = [one for one in listed(whole[path]) if one is not None]
    present = [item for item in items if not item.get("absent")]
    shown = Counter()
    for item in (one for one in present if "thing" in one and one["form"] != "back"):
        shown[values.decode(kind, (word_of(item["thing"]),))] += item.get("times", 1)
    assert shown <= Counter(truth) or shown == Counter(listed(seen.get(path))), path
    if "size" in cell:
        assert cell["size"] == sizes.get(path), path
        assert cell["size"] in (None, sum(item.get("times", 1) for item in items)), path
    if path not in seen:
        return
    known = [one for one in listed(seen[path]) if one is not None]
    if shown and attribute.sight not in (Sight.NOBODY, Sight.TOP):
        assert shown == Counter(known), path
    elif [item["form"] for item in items] == ["flag"]:
        assert bool(present) == seen[path], path
    elif not isinstance(kind, Kind) and "size" not in cell:
        names = [item["name"] for item in present if item["form"] != "track"]
        assert names == [str(one) for one in known], path
    elif attribute.sight not in (Sight.NOBODY, Sight.TOP, Sight.OTHERS):
        assert sum(item.get("times", 1) for item in present) >= len(known), path


@pytest.mark.parametrize("inputs", LENGTHS)
@pytest.mark.parametrize("name", EVERY_GAME)
def test_each_count_card_and_piece_is_that_of_the_seats_view(name, inputs):
    plays = plays_of(name, inputs)
    game = plays[0].game.compiled
    by_path = {a.path(i, quoted=False): a for a in game.attributes for i in range(a.count)}
    for seat in {0, len(game.players) - 1}:
        stage = Stage(game, seat)
        for play in plays:
            scene, seen = stage.scene(play), play.values(seat)
            sizes, whole = play.sizes(seat), play.values()
            for cell in cells_of(scene):
                attribute = by_path[cell["path"]]
                if marks_fields(game, attribute):
                    count = sum(int(item["name"]) for item in cell["items"])
                    assert count == sizes.get(cell["path"], 0)
                else:
                    check_cell(cell, attribute, seen, sizes, whole)
            for path, piece in scene["board"]["pieces"].items() if scene["board"] else ():
                assert game.fields.members[word_of(piece["field"])] == seen[path]
            assert (scene["result"] or {}).get("winners") == (
                play.result and [*play.result.winners]
            )


@pytest.mark.parametrize("inputs", LENGTHS)
@pytest.mark.parametrize("name", EVERY_GAME)
def test_a_page_that_follows_a_game_has_what_one_that_joins_late_gets(name, inputs):
    plays = plays_of(name, inputs)
    game = plays[0].game.compiled
    stage = Stage(game, 0)
    sent = stage.scene(plays[0])
    on_page = json.loads(json.dumps(sent))
    for at, play in enumerate(plays):
        if (difference := patch(sent, sent := stage.scene(play))) is not None:
            on_page = patched(on_page, json.loads(json.dumps(difference)))
        if at % (inputs // 4) == 9 or play is plays[-1]:
            assert on_page == json.loads(json.dumps(Stage(game, 0).scene(play)))
    assert stage.scene(plays[1]) == Stage(game, 0).scene(plays[1]), "after an undo"


def all_that_is_sent(stage, play):
    """The scene, the prompt, and the answer to a touch of anything."""
    scene, prompt = stage.scene(play), choose(stage, play).prompt
    answers = [choose(stage, play, [one]) for one in things_of(scene)[:40] if prompt]
    return scene, prompt, [answer.prompt for answer in answers]


def twins_of(plays, seat, fork, draw):
    """Games that differ from the real one in an input which the seat has not seen."""
    twin = plays[fork].copy()
    twin.seed = draw.randrange(1000)
    twin.step()
    for before, real in zip(plays[fork:], plays[fork + 1 : fork + 60], strict=False):
        if before is not plays[fork]:
            given = history.since(before.last, real.last)[0]
            try:
                twin.apply(given.site.data(given.option))
            except ruleplay.RuleplayError:
                if not twin.site:
                    return
                twin.step()
        if twin.view(seat) != real.view(seat) or twin.head != real.head:
            return
        yield twin, real


@pytest.mark.parametrize("inputs", LENGTHS)
@pytest.mark.parametrize("name", EVERY_GAME)
def test_games_that_a_seat_cannot_tell_apart_are_staged_alike(name, inputs):
    plays, draw, compared = plays_of(name, inputs), random.Random(0), 0
    game = plays[0].game.compiled
    if not has_secrets(game):
        pytest.skip("It has no secrets.")
    forks = [
        (seat, at)
        for seat in range(len(game.players))
        for at, (before, after) in enumerate(pairwise(plays))
        if after.view(seat).history[len(before.view(seat).history)].endswith(": ?")
    ]
    for seat, fork in draw.sample(forks, min(len(forks), inputs // 10)):
        one, other = Stage(game, seat), Stage(game, seat)
        for twin, real in twins_of(plays, seat, fork, draw):
            assert all_that_is_sent(one, twin) == all_that_is_sent(other, real)
            compared += twin.key != real.key
    assert compared or not forks


def test_an_onlooker_sees_no_hand():
    play = plays_of("courtiers", 40)[10]
    scene = Stage(play.game.compiled, ONLOOKER).scene(play)
    hands = [cell for cell in cells_of(scene) if cell["path"].endswith(".hand")]
    assert {item["form"] for cell in hands for item in cell["items"]} == {"back"}


ENDLESS = """
    game "Round and round"
    players 2
    die die: 1 to 6
    kind Card: one, two, three, four
    board road:
      ring 1 to 12
    each player has pawn: Field = 1
    each player has hand: pile of Card, seen by owner
    each player has laps: Number
    the table has stock: pile of Card = Card, face down
    turn:
      roll die
      draw from stock to active.hand
      lay: active chooses card from active.hand
      put card from active.hand under stock
      move active.pawn for die steps
      active.laps += 1
      if active.laps > 5000: active wins
"""


def calls_in(work):
    """A cost that no busy machine changes."""
    calls = Counter()
    sys.setprofile(lambda _frame, event, _argument: calls.update([event]))
    try:
        work()
    finally:
        sys.setprofile(None)
    return calls["call"] + calls["c_call"]


def test_move_1000_costs_no_more_than_twice_move_10():
    play = game_from(ENDLESS).start(max_turns=2000)
    stage, sent, costs = Stage(play.game.compiled, 0), [None], {}

    def send():
        sent.append(stage.scene(play))
        patch(*sent[-2:])
        choose(stage, play)

    for move in range(1, 1001):
        while play.turns <= move or not isinstance(play.next, ruleplay.Decision):
            play.step()
        if move in (10, 1000):
            costs[move] = calls_in(send)
        elif move in (9, 999):
            send()
    assert 0 < costs[1000] <= 2 * costs[10]


def test_a_trick_names_who_laid_each_card_and_stays_until_the_next_move():
    play = ruleplay.load("hearts", players=["Ann", "Ben", "Cem", "Dee"]).start(seed=1)
    stage, laid = Stage(play.game.compiled, 0), []

    def trick():
        return next(cell for cell in cells_of(stage.scene(play)) if cell["path"] == "trick")

    while play.next.name != "play":
        play.step()
    for _ in range(4):
        assert [(item["by"], item["name"]) for item in trick()["items"]] == laid
        laid.insert(0, (play.game.players[play.next.seat], play.next.options[0].replace("_", " ")))
        play.apply(play.next.options[0])
    assert trick()["items"] == []
    assert [(item["by"], item["name"]) for item in trick()["taken"]] == laid
    play.step()
    assert "taken" not in trick() and len(trick()["items"]) == 1


def test_a_stage_changes_its_language_in_mid_game():
    play = plays_of("ludo", 40)[-1]
    stage = Stage(play.game.compiled, 0)
    assert "rolls" in json.dumps(stage.scene(play)["told"])
    with speaking("de"):
        told = str(stage.scene(play)["told"])
    assert "würfelt" in told and "rolls" not in told
