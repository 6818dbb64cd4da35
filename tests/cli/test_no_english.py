# ruff: noqa: RUF001
"""No command has words of its own outside the catalogues.

A marked language stands in for German: each wording in Cyrillic letters. The game is written in
English, and translated into Greek letters. So whatever Latin word is left was passed over.
"""

import re
import string
from functools import cache
from gettext import GNUTranslations, NullTranslations
from pathlib import Path

import pytest
from babel.messages.pofile import read_po, write_po
from bs4 import BeautifulSoup
from pypdf import PdfReader

from ruleplay.analysis.bots.names import BUILT_IN
from ruleplay.cli.main import COMMANDS
from ruleplay.diagnostics import words
from tests.helpers import run_cli

GAME = """\
game "Orchard"
  "Gather plums faster than the others."
players 2
option quota: 2 to 4 = 3
  "How many plums are enough?"
die lucky: 1 to 2
kind Manner: boldly, gently
kind Treat with worth, text:
  apple: 1, "Crisp and green."
  melon: 2, "Heavy to carry."
board garden:
  "Six trees stand in a circle."
  ring porch, 1 to 5
  2, 4: harvest
each player has walker: Field = porch
each player has plums: 0 to 20
  "What you have gathered."
the table has basket: pile of Treat = copies(2, Treat), face down, refilled from compost
the table has compost: pile of Treat
setup mixing:
  "Mix the basket."
  shuffle basket
turn:
  phase strolling:
    "Throw, and stroll that far."
    roll lucky
    stroll: active chooses mood from boldly, gently
    move active.walker for lucky steps
    if mood is boldly:
      "The bold get a treat."
      draw from basket to compost
      active.plums += first(compost).worth
    if active.plums >= quota: active wins
rule shyness for stroll:
  "After a high throw you must go gently."
  if lucky is 2: must mood is gently
event harvest:
  "Whoever lands here gathers a plum."
  on landing: player.plums += 1
example "A first plum":
  "It lies under the second tree."
  players Δ, Ω
  roll lucky: 2
  expect Δ.plums is 1
"""
PLAYED = 'game "ψ.rules"\nplayers Δ, Ω\nroll lucky: 2\nroll lucky: 1\nΩ stroll: gently\n'
FILES = {
    "ψ.rules": GAME,
    "φ.rules": 'extends "ψ.rules"\nreplace event harvest:\n  on landing: player.plums += 2\n',
    "λ.rules": GAME.replace("if lucky is 2", "if λυκυ is 2"),
    "π.trace": PLAYED,
    "θ.trace": PLAYED.replace("gently", "gently  # +2.0s") + "# remark: ξ\n",
    "ρ.trace": PLAYED.replace("roll lucky: 1", "roll lucky: 7"),
}
FEW = "--games 100 --workers 1"
USES = {
    "list": ["ψ.rules"],
    "new": ["σ", "τ --extends ψ.rules"],
    "check": ["ψ.rules --deep --games 20", "λ.rules", "ω.rules"],
    "test": ["φ.rules --coverage", "ψ.rules"],
    "run": ["ψ.rules --seed 1 --tell --why"],
    "play": ["ψ.rules --seed 1 --bots random", "ψ.rules --real-dice --players Δ,Ω"],
    "replay": [
        "π.trace --tell --turn 1 --html ο.html",
        "π.trace --with φ.rules --no-odds",
        "ρ.trace",
        ".",
    ],
    "simulate": [f"ψ.rules {FEW} --csv ο.csv --html ο.html"],
    "compare": [f"ψ.rules φ.rules {FEW} --csv ο.csv"],
    "balance": [f"ψ.rules {FEW} --bots random --effort 1 --html ο.html --playtests θ.trace"],
    "tune": [f"ψ.rules --vary quota --turns 1-2 {FEW} --bots random"],
    "solve": ["ψ.rules"],
    "board": ["ψ.rules -o ο.svg"],
    "book": ["ψ.rules -o ο.html"],
    "print": ["ψ.rules -o ο.pdf"],
    "translate": ["ψ.rules"],
    "fmt": ["ψ.rules --check"],
    "studio": ["ω.rules"],
    "lsp": [],  # test_languages.py talks to it.
}
TYPED = "help\nwhy\nξ\n1\nboard\nξ\nwhy\n1\nundo\nrandom\n1\n1\n1\n1\nquit\n"
TAKES_LONG = {"balance", "tune", "print", "solve", "compare", "check"}

