"""Choosing a language, and a game's own translation."""

import csv
import json
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Barrier

import pytest

import ruleplay
from ruleplay.diagnostics.words import Phrase, listing, noun, number, say
from ruleplay.traces.seal import is_intact
from tests.helpers import run_cli

RACE = """\
game "Race"
  "The first to roll a 6 wins, and it does not"
  "matter how long that takes."
players 2
die die: 1 to 6
turn:
  roll die
  if die is 6: active wins
tell die: "{player} throws {die}."
"""
GERMAN = """\
msgid "Race"
msgstr "Wettlauf"

# Omas Worte
msgid "The first to roll a 6 wins, and it does not matter how long that takes."
msgstr "Wer zuerst eine 6 würfelt, gewinnt."

msgid "{player} throws {die}."
msgstr "Eine {die} für {player}!"

msgctxt "name"
msgid "die"
msgstr "der Würfel"
"""


@pytest.fixture(autouse=True)
def race(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("race.rules").write_text(RACE)
    Path("race.de.po").write_text(GERMAN, encoding="utf-8")


def said(line, **options):
    return run_cli(*line.split(), **options).output


@pytest.mark.parametrize(
    "line", ["--lang de check pig", "check pig --lang de", "check --lang=DE pig"]
)
def test_the_flag_may_stand_anywhere(line):
    assert said(line) == "pig: in Ordnung\n"
    assert said("check pig") == "pig: ok\n"


def test_the_flag_goes_before_the_variable_and_that_before_the_line():
    Path("de.rules").write_text("language de\nextends pig\n")
    assert said("check de.rules pig") == "de.rules: in Ordnung\npig: ok\n"
    assert said("check de.rules", env={"RULEPLAY_LANG": "en"}) == "de.rules: ok\n"
    assert said("check pig --lang en", env={"RULEPLAY_LANG": "de"}) == "pig: ok\n"
    assert "'fr' is not one of 'en', 'de'" in said("check pig --lang fr")


def test_a_slip_in_a_german_file_is_told_in_german():
    Path("de.rules").write_text("language de\nextends pig\ndie d 1 to 6\n")
    assert said("check de.rules").startswith("Fehler[syntax]: Hier fehlt ein Doppelpunkt.")


@pytest.mark.parametrize(
    ("lines", "text"),
    [("language fr", 'does not speak "fr"'), ("language en\nlanguage en", "in one language")],
)
def test_a_wrong_line(lines, text):
    Path("de.rules").write_text(f"extends pig\n{lines}\n")
    assert text in said("check de.rules")


def test_language_is_still_a_name():
    rules = RACE.replace("die die", "die language").replace(" die", " language")
    Path("old.rules").write_text(rules.replace("{die}", "{language}"))
    assert said("check old.rules") == "old.rules: ok\n"


@pytest.mark.parametrize("line", ["list race.rules", "check nothing.rules", "test race.rules"])
def test_json_is_the_same_in_every_language(line):
    assert json.loads(said(f"{line} --json --lang de")) == json.loads(said(f"{line} --json"))


def test_a_spreadsheet_is_german_even_beside_json():
    line = "simulate race.rules --games 1000 --engine python --workers 1 --json --csv"
    found = json.loads(said(f"{line} a.csv --lang de"))
    with open("a.csv", encoding="utf-8-sig") as file:
        head, games, wins, *_ = csv.reader(file, delimiter=";")
    assert (head[:2], games[0], games[3]) == (["Größe", "Name"], "Partien", "1000")
    assert wins[3] == str(found["wins"][0]).replace(".", ",")
    assert f";{wins[3]};" in Path("a.csv").read_text(encoding="utf-8")  # no quotes


def test_numbers_lists_and_articles():
    with ruleplay.in_language("de"):
        assert (number(1234.5, 2), listing("abc", "or")) == ("1.234,50", "a, b oder c")
        stock, dragon = (Phrase("narration/the", name=noun(n)) for n in ("der Talon", "der Drache"))
        told = say("narration/draws-from", player="Ada", cards=dragon, source=stock)
        bare = say("narration/draws-from", player="Ada", cards="2", source=noun("Talon"))
    assert (told, bare) == ("Ada zieht den Drachen vom Talon.", "Ada zieht 2 von Talon.")


def test_each_thread_has_its_own_language():
    game, together = ruleplay.load("race.rules"), Barrier(2)

    def title(code):
        with ruleplay.in_language(code):
            together.wait(10)
            return game.title

    with ThreadPoolExecutor(2) as threads:
        assert list(threads.map(title, ["de", "en"])) == ["Wettlauf", "Race"]


def test_texts_and_pickles_have_their_translation():
    texts = {"r.rules": RACE, "r.de.po": GERMAN}
    game = pickle.loads(pickle.dumps(ruleplay.load("r.rules", texts=texts)))
    with ruleplay.in_language("de"):
        assert (game.title, game.translate("die")) == ("Wettlauf", "Würfel")
    with pytest.raises(ruleplay.RuleplayError, match="en or de"):
        ruleplay.in_language("fr")


def test_a_german_trace_keeps_its_keywords_and_its_seal():
    line = "run race.rules --players Ada,Ben --seed 1 --trace"
    said(f"{line} de.trace --lang de"), said(f"{line} en.trace")
    german, english = (Path(f"{code}.trace").read_text(encoding="utf-8") for code in ("de", "en"))
    assert is_intact(german) and "gewinnt nach" in german
    inputs = [[row for row in text.split("\n") if row[:1] != "#"] for text in (german, english)]
    assert inputs[0] == inputs[1]
    assert "follows the rules" in said("replay de.trace")
    assert " für Ada!" in said("replay en.trace --tell --lang de")


def test_german_words_at_the_table():
    typed = "hilfe\nlila\nfarbwuerfel\nZURÜCK\nzahl\nende\n"
    text = said("play safiras --players Ada,Ben --seed 3 --lang de", input=typed)
    assert "  zurück  die letzte Eingabe" in text
    assert "hat Ada hier die Wahl: Farbwürfel oder Zahlenwürfel." in text
    assert "Zurückgenommen: Ada behält den Farbwürfel." in text
    assert "Ada behält den Zahlenwürfel." in text
    assert text.endswith("ruleplay play --resume safiras-1.trace --lang de\n")


def test_an_update_loses_nothing():
    assert said("check race.rules") == "race.rules: ok\n"
    changed = RACE.replace("how long", "how very long").replace('"Race"', '"Sprint"')
    Path("race.rules").write_text(changed)
    found = json.loads(said("check race.rules --json"))["diagnostics"]
    places = [(one["code"], one["file"], one["line"]) for one in found]
    assert places == [("untranslated", "race.rules", 1), ("stale-translation", "race.de.po", 1)]
    counts = json.loads(said("translate race.rules --json"))
    assert [counts[key] for key in ("translated", "missing", "fuzzy", "set_aside")] == [2, 1, 1, 2]
    assert "how very long" in said("list race.rules --lang de")
    assert 'is marked "fuzzy"' in said("check race.rules")
    Path("race.rules").write_text(RACE)
    said("translate race.rules")
    assert "Wettlauf (2 Spieler)\n    Wer zuerst" in said("list race.rules --lang de")
    assert "# Omas Worte" in Path("race.de.po").read_text(encoding="utf-8")
    assert said("check race.rules") == "race.rules: ok\n"


def test_a_house_rule_translates_a_base_that_has_no_translation():
    Path("a.rules").write_text('game "Ours"\nextends "race.rules"\n')
    assert "1 entry is empty" in said("translate a.rules")
    Path("race.de.po").unlink()
    assert "5 entries are empty" in said("translate a.rules")
    assert "comes with ruleplay" in said("translate pig")


def test_a_german_game_is_translated_into_english():
    said("new spiel --lang de")
    assert "spiel.en.po" in said("translate spiel/spiel.rules")
    assert "nichts, was in die Sprache" in said("translate spiel/spiel.rules --to de")
    assert "1 bestanden" in said("test spiel/spiel.rules")


@pytest.mark.parametrize(
    ("old", "new", "line", "text"),
    [
        ('"Wettlauf"', '"Wettlauf', 2, "cannot be read"),
        ('"Wettlauf"', "„Wettlauf“", 2, "cannot be read"),
        ('"Wettlauf"', '"Der "Lauf""', 2, "cannot be read"),
        ('msgstr "Wettlauf"', "", 5, "begins with msgstr is missing"),
        ("für {player}", "für {Spieler}", 9, "has {Spieler}"),
        ("für {player}", "für {player", 9, "no partner"),
        ("{player} throws {die}.", "Race", 8, "on line 1 already"),
    ],
)
def test_a_broken_translation(old, new, line, text):
    Path("race.de.po").write_text(broken := GERMAN.replace(old, new), encoding="utf-8")
    (found,) = json.loads(said("check race.rules --json"))["diagnostics"]
    assert (found["code"], found["file"], found["line"]) == ("bad-translation", "race.de.po", line)
    assert text in found["message"]
    assert said("run race.rules --lang de").startswith("Fehler[bad-translation]")
    assert run_cli("run", "race.rules").exit_code == 0
    if line != 9:
        assert run_cli("translate", "race.rules").exit_code == 1
        assert Path("race.de.po").read_text(encoding="utf-8") == broken


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_translation_as_windows_saves_it(encoding):
    Path("race.de.po").write_text(GERMAN, encoding=encoding, newline="\r\n")
    assert "eine 6 würfelt" in said("list race.rules --lang de")


@pytest.mark.slow
def test_english_reads_no_translation():
    code = (
        "import sys; from ruleplay.cli.main import ruleplay\n"
        "ruleplay(['run', 'safiras'], standalone_mode=False)\n"
        "try: ruleplay(['check', 'safiras'])\n"
        "except SystemExit: assert 'babel.messages' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("flags", "options", "line"),
    [(["--lang", "de"], None, ""), ([], {"language": "de"}, ""), ([], None, "language de\n")],
)
def test_the_language_server(flags, options, line, tmp_path):
    def send(method, params, **more):
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        server.stdin.flush()

    def receive():
        length = int(server.stdout.readline().split()[1])
        while server.stdout.readline().strip():
            pass
        return json.loads(server.stdout.read(length))

    command = [sys.executable, "-m", "ruleplay.cli", "lsp", *flags]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        send("initialize", {"capabilities": {}, "initializationOptions": options}, id=1)
        receive()
        file = {"uri": (tmp_path / "a.rules").as_uri(), "languageId": "ruleplay", "version": 1}
        text = f"{line}extends pig\ndie d 1 to 6\n"
        send("textDocument/didOpen", {"textDocument": file | {"text": text}})
        (found,) = receive()["params"]["diagnostics"]
    assert found["message"].startswith("Hier fehlt ein Doppelpunkt.")
