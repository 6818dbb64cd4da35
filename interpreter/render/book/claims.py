"""What an example's `expect` line claims, in words."""

import re

from ruleplay.diagnostics.words import say
from ruleplay.render.palette import spoken
from ruleplay.traces.examples.retelling import Claim

_PIECES = re.compile(r'"(?P<text>(?:[^"\\]|\\.)*)"|(?P<comment>#.*)|(?P<dot>\.)|\w+|\s+')
_OUT = re.compile(r"\b(not\s+)?(\w+)\.out_of_round\b(?!\s+is\b)")


def in_words(claim: Claim) -> str:
    """A condition keeps the words of the rule language."""
    if claim.about is None:
        return say("story/goes-on")
    about = read_aloud(claim.about.whole_text)
    if claim.decision:
        return say("story/decides-next", player=about, decision=spoken(claim.decision))
    return about


def read_aloud(written: str) -> str:
    """`Ada.upper_total` becomes `Ada's upper total`. A name in quotes stays as it is."""
    written = _OUT.sub(
        lambda found: say("story/still-in" if found[1] else "story/out-of-round", player=found[2]),
        written,
    )
    return " ".join(_PIECES.sub(_piece, written).split())


def _piece(found: re.Match[str]) -> str:
    if found.lastgroup == "text":
        return re.sub(r"\\(.)", r"\1", found["text"])
    if found.lastgroup == "dot":
        return f"{say('story/dot')} "
    return "" if found.lastgroup == "comment" else spoken(found[0])
