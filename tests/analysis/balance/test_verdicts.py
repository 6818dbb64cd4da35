"""Small games whose faults are known."""

import json
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from fractions import Fraction
from itertools import product
from multiprocessing import get_context

import pytest

import ruleplay
from ruleplay.analysis.balance.choices import Choices
from ruleplay.analysis.balance.prices import prices_of
from tests.helpers import game_from, run_cli

BOXES = """\
game "<Boxes>"
players 2
option bonus: 0 to 9 = 0
die die: 1 to 6
kind Box with worth:
  gold: 4
  silver: 1
  tin: 0
  lead: -3
each player has points: Number
score = player.points + bonus * (2 - player.seat)
measure luck = player.points
measure is_top = player.points is 10
turn:
  pick: active chooses box from Box
  roll die
  active.points += box.worth + die
  if turn_number is 2: leaders win
strategy greedy:
  for pick:
    prefer most box.worth
"""
WORTHS = {"gold": 4, "silver": 1, "tin": 0, "lead": -3}
SHOP = """\
game "Shop"
players 2
die die: 1 to 20
kind Ware with cost, fame:
  cup: 2, 2
  vase: 4, 4
  urn: 6, 6
each player has points: Number
score = player.points
turn:
  buy: active chooses ware from Ware where ware.cost <= 2 * ((turn_number + 1) / 2), or done
  if ware is not done: active.points += ware.fame
  roll die
  active.points += die / 4
  if turn_number is 6: leaders win
strategy vain:
  for buy:
    prefer ware is not done
    prefer most ware.fame
"""
RACE = """\
game "Race"
players 2
die die: 1 to 6
each player has steps: 0 to 100
score = player.steps
turn:
  roll die
  active.steps += die + {snowball} * max(0, min(1, active.steps - first(opponents).steps))
  if turn_number is 20: leaders win
"""


def verdict(rules, bots="random", effort=10, **setup):
    game = ruleplay.load("a.rules", texts={"a.rules": rules}, **setup)
    return ruleplay.balance(game, bots=bots, effort=effort, workers=1)


def kinds(found):
    return [finding.kind for finding in found.findings]


def share(own, others):
    """Of the win, where a tie is a win for both."""
    cases = list(product(own, others, range(1, 7), range(1, 7)))
    return float(Fraction(sum(WORTHS[a] + x >= WORTHS[b] + y for a, b, x, y in cases), len(cases)))


def test_forcing_and_banning_gain_what_counting_gives():
    usual = share(WORTHS, WORTHS)
    for effect in verdict(BOXES, effort=50).figures.choices:
        box = effect.choice.label
        assert effect.forced.low < share([box], WORTHS) - usual < effect.forced.high
        assert effect.banned.low < share(WORTHS.keys() - {box}, WORTHS) - usual < effect.banned.high
        assert effect.forced.margin < 0.06
        assert (effect.offered, effect.taken) == (2, pytest.approx(0.25, abs=0.03))


def test_the_best_box_heads_the_findings_and_the_others_are_not_worth_taking():
    found = verdict(BOXES, "greedy")
    assert kinds(found) == ["strong-choice", "never-worth-taking"]
    assert [[one.label for one in finding.choices] for finding in found.findings] == [
        ["gold"],
        ["silver", "tin", "lead"],
    ]
    assert found.figures.skill.skilled == pytest.approx(0.8, abs=0.06)


def test_a_seats_edge_is_found_and_is_not_that_of_its_bot():
    (first, *_) = verdict(BOXES, options={"bonus": 6}).findings
    assert (first.kind, first.seats) == ("seat-advantage", (0,))
    assert "seat-advantage" not in kinds(verdict(BOXES, ["greedy", "random"]))


def test_a_card_is_judged_for_its_price():
    assert "too-cheap" not in kinds(verdict(SHOP, "vain", effort=5))
    (first, *_) = verdict(SHOP, "vain", effort=5, options={"vase.cost": 1, "vase.fame": 5}).findings
    assert (first.kind, first.choices[0].label) == ("too-cheap", "vase")


