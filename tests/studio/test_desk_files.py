"""The gallery, new games, and reading and saving at the desk."""

from codecs import BOM_UTF8

import pytest

import ruleplay
from ruleplay.diagnostics import limits
from tests.sources.workbooks import write_ods, write_xlsx
from tests.studio.desk_helpers import DOUBLED, RACE
from tests.studio.helpers import KEY, Page, Refused, key_in


@pytest.fixture
def race(folder):
    (folder / "race.rules").write_text(RACE)
    return folder / "race.rules"


def version(desk):
    return desk.ask("desk/read", name="race.rules")["version"]


def test_the_gallery_has_own_games_house_rules_and_broken_files(desk, folder, race):
    (folder / "short.rules").write_text('game "Short"\nextends "race.rules"\nset goal = 3\n')
    (folder / "broken.rules").write_text('game "Broken\n')
    broken, game, short = desk.ask("desk/own")["games"]
    assert (broken["name"], broken["broken"]) == ("broken.rules", True)
    assert (game["title"], game["players"], game["base"]) == ("Race", "2 to 3 players", None)
    assert (short["title"], short["base"]) == ("Short", "Race")


@pytest.mark.slow
def test_the_gallery_has_a_picture_of_each_shipped_game(desk):
    names = [game["name"] for group in desk.ask("desk/shipped") for game in group["games"]]
    assert len(set(names)) == 30
    assert all(desk.ask("desk/picture", game=name).startswith("<svg") for name in names)


def test_a_new_game_never_replaces_one(desk, folder):
    names = [desk.ask("desk/begin", title='Mond/"Lauf"') for _ in range(2)]
    assert names == ["mond-lauf/mond-lauf.rules", "mond-lauf-2/mond-lauf-2.rules"]
    assert ruleplay.load(folder / names[1]).title == 'Mond/"Lauf"'


@pytest.mark.parametrize("title", ["", "  ", "a" * 61, "bell\a"])
def test_a_title_that_is_none_is_refused(desk, folder, title):
    with pytest.raises(Refused, match="one line of 1 to 60"):
        desk.ask("desk/begin", title=title)
    assert [*folder.iterdir()] == []


def test_a_copy_has_the_cards_and_a_house_rule_extends_it(desk, folder):
    copy = desk.ask("desk/begin", title="Mine", base="guilds", copy=True)
    rule = desk.ask("desk/begin", title="Ours", base=copy)
    found = desk.ask("desk/files", game=rule, house_rules=[])
    assert [file["name"] for file in found["files"]] == ["mine/mine.rules", "ours/ours.rules"]
    assert (found["title"], found["cards"][0]["file"]) == ("Ours", "mine/cards.csv")
    assert (folder / "mine/cards.csv").read_text().startswith("name,sort,")


def test_a_save_is_only_over_the_version_that_was_read(desk, race):
    first = version(desk)
    second = desk.ask("desk/save", name="race.rules", text=DOUBLED, over=first)
    assert (race.read_text(), version(desk)) == (DOUBLED, second)
    with pytest.raises(Refused, match=r"race\.rules"):  # Another tab.
        desk.ask("desk/save", name="race.rules", text="late", over=first)
    race.write_text("from an editor")
    with pytest.raises(Refused, match=r"race\.rules"):
        desk.ask("desk/save", name="race.rules", text="late", over=second)
    assert race.read_text() == "from an editor"
    assert [*race.parent.iterdir()] == [race]


def test_a_file_from_windows_keeps_its_mark_and_its_line_ends(desk, race):
    race.write_bytes(BOM_UTF8 + RACE.replace("\n", "\r\n").encode())
    assert desk.ask("desk/read", name="race.rules")["text"] == RACE
    desk.ask("desk/save", name="race.rules", text=DOUBLED, over=version(desk))
    assert race.read_bytes() == BOM_UTF8 + DOUBLED.replace("\n", "\r\n").encode()


def test_a_text_that_gives_way_is_kept_beside_the_file(desk, folder, race):
    kept = [desk.ask("desk/set-aside", name="race.rules", text=text) for text in ("one", "two")]
    assert kept == ["race-set-aside-1.rules", "race-set-aside-2.rules"]
    assert [(folder / name).read_text() for name in kept] == ["one", "two"]


