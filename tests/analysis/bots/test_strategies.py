import json
import textwrap
from collections import Counter
from functools import cache
from itertools import combinations

import numpy as np
import pytest

from ruleplay import Bot, Decision, RuleplayError, load, simulate
from ruleplay.analysis.bots import arena, native_game
from ruleplay.analysis.bots.belief import Belief
from ruleplay.analysis.bots.learning.shelf import Shelf
from ruleplay.analysis.bots.names import parse_bot
from ruleplay.analysis.bots.quick_bots import own_game, own_player
from ruleplay.compiler.validate import validate
from ruleplay.model.setup import Setup
from ruleplay.runtime.play import GameFault
from tests.helpers import RULESETS, after, run_cli, stack_from

SHOP = """
game "Shop"
players 1
kind Ware with cost, worth:
  cup:   1, 1
  jug:   2, 5
  lamp:  3, 5
  clock: 4, 2
the table has spent: Number
turn:
  buy: active chooses ware from Ware, or done
  if ware is done: active wins
  spent += ware.cost
  wrap: active chooses paper from 1 to 4, ribbon from yes, no
  spent += ware.worth
  sell: active chooses 1 to 3 wares from Ware, price from 0 to 300, or keep
  if price is not keep: spent += price - count(wares)
  active wins
"""


def with_strategy(base, text, **setup):
    texts = {"own.rules": f"extends {base}\n{textwrap.dedent(text)}"}
    return load("own.rules", texts=texts | {"shop.rules": SHOP}, **setup)


SHOPPERS = """
    strategy in_order:
      for buy:
        prefer ware.cost > 9
        prefer most ware.worth
        prefer least ware.cost
      for wrap:
        prefer most paper mod ware.cost
        prefer least paper
        prefer ribbon
      for sell:
        let value = sum(one.worth for each one in wares)
        prefer count(wares) is 2
        prefer most value
        prefer least afterwards(abs(spent - 280))
    strategy dear:
      for buy:
        if ware.cost < 4: prefer most ware.cost
        otherwise: prefer ware is done
    strategy moody, then dear:
      for buy:
        if chance(1 in 4): prefer ware is cup
    strategy careful:
      for wrap:
        prefer paper > 1
        prefer most 6 / (paper - 1)
    strategy careless:
      for wrap: prefer most 6 / (paper - 1)
"""


@pytest.fixture(scope="module")
def shop():
    return with_strategy('"shop.rules"', SHOPPERS)


def choices(game, name, *inputs, seeds=40):
    bot = Bot(name)
    return Counter(bot.choose(after(game, *inputs, seed=seed)) for seed in range(seeds))


def test_each_line_drops_some_of_what_the_earlier_ones_left(shop):
    assert choices(shop, "in_order").keys() == {"jug"}
    assert choices(shop, "in_order", "lamp").keys() == {(2, True)}


def test_a_wide_move_is_ranked_as_a_whole(shop):
    # 2 and 5 are spent already, and the two wares take 2 off.
    assert choices(shop, "in_order", "jug", (1, True), seeds=2).keys() == {
        (frozenset({"jug", "lamp"}), 275)
    }


def test_the_way_out_meets_no_condition_about_what_it_lacks(shop):
    assert choices(shop, "dear").keys() == {"lamp", "done"}


def test_chance_mixes_and_another_strategy_decides_the_rest(shop):
    found = choices(shop, "moody", seeds=300)
    assert found.keys() == {"cup", "lamp", "done"}
    assert found["cup"] == pytest.approx(75, abs=22)


@pytest.mark.slow
def test_a_fault_counts_only_for_a_move_that_is_still_in_the_running(shop):
    assert {paper for paper, _ in choices(shop, "careful", "cup")} == {2}
    with pytest.raises(GameFault) as fault:
        simulate(shop, 10, bots="careless")
    found = fault.value.diagnostics[0]
    assert (found.code, found.span.source.name) == ("division-by-zero", "own.rules")


def test_what_a_strategy_leaves_open_is_played_as_random_plays_it():
    game = with_strategy("pig", "strategy idle:\n  for act: prefer total >= 0")
    assert simulate(game, 200, bots="idle") == simulate(game, 200)


@pytest.mark.slow
def test_too_many_moves_are_refused():
    text = SHOP.replace("0 to 300", "0 to 30000") + "strategy s:\n  for sell: prefer most price"
    with pytest.raises(GameFault, match="more than 100,000 moves"):
        simulate(load("s.rules", texts={"s.rules": text}), 10, bots="s")


