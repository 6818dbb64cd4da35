"""`replay --html`. What the page does in a browser is tested in tests/browser."""

import re
import subprocess
import sys

import pytest

from ruleplay import load, narrate, replay
from ruleplay.render.narration.narrator import Narrator
from ruleplay.render.replay.page import replay_page
from ruleplay.render.replay.steps import steps_of
from tests.helpers import after, game_from, play_out, run_cli
from tests.render.films import film_in, lines_of
from tests.render.samples import HOSTILE, hostile_rules, hostile_trace

BLUFF = """
    game "Bluff"
    players 2
    kind Card: ace, king, queen, jack
    the table has secret stock: set of Card = Card
    each player has secret hand: set of Card
    each player has secret spy: Field = 1
    each player has coins: 0 to 9
    board road:
      track 1 to 4
    setup cards:
      for each player in players: deal from stock to player.hand
    turn:
      hide: active secretly chooses far from 1, 2
      move active.spy for far steps
      if far is 2: deal from stock to active.hand
      otherwise: deal from stock to active.hand
      if ace in active.hand:
        "The ace pays."
        active.coins += 1
      otherwise:
        "A bluff pays too."
        active.coins += 1
      if active.seat is 2: active wins
"""


def played(game, *inputs):
    return replay(after(game, *inputs).trace())


def test_the_page_has_the_whole_narration_and_refers_to_nothing_else():
    play = play_out(load("safiras"), seed=1)
    page = replay_page(replay(play.trace()))
    assert lines_of(page) == [sentence.text for sentence in narrate(play)]
    assert re.findall(r'(?:src|href)="([^"]*)"|url\((?!#|"?data:)|@import', page) == ["data:,"]


def test_the_page_of_200_turns_of_capers_stays_under_a_megabyte():
    game = load("colour-capers", players=4, options={"prices": [6] * 6})
    play = play_out(game, seed=1, max_turns=200)
    assert play.turns == 200
    assert len(replay_page(replay(play.trace())).encode()) < 1_000_000


@pytest.mark.parametrize(
    "other",
    [("king", "queen", 1, "jack"), ("ace", "queen", 2, "jack"), ("jack", "queen", 2, "king")],
)
def test_games_that_differ_only_in_secrets_give_the_same_page(other):
    """The cards, a secret choice, a hidden piece, and which rule paid the coin all differ."""
    game = game_from(BLUFF, players=["Ann", "Ben"])
    one, two = played(game, "ace", "queen", 1, "jack"), played(game, *other)
    assert replay_page(one, 1) == replay_page(two, 1)
    assert replay_page(one, 0) != replay_page(two, 0)


def test_a_players_page_holds_their_own_secrets_and_no_others():
    found = played(game_from(BLUFF, players=["Ann", "Ben"]), "ace", "queen", 1, "jack")
    assert "Ben gets queen." in lines_of(replay_page(found, 1))
    assert "Ann draws a card." in lines_of(replay_page(found, 1))
    assert not [line for line in lines_of(replay_page(found, 1)) if re.search("ace|jack", line)]
    assert "The ace pays." in replay_page(found)
    assert "The ace pays." not in replay_page(found, 1)


def test_the_command_hides_a_card_that_was_never_shown(tmp_path):
    pages = []
    for seed, card in enumerate(["jack", "king"]):
        trace, page = tmp_path / f"{card}.trace", tmp_path / f"{card}.html"
        trace.write_text(
            f"game kuhn-poker\nplayers Ann, Ben\nseed {seed}, index 0\n# Ann holds the {card}.\n"
            f"deal Ann.card: {card}\ndeal Ben.card: queen\nAnn open: bet\nBen answer: fold\n"
        )
        assert run_cli("replay", trace, "--as", "Ben", "--html", page).exit_code == 0
        pages.append(page.read_bytes())
    assert pages[0] == pages[1]
    assert b'"name":"queen"' in pages[0]
    assert not re.search(rb"\b(jack|king)\b", pages[0])


def test_a_secret_that_a_trace_arranges_is_hidden_too():
    head = "game kuhn-poker\nplayers Ann, Ben\ndeal Ann.card: jack\ndeal Ben.card: queen\n"
    one, two = (replay(f"{head}given Ann.card = {card}\n") for card in ("jack", "king"))
    assert replay_page(one, 1) == replay_page(two, 1)
    assert one.play.trace(1) == two.play.trace(1)


