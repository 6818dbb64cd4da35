"""`replay --as` with piles, looks, cups and wide decisions."""

from pathlib import Path

import pytest

import ruleplay
from ruleplay.analysis.bots.belief import Belief, Pasts
from ruleplay.sources.reading import read
from ruleplay.traces.as_seen.replay import replay_as
from ruleplay.traces.rejudge.other_rules import Changes
from tests.traces.test_replay_as import UNSEEN, everything, folder, write  # noqa: F401

GAME = """\
game "Cards"
players 2
kind Card: 1 to 11
die die: 1 to 3
the table has stock: pile of Card = Card, face down
the table has discards: pile of Card
each player has hand: pile of Card, {sight}
each player has cup: list of up to 3 Card, seen by owner
each player has chips: 0 to 99
setup dealing:
  shuffle stock
  for each player in players: draw 3 from stock to player.hand
turn:
  phase acting:
    {lines}
  phase paying:
    active.chips += 1
  phase ending:
    if active.chips > 1: active wins
"""
LAY = "put first(active.hand) on discards\ndraw from stock to active.hand"
GAMES = {
    "by name": (
        "seen by owner",
        "lay: active chooses card from active.hand\nput card from active.hand on discards",
    ),
    "others": ("seen by others", LAY),
    "top": ("top face up", LAY),
    "look": ("face down", "show 1 from stock to active\n" + LAY),
    "cup": ("seen by owner", "roll die\nadd die to active.cup"),
    "wide": (
        "seen by owner",
        "lay: active secretly chooses up to 1 laid from active.hand\n"
        "put laid from active.hand under stock",
    ),
}
HOUSE_RULES = {
    "open": "replace phase paying:\n  active.chips += 1\n  if active.chips is 2: active.chips += 5",
    "moves": "add phase more after paying:\n  if active.chips is 2:\n"
    "    put last(active.hand) under stock",
}
SEARCHING = "add phase more after paying:\n  if 9 in stock: active.chips += 1"


def alike(name):
    """Games that Ann cannot tell apart: the second is one of her guesses at the first."""
    sight, lines = GAMES[name]
    write("game.rules", GAME.format(sight=sight, lines=lines.replace("\n", "\n    ")))
    game = ruleplay.load("game.rules", players=["Ann", "Ben"])
    play = game.start(1)
    while play.next:
        play.step()
    twins = {}
    for guess in Belief(game, 0, pasts=Pasts.ALL).guesses(play, 16):
        twin = guess.played()
        twins[twin.trace()] = twin.view(0)
    assert {*twins.values()} == {play.view(0)} and len(twins) > 1
    return [*twins][:2]


@pytest.mark.parametrize("name", GAMES)
def test_what_is_written_is_the_same_for_games_that_look_alike_and_true(name):
    one, other = alike(name)
    flags = "--turn", "last", *["--html", "out.html"] * (name == "look")
    told = everything(one, *flags)
    assert told[0] == 0 and told == everything(other, *flags)
    for house, text in HOUSE_RULES.items():
        write("house.rules", f'extends "game.rules"\n{text}\n')
        told = everything(one, "--with", "house.rules", "--turn", "last")
        assert told == everything(other, "--with", "house.rules", "--turn", "last")
        if (name, house) == ("top", "moves"):  # Nothing proves that the top card stays.
            assert UNSEEN in told[2]
            continue
        seen, _ = replay_as(read(Path("x.trace")), Changes(None, ("house.rules",)), "Ann")
        real = ruleplay.replay("x.trace", house_rules="house.rules")
        history, true = seen.play.view(0).history, real.play.view(0).history
        assert history == true[: len(history)], house
        assert bool(seen.parting) == bool(real.parting), house
        if history == true:
            assert (seen.play.values(0), seen.play.sizes(0)) == (
                real.play.values(0),
                real.play.sizes(0),
            )


def test_a_rule_about_the_stock_gets_the_fixed_message():
    write("game.rules", GAME.format(sight="seen by owner", lines="active.chips += 0"))
    write("house.rules", f'extends "game.rules"\n{SEARCHING}\n')
    head = 'game "game.rules"\nplayers Ann, Ben\ndeal Ann.hand: 1, 2, 5\ndeal Ben.hand: 3, 6, '
    one, other = (everything(f"{head}{card}\n", "--with", "house.rules") for card in (4, 9))
    assert one == other and UNSEEN in one[2]
