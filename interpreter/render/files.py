"""Saves pictures and pages."""

from pathlib import Path

from ruleplay.language import files
from ruleplay.language.diagnostics import error

_OTHER_SORTS = {".rules", ".trace", ".svg", ".html", ".pdf", ".png", ".jpg", ".jpeg"}


def save(path: Path, content: str, suffix: str) -> None:
    """Refuses a name that promises another format, so that a slip cannot replace a rule file."""
    if path.suffix.lower() in _OTHER_SORTS - {suffix}:
        name, better = suffix[1:].upper(), path.with_suffix(suffix)
        raise error("unwritable-file.format", None, file=path, format=name, better=better)
    files.write_atomically(path, content)
