"""The game beside the editor: it follows edits, and its turns become examples."""

import random

import pytest

import ruleplay
from ruleplay.diagnostics.spans import Source
from ruleplay.editor.formatter import format_rules
from ruleplay.model.setup import Setup
from ruleplay.runtime.game import Game
from ruleplay.sources.layers import open_stack
from ruleplay.sources.loader import shipped_games
from ruleplay.studio.folder import Folder
from ruleplay.studio.services import studio_hub
from ruleplay.studio.tables.tables import Tables
from ruleplay.traces.carry_over import carried_over
from ruleplay.traces.examples.from_play import example_from, turns_played
from ruleplay.traces.examples.runner import Status, run_examples
from tests.studio.desk_helpers import DOUBLED, RACE, rules
from tests.studio.helpers import KEY, Page, Refused


@pytest.fixture
def race(folder):
    (folder / "race.rules").write_text(RACE)
    return folder / "race.rules"


@pytest.fixture
def table(desk, race):
    """Ada has walked 1 and 2, and Ben 1 and 1."""
    table = desk.watch(desk.ask("desk/start", rules=rules(), bots=False))
    for choose in (min, min, max, min):
        desk.move(choose)
    return table


def saved(folder):
    return ruleplay.replay(folder / "playtests/race-1.trace").play


def steps(folder):
    values = saved(folder).view().values
    return values["Ada.steps"], values["Ben.steps"]


def follow(desk, table, anyway=False, borrowed=False, **switches):
    return desk.ask(
        "desk/follow", id=table, rules=rules(**switches), anyway=anyway, borrowed=borrowed
    )


def outcomes(path):
    return [one.status for one in run_examples(open_stack(path), Setup())]


def test_an_edit_that_changes_no_move_is_in_force_at_once(desk, folder, race, table):
    assert follow(desk, table) is None
    race.write_text(RACE.replace("= 20", "= 5"))
    assert follow(desk, table) == {"moves": 4, "kept": 4, "difference": None}
    assert follow(desk, table) is None
    desk.move(max)
    assert saved(folder).result.winners == (0,)


def test_the_first_difference_is_shown_before_the_table_changes(desk, folder, race, table):
    race.write_text(DOUBLED)
    found = follow(desk, table)["difference"]
    assert (found["turn"], found["before"]["text"]) == (1, "Ada.steps: 0 -> 1")
    now = found["now"]
    assert (now["text"], now["sentence"]) == ("Ada.steps: 0 -> 2", "You walk that far.")
    assert (now["file"], now["line"]) == ("race.rules", 12)
    assert steps(folder) == (3, 2)
    follow(desk, table, anyway=True)
    assert steps(folder) == (6, 4)


def test_a_half_typed_number_loses_no_move(desk, folder, race, table):
    race.write_text(RACE.replace("= 20", "= 3"))
    found = follow(desk, table)
    assert (found["moves"], found["kept"], found["difference"]["turn"]) == (4, 3, 3)
    race.write_text(RACE.replace("= 20", "= 30"))
    assert follow(desk, table) == {"moves": 4, "kept": 4, "difference": None}
    assert [path.name for path in (folder / "playtests").iterdir()] == ["race-1.trace"]


def test_moves_that_are_given_up_stay_in_a_trace(desk, folder, race, table):
    race.write_text(RACE + 'rule slow for pace:\n  "Walk slowly."\n  must length is 1\n')
    found = follow(desk, table)["difference"]
    assert (found["turn"], found["before"]["text"]) == (3, "Ada pace: 2")
    assert found["now"]["sentence"] == "Walk slowly."
    assert follow(desk, table, anyway=True)["kept"] == 2
    (earlier,) = (folder / "playtests").glob("*earlier*")
    assert ruleplay.replay(earlier).play.view().values["Ada.steps"] == 3


def test_rules_with_an_error_leave_the_game_as_it_is(desk, folder, race, table):
    race.write_text(RACE.replace("+= length", "+= lenght"))
    with pytest.raises(Refused) as refusal:
        follow(desk, table)
    assert refusal.value.diagnostics[0]["line"] == 12
    race.write_text(RACE.replace("2 to 3", "3"))
    with pytest.raises(Refused, match="This game has 2 players"):
        follow(desk, table)
    desk.move(min)
    assert steps(folder) == (4, 2)


def test_a_table_that_has_gone_gives_way_to_another(desk, race):
    assert follow(desk, "race-7") == "gone"


def test_switches_are_followed_but_not_by_a_table_that_an_errand_found(desk, folder, table):
    (folder / "far.rules").write_text('game "Far"\nextends "race.rules"\nset goal = 40\n')
    for switches, goal in (
        ({"options": {"goal": "9"}}, 9),
        ({"borrowed": True}, 9),
        ({"house_rules": ["far.rules"]}, 40),
        ({}, 20),
    ):
        follow(desk, table, **switches)
        assert saved(folder).game.options["goal"] == goal
    with pytest.raises(Refused, match="no value for the option goal"):
        follow(desk, table, options={"goal": "9 ("})


def test_an_edit_while_the_studio_was_stopped_is_followed(folder, race, table):
    desk = Page.at(studio_hub(folder, KEY)).hello(KEY)
    assert follow(desk, table) is None
    race.write_text(DOUBLED)
    assert follow(desk, table, anyway=True)["kept"] == 4
    assert steps(folder) == (6, 4)


