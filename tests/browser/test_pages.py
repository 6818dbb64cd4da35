"""The picture and the book in a real browser."""

import pytest

from tests.helpers import run_cli
from tests.render.samples import HOSTILE, HOSTILE_SENTENCE, hostile_rules

pytestmark = pytest.mark.browser


def test_hostile_text_stays_text(visit, tmp_path):
    rules = tmp_path / "hostile.rules"
    rules.write_text(hostile_rules())
    for command, name in (("board", "board.svg"), ("book", "book.html")):
        run_cli(command, rules, "--players", f"{HOSTILE},Ben", "-o", tmp_path / name)
        page = visit(tmp_path / name)
        text = page.evaluate("document.documentElement.textContent")
        assert HOSTILE_SENTENCE in text
        assert page.evaluate("document.querySelectorAll('img, script, parsererror').length") == 0


@pytest.mark.parametrize("name", ["safiras", "colour-capers"])
def test_a_book_draws_its_examples_and_fits_a_phone(visit, tmp_path, name):
    run_cli("book", name, "-o", tmp_path / "book.html")
    page = visit(tmp_path / "book.html", width=360)
    widths = page.evaluate(
        "[...document.querySelectorAll('use:first-child')].map(u => u.getBBox().width)"
    )
    assert len(widths) == 2 * page.locator(".example").count() > 20
    assert min(widths) > 500
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert page.pdf().startswith(b"%PDF")
