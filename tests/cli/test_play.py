"""`ruleplay play`, with its input from a pipe. test_play_terminal.py uses a terminal."""

import re

import pytest

import ruleplay
from tests.helpers import run_cli
from tests.traces.games import CARDS, JOHANNA, THREE_RULES, body, saved

PEOPLE = ("--players", "Ann,Ben")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    saved(tmp_path, "stones.rules", THREE_RULES)
    return tmp_path


@pytest.fixture
def play(folder):
    """Plays a new game until the typed lines run out. Gives the screen and the trace."""

    def played(game, *flags, typed=(), seed=1):
        path = folder / "x.trace"
        path.unlink(missing_ok=True)
        lines = "".join(f"{line}\n" for line in typed)
        if not {"--bots", "--players", "--real-dice"} & {*flags}:
            flags = *flags, "--bots", "random"  # What `learned` knows so far depends on the clock.
        result = run_cli("play", game, "--seed", seed, "--trace", path, *flags, input=lines)
        assert result.exit_code == 0, result.output
        return result.output, body(path.read_text(encoding="utf-8"))

    return played


def without_remarks(trace):
    return re.sub(r"(?m)^ *# Taken back .*\n", "", trace)


def test_two_people_play_to_the_end_by_number_name_and_beginning(play):
    screen, trace = play("tic-tac-toe", *PEOPLE, typed=["1", "A2", "b1", " b2 ", "", "c1"])
    assert "Ann wins after 5 turns." in screen and "1 │(X)│(X)│(X)│" in screen
    assert "bots human, human" in trace
    assert "Ben act: hold" in play("pig", *PEOPLE, typed=["ho"], seed=2)[1]


def test_options_that_are_numbers_go_by_their_own_number(play):
    screen, trace = play("stones.rules", *PEOPLE, "--real-dice", typed=[1, 2])
    assert "2) amount 2" in screen and "1) amount" not in screen
    assert "Ann take: 2\n" in trace


def test_a_set_is_typed_as_its_members_and_a_number_means_the_set_of_it(play):
    flags = ("shut-the-box", "--real-dice")
    screen, trace = play(*flags, typed=[4, 4, 7, 8, 3, 3, "4 2", 2, 2, "{1, 3}"])
    assert "Player1 cannot shut: {7}.\nbecause: The tiles must add up" in screen
    assert [line.split(": ")[1] for line in trace.splitlines() if " shut: " in line] == [
        "{8}",
        "{2, 4}",
        "{1, 3}",
    ]
    screen, trace = play("yacht", typed=["e a", "none"])
    assert "reroll: {a, e}\n" in trace and "reroll: {}\n" in trace


def test_a_refusal_has_the_rules_sentence_and_changes_nothing(play):
    flags = ("stones.rules", *PEOPLE, "--real-dice")
    junk = ["3", "99", "x", "1, 2", '"', "{", "?" * 3, "\x1b[A", "²", "9" * 5000]
    screen, trace = play(*flags, typed=[7, 3, *junk, 4])
    assert "die cannot show 7." in screen
    assert "Ann cannot take: 3.\nbecause: You may not take as many as you rolled." in screen
    assert "\x1b" not in screen
    assert trace == play(*flags, typed=[3, 4])[1]


def test_why_lists_what_each_rule_forbids(play):
    screen, _ = play("stones.rules", *PEOPLE, "--real-dice", typed=[3, "why"])
    assert "Not 5: Five is unlucky." in screen and "Not 7, 8 or 9: Six is the most." in screen


def test_a_hint_finds_the_winning_move_and_changes_nothing(play):
    moves = ["a1", "a2", "b1", "b2"]
    screen, trace = play("tic-tac-toe", *PEOPLE, typed=[*moves, "hint", "help", "board"])
    assert "would choose 1) c1" in screen
    assert trace == play("tic-tac-toe", *PEOPLE, typed=moves)[1]


def test_undo_takes_back_the_bots_answer_too_and_the_dice_come_again(play):
    screen, trace = play("safiras", typed=["undo", 2, "undo", 1, 1, "undo", "undo", 1, 1])
    assert "There is nothing to undo." in screen
    assert "Taken back: Player1 keeps the number die." in screen
    assert without_remarks(trace) == play("safiras", typed=[1, 1])[1]


def test_a_game_of_pure_luck_waits_for_enter_and_undo_gives_the_same_face(play):
    screen, trace = play("snakes-and-ladders", typed=["", "undo", ""])
    assert "Player1, press Enter to roll." in screen
    assert without_remarks(trace) == play("snakes-and-ladders", typed=[""])[1]
    assert without_remarks(trace).count("roll die:") == 2


