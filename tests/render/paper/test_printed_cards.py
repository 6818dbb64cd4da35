"""The cards of a kit, measured and counted in the PDF."""

from pathlib import Path

import pytest
from PIL import Image

from tests.helpers import run_cli
from tests.render.paper.pdfs import MARKET, MM, boxes, market, printed, sizes_of, text_of


@pytest.mark.parametrize(("paper", "width", "height"), [("a4", 210, 297), ("letter", 215.9, 279.4)])
def test_cards_measure_63_by_88_and_each_has_a_back_behind_it(paper, width, height):
    pages, _ = printed(market("Copper;0;7;;", "Forge;4;3;;", "Moat;2;0;;"), "--paper", paper)
    fronts, backs = pages[2:6:2], pages[3:6:2]
    assert [float(side) * MM for side in fronts[0].mediabox[2:]] == pytest.approx([width, height])
    assert [len(boxes(page, 63, 88)) for page in fronts] == [9, 1]
    for front, back in zip(fronts, backs, strict=True):
        behind = sorted((width - left - 58, top + 5) for left, top in boxes(front, 63, 88))
        assert boxes(back, 53, 78) == [pytest.approx(one, abs=0.05) for one in behind]
    cuts = {left + 63 * right for left, _ in boxes(fronts[0], 63, 88) for right in (0, 1)}
    assert {left for left, _ in boxes(fronts[0], 0, 4)} == {round(cut, 2) for cut in cuts}
    # Without a text, the title also fills the middle.
    assert [text_of(*fronts).count(title) / 2 for title in ("Copper", "Forge", "Moat")] == [7, 3, 0]
    assert "10 cards of 63" in text_of(pages[0])
    assert "The card Moat is in no deck" in text_of(pages[0])


def test_each_players_own_deck_counts():
    rules = MARKET + "each player has deck: pile of Card = card in Card where card.cost is 0\n"
    game = market("Copper;0;2;Shiny.;", "Forge;4;1;Hot.;", rules=rules)
    assert text_of(*printed(game)[0]).count("Shiny") == 2 + 3 * 2
    assert text_of(*printed(game, "--players", 2)[0]).count("Shiny") == 2 + 2 * 2


def test_markup_umlauts_and_symbols_are_printed_as_they_are():
    text = r"#panic() *b* $x^2$ <b>&amp</b> // \ @r `c` -- ] Größe ♠ ♥ ♦ ♣ ★ ♛ »"
    rules = MARKET.replace('"Market"', '"#pagebreak() </svg>"')
    pages, said = printed(market(f"#panic(1) <i>;0;1;{text};", rules=rules))
    assert text.replace(" ", "") in text_of(pages[2]).replace(" ", "")
    assert "#panic(1) <i>" in text_of(pages[2])
    assert "#pagebreak() </svg>" in text_of(pages[3])
    assert said == "Wrote kit.pdf.\n"


def test_a_long_text_shrinks_and_a_longer_one_is_reported_and_kept():
    rows = [
        "A;1;1;Short.;",
        f"B;1;1;{'Take more. ' * 90}Finis.;",
        f"C;1;1;{'Go on. ' * 400}Omega.;",
    ]
    pages, said = printed(market(*rows))
    (front,) = (page for page in pages if boxes(page, 63, 88))
    assert sizes_of(front, "Short") == [11]
    assert 6.5 < sizes_of(front, "Finis")[0] < 9
    assert set(sizes_of(front, "Go on")) == {6.5}
    assert "Omega" not in text_of(front)
    assert "Omega" in text_of(*pages[:2])
    assert said.count("warning[unprintable]") == 1
    assert "cards.csv:4:1" in said


def test_a_character_without_a_font_is_reported_at_its_place():
    _, said = printed(market("Coin;0;1;Take a é 🪙.;"))
    assert "the character 🪙 (U+1FA99)" in said
    assert "cards.csv:2:19" in said


def test_playing_cards_have_indices_and_pips():
    rules = MARKET.replace('kind Card from "cards.csv"', "kind Card: every Rank of Suit")
    rules = rules.replace(".cost", ".rank.cost") + "kind Suit: Pik, hearts\n"
    pages, _ = printed(market(rules=rules + "kind Rank with cost:\n  seven: 0\n  queen: 3\n"))
    text = text_of(pages[2])
    assert [text.count(sign) for sign in "♠♥7"] == [(7 + 2) + 4, (7 + 2) + 4, 2 * 2]


