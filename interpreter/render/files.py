"""Saves pictures and pages."""

from collections.abc import Iterable
from pathlib import Path

from ruleplay.language import files
from ruleplay.language.diagnostics import error

_OTHER_SORTS = {".rules", ".trace", ".svg", ".html", ".pdf", ".png", ".jpg", ".jpeg"}


def save(path: Path, content: str, suffix: str, inputs: Iterable[Path]) -> None:
    """Refuses a name that promises another format, and any file that the content was made from."""
    own = path.resolve() in {one.resolve() for one in inputs}
    if own or path.suffix.lower() in _OTHER_SORTS - {suffix}:
        better = path.with_name(f"{path.stem}{'-2' * (path.suffix == suffix)}{suffix}")
        key = "unwritable-file.input" if own else "unwritable-file.format"
        raise error(key, None, file=path, format=suffix[1:].upper(), better=better)
    files.write_atomically(path, content)
