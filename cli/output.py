"""All that the commands print. Text from files never reaches the terminal raw."""

import json
import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

import click

from ruleplay.diagnostics import report
from ruleplay.diagnostics.languages import speaking
from ruleplay.diagnostics.record import Diagnostic

_COLOURS = {"error": "red", "warning": "yellow", "frame": "blue", "label": "cyan"}
_asked = ContextVar[str | None]("asked", default=None)


@contextmanager
def for_a_reader_of(code: str | None) -> Iterator[None]:
    """Keeps what `--lang` says, since a command with `--json` speaks English."""
    before = _asked.set(code)
    try:
        yield
    finally:
        _asked.reset(before)


def for_people(games_language: str) -> AbstractContextManager[None]:
    """For the pages and spreadsheets that a command writes, which `--json` does not change."""
    return speaking(_asked.get() or games_language)


def prepare_streams() -> None:
    """What is redirected is UTF-8, whatever the locale, so that ruleplay can read it again."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        encoding = None if stream.isatty() else "utf-8"
        # A name that the terminal cannot show must not end the command.
        stream.reconfigure(encoding=encoding, errors="backslashreplace")  # type: ignore[union-attr]
    if sys.platform == "win32":
        from colorama import just_fix_windows_console

        # Without virtual-terminal mode, the wipe that hides a hand would only be printed.
        just_fix_windows_console()


def say(text: str = "", err: bool = False) -> None:
    """Lines of plain text."""
    click.echo("\n".join(map(report.printable, text.split("\n"))), err=err)


def document(content: object) -> None:
    """The one JSON document of a command."""
    click.echo(json.dumps(content, indent=2))


def diagnostics(found: Iterable[Diagnostic]) -> None:
    """On standard error; click drops the colours unless that is a terminal."""
    for one in found:
        text = report.render(one, lambda text, role: click.style(text, _COLOURS[role], bold=True))
        click.echo(text + "\n", err=True)


def failure(found: Iterable[Diagnostic], as_json: bool) -> None:
    """What a command says when it cannot do its work."""
    if as_json:
        document({"ok": False, "diagnostics": list(map(report.as_json, found))})
    else:
        diagnostics(found)
