"""Renaming. A `‸` is the cursor."""

import re
from pathlib import Path

import pytest

from ruleplay.diagnostics.spans import Source
from ruleplay.editor.renaming import NotRenamed, rename

MARKET = Path(__file__).with_name("market.rules").read_text()
HOUSE = """\
extends "market.rules"
set penny.cost = 1
remove ability played of spy_glass
change kind Card:
  great_hall.cost = 9
  add moat: cost = 2
replace round ending paying:
  let share = pot
  if share > 0: first(leaders).team wins
"""


def renamed(folder, marked, new, texts=(MARKET, HOUSE)):
    paths = [folder / "market.rules", folder / "house.rules"]
    files = [Source(str(path), text, path) for path, text in zip(paths, texts, strict=False)]
    before = texts[0][: texts[0].index(marked.replace("‸", "")) + marked.index("‸")].split("\n")
    edits = rename(files, len(before), len(before[-1]) + 1, new)
    rows = {file: list(file.lines) for file in files}
    for span, text in sorted(edits, key=lambda edit: -edit.span.column):
        row = rows[span.source][span.line - 1]
        rows[span.source][span.line - 1] = (
            row[: span.column - 1] + text + row[span.end_column - 1 :]
        )
    return ["\n".join(lines) for lines in rows.values()]


def outside_quotes(text, **names):
    return re.sub(r'"[^"]*"|\w+', lambda found: names.get(found[0], found[0]), text)


@pytest.mark.parametrize(
    "marked",
    [
        *("do pl‸ayed", "  pe‸nny:", "of spy_‸glass", "card.c‸ost", "from disc‸ards but"),
        *("has ha‸nd", "ending pa‸ying", "+= inc‸ome", "has tri‸cks"),
    ],
)
def test_every_use_follows_and_no_sentence_does(tmp_path, marked):
    old = re.search(r"\w*‸\w*", marked)[0].replace("‸", "")
    expected = [outside_quotes(text, **{old: "größe"}) for text in (MARKET, HOUSE)]
    assert renamed(tmp_path, marked, "größe") == expected


def test_a_kinds_word_follows_its_name(tmp_path):
    expected = [outside_quotes(text, Card="Karte", card="karte") for text in (MARKET, HOUSE)]
    assert renamed(tmp_path, "kind Ca‸rd", "Karte") == expected


def test_another_thing_with_the_same_name_keeps_it(tmp_path):
    assert renamed(tmp_path, "let sh‸are", "all") == [outside_quotes(MARKET, share="all"), HOUSE]
    stranger = MARKET.replace("Market", "Fair")
    assert renamed(tmp_path, "has p‸ot", "bowl", (MARKET, stranger))[1] == stranger


@pytest.mark.parametrize(
    ("marked", "new", "why"),
    [
        ("if rem‸aining", "left", "no name of this game's own"),
        ("has p‸ot", "two words", "cannot be a name"),
        ("has p‸ot", "where", "cannot be a name"),
        ("has p‸ot", "stock", "would cause an error in market.rules"),
        ("  pe‸nny:", "moat", "would cause an error in house.rules"),
        ("let inc‸ome", "active", "would cause an error"),
    ],
)
def test_a_name_that_would_change_the_game_is_refused(tmp_path, marked, new, why):
    with pytest.raises(NotRenamed, match=why):
        renamed(tmp_path, marked, new)


def test_a_new_name_may_not_hide_a_built_in_one(tmp_path):
    text = MARKET.replace("+= income", "+= income + turn_number")
    with pytest.raises(NotRenamed, match="already means something else"):
        renamed(tmp_path, "let inc‸ome", "turn_number", [text])


def test_a_shipped_game_and_a_sheet_are_not_changed(tmp_path):
    with pytest.raises(NotRenamed, match=r"comes from pig\.rules"):
        renamed(tmp_path, "d‸ie", "cube", ["extends pig\nsetup s: roll die\n"])
    (tmp_path / "cards.csv").write_text("name,cost\nforge,4\n")
    with pytest.raises(NotRenamed, match=r"comes from cards\.csv"):
        renamed(tmp_path, "fo‸rge", "oven", ['kind C from "cards.csv"\ndefine d = forge\n'])
