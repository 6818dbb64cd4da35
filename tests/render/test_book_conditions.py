"""A book states each rule under its condition, and only the rules in force."""

import textwrap
from pathlib import Path

import pytest

import ruleplay
from ruleplay.diagnostics.languages import speaking
from ruleplay.model.setup import Setup
from ruleplay.render.book.aid import CardTexts, player_aid
from ruleplay.render.book.blocks import Heading, Paragraph, walk
from ruleplay.render.book.chapters import Chapters
from ruleplay.render.book.notation import notation, sample
from ruleplay.render.book.whole import book_of
from ruleplay.sources.layers import open_stack
from ruleplay.sources.loader import shipped_games
from tests.helpers import game_from, run_cli, stack_from
from tests.render.test_book import is_chapter

HEAD = """game "G"
players 2 to 3
die die: 1 to 6
option mercy: Truth = no
each player has coins: Number
turn:
  phase acting:
    "Roll."
    roll die
"""


def rules(lines, rest=""):
    end = '  phase ending:\n    "Nine win."\n    if active.coins > 8: active wins\n'
    return HEAD + textwrap.indent(textwrap.dedent(lines).strip(), "    ") + "\n" + end + rest


def chapter(book, anchor):
    (found,) = (one for one in book.blocks if is_chapter(one, anchor))
    said = (one for one in walk([found]) if isinstance(one, Paragraph))
    return ["  " * one.depth + one.text for one in said]


def told(lines, **setup):
    return chapter(book_of(stack_from(rules(lines)), Setup(**setup)), "turn")[1:-1]


def test_a_cards_sentence_keeps_its_condition_in_the_rules_the_card_list_and_the_aid():
    book = book_of(open_stack(str(Path(__file__).with_name("card-texts.rules"))), Setup())
    gull = ["If the gezogen is Möwe:", "  Gib 1 Brezel ab."]
    bakery = ["If the gezogen is Bäckerei:", "  Nimm 2 Brezeln."]
    end = [
        "If the active player's Brezeln is more than 5:",
        "  The game is won by the active player.",
    ]
    assert chapter(book, "turn") == ["Ziehe eine Karte.", *gull, *bakery, *end]
    assert chapter(book, "cards") == ["Möwe", *gull, "Bäckerei", *bakery]
    assert chapter(book, "aid")[1:-1] == [*gull, *bakery, *end]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (
            'if die is 1:\n  "A."\n  active.coins += 1\notherwise if die < 4:\n  "B."\n'
            '  active.coins += 2\notherwise:\n  "C."\n  active.coins += 3',
            [
                "If the die is 1:",
                "  A.",
                "Otherwise, if the die is less than 4:",
                "  B.",
                "Otherwise:",
                "  C.",
            ],
        ),
        (
            'if die is 1: active.coins += 1\notherwise:\n  "C."\n  active.coins += 3',
            ["Unless the die is 1:", "  C."],
        ),
        (
            'if die is 1:\n  "On a one:"\n  "Take a coin."\n  active.coins += 1',
            ["On a one:", "  Take a coin."],
        ),
        (
            'if die is 1:\n  "Note: take a coin."\n  active.coins += 1',
            ["If the die is 1:", "  Note: take a coin."],
        ),
        (
            'if mercy or not (die > 2 and die < 5):\n  "A."\n  active.coins += 1',
            ["If the die is at most 2 or the die is at least 5:", "  A."],
        ),
        ('if mercy and die is 1:\n  "A."\n  active.coins += 1', []),
        (
            'if die is 1: end turn\n"Take a coin."\nactive.coins += 1',
            ["If the die is 1:", "  The turn ends.", "Take a coin."],
        ),
        (
            'for each rival in opponents where rival.coins > 2:\n  "Pay."\n  rival.coins -= 1',
            [
                "For each rival among the other players where the rival's coins is more than 2:",
                "  Pay.",
            ],
        ),
        (
            'a: active chooses n from 1 to 3 where n > die\notherwise: "Pass."\nactive.coins += n',
            ["If there is nothing to choose:", "  Pass."],
        ),
    ],
)
def test_a_sentence_stands_under_its_condition(lines, expected):
    assert told(lines) == expected


def test_a_condition_gives_the_number_that_an_option_stands_for():
    text = rules('if die >= luck:\n  "Take two."\n  active.coins += 2', "option luck: 1 to 6 = 5\n")
    assert "If the die is at least the luck (5):" in chapter(
        book_of(stack_from(text), Setup()), "turn"
    )


