"""Sheets as people keep them give the same cards as a clean one, or say what is wrong."""

import zipfile

import pytest

import ruleplay
from ruleplay.model import values
from tests.sources.workbooks import Raw, write_ods, write_xlsx

RULES = """\
game "Market"
players 2
kind Type: treasure, action
kind Card from {file}
each player has points: Number
turn:
  pick: active chooses card from Card
  if card.wild or card.type is action: active.points += card.cost
  game ends in a draw
"""
CLEAN = """\
name,cost,type,wild,copies,text
Copper,0,treasure,no,6,"One coin, no more."
Black-Market,3,action,yes,2,Buy twice.
Alte Mühle,12,action,no,1,Zieh’ eine Karte.
"""  # noqa: RUF001
TEXTS = ["One coin, no more.", "Buy twice.", "Zieh\u2019 eine Karte."]
ROWS = [
    ["name", "cost", "type", "wild", "copies", "text"],
    ["Copper", 0, "treasure", False, 6.0, TEXTS[0]],
    ["Black-Market", 3.0000000000000004, "action", True, 2, TEXTS[1]],
    ["Alte Mühle", "12", "action", "", 1, TEXTS[2]],
]
CARDS = {
    "name": ["copper", "black_market", "alte_mühle"],
    "title": ["Copper", "Black-Market", "Alte Mühle"],
    "cost": [0, 3, 12],
    "type": ["treasure", "action", "action"],
    "wild": [False, True, False],
    "copies": [6, 2, 1],
    "text": TEXTS,
}
WRITERS = {"cards.xlsx": write_xlsx, "cards.ods": write_ods}
each_workbook = pytest.mark.parametrize("name", WRITERS)


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def cards(name="cards.csv", more=""):
    with open("game.rules", "w", encoding="utf-8") as file:
        file.write(RULES.format(file=f'"{name}"{more}'))
    columns = ruleplay.load("game.rules").compiled.tree.columns
    kind = columns[0].kind
    found = {one.name: [values.decode(one.type, row) for row in one.rows] for one in columns}
    printed = {"title": [*kind.titles.values()], "text": [*kind.sentences.values()]}
    return {"name": [*kind.members], **printed, **found}


def refusal(name="cards.csv", more=""):
    with pytest.raises(ruleplay.RuleplayError) as caught:
        cards(name, more)
    return caught.value.diagnostics[0]


def save(text, encoding="utf-8", name="cards.csv"):
    with open(name, "wb") as file:
        file.write(text.encode(encoding))


def parted(sign):
    return CLEAN.replace(",", sign).replace(f"coin{sign}", "coin,")


def with_column(*cells):
    return "".join(f"{a},{b}\n" for a, b in zip(CLEAN.splitlines(), cells, strict=True))


SAME = {
    "semicolons": parted(";").replace('"', ""),
    "tabs": parted("\t"),
    "spaces after commas": parted(", "),
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "Mac line ends": CLEAN.replace("\n", "\r"),
    "separator line": "sep=;\n" + parted(";"),
    "title": "Card\n\n" + CLEAN,
    "details above": "Name,My game\nTitle,Second edition\n,,,,,\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n,,,\n \n"),
    "empty first column": "".join(f",{line}\n" for line in CLEAN.splitlines()),
    "capitals": CLEAN.replace("name,cost", " NAME ,Cost (gold)").replace("action", "Action"),
    "German": CLEAN.replace("name", "Karte").replace("copies", "Anzahl").replace("yes", "Ja"),
    "crosses": CLEAN.replace(",no,", ",,").replace("yes", "X"),
    "nein and a dash": CLEAN.replace(",no,", ",nein,").replace(",0,", ",-,"),
    "decimals": CLEAN.replace(",3,", ",3.0,").replace(",12,", ',"12,00",'),
    "formats": CLEAN.replace(",3,", ",3 €,").replace(",12,", ",1.2E+01,").replace(",6,", ",6x,"),
    "separate accents": CLEAN.replace("ü", "u\u0308"),
    "notes": with_column("notes", '"Big" idea', "#REF!", "cheap, or not"),
    "notes with one heading": with_column("note,note", "a,b", "1.000,", ","),
    "notes without a heading": with_column("", "later", "", "3"),
    "two lines in a cell": CLEAN.replace("coin, no", "coin,\nno"),
    "units": CLEAN.replace("text\n", "text\n,gold,,,pieces,\n"),
    "header again": CLEAN.replace("Alte", "name,cost,type,wild,copies,text\nAlte"),
    "remark": CLEAN.replace("Black", "# Actions\nBlack"),
    "total": CLEAN + "Total,,,,9,\n",
    "total without a name": CLEAN + "\n,15,,,9,\n",
    "code fence": f"```csv\n{CLEAN}```\n",
}


