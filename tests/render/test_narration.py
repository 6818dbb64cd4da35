"""The narrator: its usual words, an author's words, and what it keeps from a seat."""

import json
import re

import pytest

from ruleplay import RuleplayError, load, narrate, replay
from ruleplay.diagnostics.spans import Source
from ruleplay.editor.renaming import rename
from ruleplay.render.replay.page import replay_page
from ruleplay.render.terminal.position import position_lines
from ruleplay.render.terminal.text import plain
from ruleplay.sources.loader import shipped_games
from tests.helpers import after, game_from, play_out, run_cli

PLAYERS = ["Ann", "Ben"]
SHOP = """\
game "Shop"
players 2
kind Ware: salt, silk
die die: 1 to 6
each player has coins: Number = 3
each player has wares: set of Ware
the table has deals_made: Number, for the rules only
turn:
  roll die
  buy: active chooses ware from Ware, or pass
  if ware is not pass:
    "A ware costs what the die shows."
    active.coins -= die
    add ware to active.wares
    deals_made += 1
  if deals_made is 3: active wins
"""


def told(play, seat=None):
    return [sentence.text for sentence in narrate(play, seat) if sentence.kind != "turn"]


def shop(words, *inputs):
    return after(game_from(SHOP + words, players=PLAYERS), *inputs)


def test_the_usual_words_need_no_author():
    assert told(shop("", 2, "silk", 1, "pass")) == [
        "Ann rolls 2.",
        "Ann adds silk to their wares.",
        "That takes Ann's coins down by 2 to 1.",
        "Ben rolls 1.",
        "Ben chooses “pass”.",
    ]


def test_a_sentence_has_its_moment_its_seat_and_its_rule():
    paid = narrate(shop("", 1, "pass", 2, "silk"))[6]
    assert "Ben's coins" in paid.text
    assert (paid.kind, paid.turn, paid.moment, paid.seat) == ("effect", 2, 4, 1)
    assert (paid.rule, paid.place) == ("A ware costs what the die shows.", "test.rules:13")


@pytest.mark.parametrize(
    ("words", "inputs", "said"),
    [
        ('call coins: "penny", "pence"', (1, "salt"), "Ann loses 1 penny (now 2)."),
        ('call coins: "penny", "pence"', (2, "salt"), "Ann loses 2 pence (now 1)."),
        ('call silk: "fine silk"', (2, "silk"), "Ann adds fine silk to their wares."),
        ('call pass: "no thanks"', (2, "pass"), "Ann chooses “no thanks”."),
        ('tell buy: "{player} buys {ware} for {die}."', (2, "silk"), "Ann buys silk for 2."),
        ('tell buy: "{player} buys."', (2, "pass"), "Ann chooses “pass”."),
        ('tell buy if ware is pass: "{player} leaves."', (2, "pass"), "Ann leaves."),
        ('tell buy if ware is silk and die > 4: "Dear."', (5, "silk"), "Dear."),
        ('tell buy if die > 4: "Dear."\ntell buy: "Cheap."', (4, "silk"), "Cheap."),
        ('tell buy: "Deal {deals_made}."', (1, "salt", 1, "salt"), "Deal 1."),
        ('tell die if die is 6: "{player} has a six."', (6,), "Ann has a six."),
        ('tell coins: "Won {gained}."\ntell coins: "Paid {lost}."', (2, "silk"), "Paid 2."),
        ('tell coins if new < -1: "{old} to {new}."', (6, "silk"), "3 to -3."),
    ],
)
def test_an_author_gives_things_their_words(words, inputs, said):
    assert said in told(shop(words, *inputs))


def test_an_authors_sentence_stands_for_what_carries_out_the_choice():
    words = 'tell buy: "{player} buys {ware}."\ntell die: ""\ntell coins: ""'
    assert told(shop(words, 2, "silk")) == ["Ann buys silk."]


