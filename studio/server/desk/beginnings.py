"""New games and house rules. Each gets a folder of its own, and no file is replaced."""

import os
import re
from collections.abc import Mapping
from itertools import chain, count
from pathlib import Path

from ruleplay.diagnostics.languages import LOCALES
from ruleplay.diagnostics.record import error
from ruleplay.diagnostics.spans import Span
from ruleplay.editor import scaffold
from ruleplay.model import values
from ruleplay.sources import loader, reading
from ruleplay.sources.layers import Stack
from ruleplay.studio.folder import Folder
from ruleplay.studio.hub import Visitor

_LONGEST_TITLE = 60
_MOST_BYTES = 2**26


def begin(
    folder: Folder,
    _visitor: Visitor,
    title: str,
    base: str | None = None,
    copy: bool = False,
    example: str = "",
    cards: bool = False,
) -> str:
    """Without a base a small game; with one a house rule for it, or a copy. Gives its name."""
    title = " ".join(title.split())
    if not title.isprintable() or not 0 < len(title) <= _LONGEST_TITLE:
        raise error("bad-request.desk-title", None, most=_LONGEST_TITLE)
    stem = re.sub(r"[\W_]+", "-", title.lower()).strip("-") or "game"
    stems = chain([stem], (f"{stem}-{number}" for number in count(2)))
    stem = next(one for one in stems if not os.path.lexists(folder.root / one))
    path = Path(stem, stem + loader.SUFFIX)
    files: Mapping[Path, str | bytes]
    if base is None:
        files = scaffold.card_game(title, path) if cards else {path: scaffold.game(title)}
    elif copy:
        files = _copied(folder.stack(base), title, path, folder.root / stem)
    else:
        text = scaffold.house_rule(title, folder.stack(base), folder.root / stem)
        files = {path: f"{text}\n{example}" if example else text}
    for name, content in files.items():
        folder.save(name.as_posix(), content, None)
    return path.as_posix()


def _copied(stack: Stack, title: str, path: Path, home: Path) -> dict[Path, str | bytes]:
    """The last file, with its tables and translations."""
    layer, files = stack[-1], dict[Path, str | bytes]()
    for node, sheet in zip(layer.sheet_kinds, layer.sheets, strict=True):
        assert sheet.path
        name = os.path.normpath(node.file.text.replace("\\", "/"))
        files[path.parent / name] = reading.read_bytes(sheet.path, _MOST_BYTES, sheet.name)
    for code in LOCALES:
        if translation := layer.translation(code):
            files[loader.translation_path(path, code)] = translation.text
    changes: list[tuple[Span, str]] = []
    if layer.heading:
        changes.append((layer.heading.title.span, values.quote(title)))
    if layer.extends:
        changes.append((layer.extends.base.span, loader.reference_to(stack[-2].source, home)))
    lines = layer.source.text.split("\n")
    for span, text in changes:
        line = lines[span.line - 1]
        lines[span.line - 1] = line[: span.column - 1] + text + line[span.end_column - 1 :]
    return files | {path: "\n".join(lines)}
