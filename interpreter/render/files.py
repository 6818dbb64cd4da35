"""Saves pictures, pages, traces and spreadsheets."""

import os
from collections.abc import Iterable
from pathlib import Path

from ruleplay.language import files
from ruleplay.language.diagnostics import error

_SORTS = {".rules", ".trace", ".svg", ".html", ".csv", ".pdf", ".png", ".jpg", ".jpeg"}


def check_name(path: Path | None, suffix: str, inputs: Iterable[Path]) -> None:
    """Refuses a name that promises another format, and any file that the content is made from."""
    if path is None or not path.name:
        return
    own = os.path.realpath(path) in map(os.path.realpath, inputs)
    if own or path.suffix.lower() in _SORTS - {suffix}:
        better = path.with_name(f"{path.stem}{'-2' * (path.suffix == suffix)}{suffix}")
        key = "unwritable-file.input" if own else "unwritable-file.format"
        sort = "a trace" if suffix == ".trace" else suffix[1:].upper()
        raise error(key, None, file=path, format=sort, better=better)


def save(path: Path, content: str, suffix: str, inputs: Iterable[Path]) -> None:
    """Writes a file whose name passes `check_name`."""
    check_name(path, suffix, inputs)
    files.write_atomically(path, content)