@pytest.mark.parametrize(
    ("words", "code", "marked"),
    [
        ('tell buy: "{playr} buys."', "bad-words", "{playr}"),
        ('tell buy: "{player.coins}"', "bad-words", "{player.coins}"),
        ('tell buy: "{old}"', "bad-words", "{old}"),
        ('tell buy: "{player buys."', "bad-words", '"{player buys."'),
        ('tell buy if wear is silk: "x"', "bad-words", "wear"),
        ('tell buy if ware > silk: "x"', "bad-words", "ware > silk"),
        ('tell buy if ware is slik: "x"', "unknown-name", "slik"),
        ('tell by_it: "x"', "unknown-name", "by_it"),
        ('call coin: "x"', "unknown-name", "coin"),
        ('call coins: " "', "bad-words", '" "'),
        ('call coins: "a"\ncall coins: "b"', "duplicate", "coins"),
        ('tell buy: "a"\ntell buy: "b"', "duplicate", "buy"),
    ],
)
def test_words_that_cannot_be_used_are_an_error_at_their_place(words, code, marked):
    with pytest.raises(RuleplayError) as raised:
        shop(words)
    (found,) = raised.value.diagnostics
    assert (found.code, found.span.text) == (code, marked)


def test_the_new_keywords_are_still_names():
    text = SHOP.replace("coins", "call").replace("buy", "tell") + 'tell tell: "Told."\n'
    assert "Told." in told(after(game_from(text + 'call call: "c"\n'), 1, "salt"))


def test_a_house_rule_has_the_last_word_and_may_outdate_those_of_its_base(tmp_path):
    (tmp_path / "shop.rules").write_text(SHOP + 'tell buy: "Base {ware}."\ncall silk: "cloth"\n')
    own = {
        'tell buy: "Own {ware}."': ("silk", "Own cloth."),
        "replace turn:\n  roll die\n  buy: active chooses n from 1, 2\n  active wins\n"
        "replace kind Ware: salt, tea": (2, "Ann chooses 2 as the n."),
    }
    for lines, (choice, said) in own.items():
        (tmp_path / "own.rules").write_text(f'extends "shop.rules"\n{lines}\n')
        assert said in told(after(load(tmp_path / "own.rules", players=PLAYERS), 1, choice))


@pytest.mark.parametrize(("word", "count"), [("ware", 5), ("buy", 2), ("coins", 3)])
def test_renaming_reaches_the_words(tmp_path, word, count):
    text = SHOP + 'tell buy if ware is silk: "{player} buys {ware}."\ncall coins: "pence"\n'
    line, row = next(
        (n, r) for n, r in enumerate(text.split("\n"), 1) if re.search(rf" {word}\b", r)
    )
    file = Source("shop.rules", text, tmp_path / "shop.rules")
    edits = rename([file], line, row.index(f" {word}") + 2, "other")
    assert [edit.span.text for edit in edits] == [word] * count


def test_what_only_serves_the_rules_is_out_of_sight_but_in_the_trace():
    play = shop('call coins: "pence"', 2, "silk")
    assert "deals_made: 0 -> 1" in play.trace()
    for shown in (plain(position_lines(play, 0, 80)), replay_page(replay(play.trace()))):
        assert "pence" in shown and not re.search("deals.made", shown)


def test_a_players_name_keeps_its_spelling():
    play = after(game_from(SHOP, players=["ann", "{die}"]), 1, "pass", 2)
    assert told(play)[::2] == ["ann rolls 1.", "{die} rolls 2."]


CARDS = """
    game "Luck"
    players 2
    kind Card with text:
      gale: "Miss a turn."
      calm: "Sail on."
    the table has stock: pile of Card = [gale], face down, refilled from discards
    the table has discards: pile of Card
    each player has hand: pile of Card, seen by owner
    turn:
      draw from stock to active.hand
      play: active chooses card from active.hand
      put card from active.hand on discards
      after(active) misses a turn
      if turn_number is 2: active wins
"""


def test_a_drawn_cards_text_a_skipped_turn_and_a_reshuffle_are_said():
    play = play_out(game_from(CARDS, players=PLAYERS))
    assert told(play, 0)[:7] == [
        "Ann draws the gale from the stock.",
        "Gale: “Miss a turn.”",
        "Ann puts the gale on the discards.",
        "Ben must miss a turn.",
        "Ben misses this turn.",
        "The one card of the discards refills the stock.",
        "Ann draws the gale from the stock.",
    ]
    assert told(play, 1)[:2] == ["Ann draws a card from the stock.", told(play, 0)[2]]


def test_a_deal_is_one_sentence_and_ones_own_hand_another():
    play = load("hearts").start()
    for _ in range(52):
        play.step()
    _, deal, hand = told(play, 2)
    assert deal == "Everyone is dealt 13 cards from the stock."
    assert hand.startswith("Player3 gets ") and hand.count(" of ") == 13


