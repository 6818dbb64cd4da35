"""Best play with secrets, against published values, closed forms and a separate programme."""

import json
from collections import Counter

import pytest

import ruleplay
from benchmarks import game_values
from ruleplay import Bot, solve
from ruleplay.analysis.solver import equilibrium
from ruleplay.analysis.solver.refusals import Unsolvable
from ruleplay.analysis.solver.solve import solver_for
from ruleplay.runtime.play import GameFault
from tests.helpers import after, game_from, run_cli

KUHN = ruleplay.load("kuhn-poker")


def duel(declared, turn, players="2"):
    lines = [
        'game "Duel"',
        f"players {players}",
        "define rival = after(active)",
        *declared,
        "turn:",
    ]
    return game_from("\n".join([*lines, *(f"  {line}" for line in turn), ""]))


def table(solution, seat):
    return {"; ".join(row.knows): row.options for row in solution.strategy if row.seat == seat}


def test_kuhn_poker_has_kuhns_value_and_his_only_strategy_for_the_second_seat():
    found = solve(KUHN, "best")
    assert abs(found.scores[0] + 1 / 18) <= found.scores_error < 1e-12
    assert found.exploitability < 1e-12
    rows = table(found, 1)
    for card, bets, calls in (("jack", 1 / 3, 0), ("queen", 0, 1 / 3), ("king", 1, 1)):
        knows = f"deal Player2.card: {card}; Player1 open: "
        assert rows.pop(knows + "check")["bet"] == pytest.approx(bets)
        assert rows.pop(knows + "bet")["call"] == pytest.approx(calls)
    assert not rows
    assert sum(row.chance for row in found.strategy if row.seat == 1) == pytest.approx(1)


def test_leduc_poker():
    found = solve(ruleplay.load("leduc-poker"), "best")
    assert found.scores[0] == pytest.approx(-0.085606424, abs=5e-10)
    assert found.states == 9457  # As in OpenSpiel.
    assert len({(row.seat, row.knows) for row in found.strategy}) == len(found.strategy)


def test_liars_dice():
    found = solve(ruleplay.load("liars-dice", options={"dice_each": 1}), "best")
    assert abs(found.wins[0] - 251 / 516) <= found.error < 1e-9


MORRA = (
    ["players play for a high score", "each player has chips: -4 to 4 = 0", "score = player.chips"],
    [
        "hold: active secretly chooses mine from 1 to 2",
        "answer: rival secretly chooses theirs from 1 to 2",
        "if mine is theirs: active.chips = 0 - mine - theirs",
        "otherwise: active.chips = mine + theirs",
        "rival.chips = 0 - active.chips",
        "leaders win",
    ],
)


@pytest.mark.parametrize("aim", ["high", "low"])
def test_choices_made_at_once(aim):
    """In odd or even, both show one finger 7 times in 12, and odd gains 1/12."""
    declared, turn = MORRA
    found = solve(duel([line.replace("high", aim) for line in declared], turn), "best")
    assert found.scores[0] == pytest.approx(1 / 12)
    for seat in (0, 1):
        assert table(found, seat) == {"": pytest.approx({"1": 7 / 12, "2": 5 / 12})}


HIDING = [
    "hide: active secretly chooses 2 spots from 1 to 5",
    "seek: rival chooses spot from 1 to 5",
    "if spot in spots: rival wins",
    "active wins",
]


def test_a_secret_choice_of_several_things_is_one_move():
    game = duel([], HIDING)
    found = solve(game, "best")
    assert found.wins == pytest.approx([3 / 5, 2 / 5])
    assert len(table(found, 0)[""]) == 10
    assert ruleplay.simulate(game, 20, bots="best").unfinished.count == 0


GUESS = ["guess: rival chooses guessed from 1 to 4", "if guessed is die: rival wins", "active wins"]
HINT = ["die die: 1 to 4", "the table has hint: 0 to 2 = 0"]


@pytest.mark.parametrize(
    ("told", "chance", "knows"),
    [
        (["if die < 3: hint = 1", "otherwise: hint = 1"], 1 / 4, {""}),
        (["if die < 3: hint = 1", "otherwise: hint = 2"], 1 / 2, {"hint: 0 -> 1", "hint: 0 -> 2"}),
        (
            ["if die < 3: hint = 1", "hint = hint * 2"],
            1 / 2,
            {"hint: 0 -> 1", "not (hint: 0 -> 1)"},
        ),
        (["if die < 3: hint = 1"], 1 / 2, {"hint: 0 -> 1", "not (hint: 0 -> 1)"}),
        (["if die < 3: hint = 1", "hint = 0"], 1 / 2, None),
    ],
    ids=[
        "not which line ran",
        "a change",
        "what follows is left out",
        "no change",
        "nothing is forgotten",
    ],
)
def test_a_seat_knows_what_it_has_seen(told, chance, knows):
    found = solve(duel(HINT, ["active secretly rolls die", *told, *GUESS]), "best")
    assert found.wins[1] == pytest.approx(chance)
    assert knows is None or set(table(found, 1)) == knows


def test_a_seat_learns_from_its_options():
    guess = [GUESS[0] + " where (guessed < 3) is (die < 3)", *GUESS[1:]]
    found = solve(duel(HINT, ["active secretly rolls die", *guess]), "best")
    assert found.wins[1] == pytest.approx(1 / 2)
    assert set(table(found, 1)) == {"could guess: 1 | 2", "could guess: 3 | 4"}


