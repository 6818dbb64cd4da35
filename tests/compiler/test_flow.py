"""Each flow statement in each place either works or is rejected, and is never ignored."""

import textwrap

import pytest

from ruleplay.diagnostics.record import RuleplayError
from tests.helpers import game_from, run_cli

GAME = """
game "Flow"
players 3
die die: 1 to 2
board road:
  track 0 to 2
  1: stile
  2: inn
each player has pawn: Field = 0
the table has log: list of up to 20 Number
the table has bell: Truth

turn:
  phase one:
    roll die
    if die is 2: game ends in a loss
    if active.seat is 1:
{use}
    add 1 to log
  phase two:
    add 2 to log
  phase three:
    add 3 to log

event stile:
  "A field on the way."
{stile}
event inn:
  "The last field."
{inn}
{declarations}
"""
BODY = "{statement}\nadd 0 to log"


def under(head, body=BODY, depth=0):
    return textwrap.indent(f"{head}\n{textwrap.indent(body, '  ')}", "  " * depth)


WALK = "move active.pawn for 2 steps"
PLACES = {
    "phase": {"use": BODY},
    "procedure": {"use": "act", "declarations": under("procedure act:")},
    "loop": {"use": under("repeat 1 times:")},
    "plan": {"use": under("plan:")},
    "plan's otherwise": {"use": "plan: must bell\n" + under("otherwise:")},
    "otherwise": {"use": "ask: active chooses n from 1 to 2 where bell\n" + under("otherwise:")},
    "landing": {"use": WALK, "inn": under("on landing:", depth=1)},
    "passing": {"use": WALK, "stile": under("on passing:", depth=1)},
    "landing in a plan": {"use": f"plan: {WALK}", "inn": under("on landing:", depth=1)},
    "when": {"use": "bell = yes", "declarations": under("event alarm:", under("when bell:"))},
    "when in a plan": {
        "use": "plan: bell = yes",
        "declarations": under("event alarm:", under("when bell:")),
    },
    "landing in a when": {
        "use": "bell = yes",
        "inn": under("on landing:", depth=1),
        "declarations": f"event alarm:\n  when bell: {WALK}",
    },
    "later": {"use": under("later in two:")},
    "later from the set-up": {"declarations": under("setup first:", under("later in two:"))},
    "set-up": {"declarations": under("setup first:")},
    "procedure in the set-up": {"declarations": "setup first: act\n" + under("procedure act:")},
    "definition": {
        "use": "add worth to log",
        "declarations": under("define worth:", "{statement}\n0 otherwise"),
    },
    "short definition": {"use": "add worth to log", "declarations": "define worth = {statement}"},
    "always": {"declarations": "always sound: {statement}"},
    "rule": {
        "use": "ask: active chooses n from 1",
        "declarations": under("rule fair for ask:", "{statement}"),
    },
    "branch of a rule": {
        "use": "ask: active chooses n from 1",
        "declarations": under("rule fair for ask:", "if n is 1:\n  {statement}"),
    },
}

# What the first turn logs, and then the seat that is next, or else how the game has ended.
IN_PHASE_ONE = {
    "active wins": ([], "win"),
    "game ends in a draw": ([], "draw"),
    "end turn": ([], 1),
    "end phase": ([2, 3], 1),
    "go to phase three": ([3], 1),
    "before(active) plays next": ([0, 1, 2, 3], 2),
    "after(active) misses a turn": ([0, 1, 2, 3], 2),
    "later in three: add 9 to log": ([0, 1, 2, 9, 3], 1),
}
IN_PHASE_TWO = {
    "active wins": ([1], "win"),
    "game ends in a draw": ([1], "draw"),
    "end turn": ([1], 1),
    "end phase": ([1, 3], 1),
    "go to phase three": ([1, 3], 1),
    "before(active) plays next": ([1, 0, 2, 3], 2),
    "after(active) misses a turn": ([1, 0, 2, 3], 2),
    "later in three: add 9 to log": ([1, 0, 2, 9, 3], 1),
}
IN_A_WHEN = {
    statement: result
    for statement, result in IN_PHASE_ONE.items()
    if statement not in ("end phase", "go to phase three")
}
IN_THE_SET_UP = {
    "active wins": ([], "win"),
    "game ends in a draw": ([], "draw"),
    "before(active) plays next": ([0, 1, 2, 3], 0),
    "after(active) misses a turn": ([0, 1, 2, 3], 2),
    "later in three: add 9 to log": ([0, 1, 2, 9, 3], 1),
}
LEAVING = ([1, 2, 3], 1)
WORKS = {
    **dict.fromkeys(["phase", "plan", "plan's otherwise", "otherwise"], IN_PHASE_ONE),
    **dict.fromkeys(["landing", "passing", "landing in a plan"], IN_PHASE_ONE),
    **dict.fromkeys(["when", "when in a plan", "landing in a when"], IN_A_WHEN),
    **dict.fromkeys(["later", "later from the set-up"], IN_PHASE_TWO),
    "procedure": {**IN_PHASE_ONE, "end procedure": LEAVING},
    "loop": {**IN_PHASE_ONE, "end loop": LEAVING},
    "set-up": IN_THE_SET_UP,
    "procedure in the set-up": {**IN_THE_SET_UP, "end procedure": LEAVING},
}
STATEMENTS = [*IN_PHASE_ONE, "end loop", "end procedure"]


