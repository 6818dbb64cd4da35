"""The language server, through a real client on its standard streams."""

import asyncio
import json
import random
import re
import unicodedata
from types import SimpleNamespace

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from benchmarks.editor_client import Editor
from ruleplay.diagnostics import limits
from ruleplay.editor.language_server.server import Server
from tests.helpers import RULESETS, run_cli

BASE = """\
game "Race"
  "Be the first."
players 2

kind Pace: slow, fast
die die: 1 to 6
option goal: 5 to 30 = 20
  "How far is it?"
each player has place: 0 to 50
  "How far a player"
  "has come."

define ahead_by(runner: Player) = runner.place - after(runner).place
  "The lead."

turn:
  phase running:
    "Run."
    roll die
    run: active chooses pace from slow, fast
    if pace is fast: active.place += die
  phase judging:
    if active.place >= goal: active wins

rule no_dawdling for run:
  "Who is behind must hurry."
  if ahead_by(active) < 0: must pace is fast
"""
HOUSE = """\
game "Short race"
extends "base.rules"

set goal = 10

replace phase judging:
  if ahead_by(active) >= goal: active wins
"""


@pytest.fixture(scope="module")
def running():
    hover = types.HoverClientCapabilities(content_format=[types.MarkupKind.Markdown])
    documents = types.TextDocumentClientCapabilities(hover=hover)
    with Editor(types.ClientCapabilities(text_document=documents)) as editor:
        yield editor


class File:
    """A document in the editor. A `‸` in its text is the cursor."""

    def __init__(self, editor, path, encoding="utf-16-le"):
        self.editor, self.path, self.uri = editor, path, path.as_uri()
        self.id = types.TextDocumentIdentifier(self.uri)
        self.encoding, self.text = encoding, None

    def _units(self, text):
        return len(text.encode(self.encoding)) // len("a".encode(self.encoding))

    def write(self, text):
        *above, row = re.split("\r?\n", text.partition("‸")[0])
        self.cursor, self.text = types.Position(len(above), self._units(row)), text.replace("‸", "")
        self.editor.write(self.uri, self.text)
        return self

    def close(self):
        self.editor.close(self.uri)
        self.text = None

    def offset(self, position):
        rows = re.split("(?<=\n)", self.text)
        row = rows[position.line]
        (count,) = (n for n in range(len(row) + 1) if self._units(row[:n]) == position.character)
        return sum(map(len, rows[: position.line])) + count

    def marked(self, place):
        return self.text[self.offset(place.start) : self.offset(place.end)]

    def diagnostics(self):
        return [one for one in self.editor.diagnostics(self.uri) if one.severity == 1]

    def wait_for(self, codes):
        """Earlier checks of this text may still be on their way."""
        found = self.diagnostics()
        while [one.code for one in found] != codes:
            found = self.diagnostics()
        return found

    def hover(self):
        return self.editor.request(
            types.TEXT_DOCUMENT_HOVER, types.HoverParams(self.id, self.cursor)
        )

    def definitions(self):
        params = types.DefinitionParams(self.id, self.cursor)
        return self.editor.request(types.TEXT_DOCUMENT_DEFINITION, params)

    def completions(self):
        params = types.CompletionParams(self.id, self.cursor)
        return {
            one.label: one for one in self.editor.request(types.TEXT_DOCUMENT_COMPLETION, params)
        }

    def renamed(self, name):
        params = types.RenameParams(self.id, self.cursor, name)
        return self.editor.request(types.TEXT_DOCUMENT_RENAME, params).changes

    def outline(self):
        params = types.DocumentSymbolParams(self.id)
        return self.editor.request(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL, params)

    def formatted(self):
        params = types.DocumentFormattingParams(self.id, types.FormattingOptions(8, False))
        text = self.text
        for edit in self.editor.request(types.TEXT_DOCUMENT_FORMATTING, params) or ():
            start, end = self.offset(edit.range.start), self.offset(edit.range.end)
            text = text[:start] + edit.new_text + text[end:]
        return text


@pytest.fixture
def files(running, tmp_path):
    folder = tmp_path / "Würfel & Co"
    folder.mkdir()
    (folder / "base.rules").write_text(BASE)
    both = File(running, folder / "base.rules"), File(running, folder / "house.rules")
    yield both
    for file in both:
        if file.text is not None:
            file.close()