def test_a_game_of_peeking_and_bluffing_agrees_with_the_separate_programme():
    declared = [
        *MORRA[0],
        "kind Card: 1 to 4",
        "the table has stock: pile of Card = Card, face down",
        "each player has hand: pile of up to 1 Card, seen by owner",
    ]
    turn = [
        "shuffle stock",
        "for each player in players: draw from stock to player.hand",
        "look: rival chooses peeks from yes, no",
        "if peeks: show 1 from stock to rival",
        "bet: active chooses stake from 1, 3",
        "answer: rival chooses calls from yes, no",
        "if not calls: active.chips = 1",
        "otherwise if first(active.hand) > first(rival.hand): active.chips = stake",
        "otherwise: active.chips = 0 - stake",
        "rival.chips = 0 - active.chips",
        "leaders win",
    ]
    game = duel(declared, turn)
    value, _ = game_values.solve(game, game_values.first_score)
    assert solve(game, "best").scores[0] == pytest.approx(value, abs=1e-9)


def test_a_poor_strategy_is_found_out(monkeypatch):
    def evenly(form, _seconds):
        return [equilibrium.np.ones(seat.count) for seat in form.seats]

    monkeypatch.setattr(equilibrium, "_linear_programme", evenly)
    with pytest.raises(Unsolvable, match="Rounding spoils"):
        solve(KUHN, "best")
    monkeypatch.setattr(equilibrium, "WORST_ERROR", 1)
    # OpenSpiel's NashConv is 11/12 of a chip, and a chip counts twice in the lead.
    assert solve(KUHN, "best").exploitability == pytest.approx(2 * 11 / 12)


PICKS = MORRA[1][:2]


@pytest.mark.parametrize(
    ("turn", "players", "said"),
    [
        ([*PICKS, "if mine > theirs: active wins"], "2", "same position again"),
        ([*PICKS, "if mine is theirs: players win", "game ends in a draw"], "2", "two opponents"),
        ([*PICKS, "active wins"], "1", "against each other"),
        ([*PICKS, "active wins"], "3", "one or two players"),
        (["hide: active secretly chooses 12 spots from 1 to 40", "active wins"], "2", "many ways"),
    ],
)
def test_refusals(turn, players, said):
    with pytest.raises(Unsolvable, match=said):
        solve(duel([], turn, players), "best")


def test_the_limit_of_states_holds():
    with pytest.raises(Unsolvable, match="limit of 50 states"):
        solve(KUHN, "best", max_states=50)


def test_rules_that_break_down_are_shown_how():
    game = duel(["the table has count: 0 to 3"], [*PICKS, "count = mine + theirs", "active wins"])
    with pytest.raises(GameFault, match="out-of-range") as raised:
        solve(game, "best")
    assert "answer: 2" in raised.value.play.trace()


def test_several_starts_with_weights():
    deals = [("jack", "queen"), ("king", "queen")]
    starts = [(after(KUHN, *deal), weight) for deal, weight in zip(deals, (3, 1), strict=True)]
    at_random = [solve(play).scores[0] for play, _ in starts]
    found = solver_for(starts, "random").solution()
    assert found.scores[0] == pytest.approx((3 * at_random[0] + at_random[1]) / 4)
    # The king always bets, and the jack a ninth of the time. The queen may then as well fold.
    found = solver_for(starts, "best").solution()
    assert found.scores[0] == pytest.approx(1 / 4 + 3 / 4 * (1 / 9 - 8 / 9))
    assert set(table(found, 1)) == {"Player1 open: check", "Player1 open: bet"}


def test_a_single_start_has_no_secrets(tmp_path):
    play = after(KUHN, "jack", "queen")
    assert solve(play, "best").scores == [-1, 1]
    (path := tmp_path / "dealt.trace").write_text(play.trace(), encoding="utf-8")
    assert "know every secret" in run_cli("solve", "--from", path, "--play", "best").stdout


def test_the_best_bot_mixes_as_the_table_says_and_sees_no_secret():
    bot, calls = Bot("best"), Counter()
    for seed in range(300):
        plays = [after(KUHN, card, "queen", "bet", seed=seed) for card in ("jack", "king")]
        (choice,) = {bot.choose(play) for play in plays}
        calls[choice] += 1
    assert abs(calls["call"] - 100) < 33  # Four standard errors.


def test_the_best_bot_takes_over_where_it_would_never_have_come():
    assert Bot("best").choose(after(KUHN, "king", "jack", "check", "bet")) == "call"


def test_the_command_cuts_a_long_table_and_json_has_it_whole(monkeypatch):
    monkeypatch.setattr("ruleplay.render.figures.solution._MOST_ROWS", 2)
    command = ["solve", "kuhn-poker", "--play", "best"]
    short, whole = (run_cli(*command, *more).stdout for more in ([], ["--whole-strategy"]))
    found = json.loads(run_cli(*command, "--json").stdout)
    assert (short.count("  deal "), whole.count("  deal ")) == (4, len(found["strategy"]))
    assert ("--whole-strategy" in short, "--whole-strategy" in whole) == (True, False)
    assert set(found["strategy"][0]) == {"seat", "knows", "decision", "options", "chance"}
    assert found["exploitability"] < 1e-9
