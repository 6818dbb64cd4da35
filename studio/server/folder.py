"""The one way to files. Besides the shipped games, nothing outside the folder is touched."""

import hashlib
import os
from collections.abc import Iterable, Iterator, Mapping
from itertools import count
from pathlib import Path
from threading import Lock

from ruleplay.diagnostics import limits
from ruleplay.diagnostics.record import RuleplayError, error
from ruleplay.diagnostics.spans import Source, Span
from ruleplay.sources import reading, writing
from ruleplay.sources.layers import Stack, open_stack
from ruleplay.sources.loader import SUFFIX, Reference, UnsavedLoader, is_shipped
from ruleplay.traces.read import Script, read_trace

_DEEPEST = 4
_saving = Lock()


def version_of(content: str | bytes) -> str:
    """Stands for what a file holds."""
    content = content.encode(errors="replace") if isinstance(content, str) else content
    return hashlib.sha256(content).hexdigest()


class Folder:
    """Files go by their names in it, such as `my-ludo/my-ludo.rules`. Hidden ones are outside."""

    def __init__(self, root: Path) -> None:
        self.root = Path(os.path.realpath(root))

    def holds(self, path: str | Path) -> bool:
        """Whether a file and the folder that it is named in lie inside, with links followed."""
        path = self.root / path
        try:
            real = [Path(os.path.realpath(one)) for one in (path, path.parent)]
            parts = real[0].relative_to(self.root).parts
        except ValueError:
            return False
        hidden = any(part.startswith(".") for part in parts)
        return not hidden and (not parts or real[1].is_relative_to(self.root))

    def path(self, name: str | Path) -> Path:
        """Of a file inside, which need not exist."""
        if not isinstance(name, str | Path) or not self.holds(name):
            raise error("bad-request.studio-outside", None, file=str(name))
        return self.root / name

    def name_of(self, path: Path) -> str:
        """The opposite of `path`."""
        return Path(os.path.relpath(path, self.root)).as_posix()

    def names(self, *suffixes: str) -> list[str]:
        """Of the files with one of these endings, a few folders deep."""
        return sorted(name for name in self._walk() if name.lower().endswith(suffixes))

    def read(self, name: str, limit: int = limits.RULE_FILE_BYTES) -> Source:
        """A text file."""
        return reading.read(self.path(name), limit, name)

    def read_bytes(self, name: str, limit: int = limits.TRACE_BYTES) -> bytes:
        """Any file."""
        return reading.read_bytes(self.path(name), limit, name)

    def version(self, name: str) -> str | None:
        """None if there is no such file. Ask before you read, so that no change comes between."""
        return version_of(self.read_bytes(name)) if self.path(name).exists() else None

    def save(self, name: str, content: str | bytes, over: str | None) -> str:
        """Whole or not at all, and only over that version. Gives the new one."""
        with _saving:
            if self.version(name) not in (over, None):
                raise error("unwritable-file.studio-changed", None, file=name)
            path = self.path(name)
            write = writing.write_atomically if path.exists() else writing.create
            write(path, content)
        return version_of(content)

    def create(self, stem: str, suffix: str, content: str | bytes) -> str:
        """A new file, such as `stem-1.suffix`. Gives its name."""
        with _saving:
            numbered = (f"{stem}-{number}{suffix}" for number in count(1))
            name = next(one for one in numbered if not os.path.lexists(self.root / one))
            writing.create(self.path(name), content)
        return name

    def loader(self, unsaved: Mapping[str, str] | None = None) -> "FolderLoader":
        """Texts stand in for the files of those names."""
        return FolderLoader(self, unsaved or {})

    def stack(self, game: str, house_rules: Iterable[str] = ()) -> Stack:
        """The files of a shipped game, or of one in the folder."""
        return open_stack(game, house_rules, self.loader())

    def trace(self, name: str, text: str | None = None) -> Source:
        """A trace in the folder, or a text that is read as if it lay there."""
        if text is None:
            return self.read(name, limits.TRACE_BYTES)
        return Source(name, text, self.path(name))

    def script(self, name: str, text: str | None = None) -> Script:
        """The same, parsed."""
        return read_trace(self.trace(name, text))._replace(loader=self.loader())

    def _walk(self) -> Iterator[str]:
        for within, folders, files in os.walk(self.root):
            deep = len(Path(within).relative_to(self.root).parts) >= _DEEPEST
            folders[:] = [one for one in folders if not deep and not one.startswith(".")]
            paths = (Path(within, one) for one in files)
            yield from (self.name_of(one) for one in paths if self.holds(one))


class FolderLoader(UnsavedLoader):
    """For whatever a rule file or a trace names."""

    def __init__(self, folder: Folder, unsaved: Mapping[str, str]) -> None:
        self._folder = folder
        super().__init__(unsaved)

    def find(
        self,
        reference: Reference,
        folder: Path = Path(),
        span: Span | None = None,
        game: str | None = None,
    ) -> Source:
        try:
            return super().find(reference, self._folder.root / folder, span, game)
        except RuleplayError:
            if self._may_read(folder / reference):
                raise
        # The same answer whether or not there is such a file.
        raise error("bad-request.studio-outside", span, file=os.fspath(reference))

    def identity(self, path: Path) -> str:
        return super().identity(self._folder.root / path)

    def _may_read(self, path: Path) -> bool:
        return self._folder.holds(path) or is_shipped(self._folder.root / path)

    def _has(self, path: Path) -> bool:
        return self._may_read(path) and super()._has(self._folder.root / path)

    def _files(self, folder: Path, suffix: str = SUFFIX) -> list[Path]:
        return [*filter(self._may_read, super()._files(self._folder.root / folder, suffix))]

    def _read(self, path: Path, name: str) -> Source:
        return super()._read(*self._checked(path, name))

    def _bytes(self, path: Path, name: str) -> bytes:
        return super()._bytes(*self._checked(path, name))

    def _checked(self, path: Path, name: str) -> tuple[Path, str]:
        path = self._folder.root / path
        if is_shipped(path):
            return path, path.name
        return self._folder.path(path), self._folder.name_of(path) if os.path.isabs(name) else name
