"""Names and completions in half-typed text. A `‸` is the cursor."""

import random
from pathlib import Path

import pytest

from ruleplay.diagnostics.spans import Source
from ruleplay.editor import lookup
from ruleplay.editor.symbols import built_in_symbols, outline
from ruleplay.syntax import tree as syntax
from ruleplay.syntax.parser import parse_rules
from tests.helpers import SHIPPED_FILES, shipped_id

GAME = """\
game "Cards"
players 2
kind Suit: clubs, hearts
kind Rank: ten, ace
kind Card: every Rank of Suit
die die: 1 to 6
option goal: 5 to 30 = 20
each player has hand: set of Card
the table has pot: Number
board road:
  track start, A1 to A3
event toll(price: Number):
  on landing: pot += price
turn:
  phase playing:
    let stake = 1
    play: active chooses card from active.hand, or nothing
  phase paying:
    if pot > 1:
      let hidden = 2
rule follow for play:
  must stake > 0
variant quick:
  set goal = 5
"""
MARKET = Path(__file__).with_name("market.rules")


def at_cursor(text):
    *above, row = text.partition("‸")[0].split("\n")
    return Source("test.rules", text.replace("‸", "")), len(above) + 1, len(row) + 1


def offered(text):
    offer = lookup.offers_at(*at_cursor(text))
    return {one.name for one in offer.symbols} | set(offer.keywords)


@pytest.mark.parametrize(
    ("typed", "wanted", "unwanted"),
    [
        ("pro‸", "procedure rule example", "pot if"),
        ("setup s:\n  ‸", "if roll let pot active", "procedure hand stake"),
        ("setup s:\n  if any(active.‸", "hand seat suit", "pot if"),
        ("setup s:\n  if active.ha‸\n    pot = 1", "hand", "pot"),
        ("setup s:\n  active ‸", "wins misses plays", "pot"),
        ("setup s:\n  let a = 1\n  pot = ‸\n  let b = 2", "a goal ace_of_hearts A2 yes", "b roll"),
        ("setup s:\n  if pot >\n    let a = (\n    pot = ‸", "a", "follow"),
        ("setup s:\n  go to phase ‸", "playing paying", "pot"),
        ("setup s:\n  for each p in players: pot = not‸", "p nothing", "hidden"),
        ("define d(x: Card) = count(c in Card where ‸", "x c", "price"),
        ("define d(x: Card) = f(1,\n    x, ‸\ndefine e = 1", "x e", "price"),
        ("define d(x: ‸", "Card Player optional", "pot"),
        ("define ‸", "", "pot Card"),
        ("rule r for ‸", "play", "pot playing"),
        ("rule r for play:\n  must ‸", "card stake chooser", "hidden here"),
        ("add phase p after paying:\n  pot = ‸", "card stake", "hidden"),
        ("event e:\n  on ‸", "landing passing", "pot"),
        ("event e:\n  on landing: move ‸", "piece here", "price"),
        ("replace phase ‸", "playing", "pot"),
        ("replace define ‸", "", "pot"),
        ("remove rule ‸", "follow", "toll"),
        ("set ‸", "goal", "pot"),
        ("extends four-in‸", "four-in-a-row pig", "pot"),
        ('example "e":\n  players Ada, Ben\n  expect ‸', "Ada pot game", "card"),
        ('example "e":\n  refuse Ada play: ten_of_clubs by ‸', "follow", "pot"),
        ('example "e":\n  variant ‸', "quick", "pot"),
        ("kind Pip: 6 to 8\nkind Tile: every Pip of Suit\ndefine d = ‸", "hearts_7", "hearts_9"),
        ("board b:\n  grid 2 by 2\nuse board b\ndefine d = ‸", "b2 north", "c1 A2"),
        ("board b:\n  track B1 to B3\n  ‸", "B2", "A2"),
        ("kind Bad: 1, x\ndie d: ]\nthe table has t: Nix\ndefine f(n: Nix) = ‸", "n t d ace", "x"),
        ("procedure p:\n  for each x in nix:\n    let y = x\n    pot = ‸", "x y", "stake"),
        ("procedure p:\n  for each x in ‸", "pot", "x"),
        ("procedure p:\n  q: nix chooses x from nix\nrule r for q: must ‸", "x chooser", "card"),
        ("procedure p:\n  let y = 1\n  later in paying: pot = ‸", "y", "stake"),
        ("variant other:\n  define twice = 2\n  define d = ‸", "twice goal", "stake"),
        ("variant other:\n  define twice = 2\ndefine d = ‸", "twice", "stake"),
        ("variant a:\n  define twice = 2\nvariant b:\n  define d = ‸", "goal", "twice"),
        ("remove event toll\ndefine d = ‸", "goal", "toll"),
        ("always a: ‸", "player card", "stake"),
        ("each card has worth: Number = ‸", "card", "player"),
        ("each player has at: Field\nsetup s: move active.at until ‸", "here", "piece"),
    ],
)
def test_completion_offers_what_fits(typed, wanted, unwanted):
    found = offered(GAME + typed)
    assert set(wanted.split()) <= found
    assert not set(unwanted.split()) & found


