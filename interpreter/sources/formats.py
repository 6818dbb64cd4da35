"""The formats that commands write, and how to know them by a file's name and by its beginning."""

import os
import re
from pathlib import Path

from ruleplay.sources import reading

_ALSO_CALLED = {".trace": {".txt"}, ".csv": {".txt"}, ".html": {".htm"}, ".svg": {".xml"}}
_NO_PROMISE = re.compile(r"|\.(tmp|temp|out|log|new|old|bak|part|v?\d+|\w{10,}|.*[^a-z0-9].*)")
"""Suffixes such as those of `out.tmp`, `game.2`, `game.of-friday` and of `mktemp`."""

_PROLOGUE = r"(?is)(\s|<\?xml.*?>|<!--.*?-->)*+"
_BEGINNINGS = {
    ".svg": _PROLOGUE + r"<(!doctype\s+)?svg\b",
    ".html": _PROLOGUE + r"<(!doctype\s+)?html\b",
    ".pdf": "%PDF-",
    ".csv": r'("\w+",){2,}"\w+"\r?\n',
}
_ANY_TABLE = r"(?![<{\[#%]|(game|trace|rules|extends) )([^\n]*[,;\t]|\w+\s*(\n|$))"
"""Prose has commas too, so this counts only in a file that is called a table."""
_BYTES_LOOKED_AT = 4096


def promises_another(path: Path, suffix: str) -> bool:
    """Whether a name, or that of the file that it links to, ends like another format."""
    names = (path.name, os.path.basename(os.path.realpath(path)))
    # Windows drops dots and spaces at the end of a name.
    found = {Path(name.rstrip(". ").lower()).suffix for name in names}
    return not all(map(_NO_PROMISE.fullmatch, found - {suffix, *_ALSO_CALLED.get(suffix, ())}))


def holds_another(path: Path, suffix: str) -> bool:
    """Whether there is a file with something in it that is not of the format asked for."""
    if not os.path.isfile(path):
        return False
    with path.open("rb") as file:
        text = reading.decoded(file.read(_BYTES_LOOKED_AT), errors="replace")
    if not text.strip() or re.match(_BEGINNINGS[suffix], text):
        return False
    is_table = suffix == path.suffix.lower() == ".csv" and re.match(_ANY_TABLE, text)
    return not is_table or "\0" in text
