"""Piles, cards, abilities, rounds and teams in the book, the replay page and the terminal."""

import json
import re

import pytest

from ruleplay import load, replay
from ruleplay.model import piles
from ruleplay.model.setup import Setup
from ruleplay.model.types import PileOf
from ruleplay.render.board import board_svg
from ruleplay.render.narration.narrator import Narrator
from ruleplay.render.palette import Palette
from ruleplay.render.replay.page import replay_page
from ruleplay.render.replay.steps import steps_of
from ruleplay.render.terminal.position import position_lines
from ruleplay.render.terminal.text import plain
from ruleplay.sources.layers import open_stack
from ruleplay.syntax import tree as syntax
from tests.helpers import ROOT, after, game_from, play_out, run_cli
from tests.render.films import cells_of, film_in, lines_of, scenes_of
from tests.render.samples import HOSTILE, book_page
from tests.render.test_book import marked, words

MARKET = ROOT / "tests" / "editor" / "market.rules"
CARD_GAMES = [
    *("leduc-poker", "liars-dice", "goofspiel", "clock-patience", "memory"),
    *("guilds", "courtiers", "beacons", "banquet", "hearts"),
]
TABLE = """
    game "Table"
    players 2
    kind Card: ace, king, queen
    the table has stock: pile of Card = copies(4, Card), face down
    the table has heap: pile of Card = [king, ace], top face up
    the table has vault: pile of Card = [ace], face down, size hidden
    each player has hand: pile of Card, seen by owner
    each player has notes: set of Card = {ace, king}, seen by owner
    setup dealing:
      shuffle stock
      for each player in players: draw 2 from stock to player.hand
    turn:
      act: active chooses peek from yes, no
      if peek: show first(stock) to active
      otherwise: put first(active.hand) under stock
      if turn_number is 3: active wins
"""


def at_table(*inputs):
    return after(game_from(TABLE, players=["Ann", "Ben"]), *inputs)


def position(play, seat):
    return " ".join(plain(position_lines(play, seat, 200)).split())


def is_for_players(node):
    if isinstance(node, syntax.Example):
        return not any(isinstance(line, syntax.SetOption) for line in node.lines)
    is_unseen = isinstance(node, syntax.Attribute) and "for the rules only" in node.span.whole_text
    return not (is_unseen or isinstance(node, syntax.Strategy | syntax.Measure | syntax.Pace))


@pytest.mark.parametrize("name", [*CARD_GAMES, str(MARKET)], ids=[*CARD_GAMES, "market"])
def test_a_book_loses_no_sentence(name):
    (layer,) = stack = open_stack(name)
    said = words(book_page(stack, Setup()))
    rules = tuple(filter(is_for_players, layer.tree.declarations))
    sentences = [node.text for node in syntax.walk(rules) if isinstance(node, syntax.Sentence)]
    assert sentences and [one for one in sentences if one not in said] == []


def test_a_book_tells_of_cards_piles_rounds_and_teams():
    said = words(book_page(open_stack(str(MARKET)), Setup()))
    for expected in (
        "The higher the score, the better. They play in teams.",
        "Team north Seats 1 and 3.",
        "Stock It lies face down. It begins with 16 cards: 10 × Penny, 3 × Spy <Glass>,",  # noqa: RUF001
        "the cards of “discards” are shuffled into it, all but the top one.",
        "Discards Only its top card lies face up.",
        "Pot At the beginning: 0. It goes back to its start after each round.",
        "When a round begins Dealing Everybody draws",
        "When a round ends Paying",
        "Card cost attack copies Text Penny 0 no 10 Take a coin.",
        "Each card where “attack” holds for the card An attack costs",
        "Look at the next hand. The next player shows",
    ):
        assert expected in said


def test_a_book_marks_the_cards_that_a_house_rule_changes(tmp_path):
    (tmp_path / "h.rules").write_text(
        f"extends {json.dumps(str(MARKET))}\n"
        'change kind Card:\n  "Halls are cheap."\n  great_hall.cost = 2\n  add moat: cost = 1\n'
        'replace ability played of penny:\n  "Take two."\n  active.coins += 2\n'
    )
    page = book_page(open_stack(str(MARKET), [tmp_path / "h.rules"]), Setup())
    assert re.findall(r'<tr class="fresh"[^>]*><th><p[^>]*>([^<]*)</p>', page) == [
        "Great &amp; Hall",
        "moat",
    ]
    assert {("Card", "changed"), ("Penny", "changed")} <= set(marked(page))
    assert "Halls are cheap." in page


def test_a_pile_that_is_shown_sorted_keeps_its_order_for_the_rules():
    rules = TABLE.replace(
        "pile of Card, seen by owner", "pile of Card, seen by owner, shown sorted"
    )
    play = after(game_from(rules, players=["Ann", "Ben"]), "ace", "queen", "king", "king")
    assert "hand 2: [ace] [queen]" in position(play, 0)
    assert list(play.values()["Ann.hand"]) == ["queen", "ace"]


def test_the_terminal_shows_a_pile_from_the_top_and_backs_for_what_is_not_known():
    play = at_table("ace", "king", "queen", "queen", True, "ace")
    assert position(play, 0) == (
        "(A) Ann hand 2: [king] [ace] notes ace king "
        "> (B) Ben hand 2: [#] [#] notes 2: [#] [#] "
        "Table stock 8: (ace) [#]×7 heap 2: [king] [#] vault ?"  # noqa: RUF001
    )
    assert "stock [#]×8" in position(play, 1)  # noqa: RUF001
    assert "heap 2: [king] (ace) vault (ace)" in position(play, None)