@pytest.mark.parametrize(
    ("typed", "wanted", "unwanted"),
    [
        ("ab‸", "ability round team", "stock"),
        ("ability ‸ of penny: pot = 1", "played", "stock penny"),
        ("ability played of ‸", "penny great_hall each", "stock played"),
        ("ability a(rival: Player) for Card\nability a of penny:\n  ‸", "rival card put", "income"),
        ("replace ability played of penny:\n  let n = 1\n  pot = ‸", "n card", "income"),
        ("ability played of each card where card.‸", "cost attack copies", "stock"),
        ("ability played of each card where ‸", "card", "income"),
        ("round ending e:\n  let n = 1\n  pot = ‸", "n round_number remaining", "share"),
        ("round setup s:\n  do ‸", "played", "penny"),
        ("round setup s:\n  do played of ‸", "penny stock", "played"),
        ("setup s:\n  put penny from stock ‸", "on under", "penny"),
        ("setup s:\n  pot = active.‸", "team final_place out_of_round members", "pot"),
        ("the table has p: pile of ‸", "Card up", "stock"),
        ("the table has p: pile of Card, refilled from ‸", "discards hand", "penny"),
        ("change kind ‸", "Card", "penny"),
        ("change kind Card:\n  remove ‸", "penny", "stock"),
        ("change kind Card:\n  penny.‸", "cost", "stock"),
        ("change kind Card:\n  add moat: ‸", "cost", "stock"),
        ("change kind Card:\n  add moat\ndefine d = ‸", "moat north turn_number", "cost"),
        ("remove ability played of ‸", "penny", "stock"),
        ("set penny.‸", "cost", "stock"),
        ("setup s:\n  p: active chooses 2 gifts from stock\n  pot = count(‸", "gifts", "card"),
    ],
)
def test_completion_in_a_card_game(typed, wanted, unwanted):
    found = offered(MARKET.read_text() + typed)
    assert set(wanted.split()) <= found
    assert not set(unwanted.split()) & found


def test_a_phrase_is_completed_as_a_whole():
    line = "the table has p: pile of Card, seen b‸"
    offer = lookup.offers_at(*at_cursor(MARKET.read_text() + line))
    assert offer.column == line.index("seen") + 1
    assert {"seen by owner", "face down"} <= {one.name for one in offer.symbols}


@pytest.mark.parametrize(
    ("marked", "heading", "sentence"),
    [
        ("do pla‸yed", "ability played for Card, up to 3 deep", "What a card does when"),
        ("ability pla‸yed of penny", "ability played for Card, up to 3 deep", "What a card"),
        ("of great_h‸all", 'great_hall: 12, no,  "Great & Hall"', ""),
        ("card.co‸st", "cost: 0 to 12", ""),
        ("where ca‸rd.attack", "card", "The card whose ability this is."),
        ("+= inc‸ome", "let income = 3", ""),
        ("+= sh‸are", "let share = pot", ""),
        ("refilled from disc‸ards", "the table has discards: pile of Card, top face up", ""),
        ("seen by ow‸ner", "seen by owner", "Only the player or the team"),
        ("if round_nu‸mber", "round_number", "The number of this round"),
        ("active.te‸am.tricks", "team", "A player's team"),
        ("active.team.tri‸cks", "each team has tricks", ""),
    ],
)
def test_the_names_of_a_card_game(marked, heading, sentence):
    text = MARKET.read_text().replace(marked.replace("‸", ""), marked, 1)
    (found,) = lookup.meaning_at(*at_cursor(text)).symbols
    assert found.heading.startswith(heading) and found.sentence.startswith(sentence)