@pytest.mark.parametrize("form", SAME)
def test_each_form_gives_the_same_cards(form):
    save(SAME[form])
    assert cards() == CARDS


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_each_encoding_gives_the_same_cards(encoding):
    save(CLEAN, encoding)
    assert cards() == CARDS


@pytest.mark.parametrize("encoding", ["cp850", "utf-16-le"])
def test_another_encoding_is_refused(encoding):
    save(CLEAN.replace("\u2019", ""), encoding)
    assert refusal().key == "bad-table.not-text"


def test_ones_and_noughts_are_yes_and_no_where_a_rule_asks():
    save(CLEAN.replace(",no,", ",0,").replace("yes", "1"))
    assert cards()["wild"] == [0, 1, 0]


def test_a_card_may_be_called_total():
    save(CLEAN + "Total,4,action,no,2,\n")
    assert cards()["name"][-1] == "total"


def test_names_that_the_rules_could_not_write():
    names = ["7 of Hearts", "Plan", "King's Court", "+2", "-2", "Ring", "Empty"]
    save("name,cost,type,wild\n" + "".join(f"{name},1,action,x\n" for name in names))
    found = ["card_7_of_hearts", "card_plan", "kings_court", "plus_2", "minus_2", "ring"]
    assert cards()["name"] == [*found, "card_empty"]


WRONG = {
    (",3,", ",three,"): ("bad-table.cell", "row 3, column B (cost)"),
    (",3,", ",2.5,"): ("bad-table.cell", "row 3, column B (cost)"),
    (",3,", ",3000000000,"): ("bad-table.cell", "row 3, column B (cost)"),
    (",3,", ",1.000,"): ("bad-table.ambiguous", "row 3, column B (cost)"),
    ("treasure", "tresure"): ("bad-table.cell", "row 2, column C (type)"),
    ("yes", "maybe"): ("bad-table.cell", "row 3, column D (wild)"),
    (",2,", ",,"): ("bad-table.empty", "row 3, column E (copies)"),
    (",2,", ",-2,"): ("bad-table.cell", "row 3, column E (copies)"),
    ("Black-Market", "copper"): ("duplicate.card", "row 3, column A (name)"),
    ("Black-Market", ""): ("bad-table.no-name", "row 3, column A (name)"),
    ("Black-Market", "#REF!"): ("bad-table.no-name", "row 3, column A (name)"),
    ("Black", "Actions\nBlack"): ("bad-table.name-alone", "row 3, column A (name)"),
    (",text", ",Cost"): ("duplicate.column", "row 1, column F (Cost)"),
    ("Buy twice", "Buy, twice"): ("bad-table.long-row", "row 3, column F (text)"),
    ("Buy twice", '"Buy twice'): ("bad-table.open-quote", "row 3"),
    ("name,", "thing,"): ("bad-table.no-header", ""),
}