@pytest.mark.parametrize(
    ("limit", "prices"),
    [
        ("3 >= ware.cost", [2, 4, 6]),
        ("ware.cost + ware.fame * 2 < turn_number + 9", [2, 4, 6]),
        ("ware.cost > turn_number", []),
    ],
)
def test_a_price_is_what_a_decision_holds_down(limit, prices):
    rules = SHOP.replace("ware.cost <= 2 * ((turn_number + 1) / 2)", limit)
    assert list(prices_of(game_from(rules).compiled).values()) == prices


def test_leaders_run_away_only_where_steps_snowball():
    snowball, plain = (verdict(RACE.format(snowball=n), "learned:10") for n in (4, 0))
    assert ("runaway-leader" in kinds(snowball), kinds(plain)) == (True, [])
    assert "Nobody decides anything, so it is all luck." in map(str, plain.remarks)


def test_a_game_for_one_has_no_seats_but_a_difficulty():
    alone = BOXES.replace("players 2", "players 1").replace(
        "  if turn_number is 2: leaders win",
        "  if active.points > 4: active wins\n  game ends in a loss",
    )
    found = verdict(alone, "greedy")
    assert (found.figures.seats, kinds(found)[0]) == (None, "strong-choice")
    assert "rarely-lost" in kinds(found)


def test_games_that_end_level_are_a_finding():
    found = verdict(BOXES.replace("box.worth + die", "box.worth"), "greedy", effort=2)
    assert "In 100 % of the games all players end level" in found.findings[1].message


def test_a_duty_that_breaks_the_rules_is_a_finding():
    stalling = BOXES.replace("  roll die\n", "  if box is lead: active.leads += 1\n  roll die\n")
    stalling = stalling.replace("is 2: leaders", "is 16: leaders")
    found = verdict(stalling + "each player has leads: 0 to 7\n", "greedy", effort=1)
    assert (kinds(found)[0], found.findings[0].choices[0].label) == ("run-time-error", "lead")


def test_the_workers_change_nothing():
    game = game_from(BOXES)
    with ThreadPoolExecutor(3) as threads:
        many = ruleplay.balance(game, bots="greedy", effort=2, executor=threads, workers=3)
    assert many == ruleplay.balance(game, bots="greedy", effort=2, workers=1)


@pytest.mark.parametrize(
    ("decision", "labels"),
    [
        ("n from 1 to 60", ["1 to 10", "11 to 20", "21 to 30", "31 to 40", "41 to 50", "51 to 60"]),
        (
            "f from fields",
            ["a corner", "next to a corner", "on the edge", "next to the edge", "further in"],
        ),
        (
            "2 boxes from Box",
            ["none at all", "one alone", "2 at once", *(f"with {box}" for box in WORTHS)],
        ),
    ],
)
def test_many_options_are_grouped(decision, labels):
    rules = BOXES.split("turn:")[0] + "board b:\n  grid 6 by 6\n"
    rules += f"turn:\n  pick: active chooses {decision}\n  active wins\n"
    assert [str(one.label) for one in Choices(game_from(rules).compiled).all] == labels


def test_the_verdict_calls_things_what_the_game_calls_them(tmp_path):
    rules = BOXES.replace("lead", "old_lead").replace("old_leaders", "leaders")
    (file := tmp_path / "a.rules").write_text(rules + 'call gold: "Crown"\ncall pick: "grab"\n')
    (tmp_path / "a.de.po").write_text(
        'msgid "Crown"\nmsgstr "die Krone"\n\nmsgid "grab"\nmsgstr "Griff"\n'
    )
    found = ruleplay.balance(ruleplay.load(file), bots="greedy", effort=10, workers=1)
    strong, weak = found.findings
    assert "grab: Crown" in strong.message and "silver, tin and old lead" in weak.message
    assert str(strong.choices[0].name) == "pick: gold"
    with ruleplay.in_language("de"):
        assert "Griff: Krone" in strong.message
    told = run_cli("balance", file, "--bots=greedy", "--effort=10", "--lang=de").stdout
    assert "  Griff: Krone " in told and "gold" not in told