def test_bids_that_are_shown_at_once_cost_a_player_no_sentences():
    page = replay_page(replay(play_out(load("colour-capers"), seed=1, max_turns=12).trace()), 0)
    assert "Pay for each step before you take it." in page


def test_a_rejudged_page_says_where_the_trace_can_no_longer_be_followed():
    trace = "game pig\nplayers Ann, Ben\nset first_roll = optional\nAnn act: hold\nBen act: hold\n"
    page = replay_page(replay(trace, options={"target": 50}))
    assert (len(film_in(page)["courses"]), film_in(page)["parting"]) == (2, None)
    page = replay_page(replay(trace, options={"first_roll": "compulsory"}))
    film = film_in(page)
    assert film["courses"][0]["steps"][film["parting"]]["turn"] == 1
    assert "The trace cannot be followed at its line 4." in page
    assert 'cannot act: hold. You must roll at least once before you hold.",""]' in page


def test_a_rejudged_game_that_ends_earlier_names_its_winner():
    trace = "game pig\nplayers Ann, Ben\nroll die: 6\nAnn act: roll\nroll die: 1\n"
    assert "Ann wins after 1 turn." in lines_of(replay_page(replay(trace, options={"target": 5})))


def test_a_trace_with_a_slip_still_gets_its_page(tmp_path):
    (tmp_path / "a.trace").write_text("game goose\nroll first_die: 3\nroll second_die: 7\n")
    assert run_cli("replay", tmp_path / "a.trace", "--html", tmp_path / "a.html").exit_code == 1
    assert "cannot be followed at its line 3" in (tmp_path / "a.html").read_text()


def test_the_page_cannot_replace_its_trace(tmp_path):
    trace = tmp_path / "friday.txt"
    trace.write_text("game pig\n")
    assert run_cli("replay", trace, "--html", trace).exit_code == 2
    assert trace.read_text() == "game pig\n"


def test_hostile_text_is_escaped_and_no_folder_is_named(tmp_path):
    (tmp_path / "hostile.rules").write_text(hostile_rules())
    page = replay_page(replay(hostile_trace(tmp_path / "hostile.rules")))
    assert any(HOSTILE in line for line in lines_of(page))
    assert "<img" not in page
    assert (page.count("</script>"), page.count("</style>")) == (2, 1)
    assert tmp_path.name not in page


def test_the_page_is_the_same_in_every_run(tmp_path):
    (tmp_path / "a.trace").write_text(play_out(load("ludo"), seed=1, max_turns=40).trace())
    pages = set()
    for seed in "12":
        command = [sys.executable, "-m", "ruleplay.cli", "replay", "a.trace", "--html", "a.html"]
        subprocess.run(command, cwd=tmp_path, env={"PYTHONHASHSEED": seed}, check=True)
        pages.add((tmp_path / "a.html").read_bytes())
    assert len(pages) == 1


def test_a_players_page_tells_the_deal_of_the_set_up_from_later_ones():
    game = game_from("""
        game "Draw"
        players 2
        kind Card: ace, king, queen, jack
        the table has secret stock: set of Card = Card
        each player has secret hand: set of Card
        setup cards:
          for each player in players: hand_out(player)
        procedure hand_out(player: Player):
          "Deal one card each."
          deal from stock to player.hand
        turn:
          "Draw a card."
          deal from stock to active.hand
          active wins
    """)
    found = played(game, "ace", "king", "queen")
    said = [
        [line.reason.sentence for line in step.lines if line.kind == "input"]
        for step in steps_of(Narrator(game.compiled, 1), found.play.last)
    ]
    assert said == [["Deal one card each."] * 2, ["Draw a card."]]


def test_a_players_page_does_not_say_whom_a_secret_makes_the_next_to_choose():
    game = game_from("""
        game "Next"
        players 3
        each player has secret mood: 1 to 2 = 1
        turn:
          hide: active secretly chooses wish from 1, 2
          active.mood = wish
          if wish is 1:
            first: players[2] chooses a from 1, 2
          otherwise:
            second: players[3] chooses b from 1, 2
    """)
    one, two = (replay(after(game, wish).trace()) for wish in (1, 2))
    assert replay_page(one, 1) == replay_page(two, 1)
