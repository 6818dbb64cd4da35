"""Finds rule files and their tables: among the shipped games, on disk or in memory."""

import os
from collections.abc import Mapping
from importlib import resources
from pathlib import Path
from typing import TYPE_CHECKING

from ruleplay.diagnostics import limits
from ruleplay.diagnostics.record import error
from ruleplay.diagnostics.spans import Source, Span
from ruleplay.diagnostics.suggestions import suggestion
from ruleplay.diagnostics.words import Phrase, Text
from ruleplay.model.values import quote
from ruleplay.sources import reading
from ruleplay.syntax import tree as syntax

if TYPE_CHECKING:
    from ruleplay.sources.sheets import Sheet

SUFFIX = ".rules"

Reference = str | os.PathLike[str]
"""The name of a shipped game or house rule, or a path."""


def _shipped() -> Path:
    return Path(str(resources.files("ruleplay.rulesets")))


def shipped_games() -> list[str]:
    """The names of the games that come with ruleplay."""
    return sorted(path.stem for path in _shipped().glob(f"*/*{SUFFIX}") if _is_game(path))


def shipped_house_rules(game: str) -> list[str]:
    """The names of the house rules that come with a shipped game."""
    found = (_shipped() / game).glob(f"*{SUFFIX}") if game in shipped_games() else ()
    return sorted(path.stem for path in found if not _is_game(path))


def _is_game(path: Path) -> bool:
    return path.stem == path.parent.name


def is_shipped(path: Path) -> bool:
    """Whether a file lies in the folder of a shipped game."""
    return Path(DISK.identity(path)).parent.parent == _shipped().resolve()


def shipped_name(source: Source) -> str | None:
    """`ludo` or `ludo/barriers` for a shipped file, and None for any other."""
    path = source.path and source.path.resolve()
    if not path or path.parent.parent != _shipped().resolve():
        return None
    return path.stem if _is_game(path) else f"{path.parent.name}/{path.stem}"


def namesake_of(name: str, base: str, folder: Path | None) -> Path | None:
    """A rule file of that name in a folder, or else among those of a shipped game."""
    name, game = Path(name).name, Path(base).stem
    folders = [folder, _shipped() / game if game in shipped_games() else None]
    return next((one / name for one in folders if one and os.path.isfile(one / name)), None)


def translation_path(rules: Path, code: str) -> Path:
    """`ludo.de.po` for `ludo.rules`."""
    return rules.with_name(f"{rules.name.removesuffix(SUFFIX)}.{code}.po")


def reference_to(source: Source, folder: Path) -> str:
    """What follows `extends` in a file in that folder."""
    shipped = shipped_name(source)
    if shipped and "/" not in shipped:
        return shipped
    assert source.path
    return quote(
        shipped or Path(os.path.relpath(source.path.resolve(), folder.resolve())).as_posix()
    )