def test_the_number_of_players_settles_a_condition_only_if_it_is_given():
    lines = 'if count(players) is 2:\n  "Take two."\n  active.coins += 2'
    assert told(lines) == ["If the count of the players is 2:", "  Take two."]
    assert (told(lines, players=2), told(lines, players=3)) == (["Take two."], [])


def test_a_condition_without_words_is_owned_up_to_and_reported(tmp_path):
    (file := tmp_path / "g.rules").write_text(
        rules('if abs(die - 3) > 1:\n  "A."\n  active.coins += 1')
    )
    result = run_cli("book", file, "-o", tmp_path / "g.html")
    assert (
        result.exit_code == 0
        and "warning[unworded]" in result.output
        and "g.rules:10:8" in result.output
    )
    page = (tmp_path / "g.html").read_text(encoding="utf-8")
    assert "Only in certain cases" in page and "abs(" not in page


def test_an_example_under_other_options_is_left_out():
    example = 'example "Kind":\n  set mercy = yes\n  roll die: 1\n'
    stack = stack_from(rules('if mercy:\n  "A."\n  active.coins += 1', example))
    for settings, is_shown in (({}, False), ({"mercy": (True, None)}, True)):
        blocks = walk(book_of(stack, Setup(settings=settings)).blocks)
        assert any(isinstance(one, Heading) and one.text == "Kind" for one in blocks) == is_shown


def test_a_printed_card_has_the_conditions_of_its_ability():
    game = game_from("""
        game "G"
        players 2
        kind Card: gull
        each player has coins: Number
        ability played for Card
        ability played of gull:
          if active.coins > 2:
            "Pay a coin."
            active.coins -= 1
          "Take two."
          active.coins += 2
        turn:
          do played of gull
          if active.coins > 5: active wins
    """).compiled
    (kind,) = (one for one in game.tree.kinds if one.name == "Card")
    expected = "If the active player's coins is more than 2: Pay a coin.\nTake two."
    assert CardTexts(game).of(kind, 0) == expected


def test_the_aid_of_a_long_game_is_shortened_but_keeps_every_step():
    long = f'    "{"Do this with care. " * 30}"\n    active.coins += 1\n'
    phases = "".join(
        f'  phase step_{n}:\n    "Begin {n}."\n    roll die\n{long}' for n in range(30)
    )
    said = [
        one.text for one in player_aid(game_from(rules("", phases))) if isinstance(one, Paragraph)
    ]
    assert sum(map(len, said)) < 5500
    assert all(any(f"Begin {n}." in text for text in said) for n in range(30))


@pytest.mark.parametrize("name", ["safiras", "courtiers", "shut-the-box"])
def test_the_game_that_a_book_writes_down_replays(name):
    lines = sample(ruleplay.load(name))
    assert len(lines) > 4 and ruleplay.replay("\n".join(lines)).divergence is None


@pytest.mark.parametrize(
    ("name", "begins"),
    [
        ("safiras", "Wurf Farbwürfel: "),
        ("mau-mau", "gib oberste Karte: "),
        ("colour-capers", "gib Feld 1.Farbe: "),
        *(pytest.param(name, "Spieler ", marks=pytest.mark.slow) for name in shipped_games()),
    ],
)
def test_a_german_book_writes_the_same_game_down_in_german(name, begins):
    game = ruleplay.load(name)
    with speaking("de"):
        german = sample(game)
    assert any(line.startswith(begins) for line in german)
    replays = [ruleplay.replay("\n".join(lines)) for lines in (german, sample(game))]
    assert [one.divergence for one in replays] == [None, None]
    assert replays[0].play.position.state == replays[1].play.position.state


def test_a_book_names_every_way_out_of_a_decision_and_wraps_no_line():
    game = ruleplay.load("mau-mau")
    said = " ".join(
        one.text for one in walk(list(notation(Chapters(game)))) if isinstance(one, Paragraph)
    )
    assert "Or the word “draw”. Or the word “keep”." in said
    assert max(map(len, sample(game))) <= 48


@pytest.mark.parametrize(
    ("name", "begins", "depth"),
    [
        ("safiras", "Head start (»).", 0),
        ("courtiers", "Played on.", 0),
        ("courtiers", "Jester.", 1),
        ("meadows", "The board grows with every tile, on a table of 9 by 9", 0),
    ],
)
def test_an_aid_has_the_signs_of_the_board_and_each_card_under_its_ability(name, begins, depth):
    said = [one for one in player_aid(ruleplay.load(name)) if isinstance(one, Paragraph)]
    assert [one.depth for one in said if one.text.startswith(begins)] == [depth]
