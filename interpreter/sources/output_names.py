"""Refuses to write where a file of another format, or one of the inputs, would be lost."""

import os
from collections.abc import Iterable
from itertools import count
from pathlib import Path

from ruleplay.diagnostics.record import RuleplayError, error
from ruleplay.diagnostics.words import Phrase
from ruleplay.sources import formats


def check_name(path: Path | None, suffix: str, inputs: Iterable[Path]) -> None:
    """Refuses any file that the content is made from, and the name or the file of another format.
    What a trace may replace depends on its game, so `save_trace` looks at that."""
    if path is None or not path.name:
        return
    if os.path.realpath(path) in map(os.path.realpath, inputs):
        raise refusal("unwritable-file.input", path, suffix)
    if formats.promises_another(path, suffix):
        raise refusal("unwritable-file.format", path, suffix)
    if suffix != ".trace" and formats.holds_another(path, suffix):
        raise refusal("unwritable-file.content", path, suffix)


def refusal(key: str, path: Path, suffix: str) -> RuleplayError:
    """With a name that is free."""
    names = (path.with_name(f"{path.stem}{f'-{n}' * (n > 1)}{suffix}") for n in count(1))
    better = next(name for name in names if not os.path.lexists(name))
    sort = Phrase("saving/trace") if suffix == ".trace" else suffix[1:].upper()
    return error(key, None, file=path, format=sort, better=better)