class Loader:
    """Has the shipped games, and the files on disk."""

    def find(
        self,
        reference: Reference,
        folder: Path = Path(),
        span: Span | None = None,
        game: str | None = None,
    ) -> Source:
        """A shipped game or `game/house-rule`, a house rule of `game`, or a file in `folder`."""
        text = os.fspath(reference)
        games = shipped_games()
        names = {name: f"{name}/{name}" for name in games}
        owner = game or text.partition("/")[0]
        rules = shipped_house_rules(owner)
        names |= {f"{owner}/{rule}": f"{owner}/{rule}" for rule in rules}
        names |= {rule: f"{game}/{rule}" for rule in rules if game}
        if isinstance(reference, str) and text in names:
            path = _shipped() / (names[text] + SUFFIX)
            return self._read(path, path.name)
        if span and not self._has(folder / text):
            text = text.replace("\\", "/")  # The file that names it may come from Windows.
        path = folder / text
        if not self._has(path):
            hints = [self._hint(text, folder, list(names))]
            if (known := rules if game else games) and not text.endswith(SUFFIX):
                hints.append(Phrase("source/house-rules" if game else "source/games", names=known))
            hint = Phrase("list/sentences", sentences=hints)
            raise error("missing-file", span, name=text, hint=hint)
        inside = self._files(path)
        inside = [*filter(_is_game, inside)] or inside
        if len(inside) == 1:
            meant = Path(text, inside[0].name)
            raise error("unreadable-file.folder", span, file=path, inside=meant)
        return self._read(path, os.path.normpath(path))

    def sheet(self, node: syntax.SheetKind) -> "Sheet":
        """The table that a line names. It must lie in or under the folder of that line's file."""
        from ruleplay.sources import sheet_files

        source, text, span = node.span.source, node.file.text.replace("\\", "/"), node.file.span
        if self is not DISK and shipped_name(source):
            return DISK.sheet(node)
        folder = source.path.parent if source.path else Path()
        path, name = folder / text, os.path.normpath(Path(source.name).parent / text)
        inside = os.path.abspath(self.identity(folder))
        if not Path(os.path.abspath(self.identity(path))).is_relative_to(inside):
            raise error("bad-table.outside", span, file=text)
        if path.suffix.lower() not in (
            known := sheet_files.TEXT_SUFFIXES + sheet_files.WORKBOOK_SUFFIXES
        ):
            raise error("bad-table.format", span, file=text)
        if not self._has(path):
            beside = (other for suffix in known for other in self._files(path.parent, suffix))
            hint = suggestion(text, [(Path(text).parent / one.name).as_posix() for one in beside])
            hint = hint or Phrase("table/put-it-there", path=name)
            raise error("missing-file.table", span, name=text, hint=hint)
        tab = node.tab.text if node.tab else None
        return sheet_files.sheet_of(self._bytes(path, name), path, name, node.name.text, tab, span)

    def translation(self, rules: Path, name: str, code: str) -> Source | None:
        """The `.po` file beside a rule file, which messages call `name`, if there is one."""
        path = translation_path(rules, code)
        loader = DISK if path.parent.parent == _shipped() and not self._has(path) else self
        shown = str(Path(name).with_name(path.name))
        return loader._read(path, shown) if loader._has(path) else None

    def identity(self, path: Path) -> str:
        """The same for all the paths of one file."""
        return str(path) if "\0" in str(path) else os.path.realpath(path)

    def _hint(self, text: str, folder: Path, shipped: list[str]) -> Text:
        if self._has(Path(text)):
            return Phrase("source/own-folder", folder=folder)
        beside = self._files((folder / text).parent)
        nearby = [str(Path(text).parent / other.name) for other in beside]
        if text + SUFFIX in nearby:
            return Phrase("hint/did-you-mean", name=text + SUFFIX)
        return suggestion(text, [*shipped, *nearby])

    def _has(self, path: Path) -> bool:
        return os.path.lexists(path)

    def _files(self, folder: Path, suffix: str = SUFFIX) -> list[Path]:
        return sorted(folder.glob(f"*{suffix}")) if os.path.isdir(folder) else []

    def _read(self, path: Path, name: str) -> Source:
        return reading.read(path, name=name)

    def _bytes(self, path: Path, name: str) -> bytes:
        return reading.read_bytes(path, limits.SHEET_BYTES, name)


DISK = Loader()


class UnsavedLoader(Loader):
    """Texts, such as those open in an editor, stand in for the files at their paths."""

    def __init__(self, texts: Mapping[str, str]) -> None:
        self._texts = {self.identity(Path(path)): text for path, text in texts.items()}

    def _has(self, path: Path) -> bool:
        return self.identity(path) in self._texts or super()._has(path)

    def _read(self, path: Path, name: str) -> Source:
        text = self._texts.get(self.identity(path))
        if text is None:
            return super()._read(path, name)
        reading.check_size(text.encode(errors="replace"), limits.RULE_FILE_BYTES, name)
        return Source(name, text, path)

    def _bytes(self, path: Path, name: str) -> bytes:
        text = self._texts.get(self.identity(path))
        if text is None:
            return super()._bytes(path, name)
        reading.check_size(content := text.encode(errors="replace"), limits.SHEET_BYTES, name)
        return content


class MemoryLoader(UnsavedLoader):
    """Has texts by their paths, and the shipped games. It reads no other file."""

    def identity(self, path: Path) -> str:
        return os.path.normpath(path)

    def _has(self, path: Path) -> bool:
        return self.identity(path) in self._texts

    def _files(self, folder: Path, suffix: str = SUFFIX) -> list[Path]:
        within = Path(self.identity(folder))
        paths = map(Path, self._texts)
        return sorted(path for path in paths if (path.parent, path.suffix) == (within, suffix))