NO_PROSE = [
    r"(?m)^ *\d+ \|.*$",  # a line of the user's file
    r"(?m)^ *\S+:\d+: expect .*$",
    r"(?m)^ +(?:turn \d|roll |deal |\S+ stroll:|\S+: .*->|on landing:).*$",  # and of a trace
    r"\[[a-z|-]+\]",  # a code, or the values of a flag
    r"(?<![\w-])--?[a-z][a-z-]*",
    r"\S*\.(?:rules|trace|po|html|svg|csv|pdf)\b",
    rf"\bruleplay(?: (?:{'|'.join(COMMANDS)}))?",
    rf"\b(?:{'|'.join(BUILT_IN)}|de|en)\b",
]
TO_TYPE = {
    "list": "quota",
    "tune": "quota",
    "test": "plums is harvest strolling stroll shyness mixing quota",
    "check": "lucky quota",
    "replay": "lucky harvest plums",
}
"""Where a report is about the rule file, it has the file's own names."""

CYRILLIC = "абцдефгхийклмнопщрстувшжыз"
GREEK = "αβψδεφγηιξκλμνοπϑρστυωϖχϒζ"


def marked(text, letters):
    table = str.maketrans(string.ascii_letters, letters + letters.upper())
    parts = re.split(r"(\{[^{}]*\}|%\(\w+\)s)", text)
    return "".join(part if at % 2 else part.translate(table) for at, part in enumerate(parts))


class Marked(NullTranslations):
    """Has the English wordings, and the help that German has."""

    def __init__(self, english):
        super().__init__()
        self.english, self.help = english, NullTranslations()
        for name in ("help", "click"):
            with (words.CATALOGUES / "de" / f"{name}.mo").open("rb") as file:
                self.help.add_fallback(GNUTranslations(file))

    def gettext(self, key):
        if (text := self.english.gettext(key)) != key:
            return marked(text, CYRILLIC)
        return marked(key, CYRILLIC) if self.help.gettext(key) != key or key.isupper() else key

    def ngettext(self, one, several, count):
        plain = one if count == 1 else several
        if (text := self.english.ngettext(one, several, count)) != plain:
            return marked(text, CYRILLIC)
        return marked(plain, CYRILLIC) if self.help.ngettext(one, several, count) != plain else one


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).write_text(text, encoding="utf-8")
    run_cli("translate", "ψ.rules")
    with Path("ψ.de.po").open("rb") as file:
        catalog = read_po(file)
    for entry in filter(lambda entry: entry.id, catalog):
        entry.string = marked(entry.id, GREEK)
    with Path("ψ.de.po").open("wb") as file:
        write_po(file, catalog)
    english = words._catalogue("en")
    monkeypatch.setattr(
        words, "_catalogue", cache(lambda c: english if c == "en" else Marked(english))
    )
    monkeypatch.setattr("babel.lists.format_list", lambda items, *_: ", ".join(items))


def text_in(path):
    if path.suffix == ".pdf":
        return "\n".join(page.extract_text() for page in PdfReader(path).pages)
    text = path.read_text(encoding="utf-8-sig")
    if path.suffix == ".csv":
        return text
    page = BeautifulSoup(text, "html.parser")
    # A book's chapter on notes is about the lines of a trace.
    for code in page.select("script, style, pre, code, section:has(> #notes) :is(table, .typed)"):
        code.decompose()
    labels = (tag.get(name, "") for tag in page() for name in ("title", "aria-label", "alt"))
    return "\n".join([page.get_text("\n"), *labels])


def english_in(text, allowed=""):
    """Each line that has a Latin word."""
    for pattern in NO_PROSE:
        text = re.sub(pattern, "", text)
    return [
        line.strip()
        for line in text.splitlines()
        if set(re.findall("[A-Za-z]{2,}", line)) - set(allowed.split())
    ]


@pytest.mark.parametrize(
    "command",
    [pytest.param(one, marks=[pytest.mark.slow] * (one in TAKES_LONG)) for one in COMMANDS],
)
def test_what_a_command_says_and_writes(command, folder):
    assert command in USES, "Say in USES how to use the new command."
    left = []
    for use in USES[command]:
        result = run_cli(command, *use.split(), "--lang", "de", input=TYPED)
        said = re.sub(rf"(?m): (?:{'|'.join(TYPED.split())})$", "", result.output)
        assert re.search(f"[{CYRILLIC}]", said), said
        assert result.exit_code < 2 or "ω.rules" in use, said
        for text in (said, *map(text_in, Path().glob("ο.*"))):
            left += english_in(text, TO_TYPE.get(command, ""))
    assert list(dict.fromkeys(left)) == []


def test_the_help_and_the_complaints_of_every_command(folder):
    asked = [["--help"], [], ["ξ"], ["run", "ψ.rules", "--seed", "ξ"], ["board", "ψ.rules"]]
    asked += [[command, flag] for command in COMMANDS for flag in ("--help", "--ξ")]
    said = "\n".join(run_cli("--lang", "de", *some).output for some in asked)
    assert english_in(said, " ".join(COMMANDS) + " letter last native all integer") == []


def test_english_would_be_found(folder):
    assert "Gather plums faster than the others." in english_in(run_cli("list", "ψ.rules").output)
