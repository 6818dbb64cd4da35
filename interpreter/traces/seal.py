"""The last line of a trace that no person had a hand in. Any edit breaks it."""

import re
import zlib

from ruleplay.diagnostics.languages import ENGLISH, speaking
from ruleplay.diagnostics.spans import Source
from ruleplay.diagnostics.words import say

SEAL = re.compile(r"# ruleplay may replace this file, unless you edit it\. Checksum: ([0-9a-f]{8})")
"""As stored traces have it, whatever the catalogue says."""


def _checksum(text: str) -> int:
    """Of the text as it is read, so other line ends are no edit."""
    return zlib.crc32(Source("", text).text.encode(errors="replace"))


@speaking(ENGLISH)
def sealed(text: str) -> str:
    """With one more line."""
    return f"{text}# {say('trace/seal', checksum=_checksum(text))}\n"


def is_intact(text: str) -> bool:
    """Whether a text ends with its own seal."""
    start = text.rfind("#")
    found = SEAL.fullmatch(text[start:-1]) if text.endswith("\n") else None
    return found is not None and int(found[1], 16) == _checksum(text[:start])
