"""Guesses at secrets, against the posteriors that come of trying every game in Python."""

from collections import Counter
from functools import cache
from itertools import product

import pytest

import ruleplay
from ruleplay import simulate
from ruleplay.analysis.bots.belief import Belief, Pasts
from ruleplay.analysis.bots.guesses.evidence import Recorder
from ruleplay.analysis.explore.sights import Sight, step_from
from ruleplay.runtime.audiences import has_secrets
from ruleplay.runtime.history import moments, since
from ruleplay.sources.loader import shipped_games
from tests.analysis.bots import secret_games
from tests.helpers import after, game_from


def moves(play):
    """Each option with its chance. The steps of a wide decision are chosen evenly one by one."""
    found, ways = Counter(), [((), 1.0)]
    while ways:
        begun, chance = ways.pop()
        taken = []

        def choose(position, begun=begun, taken=taken):
            nonlocal chance
            options, weights = play.game.executor.options(position.state)
            if len(taken) >= len(begun):
                others = [*zip(options, weights, strict=True)][1:]
                ways.extend(((*taken, one), chance * its / sum(weights)) for one, its in others)
                chance *= weights[0] / sum(weights)
            taken.append(begun[len(taken)] if len(taken) < len(begun) else options[0])
            return taken[-1]

        option = play.option_by(choose)
        found[option] += chance
    return found.items()


@cache
def posteriors(name, seed):
    """At each decision of one game, the play and the chances of the states for its first seat."""
    game, found = game_from(secret_games.POSTERIORS[name]), []
    play, twins = game.start(seed), [(game.start(), 1.0)]
    while play.step() or play.site:
        tried = [(t.copy(), o, w * chance) for t, w in twins for o, chance in moves(t)]
        for twin, option, _ in tried:
            twin.answer(option)
        twins = [(twin, weight) for twin, _, weight in tried if twin.view(0) == play.view(0)]
        if not play.site:
            break
        if play.site.kind == "decision":
            states, total = Counter(), sum(weight for _, weight in twins)
            for twin, weight in twins:
                states[twin.position.state] += weight / total
            found.append((play.copy(), dict(states)))
    return found


QUICK = [("three-doors", 0), ("open-sum", 0), ("following-suit", 0)]
CASES = [
    pytest.param(*case, marks=[pytest.mark.slow] * (case not in QUICK))
    for case in product(secret_games.POSTERIORS, range(6))
]


@pytest.mark.parametrize(("name", "seed"), CASES)
def test_few_states_are_listed_with_their_true_chances(name, seed):
    found = posteriors(name, seed)
    belief = Belief(found[0][0].game, 0)
    assert seed or any(len(states) > 1 for _, states in found)
    for play, states in found:
        assert {one.state: chance for one, chance in belief.exactly(play)} == pytest.approx(states)


@pytest.mark.parametrize(("name", "seed"), CASES)
def test_the_chain_visits_each_state_as_often_as_it_is_likely(name, seed):
    found, count = posteriors(name, seed), 1500
    belief = Belief(found[0][0].game, 0, most_listed=0)
    for play, states in found[-3:]:
        assert belief.exactly(play) is None
        drawn = Counter(belief.states(play, count))
        assert set(drawn) <= set(states)
        for state, chance in states.items():
            assert abs(drawn[state] - count * chance) < 2 + 5 * (count * chance) ** 0.5


def test_the_host_who_opens_a_door_tells_something():
    game = game_from(secret_games.THREE_DOORS)
    play, car = after(game, "d1", "d3"), game.compiled.attributes[1]
    assert Counter(car.words(s) for s in Belief(game, 0).states(play, 30)) == {(0,): 10, (1,): 20}
    assert simulate(game, 100, bots="mcts:30").wins[0].value == pytest.approx(2 / 3, abs=0.14)


def test_mcts_counts_its_own_sixes():
    scores = simulate(game_from(secret_games.OWN_SIXES), 3, bots="mcts:99").scores
    assert [score.mean for score in scores] == [5, 5]


