"""Wide decisions, against plain enumerations of their moves."""

import pickle
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations, product
from pathlib import Path

import pytest

import ruleplay
from ruleplay.model import steps
from ruleplay.runtime import history
from tests.helpers import game_from, play_out, run_cli

FOLDER = Path(__file__).parent / "wide"
GIFTS, TRADE = FOLDER / "gifts.rules", FOLDER / "trade.rules"
HAND = (1, 2, 2, 2, 3, 5, 5)
HEAD = """\
game "Wide"
players 2
kind Card: 1 to 6
the table has hand: list of up to 7 Card = [5, 2, 3, 2, 1, 5, 2]
the table has some: set of Card = {1, 3, 4, 6}
the table has cash: Number = 40
turn:
  pick: active chooses %s
  cash += 1
  active wins
"""


def choosing(parts, *rules):
    text = "".join(f"rule r{n} for pick:\n  {line}\n" for n, line in enumerate(rules))
    return game_from(HEAD % parts + text).start()


def bags(things, *sizes):
    return {one for size in sizes for one in combinations(things, size)}


def sets(things, *sizes):
    return set(map(frozenset, bags(things, *sizes)))


def reachable(play):
    """Every way through the machine's steps. A dead end would have no first option."""
    found, waiting = set(), [[]]
    while waiting:
        begun, taken = waiting.pop(), []

        def choose(position, begun=begun, taken=taken):
            offered = play.game.executor.options(position.state)[0]
            if len(taken) >= len(begun):
                waiting.extend([*taken, other] for other in offered[1:])
            taken.append(begun[len(taken)] if len(taken) < len(begun) else offered[0])
            return taken[-1]

        found.add(play.site.data(play.option_by(choose)))
    return found


SOME = (1, 3, 4, 6)
ANY = sets(SOME, *range(5))
MOVES = {
    "exactly": (["3 xs from hand"], bags(HAND, 3)),
    "up to": (["up to 2 xs from hand"], bags(HAND, 0, 1, 2)),
    "between": (["2 to 9 xs from some"], sets(SOME, 2, 3, 4)),
    "any": (["any xs from some"], ANY),
    "worked out": (["(count(hand) - 5) xs from hand"], bags(HAND, 2)),
    "below 0": (["(count(hand) - 9) xs from hand"], {()}),
    "all of them": (["7 xs from hand"], {HAND}),
    "filtered": (["2 xs from (c in hand where c > 2)"], {(3, 5), (5, 5)}),
    "named": (["2 xs from 1, 4, 6"], sets((1, 4, 6), 2)),
    "where": (["any xs from some where sum(xs) is 7"], {frozenset({1, 6}), frozenset({3, 4})}),
    "must": (["3 xs from hand", "must sum(xs) is 9"], {(1, 3, 5), (2, 2, 5)}),
    "one left": (["3 xs from hand", "must sum(xs) is 12 and 2 in xs"], {(2, 5, 5)}),
    "same cards": (
        ["3 xs from hand", "must {2, 5} in xs and xs in {2, 5}"],
        {(2, 2, 5), (2, 5, 5)},
    ),
    "counted": (["any xs from some", "must count(xs) mod 2 is 1"], sets(SOME, 1, 3)),
    "prefer": (
        ["2 xs from hand", "prefer 4 in xs", "prefer 3 in xs", "must not 1 in xs"],
        {(2, 3), (3, 5)},
    ),
    "a number": (["n from -3 to cash where n mod 3 is 0"], set(range(-3, 41, 3))),
    "bounds": (
        ["n from 0 to cash", "must 7 < n and n <= 35", "must n is not 9"],
        {8, *range(10, 36)},
    ),
    "more bounds": (["n from 0 to cash", "must n >= 33", "must 36 > n"], {33, 34, 35}),
    "a way out": (
        ["c from 1, 2, 1 xs from 3, or pass"],
        {(1, *sets([3], 1)), (2, *sets([3], 1)), "pass"},
    ),
    "only the way out": (["c from 1, 2, 9 xs from some, or pass"], {"pass"}),
    "a later part has nothing": (
        ["c from some, 2 xs from (x in hand where x > c)"],
        {(c, xs) for c in SOME for xs in bags([x for x in HAND if x > c], 2)},
    ),
    "a trade": (
        ["xs from subsets(some), n from 0 to cash", "must n is 4 * sum(xs)"],
        {(xs, 4 * sum(xs)) for xs in ANY if sum(xs) <= 10},
    ),
    "two of several": (
        ["up to 2 xs from some, any ys from some - xs", "must sum(xs) is sum(ys)"],
        {(x, y) for x, y in product(ANY, ANY) if len(x) < 3 and not x & y and sum(x) == sum(y)},
    ),
}