def test_the_steps_of_a_card_game_are_told_in_words():
    found = replay(at_table("ace", "king", "queen", "queen", True, "ace", False).trace())
    own, other = (lines_of(replay_page(found, seat)) for seat in (0, 1))
    assert own[:3] == [
        "Everything in the stock is shuffled.",
        "Everyone is dealt 2 cards from the stock.",
        "Ann gets ace and king.",
    ]
    assert "The ace in the stock is shown to Ann." in own
    assert "Ben puts a card under the stock." in own
    assert "Ben puts the queen under the stock." in other


def test_an_ability_has_its_cards_sentence_and_a_new_round_one_line():
    play = play_out(load("courtiers"), seed=1, max_turns=12)
    steps = steps_of(Narrator(play.game.compiled, 0), play.last)
    said = "\n".join(line.text for step in steps for line in step.lines)
    assert "Valet: “Look at a rival's card.”" in said and "takes effect" not in said
    assert re.search(r"Player\d is out for the round.\n", said)
    rounds = [*map(str, range(1, play.values()["round_number"]))]
    assert re.findall(r"Round (\d) ends", said) == rounds != []


def test_games_that_differ_only_in_unseen_cards_give_the_same_page():
    one = replay(at_table("ace", "king", "queen", "queen", True, "ace", False).trace())
    two = replay(at_table("king", "king", "queen", "queen", True, "queen", False).trace())
    assert replay_page(one, 1) == replay_page(two, 1)
    assert replay_page(one, 0) != replay_page(two, 0)


@pytest.mark.parametrize("name", ["courtiers", "beacons", "guilds"])
def test_a_seats_page_has_the_true_sizes_and_no_false_card_at_any_step(name):
    play = play_out(load(name, players=3), seed=4, max_turns=12)
    found, game = replay(play.trace()), play.game.compiled
    pages = list(map(cells_of, scenes_of(film_in(replay_page(found, 1)))))
    steps = steps_of(Narrator(game, 1), found.play.last)
    assert len(pages) == len(steps) > 12
    palette = Palette(game)
    for shown, step in zip(pages, steps, strict=True):
        for pile in (one for one in game.attributes if isinstance(one.type, PileOf)):
            for owner in range(pile.count):
                true = piles.cells(pile.type, pile.words(step.moments[-1].position.state, owner))
                cell = shown[pile.path(owner, False)]
                assert cell["size"] == len(true), (pile.name, step.lines)
                known = (card for card in true if card is not None)
                assert {one["name"] for one in cell["items"] if one["form"] == "card"} <= {
                    palette.card(pile.type.item, card).name for card in known
                }


def test_cards_on_fields_are_backs_until_they_are_turned_up():
    game = load("memory")
    assert board_svg(game).count('class="inlay"') == 24
    play = game.start(seed=1)
    while play.site.kind != "decision":
        play.step()
    for field in ("a1", "b1", "c1", "d1", "e1"):
        play.apply(field)
    board = position(play, 0)
    found = sum(len(play.values()[f"{name}.found"]) for name in game.players)
    assert board.count("[#]") == 24 - 1 - found
    assert f"[{play.values()['e1.card'][0]}]" in board


def test_a_field_shows_its_piles_beside_its_fixed_value():
    play = play_out(load("clock-patience"), seed=1)
    assert re.search(r" A (\[#\]\d? )?\[A .\]", position(play, 0))


def test_titles_and_texts_from_a_sheet_stay_text(tmp_path):
    title = HOSTILE + "\x1b[2J"
    (tmp_path / "c.csv").write_text(f"name,title,text\nbad,{title},{title}\ngood,Good,\n")
    (tmp_path / "g.rules").write_text(
        'game "G"\nplayers 1\nkind Card from "c.csv"\nboard b:\n  fields 1\n'
        "each field has spot: pile of Card = [bad]\nthe table has heap: pile of Card = [bad]\n"
        "ability played for Card\nability played of bad: active wins\n"
        "turn:\n  put all from heap on first(fields).spot\n  do played of bad\n"
    )
    game = load(tmp_path / "g.rules")
    play = play_out(game, seed=1)
    book = book_page(open_stack(str(tmp_path / "g.rules")), Setup())
    for page in (book, board_svg(game)):
        assert "<img" not in page and "&lt;/script" in page
    page = replay_page(replay(play.trace()))
    assert "<img" not in page and any(HOSTILE in line for line in lines_of(page))
    shown = run_cli("play", tmp_path / "g.rules", "--trace", tmp_path / "t.trace").output
    assert "alert(1)" in shown and "\x1b" not in shown


def test_a_sentence_in_an_ability_does_not_replace_the_cards_text(tmp_path):
    (tmp_path / "g.rules").write_text(
        'game "G"\nplayers 2\nkind Card with cost, text:\n  frost: 1, "All freeze."\n'
        "ability played for Card\nability played of frost:\n"
        '  pick: active chooses n from 1 to card.cost\n  otherwise: "Nothing happens."\n'
        "turn:\n  do played of frost\n  active wins\n"
    )
    run_cli("book", tmp_path / "g.rules", "-o", tmp_path / "g.html")
    page = (tmp_path / "g.html").read_text(encoding="utf-8")
    assert "frost 1 All freeze. If there is nothing to choose: Nothing happens." in words(page)