WITH_SECRETS = [
    pytest.param(name, marks=[pytest.mark.slow] * (name != "courtiers")) for name in shipped_games()
]


def with_secrets(name):
    game = ruleplay.load(name)
    return game if has_secrets(game.compiled) else pytest.skip("It has no secrets.")


def signs(recorder, before, last):
    recorder.begin(before)
    for moment in since(before, last):
        recorder.record(moment)
    steps = recorder.evidence.steps.reshape(-1, 8)[: recorder.step_count]
    return (*steps[:, 1], *recorder.evidence.words[: steps[-1, 2] + steps[-1, 3]])


@pytest.mark.parametrize("name", WITH_SECRETS)
def test_native_code_tells_apart_just_what_a_seat_can(name):
    """Among the options of a state, and the same option in states that the seat takes for it."""
    game = with_secrets(name)
    play, seat = game.start(1, max_turns=40), len(game.players) - 1
    recorder, belief = Recorder(game, seat), Belief(game, seat)
    sight = Sight(game.compiled, game.executor, seat)
    for _ in range(100):
        if not play.site or play.turns == 39:
            break
        pairs = set()
        for state in [play.position.state, *belief.states(play, 3)] * (not play.site.wide):
            for option in game.executor.options(state)[0][:4]:
                twin = play.at(play.last._replace(position=play.position._replace(state=state)))
                before = twin.last
                twin.answer(option)
                seen = sight.seen(step_from(game.executor, state, option, [option]))
                pairs.add((seen, signs(recorder, before, twin.last)))
        assert len(pairs) == len(dict(pairs)) == len({native for _, native in pairs})
        play.step()


@pytest.mark.parametrize("name", WITH_SECRETS)
def test_a_guess_is_a_game_that_looks_like_the_real_one_and_leads_to_the_same_guesses(name):
    game = with_secrets(name)
    play, belief = game.start(2, max_turns=30), Belief(game, 0)
    while play.site and len(moments(play.last)) < 150:
        asked = play.copy()
        assert belief.states(asked, 1)
        play.step()
    guesses = Belief(game, 0, pasts=Pasts.ONE).guesses(asked, 2)
    for guess in guesses:
        twin = guess.played()
        assert twin.position.state == guess.state and twin.view(0) == asked.view(0)
        assert Belief(game, 0).states(twin, 4) == belief.states(asked, 4)
    assert guesses


def test_there_is_no_guess_rather_than_the_truth_if_a_secret_cannot_be_worked_out(monkeypatch):
    monkeypatch.setattr("ruleplay.analysis.bots.belief._EFFORT_A_REPAIR", 1_000_000)
    game = game_from("""
        game "A check digit"
        players 2
        die ten: 0 to 9
        each player has secret code: Number
        the table has check: Number
        turn:
          let rival = after(active)
          repeat 12 times:
            rival secretly rolls ten
            rival.code = (rival.code * 31 + ten) mod 9999991
          check = rival.code
          guess: active chooses n from 1 to 3
          active wins
    """)
    play = game.start()
    while play.site.kind != "decision":
        play.step()
    assert Belief(game, 0).states(play, 4) == []
    assert ruleplay.Bot("mcts:10").choose(play) in (1, 2, 3)


@pytest.mark.parametrize("most_listed", [0, 1000])
def test_a_guess_at_given_secrets_can_be_played_again(most_listed):
    head = "game kuhn-poker\nplayers Ann, Ben\ndeal Ann.card: jack\ndeal Ben.card: queen\n"
    play = ruleplay.replay(head + "given Ann.card = king\nAnn open: bet\n").play
    guesses = Belief(play.game, 1, most_listed, Pasts.ONE).guesses(play, 20)
    twins = [guess.played() for guess in guesses]
    assert [twin.position.state for twin in twins] == [guess.state for guess in guesses]
    assert all(twin.view(1) == play.view(1) for twin in twins)
    assert {"jack", "king"} <= {twin.values()["Ann.card"] for twin in twins}
