"""What is slow to make, kept in the user's cache folder. That may be missing, full or read-only."""

import os
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from threading import get_ident

_MOST_BYTES = 1 << 28
_CHECKSUM_BYTES = 32


class DiskCache:
    """One subfolder. When it is full, what was used longest ago goes."""

    def __init__(self, folder: str) -> None:
        self._name = folder

    @property
    def folder(self) -> Path:
        """It may not exist yet."""
        from platformdirs import user_cache_path

        return Path(os.environ.get("RULEPLAY_CACHE") or user_cache_path("ruleplay"), self._name)

    def get(self, name: str) -> bytes | None:
        """None also for a file that is damaged."""
        with suppress(OSError):
            whole = (self.folder / name).read_bytes()
            if sha256(content := whole[_CHECKSUM_BYTES:]).digest() == whole[:_CHECKSUM_BYTES]:
                with suppress(OSError):
                    os.utime(self.folder / name)
                return content
        return None

    def put(self, name: str, content: bytes) -> None:
        """Others see all of it or nothing."""
        folder = self.folder
        with suppress(OSError):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            draft = folder / f"draft-{os.getpid()}-{get_ident()}"
            draft.write_bytes(sha256(content).digest() + content)
            draft.replace(folder / name)
            room = _MOST_BYTES
            for other in self.names(""):
                if (room := room - (folder / other).stat().st_size) < 0:
                    (folder / other).unlink()

    def names(self, prefix: str) -> list[str]:
        """Those that begin so, the one that was used last first."""
        with suppress(OSError):
            files = sorted(self.folder.glob(prefix + "*"), key=os.path.getmtime, reverse=True)
            return [file.name for file in files]
        return []
