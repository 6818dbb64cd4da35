"""A game that cannot go on, or cannot stop, says why: wherever it is played."""

import json
import textwrap

import pytest

from ruleplay import replay
from ruleplay.runtime.play import GameFault
from tests.helpers import game_from, play_out, run_cli
from tests.traces.games import saved

RACE = """
game "Exact landing"
players 2
die die: 1 to 6
board road:
  track 0 to 8
each player has pawn: Field = 0
define fits(distance: Number) = active.pawn.number + distance <= 8

turn:
  phase moving:
    roll die
{moving}
    if active.pawn is 8: active wins
{more}
"""
WAYS_TO_BE_STUCK = {
    "rule": ("go: active chooses n from die.face", "rule exact for go: must fits(n)"),
    "where": ("go: active chooses n from die.face where fits(n)", ""),
    "two parts": ("go: active chooses who from active, n from die.face where fits(n)", ""),
    "secret": ("go: active secretly chooses n from die.face where fits(n)", ""),
    "allow": (
        "go: active chooses n from die.face",
        "allow more for go: n from 6\nrule exact for go: must fits(n)",
    ),
}


def race(way):
    decision, more = WAYS_TO_BE_STUCK[way]
    moving = textwrap.indent(f"{decision}\nmove active.pawn for n steps", "    ")
    return RACE.format(moving=moving, more=more)


def marked(found):
    spans = [found.span, *(span for span, _ in found.related)]
    return "\n".join(span.source.lines[span.line - 1] for span in spans)


@pytest.mark.parametrize("way", WAYS_TO_BE_STUCK)
def test_a_piece_one_short_that_rolls_six_is_told_who_is_stuck_where(way):
    play = game_from(race(way), players=["Ann", "Ben"]).start()
    for face in (1, 6, 1, 1, 1):
        play.apply(face)
        play.apply(min(play.next.options))
    assert play.values()["Ben.pawn"] == 7
    with pytest.raises(GameFault) as caught:
        play.apply(6)
    (found,) = caught.value.diagnostics
    assert found.message == 'Ben must decide "go", but has no legal option.'
    assert "go: active" in marked(found)
    stopped = replay(caught.value.play.trace()).divergence
    assert (stopped.kind, stopped.message) == ("fault", found.message)


@pytest.mark.parametrize("command", ["run --seed 1", "solve", "check --deep"])
def test_each_command_prints_a_trace_that_gets_to_the_stuck_player(command, tmp_path):
    path = saved(
        tmp_path, "game.rules", race("rule").replace("active.pawn is 8", "active.pawn is 0")
    )
    result = run_cli(*command.split(), path)
    assert result.exit_code == 1
    assert 'must decide "go", but has no legal option' in result.stderr
    trace = result.stdout if "trace 1" in result.stdout else result.stderr.partition("there:\n")[2]
    assert replay(trace).divergence.diagnostic.code == "no-option"


CHAIN = """
game "Chain"
players 1
die die: 4
board road:
  track 0 to 20
  {placements}
each player has pawn: Field = 0
each player has rolls: 0 to 9

turn:
  phase moving:
    roll die
    active.rolls += 1
    move active.pawn for die steps
    active wins
  phase afterwards

event ladder(top: Field):
  on landing: {climb}

event snake(tail: Field):
  on landing: {slide}

procedure carry(who: Player, far: Field):
  move who.pawn to far
"""
UP, DOWN = "move piece to top", "move piece to tail"


