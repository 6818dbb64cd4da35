"""`ruleplay book`."""

import re
from functools import cache
from html import unescape

import pytest

from ruleplay.model.setup import Setup
from ruleplay.render.book.blocks import Box, Heading, Paragraph, Table, walk
from ruleplay.render.book.page import page_of
from ruleplay.render.book.whole import book_of
from ruleplay.sources.layers import open_stack
from ruleplay.sources.loader import shipped_games, shipped_house_rules
from ruleplay.syntax import tree as syntax
from tests.helpers import EVERY_GAME, run_cli, stack_from
from tests.render.samples import HOSTILE_SENTENCE, board_rules, book_page, hostile_rules

LOTTERY = """
    game "Lottery"
    players 1
    die die: 1 to 6
    option luck: 1 to 6 = 6
      "Which roll wins?"
    option mercy: Truth = no
    each player has tries: 0 to 9
    turn:
      phase rolling:
        roll die
        active.tries += 1
      phase judging:
        "The lucky roll wins."
        if die is luck: active wins
        "The ninth try wins anyway."
        if mercy and active.tries is 9: active wins
    example "A six":
      players Ann
      roll die: 6
      expect Ann wins
"""


PROGRAM_TEXT = re.compile(r"\w_\w|[][{}<>=]|[a-z)]\.[a-z]{2}|\w\(|\bplain/|\bbook/")


@cache
def content(name, *house_rules, variant=None, **options):
    settings = {option: (value, None) for option, value in options.items()}
    return book_of(open_stack(name, house_rules), Setup(variant, None, settings))


@cache
def book(*names, **choices):
    return page_of(content(*names, **choices))


def program_text(whole):
    """Only the chapter on writing a game down shows how things are typed."""
    chapters = [one for one in whole.blocks if not is_chapter(one, "notes")]
    texts = [one.text for one in walk(chapters) if isinstance(one, Paragraph | Heading)]
    texts += (text for one in walk(chapters) if isinstance(one, Table) for text in one.headings)
    return [text for text in texts if PROGRAM_TEXT.search(text)] + list(whole.gaps)


def is_chapter(block, anchor):
    return isinstance(block, Box) and getattr(block.blocks[0], "anchor", "") == anchor


def words(page):
    return " ".join(unescape(re.sub(r"<style>.*?</style>|<[^>]+>", " ", page, flags=re.S)).split())


def rules_of(page):
    return words(re.split('id="(?:options|aid)"', page)[0])


def marked(page):
    return re.findall(r'([^<>]+?) <span class="mark">(new|changed)</span>', page)


def example(page, title):
    return next(part for part in page.split('<section class="example')[1:] if title in part)


@pytest.mark.parametrize("name", EVERY_GAME)
def test_a_book_has_two_pictures_of_each_example_and_marks_nothing_in_the_base(name):
    page, (layer,) = book(name), open_stack(name)
    examples = [node for node in layer.tree.declarations if isinstance(node, syntax.Example)]
    others = syntax.SetOption | syntax.UseHouseRule
    usual = [one for one in examples if not any(isinstance(n, others) for n in one.lines)]
    said = words(page)
    left_out = re.search(r"(One|\d+) more examples? \w+ played under other rules", said)
    count = int(left_out[1].replace("One", "1")) if left_out else 0
    assert page.count('<section class="scene">') == 2 * (len(examples) - count)
    assert all(one.title.text in said for one in usual)
    assert marked(page.split('id="variant-1"')[0]) == []


@pytest.mark.parametrize("name", EVERY_GAME)
def test_a_book_has_no_program_text_and_no_link_to_nowhere(name):
    page = book(name)
    assert program_text(content(name)) == []
    anchors = re.findall(r' id="([^"]+)"', page)
    assert len(set(anchors)) == len(anchors)
    assert {"turn", "aid"} <= set(re.findall(r'<a href="#([^"]+)"', page)) <= set(anchors)