@pytest.mark.slow
def test_learned_decides_among_what_is_left():
    text = """
        strategy bold, then "learned:2":
          for act:
            if total < 10: prefer action is roll
        strategy timid:
          for act:
            if total < 10: prefer action is roll
    """
    game = with_strategy("pig", text, options={"target": 40})
    found = simulate(game, 2_000, bots=["bold", "timid"], rotate=True)
    assert found.by_bot["bold"].value > 0.53
    assert choices(game, "bold", "roll", 4).keys() == {"roll"}
    assert simulate(game, 5, bots="bold") == simulate(game, 5, bots="bold", engine="python")


def first_seat_wins_holding_at(limit, target=100):
    """Worked out from the rules of Pig alone."""

    @cache
    def turn(total, needed):
        """The chances of what is banked; `needed` stands for a win."""
        if total >= min(limit, needed):
            return {min(total, needed): 1.0}
        found = Counter({0: 1 / 6})
        for face in range(2, 7):
            found.update({gain: p / 6 for gain, p in turn(total + face, needed).items()})
        return found

    steps = np.zeros((target + 1, target + 1))
    for banked in range(target):
        for gain, p in turn(0, target - banked).items():
            steps[banked, banked + gain] = p
    spread, wins, rival_is_out = np.eye(target + 1)[0], 0.0, 0.0
    for _ in range(200):
        spread = spread @ steps
        wins += spread[target] * (1 - rival_is_out)
        rival_is_out += spread[target]
    return wins


def test_holding_at_20_wins_as_often_as_it_must():
    low, high = simulate(load("pig"), 100_000, bots="hold_at_20").wins[0].interval
    assert low - 0.002 < first_seat_wins_holding_at(20) < high + 0.002


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "bots"), [("safiras", ["racer", "random"]), ("guilds", "big_money")]
)
def test_whole_games_are_those_played_move_by_move(name, bots):
    game = load(name)
    found = [simulate(game, 6, bots=bots, rotate=True, engine=e) for e in ("native", "python")]
    assert found[0] == found[1]


def test_a_look_sees_who_has_won():
    game = with_strategy(
        "tic-tac-toe", "strategy s:\n  for mark: prefer chooser in afterwards(winners)"
    )
    assert choices(game, "s", "a1", "a2", "b1", "b2").keys() == {"c1"}


@pytest.mark.slow
def test_big_money_buys_the_biggest_coin():
    game, bot, bought = load("guilds"), Bot("big_money"), set()
    for seed in range(8):
        play = game.start(seed)
        while play.next:
            if isinstance(play.next, Decision) and play.next.name == "buy":
                best = next(
                    w for w in ("guildhall", "ducat", "groat", "done") if w in play.next.options
                )
                assert bot.choose(play) == best
                bought.add(best)
                play.apply(best)
            else:
                play.step()
    assert len(bought) == 4


def test_positions_that_a_seat_cannot_tell_apart_give_the_same_choice():
    text = """
        strategy mixed:
          for open:
            if chooser.card is king or chance(1 in 3): prefer opening is bet
            otherwise: prefer opening is check
    """
    game, bot, seen = with_strategy("kuhn-poker", text), Bot("mixed"), set()
    for seed in range(30):
        for own, others in {"jack": ("queen", "king"), "king": ("jack", "queen")}.items():
            (choice,) = {bot.choose(after(game, own, other, seed=seed)) for other in others}
            seen.add((own, choice))
    assert seen == {("jack", "check"), ("jack", "bet"), ("king", "bet")}


@pytest.mark.slow
def test_a_secret_wide_choice_is_the_best_of_all_its_moves():
    text = "strategy s:\n  for pass: prefer most count(card in cards where card.suit is hearts)"
    game = with_strategy("hearts", text)
    for seed in range(3):
        play = game.start(seed)
        while not isinstance(play.next, Decision):
            play.step()
        hand = play.offer().among

        def hearts(cards):
            return sum("hearts" in card for card in cards)

        assert hearts(Bot("s").choose(play)) == max(map(hearts, combinations(hand, 3)))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("guilds", "for buy: prefer most afterwards(count(chooser.discards) + purse) mod 3"),
        ("mau-mau", "for play: prefer most count(c in chooser.hand where c.suit is card.suit)"),
        ("battleship", "for place: prefer most afterwards(turn_number) + count(berth.fields)"),
    ],
)
def test_no_guess_at_the_secrets_changes_a_choice(name, advice):
    game, differing = with_strategy(name, f"strategy s:\n  {advice}"), 0
    player, native = own_player(game, parse_bot("s")), own_game(game, 100)
    play, beliefs = game.start(3), [Belief(game, seat) for seat in range(len(game.players))]
    for _ in range(80):
        if isinstance(play.next, Decision):
            states = {play.position.state, *beliefs[play.subject].states(play, 6)}
            rows = [native_game.row_of(play, state, play.subject) for state in states]
            assert len({native_game.run(native, arena.choose, player, row, 7) for row in rows}) == 1
            differing += len(states) > 1
        if play.next:
            play.step()
    assert differing > 5


