"""The rule files and card tables of the game on the desk."""

import os
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ruleplay.diagnostics import limits
from ruleplay.diagnostics.record import error
from ruleplay.diagnostics.spans import Source
from ruleplay.diagnostics.words import say
from ruleplay.sources import loader, reading
from ruleplay.sources.layers import Layer, title_of
from ruleplay.sources.sheet_files import TEXT_SUFFIXES, WORKBOOK_SUFFIXES
from ruleplay.sources.sheets import header_of
from ruleplay.studio.folder import Folder, version_of
from ruleplay.studio.hub import Json, Visitor
from ruleplay.syntax import tree as syntax

_WATCHED = (loader.SUFFIX, ".po", *TEXT_SUFFIXES, *WORKBOOK_SUFFIXES)


class Files:
    """A file goes by its name in the folder, or by that of a shipped game or house rule."""

    def __init__(self, folder: Folder) -> None:
        self._folder = folder

    def read(self, _visitor: Visitor, name: str) -> Json:
        """A shipped file has no version, and cannot be saved."""
        version = self._folder.version(name) if name.lower().endswith(loader.SUFFIX) else None
        source = self._folder.loader().find(name)
        assert source.path
        return {"text": source.text, "version": version, "uri": _uri(source.path)}

    def save(self, _visitor: Visitor, name: str, text: str, over: str) -> str:
        """Only over that version, and with its line ends. Gives the new one."""
        content = self._content(name, text)
        old = self._folder.read_bytes(name) if self._folder.version(name) else b""
        if "\r\n" in reading.decoded(old, "replace"):
            content = content.replace(b"\n", b"\r\n")
        content = BOM_UTF8 * old.startswith(BOM_UTF8) + content
        reading.check_size(content, limits.RULE_FILE_BYTES, name)
        return self._folder.save(name, content, over)

    def set_aside(self, _visitor: Visitor, name: str, text: str) -> str:
        """Keeps a text that is about to give way to another, in a new file beside that one."""
        stem = f"{name[: -len(loader.SUFFIX)]}-{say('desk/set-aside')}"
        return self._folder.create(stem, loader.SUFFIX, self._content(name, text))

    def stamp(self, _visitor: Visitor, names: list[str]) -> str:
        """Changes when one of these files does, or one beside them that rules may read."""
        seen = []
        own = (self._folder.path(name) for name in names if self._folder.holds(name))
        for within in sorted({path.parent for path in own if path.suffix}):
            with suppress(OSError):
                for entry in sorted(os.scandir(within), key=lambda entry: entry.name):
                    if entry.name.lower().endswith(_WATCHED) and self._folder.holds(entry.path):
                        with suppress(OSError):
                            stat = entry.stat()
                            seen.append((entry.name, stat.st_mtime_ns, stat.st_size, stat.st_ino))
        return version_of(repr(seen))

    def of_game(self, _visitor: Visitor, game: str, house_rules: list[str]) -> Json:
        """In the order in which they apply."""
        stack = self._folder.stack(game, house_rules)
        own = self._folder.stack(game) if house_rules else stack
        return {
            "title": title_of(own),
            "files": [self._file(layer.source) for layer in stack],
            "cards": [table for layer in stack for table in self._card_tables(layer)],
        }

    def _file(self, source: Source) -> Json:
        """With the name that messages cite it by."""
        assert source.path
        name = loader.shipped_name(source) or self._folder.name_of(source.path)
        return {"name": name, "cited": source.name, "uri": _uri(source.path)}

    def _card_tables(self, layer: Layer) -> Iterator[Json]:
        """Each row has its number in the spreadsheet, or its line in the rule file."""
        for node, sheet in zip(layer.sheet_kinds, layer.sheets, strict=True):
            rows, kind = sheet.rows(), node.name.text
            top, _ = header_of(rows, kind) or (0, 0)
            numbered = [*enumerate(rows, 1)][top + 1 :]
            yield {
                "kind": kind,
                "file": sheet.name,
                "lies": "shipped" if loader.shipped_name(layer.source) else "sheet",
                "headings": rows[top],
                "rows": [{"line": line, "cells": cells} for line, cells in numbered if any(cells)],
            }
        for line in layer.tree.declarations:
            table = line.declaration if isinstance(line, syntax.Replace) else line
            if isinstance(table, syntax.TableKind):
                yield {
                    "kind": table.name.text,
                    "file": layer.source.name,
                    "lies": "written",
                    "headings": [table.name.text, *(one.name.text for one in table.columns)],
                    "rows": [
                        {
                            "line": row.span.line,
                            "cells": [one.span.text for one in (row.name, *row.cells)],
                        }
                        for row in table.rows
                    ],
                }

    def _content(self, name: str, text: str) -> bytes:
        if not name.lower().endswith(loader.SUFFIX):
            raise error("bad-request.studio-message", None)
        content = text.encode(errors="replace")
        reading.check_size(content, limits.RULE_FILE_BYTES, name)
        return content


def _uri(path: Path) -> str:
    return Path(os.path.abspath(path)).as_uri()