@pytest.mark.parametrize(
    ("name", "ruled_out"),
    [
        (
            "safiras",
            [
                *("The colour die moves it to the next field", "colours. If that one is taken"),
                *("That player may decline", "The player may decline", "The player may decline"),
            ],
        ),
        (
            "colour-capers",
            [
                "A settled player",  # for the rules only
                "A triangle's neigh",
                "To the player",
                "The attacker must stand on",
                "The victim must stand on a neigh",
            ],
        ),
    ],
)
def test_every_sentence_of_a_rule_in_force_is_in_the_book(name, ruled_out):
    (layer,) = open_stack(name)
    declared = tuple(
        node
        for node in layer.tree.declarations
        if not isinstance(node, syntax.Require | syntax.Example | syntax.Strategy)
    )
    sentences = [node.text for node in syntax.walk(declared) if isinstance(node, syntax.Sentence)]
    text = words(book(name).split('id="aid"')[0])
    missing = [sentence for sentence in sentences if sentence not in text]
    assert len(missing) == len(ruled_out)
    assert all(map(str.startswith, missing, ruled_out))


def test_a_changed_option_changes_the_rules_that_are_printed():
    usual, other = book("colour-capers"), book("colour-capers", conquest_by="attacker_on_colour")
    victim, attacker = (
        "The victim must stand on the chosen",
        "The attacker must stand on the chosen",
    )
    assert victim in rules_of(usual) and attacker not in rules_of(usual)
    assert attacker in rules_of(other) and f"No longer: Again and again: {victim}" in rules_of(
        other
    )
    assert [(name.strip(), mark) for name, mark in marked(other)] == [("Conquest", "changed")]
    assert "conquest by: attacker on colour, not victim on colour" in words(other)


def test_an_option_stands_beside_its_rule_and_can_switch_one_on():
    usual = rules_of(book_page(stack_from(LOTTERY), Setup()))
    assert "The lucky roll wins. Which roll wins? 6" in usual
    assert "The ninth try" not in usual
    other = book_page(
        stack_from(LOTTERY), Setup(settings={"luck": (5, None), "mercy": (True, None)})
    )
    assert "The ninth try wins anyway. Which roll wins? 5" in rules_of(other)
    assert "no longer hold A six" in words(other)


def test_a_phase_without_a_sentence_is_put_into_words():
    assert "Rolling Roll the die. Add 1 to the active player's tries. 2 Judging" in words(
        book_page(stack_from(LOTTERY), Setup())
    )


def test_a_variant_is_marked_where_it_differs():
    page = book("safiras", variant="colour-die")
    assert {(name.strip(), mark) for name, mark in marked(page)} == {
        ("The board", "changed"),
        ("Own move", "changed"),
        ("Six colour", "changed"),
    }
    assert "Not used: Number die, Rolling, Gift," in words(page)
    assert "The number die shows" not in words(page)
    assert "Give the other die" not in words(page)
    assert "Johanna takes the shortcut" not in page


def test_a_house_rule_is_marked_in_the_text_and_on_the_board():
    page = book("safiras", "nap")
    assert ("Nap", "new") in marked(page)
    assert "On fields 14, 26." in page
    assert page.count('class="ring"') == 2


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "rule"),
    [(name, rule) for name in shipped_games() for rule in shipped_house_rules(name)],
)
def test_every_shipped_house_rule_shows_in_its_book(name, rule):
    assert 'id="differences"' in book(name, rule)
    assert program_text(content(name, rule)) == []


def test_an_example_shows_the_pieces_before_and_after():
    part = example(book("safiras"), "Johanna takes the shortcut")
    assert re.findall(r'data-piece="(\w+).dragon" data-field="(\w+)"', part) == [
        ("Johanna", "1"),
        ("Markus", "start"),
        ("Johanna", "A1"),
        ("Markus", "3"),
    ]
    assert "Johanna keeps the colour die. Johanna's dragon moves from 1 to A1." in words(part)


def test_an_example_tells_a_refusal_in_its_place_and_with_its_reason():
    told = words(example(book("colour-capers"), "never onto a triangle twice"))
    assert "Not allowed: Ann steps onto 2. No triangle may be entered twice" in told


def test_a_failing_example_stops_the_book(tmp_path):
    rules = tmp_path / "game.rules"
    rules.write_text(stack_from(LOTTERY.replace("roll die: 6", "roll die: 5"))[0].source.text)
    result = run_cli("book", rules, "-o", tmp_path / "book.html")
    assert (result.exit_code, list(tmp_path.iterdir())) == (1, [rules])
    assert "expect Ann wins" in result.stderr