def rules_with(statement, place):
    parts = {"use": "bell = no", "stile": "", "inn": "", "declarations": "", **PLACES[place]}
    parts["use"] = textwrap.indent(parts["use"], " " * 6)
    return GAME.format(**parts).replace("{statement}", statement)


def cases(working):
    pairs = [(statement, place) for place in PLACES for statement in STATEMENTS]
    return [pair for pair in pairs if (pair[0] in WORKS.get(pair[1], ())) == working]


@pytest.mark.parametrize(("statement", "place"), cases(working=True))
def test_it_works(statement, place):
    play = game_from(rules_with(statement, place), players=3).start()
    if play.next:
        play.apply(1)
    after = play.result.ending if play.result else play.active
    assert (list(play.values()["log"]), after) == WORKS[place][statement]


@pytest.mark.parametrize(("statement", "place"), cases(working=False))
def test_it_is_rejected_at_its_line(statement, place):
    text = rules_with(statement, place).lstrip("\n")
    with pytest.raises(RuleplayError) as caught:
        game_from(text, players=3)
    assert statement in text.split("\n")[caught.value.diagnostics[0].span.line - 1]


@pytest.mark.parametrize("place", ["set-up", "when", "definition", "always", "rule"])
def test_check_does_the_rejecting(place, tmp_path):
    path = tmp_path / "flow.rules"
    path.write_text(rules_with("end phase", place))
    assert run_cli("check", path).exit_code == 1


BOTH_AT_ONCE = """
game "One move ends the phase and the turn"
players 3
board road:
  track 0 to 1
  1: gate
each player has pawn: Field = 0
each player has landings: 0 to 9
each player has arrivals: 0 to 9
each player has echoes: 0 to 9

turn:
  phase walking:
    walk: active chooses going from yes, no
    if going: move active.pawn to 1
    {after_the_move}
  phase last: {in_the_last_phase}

event gate:
  on landing:
    player.landings += 1
    {on_landing}

event arrival:
  when player.landings > 0:
    player.arrivals += 1
    {on_arrival}

event echo:
  when player.landings > 0: player.echoes += 1

procedure rest:
  let nothing = 0
"""


@pytest.mark.parametrize(
    "ending",
    [
        {"after_the_move": "end phase", "in_the_last_phase": "end turn"},
        {"after_the_move": "end turn"},
        {"on_landing": "end phase", "in_the_last_phase": "end phase"},
        {"on_landing": "end turn"},
        {"on_landing": "end phase", "on_arrival": "end turn"},
        {"on_landing": "end turn", "on_arrival": "end turn", "after_the_move": "end turn"},
        {"on_landing": "later in last: end turn", "after_the_move": "end phase"},
        {"on_arrival": "end turn", "in_the_last_phase": "end turn"},
    ],
    ids=lambda ending: ", ".join(f"{place}: {line}" for place, line in ending.items()),
)
def test_one_move_that_ends_phase_and_turn_skips_nobody_and_fires_each_trigger_once(ending):
    places = ("after_the_move", "in_the_last_phase", "on_landing", "on_arrival")
    text = BOTH_AT_ONCE.format(**{**dict.fromkeys(places, "rest"), **ending})
    play = game_from(text, players=["A", "B", "C"]).start()
    for turn, name in enumerate("ABC", 1):
        play.apply(True)
        assert (play.turns, play.next.seat) == (turn + 1, turn % 3)
        counts = [play.values()[f"{name}.{what}"] for what in ("landings", "arrivals", "echoes")]
        assert counts == [1, 1, 1]
