"""The rule book as a PDF."""

import io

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
from tests.render.paper.pdfs import sizes_of, text_of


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
