"""Commands that ruleplay suggests, written so that they can be pasted."""

import os
import re
import shlex
import sys

from ruleplay.diagnostics.languages import ENGLISH, language


def command_line(*words: object) -> str:
    """`ruleplay` and its arguments, so that it speaks the same language."""
    if language() != ENGLISH:
        words += ("--lang", language())
    quoted = _for_windows if sys.platform == "win32" else shlex.quote
    return " ".join(["ruleplay", *(quoted(str(word)) for word in words)])


def _for_windows(word: str) -> str:
    """Double quotes serve cmd and PowerShell alike, but PowerShell expands `$` in them."""
    if re.fullmatch(r"[\w./\\:=-]+", word):
        return word
    if re.search("[$`]", word) and "PROMPT" not in os.environ:  # Only cmd sets that.
        return "'" + word.replace("'", "''") + "'"
    return '"' + word.replace('"', '""') + '"'