def test_the_command_gives_json_and_a_page(tmp_path):
    (file := tmp_path / "boxes.rules").write_text(BOXES)
    flags = str(file), "--bots", "greedy", "--games", "300", "--json"
    page, pace = tmp_path / "a.html", ("--pace", "30 seconds a decision, 1 minute a roll")
    found = json.loads(
        run_cli("balance", *flags, *pace, "--effort", "5", "--html", str(page)).stdout
    )
    plain = json.loads(run_cli("simulate", *flags).stdout)
    assert (found["wins"], found["turns"]) == (plain["wins"], plain["turns"])
    assert (found["minutes"]["mean"], found["minutes"]["is_guess"]) == (3, False)
    assert found["measures"]["luck"]["mean"] == pytest.approx(4 + 3.5, abs=0.3)
    assert found["measures"]["is_top"]["mean"] == pytest.approx(1 / 6, abs=0.05)
    assert found["choices"][0]["choice"] == "gold"
    assert "pick: gold" in found["findings"][0]["message"]
    assert "&lt;Boxes&gt;" in page.read_text()
    assert "<script" not in page.read_text()


@pytest.mark.parametrize(
    ("pace", "told"), [("0.2 a roll", "Write it like"), ("5 seconds a move", '"a decision"')]
)
def test_a_pace_that_cannot_be_read(pace, told):
    result = run_cli("balance", "pig", "--pace", pace)
    assert (result.exit_code, told in result.stderr) == (2, True)


@pytest.mark.parametrize("wrong", [{"pace": {"move": 3}}, {"effort": 0}, {"bots": "nobody"}])
def test_wrong_arguments_are_refused(wrong):
    with pytest.raises(ruleplay.RuleplayError):
        ruleplay.balance(game_from(BOXES), **wrong)


@pytest.mark.slow
def test_a_searching_bot_says_what_is_left_out():
    found = verdict(BOXES, "mcts:20", options={"bonus": 6}, effort=30)
    assert (kinds(found), found.figures.left_out) == (["seat-advantage"], ("choices", "measures"))


@pytest.mark.slow
def test_processes_give_the_same_verdict():
    game, asked = game_from(SHOP), {"bots": "learned:2", "effort": 1}
    with ProcessPoolExecutor(1, get_context("spawn")) as processes:
        far = ruleplay.balance(game, **asked, executor=processes, workers=1)
    assert far == ruleplay.balance(game, **asked, workers=1)


@pytest.mark.slow
def test_learners_who_differ_by_seat_give_no_edge_to_a_symmetric_game():
    found = ruleplay.balance(ruleplay.load("goofspiel"), bots="learned:20", effort=10)
    assert "seat-advantage" not in kinds(found)


SLOW_AT_TIMES = """\
game "Slow at times"
players 2
option longest: 4 to 1000 = 4
die die: 1 to 20
the table has last_turn: 0 to 1000 = 4
turn:
  if turn_number is 1:
    roll die
    if die is 20: last_turn = longest
  if turn_number is last_turn: active wins
"""


def test_a_few_games_that_drag_on_are_told_with_the_usual_length():
    found = verdict(SLOW_AT_TIMES, options={"longest": 1000})
    (message,) = [one.message for one in found.findings if one.kind == "dragging"]
    assert "over by turn 4," in message
    assert "more than 40 turns, and the longest 1,000" in message
    assert any(str(one).startswith("Four games in five take 4 to 4 turns") for one in found.remarks)
    assert "dragging" not in kinds(verdict(SLOW_AT_TIMES, options={"longest": 40}))
