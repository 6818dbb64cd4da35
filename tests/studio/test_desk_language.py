"""The language server, as the desk's editor reaches it."""

import json

import pytest

from tests.studio.desk_helpers import RACE
from tests.studio.helpers import KEY, Page, Refused


def send(page, method, params, **more):
    message = {"jsonrpc": "2.0", "method": method, "params": params, **more}
    page.ask("desk/language", message=message)


def heard(page, key, value):
    def found():
        messages = map(json.loads, page.events("desk/language"))
        return next((one for one in messages if one.get(key) == value), None)

    return page.until(found)


def errors_in(page, path, text):
    send(page, "initialize", {"processId": None, "capabilities": {}}, id=1)
    heard(page, "id", 1)
    document = {"uri": path.as_uri(), "languageId": "ruleplay", "version": 0, "text": text}
    send(page, "textDocument/didOpen", {"textDocument": document})
    return heard(page, "method", "textDocument/publishDiagnostics")["params"]["diagnostics"]


@pytest.mark.parametrize(("language", "words"), [("en", "Did you mean"), ("de", "Meinst du")])
def test_unsaved_text_is_checked_in_the_pages_language(hub, folder, language, words):
    page = Page.at(hub).hello(KEY, language)
    (found,) = errors_in(page, folder / "race.rules", RACE.replace("+= length", "+= lenght"))
    page.close()
    assert found["range"]["start"] == {"line": 11, "character": 18}
    assert words in found["message"]


def test_names_are_completed(desk, folder):
    assert errors_in(desk, folder / "race.rules", RACE) == []
    place = {"line": 11, "character": 9}
    document = {"uri": (folder / "race.rules").as_uri()}
    send(desk, "textDocument/completion", {"textDocument": document, "position": place}, id=2)
    assert "steps" in [one["label"] for one in heard(desk, "id", 2)["result"]]


def test_a_slip_in_a_card_table_names_its_cell_once(desk, folder):
    (folder / "cards.csv").write_text("name,cost\nAxe,3\nAxe,4\n")
    (found,) = errors_in(desk, folder / "race.rules", RACE + 'kind Card from "cards.csv"\n')
    assert found["message"].startswith("cards.csv, row 3, column A (name): ")


def test_no_file_outside_the_folder_is_looked_at(desk, folder):
    (folder.parent / "out.rules").write_text(RACE)
    (found,) = errors_in(desk, folder / "in.rules", 'game "In"\nextends "../out.rules"\n')
    assert found["code"] == "bad-request"
    with pytest.raises(Refused):
        errors_in(desk, folder.parent / "out.rules", RACE)


@pytest.mark.parametrize(
    "message", [None, {"method": "exit"}, {"method": "initialized"}, {"method": "initialize"}]
)
def test_other_messages_are_refused(desk, message):
    with pytest.raises(Refused, match="understand"):
        desk.ask("desk/language", message=message)