def test_a_text_that_could_not_be_read_again_is_not_saved(desk, race):
    with pytest.raises(Refused) as refusal:
        text = "#" * (limits.RULE_FILE_BYTES + 1)
        desk.ask("desk/save", name="race.rules", text=text, over=version(desk))
    assert (refusal.value.code, race.read_text()) == ("limit", RACE)


@pytest.mark.parametrize("name", ["../out.rules", ".hidden/x.rules", "notes.txt", "pig"])
def test_only_rule_files_in_the_folder_are_saved(desk, folder, name):
    for message, more in (("desk/save", {"over": ""}), ("desk/set-aside", {})):
        with pytest.raises(Refused):
            desk.ask(message, name=name, text="x", **more)
    assert [*folder.parent.rglob("*")] == [folder]


def test_shipped_files_are_read_and_others_outside_are_not(desk, folder):
    assert desk.ask("desk/read", name="ludo/barriers")["version"] is None
    (folder.parent / "out.rules").write_text(RACE)
    (folder / "link.rules").symlink_to(folder.parent / "out.rules")
    for name in ("../out.rules", "link.rules", str(folder.parent / "out.rules")):
        with pytest.raises(Refused):
            desk.ask("desk/read", name=name)


def test_a_seat_cannot_use_the_desk(hub, desk, race):
    table = desk.new_table("race.rules", seats=["human", "human"])
    phone = Page.at(hub).hello(key_in(desk.ask("table/links", id=table)[0]["link"]))
    for message, args in (("desk/read", {"name": "race.rules"}), ("desk/turns", {"id": table})):
        with pytest.raises(Refused):
            phone.ask(message, **args)
    assert Page.at(hub).hello(KEY).ask("desk/turns", id=table) == []


def test_a_saved_spreadsheet_changes_the_stamp_and_the_grid(desk, folder, race):
    race.write_text(RACE + 'kind Card from "data/cards.csv"\n')
    (folder / "data").mkdir()
    seen = []
    for cost in (1, 22):
        (folder / "data/cards.csv").write_text(f"My cards\n\nname;cost\nSword;{cost}\n\nAxe;3\n")
        (table,) = desk.ask("desk/files", game="race.rules", house_rules=[])["cards"]
        assert table["headings"] == ["name", "cost"]
        assert table["rows"] == [
            {"line": 4, "cells": ["Sword", str(cost)]},
            {"line": 6, "cells": ["Axe", "3"]},
        ]
        seen += [desk.ask("desk/stamp", names=["race.rules", table["file"]]) for _ in range(2)]
    assert seen[0] == seen[1] != seen[2] == seen[3]


@pytest.mark.parametrize(("name", "write"), [("cards.xlsx", write_xlsx), ("cards.ods", write_ods)])
def test_a_workbook_is_read_again_after_each_save(desk, folder, race, name, write):
    race.write_text(RACE + f'kind Card from "{name}"\n')
    stamps = set()
    for cost in (1, 2):
        (folder / name).write_bytes(b"PK, and half written")
        with pytest.raises(Refused, match="workbook"):
            desk.ask("desk/files", game="race.rules", house_rules=[])
        stamps.add(desk.ask("desk/stamp", names=["race.rules"]))
        write(folder / "draft", [["name", "cost"], ["Sword", cost]])
        (folder / "draft").replace(folder / name)
        (table,) = desk.ask("desk/files", game="race.rules", house_rules=[])["cards"]
        assert table["rows"] == [{"line": 2, "cells": ["Sword", str(cost)]}]
        stamps.add(desk.ask("desk/stamp", names=["race.rules"]))
    assert len(stamps) == 4


def test_a_sheet_in_another_folder_is_asked_for_where_it_belongs(desk, folder):
    game = desk.ask("desk/begin", title="Fair", cards=True)
    (folder / "fair/cards.csv").rename(folder / "cards.csv")
    with pytest.raises(ruleplay.RuleplayError) as problem:
        ruleplay.load(folder / game)
    assert problem.value.diagnostics[0].help.endswith('fair/cards.csv".')