@pytest.mark.parametrize(("rules", "moves"), MOVES.values(), ids=MOVES)
def test_the_steps_lead_to_the_legal_moves_and_no_others(rules, moves):
    play = choosing(*rules)
    assert reachable(play) == moves
    assert len(play.legal) == min(2, len(moves))
    for move in moves:
        made = play.copy()
        made.apply(move)
        assert made.result and made.last.only_move == (len(moves) == 1)


def test_all_else_is_refused_with_its_rule():
    play = choosing(
        "3 xs from hand", '"Odd."\n  must sum(xs) mod 2 is 1', '"Low."\n  must sum(xs) < 9'
    )
    for move in product(range(1, 7), repeat=3):
        there = tuple(sorted(move)) in bags(HAND, 3)
        why = "Odd." if sum(move) % 2 == 0 else "Low." if sum(move) >= 9 else None
        if there and not why:
            play.copy().apply(move)
            continue
        with pytest.raises(ruleplay.RuleplayError) as raised:
            play.apply(move)
        because = raised.value.diagnostics[0].because
        assert because.startswith(why) if there else "there only" in because or "among" in because


WRONG = {
    "Ben, {1}, {2}": "This move has 4 parts",
    "Bne, {1}, {2}, 100": 'called "Bne" that fits here',
    "Ben, {2}, {2}, 100": 'help: For "give", Ada can choose: up to 10 of 1, 4, 7, 10,',
    "Ben, {1, 1}, {2}, 100": "1 is there only once.",
    "Ben, {1}, {}, 100": "You must ask for a deed.",
    "Ben, {1}, {2, 5}, 150": "Pay at least 100 for each deed that you get.",
    "Ben, {1}, {2, 5}, 1501": 'help: For "money", Ada can choose: 200 to 1500.',
}


@pytest.mark.parametrize(("move", "message"), WRONG.items())
def test_a_wrong_move_in_a_trace(tmp_path, move, message):
    (tmp_path / "trade.rules").write_bytes(TRADE.read_bytes())
    path = tmp_path / "x.trace"
    path.write_text(f'game "trade.rules"\nplayers Ada, Ben, Cy\nAda offer: {move}\n')
    result = run_cli("replay", path)
    assert result.exit_code == 1 and message in " ".join(result.output.split())


@pytest.mark.parametrize("path", [GIFTS, TRADE], ids=["gifts", "trade"])
def test_examples_and_recorded_games(path, tmp_path):
    assert run_cli("test", path).exit_code == 0
    for seed in range(2):
        play, trace = play_out(ruleplay.load(path), seed), tmp_path / f"{seed}.trace"
        trace.write_text(play.trace())
        assert ruleplay.replay(trace).play.position == play.position


def test_a_move_is_one_input_and_the_api_tells_its_parts():
    play = ruleplay.load(TRADE, players=["Ada", "Ben", "Cy"]).start()
    parts = ("rival", "give", "get", "money")
    assert play.next == ruleplay.Decision(0, "offer", (), parts, "nothing")
    assert play.offer() == ruleplay.Offer("rival", ("Ben", "Cy"))
    assert play.offer("Cy", []) == ruleplay.Offer("get", (*range(3, 28, 3),), (*range(1, 10),))
    assert play.offer("Cy", [], [3, 6]).among == range(200, 1501)
    with pytest.raises(ruleplay.RuleplayError, match="3 is not among"):
        play.offer("Cy", [3])
    key = play.key
    play.apply(("Cy", [4, 1], {6}, 777))
    assert "Ada offer: Cy, {1, 4}, {6}, 777" in play.view(1).history
    play = pickle.loads(pickle.dumps(play))
    play.undo()
    assert play.key == key


def test_a_secret_choice_does_not_show_how_many():
    game = game_from(
        (HEAD % "any xs from hand, c from some, or pass").replace("chooses", "secretly chooses")
    )
    seen = set()
    for move in ("pass", ([], 1), ([2, 5, 2], 6), (HAND, 3)):
        play = game.start()
        play.apply(move)
        seen.add((play.view(1), len(steps.of_option(play.last.site, play.last.option))))
    assert len(seen) == 1


def test_random_play_is_as_the_manual_says():
    game = choosing("up to 2 xs from some").game
    counts = Counter(
        game.compiled.sites[0].data(play_out(game, 1, i).last.option) for i in range(900)
    )
    assert counts.keys() == sets(SOME, 0, 1, 2)
    for move, count in counts.items():
        expected = 300 / len(bags(SOME, len(move)))
        assert abs(count - expected) < 4 * expected**0.5


