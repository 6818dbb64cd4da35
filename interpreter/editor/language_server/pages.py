"""Texts as the editor has them, and places in them as it counts them."""

import os
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from lsprotocol import types
from pygls.uris import to_fs_path
from pygls.workspace import PositionCodec, Workspace

from ruleplay.diagnostics.record import RuleplayError
from ruleplay.diagnostics.spans import Source, Span
from ruleplay.sources.loader import Loader, UnsavedLoader, shipped_name
from ruleplay.sources.sheets import Sheet

_BOM = "\ufeff"

MakeLoader = Callable[[Mapping[str, str]], Loader]
"""Is given the open texts, by their paths."""


class Page:
    """A Source has lost its byte order mark and composed its accents, and the editor has not."""

    def __init__(self, uri: str, text: str, codec: PositionCodec, version: int | None) -> None:
        self.uri, self.text, self.version = uri, text, version
        self._codec = codec
        self._rows = re.split("\r\n|\r|\n", text)
        path = to_fs_path(uri)
        self.real_path = os.path.realpath(path) if path else None
        self.source = Source(path or uri, text, Path(path) if path else None)
        self.file_name = os.path.basename(path or uri)

    def place(self, position: types.Position) -> tuple[int, int]:
        """The line and column in the source."""
        line = min(position.line, len(self._rows) - 1)
        row = self._rows[line]
        ends = range(1, len(row) + 1)
        count = bisect_right(ends, position.character, key=lambda end: self._units(row[:end]))
        return line + 1, self._columns(line, count) + 1

    def position(self, line: int, column: int) -> types.Position:
        """The other way round."""
        index = min(line, len(self._rows)) - 1
        if self._rows[index].isascii():
            return types.Position(index, min(column - 1, len(self._rows[index])))
        ends = range(1, len(self._rows[index]) + 1)
        count = bisect_right(ends, column - 1, key=lambda end: self._columns(index, end))
        return types.Position(index, self._units(self._rows[index][:count]))

    def range(self, span: Span) -> types.Range:
        """Where a span of this page's source is."""
        start, end = self.position(span.line, span.column), self.position(*span[3:])
        return types.Range(start, end)

    def edits_to(self, text: str) -> list[types.TextEdit]:
        """Replaces the rows that differ. Line ends and the byte order mark are the editor's."""
        old, new = self._rows, (_BOM * self.text.startswith(_BOM) + text).split("\n")
        if old == new:
            return []
        line_end = "\r\n" if "\r\n" in self.text else "\n"
        most = min(len(old), len(new)) - 1
        head = next((n for n in range(most) if old[n] != new[n]), most)
        tail = next((n for n in range(most - head) if old[-1 - n] != new[-1 - n]), most - head)
        last = len(old) - tail - 1
        replaced = types.Range(
            types.Position(head, 0), types.Position(last, self._units(old[last]))
        )
        return [types.TextEdit(replaced, line_end.join(new[head : len(new) - tail]))]

    def _units(self, text: str) -> int:
        units: int = self._codec.client_num_units(text)
        return units

    def _columns(self, index: int, count: int) -> int:
        start = self._rows[index][:count]
        return len(unicodedata.normalize("NFC", start if index else start.removeprefix(_BOM)))


class Desk:
    """The open rule files at one moment."""

    def __init__(self, workspace: Workspace, make_loader: MakeLoader = UnsavedLoader) -> None:
        self._codec = workspace.position_codec
        self.pages: Mapping[str, Page] = {
            document.uri: Page(document.uri, document.source, self._codec, document.version)
            for document in workspace.text_documents.values()
            if not document.uri.endswith(".trace")
        }
        self._others: dict[Source, Page] = {}
        self.loader = make_loader(
            {page.real_path: page.text for page in self.pages.values() if page.real_path}
        )
        """Reads a file that is open from the editor."""

    def page_of(self, source: Source) -> Page:
        """An open file, or else one on disk as an editor would open it."""
        if source.path is None:
            return self.pages[source.name]
        real_path = os.path.realpath(source.path)
        same = [page for page in self.pages.values() if page.real_path == real_path]
        if same:
            return min(same, key=lambda page: page.source.name != source.name)
        if source not in self._others:
            text = source.text
            with suppress(OSError, ValueError):
                text = source.path.read_text(encoding="utf-8-sig")
            uri = Path(os.path.abspath(source.path)).as_uri()
            self._others[source] = Page(uri, text, self._codec, None)
        return self._others[source]

    def pages_beside(self, sources: list[Source]) -> Iterator[Page]:
        """The user's rule files in the folders of these, themselves included."""
        folders = {s.path.parent.resolve() for s in sources if s.path and not shipped_name(s)}
        for path in sorted(path for folder in folders for path in folder.glob("*.rules")):
            with suppress(RuleplayError):
                yield self.page_of(self.loader.find(path))

    def location(self, span: Span) -> types.Location:
        """A span of any file. In a sheet, which is not held as it is written, it is the row."""
        page = self.page_of(span.source)
        if isinstance(span.source, Sheet):
            start = types.Position(span.line - 1, 0)
            return types.Location(page.uri, types.Range(start, start))
        return types.Location(page.uri, page.range(span))
