"""`print --since`."""

from pathlib import Path

import pytest
from PIL import Image

from tests.helpers import run_cli
from tests.render.paper.pdfs import MARKET, boxes, market, printed, text_of

OLD = ["Same;1;2;a;", "Dearer;1;2;b;", "More;1;1;c;", "Fewer;1;3;d;", "Gone;1;1;e;"]
NEW = ["New;1;1;f;", "Same;1;2;a;", "Dearer;2;2;b;", "More;1;4;c;", "Fewer;1;1;d;"]
TOLD = """\
Take out
  2 × Dearer (the old version)
  2 × Fewer (fewer copies)
  1 × Gone (no longer in the game)
Put in
  1 × New (new)
  2 × Dearer (changed)
  3 × More (more copies)
Wrote update.pdf.
"""  # noqa: RUF001


@pytest.mark.parametrize(
    "old", ["old", pytest.param("old/market.rules", marks=pytest.mark.slow), "kit.pdf"]
)
def test_only_what_the_old_box_lacks_is_printed_with_the_old_backs(old):
    printed(market(*OLD, folder="old"))
    game = market(*NEW, rules=MARKET.replace('"Market"', '"Bazaar"'))
    pages, said = printed(game, "--since", old, file="update.pdf")
    assert said == TOLD
    assert [len(boxes(page, 63, 88)) for page in pages] == [0, 0, 6, 0]
    titles = ("New", "Same", "Dearer", "More", "Fewer")
    assert [text_of(pages[2]).count(title) for title in titles] == [1, 0, 2, 3, 0]
    assert text_of(pages[3]).count("Market") == 6
    assert "Gone (no longer in the game)" in text_of(pages[0])
    again = run_cli("print", game, "--since", "update.pdf", "-o", "next.pdf")
    assert again.stdout == "No card is new since update.pdf, so no file was written.\n"
    assert not Path("next.pdf").exists()


def test_an_old_copy_of_the_table_will_do():
    market(*OLD)
    Path("cards.csv").rename("monday.csv")
    assert printed(market(*NEW), "--since", "monday.csv", file="update.pdf")[1] == TOLD


def test_a_repainted_picture_and_a_setting_are_changes():
    Image.new("RGB", (4, 4), "red").save("a.png")
    game = market("Drawn;1;1;;a.png", "Plain;1;1;;")
    printed(game)
    Image.new("RGB", (4, 4), "blue").save("a.png")
    said = printed(game, "--since", "kit.pdf", file="b.pdf")[1]
    assert ("Drawn (changed)" in said, "Plain" in said) == (True, False)
    said = printed(game, "--since", game, "--set", "plain.cost=2", file="b.pdf")[1]
    assert ("Plain (changed)" in said, "Drawn" in said) == (True, False)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--since kit.pdf -o kit.pdf", "unwritable-file"),
        ("-o cards.csv", "unwritable-file"),
        ("-o notes", "unwritable-file"),
        ("--since other.pdf -o kit.pdf", "is no kit"),
        ("--since copy.rules -o kit.pdf", "reads the same table"),
        ("--since empty -o kit.pdf", 'has no file called "market.rules"'),
        ("--since nothing.pdf -o kit.pdf", "nothing.pdf"),
    ],
)
def test_a_mistaken_run_says_why_and_touches_nothing(flags, cause):
    game = market(*OLD)
    files = {"kit.pdf": "%PDF-1", "other.pdf": "%PDF-2", "notes": "Mine", "copy.rules": MARKET}
    for name, text in files.items():
        Path(name).write_text(text)
    Path("empty").mkdir()
    before = {path: path.read_bytes() for path in Path().iterdir() if path.is_file()}
    result = run_cli("print", game, *flags.split())
    assert result.exit_code == 2
    assert cause in result.stderr
    assert {path: path.read_bytes() for path in Path().iterdir() if path.is_file()} == before
