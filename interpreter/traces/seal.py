"""The last line of a trace that no person had a hand in. Any edit breaks it."""

import re
import zlib

from ruleplay.diagnostics.spans import Source

_WORDS = "# ruleplay may replace this file, unless you edit it. Checksum:"
SEAL = re.compile(rf"{re.escape(_WORDS)} [0-9a-f]{{8}}")


def sealed(text: str) -> str:
    """The checksum is of the text as it is read, so other line ends are no edit."""
    checksum = zlib.crc32(Source("", text).text.encode(errors="replace"))
    return f"{text}{_WORDS} {checksum:08x}\n"


def is_intact(text: str) -> bool:
    """Whether a text ends with its own seal."""
    return text == sealed(text.rpartition(_WORDS)[0])
