"""The words of a trace itself, in any letter case and any language."""

from functools import cache

from ruleplay.diagnostics.languages import LOCALES, speaking
from ruleplay.diagnostics.words import say
from ruleplay.model.translation import folded

OPENERS = (
    *("seen by", "roll by", "trace", "game", "variant", "with", "set", "players", "seed"),
    *("given", "turn", "roll", "deal", "reveal"),
)
"""What a line can begin with, the longer ones first."""


@cache
def spellings(keyword: str) -> frozenset[str]:
    """Folded. The catalogues list them, with commas between."""
    found = {keyword}
    for code in LOCALES:
        with speaking(code):
            found.update(say(f"trace-word/{keyword.replace(' ', '-')}").split(","))
    return frozenset(map(folded, found))


def means(typed: str, keyword: str) -> bool:
    """Whether a word stands for a keyword."""
    return folded(typed) in spellings(keyword)


def keyword_for(typed: str, *keywords: str) -> str | None:
    """The one among some keywords that a word stands for."""
    return next((keyword for keyword in keywords if means(typed, keyword)), None)