TAKING = """\
game "Taking"
players 2
kind Card: 1 to 5
the table has row: pile of Card = [1, 2, 2, 3, 4, 4, 5]
the table has gone: pile of Card
turn:
  phase taking:
    take: active chooses 1 to 3 cards from row
    otherwise: opponents win
    put cards from row on gone
rule modest for take: must sum(cards) in {%s}
"""
ROW = (1, 2, 2, 3, 4, 4, 5)


def without(row, cards):
    return tuple(sorted((Counter(row) - Counter(cards)).elements()))


@pytest.mark.parametrize("engine", ["python", "native"])
@pytest.mark.parametrize("sums", [(4, 5, 6), (3, 7), (2, 5, 9)])
def test_solve_agrees_with_a_plain_calculation(sums, engine):
    def moves(row):
        return [move for move in bags(row, 1, 2, 3) if sum(move) in sums]

    @cache
    def wins(row):
        return any(not wins(without(row, move)) for move in moves(row))

    @cache
    def chance(row):
        sizes = {len(move) for move in moves(row)}
        return sum(picking(row, size, ()) for size in sizes) / Fraction(len(sizes) or 1)

    def picking(row, size, taken):
        if len(taken) == size:
            return 1 - chance(without(row, taken))
        fitting = [m for m in moves(row) if len(m) == size and not Counter(taken) - Counter(m)]
        cards = {card for move in fitting for card in without(move, taken)}
        return sum(picking(row, size, (*taken, card)) for card in cards) / Fraction(len(cards))

    game = game_from(TAKING % ", ".join(map(str, sums)))
    assert ruleplay.solve(game, "best", engine=engine).wins[0] == wins(ROW)
    assert ruleplay.solve(game, "random", engine=engine).wins[0] == pytest.approx(
        float(chance(ROW))
    )


@pytest.mark.parametrize("name", ["best", "mcts:300"])
def test_a_bot_finds_the_only_winning_move(name):
    text = HEAD % "up to 3 xs from hand, n from 0 to cash"
    win = "if sum(xs) is 13 and n > 20: active wins\n  opponents win"
    cards, number = ruleplay.Bot(name).choose(game_from(text.replace("active wins", win)).start())
    assert cards == (3, 5, 5) and number > 20


def test_mcts_plays_with_secrets():
    play, bot = ruleplay.load(GIFTS).start(1), ruleplay.Bot("mcts:30")
    while play.next:
        play.apply(bot.choose(play)) if isinstance(play.next, ruleplay.Decision) else play.step()
    assert [m.site.name for m in history.moments(play.last)[-4:]] == ["pass"] * 2 + ["discard"] * 2


@pytest.mark.parametrize("path", [GIFTS, TRADE], ids=["gifts", "trade"])
def test_both_executors_play_the_games_that_step_plays(path):
    game = ruleplay.load(path)
    winners = Counter(seat for i in range(25) for seat in play_out(game, 3, i).result.winners)
    for engine in ("python", "native"):
        found = ruleplay.simulate(game, games=25, seed=3, engine=engine, workers=1)
        assert [share.count for share in found.wins] == [
            winners[seat] for seat in range(len(game.players))
        ]


def test_a_plan_looks_through_a_wide_decision():
    plan = """plan:
    pick: active chooses 2 xs from hand
    more: active chooses c from some
    "Make nine."
    must sum(xs) + c is 9"""
    play = game_from(HEAD.replace("pick: active chooses %s", plan)).start()
    assert reachable(play) == {xs for xs in bags(HAND, 2) if 9 - sum(xs) in SOME}
    with pytest.raises(ruleplay.RuleplayError) as raised:
        play.apply((2, 2))
    assert "Make nine." in raised.value.diagnostics[0].because


def test_a_search_without_end_is_stopped(monkeypatch):
    monkeypatch.setattr("ruleplay.diagnostics.limits.WIDE_TRIES", 2_000)
    assert choosing("any xs from 1 to 99", "must count(xs) is 50").offer().counts == (50,)
    with pytest.raises(ruleplay.RuleplayError, match='"pick" takes more than 2,000 tries'):
        choosing("any xs from 1 to 99", "must sum(xs) < 0")


def test_the_deep_check_finds_a_fault_and_a_leak(tmp_path):
    path = tmp_path / "x.rules"
    path.write_text(
        HEAD.replace("active wins", "cash = 1 / (sum(xs) - 13)\n  active wins") % "3 xs from hand"
    )
    assert "pick: [3, 5, 5]" in run_cli("check", "--deep", "--games", 200, path).output
    path.write_text(GIFTS.read_text().replace("<= 8", "<= 4 + sum(after(chooser).hand) / 3"))
    assert "[leak]" in run_cli("check", "--deep", "--games", 200, path).output


