"""Reads and writes files, and finds the shipped games."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from importlib import resources
from pathlib import Path

import webencodings

from ruleplay.diagnostics import limits
from ruleplay.diagnostics.record import RuleplayError, UsageError, diagnostic, error
from ruleplay.diagnostics.spans import Source, Span
from ruleplay.diagnostics.suggestions import suggestion
from ruleplay.diagnostics.words import listing

SUFFIX = ".rules"

_unsaved: ContextVar[Mapping[str, str] | None] = ContextVar("unsaved", default=None)


@contextmanager
def reading_from(texts: Mapping[str, str]) -> Iterator[None]:
    """Inside, these texts of an editor stand in for the files with those real paths."""
    before = _unsaved.set(texts)
    try:
        yield
    finally:
        _unsaved.reset(before)


def _unsaved_text(path: Path) -> str | None:
    texts = _unsaved.get()
    return texts.get(os.path.realpath(path)) if texts and "\0" not in str(path) else None


def decoded(content: bytes, errors: str = "strict") -> str:
    """As UTF-8, unless a byte order mark says UTF-16."""
    return str(webencodings.decode(content, "utf-8", errors)[0])


def read(path: Path, limit: int = limits.RULE_FILE_BYTES, name: str | None = None) -> Source:
    """A text file."""
    name = name or str(path)
    if (text := _unsaved_text(path)) is not None and len(text) <= limit:
        return Source(name, text, path)
    try:
        if path.exists() and not path.is_file():
            raise UsageError(diagnostic("unreadable-file.special", None, file=name))
        with path.open("rb") as file:
            content = file.read(limit + 1)
        if len(content) > limit:
            what = f"The size of {name} in bytes"
            raise RuleplayError(diagnostic("limit", None, what=what, limit=limit))
        return Source(name, decoded(content), path)
    except UnicodeDecodeError as problem:
        line = problem.object[: problem.start].decode(problem.encoding).count("\n") + 1
        raise UsageError(diagnostic("not-utf8", None, file=name, line=line)) from None
    except (OSError, ValueError) as problem:
        cause = getattr(problem, "strerror", None) or str(problem)
        raise UsageError(diagnostic("unreadable-file", None, file=name, cause=cause)) from None


def write_atomically(path: Path, content: str | bytes) -> None:
    """Either the whole new content is in the file afterwards, or the whole old one."""
    try:
        target = Path(os.path.realpath(path))
        if target.exists() and not target.is_file():
            raise UsageError(diagnostic("unwritable-file.special", None, file=path))
        if os.path.lexists(target):
            # Replacing a file would take no notice of its write protection.
            os.close(os.open(target, os.O_WRONLY))
        draft = target.with_name(f".{target.name}.{os.getpid()}.part")
        if isinstance(content, str):
            content = content.encode(errors="replace")  # It may quote a file name of any bytes.
        try:
            draft.write_bytes(content)
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as problem:
        found = diagnostic("unwritable-file", None, file=path, cause=problem.strerror)
        raise UsageError(found) from None


def claim(path: Path) -> bool:
    """Makes an empty file if the name is free. Of several programs that try, only one succeeds."""
    try:
        path.touch(exist_ok=False)
    except OSError as problem:
        if os.path.lexists(path):
            return False
        raise error("unwritable-file", None, file=path, cause=problem.strerror) from None
    return True


def create(path: Path, content: str) -> None:
    """Writes a new file, and its folder if need be. It never replaces one."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as problem:
        raise error("unwritable-file", None, file=path, cause=problem.strerror) from None
    if not claim(path):
        raise error("unwritable-file.exists", None, file=path)
    write_atomically(path, content)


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


def shipped_name(source: Source) -> str | None:
    """`ludo` or `ludo/barriers` for a shipped file, and None for any other."""
    path = source.path and source.path.resolve()
    if not path or path.parent.parent != _shipped().resolve():
        return None
    return path.stem if _is_game(path) else f"{path.parent.name}/{path.stem}"


def find(
    reference: str | os.PathLike[str],
    folder: Path = Path(),
    span: Span | None = None,
    game: str | None = None,
) -> Source:
    """A shipped game or `game/house-rule`, a house rule of `game`, or else a file in `folder`."""
    text = os.fspath(reference)
    games = shipped_games()
    names = {name: f"{name}/{name}" for name in games}
    owner = game or text.partition("/")[0]
    rules = shipped_house_rules(owner)
    names |= {f"{owner}/{rule}": f"{owner}/{rule}" for rule in rules}
    names |= {rule: f"{game}/{rule}" for rule in rules if game}
    if isinstance(reference, str) and text in names:
        path = _shipped() / (names[text] + SUFFIX)
        return read(path, name=path.name)
    if span and not os.path.lexists(folder / text):
        text = text.replace("\\", "/")  # The file that names it may come from Windows.
    path = folder / text
    if not os.path.lexists(path) and _unsaved_text(path) is None:
        known = rules if game else games
        nearby = [str(Path(text).with_name(other.name)) for other in _rule_files(path.parent)]
        meant = [name for name in nearby if name == text + SUFFIX]
        hint = f'Did you mean "{meant[0]}"?' if meant else str(suggestion(text, [*names, *nearby]))
        if os.path.lexists(text):
            hint = f"A path in a file begins at that file's own folder, which is {folder}."
        if known and not text.endswith(SUFFIX):
            hint += f" The shipped {'house rules' if game else 'games'} are {listing(known)}."
        found = diagnostic("missing-file", span, name=text, hint=hint)
        raise RuleplayError(found) if span else UsageError(found)
    inside = _rule_files(path)
    inside = [*filter(_is_game, inside)] or inside
    if len(inside) == 1:
        raise error("unreadable-file.folder", span, file=path, inside=Path(text, inside[0].name))
    return read(path, name=os.path.normpath(path))


def _rule_files(folder: Path) -> list[Path]:
    return sorted(folder.glob(f"*{SUFFIX}")) if os.path.isdir(folder) else []