def test_a_position_from_an_example_is_carried_over(desk, folder, race):
    text = 'trace 1\ngame "race.rules"\nplayers Ada, Ben\ngiven Ada.steps = 7\nAda pace: 2\n'
    (folder / "found.trace").write_text(text)
    tables = Tables(Folder(folder), KEY, 0)
    table = tables.open(ruleplay.replay(folder / "found.trace").play)
    race.write_text(DOUBLED)
    assert follow(desk, table, borrowed=True)["difference"]["now"]["text"] == "Ada.steps: 7 -> 11"
    follow(desk, table, borrowed=True, anyway=True)
    assert steps(folder) == (11, 0)
    example = desk.ask("desk/example", id=table, rules=rules(), first=1, last=1)
    assert "  given Ada.steps = 7\n  Ada pace: 2\n  expect Ada.steps is 11\n" in example


def test_a_saved_spreadsheet_is_followed(desk, folder, race):
    race.write_text(RACE.replace("+= length", "+= length * boot.size") + 'kind Card from "c.csv"\n')
    (folder / "c.csv").write_text("name,size\nboot,1\n")
    table = desk.watch(desk.ask("desk/start", rules=rules(), bots=False))
    desk.move(max)
    (folder / "c.csv").write_text("name,size\nboot,7\n")
    assert follow(desk, table)["difference"]["now"]["text"] == "Ada.steps: 0 -> 14"


def test_turns_become_an_example_that_notices_a_change(desk, race, table):
    assert [one["turn"] for one in desk.ask("desk/turns", id=table)] == [1, 2, 3, 4]
    example = desk.ask("desk/example", id=table, rules=rules(), first=3, last=4)
    assert example.splitlines() == [
        'example "Turns 3 to 4 of a game, as played":',
        "  players Ada, Ben",
        "  given Ada.steps = 1",
        "  given Ben.steps = 1",
        "  given active = Ada",
        "  Ada pace: 2",
        "  Ben pace: 1",
        "  expect Ada.steps is 3",
        "  expect Ben.steps is 2",
        "  expect active is Ada",
    ]
    race.write_text(f"{RACE}\n{example}")
    assert outcomes(race) == [Status.PASSED]
    again = desk.ask("desk/example", id=table, rules=rules(), first=3, last=4)
    assert again.startswith('example "Turns 3 to 4 of a game, as played (2)":')
    race.write_text(f"{DOUBLED}\n{example}")
    assert outcomes(race) == [Status.FAILED]
    with pytest.raises(Refused, match="Play on under the new rules first"):
        desk.ask("desk/example", id=table, rules=rules(), first=3, last=4)


@pytest.mark.parametrize(("first", "last"), [(0, 0), (5, 5), (3, 2), (9, 10**30), (-4, 1)])
def test_turns_without_a_move_make_no_example(desk, table, first, last):
    with pytest.raises(Refused, match="Nobody has moved"):
        desk.ask("desk/example", id=table, rules=rules(), first=first, last=last)


@pytest.mark.parametrize("end", ["game ends in a loss", "game ends in a draw", "Ada wins"])
def test_an_example_expects_how_the_game_ends(desk, race, end):
    race.write_text(
        RACE.replace("= 20", "= 2").replace("active wins", end.replace("Ada", "active"))
    )
    table = desk.watch(desk.ask("desk/start", rules=rules(), bots=False))
    desk.move(max)
    example = desk.ask("desk/example", id=table, rules=rules(), first=1, last=1)
    assert example.endswith(f"  expect {end}\n")


def test_an_example_of_a_shipped_game_keeps_the_switches(desk, folder):
    (folder / "quick.rules").write_text('game "Quick"\nextends pig\nset target = 30\n')
    chosen = rules("pig", house_rules=["quick.rules"], options={"first_roll": "optional"})
    table = desk.watch(desk.ask("desk/start", rules=chosen, bots=False))
    desk.move()
    example = desk.ask("desk/example", id=table, rules=chosen, first=1, last=1)
    assert '  with "../quick.rules"\n  set first_roll = optional\n' in example
    name = desk.ask("desk/begin", title="Ours", base="pig", example=example)
    assert outcomes(folder / name) == [Status.PASSED] * 8


@pytest.mark.slow
@pytest.mark.parametrize("turns", [7, 150])
@pytest.mark.parametrize("name", shipped_games())
def test_any_game_is_carried_over_and_gives_examples(name, turns, tmp_path):
    play, luck = ruleplay.load(name).start(seed=5), random.Random(name)
    while play.site and play.turns < turns:
        play.step()
    stack = play.game.stack
    carried = carried_over(play, stack, Setup(), Game)
    assert (carried.differs, carried.play.view()) == (False, play.view())
    last = turns_played(play)[-1]
    stretches = [range(1, 2), range(luck.randint(1, last), last + 1), range(last, last + 1)]
    examples = [example_from(play, one, f"Stretch {n}", stack) for n, one in enumerate(stretches)]
    path = tmp_path / "ours.rules"
    text = "\n".join([f'game "Ours"\nextends {name}\n', *examples])
    path.write_text(format_rules(Source("ours", text)))
    assert outcomes(path)[-3:] == [Status.PASSED] * 3


def test_a_lost_game_gives_an_example():
    text = 'game "Lost"\nplayers 1\ndie die: 1 to 6\nturn:\n  roll die\n  game ends in a loss\n'
    play = ruleplay.load("lost.rules", texts={"lost.rules": text}).start()
    play.apply(3)
    example = example_from(play, range(1, 2), "Lost", play.game.stack)
    assert "expect game ends in a loss" in example
