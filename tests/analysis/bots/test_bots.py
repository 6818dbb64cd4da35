import itertools

import pytest

import ruleplay
from ruleplay import Bot, Decision, RuleplayError, simulate
from ruleplay.analysis.bots.belief import Belief
from ruleplay.analysis.bots.bot import play_on
from ruleplay.runtime.history import moments
from tests.analysis import small_games
from tests.helpers import EVERY_GAME, after, game_from, play_out


def finished(play, *names):
    play_on(play, [Bot(name) for name in names])
    return play


@pytest.fixture(scope="module")
def kuhn():
    return ruleplay.load("kuhn-poker")


@pytest.fixture(scope="module")
def noughts():
    return ruleplay.load("tic-tac-toe")


@pytest.mark.parametrize("name", EVERY_GAME)
def test_mcts_plays_every_game_and_resumes_as_if_unbroken(name):
    game = ruleplay.load(name)
    bots = ["mcts:8"] * len(game.players)
    whole = finished(game.start(seed=3, max_turns=12), *bots)
    chain = [moment for moment in moments(whole.last) if moment.kind == "input"]
    resumed = game.start(seed=3, max_turns=12)
    for moment in chain[: len(chain) // 2]:
        resumed.answer(moment.option)
    assert finished(resumed, *bots).trace() == whole.trace()


def test_the_random_bot_follows_the_games_own_stream():
    game = ruleplay.load("safiras", players=3)
    assert finished(game.start(5, 57), *["random"] * 3).trace() == play_out(game, 5, 57).trace()


@pytest.mark.parametrize("name", ["random", "mcts", "mcts:7"])
def test_a_secret_card_does_not_change_a_choice(kuhn, name):
    bot = Bot(name)
    for seed in range(12):
        plays = [after(kuhn, other, "queen", "bet", seed=seed) for other in ("jack", "king")]
        assert bot.choose(plays[0]) == bot.choose(plays[1])


@pytest.mark.parametrize("name", ["random", "mcts"])
def test_a_secret_decision_does_not_change_a_choice(name):
    game, bot, made = game_from(small_games.GUESS_THE_HAND), Bot(name), set()
    for seed in range(12):
        choices = {bot.choose(after(game, hidden, seed=seed)) for hidden in range(1, 5)}
        assert len(choices) == 1
        made |= choices
    assert len(made) > 1


def test_a_secret_bid_does_not_change_the_defence():
    game = ruleplay.load("colour-capers")
    play, bot = game.start(seed=1), Bot("mcts:40")
    while not (play.next.name == "bid" and play.subject == play.active and play.legal[2:]):
        play.step()
    choices = set()
    for offer in play.next.options:
        other = play.copy()
        other.apply(offer)
        assert len(other.next.options) > 1
        choices.add(bot.choose(other))
    assert len(choices) == 1


@pytest.mark.parametrize("name", ["random", "mcts:50"])
def test_the_other_hand_does_not_change_which_card_is_played(name):
    game, bot = ruleplay.load("mau-mau"), Bot(name)
    cards = game.start().next.outcomes
    own, top, others = cards[:5], cards[10], (cards[5:10], cards[20:25], cards[27:])
    for seed in range(6):
        plays = [after(game, *own, *other, top, seed=seed) for other in others]
        assert len(plays[0].next.options) > 1
        assert len({bot.choose(play) for play in plays}) == 1


def test_best_refuses_a_large_game_with_secrets():
    with pytest.raises(RuleplayError, match="secrets"):
        Bot("best").choose(after(ruleplay.load("goofspiel"), 7))


@pytest.mark.parametrize("name", ["random", "mcts:12", "best"])
def test_no_bot_foresees_a_roll(name):
    won = simulate(game_from(small_games.GUESS_THE_ROLL), 300, bots=name).wins[0].value
    assert won == pytest.approx(1 / 6, abs=0.07)


def test_mcts_works_out_a_secret_from_what_was_shown():
    game = game_from(small_games.ODD_ONE_OUT)
    assert simulate(game, 20, bots=["random", "mcts:50"]).wins[1].count == 20


def facing_a_bet(*givens):
    lines = "".join(f"given {line}\n" for line in givens)
    deals = "deal Ann.card: queen\ndeal Ben.card: jack\n"
    return ruleplay.replay(f"game kuhn-poker\nplayers Ann, Ben\n{deals}{lines}Ann open: bet\n").play


@pytest.mark.parametrize(("card", "choice"), [("king", "call"), ("jack", "fold")])
def test_mcts_knows_what_its_own_seat_is_given(card, choice):
    assert Bot("mcts").choose(facing_a_bet(f"Ben.card = {card}")) == choice


def test_the_guesses_do_not_depend_on_a_secret_that_is_given():
    lines = [["Ann.card = king"], ["Ann.card = jack"], ["Ann.card = jack", "Ann.card = king"]]
    one, *others = (facing_a_bet(*givens) for givens in lines)
    guessed = Belief(one.game, 1).states(one, 16)
    assert len(set(guessed)) > 2
    assert [Belief(other.game, 1).states(other, 16) for other in others] == [guessed] * 2


GUESS_THE_CODE = """\
game "Guess the code"
players 2
kind Pips: 1 to 4
each player has secret code: 1 to 6 = 1
each player has secret keys: set of Pips = {}
each player has secret notes: list of up to 3 Pips = []
turn:
  peek: active chooses looks from yes, no
  if looks:
    for each player in players: reveal player.code
  guess: active chooses n from 1 to 6
  for each other in players:
    if other is not active and other.code is n: active wins
  game ends in a draw
"""


@pytest.fixture
def with_code(tmp_path):
    rules = tmp_path / "code.rules"
    rules.write_text(GUESS_THE_CODE)

    def play(code, peek):
        trace = tmp_path / "code.trace"
        given = f"given Ben.code = {code}\ngiven Ben.keys = {{2}}\ngiven Ben.notes = [1]"
        trace.write_text(f'game "code.rules"\nplayers Ann, Ben\n{given}\nAnn peek: {peek}\n')
        return ruleplay.replay(trace).play

    return play


def test_mcts_does_not_know_a_secret_that_is_given_before_any_input(with_code):
    assert len({Bot("mcts").choose(with_code(code, "no")) for code in range(1, 7)}) == 1


def test_mcts_learns_a_given_secret_when_it_is_revealed(with_code):
    assert [Bot("mcts").choose(with_code(code, "yes")) for code in (2, 5)] == [2, 5]


@pytest.mark.parametrize("name", ["mcts", "best"])
def test_a_bot_takes_a_win_and_blocks_one(noughts, name):
    assert Bot(name).choose(after(noughts, "a1", "a2", "b1", "b2")) == "c1"
    assert Bot(name).choose(after(noughts, "a1", "b2", "b1")) == "c1"


def test_best_never_loses_and_draws_against_itself(noughts):
    assert simulate(noughts, 100, bots=["random", "best"]).wins[0].count == 0
    assert simulate(noughts, 30, bots="best").draws.count == 30


def test_best_solves_the_end_of_a_game_that_is_too_large_as_a_whole():
    game = ruleplay.load("four-in-a-row")
    plays = (play_out(game, seed) for seed in itertools.count())
    late = next(play for play in plays if play.turns >= 36 and play.result.winners)
    (winner,) = late.result.winners
    late.undo()
    assert finished(late, "best", "best").result.winners == (winner,)


def test_mcts_beats_random_in_four_in_a_row():
    assert simulate(ruleplay.load("four-in-a-row"), 20, bots=["random", "mcts"]).wins[1].count >= 19


def test_mcts_copes_with_thousands_of_options_and_with_endless_games():
    wide = small_games.GUESS_THE_ROLL.replace("from 1 to 6", "from 1 to 4000")
    assert 1 <= Bot("mcts").choose(game_from(wide).start()) <= 4000
    assert Bot("mcts").choose(game_from(small_games.ENDLESS).start()) in (1, 2)


def test_a_bot_gives_the_same_choice_after_an_undo(kuhn):
    bot = Bot("mcts:5")
    for seed in range(8):
        play = after(kuhn, "queen", "jack", seed=seed)
        first = bot.choose(play)
        play.apply("check")
        play.apply("bet")
        bot.choose(play)
        play.undo()
        play.undo()
        assert isinstance(play.next, Decision)
        assert bot.choose(play) == first


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("mtcs", 'Did you mean "mcts"'),
        ("", "There is no bot"),
        ("random:5", "Only mcts and learned have a strength"),
        *((f"mcts:{bad}", "from 1 to 1,000,000") for bad in ("", "0", "-1", "²", "9" * 5000)),
    ],
    ids=lambda text: text[:12],
)
def test_a_wrong_name_is_explained(kuhn, name, said):
    with pytest.raises(RuleplayError, match=said):
        Bot(name).choose(kuhn.start())


def test_a_bot_does_not_roll_dice(kuhn):
    with pytest.raises(RuleplayError, match="not waiting for a decision"):
        Bot().choose(kuhn.start())
