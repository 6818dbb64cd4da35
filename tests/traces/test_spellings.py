"""A typed trace may spell names and keywords as people do, wherever one thing can be meant."""

import re
import unicodedata

import pytest

import ruleplay
from ruleplay.diagnostics.spans import Source
from ruleplay.runtime.transcript import body_lines, trace_text
from ruleplay.sources.loader import shipped_games
from ruleplay.traces.follow import Follower
from ruleplay.traces.read import read_trace
from ruleplay.traces.replay import respelled, start_for
from tests.helpers import run_cli
from tests.traces.games import saved, text

RULES = """
    game "Market"
    players 2
    kind Ware: green_tea, tea, Tea, salt, pepper
    die ware_die: Ware
    die number_die: 1 to 6
    option purse: 0 to 9 = 0
    each player has coins: 0 to 99 = purse
    each player has basket: set of Ware
    call number_die: "lucky die"
    turn:
      roll ware_die, number_die
      pay_up: active chooses pays from yes, no
      if pays: active.coins += number_die
      take: active chooses ware from Ware
      add ware to active.basket
      if active.coins > 50: active wins
    """
GERMAN = {
    "ware_die": "der Warenwürfel",
    "number_die": "großer Würfel",
    "green_tea": "Grüner Tee",
    "salt": "Gewürz",
    "pepper": "Gewürz",
    "tea": "Brot und Tee",
    "pay_up": "zahlt ein",
    "take": "nimmt",
    "coins": "Münzen",
    "basket": "Korb",
    "purse": "Startgeld",
}
CLEAN = """
    game "market.rules"
    players Jürgen, Weiß
    set purse = 2
    given Weiß.basket = {green_tea}
    turn 1: Jürgen
    roll ware_die: green_tea
    roll number_die: 3
    Jürgen pay_up: yes
    Jürgen.coins: 2 -> 5
    Jürgen take: tea
    Jürgen.basket: gains tea
    roll ware_die, number_die: Tea, 1
    Weiß pay_up: no
    """


@pytest.fixture
def replayed(tmp_path):
    saved(tmp_path, "market.rules", RULES)
    entries = (f'msgctxt "name"\nmsgid "{a}"\nmsgstr "{b}"\n' for a, b in GERMAN.items())
    (tmp_path / "market.de.po").write_text("\n".join(entries), encoding="utf-8")
    return lambda typed, **changes: ruleplay.replay(saved(tmp_path, "x.trace", typed), **changes)


def clean_form(found):
    assert found.divergence is None, str(found.divergence.diagnostic)
    return trace_text(found.play)


@pytest.mark.parametrize(
    "changes",
    [
        {"Jürgen pay_up: yes": "JÜRGEN Pay_Up: Yes", "roll": "Roll", "game": "GAME"},
        {"Jürgen.": "Juergen.", "Weiß pay": "Weiss pay", "Jürgen take": "Ju\u0308rgen take"},
        {
            "die: green_tea": "die: green-tea",
            "ware_die": "ware die",
            "number_die": "Lucky Die",
            "{green_tea": "{Green Tea",
        },
        {"number_die": "grosser Wuerfel", "pay_up": "zahlt ein", "yes": "ja", "no\n": "Nein\n"},
        {"players Jürgen,": "Spieler: Jürgen und", "game": "Spiel", "turn": "Zug"},
        {"roll": "Wurf", "ware_die,": "Warenwürfel und", "Tea,": "Tea und"},
        {"roll number_die: 3": "Lucky die: 3.", "roll ware_die:": "Warenwürfel:"},
        {"set purse": "setze Startgeld", "given Weiß.basket": "Gegeben weiss.Korb"},
        {"coins": "Münzen", "gains tea": "bekommt Brot und Tee", "green_tea": "grüner Tee"},
    ],
)
def test_other_spellings_give_the_same_clean_form(replayed, changes):
    typed = CLEAN
    for old, new in changes.items():
        typed = typed.replace(old, new)
    assert clean_form(replayed(typed)) == clean_form(replayed(CLEAN))


def test_players_keep_the_spelling_of_their_line(replayed):
    found = replayed(CLEAN.replace("players Jürgen, Weiß", "players Juergen, Weiss"))
    assert "Juergen.coins: 2 -> 5" in clean_form(found)


def test_names_of_players_may_have_several_words(replayed):
    typed = CLEAN.replace("Jürgen", "Oma Erna").replace("Weiß", "Anne-Marie")
    assert '"Oma Erna" pay_up: yes' in clean_form(replayed(typed.replace("pay_up", "zahlt ein")))