def test_a_strategy_and_its_definitions_are_no_rules(tmp_path):
    plain = (RULESETS / "pig" / "pig.rules").read_text().partition("\nstrategy ")[0]
    own = '\ndefine late = turn_number > 9\n  "Hurry up."\nstrategy s:\n  for act: prefer late\n'
    games = [load("pig.rules", texts={"pig.rules": text}) for text in (plain, plain + own)]
    assert games[0].compiled.program == games[1].compiled.program
    assert Shelf(games[0], 1, 0)._name == Shelf(games[1], 1, 0)._name
    told = []
    for text in (plain, plain + own):
        (file := tmp_path / "pig.rules").write_text(text)
        assert run_cli("book", file, "-o", tmp_path / "book.html").exit_code == 0
        coverage = run_cli("test", file, "--coverage").output
        told.append((coverage, (tmp_path / "book.html").read_text()))
    assert told[0] == told[1]


def test_a_house_rule_may_outdate_a_strategy_of_its_base():
    text = "extends pig\nremove rule roll_first\n"
    text += "replace phase choosing:\n  act: active chooses x from 1, 2"
    assert not [found for found in validate(stack_from(text), Setup()) if found.severity == "error"]
    with pytest.raises(RuleplayError, match='"action"'):
        simulate(load("own.rules", texts={"own.rules": text}), 1, bots="hold_at_20")


def test_the_new_words_are_still_names():
    text = """
        game "Words"
        players 1
        define most(n: Number) = n > 1
        define chance(n: Number) = n
        define afterwards(n: Number) = n
        the table has least: Number = 1
        turn:
          strategy: active chooses strategy from 1 to 3
          active wins
        rule strategy for strategy:
          prefer most (chance(strategy))
          prefer least - afterwards(strategy) < -1
    """
    assert load("w.rules", texts={"w.rules": textwrap.dedent(text)}).start().next.options == (3,)


@pytest.mark.parametrize("command", ["simulate", "run", "play"])
def test_an_unknown_name_gets_the_strategies_too(command):
    said = run_cli(command, "pig", "--bots", "hold_at_2").output
    assert 'Did you mean "hold_at_20"' in said
    assert "files add hold_at_20" in said


@pytest.mark.slow
def test_a_resumed_game_goes_on_with_its_strategy(tmp_path):
    whole, part = tmp_path / "whole.trace", tmp_path / "part.trace"
    run_cli("run", "pig", "--bots", "hold_at_20", "--trace", whole)
    part.write_text(whole.read_text().partition("turn 5")[0])
    assert run_cli("play", "--resume", part).exit_code == 0
    inputs = [[x for x in file.read_text().splitlines() if "act:" in x] for file in (whole, part)]
    assert inputs[0] == inputs[1]


def test_a_trace_names_its_strategy_and_replays(tmp_path):
    trace = tmp_path / "game.trace"
    assert run_cli("run", "pig", "--bots", "hold_at_20", "--trace", trace).exit_code == 0
    assert "hold_at_20" in trace.read_text()
    assert run_cli("replay", trace).exit_code == 0


def test_rotating_gives_each_bot_its_wins_in_every_seat():
    game, bots = load("safiras", players=3), ["racer", "random", "random"]
    expected = Counter()
    for index in range(12):
        play, seats = game.start(0, index), [bots[(seat - index) % 3] for seat in range(3)]
        while play.next:
            if isinstance(play.next, Decision):
                play.apply(Bot(seats[play.subject]).choose(play))
            else:
                play.step()
        expected[seats[min(play.result.winners)]] += 1
    found = simulate(game, 12, bots=bots, rotate=True)
    assert {bot: share.count for bot, share in found.by_bot.items()} == expected


def test_the_wins_by_bot_are_in_every_output(tmp_path):
    files = "--csv", tmp_path / "a.csv", "--html", tmp_path / "a.html"
    command = "simulate", "pig", "--bots", "hold_at_20,random", "--games", 100, "--rotate"
    found = json.loads(run_cli(*command, "--json", *files).stdout)
    assert sum(found["by_bot"].values()) == pytest.approx(1)
    assert found["intervals"]["by_bot"]["hold_at_20"][0] > 0.5
    assert '"by_bot","hold_at_20"' in files[1].read_text()
    assert "hold_at_20 wins" in files[3].read_text()
    assert "hold_at_20 wins" in run_cli(*command).output
