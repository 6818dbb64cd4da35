"""Every declaration is checked, used or not, and the tree says what each piece does."""

import pytest

from ruleplay.compiler.validate import validate
from ruleplay.model import tree
from ruleplay.model.setup import Setup
from ruleplay.model.summary import Fact, summary_of
from tests.helpers import game_from, play_out, run_cli, stack_from

HEAD = """\
game "Dead"
players 2
each player has n: 0 to 9
turn:
  active.n = 1
  active wins
"""
BOARD = "board road:\n  track 1 to 3\neach player has pawn: Field = 1\n"
NEVER_RUN = {
    "procedures that only use each other": (
        "procedure one:\n  two\n  active.n = nonsense\nprocedure two:\n  one\n  active.n = yes\n",
        [(9, "unknown-name"), (11, "recursion"), (12, "type-mismatch")],
    ),
    "a definition that only an unused one uses": (
        "define one = 1\ndefine two = one + three\ndefine three = two + yes\n",
        [(8, "recursion"), (9, "recursion")],
    ),
    "an event that lies on no field": (
        BOARD + "setup s:\n  if 1 not in trap: move active.pawn to 2\n"
        "event trap:\n  on landing: player.m = 1\n",
        [(13, "unknown-name")],
    ),
    "a block that an unused procedure puts off": (
        "  phase p\nprocedure wait:\n  later in p: active.n = no\n",
        [(9, "type-mismatch")],
    ),
    "a board that is not in use": (
        BOARD + "board spare:\n  track 1 to 3\n  link 1 to 9\n",
        [(12, "unknown-name")],
    ),
}


def errors_in(text, **setup):
    found = validate(stack_from(text), Setup(**setup))
    return [(one.line, one.code) for one in found if one.severity == "error"]


@pytest.mark.parametrize(("text", "errors"), NEVER_RUN.values(), ids=NEVER_RUN)
def test_what_never_runs_is_checked_but_does_not_keep_the_game_from_being_played(text, errors):
    text = HEAD + text
    assert errors_in(text) == errors
    assert play_out(game_from(text)).result.winners == (0,)


def test_the_commands_that_play_accept_such_a_file(tmp_path):
    game, trace = tmp_path / "dead.rules", tmp_path / "dead.trace"
    game.write_text(HEAD + next(iter(NEVER_RUN.values()))[0])
    assert run_cli("check", game).exit_code == 1
    assert run_cli("run", game, "--trace", trace).exit_code == 0
    assert run_cli("replay", trace).exit_code == 0
    assert run_cli("play", game, "--trace", tmp_path / "played.trace").exit_code == 0


@pytest.mark.parametrize("variant", [None, "plain", "taxed"])
def test_what_only_one_variant_runs_need_not_fit_the_others(variant):
    text = HEAD + (
        'procedure pay:\n  tax += 1\nvariant plain:\n  "No tax."\n'
        "variant taxed:\n  the table has tax: 0 to 9\n  setup paying: pay\n"
    )
    assert errors_in(text, variant=variant) == []


def test_a_summary_takes_in_what_a_body_uses():
    game = game_from("""
        game "Sums"
        players 2
        die die: 1 to 6
        each player has coins: Number
        each player has secret card: 0 to 9
        the table has pot: Number
        the table has rounds: Number
        define stake = pot + die
        procedure bet(player: Player):
          roll die
          player.coins = stake
          reveal player.card
        turn:
          bet(active)
          rounds = 1
          pot = 1
          active wins
    """).compiled.tree
    (bet,) = (body for body in game.bodies if body.name == "bet")
    named = {attribute.name: attribute for attribute in game.attributes}
    summary = summary_of(bet)
    assert summary.writes == {named["coins"], Fact.DICE}
    assert {named["pot"], Fact.DICE} <= summary.reads
    assert summary.reads.isdisjoint({named["rounds"], Fact.ACTIVE})
    assert Fact.ACTIVE in summary_of(game.turn).reads


def test_names_are_resolved_and_numbers_have_ranges():
    game = game_from(HEAD + "define twice(k: Number) = 2 * k\nscore = twice(player.n)\n")
    checked = game.compiled.tree
    uses = [node for node in checked.nodes() if isinstance(node, tree.Use)]
    assert {(use.body.name, use.type) for use in uses} == {("twice", (0, 18))}
    declared = {(use.text, place.line) for use, place in checked.references.items()}
    assert declared == {("n", 3), ("twice", 7), ("k", 7), ("player", 8)}