@pytest.mark.parametrize("slip", WRONG, ids=str)
def test_a_mistake_is_named_with_its_row_and_column(slip):
    save(CLEAN.replace(*slip))
    found, (key, place) = refusal(), WRONG[slip]
    assert found.key == key
    assert found.message.startswith(f"cards.csv, {place}" if place else "cards.csv")


def test_a_table_needs_a_card():
    save(CLEAN.partition("\n")[0])
    assert refusal().key == "empty.table"


def test_the_cell_is_marked():
    save(CLEAN.replace("Buy twice.", "").replace(",2,", ',"a, b",'))
    assert refusal().span.text == '"a, b"'


def test_words_of_no_kind_get_the_line_that_declares_them():
    text = CLEAN.replace("treasure", "Geld").replace("action", "Aktion")
    rules = RULES.format(file='"cards.csv"').replace("kind Type: treasure, action", "")
    texts = {"game.rules": rules, "cards.csv": text}
    with pytest.raises(ruleplay.RuleplayError, match="kind Type: geld, aktion"):
        ruleplay.load("game.rules", texts=texts)


def test_a_member_with_the_word_of_its_kind_before_it():
    rules = RULES.format(file='"cards.csv"').replace("treasure", "type_7")
    texts = {"game.rules": rules, "cards.csv": CLEAN.replace("treasure", "7")}
    columns = {
        one.name: one for one in ruleplay.load("game.rules", texts=texts).compiled.tree.columns
    }
    assert columns["type"].cell("copper").text == "type_7"


@each_workbook
def test_a_workbook_gives_the_same_cards(name):
    table = [["My game"], [""], *(["", *row] for row in ROWS)]
    WRITERS[name](name, {"Notes": [["To do"], ["Print"]], "Deck": table})
    assert cards(name) == CARDS


@each_workbook
def test_one_of_several_sheets_is_chosen(name):
    WRITERS[name](name, {"Old": ROWS[:2], "New": ROWS})
    assert refusal(name).key == "bad-table.which-tab"
    assert cards(name, ', sheet "New"') == CARDS
    assert "New" in refusal(name, ', sheet "Neu"').help
    WRITERS[name](name, {"Old": ROWS[:2], "Cards": ROWS})
    assert cards(name) == CARDS


def changed(row, column, cell):
    rows = [[*one] for one in ROWS]
    rows[row][column] = Raw(cell)
    return rows


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        ("cards.xlsx", '<c r="B3" t="e"><f>1/0</f><v>#DIV/0!</v></c>'),
        ("cards.xlsx", '<c r="B3"><f>1+2</f><v/></c>'),
        (
            "cards.ods",
            '<table:table-cell office:value-type="string" office:string-value="">'
            "<text:p>#DIV/0!</text:p></table:table-cell>",
        ),
    ],
)
def test_a_formula_without_a_result_is_not_taken_for_nought(name, cell):
    WRITERS[name](name, {"Deck": changed(2, 1, cell)})
    assert refusal(name).message.startswith(f'{name}, sheet "Deck", row 3, column B (cost): "')


def test_a_merged_cell_holds_for_each_row():
    merge = '<mergeCells><mergeCell ref="C3:C4"/></mergeCells>'
    write_xlsx("cards.xlsx", changed(3, 2, "<c/>"), merge)
    rows = changed(3, 2, "<table:covered-table-cell/>")
    rows[2][2] = Raw(
        '<table:table-cell table:number-rows-spanned="2" office:value-type="string">'
        "<text:p>action</text:p></table:table-cell>"
    )
    write_ods("cards.ods", rows)
    assert cards("cards.xlsx") == cards("cards.ods") == CARDS


def repeated(rows, columns, text=""):
    cell = f'<table:table-cell table:number-columns-repeated="{columns}"'
    cell += (
        f' office:value-type="string"><text:p>{text}</text:p></table:table-cell>' if text else "/>"
    )
    return Raw(f'<table:table-row table:number-rows-repeated="{rows}">{cell}</table:table-row>')