@pytest.fixture
def base(files):
    return files[0]


@pytest.fixture
def house(files):
    return files[1]


def test_diagnostics_are_those_of_check_and_go_when_the_mistake_does(base):
    broken = BASE.replace("pace is fast: active", "pace is fsat: active")
    (found,) = base.write(broken).diagnostics()
    base.path.write_text(broken)
    (said,) = json.loads(run_cli("check", base.path, "--json").stdout)["diagnostics"]
    assert (found.code, found.message) == (said["code"], f"{said['message']}\n{said['help']}")
    assert base.marked(found.range) == "fsat"
    assert base.write(BASE).diagnostics() == []


def test_closing_a_file_clears_its_diagnostics(base):
    assert base.write("turn").diagnostics()
    base.close()
    assert base.diagnostics() == []


def test_a_house_rule_follows_the_unsaved_text_of_its_base(base, house):
    assert house.write(HOUSE).diagnostics() == []
    base.write(BASE.replace("goal", "target"))
    (found,) = house.wait_for(["nothing-to-change"])
    assert house.marked(found.range) == "goal"
    base.close()
    assert house.wait_for([]) == []


def test_a_base_that_was_never_saved_can_be_extended(base, house):
    base.path.unlink()
    assert [one.code for one in house.write(HOUSE).diagnostics()] == ["missing-file"]
    base.write(BASE)
    assert house.wait_for([]) == []


def test_a_mistake_in_a_base_on_disk_shows_at_extends_and_points_there(base, house):
    assert house.write(HOUSE).diagnostics() == []
    base.path.write_text(BASE.replace("roll die", "roll dei"))
    change = types.FileEvent(base.uri, types.FileChangeType.Changed)
    params = types.DidChangeWatchedFilesParams([change])
    house.editor.notify(types.WORKSPACE_DID_CHANGE_WATCHED_FILES, params)
    (found,) = house.wait_for(["unknown-name"])
    assert house.marked(found.range) == 'extends "base.rules"'
    assert found.message.startswith("In base.rules, line 19: ")
    there = found.related_information[0].location
    assert (there.uri, there.range.start) == (base.uri, types.Position(18, 9))


def test_a_buffer_without_a_file_is_checked(running):
    running.write("untitled:Untitled-1", 'game "Mine"\nextends pig\nset targt = 50\n')
    (found,) = running.diagnostics("untitled:Untitled-1")
    running.close("untitled:Untitled-1")
    assert 'Did you mean "target"?' in found.message


def test_files_that_extend_each_other_are_an_error_and_no_hang(base, house):
    base.write('game "Round"\nextends "house.rules"\n')
    house.write(HOUSE.replace("(active)", "(act‸ive)"))
    assert house.wait_for(["extends-cycle"])
    assert "whose turn" in house.hover().contents.value