def test_hostile_text_stays_text():
    page = book_page(stack_from(hostile_rules()), Setup())
    assert words(page).count(HOSTILE_SENTENCE) >= 8
    assert "<img" not in page and "<script" not in page


def test_an_example_in_which_nothing_happens_shows_its_dice_and_what_it_expects():
    part = example(book("yacht"), "Five alike are a yacht")
    assert part.count("<title>6</title>") == 2 * 5
    assert "The points for yacht: 50." in words(part)


def test_what_an_example_expects_stands_where_it_held():
    told = words(example(book("mau-mau"), "Sevens add up"))
    assert "must draw 4 cards, or answer with a 7. The penalty: 4. Cem's turn" in told
    assert told.split("Cem's cards: 9. ")[1].startswith("The penalty: 0. Ada has the next choice")
    assert "Ben's total: 149" in words(example(book("yacht"), "must be filled even for 0"))


def test_an_expectation_over_two_lines_is_told_whole():
    rules = LOTTERY.replace(
        "expect Ann wins", "expect Ann.tries is 1 or  # at most\n        Ann.tries is 0"
    )
    told = words(book_page(stack_from(rules), Setup()))
    assert "Ann's tries is 1 or Ann's tries is 0" in told


def test_an_expectation_about_those_that_meet_a_condition_is_left_out():
    claims = "expect Ann.tries is 1\n      expect count(p in players where p.tries is 1) is 1"
    book = book_of(stack_from(LOTTERY.replace("expect Ann wins", claims)), Setup())
    told = words(page_of(book))
    assert "Ann's tries: 1" in told and "count of" not in told


def test_dice_that_are_rolled_together_share_a_line():
    told = words(example(book("yacht"), "Two more rolls at most"))
    assert "Ada rolls 3, 3, 3, 1 and 2. 3 3 3 1 2 Ada picks up 1 and 2. Ada rolls 5 and 6." in told


def test_a_long_secret_stock_is_only_counted():
    assert "stock 21 face down" in words(example(book("mau-mau"), "turned up has no effect"))
    assert "stock A ♥" in words(example(book("mau-mau"), "A penalty larger"))


TWICE = """
    game "Twice"
    players 1
    the table has last: optional 1 to 3
    turn:
      phase opening:
        "Take some."
        take: active chooses amount from 1 to 3
        last = amount
      phase closing:
        "Take more."
        take: active chooses amount from 1 to 3
        active wins
    rule modest for take:
      "Never take three."
      must amount < 3
"""


def test_the_rules_of_a_decision_in_two_phases_are_listed_once():
    told = rules_of(book_page(stack_from(TWICE), Setup()))
    assert "Take some. Never take three. 2 Closing Take more. The rules for “take” above" in told
    assert told.count("Never take three.") == 1


def test_an_attribute_without_a_sentence_is_a_component_with_its_first_value():
    assert "Last At the beginning: none." in words(book_page(stack_from(TWICE), Setup()))


def test_a_house_rule_has_its_title_once_and_says_what_differs():
    page = book("mau-mau", "nine-reverses").split("<body>")[1]
    assert words(page).count("Mau-Mau, a 9 reverses") == 1
    assert "base game new Nines. A 9 reverses the direction of play. Components" in words(page)
    changed = words(book("kalah", "empty-capture"))
    assert "changed Capturing. A last seed in an empty pit of yours always goes" in changed


@pytest.mark.parametrize(
    ("condition", "printed"),
    [
        ("luck is not 6", False),
        ("luck is not 5", True),
        ("not (mercy or luck >= 6)", False),
        ("count(players) > luck", False),
        ("count(players) < luck", True),
    ],
)
def test_the_options_settle_a_condition(condition, printed):
    rules = LOTTERY.replace("if mercy and", f"if {condition} and")
    assert ("The ninth try" in words(book_page(stack_from(rules), Setup()))) == printed


def test_an_event_keeps_its_sentences_though_no_move_sets_it_off():
    pit = 'event pit:\n  "A pit."\n  on landing:\n    "You lose."\n    opponents win'
    page = book_page(stack_from(board_rules("track 1 to 3\n2: pit", pit)), Setup())
    assert "A pit. You lose. On field 2." in words(page)