def test_empty_cells_with_a_format_do_not_count():
    write_xlsx("cards.xlsx", [*ROWS, Raw('<row r="1048576"><c r="XFD1048576" s="0"/></row>')])
    write_ods("cards.ods", [*ROWS, repeated(1048000, 16384)])
    assert cards("cards.xlsx") == cards("cards.ods") == CARDS


LONG_TEXT = {"xl/sharedStrings.xml": f"<sst><si><t>{'a' * 30_000}</t></si></sst>"}
HUGE = {
    "far.xlsx": lambda path: write_xlsx(path, [*ROWS, [Raw('<c r="XFD9999"><v>1</v></c>')]]),
    "packed.xlsx": lambda path: write_xlsx(path, ROWS, " " * 31_000_000),
    "shared.xlsx": lambda path: write_xlsx(
        path, [[Raw('<c t="s"><v>0</v></c>')]] * 2000, parts=LONG_TEXT
    ),
    "far.ods": lambda path: write_ods(path, [*ROWS, repeated(1048000, 1), ["x"]]),
    "wide.ods": lambda path: write_ods(path, [*ROWS, repeated(9000, 16384, "x")]),
    "long.ods": lambda path: write_ods(path, [*ROWS, repeated(9000, 9, "x" * 9000)]),
    "large.csv": lambda path: save(CLEAN + " " * 5_000_000, name=path),
    "rows.csv": lambda path: save(CLEAN + "\n" * 20_000, name=path),
    "cell.csv": lambda path: save(CLEAN + "x" * 200_000, name=path),
    "cards.csv": lambda path: save("name\n" + "".join(f"c{n}\n" for n in range(4001)), name=path),
}


@pytest.mark.parametrize("name", HUGE)
def test_a_sheet_past_a_limit_is_refused(name):
    HUGE[name](name)
    assert refusal(name).code == "limit"


@each_workbook
def test_a_file_that_is_not_what_its_name_says(name, tmp_path):
    save(CLEAN, name=name)
    assert refusal(name).key == "bad-table.damaged"
    with zipfile.ZipFile(name, "w") as archive:
        archive.writestr("letter.xml", "<a/>")
    assert refusal(name).key == "bad-table.damaged"
    (tmp_path / name).rename("cards.csv")
    assert refusal().key == "bad-table.not-text"


def test_a_table_lies_in_or_under_the_folder_of_its_rules(tmp_path, monkeypatch):
    save(CLEAN)
    (tmp_path / "game/data").mkdir(parents=True)
    monkeypatch.chdir("game")
    save(CLEAN, name="data/cards.csv")
    (tmp_path / "game/link.csv").symlink_to(tmp_path / "cards.csv")
    assert cards("data/cards.csv") == cards("data\\\\cards.csv") == CARDS
    for name in ("../cards.csv", "link.csv", tmp_path / "cards.csv"):
        assert refusal(name).key == "bad-table.outside"
    assert "data/cards.csv" in refusal("data/card.csv").help


def test_a_sheets_own_word_for_copies_holds_in_changes():
    save(CLEAN.replace("copies", "Anzahl"))
    cards()
    change = "change kind Card:\n  add moat: cost = 1, anzahl = 5\n  copper.anzahl = 4\n"
    save(f'extends "game.rules"\n{change}', name="more.rules")
    columns = ruleplay.load("more.rules", options={"black_market.anzahl": 7}).compiled.tree.columns
    (copies,) = (one for one in columns if one.name in ("copies", "anzahl"))
    assert [row[0] for row in copies.rows] == [4, 2, 1, 5]
    pile = "the table has stock: pile of Card = Card\n"
    save(f'extends "more.rules"\n{pile}', name="piled.rules")
    game = ruleplay.load("piled.rules", options={"black_market.anzahl": 7})
    assert game.start(seed=1).sizes()["stock"] == 4 + 7 + 1 + 5