def test_an_exact_name_wins_and_a_doubtful_one_names_both(replayed):
    assert replayed(CLEAN).play.values()["Jürgen.basket"] == {"tea"}
    typed = CLEAN.replace("die: green_tea", "die: Gewürz").replace("Tea,", "TEA,")
    assert [(slip.line, slip.message) for slip in replayed(typed).slips] == [
        (6, '"Gewürz" can mean salt or pepper.'),
        (12, '"TEA" can mean tea or Tea.'),
    ]


def test_a_player_may_be_called_like_a_keyword():
    found = ruleplay.replay("game pig\nplayers Wurf, Zug\nROLL die: 3\nWurf act: Hold\n")
    assert "Wurf act: hold" in clean_form(found)


def test_a_near_miss_is_offered_the_translated_word(replayed):
    found = replayed(CLEAN.replace("roll ware_die:", "roll Warenwürfl:"))
    assert found.divergence.diagnostic.help == 'Did you mean "Warenwürfel"?'


def test_a_roll_with_a_player_is_told_the_right_form(replayed):
    found = replayed(CLEAN.replace("roll number_die:", "Jürgen würfelt number_die:"))
    assert "like this: roll number_die: 3" in found.divergence.diagnostic.help


def test_a_decision_without_its_player_is_not_taken_for_a_roll(replayed):
    (slip,) = replayed(CLEAN.replace("Jürgen take", "take")).slips
    assert (slip.line, slip.message) == (10, "A decision begins with the player and its name.")


def test_other_rules_get_the_same_inputs(replayed):
    typed = CLEAN.replace("pay_up", "zahlt ein").replace("set purse = 2", "")
    assert replayed(typed, options={"purse": 7}).play.values()["Jürgen.coins"] == 10


def test_shipped_games_and_their_parts_are_found():
    found = ruleplay.replay("Spiel Safiras, Variante Number Die\nmit Catch Up\n")
    assert "game safiras, variant number-die\nwith catch-up\n" in clean_form(found)


def test_cards_and_pieces_go_by_what_is_shown():
    cards = "game Mau Mau\nplayers A, B\nDeal a.Hand: Herz König, Pik 8 and 7♣\n"
    hand = ruleplay.replay(cards).play.values()["A.hand"]
    assert hand == {"king_of_hearts", "eight_of_spades", "seven_of_clubs"}
    pawns = "game ludo\nplayers A, B\nroll die: 5\na advance: Pawn 1, 5\n"
    assert "A advance: A.pawns[1], 5" in clean_form(ruleplay.replay(pawns))


SLOW = pytest.mark.slow
GAMES = [
    name if name == "courtiers" else pytest.param(name, marks=SLOW) for name in shipped_games()
]


@pytest.mark.parametrize("name", GAMES)
def test_a_recorded_game_reads_the_same_in_capitals_and_with_blanks(name):
    play = ruleplay.load(name).start(seed=2, max_turns=8)
    while play.next:
        play.step()
    lines = [*body_lines(play.game.compiled, play.last)]
    typed = re.sub(r"(?<=\w)_", " ", "\n".join(lines)).upper()
    script, misspelt = respelled(read_trace(Source("x.trace", typed)), play.game)
    assert [found.message for found in misspelt] == []
    again = Follower(start_for(script, play.game), script.steps)
    again.follow_all()
    assert [*body_lines(play.game.compiled, again.play.last)][: len(lines)] == lines


def test_the_clean_form_replaces_the_notes_and_keeps_their_remarks(tmp_path):
    typed = text("""
        # Freitag bei Oma
        Spiel safiras
        Spieler Jürgen und Käthe
        Wurf Number Die: 3  # vom Tisch gefallen
        Wurf colour_die: Red
        juergen keep: Number_die
        # Dann gab es Kuchen.
        # Wie immer: Käthe gewinnt nach 8 Zügen.
        """)
    path = tmp_path / "x.trace"
    command = ["replay", str(path), "--trace", str(path), "--lang", "de"]
    faulty = unicodedata.normalize("NFD", typed + "Käthe keep: 7\n").encode()
    path.write_bytes(faulty)
    assert run_cli(*command).exit_code == 1
    assert path.read_bytes() == faulty
    path.write_text(typed, encoding="utf-8")
    assert run_cli(*command).exit_code == 0
    once = path.read_text(encoding="utf-8")
    assert "  roll number_die: 3  # vom Tisch gefallen\n  Jürgen keep: number_die\n" in once
    assert once.startswith("# Freitag bei Oma\n") and "Kuchen.\n# Wie immer: Käthe gewinnt" in once
    assert run_cli(*command).exit_code == 0
    assert path.read_text(encoding="utf-8") == once
