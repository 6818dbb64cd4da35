"""German keeps up with the English words."""

from gettext import GNUTranslations
from io import BytesIO

import pytest

import ruleplay
from ruleplay.compiler.translatable import translation_faults
from ruleplay.diagnostics.words import CATALOGUES, say
from ruleplay.sources.layers import open_stack
from tests.helpers import RULESETS, shipped_id
from tools import catalogues

GAMES = ("safiras", "colour-capers", "ludo", "mau-mau", "skat")
FILES = [
    pytest.param(path, id=shipped_id(path), marks=[pytest.mark.slow] * (path.stem != game))
    for game in GAMES
    for path in sorted((RULESETS / game).glob("*.rules"))
]


def test_german_has_the_keys_facts_and_plural_forms_of_english():
    """If not, run `make untranslated UPDATE=1`, and translate what it marks."""
    assert catalogues.faults("de") == {}


def test_german_is_compiled():
    """If not, run `make catalogues`."""
    compiled = {
        path.stem: GNUTranslations(BytesIO(path.read_bytes()))
        for path in CATALOGUES.glob("de/*.mo")
    }
    for key, entry in catalogues.translated("de").items():
        assert compiled[entry.area].gettext(key) == entry.texts[0]


@pytest.mark.parametrize("path", FILES)
def test_a_shipped_translation_is_whole(path):
    """If not, run `ruleplay translate` on the rule file."""
    stack = open_stack(path)
    assert [*map(str, translation_faults(stack, "de", stack[-1].translation("de")))] == []


@pytest.mark.parametrize("loaded_in", ["en", "de"])
def test_a_missed_turn_is_explained_in_the_language_of_the_reader(loaded_in):
    """The studio shows one game to readers of both languages."""
    with ruleplay.in_language(loaded_in):
        game = ruleplay.load("goose").compiled
    sentences = [note.sentence for note in game.notes if note.attribute is game.tree.turns_to_miss]
    for code in ("en", "de"):
        with ruleplay.in_language(code):
            assert say("rules/misses-a-turn") in map(game.words.text, sentences)
