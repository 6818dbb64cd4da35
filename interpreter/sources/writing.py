"""Writes files so that nothing is lost."""

import os
from pathlib import Path

from ruleplay.diagnostics.record import cause_of, error


def write_atomically(path: Path, content: str | bytes) -> None:
    """Either the whole new content is in the file afterwards, or the whole old one."""
    try:
        target = Path(os.path.realpath(path))
        if target.exists() and not target.is_file():
            raise error("unwritable-file.special", None, file=path)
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
        raise error("unwritable-file", None, file=path, cause=cause_of(problem)) from None


def claim(path: Path) -> bool:
    """Makes an empty file if the name is free. Of several programs that try, only one succeeds."""
    try:
        path.touch(exist_ok=False)
    except OSError as problem:
        if os.path.lexists(path):
            return False
        raise error("unwritable-file", None, file=path, cause=cause_of(problem)) from None
    return True


def create(path: Path, content: str | bytes) -> None:
    """Writes a new file, and its folder if need be. It never replaces one."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as problem:
        raise error("unwritable-file", None, file=path, cause=cause_of(problem)) from None
    if not claim(path):
        raise error("unwritable-file.exists", None, file=path)
    write_atomically(path, content)