def test_an_undo_of_a_roll_says_so_and_leaves_a_remark_that_stays(play, folder):
    screen, trace = play("pig", *PEOPLE, "--real-dice", typed=["roll", 5, "roll", 1, "undo"])
    assert "That undoes what was already seen: Ann rolls 1, and loses" in screen
    assert "# Taken back in turn 1: roll die: 1. Already seen: roll die: 1.\n" in trace
    run_cli("play", "--resume", "x.trace", input="2\nundo\nundo\nhold\n")
    trace = (folder / "x.trace").read_text(encoding="utf-8")
    assert trace.count("# Taken back") == 2
    assert "Already seen: roll die: 2.\n  Ann act: hold\n" in trace
    assert ruleplay.replay(folder / "x.trace").play.values()["Ann.banked"] == 5


def test_holding_after_an_undone_bust_is_on_the_record(play):
    def faces(seed):
        return re.findall(r"roll die: (\d)", play("pig", *PEOPLE, typed=["roll"], seed=seed)[1])

    seed = next(n for n in range(50) if faces(n)[0] != "1" and faces(n)[1] == "1")
    screen, trace = play("pig", *PEOPLE, typed=["roll", "undo", "hold"], seed=seed)
    assert "That undoes what was already seen: Ann rolls 1" in screen
    assert re.search(r"Ann act: roll. Already seen: roll die: 1.*\n  Ann act: hold\n", trace)


def test_an_undo_of_a_mere_slip_leaves_no_remark(play):
    screen, trace = play("tic-tac-toe", *PEOPLE, typed=["a1", "undo", "b2"])
    assert "already seen" not in screen
    assert trace == play("tic-tac-toe", *PEOPLE, typed=["b2"])[1]


PEEK = """\
game "Peek"
players 2
kind Card: ace, two, three, four, five, six
the table has secret stock: set of Card = {ace, two, three, four, five, six}
each player has secret hand: set of Card = {}
turn:
  act: active chooses what from 1 to 3
  if what is 1: deal 1 from stock to active.hand
  if what is 2: deal 1 from stock to after(active).hand
  if what is 3: reveal active.hand
  if count(stock) is 0: game ends in a draw
"""


def test_an_undo_names_deals_and_reveals_but_gives_no_secret_away(play, folder):
    saved(folder, "peek.rules", PEEK)
    screen, trace = play("peek.rules", *PEOPLE, typed=["", 1, "", "undo"])
    (card,) = re.findall(r"Already seen: deal Ann.hand: (\w+)\.", trace)
    assert "already seen: Ann draws a card." in screen and card not in screen.split("undo")[-1]
    assert (
        "Ann shows their hand: none." in play("peek.rules", *PEOPLE, typed=["", 3, "", "undo"])[0]
    )


def test_with_real_dice_ruleplay_is_the_referee(play):
    typed = ["red", 3, "colour", "o", 1, "colour_die"]
    _, trace = play("safiras", "--players", "Johanna,Markus", "--real-dice", typed=typed)
    assert "roll by hand\n" in trace
    assert JOHANNA[JOHANNA.index("turn 1") :] in trace


def test_real_tiles_are_typed_or_left_to_ruleplay_and_secret_cards_are_dealt(play):
    screen, trace = play("colour-capers", "--real-dice", typed=["green", "random"])
    assert "deal field 1.colour: green\n" in trace and "deal field 25.colour:" in trace
    assert screen.count("\nroll die: ") == 1
    assert play("kuhn-poker", "--real-dice")[1].count("deal ") == 2


def test_bots_in_every_seat_play_the_game_that_run_does(play, folder):
    _, trace = play("safiras", "--bots", "random,random", seed=5)
    run_cli("run", "safiras", "--seed", 5, "--trace", "run.trace")
    assert trace == body((folder / "run.trace").read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    ("flags", "seats"),
    [
        ((), "human, learned"),
        (("--players", 3, "--bots", "mcts:9"), 'human, "mcts:9", "mcts:9"'),
        (("--bots", "random,human"), "random, human"),
        (("--bots", "human"), "human, human"),
    ],
)
def test_who_sits_where(folder, flags, seats, monkeypatch):
    monkeypatch.setattr("ruleplay.analysis.bots.hurry.has_to_learn", lambda *_: False)
    run_cli("play", "safiras", "--trace", "x.trace", *flags, input="")
    assert f"bots {seats}\n" in (folder / "x.trace").read_text(encoding="utf-8")


