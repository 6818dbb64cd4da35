"""The manual, the messages and the code that raises them agree."""

import re
from gettext import GNUTranslations

import pytest
from babel.messages.pofile import read_po

from ruleplay.diagnostics import limits
from ruleplay.diagnostics.words import CATALOGUES, Phrase, listing, number, say, worded
from tests.helpers import ROOT
from tools.manual import CODES

SOURCE = "".join(
    path.read_text(encoding="utf-8")
    for folder in ("interpreter", "cli")
    for path in (ROOT / folder).rglob("*.py")
)


def wordings(path):
    with path.open("rb") as file:
        found = [message for message in read_po(file, abort_invalid=True) if message.id]
    return [
        (one.id[0], tuple(one.string)) if one.pluralizable else (one.id, (one.string,))
        for one in found
    ]


FILES = sorted(CATALOGUES.glob("en/*.po"))
ENTRIES = [entry for path in FILES for entry in wordings(path)]
MESSAGES = dict(ENTRIES)


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_each_catalogue_is_compiled(path):
    """If not, run `make catalogues`."""
    with path.with_suffix(".mo").open("rb") as file:
        compiled = GNUTranslations(file)
    for key, texts in wordings(path):
        assert compiled.gettext(key) == texts[0]
        assert not texts[1:] or compiled.ngettext(key, key, 2) == texts[1]


def test_no_key_has_two_wordings():
    assert len(MESSAGES) == len(ENTRIES)


@pytest.mark.parametrize(
    ("value", "decimals", "text"),
    [(999, 0, "999"), (-12345, 0, "-12,345"), (1234.5, 2, "1,234.50"), (10**30, 0, f"{10**30:,}")],
)
def test_numbers(value, decimals, text):
    assert number(value, decimals) == text


def test_lists():
    assert [listing("abc"[:n]) for n in range(4)] == ["", "a", "a and b", "a, b and c"]
    assert listing(range(30), "or").endswith("17, 18 or 11 more")


def test_a_fact_is_never_taken_for_a_wording():
    assert say("list/more", count="{count.real}") == "{count.real} more"
    assert worded("list/more", {"count": Phrase("list/more", count=2)}) == "2 more more"


def test_the_manual_explains_each_code():
    """If not, add it to tools/diagnostic_codes.toml and run `make docs`."""
    explained = [code for codes in CODES.values() for code in codes]
    assert sorted(explained) == sorted({k.partition(".")[0] for k in MESSAGES if "/" not in k})


def test_each_key_that_is_raised_has_a_wording():
    raised = re.findall(
        r'\b(?:error|diagnostic|warning|fault|_at|Mend|Phrase)\(\s*"([a-z0-9./-]+)"', SOURCE
    )
    raised += re.findall(r'\bsay\(\s*"([a-z0-9.-]+/[a-z0-9./-]+)"', SOURCE)
    assert len(raised) > 100
    assert set(raised) - set(MESSAGES) == set()


def test_no_wording_has_jargon():
    jargon = re.compile(r"\b(token|parser?|lexer|identifier|literal|operand|boolean|null)\b", re.I)
    assert [key for key, texts in MESSAGES.items() if jargon.search(" ".join(texts))] == []


def test_the_page_states_the_limits_of_a_file():
    table = (ROOT / "docs/reference/limits.md").read_text(encoding="utf-8")
    stated = set(re.findall(r"(?m)\| ([0-9,]+) \|$", table))
    # The others bound what a flag may ask for, and stand with their commands.
    of_files = [n for n in vars(limits) if n.isupper() and not n.startswith(("MOST_", "DEFAULT_"))]
    assert [name for name in of_files if f"{getattr(limits, name):,}" not in stated] == []
