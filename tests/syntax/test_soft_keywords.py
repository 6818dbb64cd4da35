"""A stored file may have any word that is not reserved as a name, also where a statement begins."""

import re
from importlib.resources import files

import pytest

from ruleplay.diagnostics.spans import Source
from ruleplay.syntax.parser import parse_rules

NAMES = re.search(
    r"(?ms)^!?\??name:(.*?)^\S", (files("ruleplay.grammar") / "words.lark").read_text()
)
WORDS = sorted(set(re.findall(r'"(\w+)"', NAMES[1])))
FORMS = ["{}", "{} = 1", "{} += 1", "{}(1)", "{}.coins = 1", "{} without events", "{} wins"]
FORMS += ["{} plays next", "{} misses a turn", "{} finishes", "{} drops out for the round"]
# These began a statement in the first release already, so no file has them in this place.
FIRST = {"deal", "let", "move", "phase", "reveal", "roll"}


def test_the_words_are_found():
    assert {"draw", "shuffle", "round"} <= set(WORDS)


@pytest.mark.parametrize("word", sorted(set(WORDS) - FIRST))
def test_a_keyword_can_begin_a_statement_as_a_name(word):
    body = "".join(f"  {form.format(word)}\n" for form in FORMS)
    (turn,) = parse_rules(Source("soft.rules", f"turn:\n{body}")).declarations
    assert len(turn.body) == len(FORMS)