def test_the_table_asks_part_by_part(tmp_path):
    typed = ["be", "4 1", "none", "undo", "all", "2,5", "50", "why", "250", "nothing", "undo"]
    flags = "--players", "Ada,Ben,Cy", "--trace", tmp_path / "x.trace"
    screen = run_cli("play", TRADE, *flags, input="\n".join(typed) + "\n").output
    assert "So far: rival Ben; give {1, 4}." in screen and "from 200 to 1500." in screen
    assert "because: You must ask for a deed." in screen and "Taken back: Ben chooses" in screen
    lines = [line for line in (tmp_path / "x.trace").read_text().split("\n") if line[:1] == " "]
    assert lines[0] == "  Ada offer: Ben, {1, 4, 7, 10, 13, 16, 19, 22, 25, 28}, {2, 5}, 250"


@pytest.mark.parametrize("typed", ["3 1 2", "red king, Red_Ace red ace", "[red_k, 1, 2]"])
def test_cards_are_typed_by_number_or_name(tmp_path, typed):
    rules = HEAD.split("kind")[0] + "kind Card: red_ace, red_king, joker\nturn:\n"
    rules += "  pick: active chooses 3 xs from [joker, red_ace, red_king, red_ace]\n  active wins\n"
    (tmp_path / "x.rules").write_text(rules)
    result = run_cli(
        "play", tmp_path / "x.rules", "--trace", tmp_path / "x.trace", input=typed + "\n"
    )
    assert "wins" in result.output
    assert "pick: [red_ace, red_ace, red_king]" in (tmp_path / "x.trace").read_text()


def test_a_way_out_of_several_things_and_a_keyword_as_their_name():
    assert reachable(choosing("3 fields from some, or pass")) == {*sets(SOME, 3), "pass"}


def test_an_allow_adds_to_what_is_chosen_from():
    game = game_from(HEAD % "4 xs from some" + "allow more for pick: xs from 2, 3\n")
    assert reachable(game.start()) == sets((2, *SOME), 4)


@pytest.mark.parametrize(("viewer", "because"), [([], "Two at most."), (["--as", "Ben"], "")])
def test_a_house_rule_rejudges_a_wide_move(tmp_path, monkeypatch, viewer, because):
    monkeypatch.chdir(tmp_path)
    Path("x.rules").write_text(HEAD % "any xs from some" + "each player has secret pin: Number\n")
    house = 'extends "x.rules"\nrule few for pick:\n  "Two at most."\n  must count(xs) <= 2\n'
    Path("few.rules").write_text(house)
    for move, is_legal in (("6, 1", True), ("6, 1, 3", False)):
        Path("x.trace").write_text(f'game "x.rules"\nplayers Ada, Ben\nAda pick: {move}\n')
        told = run_cli("replay", "x.trace", "--with", "few.rules", "--no-odds", *viewer).output
        assert "error" not in told and is_legal != ("Ada cannot pick: {1, 3, 6}" in told)
    assert because in told.split("As played")[1]


MISTAKES = {
    "up to 2 xs from some, or pass": "The empty set stands for choosing nothing.",
    "2 xs from some where xs > 3": "to judge each, write: from (one in some where ...)",
    "yes xs from some": "a number is needed",
    "2 xs from subsets(some)": "a single thing is needed",
}


@pytest.mark.parametrize(("parts", "message"), MISTAKES.items())
def test_a_mistake_in_the_rules(parts, message):
    with pytest.raises(ruleplay.RuleplayError) as raised:
        choosing(parts)
    assert message in " ".join(str(raised.value).split())


def test_the_table_hides_a_lack_of_choice_and_a_secret_roll(tmp_path):
    rules = HEAD.replace("turn:", "die cup: 1 to 6\nturn:\n  active secretly rolls cup")
    (tmp_path / "x.rules").write_text(rules % "5 xs from some, or pass")
    flags = "--players", "Ada,Ben", "--real-dice", "--trace", tmp_path / "x.trace"
    screen = run_cli("play", tmp_path / "x.rules", *flags, input="\n1 3\npass\n").output
    before, after = screen.split("Only Ada may look")
    assert (
        "Ada rolls a die in secret." in before
        and 'There is nothing to choose from. Type "pass".' in after
    )
    assert "Ada cannot pick: {1, 3}." in after and "Ada wins" in after
