"""The rule book as a PDF."""

import io
import re

import pytest
from pypdf import PdfReader

from ruleplay.render.book.blocks import (
    Book,
    Box,
    Heading,
    Paragraph,
    Purpose,
    Row,
    Run,
    Stress,
    Style,
    Table,
    plain,
)
from ruleplay.render.paper.book import book_pdf
from ruleplay.sources.loader import shipped_games
from tests.render.paper.pdfs import market, printed, sizes_of, text_of


def pages_of(*blocks):
    return PdfReader(io.BytesIO(book_pdf(Book("Title", blocks), (), "a4").pdf)).pages


def test_every_sort_of_block_is_set_and_none_is_markup():
    words = [f"#{one}[*" for sort in (Style, Stress, Purpose) for one in sort]
    word = iter(words).__next__
    pages = pages_of(
        *(plain(word(), style) for style in Style),
        Table([], [Row([[plain(word(), stress=stress)]], "x y>", True) for stress in Stress]),
        *(Box(purpose, [Box(Purpose.SCENE, [plain(word())])], True) for purpose in Purpose),
    )
    assert [word for word in words if word not in text_of(*pages)] == []


def test_the_contents_have_page_numbers_and_links():
    entry = Paragraph([Run("Scoring", link="score")], Style.CONTENTS)
    pages = pages_of(entry, Box(Purpose.AID, [plain("Aid")]), Heading(2, "Scoring", "score"))
    assert text_of(pages[0]).replace(".", "").split() == ["Scoring", "3", "1"]
    assert pages[0].annotations[0].get_object()["/Dest"][0] == pages[2].indirect_reference


@pytest.mark.parametrize(("lines", "size"), [(10, 12), (120, 7.5)])
def test_the_aid_shrinks_to_one_page(lines, size):
    (page,) = pages_of(Box(Purpose.AID, [plain(f"Rule {n}.") for n in range(lines)]))
    assert sizes_of(page, f"Rule {lines - 1}.") == [size]


def test_a_list_in_columns_keeps_its_order_across_pages():
    lines = [f"Field {n}." for n in range(200)]
    pages = pages_of(*[plain("Before.")] * 40, Box(Purpose.STORY, list(map(plain, lines))))
    assert re.findall(r"Field \d+\.", text_of(*pages)) == lines


def test_a_name_that_ends_in_pdf_gets_the_book_with_its_bookmarks():
    game = market("Möwe;1;9;Zahle <b>#1</b> ♥.;")
    pages, _ = printed(game, "--paper", "letter", command="book", file="rules.PDF")
    assert [float(side) for side in pages[0].mediabox[2:]] == pytest.approx([612, 792])
    assert "Zahle <b>#1</b> ♥." in text_of(*pages)
    assert "A turn" in [mark.title for mark in PdfReader("rules.PDF").outline]


@pytest.mark.slow
@pytest.mark.parametrize("game", shipped_games())
def test_every_shipped_book_can_be_printed(game):
    assert "unprintable" not in printed(game, command="book")[1]