def test_an_auction_is_told_whether_it_is_won_or_lost():
    play = play_out(load("colour-capers"), seed=3, max_turns=60)
    bids = re.findall(r"reveal offer: (\d+)\n\s*reveal defence: (\d+)", play.trace())
    ends = [("wins" if int(a) > int(b) else "loses", a, b) for a, b in bids]
    said = re.findall(r"(\w+) the auction, with (\d+) against (\d+)", " ".join(told(play, 0)))
    assert said == ends and "loses" in dict.fromkeys(end[0] for end in ends)


TWO_WAYS = """
    game "Two ways"
    players 2
    kind Side: left, right
    die die: 1 to 6
    each player has side: optional Side, seen by owner
    each player has coins: Number
    the table has bell: 0 to 2, face down
    turn:
      lean: active secretly chooses way from Side
      active.side = way
      if active.side is left:
        "Leaning left."
        roll die
        name: active chooses low from 1, 2
        active.coins += 1
      otherwise:
        "Leaning right."
        for each player in {active}: roll die
        name: active chooses high from 1, 2
        bell = 1
      active wins
    event bonus:
      "The bell pays."
      when bell is 1: active.coins += 1
    tell name: "{player} names {low}."
    tell lean: "{player} leans {way}."
    tell bonus: "A bonus."
"""


def test_games_that_a_seat_cannot_tell_apart_are_told_alike():
    game = game_from(TWO_WAYS, players=PLAYERS)
    left, right = (after(game, way, 3, 2) for way in ("left", "right"))
    assert left.view(1) == right.view(1)
    assert narrate(left, 1) == narrate(right, 1)
    assert told(left, 1)[:3] == ["Ann chooses the way in secret.", "The roll is 3.", "Ann names 2."]
    assert told(left, 0)[0] == "Ann leans left."
    assert narrate(right)[2].rule == "Leaning right."


def test_a_seat_that_does_not_exist_is_refused():
    with pytest.raises(RuleplayError, match="seat"):
        narrate(shop(""), 2)


def test_run_and_replay_tell_a_game(tmp_path):
    path = tmp_path / "k.trace"
    shown = run_cli("run", "kuhn-poker", "--seed", 1, "--tell", "--trace", path).stdout
    assert all(text in shown for text in told(replay(path).play)) and "seed 1" in shown
    seen = run_cli("replay", path, "--as", "Player2", "--why").stdout
    assert "Player2 gets" in seen and "Player1 gets" not in seen and "kuhn-poker.rules:" in seen
    data = json.loads(run_cli("replay", path, "--tell", "--json").stdout)
    assert data["sentences"][-1]["kind"] == "closing"
    assert "sentences" not in json.loads(run_cli("replay", path, "--json").stdout)


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=[] if name in ("goose", "mau-mau") else pytest.mark.slow)
        for name in shipped_games()
    ],
)
def test_no_shipped_game_reads_like_code(name):
    play = play_out(load(name), seed=2, max_turns=45)
    for text in {*told(play), *told(play, 0)}:
        assert not re.search(r"[_{}\[\]\0]|->|narration/|\w\.\w|  | [,.]|\bthe the\b", text), text
        assert text.endswith((".", "”"))


@pytest.mark.parametrize(
    ("line", "lands"),
    [
        ("move active.pawn to 2", True),
        ("hop", True),
        ("move active.pawn to 2 without events", False),
        ("hop without events", False),
        ("active.pawn = 2", False),
    ],
)
def test_an_event_without_lines_is_told_only_when_a_piece_lands_on_it(line, lands):
    game = game_from(f"""\
        game "Pond"
        players 2
        die die: 1 to 2
        board road:
          track 1 to 3
          2: pond
        each player has pawn: Field = 1
        event pond:
          "Nothing happens here."
        procedure hop: move active.pawn to 2
        turn:
          roll die
          {line}
          if die is 2: active wins
          move active.pawn to 3
        tell pond: "Splash."
    """)
    assert ("Splash." in told(after(game, 2))) == lands


@pytest.mark.parametrize(
    ("board", "said"),
    [
        ("", "Ann has nothing to choose from."),
        ("board road:\n  track 1 to 3\n", "Ann cannot move."),
    ],
)
def test_a_decision_without_options_is_a_move_only_on_a_board(board, said):
    game = game_from(
        f'game "Stuck"\nplayers 2\ndie die: 1 to 6\n{board}turn:\n  roll die\n'
        "  take: active chooses amount from 1 to 3 where amount > die\n"
        "  otherwise: end turn\n  active wins\n",
        players=PLAYERS,
    )
    assert said in told(after(game, 4))