def test_a_picture_is_upright_on_white_and_no_larger_than_needed():
    Path("art").mkdir()
    turned = Image.Exif()
    turned[0x112] = 6
    Image.new("RGB", (1400, 700), "red").save("art/photo.jpg", exif=turned)
    Image.new("RGBA", (8, 8)).save("art/clear.png")
    Image.new("I;16", (6, 6), 0x8000).save("art/deep.png")
    svg = (
        '<svg xmlns="http://www.w3.org/2000/svg" width="4" height="2"><path d="M0,0H4V2H0"/></svg>'
    )
    Path("art/drawn.svg").write_text(svg)
    files = ("art\\photo.jpg", "art/clear.png", "art/deep.png", "art/drawn.svg", "-")
    pages, _ = printed(market(*(f"C{at};1;1;;{file}" for at, file in enumerate(files))))
    found = {one.image.size: one.image.getpixel((2, 2)) for one in pages[2].images}
    expected = {
        (350, 700): (255, 0, 0),
        (8, 8): (255,) * 3,
        (6, 6): (128,) * 3,
        (700, 350): (0,) * 3,
    }
    assert found == {size: pytest.approx(colour, abs=2) for size, colour in expected.items()}


@pytest.mark.parametrize("command", [["check"], ["print", "-o", "kit.pdf"]])
def test_each_bad_picture_is_an_error_with_its_row(command):
    refusals = {
        "goood.png": 'Did you mean "good.png"?',
        "../private.png": "lies outside",
        str(Path("private.png").absolute()): "lies outside",
        "link.png": "lies outside",
        "cut.png": "cannot be read",
        "borrower.svg": "cannot be read",
        "wide.png": "more than 50,000,000 pixels",
        "long.png": "more than 30,000,000 bytes",
    }
    game = market(*(f"C{at};1;1;;{file}" for at, file in enumerate(refusals)), folder="game")
    for name in ("private.png", "game/good.png"):
        Image.effect_noise((50, 50), 50).save(name)
    Path("game/link.png").symlink_to("../private.png")
    Path("game/cut.png").write_bytes(Path("private.png").read_bytes()[:500])
    borrowed = f'<image href="{Path("private.png").absolute()}" width="9" height="9"/>'
    Path("game/borrower.svg").write_text(
        f'<svg xmlns="http://www.w3.org/2000/svg">{borrowed}</svg>'
    )
    Image.new("1", (8000, 7000)).save("game/wide.png", compress_level=1)
    with open("game/long.png", "wb") as file:
        file.truncate(30_000_001)
    Path("kit.pdf").write_text("%PDF-mine")
    result = run_cli(*command, game)
    assert result.exit_code == 1
    errors = result.stderr.split("error[bad-picture]")[1:]
    for row, (error, cause) in enumerate(zip(errors, refusals.values(), strict=True), 2):
        assert f"row {row}, column E" in error
        assert cause in error
    assert Path("kit.pdf").read_text() == "%PDF-mine"
    assert run_cli("run", game).exit_code == 0


def test_a_column_called_picture_may_hold_notes_or_values():
    assert run_cli("check", market("Forge;4;1;;a smith at work")).exit_code == 0
    rules = MARKET.replace(".cost", ".picture")
    assert run_cli("check", market("Forge;4;1;;3", rules=rules)).exit_code == 0


def test_large_numbers_shrink_to_fit_their_card_and_one_is_singular():
    rules = MARKET.replace('"cards.csv"', '"cards.csv" with cost, coins, cards, hours')
    game = market(rules=rules + 'call hours: "hour", "hours"\n')
    Path("cards.csv").write_text("name,cost,coins,cards,hours\nCarter,4,2,3,1\nPenny,1,2,0,0\n")
    front = printed(game)[0][2]
    # At the size of the penny's one number, the carter's three would reach its title.
    carter, penny = (size for size in sizes_of(front, "2") if size > 11)
    assert carter < penny
    assert "Hour" in text_of(front) and "Hours" not in text_of(front)