def test_the_outline_has_the_cards_and_tells_their_abilities_apart():
    entries = outline(lookup.tree_of(Source("m", MARKET.read_text())).declarations)
    under = {one.title: [child.title for child in one.children] for one in entries}
    assert under["Card"] == ["penny", "spy_glass", "great_hall"]
    assert {"played", "played of penny", "played of each card where card.attack"} <= set(under)
    assert {"north", "dealing", "paying"} <= set(under)


@pytest.mark.parametrize("typed", ["# see ‸", 'setup s:\n  "Roll ‸', 'game "A.‸"', "define d = 1‸"])
def test_nothing_is_offered_in_comments_text_and_numbers(typed):
    assert offered(GAME + typed) == set()


@pytest.mark.parametrize(
    ("typed", "heading"),
    [
        ("define d(pot: Card) = p‸ot", "pot: Card"),
        ("define d(hand: Card) = active.ha‸nd +", "each player has hand: set of Card"),
        (
            "define play = 1\nrule r for pl‸ay",
            "play: active chooses card from active.hand, or nothing",
        ),
        ("rule r for play:\n  must (sta‸ke", "let stake = 1"),
        ("define d = cou‸nt(", "count(things)"),
        ("define count = 1\ndefine d = cou‸nt", "define count = 1"),
        ("define d = ten_of_cl‸ubs", "kind Card: every Rank of Suit"),
        ("kind Mood: hearts, glum\ndefine d(s: Suit) = s is hea‸rts", "kind Suit: clubs, hearts"),
        ("each card has hand: Truth\ndefine d(c: Card) = c.ha‸nd", "each card has hand: Truth"),
        ("replace rule foll‸ow for play: must yes", "rule follow for play:"),
        ('setup s:\n  "bad \\q\n  $\n      pot = go‸al', "option goal: 5 to 30 = 20"),
    ],
)
def test_a_name_stands_for_the_nearest_declaration_of_its_sort(typed, heading):
    assert [one.heading for one in lookup.meaning_at(*at_cursor(GAME + typed)).symbols] == [heading]


def test_a_game_needs_neither_turn_nor_board_to_have_names():
    assert {"piece", "n", "far"} <= offered(
        "define far = 1\nevent e(n: Number):\n  on landing: move ‸"
    )


def test_an_example_sees_the_names_of_its_house_rule(tmp_path):
    (tmp_path / "extra.rules").write_text("rule stricter for play: must no")
    typed = 'example "e":\n  with "extra.rules"\n  refuse Ada play: nothing by str‸icter'
    source, *place = at_cursor(GAME + typed)
    (found,) = lookup.meaning_at(Source("a", source.text, tmp_path / "a.rules"), *place).symbols
    assert found.span.source.path == tmp_path / "extra.rules"


def test_every_built_in_name_has_a_sentence():
    assert [one.name for one in built_in_symbols() if not one.sentence] == []


@pytest.mark.parametrize("path", [*SHIPPED_FILES, MARKET], ids=shipped_id)
def test_the_draft_of_a_sound_file_declares_what_its_real_tree_does(path):
    source = Source(path.name, path.read_text(encoding="utf-8"), path)
    draft, real = lookup.tree_of(source), parse_rules(source)
    assert [(type(n), n.span[1:]) for n in syntax.walk(draft)] == [
        (type(n), n.span[1:]) for n in syntax.walk(real)
    ]


def test_a_half_typed_line_costs_no_other_declaration():
    def titles(source):
        return {entry.title for entry in outline(lookup.tree_of(source).declarations)}

    rng = random.Random(1)
    for cut in rng.sample(range(len(GAME)), 150):
        start, end = GAME.rfind("\n", 0, cut) + 1, GAME.index("\n", cut)
        junk = rng.choice(["", "", "(", '"', "]", "\\", " and", ":", "\n\t", "9" * 30])
        place = at_cursor(GAME[:cut] + junk + "‸" + GAME[end:])
        lookup.meaning_at(*place), lookup.offers_at(*place)
        lost = titles(Source("whole", GAME)) - titles(place[0])
        assert all(title in GAME[start:end] for title in lost), place[0].text
