"""The parser's tables. Making them is slow, so they are cached in the user's cache folder."""

import io
import sys
import zlib
from contextlib import suppress
from functools import cache
from importlib.resources import files

import lark
from platformdirs import user_cache_path

from ruleplay.language.diagnostics import UsageError
from ruleplay.language.files import write_atomically

STARTS = ["rule_file", "trace_file", "values"]


def grammar() -> str:
    """The three grammar files as one."""
    folder = files("ruleplay.grammar")
    parts = ("rules.lark", "trace.lark", "words.lark")
    return "\n".join(folder.joinpath(part).read_text(encoding="utf-8") for part in parts)


@cache
def parser() -> lark.Lark:
    """The parser. A cache that is missing, read-only or damaged only costs time."""
    text = grammar()
    version = zlib.crc32(f"{text}{STARTS}{lark.__version__}{sys.version_info[:2]}".encode())
    path = user_cache_path("ruleplay") / f"parser-{version:08x}"
    with suppress(OSError):
        stored = path.read_bytes()
        if stored[:4] == _checksum(stored[4:]) and stored[4:]:
            return lark.Lark.load(io.BytesIO(stored[4:]))
    # The contextual lexer would read `a island` as `a is land`.
    made = lark.Lark(text, parser="lalr", lexer="basic", start=STARTS, propagate_positions=True)
    tables = io.BytesIO()
    made.save(tables)
    with suppress(OSError, UsageError):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, _checksum(tables.getvalue()) + tables.getvalue())
    return made


def _checksum(content: bytes) -> bytes:
    return zlib.crc32(content).to_bytes(4, "big")
