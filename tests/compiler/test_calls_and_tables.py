"""A call does what the written-out procedure does, and a jump table what its comparisons do."""

import pytest

from ruleplay import RuleplayError, load, solve
from ruleplay.compiler.lower import calls, jump_tables
from ruleplay.machine.instructions import Op
from ruleplay.runtime.play import GameFault
from tests.compiler import generated
from tests.helpers import game_from, play_out


def always_call(monkeypatch):
    monkeypatch.setattr(calls, "_SMALLEST_CALLED", 0)
    monkeypatch.setattr(calls, "_MOST_COPIED", -1)


def outcome(game, index):
    try:
        return play_out(game, 1, index, max_turns=12).trace()
    except GameFault as fault:
        return fault.play.trace(), [(one.code, one.line) for one in fault.diagnostics]


def steps(game):
    return [step for block in game.compiled.program.blocks for step in block]


@pytest.mark.parametrize("name", ["safiras", "colour-capers", "ludo", "goose", "mau-mau"])
def test_shipped_games_play_the_same_with_calls(name, monkeypatch):
    inlined = load(name)
    always_call(monkeypatch)
    called = load(name)
    assert steps(called) != steps(inlined)
    assert [outcome(called, n) for n in range(4)] == [outcome(inlined, n) for n in range(4)]


@pytest.mark.parametrize("count", [16, pytest.param(60, marks=pytest.mark.slow)])
def test_generated_games_play_the_same_with_calls(count, monkeypatch):
    games = {}
    for text in (generated.game(seed, slips=0) for seed in range(count)):
        try:
            games[text] = game_from(text)
        except RuleplayError:
            continue
    assert len(games) > count // 4
    always_call(monkeypatch)
    for text, inlined in games.items():
        assert outcome(game_from(text), 0) == outcome(inlined, 0), text


def test_calls_leave_nothing_behind_that_splits_the_solvers_states(monkeypatch):
    text = """
        game "Twice"
        players 1
        die die: 1 to 3
        the table has sum: 0 to 99
        procedure throw(times: Number):
          roll die
          sum = min(9, sum + times * die)
        turn:
          pick: active chooses first from 1 to 3
          throw(1)
          sum += first
          pick: active chooses first from 1 to 3
          throw(1)
          if sum > 8: active wins
    """
    inlined = solve(game_from(text), engine="python")
    always_call(monkeypatch)
    called = solve(game_from(text), engine="python")
    assert (called.states, called.turns) == (inlined.states, pytest.approx(inlined.turns))


CARDS = """\
game "Cards"
players 1
kind Card: {cards}
the table has drawn: optional Card
the table has stock: set of Card = Card
the table has total: Number
define worth(card: Card):
{cases}
  0 otherwise
turn:
  deal from stock to drawn
  let card = drawn
{lines}
  total += worth(card)
  if stock is empty: active wins
"""
FORMS = {
    "a chain": "  {joint}if card is c{n}: total += {n}",
    "a chain on an attribute": "  {joint}if drawn is c{n}:\n    total += {n}\n    drawn = c7",
    "ifs in a row": '  "Card {n}."\n  if card is c{n}: total += {n}',
    "sets that overlap": "  {joint}if card in {{c{n}, c{next}}} or card is c0: total += {n}",
    "ifs that overlap": "  if card in {{c{n}, c{next}}}: total += {n}",
    "ifs that change their subject": "  if drawn is c{n}: drawn, total = c{next}, total + 1",
}


def cards(form, count):
    numbers = range(1, count - 1)
    lines = (form.format(n=n, next=n + 1, joint="otherwise " * (n > 1)) for n in numbers)
    return CARDS.format(
        cards=", ".join(f"c{n}" for n in range(count)),
        cases="\n".join(f"  {n * 100} if card is c{n}" for n in numbers),
        lines="\n".join(lines),
    )


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_a_table_takes_the_branch_that_comparing_takes(form, monkeypatch):
    jumping = game_from(cards(form, 10))
    monkeypatch.setattr(jump_tables, "_FEWEST_CASES", 99)
    comparing = game_from(cards(form, 10))
    assert Op.SWITCH in {step.op for step in steps(jumping)} - {s.op for s in steps(comparing)}
    assert outcome(jumping, 0) == outcome(comparing, 0)


@pytest.mark.parametrize("form", ["a chain", "ifs in a row"])
def test_hundreds_of_cards_are_one_jump(form):
    game = game_from(cards(FORMS[form], 300))
    assert [len(step.data) for step in steps(game) if step.op is Op.SWITCH] == [298, 298]
    assert play_out(game).values()["total"] == 101 * sum(range(299))
