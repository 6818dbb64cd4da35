"""Which language is spoken. Each thread and each task has its own, and it begins as English."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

ENGLISH = "en"
LOCALES = {ENGLISH: "en_GB", "de": "de_DE"}
"""Each language that has catalogues. The British locale puts no comma before "and"."""

_spoken = ContextVar[str | None]("language", default=ENGLISH)
"""None leaves the choice to the first rule file that makes one."""


def language() -> str:
    """The code of the one that is spoken."""
    return _spoken.get() or ENGLISH


@contextmanager
def speaking(code: str | None) -> Iterator[None]:
    """Words everything inside in one of `LOCALES`. With None, `propose` chooses it."""
    before = _spoken.set(code)
    try:
        yield
    finally:
        _spoken.reset(before)


def chosen() -> str | None:
    """None while the choice is open."""
    return _spoken.get()


def reconsider(code: str | None) -> None:
    """Inside `speaking`: goes back to what `chosen` gave, whatever was proposed since."""
    _spoken.set(code)


def propose(code: str | None) -> None:
    """A rule file's language. It is spoken only if the choice was left open."""
    if _spoken.get() is None:
        _spoken.set(code)