@pytest.mark.parametrize(
    ("placements", "climb", "slide", "fields"),
    [
        ("4: ladder(14); 14: snake(4)", UP, DOWN, {"4", "14"}),
        ("4: ladder(9); 9: ladder(14); 14: snake(4)", UP, DOWN, {"4", "9", "14"}),
        ("4: ladder(9); 9: ladder(14); 14: snake(9)", UP, DOWN, {"9", "14"}),
        ("4: ladder(14); 14: snake(4)", "carry(player, top)", "carry(player, tail)", {"4", "14"}),
        ("4: ladder(14); 14: snake(4)", "move piece for 10 steps", DOWN, {"4", "14"}),
    ],
)
def test_a_cycle_of_ladders_and_snakes_stops_and_is_named(placements, climb, slide, fields):
    game = game_from(CHAIN.format(placements=placements, climb=climb, slide=slide))
    with pytest.raises(GameFault) as caught:
        play_out(game)
    (found,) = caught.value.diagnostics
    assert found.code == "endless-loop"
    assert "ladder" in found.because and "snake" in found.because
    labels = [str(label).split() for _, label in found.related]
    assert {words[1] for words in labels if words[0] == "field"} == fields
    assert "rolls += 1" not in marked(found), "that only led up to the cycle"


def test_a_cut_chain_is_no_cycle():
    text = CHAIN.format(
        placements="4: ladder(14); 14: snake(4)", climb=f"{UP} without events", slide=DOWN
    )
    assert play_out(game_from(text)).values()["Player1.pawn"] == 14


IDLE = """
game "Nobody plays"
players 2 to 4
die die: 1 to 6
each player has jailed: Truth = yes

turn:
  phase waiting:
    "A player in jail does nothing."
{waiting}
  phase rolling:
    if not active.jailed:
      roll die
      active.jailed = die is 1
      if die is 6: active wins
{more}
"""
WAYS_TO_MISS = {
    "end turn": ("if active.jailed: end turn", "", "end turn"),
    "misses": ("for each p in players: p misses a turn", "", "p misses a turn"),
    "go to": ("if active.jailed: go to phase rolling", "", "go to phase"),
    "no option": (
        "bribe: active chooses n from 1, 2 where not active.jailed\notherwise: end phase",
        "",
        "bribe: active chooses",
    ),
    "when": (
        "idle = yes",
        "the turn has idle: Truth\nevent doze:\n  when idle: end turn",
        "when idle",
    ),
}


def idle(way):
    waiting, more, _ = WAYS_TO_MISS[way]
    return IDLE.format(waiting=textwrap.indent(waiting, "    "), more=more)


@pytest.mark.parametrize("players", [2, 4])
@pytest.mark.parametrize("way", WAYS_TO_MISS)
def test_if_every_player_misses_every_turn_the_game_stops_and_names_the_rule(way, players):
    with pytest.raises(GameFault) as caught:
        play_out(game_from(idle(way), players=players))
    (found,) = caught.value.diagnostics
    assert found.code == "endless-loop"
    assert WAYS_TO_MISS[way][2] in marked(found)


@pytest.mark.parametrize("command", ["run", "solve", "check --deep", "simulate --games 10"])
@pytest.mark.parametrize(
    "text",
    [
        idle("end turn"),
        CHAIN.format(placements="4: ladder(14); 14: snake(4)", climb=UP, slide=DOWN),
    ],
    ids=["missed turns", "ladder and snake"],
)
def test_each_command_stops_at_an_endless_loop(command, text, tmp_path):
    result = run_cli(*command.split(), saved(tmp_path, "game.rules", text), "--json")
    assert result.exit_code == 1
    errors = [one for one in json.loads(result.stdout)["diagnostics"] if one["severity"] == "error"]
    assert [one["code"] for one in errors] == ["endless-loop"]
    assert errors[0]["related"]


def test_a_round_in_which_everyone_misses_a_turn_is_no_loop():
    text = """
        game "Siesta"
        players 3
        die die: 1 to 6
        turn:
          phase rolling:
            roll die
            if die is 6: active wins
            for each p in players: p misses a turn
    """
    play = game_from(text, players=3).start()
    play.apply(1)
    assert (play.turns, play.active) == (2, 1)


def test_a_set_up_that_breaks_down_at_once_still_has_a_trace():
    text = """
        game "False start"
        players 1
        the table has pot: 0 to 3
        setup overfull: pot += 4
        turn:
          phase winning: active wins
    """
    with pytest.raises(GameFault) as caught:
        game_from(text).start()
    assert caught.value.play.next is caught.value.play.result is None
    with pytest.raises(GameFault, match="out-of-range"):
        replay(caught.value.play.trace())
