"""Lists what a language's catalogues lack, and where the English has changed since.

With --update it adds each such entry, marked `fuzzy`, and drops those that are not needed.
"""

import re
import sys
from collections.abc import Iterator
from datetime import UTC, datetime
from string import Formatter
from typing import NamedTuple

import click
from babel.messages.catalog import Catalog
from babel.messages.pofile import read_po, write_po

from ruleplay.cli import language, main
from ruleplay.diagnostics.languages import ENGLISH, LOCALES
from ruleplay.diagnostics.words import CATALOGUES

HELP, CLICK = "help", "click"
"""The catalogues whose keys are English texts. click's differ between its releases, so no entry
of that one is ever missing or surplus here; the test with a marked language looks after it."""

_DATE = datetime(2026, 12, 29, tzinfo=UTC)


class Entry(NamedTuple):
    """`original` is the English from which it was translated."""

    area: str
    texts: tuple[str, ...]
    original: str = ""
    fuzzy: bool = False


def translated(code: str) -> dict[str, Entry]:
    """All entries of a language, by key."""
    found = {}
    for path in sorted(CATALOGUES.glob(f"{code}/*.po")):
        with path.open("rb") as file:
            messages = [one for one in read_po(file, abort_invalid=True) if one.id]
        for one in messages:
            key, texts = (one.id[0], one.string) if one.pluralizable else (one.id, [one.string])
            found[key] = Entry(path.stem, tuple(texts), " ".join(one.auto_comments), one.fuzzy)
    return {key: entry for key, entry in found.items() if entry.area != CLICK}


def english() -> dict[str, Entry]:
    """With the help of the commands."""
    return translated(ENGLISH) | {text: Entry(HELP, (text,)) for text in _help_of(main.ruleplay)}


def _help_of(command: click.Command) -> Iterator[str]:
    context = click.Context(command)
    for text in filter(None, (command.help, command.short_help, command.epilog)):
        yield from language.paragraphs_of(text)
    metavars = [command.options_metavar, getattr(command, "subcommand_metavar", "")]
    for one in (*command.params, language.lang_flag()):
        said = (getattr(one, "help", None), getattr(one, "show_default", None))
        yield from (text for text in said if isinstance(text, str))
        metavars += [] if getattr(one, "is_flag", False) else [one.make_metavar(context)]
    yield from re.findall("[A-Z]{2,}", " ".join(metavars))
    for name in command.list_commands(context) if isinstance(command, click.Group) else ():
        yield from _help_of(command.get_command(context, name))


def base_of(key: str) -> str:
    """`sort/die` for `sort/die@dat`."""
    return re.sub("@[a-z]+$", "", key)


def original(entry: Entry) -> str:
    """What the translation of an English entry keeps of it, in a comment."""
    return "" if entry.area == HELP else " | ".join(entry.texts)


def _facts(texts: tuple[str, ...]) -> set[str]:
    return {name for text in texts for _, name, _, _ in Formatter().parse(text) if name}


def faults(code: str) -> dict[str, str]:
    """What is wrong, by key."""
    ours, theirs = english(), translated(code)
    found = {key: "missing" for key in ours if key not in theirs}
    for key, entry in theirs.items():
        source = ours.get(base_of(key))
        if source is None:
            found[key] = "surplus"
        elif entry.fuzzy or not all(entry.texts):
            found[key] = "unfinished"
        elif "".join(entry.original.split()) != "".join(original(source).split()):
            found[key] = "changed"
        elif key in ours and len(entry.texts) != len(source.texts):
            found[key] = "other plural forms"
        elif source.area != HELP and _facts(entry.texts) != _facts(source.texts):
            found[key] = "other facts"
    return found


def write(code: str, entries: dict[str, Entry]) -> None:
    """Each area into its file."""
    areas = {entry.area for entry in entries.values()}
    for path in CATALOGUES.glob(f"{code}/*.[pm]o"):
        if path.stem not in (*areas, CLICK):
            path.unlink()
    for area in areas:
        catalog = Catalog(
            code,
            header_comment="",
            project="ruleplay",
            creation_date=_DATE,
            revision_date=_DATE,
            fuzzy=False,
        )
        for key, (own_area, texts, source, fuzzy) in entries.items():
            if own_area == area:
                words = ((key, key), texts) if texts[1:] else (key, texts[0])
                added = catalog.add(*words, auto_comments=[" ".join(source.split())] * bool(source))
                added.flags = {"fuzzy"} if fuzzy else set()  # Babel guesses at formats.
        with (CATALOGUES / code / f"{area}.po").open("wb") as file:
            write_po(file, catalog, width=100)


def update(code: str) -> None:
    """Leaves all that needs a translator marked `fuzzy`."""
    ours, entries = english(), translated(code)
    for key, fault in faults(code).items():
        if fault == "surplus":
            del entries[key]
        else:
            source = ours[base_of(key)]
            texts = entries.get(key, source).texts
            entries[key] = Entry(source.area, texts, original(source), fuzzy=True)
    write(code, entries)


if __name__ == "__main__":
    lacking = False
    for code in LOCALES.keys() - {ENGLISH}:
        if "--update" in sys.argv:
            update(code)
        for key, fault in faults(code).items():
            lacking = True
            print(f"{code}: {fault}: {key}")
    sys.exit(lacking)
