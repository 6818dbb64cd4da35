"""Reads text files."""

from pathlib import Path

import webencodings

from ruleplay.diagnostics import limits
from ruleplay.diagnostics.record import RuleplayError, cause_of, diagnostic, error
from ruleplay.diagnostics.spans import Source
from ruleplay.diagnostics.words import Phrase


def decoded(content: bytes, errors: str = "strict") -> str:
    """As UTF-8, unless a byte order mark says UTF-16."""
    return str(webencodings.decode(content, "utf-8", errors)[0])


def read(path: Path, limit: int = limits.RULE_FILE_BYTES, name: str | None = None) -> Source:
    """A text file."""
    name = name or str(path)
    return source_of(read_bytes(path, limit, name), name, path)


def source_of(content: bytes, name: str, path: Path | None = None) -> Source:
    """The same, of what a file holds."""
    try:
        return Source(name, decoded(content), path)
    except UnicodeDecodeError as problem:
        line = problem.object[: problem.start].decode(problem.encoding).count("\n") + 1
        raise error("not-utf8", None, file=name, line=line) from None


def read_bytes(path: Path, limit: int, name: str) -> bytes:
    """Any file."""
    try:
        if path.exists() and not path.is_file():
            raise error("unreadable-file.special", None, file=name)
        with path.open("rb") as file:
            content = file.read(limit + 1)
        check_size(content, limit, name)
        return content
    except (OSError, ValueError) as problem:
        raise error("unreadable-file", None, file=name, cause=cause_of(problem)) from None


def check_size(content: bytes, limit: int, name: str) -> None:
    """Refuses a file that is too large."""
    if len(content) > limit:
        what = Phrase("source/size", file=name)
        raise RuleplayError(diagnostic("limit", None, what=what, limit=limit))