def test_an_oversize_buffer_is_refused(base):
    base.write("‸" + "# padding\n" * (limits.RULE_FILE_BYTES // 10 + 1))
    assert [one.code for one in base.diagnostics()] == ["limit"]
    assert base.hover() is None


def test_hover_shows_the_declaration_and_its_sentences(base):
    found = base.write(BASE.replace("active.place >=", "active.pl‸ace >=")).hover()
    assert found.contents.value == (
        "```ruleplay\neach player has place: 0 to 50\n```\n\nHow far a player has come."
    )
    assert base.marked(found.range) == "place"


def test_a_sentence_stays_text_in_a_hover(base):
    text = BASE.replace("The lead.", "<b>*Lead*</b> ![x](y)").replace("if ahead_by", "if ‸ahead_by")
    assert base.write(text).hover().contents.value.endswith(r"\<b\>\*Lead\*\</b\> !\[x\](y)")


@pytest.mark.parametrize(
    ("word", "line", "column"),
    [("ahead_by", 12, 7), ("goal", 6, 7), ("judging", 21, 8), ("base.rules", 0, 5)],
)
def test_definition_leads_into_the_base(base, house, word, line, column):
    (found,) = house.write(HOUSE.replace(word, "‸" + word, 1)).definitions()
    assert (found.uri, found.range.start) == (base.uri, types.Position(line, column))
    assert f"From base.rules, line {line + 1}" in house.hover().contents.value


def test_definition_leads_into_a_shipped_game(house):
    (found,) = house.write("extends pig\nset tar‸get = 50").definitions()
    path = RULESETS / "pig" / "pig.rules"
    assert found.uri == path.resolve().as_uri()
    assert path.read_text().splitlines()[found.range.start.line].startswith("option target:")


def test_completion_replaces_what_is_typed_and_brings_the_sentence(house):
    found = house.write(HOUSE + "  if max(1, ahe‸\n").completions()["ahead_by"]
    assert (house.marked(found.text_edit.range), found.documentation) == ("ahe", "The lead.")


def test_the_outline_nests_phases_and_decisions(base):
    def names(symbols):
        return [(one.name, names(one.children)) if one.children else one.name for one in symbols]

    found = base.write(BASE.replace("roll die", "roll (")).outline()
    assert names(found) == [
        *("Race", "players 2", "Pace", "die", "goal", "place", "ahead_by"),
        ("turn", [("running", ["run"]), "judging"]),
        "no_dawdling",
    ]
    assert base.marked(found[-1].selection_range) == "no_dawdling"
    assert base.marked(found[-1].range) == BASE[BASE.index("rule no_") : -1]


def test_colours_come_as_semantic_tokens(base):
    base.write('game "🎲" # é\n\nplayers 2')
    params = types.SemanticTokensParams(base.id)
    data = base.editor.request(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, params).data
    legend = base.editor.server.semantic_tokens_provider.legend.token_types
    assert [(*data[n : n + 3], legend[data[n + 3]]) for n in range(0, len(data), 5)] == [
        (0, 0, 4, "keyword"),
        (0, 5, 4, "string"),
        (0, 5, 3, "comment"),
        (2, 0, 7, "keyword"),
        (0, 8, 1, "number"),
    ]


def saved_on_windows(text):
    return "\ufeff" + text.replace("\n", "\r\n")


@pytest.mark.parametrize("saved", [str, saved_on_windows])
@pytest.mark.parametrize(
    "untidy", [BASE, BASE[:-1], BASE + "\n\n", "\n" + BASE, BASE.replace("  ", "\t")]
)
def test_formatting_leaves_line_ends_to_the_editor(base, saved, untidy):
    assert base.write(saved(untidy)).formatted() == saved(BASE)


def test_formatting_leaves_a_file_with_errors_alone(base):
    text = BASE.replace("  ", "\t") + "turn ("
    assert base.write(text).formatted() == text


def assert_places_are_right(file, form):
    def spelt(text):
        return unicodedata.normalize(form, text)

    first = 'define größe(é: Number) = count(["🎲é"]) + é + 𠮷‸é\n'
    text = spelt(saved_on_windows(first + "# \f \u2028\ndefine 𠮷é = 1\n" + BASE))
    file.write(text)
    assert file.marked(file.hover().range) == spelt("𠮷é")
    (found,) = file.definitions()
    assert (found.range.start.line, file.marked(found.range)) == (2, spelt("𠮷é"))
    assert file.marked(file.completions()["𠮷é"].text_edit.range) == "𠮷"
    assert file.marked(file.outline()[0].selection_range) == spelt("größe")
    (found,) = file.write(text.replace(spelt('count(["🎲é"])'), spelt("𠮷é + süß"))).diagnostics()
    assert file.marked(found.range) == spelt("süß")


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_places_count_in_utf16_past_marks_accents_and_emoji(base, form):
    assert_places_are_right(base, form)


def test_a_plain_client_that_counts_in_utf8_is_served_too(tmp_path):
    general = types.GeneralClientCapabilities(position_encodings=["utf-8"])
    with Editor(types.ClientCapabilities(general=general)) as editor:
        file = File(editor, tmp_path / "base.rules", "utf-8")
        assert_places_are_right(file, "NFD")
        found = file.write(BASE.replace(">= goal", ">= goal‸")).hover().contents
        assert found.value == "option goal: 5 to 30 = 20\n\nHow far is it?"


def test_places_in_a_closed_file_are_those_that_an_editor_will_show(base, house):
    text = unicodedata.normalize("NFD", "kind Tür: 𠮷é, zu\n") + BASE
    base.path.write_bytes(saved_on_windows(text).encode())
    (found,) = house.write(HOUSE + "define state = z‸u").definitions()
    assert found.range == types.Range(types.Position(0, 17), types.Position(0, 19))


@pytest.mark.slow
def test_it_survives_capers_half_typed_anywhere(base):
    text = (RULESETS / "colour-capers" / "colour-capers.rules").read_text(encoding="utf-8")
    probe = '\n\ndefine probe = 1\n  "Still here."\ndefine asker = pro‸be\n'
    rng = random.Random(7)
    for cut in rng.sample(range(len(text)), 12):
        rest = rng.choice(["", text[text.index("\n", cut) :]])
        base.write(text[:cut] + "‸" + rest)
        base.hover(), base.definitions(), base.completions(), base.outline()
        base.write(text[:cut] + rest + probe)
        assert base.hover().contents.value.endswith("Still here.")
        for found in base.diagnostics():
            assert base.offset(found.range.start) <= base.offset(found.range.end)
    assert base.write(text).diagnostics() == []


def test_the_messages_can_be_carried_without_streams():
    async def talk():
        protocol, said = Server().protocol, asyncio.Queue()
        protocol.set_writer(SimpleNamespace(write=said.put_nowait), include_headers=False)
        opened = {"uri": "untitled:1", "languageId": "ruleplay", "version": 1, "text": "turn ("}
        for message in (
            {"id": 1, "method": "initialize", "params": {"capabilities": {}}},
            {"method": "textDocument/didOpen", "params": {"textDocument": opened}},
        ):
            protocol.handle_message(protocol.structure_message({"jsonrpc": "2.0", **message}))
        return [json.loads(await asyncio.wait_for(said.get(), 30)) for _ in range(2)]

    greeting, published = asyncio.run(talk())
    assert greeting["result"]["serverInfo"]["name"] == "ruleplay"
    assert [one["code"] for one in published["params"]["diagnostics"]] == ["bracket"]


def test_a_rename_reaches_a_house_rule_that_is_not_open(base, house):
    house.path.write_text(HOUSE)
    changes = base.write(BASE.replace("define ahead_by", "define ah‸ead_by")).renamed("lead")
    assert [base.marked(edit.range) for edit in changes[base.uri]] == ["ahead_by"] * 2
    assert [(edit.range.start.line, edit.new_text) for edit in changes[house.uri]] == [(6, "lead")]
    with pytest.raises(JsonRpcException, match='"if" cannot be a name'):
        base.renamed("if")


SHEET = "My cards;;\nName;Cost;Text\nBlack Market;3;Buy *more*.\nForge;4;\n"
WITH_SHEET = BASE + 'kind Card from "cards.csv"\nsetup s: active.place = black_market.cost\n'


def test_cards_and_columns_come_from_a_sheet(base):
    sheet = base.path.with_name("cards.csv")
    sheet.write_text(SHEET)
    base.write(WITH_SHEET.replace("black_market", "black_m‸arket"))
    assert "Name: Black Market\nCost: 3\nText: Buy *more*.\n```" in base.hover().contents.value
    assert [(at.uri, at.range.start.line) for at in base.definitions()] == [(sheet.as_uri(), 2)]
    assert {"forge", "black_market"} <= set(base.completions())
    base.write(WITH_SHEET.replace(".cost", ".co‸st"))
    assert [(at.uri, at.range.start.line) for at in base.definitions()] == [(sheet.as_uri(), 1)]
    assert "cost" in base.completions()


def test_a_sheets_error_shows_on_the_line_that_names_it(base):
    sheet = base.path.with_name("cards.csv")
    sheet.write_text(SHEET + "forge;5;\n")
    found = base.write(WITH_SHEET).diagnostics()[0]
    assert base.marked(found.range) == '"cards.csv"' and "cards.csv, row 5" in found.message
    assert found.related_information[0].location.uri == sheet.as_uri()
    sheet.write_text(SHEET)
    change = types.FileEvent(sheet.as_uri(), types.FileChangeType.Changed)
    changed = types.DidChangeWatchedFilesParams([change])
    base.editor.notify(types.WORKSPACE_DID_CHANGE_WATCHED_FILES, changed)
    base.wait_for([])