def test_a_person_never_sees_a_bots_secret(play, folder):
    saved(folder, "cards.rules", CARDS)
    screens = {}
    for seed in range(40):
        screen, trace = play("cards.rules", typed=["why", "seven!", "board"], seed=seed)
        deals = [line for line in trace.splitlines() if line.startswith("deal")]
        screens.setdefault(tuple(deals[:2]), {})[tuple(deals[2:])] = screen
    rivals = [by_secret for by_secret in screens.values() if len(by_secret) > 1]
    assert rivals
    assert all(len(set(by_secret.values())) == 1 for by_secret in rivals)


def test_a_typed_trace_can_be_played_on_and_keeps_its_comments(folder):
    path = saved(folder, "x.trace", JOHANNA + "# Bedtime.\n")
    result = run_cli("play", "--resume", path, "--real-dice", input="blue\n2\nnumber\n")
    assert result.exit_code == 0
    assert "# Bedtime." in path.read_text(encoding="utf-8")
    assert ruleplay.replay(path).play.values()["Johanna.dragon"] == 4
    again = run_cli("play", "--resume", path, input="")
    assert "roll colour_die: " in again.output.split("Turn 4")[1], "the dice stay real"


def test_each_new_game_gets_a_file_of_its_own(folder):
    for _ in range(2):
        assert "ruleplay play --resume pig-" in run_cli("play", "pig", input="quit\n").output
    assert sorted(path.name for path in folder.glob("*.trace")) == ["pig-1.trace", "pig-2.trace"]


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        ([], 2, "Missing argument"),
        (["pig", "--trace", "x.trace"], 2, "exists already"),
        (["pig", "--trace", "no/such/folder.trace"], 2, "cannot be written"),
        (["pig", "--bots", "humen,random"], 2, 'Did you mean "human"?'),
        (["pig", "--bots", "human,random,random"], 2, "3"),
        (["goofspiel", "--bots", "best"], 1, "secret"),
        (["pig", "--resume", "x.trace"], 2, "keeps its rules"),
        (["--resume", "x.trace", "--set", "a=1"], 2, "keeps its rules"),
        (["--resume", "x.trace"], 1, "cannot show 7"),
    ],
)
def test_a_game_that_cannot_begin_touches_no_file(folder, arguments, status, said):
    broken = JOHANNA.replace("number_die: 1", "number_die: 7")
    path = saved(folder, "x.trace", broken)
    result = run_cli("play", *arguments, input="")
    assert (result.exit_code, said in result.stderr) == (status, True), result.output
    assert (list(folder.glob("*.trace")), path.read_text(encoding="utf-8")) == ([path], broken)


def test_at_one_keyboard_nobody_can_tell_that_a_hand_left_no_choice(play, folder):
    rules = """\
game "Pass"
players 2
each player has secret hand: set of 1 to 2 = {}
turn:
  lay: active chooses card from active.hand, or pass
  if active.seat is 2: game ends in a draw
"""
    saved(folder, "pass.rules", rules)
    screen, trace = play("pass.rules", *PEOPLE, typed=["", "pass"])
    assert "Only Ann may look now" in screen and "Only Ben may look now" in screen
    assert "Ann lay: pass" in trace and "Ben lay" not in trace
    assert "Player2 lay" in play("pass.rules", "--bots", "human,random")[1]


def test_dice_that_can_be_chosen_are_listed_with_their_faces(play):
    screen, _ = play("yacht", "--real-dice", "--players", "Ann", typed=[5, 6, 3, 5, 2, "b e", 1, 4])
    first, second = screen.split("Ann picks up 6 and 2.")
    assert "b, e [6] [2]" in first and "1) none " in first
    assert "b, e [1] [4]" in second and "a, c [5] [3]" in second


@pytest.mark.parametrize("part", ["pick", "2 picks"])
def test_cards_are_listed_with_what_they_do(play, folder, part):
    rules = f"""\
game "Shop"
players 2
kind Card with cost, rare:
  forge: 4, yes
  pebble: 0, no
ability used for Card
ability used of forge:
  "Win at once."
  active wins
turn:
  buy: active chooses {part} from [forge, pebble, pebble]
  if forge.rare and forge.cost > 0: do used of forge
"""
    saved(folder, "shop.rules", rules)
    screen = play("shop.rules")[0]
    assert "  1) forge    cost 4, rare. Win at once.\n  2) pebble\n" in screen


def test_the_parts_of_a_move_need_no_commas(play):
    _, trace = play("meadows", "--players", "Ann,Ben", typed=["ford", "e1 east"])
    assert "Ann lay: e1, east" in trace
