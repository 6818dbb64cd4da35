"""A card shows its sort, and its columns as the spreadsheet heads them."""

import pytest

import ruleplay
from ruleplay.render.book.cards import card_table
from ruleplay.render.palette import Paint, Palette
from ruleplay.render.picture import tokens
from ruleplay.render.table.beside import Beside
from ruleplay.render.table.sources import Sources

SHEET = """Name;Art;Preis (Taler);Giftig;Anzahl
Bärlauch;Kraut;2;;3
Fliegenpilz;Pilz;3;x;1
Trüffel;Pilz;6;;1
"""
RULES = """game "Küche"
language de
players 2
kind Art: Kraut, Pilz
kind Karte from "karten.csv"
the table has Markt: pile of Karte = Karte
turn:
  nimmt: active chooses Ware from Markt where Ware.art is Pilz or Ware.giftig or Ware.preis < 3
  active wins
"""


@pytest.fixture
def load(tmp_path):
    def load(more=""):
        (tmp_path / "karten.csv").write_text(SHEET)
        (tmp_path / "küche.rules").write_text(RULES + more)
        game = ruleplay.load(tmp_path / "küche.rules").compiled
        return game, game.tree.columns[0].kind

    with ruleplay.in_language("de"):
        yield load


def faces(game, kind):
    beside = Beside(game, Palette(game), Sources(game))
    return [beside.item(kind, card, as_card=True) for card in range(len(kind))]


def test_the_table_shows_sorts_in_words_and_colours(load):
    herb, toadstool, truffle = faces(*load())
    assert (herb["sorts"], herb["figures"]) == ("Kraut", ["Preis 2"])
    assert toadstool["sorts"] == "Pilz, Giftig"
    assert herb["colour"] != toadstool["colour"] == truffle["colour"]


def test_the_rules_own_words_and_colours_go_first(load):
    game, kind = load('call preis: "Kosten"\nlook bärlauch: colour = "#102030"\n')
    herb = faces(game, kind)[0]
    assert (herb["figures"], herb["colour"]) == (["Kosten 2"], "#102030")


def test_the_book_has_the_sheets_headings(load):
    assert {*card_table(*load()).headings} == {"Karte", "Art", "Preis", "Giftig", "Anzahl"}


def test_a_small_card_does_not_break_a_word():
    shapes = tokens.card(Paint("Brennnessel", "Brennnessel", None, "card"))
    (row,) = [one.text for one in shapes if one.text]
    assert row.startswith("Brennn")
